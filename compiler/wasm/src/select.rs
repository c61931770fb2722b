//! The Wasm instruction for each operation on values.

use nytrix_nyir::{Access, BinaryOp, Condition, Op, Type, UnaryOp, Width};
use wasm_encoder::Instruction::{self, *};
use wasm_encoder::{Ieee32, Ieee64, MemArg, ValType};

pub fn value_type(ty: Type) -> ValType {
    match ty {
        Type::I32 | Type::Ptr32 => ValType::I32,
        Type::I64 | Type::Ptr64 | Type::Val => ValType::I64,
        Type::F32 => ValType::F32,
        Type::F64 => ValType::F64,
        Type::I64x2 | Type::F64x2 => ValType::V128,
    }
}

pub fn constant(ty: Type, bits: u64) -> Instruction<'static> {
    match ty {
        Type::I32 | Type::Ptr32 => I32Const(bits as i32),
        Type::I64 | Type::Ptr64 | Type::Val => I64Const(bits as i64),
        Type::F32 => F32Const(Ieee32::new(bits as u32)),
        Type::F64 => F64Const(Ieee64::new(bits)),
        Type::I64x2 | Type::F64x2 => V128Const(i128::from(bits) << 64 | i128::from(bits)),
    }
}

/// The one of `narrow` and `wide` that suits `ty`.
fn by_width(
    ty: Type,
    narrow: Instruction<'static>,
    wide: Instruction<'static>,
) -> Instruction<'static> {
    if ty.bits() == 32 { narrow } else { wide }
}

pub fn binary(op: BinaryOp, ty: Type) -> Instruction<'static> {
    let (narrow, wide) = match op {
        BinaryOp::Add if ty.is_float() => (F32Add, F64Add),
        BinaryOp::Sub if ty.is_float() => (F32Sub, F64Sub),
        BinaryOp::Mul if ty.is_float() => (F32Mul, F64Mul),
        BinaryOp::Div if ty.is_float() => (F32Div, F64Div),
        BinaryOp::Add => (I32Add, I64Add),
        BinaryOp::Sub => (I32Sub, I64Sub),
        BinaryOp::Mul => (I32Mul, I64Mul),
        BinaryOp::Div => (I32DivS, I64DivS),
        BinaryOp::DivUnsigned => (I32DivU, I64DivU),
        BinaryOp::Rem => (I32RemS, I64RemS),
        BinaryOp::RemUnsigned => (I32RemU, I64RemU),
        BinaryOp::And => (I32And, I64And),
        BinaryOp::Or => (I32Or, I64Or),
        BinaryOp::Xor => (I32Xor, I64Xor),
        BinaryOp::Shl => (I32Shl, I64Shl),
        BinaryOp::Shr => (I32ShrS, I64ShrS),
        BinaryOp::ShrUnsigned => (I32ShrU, I64ShrU),
        BinaryOp::Rotl => (I32Rotl, I64Rotl),
    };
    by_width(ty, narrow, wide)
}

pub fn compare(condition: Condition, ty: Type) -> Instruction<'static> {
    let (narrow, wide) = match condition {
        Condition::Equal if ty.is_float() => (F32Eq, F64Eq),
        Condition::NotEqual if ty.is_float() => (F32Ne, F64Ne),
        Condition::Less | Condition::LessUnsigned if ty.is_float() => (F32Lt, F64Lt),
        Condition::LessEqual | Condition::LessEqualUnsigned if ty.is_float() => (F32Le, F64Le),
        Condition::Equal => (I32Eq, I64Eq),
        Condition::NotEqual => (I32Ne, I64Ne),
        Condition::Less => (I32LtS, I64LtS),
        Condition::LessEqual => (I32LeS, I64LeS),
        Condition::LessUnsigned => (I32LtU, I64LtU),
        Condition::LessEqualUnsigned => (I32LeU, I64LeU),
    };
    by_width(ty, narrow, wide)
}

/// The opposite of [`compare`], for integers.
pub fn compare_negated(condition: Condition, ty: Type) -> Instruction<'static> {
    let (narrow, wide) = match condition {
        Condition::Equal => (I32Ne, I64Ne),
        Condition::NotEqual => (I32Eq, I64Eq),
        Condition::Less => (I32GeS, I64GeS),
        Condition::LessEqual => (I32GtS, I64GtS),
        Condition::LessUnsigned => (I32GeU, I64GeU),
        Condition::LessEqualUnsigned => (I32GtU, I64GtU),
    };
    by_width(ty, narrow, wide)
}

