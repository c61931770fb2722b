//! Where a calling convention puts scalars. Nytrix functions follow the same one as C's.

use nytrix_nyir::Type;
use regalloc2::{MachineEnv, PReg, PRegSet, RegClass};

/// Each argument on the stack takes this much.
const SLOT_BYTES: u32 = 8;

/// The part that the registers of one class play, by their numbers.
#[derive(Clone, Copy)]
pub struct Bank {
    pub arguments: &'static [u8],
    pub results: &'static [u8],
    /// Those that a call may change, and those that it keeps. The allocator gets no others.
    pub clobbered: &'static [u8],
    pub preserved: &'static [u8],
}

pub struct Abi {
    pub integers: Bank,
    pub floats: Bank,
    /// Windows: an argument has the register of its position and also a slot on the stack, and a
    /// variadic callee looks for floats in the integer registers.
    pub is_windows: bool,
    /// The integer register that tells a variadic callee how many floats are in registers.
    pub float_count: Option<u8>,
    /// The integer register for the address of a result, if it is not the first argument's.
    pub result_address: Option<u8>,
    /// Whether a call keeps only the low 64 bits of the preserved floats.
    pub clobbers_upper_lanes: bool,
}

#[derive(Clone, Copy)]
pub enum Place {
    Reg(PReg),
    Stack(u32),
}

pub fn class_of(ty: Type) -> RegClass {
    if ty.is_float() || ty.is_vector() { RegClass::Float } else { RegClass::Int }
}

pub fn register(class: RegClass, number: u8) -> PReg {
    PReg::new(number.into(), class)
}

impl Abi {
    fn bank(&self, class: RegClass) -> &Bank {
        if class == RegClass::Int { &self.integers } else { &self.floats }
    }

    fn set(&self, class: RegClass, part: fn(&Bank) -> &'static [u8]) -> PRegSet {
        part(self.bank(class)).iter().map(|&number| register(class, number)).collect()
    }

    pub fn preserved(&self) -> PRegSet {
        self.set(RegClass::Int, |bank| bank.preserved)
            | self.set(RegClass::Float, |bank| bank.preserved)
    }

    /// What a call changes, as a function with or without vectors sees it.
    pub fn clobbered(&self, has_vectors: bool) -> PRegSet {
        let mut clobbered = self.set(RegClass::Int, |bank| bank.clobbered)
            | self.set(RegClass::Float, |bank| bank.clobbered);
        if has_vectors && self.clobbers_upper_lanes {
            clobbered.union_from(self.set(RegClass::Float, |bank| bank.preserved));
        }
        clobbered
    }

    /// A preserved register costs a save, so the others come first.
    pub fn environment(&self) -> MachineEnv {
        let by_class = |part| {
            [self.set(RegClass::Int, part), self.set(RegClass::Float, part), PRegSet::empty()]
        };
        MachineEnv {
            preferred_regs_by_class: by_class(|bank| bank.clobbered),
            non_preferred_regs_by_class: by_class(|bank| bank.preserved),
            scratch_by_class: [None; 3],
            fixed_stack_slots: Vec::new(),
        }
    }

    /// The place of each argument, and the bytes of stack that the caller sets aside.
    pub fn arguments(&self, types: &[Type], indirect_result: bool) -> (Vec<Place>, u32) {
        let result_address = self.result_address.filter(|_| indirect_result);
        let mut places = Vec::with_capacity(types.len());
        places.extend(result_address.map(|number| Place::Reg(register(RegClass::Int, number))));
        let homes = if self.is_windows { self.integers.arguments.len() } else { 0 };
        let (mut taken, mut stack_bytes) = ([0; 2], homes as u32 * SLOT_BYTES);
        for &ty in &types[places.len()..] {
            let class = class_of(ty);
            let next = if self.is_windows { places.len() } else { taken[class as usize] };
            taken[class as usize] += 1;
            if let Some(&number) = self.bank(class).arguments.get(next) {
                places.push(Place::Reg(register(class, number)));
            } else {
                places.push(Place::Stack(stack_bytes));
                stack_bytes += SLOT_BYTES;
            }
        }
        (places, stack_bytes)
    }

    pub fn results(&self, types: &[Type]) -> Vec<PReg> {
        let mut taken = [0; 2];
        let place = |&ty: &Type| {
            let class = class_of(ty);
            taken[class as usize] += 1;
            register(class, self.bank(class).results[taken[class as usize] - 1])
        };
        types.iter().map(place).collect()
    }
}
