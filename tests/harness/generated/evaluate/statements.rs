//! Running statements, as `docs/language/control.md` and `functions.md` have them.

use std::cell::RefCell;
use std::rc::Rc;

use super::numbers::{arithmetic, compare, convert, to_int};
use super::value::{Function, Value};
use super::{Machine, Outcome, Stop, as_declared, containers, fault};
use crate::generated::tree::{Binary, Binding, Block, Expr, Kind, Label, Name, Op, Stmt};
use crate::generated::types::{self, INT, Type};

type Done<'p> = Outcome<'p, ()>;

/// What is assigned to, with its own operands evaluated.
enum Place<'p> {
    Variable(Name),
    Item(Value<'p>, Value<'p>),
    Field(Value<'p>, usize),
}

impl<'p> Machine<'p> {
    pub(super) fn block(&mut self, block: &'p Block) -> Done<'p> {
        let mut deferred = Vec::new();
        let mut outcome = block.iter().try_for_each(|statement| {
            if matches!(statement.kind, Kind::Defer) {
                deferred.push(&statement.blocks[0]);
                return Ok(());
            }
            self.statement(statement)
        });
        while let Some(block) = deferred.pop() {
            if !matches!(outcome, Err(Stop::Refused(_))) {
                outcome = self.block(block).and(outcome);
            }
        }
        outcome
    }

    fn statement(&mut self, Stmt { kind, operands, blocks }: &'p Stmt) -> Done<'p> {
        self.spend(1)?;
        match (kind, &operands[..]) {
            (Kind::Function(signature), _) => {
                let is_closure = !signature.name.is_global;
                let captured = is_closure.then(|| RefCell::new(self.locals.clone()));
                let function = Function { signature, body: &blocks[0], captured };
                self.set(signature.name, Value::Function(Rc::new(function)))
            }
            (&Kind::Assign(op), [target, value]) => self.assign(op, target, value),
            (Kind::Swap, [a, b]) => {
                let (for_a, for_b) = (self.value(b)?, self.value(a)?);
                let (for_a, for_b) = (convert(for_a, a.ty)?, convert(for_b, b.ty)?);
                self.place(a).and_then(|place| self.store(place, for_a))?;
                self.place(b).and_then(|place| self.store(place, for_b))
            }
            (&Kind::Store { bytes }, _) => self.store_raw(bytes, operands),
            (Kind::If, [test]) => {
                let holds = self.test(test)?;
                self.block(&blocks[usize::from(!holds)])
            }
            (Kind::While, [test]) => self.repeat(&blocks[0], |machine, _| machine.test(test)),
            (&Kind::Count(counter, comparison), _) => {
                self.count(counter, comparison, operands, &blocks[0])
            }
            (&Kind::Try { reports }, _) => self.attempt(reports, blocks),
            (Kind::Labelled(labels), _) => self.labelled(labels, blocks),
            _ => {
                let values = self.values(operands)?;
                match blocks.is_empty() {
                    true => self.simple(kind, operands, &values),
                    false => self.compound(kind, operands[0].ty, &values, blocks),
                }
            }
        }
    }

    fn simple(&mut self, kind: &Kind, operands: &[Expr], values: &[Value<'p>]) -> Done<'p> {
        match (kind, values) {
            (Kind::Define(binding) | Kind::Declare(binding), [value]) => {
                self.set(binding.name, as_declared(value.clone(), binding.declared)?)
            }
            (Kind::Unpack([x, y]), [a, b]) => self.set(*x, a.clone()).and(self.set(*y, b.clone())),
            (Kind::Discard, _) => Ok(()),
            (Kind::Print, _) => self.print(values),
            (Kind::Append, [Value::List(items), item]) => {
                let item = as_declared(item.clone(), operands[0].ty.item())?;
                items.borrow_mut().push(item);
                Ok(())
            }
            (Kind::Pop, [Value::List(items)]) => {
                let item = items.borrow_mut().pop();
                let converted = item.map(|item| as_declared(item, operands[0].ty.item()));
                converted.transpose().map(drop).or(Err(Stop::Refused("dropping an odd item")))
            }
            (Kind::Append | Kind::Pop, _) => Err(Stop::Refused("a method of no list")),
            (&Kind::Goto(label), _) => Err(Stop::Goto(label)),
            (Kind::Break, _) => Err(Stop::Break),
            (Kind::Continue, _) => Err(Stop::Continue),
            (Kind::Return, [value]) => {
                let declared = self.results.last().copied().flatten();
                Err(Stop::Return(as_declared(value.clone(), declared)?))
            }
            (Kind::Panic, [Value::Str(_)]) => Err(fault()),
            (Kind::Panic, [value]) => Err(Stop::Panic(value.clone())),
            _ => unreachable!("the program was checked"),
        }
    }

    /// `ty` is that of the first of the `values`.
    fn compound(
        &mut self,
        kind: &Kind,
        ty: Type,
        values: &[Value<'p>],
        blocks: &'p [Block],
    ) -> Done<'p> {
        match (kind, values) {
            (&Kind::Range(counter), [Value::Int(low), Value::Int(high)]) => {
                let ends = i64::try_from(low).and_then(|low| Ok(low..=high.try_into()?));
                let mut range = ends.map_err(|_| Stop::Refused("a range of bigints"))?;
                self.repeat(&blocks[0], |machine, _| {
                    Ok(range.next().map(|at| machine.set(counter, Value::int(at))).is_some())
                })
            }
            (&Kind::Each([item, index]), [Value::List(items)]) => {
                self.repeat(&blocks[0], |machine, pass| {
                    let Some(value) = items.borrow().get(pass).cloned() else { return Ok(false) };
                    machine.set(item, as_declared(value, ty.item())?)?;
                    machine.set(index, Value::int(pass)).map(|()| true)
                })
            }
            (Kind::Switch(arms), [value]) => {
                let is_it =
                    |&it: &i64| matches!(compare(Binary::Equal, value, &Value::int(it)), Ok(true));
                let arm = arms.iter().position(|patterns| patterns.iter().any(is_it));
                self.block(&blocks[arm.unwrap_or(arms.len())])
            }
            (Kind::MatchShape(names), [Value::Shape(fields)]) => {
                let Some(last) = fields.len().checked_sub(1) else { return self.block(&blocks[2]) };
                self.set(names[last], fields[last].clone())?;
                self.block(&blocks[last])
            }
            (Kind::Range(_), _) => Err(fault()),
            _ => Err(Stop::Refused("a loop or a match on another kind")),
        }
    }

    fn set(&mut self, name: Name, value: Value<'p>) -> Done<'p> {
        *self.variable(name) = value;
        Ok(())
    }

    fn print(&mut self, values: &[Value<'p>]) -> Done<'p> {
        let line = values.iter().map(Value::show).collect::<Outcome<Vec<_>>>()?.join(" ") + "\n";
        self.output += &line;
        self.spend(line.len())
    }

    fn assign(&mut self, op: Option<Binary>, target: &'p Expr, value: &'p Expr) -> Done<'p> {
        let place = self.place(target)?;
        let new = match op {
            Some(op) => {
                let old = convert(self.load(&place)?, target.ty)?;
                let ty = types::arithmetic(op, target.ty, value.ty).expect("it was checked");
                arithmetic(op, ty, &old, &self.value(value)?)?
            }
            None => self.value(value)?,
        };
        let is_byte = matches!(place, Place::Item(Value::Bytes(_), _));
        self.store(place, if is_byte { new } else { convert(new, target.ty)? })
    }

    fn place(&mut self, target: &'p Expr) -> Outcome<'p, Place<'p>> {
        Ok(match (target.op, &target.operands[..]) {
            (Op::Name(name), _) => Place::Variable(name),
            (Op::Index, [list, index]) => Place::Item(self.value(list)?, self.value(index)?),
            (Op::Field(place), [owner]) => Place::Field(self.value(owner)?, place),
            _ => unreachable!("the program was checked"),
        })
    }

    /// For `+=`, which starts a missing key at 0.
    fn load(&mut self, place: &Place<'p>) -> Outcome<'p> {
        match place {
            &Place::Variable(name) => Ok(self.variable(name).clone()),
            Place::Item(container, at) => match (container, containers::item(container, at)?) {
                (Value::Dict(_), Value::Nil) => Ok(Value::int(0)),
                (_, item) => Ok(item),
            },
            Place::Field(owner, place) => containers::field(owner, *place),
        }
    }

    fn store(&mut self, place: Place<'p>, value: Value<'p>) -> Done<'p> {
        match place {
            Place::Variable(name) => self.set(name, value),
            Place::Item(container, at) => containers::set_item(&container, &at, value),
            Place::Field(owner, place) => containers::set_field(&owner, place, value),
        }
    }

    /// `store64_i` also takes what is no number, and writes an address for it.
    fn store_raw(&mut self, bytes: usize, operands: &'p [Expr]) -> Done<'p> {
        let declared = if bytes == 1 { INT } else { Type::Any };
        let values = self.arguments(operands, [Type::Raw, declared, INT])?;
        let word = to_int(values[1].clone()).or(Err(Stop::Refused("storing an address")))?;
        let write = |memory: &mut [u8]| memory.copy_from_slice(&word.to_le_bytes()[..bytes]);
        containers::with_raw(&values[0], to_int(values[2].clone())?, bytes, write)
    }

    /// Runs `body` as long as `goes_on`, which is given the number of passes so far.
    fn repeat(
        &mut self,
        body: &'p Block,
        mut goes_on: impl FnMut(&mut Self, usize) -> Outcome<'p, bool>,
    ) -> Done<'p> {
        let mut pass = 0;
        while goes_on(self, pass)? {
            self.spend(1)?;
            match self.block(body) {
                Err(Stop::Break) => break,
                Ok(()) | Err(Stop::Continue) => pass += 1,
                Err(stop) => return Err(stop),
            }
        }
        Ok(())
    }

    fn count(
        &mut self,
        counter: Binding,
        comparison: Binary,
        operands: &'p [Expr],
        body: &'p Block,
    ) -> Done<'p> {
        let [start, bound, step] = operands else { unreachable!("the program was checked") };
        let sum = |ty| types::arithmetic(Binary::Add, ty, step.ty).expect("it was checked");
        let ty = counter.declared.unwrap_or(start.ty.join(sum(start.ty.settled())));
        let mut value = convert(self.value(start)?, ty)?;
        self.repeat(body, |machine, pass| {
            if pass > 0 {
                let next = arithmetic(Binary::Add, sum(ty), &value, &machine.value(step)?)?;
                value = convert(next, ty)?;
            }
            machine.set(counter.name, value.clone())?;
            compare(comparison, &value, &machine.value(bound)?)
        })
    }

    fn attempt(&mut self, reports: bool, blocks: &'p [Block]) -> Done<'p> {
        match self.block(&blocks[0]) {
            Err(Stop::Panic(thrown)) => {
                if reports {
                    self.print(&[thrown])?;
                }
                self.block(&blocks[1])
            }
            outcome => outcome,
        }
    }

    fn labelled(&mut self, labels: &[Label], blocks: &'p [Block]) -> Done<'p> {
        let mut next = 0;
        while let Some(block) = blocks.get(next) {
            next = match self.block(block) {
                Ok(()) => next + 1,
                Err(Stop::Goto(label)) => {
                    labels.iter().position(|&it| it == label).ok_or(Stop::Goto(label))?
                }
                Err(stop) => return Err(stop),
            };
        }
        Ok(())
    }
}
