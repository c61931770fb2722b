//! Writes programs as Nytrix source.

use super::samples::{EDGES, FLOAT_EDGES, STEPS};
use super::tree::{
    Binary, Binding, Block, Expr, Kind, Name, Op, Program, RAW_SIZE, Signature, Stmt,
};
use super::types::{FIELDS, INT, Type};

/// One file that runs the programs in turn. The panics of all but the last are caught.
pub fn source(programs: &[&Program]) -> String {
    let mut text = prelude();
    for (place, program) in programs.iter().enumerate() {
        let Some(Stmt { kind: Kind::Function(entry), .. }) = program.top.last() else { continue };
        let call = Printer::new(program).name(entry.name) + "()";
        text += &format!("\n{}print(\"{}\")\n", declarations(program), heading(program));
        text += &match place + 1 == programs.len() {
            true => format!("{call}\n"),
            false => format!("try {{ {call} }} catch _ {{}}\n"),
        };
    }
    text
}

/// The line that is printed before the program runs.
pub fn heading(program: &Program) -> String {
    format!("seed {}", program.seed)
}

pub fn declarations(program: &Program) -> String {
    let mut printer = Printer::new(program);
    program.top.iter().for_each(|statement| printer.statement(statement));
    printer.text
}

fn prelude() -> String {
    let table =
        |ty, name, items: &[String]| format!("def list<{ty}> {name} = [{}]\n", items.join(", "));
    [
        include_str!("prelude.ny").to_owned(),
        table("int", "EDGES", &EDGES.map(|edge| edge.to_string())),
        table("int", "STEPS", &STEPS.map(|step| step.to_string())),
        table("f64", "FLOAT_EDGES", &FLOAT_EDGES.map(float)),
    ]
    .concat()
}

struct Printer {
    seed: u64,
    text: String,
    depth: usize,
}

