//! Moves values into a module and out of it, from outside or from within a host function.

use std::sync::Arc;

use wasmtime::{Instance, Memory, StoreContextMut, TypedFunc, Val};

use super::description::{ANY, Description, Type};
use super::encode::{self, Misfit};
use super::imports::State;
use super::{SessionError, decode};
use crate::Value;
use crate::host::Ending;

pub(super) type Context<'a> = StoreContextMut<'a, State>;

/// A value that is known to fit, and is not in the module yet.
pub(super) enum Prepared {
    Scalar(Val),
    Block(Vec<u8>),
}

/// The exports by which values move.
pub(super) struct Guest {
    description: Arc<Description>,
    memory: Memory,
    allocate: TypedFunc<i64, u32>,
    free: TypedFunc<u32, ()>,
    take_error: TypedFunc<(), u32>,
    throw: TypedFunc<u32, ()>,
}

impl Guest {
    /// A module that has no exports and no host functions lacks them.
    pub fn of(
        instance: Instance,
        store: &mut Context,
        description: Arc<Description>,
    ) -> Option<Self> {
        Some(Self {
            description,
            memory: instance.get_memory(&mut *store, "memory")?,
            allocate: instance.get_typed_func(&mut *store, "nytrix:allocate").ok()?,
            free: instance.get_typed_func(&mut *store, "nytrix:free").ok()?,
            take_error: instance.get_typed_func(&mut *store, "nytrix:take_error").ok()?,
            throw: instance.get_typed_func(&mut *store, "nytrix:throw").ok()?,
        })
    }

    pub fn prepare(&self, value: &Value, ty: &Type) -> Result<Prepared, Misfit> {
        match encode::scalar(value, ty) {
            Some(scalar) => scalar.map(Prepared::Scalar),
            None => encode::encode(value, ty, &self.description.records).map(Prepared::Block),
        }
    }

    pub fn give(&self, store: &mut Context, prepared: Prepared) -> wasmtime::Result<Val> {
        match prepared {
            Prepared::Scalar(scalar) => Ok(scalar),
            Prepared::Block(bytes) => Ok(self.block_of(store, &bytes)?.cast_signed().into()),
        }
    }

    fn block_of(&self, store: &mut Context, bytes: &[u8]) -> wasmtime::Result<u32> {
        let block = self.allocate.call(&mut *store, bytes.len() as i64)?;
        if block == 0 {
            return Err(SessionError::OutOfMemory.into());
        }
        self.memory.write(store, block as usize, bytes)?;
        Ok(block)
    }

    pub fn take(&self, store: &mut Context, given: &Val, ty: &Type) -> wasmtime::Result<Value> {
        if let Some(scalar) = decode::scalar(given, ty) {
            return Ok(scalar);
        }
        let block = given.i32().unwrap_or(0).cast_unsigned();
        let bytes = self.memory.data(&*store).get(block as usize..).unwrap_or_default();
        let value = decode::decode(bytes, &self.description.records).ok_or_else(malformed)?;
        self.free.call(store, block)?;
        Ok(value)
    }

    /// The panic that has ended the latest call.
    pub fn take_panic(&self, store: &mut Context) -> wasmtime::Result<Option<SessionError>> {
        let block = self.take_error.call(&mut *store, ())?;
        if block == 0 {
            return Ok(None);
        }
        if let Value::Tuple(parts) = self.take(store, &block.cast_signed().into(), &ANY)?
            && let Ok([Value::Str(message), Value::Str(file), Value::Int(line), Value::Int(column)]) =
                <[Value; 4]>::try_from(parts)
        {
            let (line, column) = (line as u32, column as u32);
            return Ok(Some(SessionError::Panic { message, file, line, column }));
        }
        Err(malformed().into())
    }

    /// Makes the running host function panic, once it has returned.
    pub fn throw(&self, store: &mut Context, message: String) -> wasmtime::Result<()> {
        let encoding = encode::encode(&Value::Str(message), &ANY, &[]).unwrap_or_default();
        let block = self.block_of(store, &encoding)?;
        self.throw.call(store, block)
    }
}

pub(super) fn malformed() -> Ending {
    Ending::Trap("it gave the host a malformed value".to_owned())
}
