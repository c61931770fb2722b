use std::fmt::Write;

use crate::{
    Access, Block, Function, Inlining, Module, Op, Site, Table, Terminator, Type, Value, eval,
};

pub fn print(module: &Module) -> String {
    let mut lines = Vec::new();
    lines.extend(module.functions.get(module.entry).map(|entry| format!("entry @{}", entry.name)));
    let exports = module.exports.iter();
    lines
        .extend(exports.map(|(name, function)| {
            format!("export {name} @{}", module.functions[*function].name)
        }));
    for global in module.globals.values() {
        let volatile = if global.volatile { " volatile" } else { "" };
        lines.push(format!(
            "global @{}: {} = {}{volatile}",
            global.name,
            global.ty.name(),
            global.initial
        ));
    }
    for (id, data) in module.data.iter() {
        let hex: String = data.bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let code = data.code.map(|code| format!(" @{}", module.functions[code].name));
        lines.push(format!("data {id} {} x{hex}{}", data.size, code.unwrap_or_default()));
    }
    lines.extend(
        module.functions.values().map(|function| format!("\n{}", print_function(module, function))),
    );
    lines.join("\n") + "\n"
}

pub fn print_function(module: &Module, function: &Function) -> String {
    let params: Vec<_> = function.params.iter().map(|ty| ty.name()).collect();
    let mut words = vec![format!("fn @{}({})", function.name, params.join(", "))];
    words.extend(function.result.map(|result| format!("-> {}", result.name())));
    let hints = [
        ("inline", function.hints.inlining == Inlining::Always),
        ("noinline", function.hints.inlining == Inlining::Never),
        ("cold", function.hints.cold),
        ("library", function.hints.library),
        ("wide", function.pointer == Type::Ptr64),
        ("variadic", function.convention.variadic),
        ("indirect_result", function.convention.indirect_result),
    ];
    words.extend(hints.iter().filter(|(_, set)| *set).map(|(hint, _)| hint.to_string()));
    words.extend(function.convention.results.iter().map(|ty| format!("result {}", ty.name())));
    words.extend(
        function.import.as_ref().map(|import| format!("import {} {}", import.module, import.name)),
    );
    let mut lines = vec![words.join(" ")];
    if !function.blocks.is_empty() {
        lines[0] += " {";
        lines.extend(
            function.slots.iter().map(|(slot, ty)| format!("  slot {slot}: {}", ty.name())),
        );
        let printer = Printer::new(module, function);
        lines.extend(function.blocks.keys().flat_map(|block| printer.block(block)));
        lines.push("}".to_owned());
    }
    lines.join("\n")
}

/// The control-flow graphs, for Graphviz.
pub fn print_cfg(module: &Module) -> String {
    let escape = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
    let mut dot = String::from("digraph nyir {\n  node [shape=box fontname=monospace]\n");
    for (id, function) in
        module.functions.iter().filter(|(_, function)| !function.blocks.is_empty())
    {
        let printer = Printer::new(module, function);
        let _ =
            writeln!(dot, "  subgraph cluster_{id} {{\n    label=\"{}\"", escape(&function.name));
        for block in function.blocks.keys() {
            let label: String =
                printer.block(block).iter().map(|line| escape(line) + "\\l").collect();
            let _ = writeln!(dot, "    {id}{block} [label=\"{label}\"]");
            for next in function.successors(block) {
                let _ = writeln!(dot, "    {id}{block} -> {id}{next}");
            }
        }
        dot += "  }\n";
    }
    dot + "}\n"
}

