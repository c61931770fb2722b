//! Decides whether a tree is a valid program, and gives each expression its static type.
//!
//! It refuses more than the compiler does: whatever the manual leaves open, too.

use std::mem;

use super::tree::{Binary, Binding, Block, Expr, Kind, Label, Name, Op, Program, Signature, Stmt};
use super::types::{self, FIELDS, INT, SHAPE_FIELDS, Type, VALUES};

/// The error says which rule is broken.
type Checked<T = ()> = Result<T, &'static str>;

pub fn check(program: &mut Program) -> Checked {
    let is_declaration =
        |it: &Stmt| matches!(it.kind, Kind::Define(_) | Kind::Declare(_) | Kind::Function(_));
    require(program.top.iter().all(is_declaration), "a statement at the top level")?;
    let entry = program.top.last().map(|statement| &statement.kind);
    require(matches!(entry, Some(Kind::Function(it)) if it.parameters.is_empty()), "no entry")?;
    let mut checker = Checker { types: vec![Type::Never; program.names], ..Checker::default() };
    loop {
        let before = checker.types.clone();
        checker.saw_never = false;
        checker.block(&mut program.top)?;
        if checker.types == before {
            return require(!checker.saw_never, "a value that never comes");
        }
    }
}

fn require(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

#[derive(Default)]
struct Checker {
    /// Of each variable, and of the result of each function. They only widen.
    types: Vec<Type>,
    visible: Vec<Visible>,
    exits: Exits,
    saw_never: bool,
}

#[derive(Clone)]
enum Visible {
    Variable { binding: Binding, is_mutable: bool },
    Function(Signature),
}

/// Where a statement may jump.
#[derive(Clone, Default)]
struct Exits {
    function: Option<Binding>,
    is_in_loop: bool,
    labels: Vec<Label>,
}

impl Checker {
    fn block(&mut self, block: &mut Block) -> Checked {
        let outer = self.visible.len();
        block.iter_mut().try_for_each(|statement| self.statement(statement))?;
        self.visible.truncate(outer);
        Ok(())
    }

    fn statement(&mut self, Stmt { kind, operands, blocks }: &mut Stmt) -> Checked {
        operands.iter_mut().try_for_each(|operand| self.expression(operand))?;
        if blocks.is_empty() {
            return self.simple(kind, operands);
        }
        if let Kind::Function(signature) = kind {
            self.declare_function(signature, &blocks[0])?;
        }
        let (outer, exits) = (self.visible.len(), self.exits.clone());
        for (place, block) in blocks.iter_mut().enumerate() {
            self.enter(kind, operands, place)?;
            self.block(block)?;
            self.visible.truncate(outer);
        }
        self.exits = exits;
        Ok(())
    }

    fn simple(&mut self, kind: &Kind, operands: &[Expr]) -> Checked {
        match (kind, operands) {
            (&Kind::Define(binding), [value]) => self.bind(binding, value, false),
            (&Kind::Declare(binding), [value]) => self.bind(binding, value, true),
            (Kind::Unpack(names), _) => {
                names.iter().for_each(|&name| self.provide(name, Type::Any));
                Ok(())
            }
            (Kind::Assign(None), [target, value]) => self.assign(target, value),
            (&Kind::Assign(Some(op)), [target, value]) => {
                let ty = types::arithmetic(op, target.ty, value.ty).ok_or("unsuited operands")?;
                self.assign(target, &of_type(ty))
            }
            (Kind::Swap, [a, b]) => {
                require(a.operands.is_empty() && b.operands.is_empty(), "a swap of no variables")?;
                self.assign(a, b).and(self.assign(b, a))
            }
            (Kind::Append, [list, item]) => fits(item, item_of_list(list)?),
            (Kind::Pop, [list]) => {
                item_of_list(list).and(require(list.operands.is_empty(), "a pop of no variable"))
            }
            (Kind::Store { .. }, _) => all_fit(operands, &[Type::Raw, INT, INT]),
            (Kind::Goto(label), _) => require(self.exits.labels.contains(label), "no such label"),
            (Kind::Break | Kind::Continue, _) => require(self.exits.is_in_loop, "no loop"),
            (Kind::Return, [value]) => self.give(self.exits.function.ok_or("no function")?, value),
            (Kind::Panic, [value]) => fits(value, INT),
            (Kind::Discard, [_]) | (Kind::Print, [_, ..]) => Ok(()),
            _ => Err("the wrong number of operands"),
        }
    }

    /// Prepares for the block at `place` in a statement.
    fn enter(&mut self, kind: &Kind, operands: &[Expr], place: usize) -> Checked {
        self.exits.is_in_loop |=
            matches!(kind, Kind::While | Kind::Count(..) | Kind::Range(_) | Kind::Each(_));
        match (kind, operands) {
            (Kind::Function(signature), _) => self.enter_function(signature),
            (Kind::If | Kind::While, [test]) => fits(test, Type::Bool)?,
            (&Kind::Count(counter, comparison), [start, bound, step]) => {
                self.bind(counter, start, false)?;
                let ty = self.types[counter.name.number];
                types::arithmetic(comparison, ty, bound.ty).ok_or("unsuited bound")?;
                let next = types::arithmetic(Binary::Add, ty, step.ty).ok_or("unsuited step")?;
                self.give(counter, &of_type(next))?;
            }
            (&Kind::Range(counter), _) => {
                all_fit(operands, &[INT, INT])?;
                self.provide(counter, INT);
            }
            (&Kind::Each([item, index]), [list]) => {
                self.provide(item, item_of_list(list)?);
                self.provide(index, INT);
            }
            (Kind::Switch(_), [value]) => fits(value, INT)?,
            (Kind::MatchShape(names), [shape]) => {
                fits(shape, Type::Shape)?;
                names.get(place).inspect(|&&name| self.provide(name, SHAPE_FIELDS[place]));
            }
            (Kind::Defer, _) => self.exits = Exits::default(),
            (Kind::Labelled(labels), _) => self.exits.labels.extend(labels),
            _ => {}
        }
        Ok(())
    }

    fn declare_function(&mut self, signature: &Signature, body: &Block) -> Checked {
        if let Some(result) = signature.result {
            self.types[signature.name.number] = result;
        }
        self.visible.push(Visible::Function(signature.clone()));
        require(matches!(body.last(), Some(Stmt { kind: Kind::Return, .. })), "no last return")
    }

    fn enter_function(&mut self, signature: &Signature) {
        let function = Some(Binding { name: signature.name, declared: signature.result });
        self.exits = Exits { function, ..Exits::default() };
        for parameter in &signature.parameters {
            let ty = parameter.declared.unwrap_or(Type::Any);
            self.types[parameter.name.number] = ty;
            let binding = Binding { declared: Some(ty), ..*parameter };
            self.visible.push(Visible::Variable { binding, is_mutable: true });
        }
    }

    /// Declares a name that cannot be assigned.
    fn provide(&mut self, name: Name, ty: Type) {
        self.types[name.number] = ty;
        let binding = Binding { name, declared: None };
        self.visible.push(Visible::Variable { binding, is_mutable: false });
    }

    fn bind(&mut self, binding: Binding, value: &Expr, is_mutable: bool) -> Checked {
        self.visible.push(Visible::Variable { binding, is_mutable });
        self.give(binding, value)
    }

    fn give(&mut self, binding: Binding, value: &Expr) -> Checked {
        let ty = &mut self.types[binding.name.number];
        *ty = binding.declared.unwrap_or(ty.join(value.ty));
        match binding.declared {
            Some(declared) => fits(value, declared),
            None => require(value.ty != Type::Nil, "an inferred type that may be nil"),
        }
    }

    fn assign(&mut self, target: &Expr, value: &Expr) -> Checked {
        match target.op {
            Op::Name(name) => match *self.find(name)? {
                Visible::Variable { binding, is_mutable: true } => self.give(binding, value),
                _ => Err("an assignment to a constant"),
            },
            Op::Index | Op::Field(_) if matches!(root(target).op, Op::Name(_)) => {
                fits(value, target.ty)
            }
            _ => Err("an assignment to no place"),
        }
    }

    fn find(&self, name: Name) -> Checked<&Visible> {
        let is_it = |visible: &&Visible| match visible {
            Visible::Variable { binding, .. } => binding.name == name,
            Visible::Function(signature) => signature.name == name,
        };
        self.visible.iter().rfind(is_it).ok_or("a name out of scope")
    }

    fn expression(&mut self, expr: &mut Expr) -> Checked {
        expr.operands.iter_mut().try_for_each(|operand| self.expression(operand))?;
        expr.ty = match expr.op {
            Op::Name(name) => match self.find(name)? {
                Visible::Variable { .. } => self.types[name.number],
                Visible::Function(_) => Type::Function,
            },
            Op::Call(name) => {
                let Visible::Function(callee) = self.find(name)? else { return Err("no callee") };
                let declared = |parameter: &Binding| parameter.declared.unwrap_or(Type::Any);
                all_fit(&expr.operands, &Vec::from_iter(callee.parameters.iter().map(declared)))?;
                self.types[name.number]
            }
            op => result(op, &expr.operands)?,
        };
        self.saw_never |= expr.ty == Type::Never;
        Ok(())
    }
}

/// Stands for a value that has no expression of its own.
fn of_type(ty: Type) -> Expr {
    Expr { ty, ..Op::Nil.of([]) }
}

fn root(place: &Expr) -> &Expr {
    if matches!(place.op, Op::Index | Op::Field(_)) { root(&place.operands[0]) } else { place }
}

fn item_of_list(list: &Expr) -> Checked<Type> {
    list.ty.item().filter(|_| list.ty != Type::Bytes).ok_or("no list")
}

fn fits(value: &Expr, wanted: Type) -> Checked {
    if let (Op::List | Op::Repeat, Type::List(&item)) = (value.op, wanted) {
        // Whether the items of a literal convert at once, or when they are read, is left open.
        let items = if value.op == Op::List { &value.operands } else { &value.operands[..1] };
        let is_exact = |it: &Expr| item == Type::Any || item.join(it.ty) == item;
        require(items.iter().all(is_exact), "an item of another type")?;
    }
    let alternatives = match value.op {
        Op::Choose => &value.operands[1..],
        Op::Lookup => &value.operands[2..],
        _ => &[],
    };
    alternatives.iter().try_for_each(|alternative| fits(alternative, wanted))?;
    require(value.ty.converts_to(wanted), "a value of another type")
}

fn all_fit(values: &[Expr], wanted: &[Type]) -> Checked {
    require(values.len() == wanted.len(), "the wrong number of operands")?;
    values.iter().zip(wanted).try_for_each(|(value, &wanted)| fits(value, wanted))
}

fn result(op: Op, operands: &[Expr]) -> Checked<Type> {
    let takes = |wanted: &[Type], result| all_fit(operands, wanted).map(|()| result);
    match (op, operands) {
        (Op::Int(value), _) => Ok(Type::IntLiteral(value)),
        (Op::Float(_), _) => Ok(Type::FloatLiteral),
        (Op::Nil, _) => Ok(Type::Nil),
        (Op::Binary(op), [left, right]) => binary(op, left, right),
        (Op::Negate | Op::Abs, [value]) => binary(Binary::Subtract, value, value),
        (Op::Complement, [value]) => binary(Binary::BitXor, value, value),
        (Op::Min | Op::Max, [a, b]) => binary(Binary::Less, a, b).map(|_| either(a.ty, b.ty)),
        (Op::Not, _) => takes(&[Type::Bool], Type::Bool),
        (Op::And | Op::Or, _) => takes(&[Type::Bool; 2], Type::Bool),
        (Op::Choose, [test, yes, no]) => fits(test, Type::Bool).and(choice(yes.ty, no.ty)),
        (Op::Cast(ty), _) => takes(&[Type::F64], ty),
        (Op::Untyped, _) => Ok(Type::Any),
        (Op::IsInt, _) => Ok(Type::Bool),
        (Op::Sqrt, _) => takes(&[Type::F64], Type::F64),
        (Op::Sample(sample), _) => takes(&[INT], sample.ty()),
        (Op::Invoke, [callee, ..]) => fits(callee, Type::Function).map(|()| Type::Any),
        (Op::List, _) => Ok(VALUES),
        (Op::Repeat, _) => takes(&[Type::Any, INT], VALUES),
        (Op::Index, [dict, key]) if dict.ty == Type::Dict => fits(key, INT).map(|()| Type::Any),
        (Op::Index, [list, index]) => fits(index, INT).and(list.ty.item().ok_or("no list")),
        (Op::Length, [value]) => length(value.ty),
        (Op::Dict, _) => Ok(Type::Dict),
        (Op::Lookup, _) => takes(&[Type::Dict, INT, Type::F64], Type::Any),
        (Op::Text, _) => Ok(Type::Str),
        (Op::ByteAt, [text, _]) if text.ty == Type::Any => takes(&[Type::Str, INT], Type::Any),
        (Op::ByteAt, _) => takes(&[Type::Str, INT], INT),
        (Op::Bytes, _) => takes(&[INT], Type::Bytes),
        (Op::Raw, _) => Ok(Type::Raw),
        (Op::Load { .. }, _) => takes(&[Type::Raw, INT], INT),
        (Op::Point, _) => takes(&FIELDS.map(|(_, ty)| ty), Type::Point),
        (Op::Field(place), [owner]) => field(owner.ty, place),
        (Op::Shape, _) => takes(&SHAPE_FIELDS[..operands.len()], Type::Shape),
        _ => Err("the wrong number of operands"),
    }
}

fn binary(op: Binary, left: &Expr, right: &Expr) -> Checked<Type> {
    require(!left.is_literal() || !right.is_literal(), "an operation on literals")?;
    if matches!(op, Binary::Equal | Binary::NotEqual) && right.op == Op::Nil {
        return Ok(Type::Bool);
    }
    let ty = types::arithmetic(op, left.ty, right.ty).ok_or("unsuited operands")?;
    Ok(if op.compares() { Type::Bool } else { ty })
}

/// As `Type::join`, but both sides are needed.
fn either(a: Type, b: Type) -> Type {
    if [a, b].contains(&Type::Never) { Type::Never } else { a.join(b) }
}

fn choice(yes: Type, no: Type) -> Checked<Type> {
    let is_plain = |ty: Type| ty.is_number() || matches!(ty, Type::Any | Type::Never);
    let are_alike = mem::discriminant(&yes) == mem::discriminant(&no);
    require(are_alike || is_plain(yes) && is_plain(no), "sides of different kinds")?;
    Ok(yes.join(no))
}

fn length(ty: Type) -> Checked<Type> {
    match ty {
        Type::Never => Ok(ty),
        Type::Any | Type::List(_) | Type::Str | Type::Bytes | Type::Dict => Ok(INT),
        _ => Err("no length"),
    }
}

fn field(owner: Type, place: usize) -> Checked<Type> {
    match owner {
        Type::Any | Type::Never => Ok(owner),
        Type::Point | Type::MaybePoint => Ok(FIELDS[place].1),
        _ => Err("no fields"),
    }
}
