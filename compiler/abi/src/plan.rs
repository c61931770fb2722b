//! Where a convention puts each argument and the result. Both kinds of adapter follow one plan.

use nytrix_nyir::{Convention, Type};

use crate::{Shape, Signature};

/// Bytes of a struct that travel in one register.
#[derive(Clone, Copy)]
pub struct Slice {
    pub offset: u32,
    pub size: u32,
    pub ty: Type,
}

impl Slice {
    pub fn integer((offset, size): (u32, u32)) -> Self {
        Self { offset, size, ty: Type::I64 }
    }

    pub fn float((offset, size): (u32, u32)) -> Self {
        Self { offset, size, ty: if size == 4 { Type::F32 } else { Type::F64 } }
    }
}

/// What a register or a place on the stack holds. A `param` is one of the natural form.
#[derive(Clone, Copy)]
pub enum Piece {
    Padding,
    Scalar {
        param: usize,
    },
    /// A part of a struct of `whole` bytes.
    Slice {
        param: usize,
        slice: Slice,
        whole: u32,
    },
    /// A struct, on the stack.
    Aggregate {
        param: usize,
    },
    /// The address of a copy of a struct, which the callee may change.
    Copy {
        param: usize,
        size: u32,
    },
    /// This word of the area that the undecided arguments are sorted into.
    Sorted(u32),
}

pub struct OnStack {
    pub offset: u32,
    pub size: u32,
    pub piece: Piece,
}

#[derive(Default)]
pub enum Returned {
    #[default]
    Nothing,
    Scalar(Type),
    Registers(Vec<Slice>),
    /// At an address that is the first argument, and that the callee also returns.
    AtFirstArgument,
    /// At an address that has a register of its own.
    AtOwnRegister,
}

/// How many registers of each class there are for arguments.
#[derive(Clone, Copy, Default)]
pub struct Registers {
    pub integers: u32,
    pub floats: u32,
}

/// Arguments that take their places when the call is made. They are sorted into an area that has
/// a word for each integer register that is left, then for each float register, then for the stack.
#[derive(Default)]
pub struct Undecided {
    pub params: Vec<usize>,
    pub left: Registers,
}

#[derive(Default)]
pub struct Plan {
    pub returned: Returned,
    /// What is passed as scalars, in order. If there is a `stack`, no integer register is left.
    pub scalars: Vec<(Type, Piece)>,
    /// It follows the scalars, as words.
    pub stack: Vec<OnStack>,
    pub undecided: Undecided,
    pub free: Registers,
    stack_size: u32,
    is_variadic: bool,
}

impl Plan {
    pub fn new(signature: &Signature, free: Registers, returned: Returned) -> Self {
        let is_variadic = signature.variadic.is_some();
        let mut plan = Self { returned, free, is_variadic, ..Self::default() };
        let address = Piece::Scalar { param: 0 };
        match plan.returned {
            Returned::AtFirstArgument => plan.in_register(Type::I64, address),
            Returned::AtOwnRegister => plan.scalars.push((Type::Ptr64, address)),
            Returned::Nothing | Returned::Scalar(_) | Returned::Registers(_) => {}
        }
        plan
    }

    pub fn has_room_for(&self, types: impl Iterator<Item = Type> + Clone) -> bool {
        let floats = types.clone().filter(|ty| ty.is_float()).count() as u32;
        floats <= self.free.floats && types.count() as u32 - floats <= self.free.integers
    }

    pub fn in_register(&mut self, ty: Type, piece: Piece) {
        let free = if ty.is_float() { &mut self.free.floats } else { &mut self.free.integers };
        *free = free.saturating_sub(1);
        self.scalars.push((ty, piece));
    }

    pub fn in_registers(&mut self, param: usize, slices: &[Slice], whole: u32) {
        for &slice in slices {
            self.in_register(slice.ty, Piece::Slice { param, slice, whole });
        }
    }

    /// Takes up `size` bytes, rounded up to `granule`.
    pub fn on_stack(&mut self, piece: Piece, size: u32, align: u32, granule: u32) {
        let offset = self.stack_size.next_multiple_of(align.max(granule));
        self.stack.push(OnStack { offset, size, piece });
        self.stack_size = offset + size.next_multiple_of(granule);
    }

    /// In the next register of its class, or else on the stack.
    pub fn place_scalar(&mut self, piece: Piece, shape: &Shape, granule: u32) {
        if self.has_room_for([shape.register()].into_iter()) {
            self.in_register(shape.register(), piece);
        } else {
            let size = shape.size().max(if shape.register().is_float() { 0 } else { granule });
            self.on_stack(piece, size, size, granule);
        }
    }

    pub fn use_up_integers(&mut self) {
        (0..self.free.integers).for_each(|_| self.in_register(Type::I64, Piece::Padding));
    }

    /// A backend puts on the stack only what finds no register.
    pub fn finish(mut self) -> Self {
        if !self.undecided.params.is_empty() {
            self.leave_to_undecided();
        }
        if !self.stack.is_empty() {
            self.use_up_integers();
        }
        self
    }

    fn leave_to_undecided(&mut self) {
        let Registers { integers, floats } = self.free;
        self.undecided.left = self.free;
        for word in 0..integers + floats {
            let ty = if word < integers { Type::I64 } else { Type::F64 };
            self.in_register(ty, Piece::Sorted(word));
        }
        let most_on_stack =
            (self.undecided.params.len() as u32).saturating_sub(integers.min(floats));
        for word in 0..most_on_stack {
            self.on_stack(Piece::Sorted(integers + floats + word), 8, 8, 8);
        }
    }

    pub fn stack_words(&self) -> u32 {
        self.stack_size.div_ceil(8)
    }

    /// The registers of a result that takes several, and so crosses in memory.
    pub fn several_results(&self) -> Option<&[Slice]> {
        match &self.returned {
            Returned::Registers(slices) if slices.len() > 1 => Some(slices),
            _ => None,
        }
    }

    pub fn parameter_types(&self, is_import: bool) -> Vec<Type> {
        let results = (is_import && self.several_results().is_some()).then_some(Type::Ptr64);
        let scalars = self.scalars.iter().map(|(ty, _)| *ty);
        let words = (0..self.stack_words()).map(|_| Type::I64);
        results.into_iter().chain(scalars).chain(words).collect()
    }

    pub fn result_type(&self, is_import: bool) -> Option<Type> {
        match &self.returned {
            Returned::Nothing | Returned::AtOwnRegister => None,
            Returned::Scalar(ty) => Some(*ty),
            Returned::Registers(slices) if slices.len() == 1 => Some(slices[0].ty),
            Returned::Registers(_) | Returned::AtFirstArgument => {
                (!is_import).then_some(Type::Ptr64)
            }
        }
    }

    pub fn convention(&self) -> Convention {
        let results = self.several_results().unwrap_or_default();
        Convention {
            variadic: self.is_variadic,
            indirect_result: matches!(self.returned, Returned::AtOwnRegister),
            results: results.iter().map(|slice| slice.ty).collect(),
        }
    }
}