struct Printer<'a> {
    module: &'a Module,
    function: &'a Function,
    /// Values are numbered in order, so the text does not show what passes have removed.
    numbers: Table<Value, Option<usize>>,
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module, function: &'a Function) -> Self {
        let mut numbers = Table::new();
        let results = function.insts().filter(|&value| function[value].ty.is_some());
        results.enumerate().for_each(|(number, value)| numbers[value] = Some(number));
        Self { module, function, numbers }
    }

    fn block(&self, block: Block) -> Vec<String> {
        let data = &self.function.blocks[block];
        let terminator = match data.terminator {
            Terminator::Jump(target) => format!("jump {target}"),
            Terminator::Branch(test, [yes, no]) => {
                format!("branch {}, {yes}, {no}", self.operand(test))
            }
            Terminator::Unwind([normal, handler]) => format!("unwind {normal}, {handler}"),
            Terminator::Return(Some(value)) => format!("return {}", self.operand(value)),
            Terminator::Return(None) => "return".to_owned(),
            Terminator::Throw => "throw".to_owned(),
            Terminator::Unreachable => "unreachable".to_owned(),
        };
        let lines = data.insts.iter().map(|&value| self.inst(value)).chain([terminator]);
        [format!("{block}:")].into_iter().chain(lines.map(|line| format!("  {line}"))).collect()
    }

    fn inst(&self, value: Value) -> String {
        let inst = &self.function[value];
        let operands: Vec<_> = match inst.op {
            Op::Phi => inst
                .inputs()
                .map(|(from, input)| format!("{from} {}", self.operand(input)))
                .collect(),
            _ => inst.args.iter().map(|&arg| self.operand(arg)).collect(),
        };
        let mut words = Vec::new();
        words.extend(inst.ty.map(|ty| format!("{}: {} =", self.operand(value), ty.name())));
        words.push(self.mnemonic(inst.op));
        words.extend((!operands.is_empty()).then(|| operands.join(", ")));
        words.extend(
            (inst.op.is_call() && inst.site != Site::NONE).then(|| format!("!{}", inst.site.0)),
        );
        words.extend(self.source_line(value));
        words.join(" ")
    }

    fn source_line(&self, value: Value) -> Option<String> {
        let (file, line) = self.function[value].position()?;
        let name = self.module.traced_files.get(file)?;
        Some(format!("; {}:{line}", name.replace(char::is_control, "?")))
    }

    fn operand(&self, value: Value) -> String {
        let inst = &self.function[value];
        let ty = inst.ty.unwrap_or(Type::I64);
        match (inst.op, self.numbers[value]) {
            (_, Some(number)) => format!("v{number}"),
            (Op::Param(index), _) => format!("p{index}"),
            (Op::Const(bits), _) if ty.is_float() && !eval::float(ty, bits).is_nan() => {
                format!("{:?}:{}", eval::float(ty, bits), ty.name())
            }
            (Op::Const(bits), _) if ty.is_float() || ty == Type::Val => {
                format!("{bits:#x}:{}", ty.name())
            }
            (Op::Const(bits), _) => format!("{}:{}", eval::signed(ty, bits), ty.name()),
            (op, _) if op.floats() => format!("{}:{}", self.mnemonic(op), ty.name()),
            _ => format!("removed_{value}"),
        }
    }

    fn mnemonic(&self, op: Op) -> String {
        let access =
            |name, a: Access| format!("{name}.{}.{}.{}", a.width.name(), a.offset, a.alias.index());
        match op {
            Op::Param(_) | Op::Const(_) => "constant".to_owned(),
            Op::Data(data) => data.to_string(),
            Op::Func(function) => format!("@{}", self.module.functions[function].name),
            Op::HeapStart => "heap_start".to_owned(),
            Op::Phi => "phi".to_owned(),
            Op::Unary(op) => op.name().to_owned(),
            Op::Binary(op) => op.name().to_owned(),
            Op::Compare(condition) => condition.name().to_owned(),
            Op::Select => "select".to_owned(),
            Op::Pair => "pair".to_owned(),
            Op::Lane(lane) => format!("lane.{lane}"),
            Op::Hint(hint) => format!("hint.{}", hint.name()),
            Op::Tag(scalar) => format!("tag.{}", scalar.name()),
            Op::Untag(scalar) => format!("untag.{}", scalar.name()),
            Op::Is(kinds) => format!("is.{}.{}", kinds.first, kinds.last),
            Op::Narrow(kinds) => format!("narrow.{}.{}", kinds.first, kinds.last),
            Op::New(header) => format!("new.{header:#x}"),
            Op::Address => "address".to_owned(),
            Op::Load(at) => access("load", at),
            Op::Store(at) => access("store", at),
            Op::Init(at) => access("init", at),
            Op::GlobalGet(global) => format!("get @{}", self.module.globals[global].name),
            Op::GlobalSet(global) => format!("set @{}", self.module.globals[global].name),
            Op::SlotGet(slot) => format!("get {slot}"),
            Op::SlotSet(slot) => format!("set {slot}"),
            Op::MemoryCopy => "memory_copy".to_owned(),
            Op::MemoryFill => "memory_fill".to_owned(),
            Op::StackPointer => "stack_pointer".to_owned(),
            Op::Scratch(size) => format!("scratch.{size}"),
            Op::MemorySize => "memory_size".to_owned(),
            Op::MemoryGrow => "memory_grow".to_owned(),
            Op::Call(callee) => format!("call @{}", self.module.functions[callee].name),
            Op::CallIndirect => "call_indirect".to_owned(),
        }
    }
}