/// `None` for a conversion between types that are one type in Wasm.
pub fn unary(op: UnaryOp, input: Type, result: Type) -> Option<Instruction<'static>> {
    Some(match op {
        UnaryOp::Resize | UnaryOp::Bitcast if value_type(input) == value_type(result) => {
            return None;
        }
        UnaryOp::Resize => by_width(result, I32WrapI64, I64ExtendI32U),
        UnaryOp::Bitcast if result.is_float() => {
            by_width(result, F32ReinterpretI32, F64ReinterpretI64)
        }
        UnaryOp::Bitcast => by_width(result, I32ReinterpretF32, I64ReinterpretF64),
        UnaryOp::Neg => by_width(input, F32Neg, F64Neg),
        UnaryOp::Abs => by_width(input, F32Abs, F64Abs),
        UnaryOp::Sqrt => by_width(input, F32Sqrt, F64Sqrt),
        UnaryOp::Floor => by_width(input, F32Floor, F64Floor),
        UnaryOp::Ceil => by_width(input, F32Ceil, F64Ceil),
        UnaryOp::Trunc => by_width(input, F32Trunc, F64Trunc),
        UnaryOp::LeadingZeros => I64Clz,
        UnaryOp::TrailingZeros => I64Ctz,
        UnaryOp::CountOnes => I64Popcnt,
        UnaryOp::Extend8 => I64Extend8S,
        UnaryOp::Extend16 => I64Extend16S,
        UnaryOp::Extend32 => I64Extend32S,
        UnaryOp::IntToFloat => by_width(result, F32ConvertI64S, F64ConvertI64S),
        UnaryOp::UintToFloat => by_width(result, F32ConvertI64U, F64ConvertI64U),
        UnaryOp::FloatToInt => by_width(input, I64TruncSatF32S, I64TruncSatF64S),
        UnaryOp::FloatToUint => by_width(input, I64TruncSatF32U, I64TruncSatF64U),
        UnaryOp::Round => by_width(result, F32DemoteF64, F64PromoteF32),
    })
}

fn memory_argument(access: Access) -> MemArg {
    MemArg {
        offset: access.offset.into(),
        align: access.width as u32,
        target: Default::default(),
        ordering: None,
    }
}

pub fn load(access: Access, ty: Type) -> Instruction<'static> {
    let at = memory_argument(access);
    match access.width {
        _ if ty.is_vector() => V128Load(at),
        _ if ty.is_float() => by_width(ty, F32Load(at), F64Load(at)),
        Width::One => by_width(ty, I32Load8U(at), I64Load8U(at)),
        Width::Two => by_width(ty, I32Load16U(at), I64Load16U(at)),
        Width::Four => by_width(ty, I32Load(at), I64Load32U(at)),
        Width::Eight => I64Load(at),
    }
}

pub fn store(access: Access, ty: Type) -> Instruction<'static> {
    let at = memory_argument(access);
    match access.width {
        _ if ty.is_vector() => V128Store(at),
        _ if ty.is_float() => by_width(ty, F32Store(at), F64Store(at)),
        Width::One => by_width(ty, I32Store8(at), I64Store8(at)),
        Width::Two => by_width(ty, I32Store16(at), I64Store16(at)),
        Width::Four => by_width(ty, I32Store(at), I64Store32(at)),
        Width::Eight => I64Store(at),
    }
}

/// The instruction for an operation whose first operand is a vector, if it has one.
pub fn on_vectors(op: Op, ty: Type) -> Option<Instruction<'static>> {
    let by_lane = |int, float| if ty.is_float() { float } else { int };
    Some(match op {
        Op::Lane(lane) => by_lane(I64x2ExtractLane(lane), F64x2ExtractLane(lane)),
        Op::Binary(BinaryOp::Add) => by_lane(I64x2Add, F64x2Add),
        Op::Binary(BinaryOp::Sub) => by_lane(I64x2Sub, F64x2Sub),
        Op::Binary(BinaryOp::Mul) => by_lane(I64x2Mul, F64x2Mul),
        Op::Binary(BinaryOp::Div) => F64x2Div,
        Op::Binary(BinaryOp::And) => V128And,
        Op::Binary(BinaryOp::Or) => V128Or,
        Op::Binary(BinaryOp::Xor) => V128Xor,
        Op::Binary(BinaryOp::Shl) => I64x2Shl,
        Op::Binary(BinaryOp::Shr) => I64x2ShrS,
        Op::Binary(BinaryOp::ShrUnsigned) => I64x2ShrU,
        Op::Compare(Condition::Equal) => by_lane(I64x2Eq, F64x2Eq),
        Op::Compare(Condition::NotEqual) => by_lane(I64x2Ne, F64x2Ne),
        Op::Compare(Condition::Less) => by_lane(I64x2LtS, F64x2Lt),
        Op::Compare(Condition::LessEqual) => by_lane(I64x2LeS, F64x2Le),
        Op::Unary(UnaryOp::Neg) => F64x2Neg,
        Op::Unary(UnaryOp::Abs) => F64x2Abs,
        Op::Unary(UnaryOp::Sqrt) => F64x2Sqrt,
        Op::Unary(UnaryOp::Floor) => F64x2Floor,
        Op::Unary(UnaryOp::Ceil) => F64x2Ceil,
        Op::Unary(UnaryOp::Trunc) => F64x2Trunc,
        _ => return None,
    })
}
