//! The value of an expression. Operands are evaluated once, from left to right.

use super::containers::{self, position};
use super::numbers::{self, arithmetic, compare, convert, to_float, to_int};
use super::value::{Value, shared};
use super::{Machine, Outcome, Stop, as_declared, fault};
use crate::generated::samples::{self, EDGES, FLOAT_EDGES, STEPS, Sample};
use crate::generated::tree::{Binary, Expr, Op, RAW_SIZE};
use crate::generated::types::{FIELDS, SHAPE_FIELDS, Type};

/// Bytes are cheap to make, which is what lets a short program fill the heap.
const BYTES_FOR_ONE_FUEL: usize = 2048;

impl<'p> Machine<'p> {
    pub(super) fn test(&mut self, expr: &'p Expr) -> Outcome<'p, bool> {
        match self.value(expr)? {
            Value::Bool(holds) => Ok(holds),
            _ => Err(Stop::Refused("a test of no bool")),
        }
    }

    pub(super) fn values(&mut self, exprs: &'p [Expr]) -> Outcome<'p, Vec<Value<'p>>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// Each argument is converted before the next is evaluated.
    pub(super) fn arguments(
        &mut self,
        exprs: &'p [Expr],
        types: impl IntoIterator<Item = Type>,
    ) -> Outcome<'p, Vec<Value<'p>>> {
        exprs.iter().zip(types).map(|(expr, ty)| convert(self.value(expr)?, ty)).collect()
    }

    pub(super) fn value(&mut self, expr: &'p Expr) -> Outcome<'p> {
        self.spend(1)?;
        match (expr.op, &expr.operands[..]) {
            (Op::Int(value), _) => Ok(Value::int(value)),
            (Op::Float(value), _) => Ok(Value::Float(value)),
            (Op::Name(name), _) => Ok(self.variable(name).clone()),
            (Op::Binary(op), [left, right]) if op.compares() => self.comparison(op, left, right),
            (Op::Not, [a]) => Ok(Value::Bool(!self.test(a)?)),
            (Op::And, [a, b]) => Ok(Value::Bool(self.test(a)? && self.test(b)?)),
            (Op::Or, [a, b]) => Ok(Value::Bool(self.test(a)? || self.test(b)?)),
            (Op::Choose, [test, yes, no]) => {
                let side = if self.test(test)? { yes } else { no };
                self.value(side)
            }
            (Op::Lookup, [dict, key, fallback]) => {
                match containers::item(&self.value(dict)?, &self.value(key)?)? {
                    Value::Nil => self.value(fallback),
                    found => Ok(found),
                }
            }
            (Op::Text, [a, b]) => {
                let text = self.value(a)?.show()? + &self.value(b)?.show()?;
                self.spend(text.len()).map(|()| Value::Str(text.into()))
            }
            (Op::Call(name), arguments) => {
                let callee = self.variable(name).clone();
                let Value::Function(function) = &callee else { unreachable!("it is declared") };
                let mut values = Vec::new();
                for (argument, parameter) in arguments.iter().zip(&function.signature.parameters) {
                    values.push(as_declared(self.value(argument)?, parameter.declared)?);
                }
                self.call(callee, values)
            }
            (Op::Point, fields) => {
                Ok(Value::Point(shared(self.arguments(fields, FIELDS.map(|(_, ty)| ty))?)))
            }
            (Op::Shape, fields) => Ok(Value::Shape(self.arguments(fields, SHAPE_FIELDS)?.into())),
            (op, operands) => {
                let values = self.values(operands)?;
                self.apply(op, expr.ty, &values)
            }
        }
    }

    fn comparison(&mut self, op: Binary, left: &'p Expr, right: &'p Expr) -> Outcome<'p> {
        let mut side = |expr: &'p Expr, other: &Expr| match expr.op {
            Op::Float(literal) => convert(Value::Float(literal), expr.ty.beside(other.ty)),
            _ => self.value(expr),
        };
        compare(op, &side(left, right)?, &side(right, left)?).map(Value::Bool)
    }

    /// An operation that needs all its operands. `ty` is the type of its result.
    fn apply(&mut self, op: Op, ty: Type, operands: &[Value<'p>]) -> Outcome<'p> {
        match (op, operands) {
            (Op::Nil, _) => Ok(Value::Nil),
            (Op::Untyped, [value]) => Ok(value.clone()),
            (Op::Sample(kind), [key]) => {
                self.spend(10)?;
                Ok(sample(kind, to_int(key.clone())?))
            }
            (Op::Invoke, [callee, rest @ ..]) => self.call(callee.clone(), rest.to_vec()),
            (Op::List, items) => Ok(Value::list(items.to_vec())),
            (Op::Repeat, [item, count]) => {
                Ok(Value::list(vec![item.clone(); self.size(count, 1)?]))
            }
            (Op::Bytes, [count]) => {
                Ok(Value::Bytes(shared(vec![0; self.size(count, BYTES_FOR_ONE_FUEL)?])))
            }
            (Op::Raw, _) => Ok(Value::Bytes(shared(vec![0; RAW_SIZE]))),
            (Op::Dict, _) => Ok(Value::Dict(shared(Vec::new()))),
            (Op::Index, [list, index]) => convert(containers::item(list, index)?, ty),
            (Op::Length, [value]) => containers::length(value).map(Value::int),
            (Op::Field(place), [owner]) => containers::field(owner, place),
            (Op::ByteAt, [text, index]) => byte_at(text, to_int(index.clone())?),
            (Op::Load { bytes }, [block, offset]) => load(block, to_int(offset.clone())?, bytes),
            _ => numeric(op, ty, operands),
        }
    }

    /// The length of something new, which is paid for.
    fn size(&mut self, count: &Value<'p>, for_one_fuel: usize) -> Outcome<'p, usize> {
        let count = if let Value::Int(count) = count { usize::try_from(count).ok() } else { None };
        let count = count.ok_or(Stop::Refused("a size that is no count"))?;
        self.spend(count / for_one_fuel).map(|()| count)
    }
}

fn numeric<'p>(op: Op, ty: Type, operands: &[Value<'p>]) -> Outcome<'p> {
    let first_if = |holds: bool| operands[usize::from(!holds)].clone();
    match (op, operands) {
        (Op::Binary(op), [a, b]) => arithmetic(op, ty, a, b),
        (Op::Complement, [a]) => arithmetic(Binary::BitXor, ty, a, &Value::int(-1)),
        (Op::Abs, [Value::Float(a)]) => Ok(Value::Float(a.abs())),
        (Op::Abs, [a]) if !compare(Binary::Less, a, &Value::int(0))? => Ok(a.clone()),
        (Op::Abs | Op::Negate, [a]) => numbers::negate(ty, a),
        (Op::Min, [a, b]) => compare(Binary::Less, a, b).map(first_if),
        (Op::Max, [a, b]) => compare(Binary::Greater, a, b).map(first_if),
        (Op::Sqrt, [a]) => Ok(Value::Float(to_float(a, Type::F64)?.sqrt())),
        (Op::Cast(_), [a]) => numbers::cast(a, ty),
        (Op::IsInt, [a]) => Ok(Value::Bool(matches!(a, Value::Int(n) if i64::try_from(n).is_ok()))),
        _ => unreachable!("the program was checked"),
    }
}

fn byte_at<'p>(text: &Value<'p>, index: i64) -> Outcome<'p> {
    let Value::Str(text) = text else { return Err(fault()) };
    Ok(Value::int(position(index, text.len()).map_or(0, |at| text.as_bytes()[at])))
}