impl Printer {
    fn new(program: &Program) -> Self {
        Self { seed: program.seed, text: String::new(), depth: 0 }
    }

    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "   ".repeat(self.depth));
    }

    fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }

    /// Without the closing brace.
    fn open(&mut self, head: &str, block: &Block) {
        self.line(&format!("{head} {{"));
        self.indented(|printer| block.iter().for_each(|statement| printer.statement(statement)));
    }

    fn statement(&mut self, statement: &Stmt) {
        let operands = self.expressions(&statement.operands);
        if statement.blocks.is_empty() {
            return self.line(&self.simple(&statement.kind, &operands));
        }
        self.compound(&statement.kind, &operands, &statement.blocks);
        self.line("}");
    }

    fn simple(&self, kind: &Kind, operands: &[String]) -> String {
        match (kind, operands) {
            (&Kind::Define(name), [value]) => format!("def {} = {value}", self.binding(name)),
            (&Kind::Declare(name), [value]) => format!("mut {} = {value}", self.binding(name)),
            (&Kind::Unpack([x, y]), [a, b]) => {
                format!("def [{}, {}] = ({a}, {b})", self.name(x), self.name(y))
            }
            (Kind::Assign(op), [target, value]) => {
                format!("{target} {}= {value}", op.map_or("", symbol))
            }
            (Kind::Swap, [a, b]) => format!("{a}, {b} = {b}, {a}"),
            (Kind::Discard, [value]) => format!("_ = {value}"),
            (Kind::Print, _) => call("print", operands),
            (Kind::Append, [list, item]) => format!("_ = {list}.append({item})"),
            (Kind::Pop, [list]) => format!("if {list}.len > 0 {{ {list}.pop() }}"),
            (Kind::Store { bytes: 1 }, _) => call("store8", operands),
            (Kind::Store { .. }, _) => call("store64_i", operands),
            (Kind::Goto(label), _) => format!("goto label{label}"),
            (Kind::Break, _) => "break".to_owned(),
            (Kind::Continue, _) => "continue".to_owned(),
            (Kind::Return, [value]) => format!("return {value}"),
            (Kind::Panic, _) => call("panic", operands),
            _ => unreachable!("the program was checked"),
        }
    }

    /// All but the last brace.
    fn compound(&mut self, kind: &Kind, operands: &[String], blocks: &[Block]) {
        match kind {
            Kind::Switch(arms) => {
                let pattern =
                    |arm: &Vec<i64>| Vec::from_iter(arm.iter().map(i64::to_string)).join(", ");
                let heads = arms.iter().map(pattern).chain(["_".to_owned()]);
                self.arms(&format!("match {}", operands[0]), heads.map(|it| it + " ->"), blocks);
            }
            Kind::MatchShape(names) => {
                let [size, slope] = names.map(|name| self.name(name));
                let heads = [format!("Dot({size})"), format!("Line(_, {slope})"), "Blank".into()];
                self.arms(&format!("match {}", operands[0]), heads.map(|it| it + " ->"), blocks);
            }
            Kind::Labelled(labels) => {
                self.arms("if true", labels.iter().map(|it| format!("label{it}: if true")), blocks);
            }
            Kind::Try { reports } => {
                self.open("try", &blocks[0]);
                self.line(if *reports { "} catch e { print(reason(e))" } else { "} catch _ {" });
                self.indented(|printer| blocks[1].iter().for_each(|it| printer.statement(it)));
            }
            _ => {
                self.open(&self.head(kind, operands), &blocks[0]);
                if let Some(otherwise) = blocks.get(1).filter(|block| !block.is_empty()) {
                    self.open("} else", otherwise);
                }
            }
        }
    }

    fn arms(&mut self, head: &str, heads: impl IntoIterator<Item = String>, blocks: &[Block]) {
        self.line(&format!("{head} {{"));
        self.indented(|printer| {
            for (head, block) in heads.into_iter().zip(blocks) {
                printer.open(&head, block);
                printer.line("}");
            }
        });
    }

    fn head(&self, kind: &Kind, operands: &[String]) -> String {
        match (kind, operands) {
            (Kind::Function(signature), _) => self.signature(signature),
            (Kind::If, [test]) => format!("if {test}"),
            (Kind::While, [test]) => format!("while {test}"),
            (&Kind::Count(counter, comparison), [start, bound, step]) => {
                let (name, test) = (self.name(counter.name), symbol(comparison));
                let next = match step.as_str() {
                    "1" => format!("++{name}"),
                    "(-1)" => format!("--{name}"),
                    _ => format!("{name} += {step}"),
                };
                format!("for(mut {} = {start} {name} {test} {bound} {next})", self.binding(counter))
            }
            (&Kind::Range(name), [low, high]) => {
                format!("for {} in {low}..{high}", self.name(name))
            }
            (&Kind::Each([item, index]), [list]) => {
                format!("for {}, {} in {list}", self.name(item), self.name(index))
            }
            (Kind::Defer, _) => "defer".to_owned(),
            _ => unreachable!("the program was checked"),
        }
    }

    fn signature(&self, Signature { name, parameters, result }: &Signature) -> String {
        let parameters = Vec::from_iter(parameters.iter().map(|&it| self.binding(it))).join(", ");
        let result = result.map(|ty| format!(" {}", type_name(ty))).unwrap_or_default();
        match name.is_global {
            true => format!("fn {}({parameters}){result}", self.name(*name)),
            false => format!("def {} = fn({parameters}){result}", self.name(*name)),
        }
    }

    fn binding(&self, Binding { name, declared }: Binding) -> String {
        declared.map(|ty| type_name(ty) + " ").unwrap_or_default() + &self.name(name)
    }

    fn name(&self, Name { stem, number, is_global }: Name) -> String {
        if is_global {
            format!("{stem}_{number}_{}", self.seed)
        } else {
            format!("{stem}_{number}")
        }
    }

    fn expressions(&self, exprs: &[Expr]) -> Vec<String> {
        exprs.iter().map(|expr| self.expression(expr)).collect()
    }

    /// In parentheses if it has an operator, so that precedence never matters.
    fn expression(&self, expr: &Expr) -> String {
        let operands = self.expressions(&expr.operands);
        match (expr.op, &operands[..]) {
            (Op::Int(value), _) => enclosed_if_negative(value.to_string()),
            (Op::Float(value), _) => enclosed_if_negative(float(value)),
            (Op::Nil, _) => "nil".to_owned(),
            (Op::Name(name), _) => self.name(name),
            (Op::Binary(op), [a, b]) => format!("({a} {} {b})", symbol(op)),
            (Op::Negate, [a]) => format!("(-{a})"),
            (Op::Complement, [a]) => format!("(~{a})"),
            (Op::Not, [a]) => format!("(!{a})"),
            (Op::And, [a, b]) => format!("({a} && {b})"),
            (Op::Or, [a, b]) => format!("({a} || {b})"),
            (Op::Choose, [test, yes, no]) => format!("({test} ? {yes} : {no})"),
            (Op::Cast(ty), _) => call(&type_name(ty), &operands),
            (Op::Call(name), _) => call(&self.name(name), &operands),
            (Op::Invoke, [callee, arguments @ ..]) => call(callee, arguments),
            (Op::List, _) => format!("[{}]", operands.join(", ")),
            (Op::Repeat, [item, count]) => format!("([{item}] * {count})"),
            (Op::Index, [list, index]) => format!("{list}[{index}]"),
            (Op::Length, [value]) => format!("{value}.len"),
            (Op::Dict, _) => "dict()".to_owned(),
            (Op::Lookup, [dict, key, fallback]) => format!("({dict}[{key}] ?? {fallback})"),
            (Op::Text, [a, b]) => format!("(str({a}) + str({b}))"),
            (Op::ByteAt, [text, index]) => format!("{text}.byte_at({index})"),
            (Op::Raw, _) => format!("zalloc({RAW_SIZE})"),
            (Op::Field(place), [owner]) => format!("{owner}.{}", FIELDS[place].0),
            (Op::Shape, []) => "Blank".to_owned(),
            (op, _) => call(callee(op, operands.len()), &operands),
        }
    }
}

