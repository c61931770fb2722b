//! Arithmetic. Where LLVM leaves a result undefined and NYIR does not, the operands are adjusted.

use nytrix_nyir::{BinaryOp, Condition, Op, Type, UnaryOp, Value};

use crate::body::Body;
use crate::names::{type_name, type_suffix};

impl Body<'_, '_> {
    /// The last instruction of the ones that compute a pure `value`.
    pub fn operation(&mut self, value: Value) -> String {
        let (inst, ty) = (&self.function[value], self.function.type_of(value));
        match (inst.op, &inst.args[..]) {
            (Op::Unary(op), &[operand]) => self.unary(op, operand, ty),
            (Op::Binary(op), &[left, right]) => self.binary(op, left, right),
            (Op::Compare(condition), &[left, right]) => self.compare(condition, left, right),
            (Op::Select, &[test, yes, no]) => {
                let mask = if self.function.type_of(test).is_vector() { "<2 x i1>" } else { "i1" };
                let test = self.is_set(test);
                format!("select {mask} {test}, {}, {}", self.typed(yes), self.typed(no))
            }
            (Op::Pair, &[first, second]) => self.pair(ty, &self.typed(first), &self.typed(second)),
            (Op::Lane(lane), &[vector]) => {
                format!("extractelement {}, i32 {lane}", self.typed(vector))
            }
            (_, args) => format!("bitcast {} to {}", self.typed(args[0]), type_name(ty)),
        }
    }

    fn pair(&mut self, ty: Type, first: &str, second: &str) -> String {
        let ty = type_name(ty);
        let half = self.temporary(format!("insertelement {ty} poison, {first}, i32 0"));
        format!("insertelement {ty} {half}, {second}, i32 1")
    }

    fn unary(&mut self, op: UnaryOp, operand: Value, result: Type) -> String {
        let (input, ty) = (self.function.type_of(operand), type_name(result));
        let (typed, argument) = (self.typed(operand), (type_name(input), self.operand(operand)));
        let cast = |name: &str| format!("{name} {typed} to {ty}");
        let name = match op {
            UnaryOp::Neg => return format!("fneg {typed}"),
            UnaryOp::Extend8 => return self.extend(&typed, 8),
            UnaryOp::Extend16 => return self.extend(&typed, 16),
            UnaryOp::Extend32 => return self.extend(&typed, 32),
            UnaryOp::Resize if input.bits() < result.bits() => return cast("zext"),
            UnaryOp::Resize if input.bits() > result.bits() => return cast("trunc"),
            UnaryOp::Resize | UnaryOp::Bitcast => return cast("bitcast"),
            UnaryOp::IntToFloat => return cast("sitofp"),
            UnaryOp::UintToFloat => return cast("uitofp"),
            UnaryOp::Round => return cast(if result == Type::F32 { "fptrunc" } else { "fpext" }),
            UnaryOp::FloatToInt => "fptosi.sat.i64",
            UnaryOp::FloatToUint => "fptoui.sat.i64",
            UnaryOp::Abs => "fabs",
            UnaryOp::Sqrt => "sqrt",
            UnaryOp::Floor => "floor",
            UnaryOp::Ceil => "ceil",
            UnaryOp::Trunc => "trunc",
            UnaryOp::LeadingZeros => "ctlz",
            UnaryOp::TrailingZeros => "cttz",
            UnaryOp::CountOnes => "ctpop",
        };
        let mut arguments = vec![argument];
        if matches!(op, UnaryOp::LeadingZeros | UnaryOp::TrailingZeros) {
            arguments.push(("i1", "false".to_owned()));
        }
        self.intrinsic(ty, &format!("{name}.{}", type_suffix(input)), &arguments)
    }

    fn extend(&mut self, typed: &str, bits: u32) -> String {
        let low = self.temporary(format!("trunc {typed} to i{bits}"));
        format!("sext i{bits} {low} to i64")
    }

    fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> String {
        let ty = self.function.type_of(left);
        let name = match op {
            BinaryOp::Add if ty.is_float() => "fadd",
            BinaryOp::Sub if ty.is_float() => "fsub",
            BinaryOp::Mul if ty.is_float() => "fmul",
            BinaryOp::Div if ty.is_float() => "fdiv",
            BinaryOp::Div => "sdiv",
            BinaryOp::Rem => "srem",
            BinaryOp::Shr => "ashr",
            BinaryOp::ShrUnsigned => "lshr",
            BinaryOp::Rotl => {
                let arguments = [left, left, right].map(|it| (type_name(ty), self.operand(it)));
                return self.intrinsic(
                    type_name(ty),
                    &format!("fshl.{}", type_suffix(ty)),
                    &arguments,
                );
            }
            _ => op.name(),
        };
        let right = match op {
            _ if op.is_shift() => self.shift_count(right, ty),
            BinaryOp::Rem => self.safe_divisor(right),
            _ => self.operand(right),
        };
        format!("{name} {}, {right}", self.typed(left))
    }

    fn shift_count(&mut self, count: Value, shifted: Type) -> String {
        let count = self.temporary(format!("and {}, {}", self.typed(count), shifted.bits() - 1));
        if !shifted.is_vector() {
            return count;
        }
        let lane = format!("i64 {count}");
        let both = self.pair(shifted, &lane, &lane);
        self.temporary(both)
    }

    /// The remainder by -1 is that by 1, which cannot overflow.
    fn safe_divisor(&mut self, divisor: Value) -> String {
        let (ty, typed) = (type_name(self.function.type_of(divisor)), self.typed(divisor));
        let overflows = self.temporary(format!("icmp eq {typed}, -1"));
        self.temporary(format!("select i1 {overflows}, {ty} 1, {typed}"))
    }

    fn compare(&mut self, condition: Condition, left: Value, right: Value) -> String {
        let ty = self.function.type_of(left);
        let test = match (condition, ty.is_float()) {
            (Condition::Equal, true) => "fcmp oeq",
            (Condition::NotEqual, true) => "fcmp une",
            (Condition::Less | Condition::LessUnsigned, true) => "fcmp olt",
            (Condition::LessEqual | Condition::LessEqualUnsigned, true) => "fcmp ole",
            (Condition::Equal, false) => "icmp eq",
            (Condition::NotEqual, false) => "icmp ne",
            (Condition::Less, false) => "icmp slt",
            (Condition::LessEqual, false) => "icmp sle",
            (Condition::LessUnsigned, false) => "icmp ult",
            (Condition::LessEqualUnsigned, false) => "icmp ule",
        };
        let truth = self.temporary(format!("{test} {}, {}", self.typed(left), self.operand(right)));
        if ty.is_vector() {
            format!("sext <2 x i1> {truth} to <2 x i64>")
        } else {
            format!("zext i1 {truth} to i32")
        }
    }
}
