//! The operands of a load, a store or an `init`, by name.

use nytrix_nyir::{Access, Function, Op, Value};

#[derive(Clone, Copy)]
pub struct Place {
    pub access: Access,
    pub base: Value,
    pub index: Option<Value>,
    /// What is stored; for a load, its result.
    pub item: Value,
}

impl Place {
    pub fn of(function: &Function, value: Value) -> Option<Self> {
        let (access, address, item) = match (function[value].op, &function[value].args[..]) {
            (Op::Load(access), address) => (access, address, value),
            (Op::Store(access) | Op::Init(access), [address @ .., item]) => {
                (access, address, *item)
            }
            _ => return None,
        };
        Some(Self { access, base: *address.first()?, index: address.get(1).copied(), item })
    }

    /// As [`Self::of`], but not for an `init`, which has to stay with its object's `new`.
    pub fn of_load_or_store(function: &Function, value: Value) -> Option<Self> {
        Self::of(function, value).filter(|_| !matches!(function[value].op, Op::Init(_)))
    }
}
