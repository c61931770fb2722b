//! Reads back the value of a `comptime` expression, as `runtime/source/encoding.ny` writes it.

use nytrix_nyir::object::Kinds;
use nytrix_sema::{Constant, RecordId};

/// The stream that the value is written to.
pub const CONSTANT_STREAM: u64 = 3;

/// The variant of each kind from [`Kinds::RECORD`] up.
#[derive(Clone, Default)]
pub struct RecordKinds(pub(crate) Vec<(RecordId, usize)>);

impl RecordKinds {
    /// Takes one value from the front of `bytes`. The writer bounds its depth.
    pub fn decode(&self, bytes: &mut &[u8]) -> Option<Constant> {
        let kind = Kinds::only(word(bytes)? as u32);
        let mut items =
            || (0..word(bytes)?).map(|_| self.decode(bytes)).collect::<Option<Vec<_>>>();
        Some(match kind {
            Kinds::NIL => Constant::Nil,
            Kinds::LIST => Constant::List(items()?),
            Kinds::TUPLE => Constant::Tuple(items()?),
            Kinds::SET => Constant::Set(items()?),
            Kinds::DICT => Constant::Dict(items()?),
            _ if Kinds::RECORD.includes(kind) => {
                let (record, variant) = *self.0.get((kind.first - Kinds::RECORD.first) as usize)?;
                Constant::Record(record, variant, items()?)
            }
            Kinds::BOOL => Constant::Bool(word(bytes)? != 0),
            Kinds::INT => Constant::Int(word(bytes)?),
            Kinds::FLOAT => Constant::Float(f64::from_bits(word(bytes)? as u64)),
            Kinds::RANGE => Constant::Range([word(bytes)?, word(bytes)?, word(bytes)?]),
            Kinds::STR => Constant::Str(text(bytes)?.into()),
            Kinds::BYTES => Constant::Bytes(text(bytes)?.into()),
            Kinds::BIGINT => Constant::Bigint(num_bigint::BigInt::parse_bytes(text(bytes)?, 10)?),
            _ => return None,
        })
    }
}

fn word(bytes: &mut &[u8]) -> Option<i64> {
    bytes.split_off(..8)?.try_into().ok().map(i64::from_le_bytes)
}

fn text<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let size = word(bytes)?.try_into().ok()?;
    bytes.split_off(..size)
}
