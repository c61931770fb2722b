//! The expressions that reach each choice that instruction selection can make.

use nytrix_nyir::BinaryOp::{self, *};
use nytrix_nyir::Type::{self, *};
use nytrix_nyir::{Condition, Op, UnaryOp};

use super::expression::Expression;
use crate::random::{Random, seeds};

const BINARY: [BinaryOp; 14] =
    [Add, Sub, Mul, Div, DivUnsigned, Rem, RemUnsigned, And, Or, Xor, Shl, Shr, ShrUnsigned, Rotl];
const CONDITIONS: [Condition; 6] = {
    use Condition::*;
    [Equal, NotEqual, Less, LessEqual, LessUnsigned, LessEqualUnsigned]
};

/// The edges of immediates, of shifts, of reciprocals and of conversions.
pub fn edge_values(ty: Type) -> Vec<u64> {
    let small = [0, 1, 2, 3, 7, 9, 10, 31, 63, 64, 127, 255, 641, 4095, 4096, 65535, 1_000_000_007];
    let large = [(1 << 31) - 1, 1 << 31, (1 << 32) - 1, 1 << 40, 0x1234_5678_9abc_def1, i64::MAX];
    let negative = [-1, -2, -7, -128, -4097, -(1 << 31), i64::MIN + 0x401, i64::MIN + 1, i64::MIN];
    let floats = [0.0, -0.0, 0.5, -0.5, 1.0, -1.0, 2.5, -2.5, 1e-40, 1e30, -1e30, 4e9, 1.5e19];
    let limits =
        [2f64.powi(63), -2f64.powi(63), 2f64.powi(64), f64::INFINITY, -f64::INFINITY, f64::NAN];
    if ty.is_float() {
        return floats
            .into_iter()
            .chain(limits)
            .map(|it| nytrix_nyir::eval::float_bits(ty.lane(), it))
            .collect();
    }
    small.into_iter().chain(large).chain(negative).map(|it| it as u64).collect()
}

/// Each with the type that its inputs are taken as.
pub fn probes() -> Vec<(Type, Expression)> {
    let mut all = Vec::new();
    for ty in [I32, I64, F32, F64, I64x2, F64x2] {
        for probe in [unary(ty), arithmetic(ty), comparisons(ty)].concat() {
            let lane =
                |lane| Expression::Apply(Op::Lane(lane), probe.ty().lane(), vec![probe.clone()]);
            let scalars = if probe.ty().is_vector() { vec![lane(0), lane(1)] } else { vec![probe] };
            all.extend(scalars.into_iter().map(|scalar| (ty, scalar)));
        }
    }
    for seed in seeds(0..400) {
        let ty = if seed % 4 == 0 { I32 } else { I64 };
        all.push((ty, random_tree(&mut Random::new(seed), ty, 3)));
    }
    all
}

fn unary(ty: Type) -> Vec<Expression> {
    use UnaryOp::*;
    let same = |ops: &[UnaryOp]| ops.iter().map(|&op| (op, ty)).collect::<Vec<_>>();
    let mut forms = match ty {
        I64 => same(&[LeadingZeros, TrailingZeros, CountOnes, Extend8, Extend16, Extend32]),
        F32 | F64 | F64x2 => same(&[Neg, Abs, Sqrt, Floor, Ceil, Trunc]),
        _ => Vec::new(),
    };
    match ty {
        I64 => forms.extend([
            (IntToFloat, F32),
            (IntToFloat, F64),
            (UintToFloat, F32),
            (UintToFloat, F64),
        ]),
        F32 | F64 => forms.extend([
            (FloatToInt, I64),
            (FloatToUint, I64),
            (Round, if ty == F32 { F64 } else { F32 }),
        ]),
        _ => {}
    }
    forms.into_iter().map(|(op, result)| Expression::input(0, ty).unary(op, result)).collect()
}

/// Each side in a register, in memory, or a constant.
fn operand_forms(op: Op, ty: Type, right_ty: Type) -> Vec<Expression> {
    let (left, right) = (Expression::input(0, ty), Expression::input(1, right_ty));
    let stored = |operand: &Expression| Expression::InMemory(operand.clone().into());
    let mut forms = vec![
        (left.clone(), right.clone()),
        (left.clone(), stored(&right)),
        (stored(&left), right.clone()),
    ];
    for (index, bits) in edge_values(ty).into_iter().enumerate() {
        forms.push((left.clone(), Expression::constant(right_ty, bits)));
        if index % 4 == 0 {
            forms.push((Expression::constant(ty, bits), right.clone()));
            forms.push((stored(&left), Expression::constant(right_ty, bits)));
        }
    }
    forms.truncate(if ty.is_vector() { 12 } else { usize::MAX });
    forms.into_iter().map(|(left, right)| left.with(op, right)).collect()
}

fn exists(op: Op, ty: Type) -> bool {
    if ty.is_vector() || ty.is_float() {
        op.has_vector_form(if ty == I64x2 { I64 } else { F64 })
    } else {
        true
    }
}

fn arithmetic(ty: Type) -> Vec<Expression> {
    let right_ty = |op: BinaryOp| if op.is_shift() { ty.lane() } else { ty };
    let ops = BINARY.into_iter().filter(|&op| exists(Op::Binary(op), ty));
    ops.flat_map(|op| operand_forms(Op::Binary(op), ty, right_ty(op))).collect()
}

/// As values, as branches, and as choices between their own operands and between vectors.
fn comparisons(ty: Type) -> Vec<Expression> {
    let mut probes = Vec::new();
    for op in CONDITIONS.map(Op::Compare).into_iter().filter(|&op| exists(op, ty)) {
        let tests = operand_forms(op, ty, ty);
        let choice = |ty, first: usize| {
            tests[0].clone().select(Expression::input(first, ty), Expression::input(1 - first, ty))
        };
        probes.extend([choice(ty, 0), choice(ty, 1), choice(I64x2, 0)]);
        if !ty.is_vector() {
            probes.extend(tests.iter().map(|test| Expression::Branch(test.clone().into())));
        }
        probes.extend(tests.into_iter().take(8));
    }
    probes
}

/// Operations on the results of others, which selection may fuse.
fn random_tree(random: &mut Random, ty: Type, depth: u32) -> Expression {
    let constants = edge_values(ty);
    let op = Op::Binary(BINARY[random.below(BINARY.len())]);
    let condition = Op::Compare(CONDITIONS[random.below(CONDITIONS.len())]);
    let (shape, bound) = (random.below(8), if random.below(2) == 0 { 4 } else { constants.len() });
    let constant = Expression::constant(ty, constants[random.below(bound)]);
    if depth == 0 {
        return Expression::input(shape % 2, ty);
    }
    let mut operand = || random_tree(random, ty, depth - 1);
    match shape {
        0 | 1 => operand().with(op, operand()),
        2 | 3 => operand().with(op, constant),
        4 => operand().with(Op::Binary(Add), operand().with(Op::Binary(Shl), constant)),
        5 => operand().with(condition, constant).select(operand(), operand()),
        6 => {
            let masked = operand().with(Op::Binary(And), constant);
            Expression::Branch(masked.with(condition, Expression::constant(ty, 0)).into())
                .select(operand(), operand())
        }
        _ => Expression::InMemory(operand().into()),
    }
}