fn call(callee: &str, arguments: &[String]) -> String {
    format!("{callee}({})", arguments.join(", "))
}

fn callee(op: Op, arguments: usize) -> &'static str {
    match op {
        Op::Untyped => "untyped",
        Op::IsInt => "is_int",
        Op::Abs => "abs",
        Op::Min => "min",
        Op::Max => "max",
        Op::Sqrt => "sqrt",
        Op::Sample(sample) => sample.function(),
        Op::Bytes => "bytes",
        Op::Load { bytes: 1 } => "load8",
        Op::Load { .. } => "load64_i",
        Op::Point => "Point",
        Op::Shape if arguments == 1 => "Dot",
        Op::Shape => "Line",
        _ => unreachable!("the program was checked"),
    }
}

fn enclosed_if_negative(number: String) -> String {
    if number.starts_with('-') { format!("({number})") } else { number }
}

fn float(value: f64) -> String {
    format!("{value:?}").replace("inf", "INFINITY").replace("NaN", "INFINITY - INFINITY")
}

fn symbol(op: Binary) -> &'static str {
    match op {
        Binary::Add => "+",
        Binary::Subtract => "-",
        Binary::Multiply => "*",
        Binary::Divide => "/",
        Binary::Remainder => "%",
        Binary::Power => "^",
        Binary::BitAnd => "&",
        Binary::BitOr => "|",
        Binary::BitXor => "^^",
        Binary::ShiftLeft => "<<",
        Binary::ShiftRight => ">>",
        Binary::Equal => "==",
        Binary::NotEqual => "!=",
        Binary::Less => "<",
        Binary::AtMost => "<=",
        Binary::Greater => ">",
        Binary::AtLeast => ">=",
    }
}

fn type_name(ty: Type) -> String {
    match ty {
        INT => "int".to_owned(),
        Type::Int(width) => format!("{}{}", if width.is_signed { 'i' } else { 'u' }, width.bits),
        Type::List(item) => format!("list<{}>", type_name(*item)),
        Type::Raw => "ptr".to_owned(),
        Type::Function => "fnptr".to_owned(),
        Type::MaybePoint => "?Point".to_owned(),
        Type::Point | Type::Shape => format!("{ty:?}"),
        _ => format!("{ty:?}").to_lowercase(),
    }
}
