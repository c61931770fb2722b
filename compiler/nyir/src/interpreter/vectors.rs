//! Instructions on vectors: each lane means what the scalar instruction does.

use super::{Frame, Machine, Outcome, trap};
use crate::{Access, Function, Inst, Op, Type, Value, eval};

type Lanes = [u64; 2];

pub(super) fn involves_vectors(function: &Function, inst: &Inst) -> bool {
    let ty = match inst.op {
        Op::Lane(_) => return true,
        Op::Store(_) => inst.args.last().and_then(|&stored| function[stored].ty),
        _ => inst.ty,
    };
    ty.is_some_and(Type::is_vector)
}

impl Machine<'_> {
    /// A scalar stands in both lanes.
    fn lanes(&self, frame: &Frame, value: Value) -> Lanes {
        let first = self.read(frame, value);
        match frame.function.type_of(value).is_vector() {
            true => [first, self.second_lanes[frame.register(value)]],
            false => [first, first],
        }
    }

    fn set_second_lane(&mut self, register: usize, bits: u64) {
        if self.second_lanes.len() <= register {
            self.second_lanes.resize(register + 1, 0);
        }
        self.second_lanes[register] = bits;
    }

    /// For the edge from the frame's block to the block that has these PHIs.
    pub(super) fn copy_second_lanes(&mut self, frame: &Frame, phis: &[Value]) {
        let vectors = phis.iter().filter(|&&phi| frame.function.type_of(phi).is_vector());
        let copies: Vec<_> = vectors
            .filter_map(|&phi| {
                let input = frame.function[phi].input_from(frame.block)?;
                Some((frame.register(phi), self.lanes(frame, input)[1]))
            })
            .collect();
        copies.into_iter().for_each(|(register, bits)| self.set_second_lane(register, bits));
    }

    /// Gives the first lane of the result.
    pub(super) fn execute_on_vectors(
        &mut self,
        frame: &Frame,
        value: Value,
    ) -> Result<u64, Outcome> {
        let inst = &frame.function[value];
        let [a, b, c] =
            [0, 1, 2].map(|at| inst.args.get(at).map_or([0; 2], |&arg| self.lanes(frame, arg)));
        let mut result = [0; 2];
        for lane in 0..2 {
            let place = |access: Access, index: u64| {
                let offset = access.offset + lane as u32 * access.width.bytes();
                self.accessed(Access { offset, ..access }, a[0], index)
            };
            result[lane] = match inst.op {
                Op::Lane(wanted) => return Ok(a[usize::from(wanted)]),
                Op::Pair => [a[0], b[0]][lane],
                Op::Select => a[lane] & b[lane] | !a[lane] & c[lane],
                Op::Load(access) => {
                    let bytes = self.memory[place(access, b[0])?].first_chunk();
                    bytes.map_or(0, |&bytes| u64::from_le_bytes(bytes))
                }
                Op::Store(access) => {
                    let (index, stored) = if inst.args.len() == 3 { (b[0], c) } else { (0, b) };
                    let bytes = place(access, index)?;
                    self.memory[bytes].copy_from_slice(&stored[lane].to_le_bytes());
                    0
                }
                op => {
                    let ty = frame.function.type_of(inst.args[0]).lane();
                    match eval::arithmetic(op, ty, ty, a[lane], b[lane]) {
                        Some(holds) if matches!(op, Op::Compare(_)) => holds.wrapping_neg(),
                        Some(bits) => bits,
                        None => return trap("this operation has no vector form"),
                    }
                }
            };
        }
        self.set_second_lane(frame.register(value), result[1]);
        Ok(result[0])
    }
}