fn load<'p>(block: &Value<'p>, offset: i64, size: usize) -> Outcome<'p> {
    let mut word = [0; 8];
    containers::with_raw(block, offset, size, |bytes| word[..size].copy_from_slice(bytes))?;
    Ok(Value::int(i64::from_le_bytes(word)))
}

fn sample<'p>(kind: Sample, key: i64) -> Value<'p> {
    let hash = samples::hash(key);
    match kind {
        Sample::Hash => Value::int(hash),
        Sample::Int => Value::int(samples::int(key)),
        Sample::Edge => Value::int(samples::pick(&EDGES, hash)),
        Sample::Step => Value::int(samples::pick(&STEPS, hash)),
        Sample::Float => Value::Float(samples::float(key)),
        Sample::FloatEdge => Value::Float(samples::pick(&FLOAT_EDGES, hash)),
        Sample::Ints => Value::list(samples::items(key).map(|key| sample(Sample::Int, key))),
        Sample::Floats => Value::list(samples::items(key).map(|key| sample(Sample::Float, key))),
        Sample::Odd => match hash % 5 {
            0 => Value::Float(0.5),
            1 => Value::int(1i128 << 70),
            2 => Value::int(i64::MAX),
            3 => Value::Nil,
            _ => Value::int(2),
        },
    }
}
