//! Trees of NYIR operations on two 64-bit inputs: their code, and what NYIR says they mean.

use nytrix_nyir::{
    Access, Alias, Builder, Inst, Op, Terminator, Type, UnaryOp, Value, Width, eval,
};

#[derive(Clone, Debug)]
pub enum Expression {
    Input(usize),
    Constant(Type, u64),
    Apply(Op, Type, Vec<Expression>),
    /// Stored, and then loaded again.
    InMemory(Box<Expression>),
    /// 1 or 0, by a branch on an `i32`.
    Branch(Box<Expression>),
}

impl Expression {
    /// An input's low bits as a value of this type. A vector has the other input in its second lane.
    pub fn input(index: usize, ty: Type) -> Self {
        match ty {
            Type::I32 => Self::Input(index).unary(UnaryOp::Resize, ty),
            Type::F32 => Self::input(index, Type::I32).unary(UnaryOp::Bitcast, ty),
            Type::F64 => Self::Input(index).unary(UnaryOp::Bitcast, ty),
            Type::I64x2 | Type::F64x2 => Self::Apply(
                Op::Pair,
                ty,
                [index, 1 - index].map(|index| Self::input(index, ty.lane())).into(),
            ),
            _ => Self::Input(index),
        }
    }

    pub fn constant(ty: Type, bits: u64) -> Self {
        let lane = Self::Constant(ty.lane(), bits & ty.mask());
        if ty.is_vector() { Self::Apply(Op::Pair, ty, vec![lane.clone(), lane]) } else { lane }
    }

    pub fn unary(self, op: UnaryOp, ty: Type) -> Self {
        Self::Apply(Op::Unary(op), ty, vec![self])
    }

    /// For an arithmetic operation or a comparison.
    pub fn with(self, op: Op, right: Self) -> Self {
        let ty = match op {
            Op::Compare(_) if self.ty().is_vector() => Type::I64x2,
            Op::Compare(_) => Type::I32,
            _ => self.ty(),
        };
        Self::Apply(op, ty, vec![self, right])
    }

    pub fn select(self, yes: Self, no: Self) -> Self {
        Self::Apply(Op::Select, yes.ty(), vec![self, yes, no])
    }

    pub fn ty(&self) -> Type {
        match self {
            Self::Input(_) => Type::I64,
            Self::Constant(ty, _) | Self::Apply(_, ty, _) => *ty,
            Self::InMemory(stored) => stored.ty(),
            Self::Branch(_) => Type::I32,
        }
    }

    pub fn reads(&self, input: usize) -> bool {
        match self {
            Self::Input(index) => *index == input,
            Self::Constant(..) => false,
            Self::Apply(.., operands) => operands.iter().any(|operand| operand.reads(input)),
            Self::InMemory(inner) | Self::Branch(inner) => inner.reads(input),
        }
    }

    /// A scalar stands in both lanes. `None` if it traps.
    pub fn meaning(&self, inputs: [u64; 2]) -> Option<[u64; 2]> {
        let (op, ty, operands) = match self {
            Self::Input(index) => return Some([inputs[*index]; 2]),
            Self::Constant(_, bits) => return Some([*bits; 2]),
            Self::InMemory(stored) => return stored.meaning(inputs),
            Self::Branch(test) => {
                return Some(test.meaning(inputs)?.map(|bits| (bits != 0).into()));
            }
            Self::Apply(op, ty, operands) => (*op, *ty, operands),
        };
        let mut values = [[0; 2]; 3];
        for (value, operand) in values.iter_mut().zip(operands) {
            *value = operand.meaning(inputs)?;
        }
        let [a, b, c] = values;
        let lane = |lane: usize| match op {
            Op::Pair => Some(values[lane][0]),
            Op::Lane(wanted) => Some(a[usize::from(wanted)]),
            Op::Select => Some(if a[lane] != 0 { b[lane] } else { c[lane] }),
            _ => {
                let bits =
                    eval::arithmetic(op, operands[0].ty().lane(), ty.lane(), a[lane], b[lane])?;
                Some(if ty.is_vector() && matches!(op, Op::Compare(_)) {
                    bits.wrapping_neg()
                } else {
                    bits
                })
            }
        };
        Some([lane(0)?, lane(1)?])
    }

    pub fn emit(&self, builder: &mut Builder) -> Value {
        match self {
            Self::Input(index) => builder.function.param(*index),
            Self::Constant(ty, bits) => builder.constant(*ty, *bits),
            Self::Apply(op, ty, operands) => {
                let operands: Vec<_> =
                    operands.iter().map(|operand| operand.emit(builder)).collect();
                builder.emit(*op, &operands, *ty)
            }
            Self::InMemory(stored) => {
                let access = Access {
                    width: Width::of_bits(self.ty().bits()),
                    offset: 8,
                    alias: Alias::RAW,
                };
                let (place, stored) =
                    (builder.emit(Op::Scratch(24), &[], Type::Ptr64), stored.emit(builder));
                builder.emit(Op::Store(access), &[place, stored], None);
                builder.load(access, place, self.ty())
            }
            Self::Branch(test) => {
                let test = test.emit(builder);
                let (no, yes, join) = (builder.branch(test), builder.block, builder.add_block());
                builder.end_then(Terminator::Jump(join), no);
                builder.enter(join);
                let inputs =
                    [(yes, builder.constant(Type::I32, 1)), (no, builder.constant(Type::I32, 0))];
                builder.function.add_phi(join, Inst::phi(Type::I32, inputs))
            }
        }
    }
}
