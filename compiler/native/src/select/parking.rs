//! Values that stay in the frame, and not in a register, because their function is crowded.

use nytrix_nyir::Value;
use nytrix_nyir::analysis::{Cfg, Liveness};

use super::{Selector, bytes_of};
use crate::isa::Select;
use crate::machine::{Address, Area, Reg};

impl<I: Select> Selector<'_, I> {
    /// Allocation takes time for each block in which each register is live. In a crowded function,
    /// the values that reach far are stored once, and loaded for each use.
    pub(super) fn park_far_reaching(&mut self, cfg: &Cfg) {
        const FEW_BLOCKS: usize = 256;
        let function = self.function;
        if function.blocks.len() <= FEW_BLOCKS {
            return;
        }
        let is_computed = |value: &Value| !function[*value].op.floats();
        let liveness = Liveness::of(function, cfg, |value| Some(value).filter(is_computed));
        for &value in liveness.far_reaching() {
            self.parked[value] = Some(self.needs.scratch_bytes);
            self.needs.scratch_bytes += 16;
        }
    }

    /// The size and the place of a value that is parked. It is the whole register that is kept.
    pub(super) fn parking(&self, value: Value) -> Option<(u8, Address)> {
        let address = Address::in_frame(Area::Scratch, self.parked[value]?);
        Some((bytes_of(self.function.type_of(value)).max(8), address))
    }

    pub(super) fn store_if_parked(&mut self, value: Value) {
        if let (Some(register), Some((bytes, address))) =
            (self.registers[value], self.parking(value))
        {
            self.store_reg(Reg::Virtual(register), bytes, address);
        }
    }
}
