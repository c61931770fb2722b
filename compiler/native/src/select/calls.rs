//! Parameters, calls and returns.

use nytrix_nyir::{Convention, Op, Type, Value};
use regalloc2::RegClass;

use super::{Selector, bytes_of};
use crate::abi::{Place, class_of, register};
use crate::image::Request;
use crate::isa::Select;
use crate::machine::{Address, Area, Call, Callee, Inst, Placed, Reg};

/// Where the part of this number lies, of a result that takes several registers.
fn result_part(results: Reg, number: usize) -> Address {
    Address::at(results, number as i32 * 8)
}

impl<I: Select> Selector<'_, I> {
    pub(super) fn parameters(&mut self) {
        let function = self.function;
        let (places, _) = self.abi.arguments(&function.params, function.convention.indirect_result);
        let (mut in_registers, mut loads) = (Placed::new(), Vec::new());
        for (value, inst) in function.values.iter() {
            let (Op::Param(index), Some(register)) = (inst.op, self.registers[value]) else {
                continue;
            };
            let dst = Reg::Virtual(register);
            match places[index as usize] {
                Place::Reg(place) => in_registers.push((dst, place)),
                Place::Stack(offset) => {
                    let address = Address::in_frame(Area::Incoming, offset);
                    loads.push(Inst::Load {
                        dst,
                        bytes: bytes_of(function.type_of(value)),
                        address,
                    });
                }
            }
        }
        self.pending.push(Inst::Parameters(in_registers));
        self.pending.extend(loads);
    }

    /// For an instruction that is a call, or becomes one.
    pub(super) fn call(&mut self, value: Value) -> Option<Reg> {
        let inst = &self.function[value];
        let plain = Convention::default();
        let (callee, convention, args) = match inst.op {
            Op::Call(id) => {
                let convention = &self.module.functions[id].convention;
                (Callee::Symbol(self.image.function(id)), convention, &inst.args[..])
            }
            Op::CallIndirect => (Callee::Reg(self.reg(inst.args[0])), &plain, &inst.args[1..]),
            op => {
                let name = if op == Op::MemoryCopy { "memmove" } else { "memset" };
                (
                    Callee::Symbol(self.image.request(Request::Import(name.into()))),
                    &plain,
                    &inst.args[..],
                )
            }
        };
        if convention.results.is_empty() {
            return self.invoke(callee, convention, args, inst.ty.as_slice()).pop();
        }
        let parts = self.invoke(callee, convention, &args[1..], &convention.results);
        let results = self.reg(args[0]);
        for (number, (src, &ty)) in parts.into_iter().zip(&convention.results).enumerate() {
            self.store_reg(src, bytes_of(ty), result_part(results, number));
        }
        None
    }

    fn invoke(
        &mut self,
        callee: Callee,
        convention: &Convention,
        args: &[Value],
        results: &[Type],
    ) -> Vec<Reg> {
        let types: Vec<_> = args.iter().map(|&arg| self.function.type_of(arg)).collect();
        let (places, stack_bytes) = self.abi.arguments(&types, convention.indirect_result);
        self.needs.calls = true;
        self.needs.outgoing_bytes = self.needs.outgoing_bytes.max(stack_bytes);
        // What goes on the stack comes first, while registers are still free.
        for (&arg, &place) in args.iter().zip(&places) {
            if let Place::Stack(offset) = place {
                let bytes = bytes_of(self.function.type_of(arg));
                self.store(arg, bytes, Address::in_frame(Area::Outgoing, offset));
            }
        }
        let mut arguments = Placed::new();
        for (&arg, &place) in args.iter().zip(&places) {
            if let Place::Reg(place) = place {
                arguments.push((self.reg(arg), place));
            }
        }
        if convention.variadic {
            self.announce_floats(&mut arguments);
        }

        let regs: Vec<_> = results.iter().map(|&ty| self.temporary(class_of(ty))).collect();
        let results: Placed = regs.iter().copied().zip(self.abi.results(results)).collect();
        let mut clobbers = self.abi.clobbered(self.needs.has_vectors);
        results.iter().for_each(|&(_, place)| clobbers.remove(place));
        self.pending.push(Inst::Call(Box::new(Call { callee, arguments, results, clobbers })));
        regs
    }

    fn announce_floats(&mut self, arguments: &mut Placed) {
        let floats: Placed = arguments.iter().copied().filter(|(reg, _)| reg.is_float()).collect();
        if let Some(number) = self.abi.float_count {
            arguments.push((self.constant(floats.len() as u64), register(RegClass::Int, number)));
        }
        for (float, place) in floats.into_iter().filter(|_| self.abi.is_windows) {
            let twin = register(RegClass::Int, self.abi.integers.arguments[place.hw_enc()]);
            arguments.push((self.reinterpret(float), twin));
        }
    }

    pub(super) fn return_(&mut self, result: Option<Value>) -> Inst<I> {
        let Some(result) = result else { return Inst::Return(Placed::new()) };
        let (reg, parts) = (self.reg(result), &self.function.convention.results);
        if parts.is_empty() {
            return Inst::Return(vec![(
                reg,
                self.abi.results(&[self.function.type_of(result)])[0],
            )]);
        }
        let places = self.abi.results(parts);
        let load = |(number, &ty)| self.load(class_of(ty), bytes_of(ty), result_part(reg, number));
        Inst::Return(parts.iter().enumerate().map(load).zip(places).collect())
    }
}
