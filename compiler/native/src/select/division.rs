//! Division by a constant as a product with its reciprocal, after Granlund and Montgomery's
//! "Division by Invariant Integers using Multiplication".

use nytrix_nyir::BinaryOp::{self, Add, And, Mul, Shr, ShrUnsigned, Sub};
use nytrix_nyir::Value;

use super::Selector;
use crate::isa::{Right, Select};
use crate::machine::Reg;

/// `2^(64 + shift) / divisor`, rounded up.
struct Reciprocal {
    factor: u64,
    shift: u32,
}

impl Reciprocal {
    /// The first that is exact for every dividend of so many bits. The divisor is no power of two.
    fn exact(divisor: u64, bits: u32) -> Option<Self> {
        (0..=divisor.ilog2()).find_map(|shift| {
            let scale = 1u128 << (64 + shift);
            let factor = scale.div_ceil(divisor.into());
            let excess = factor * u128::from(divisor) - scale;
            (excess <= scale >> bits).then_some(Self { factor: factor as u64, shift })
        })
    }
}

impl<I: Select> Selector<'_, I> {
    pub(super) fn divide_by_constant(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
    ) -> Option<Reg> {
        let divisor =
            self.as_integer(right).filter(|_| self.function.type_of(left).bits() == 64)?;
        let is_signed = matches!(op, BinaryOp::Div | BinaryOp::Rem);
        let magnitude = if is_signed { divisor.unsigned_abs() } else { divisor as u64 };
        if magnitude < 2 {
            return None;
        }
        let (dividend, bits) = (self.reg(left), self.significant_bits(left));
        let quotient = if is_signed && bits == 64 {
            self.signed_quotient(dividend, magnitude)?
        } else {
            self.unsigned_quotient(dividend, bits, magnitude)
        };
        Some(match op {
            BinaryOp::Div if divisor < 0 => self.by_constant(Mul, quotient, -1),
            BinaryOp::Div | BinaryOp::DivUnsigned => quotient,
            _ => {
                let multiple = self.by_constant(Mul, quotient, magnitude as i64);
                I::integer(self, Sub, dividend, Right::Reg(multiple))
            }
        })
    }

    /// How many of a 64-bit value's low bits may be set, as far as its instruction shows.
    fn significant_bits(&self, value: Value) -> u32 {
        if let Some((_, mask)) = self.with_constant(value, And) {
            return 64 - mask.leading_zeros();
        }
        self.with_constant(value, ShrUnsigned).map_or(64, |(_, count)| 64 - (count & 63) as u32)
    }

    fn by_constant(&mut self, op: BinaryOp, left: Reg, right: i64) -> Reg {
        if op.is_shift() && right == 0 {
            left
        } else {
            I::integer(self, op, left, Right::Constant(right))
        }
    }

    fn scaled(&mut self, is_signed: bool, dividend: Reg, factor: u64) -> Reg {
        let factor = self.constant(factor);
        I::high_product(self, is_signed, factor, dividend)
    }

    fn unsigned_quotient(&mut self, dividend: Reg, bits: u32, divisor: u64) -> Reg {
        let log = divisor.ilog2();
        if divisor.is_power_of_two() {
            return self.by_constant(ShrUnsigned, dividend, log.into());
        }
        if let Some(Reciprocal { factor, shift }) = Reciprocal::exact(divisor, bits) {
            let high = self.scaled(false, dividend, factor);
            return self.by_constant(ShrUnsigned, high, shift.into());
        }
        // The factor needs 65 bits. Its top one adds the dividend, in halves so as not to overflow.
        let lower_bits = (((2u128 << log) - u128::from(divisor)) << 64).div_ceil(divisor.into());
        let high = self.scaled(false, dividend, lower_bits as u64);
        let difference = I::integer(self, Sub, dividend, Right::Reg(high));
        let half = self.by_constant(ShrUnsigned, difference, 1);
        let mean = I::integer(self, Add, half, Right::Reg(high));
        self.by_constant(ShrUnsigned, mean, log.into())
    }

    /// A shift rounds down, so a negative dividend needs a push toward zero.
    fn signed_quotient(&mut self, dividend: Reg, divisor: u64) -> Option<Reg> {
        if divisor.is_power_of_two() {
            let log = i64::from(divisor.ilog2());
            let signs = self.by_constant(Shr, dividend, if log == 1 { 0 } else { 63 });
            let bias = self.by_constant(ShrUnsigned, signs, 64 - log);
            let biased = I::integer(self, Add, bias, Right::Reg(dividend));
            return Some(self.by_constant(Shr, biased, log));
        }
        let Reciprocal { factor, shift } = Reciprocal::exact(divisor, 63)?;
        let mut high = self.scaled(true, dividend, factor);
        if (factor as i64) < 0 {
            high = I::integer(self, Add, high, Right::Reg(dividend));
        }
        let floor = self.by_constant(Shr, high, shift.into());
        let sign = self.by_constant(ShrUnsigned, dividend, 63);
        Some(I::integer(self, Add, floor, Right::Reg(sign)))
    }
}
