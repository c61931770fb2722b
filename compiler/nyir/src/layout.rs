//! Where static data lies in linear memory. The interpreter and the Wasm backend agree through this.

use crate::object::HEADER_BYTES;
use crate::{DataId, FuncId, Module, Op, Table};

pub const PAGE_SIZE: usize = 1 << 16;

pub struct MemoryLayout {
    pub addresses: Table<DataId, u32>,
    /// The contents of memory from [`MemoryLayout::START`]. All after them is zero.
    pub image: Vec<u8>,
    pub heap_start: u32,
    /// The functions whose address is taken. An address is a position here, plus one.
    pub table: Vec<FuncId>,
    pub function_addresses: Table<FuncId, u32>,
}

impl MemoryLayout {
    /// Nothing lies at the null pointer or just after it.
    pub const START: u32 = 16;

    pub fn of(module: &Module) -> Self {
        let table = address_taken(module);
        let mut function_addresses: Table<FuncId, u32> = Table::new();
        table
            .iter()
            .zip(1..)
            .for_each(|(&function, address)| function_addresses[function] = address);

        let mut data: Vec<_> = module.data.iter().collect();
        nytrix_base::sort_by_key(
            &mut data,
            |(_, data)| if data.bytes.is_empty() { data.size } else { 0 },
        );
        let (mut addresses, mut image, mut end) = (Table::new(), Vec::new(), Self::START);
        for (id, data) in data {
            addresses[id] = end;
            if !data.bytes.is_empty() {
                let start = (end - Self::START) as usize;
                image.resize(start, 0);
                image.extend(&data.bytes);
                if let Some(code) = data.code {
                    let field = &mut image[start + HEADER_BYTES as usize..][..4];
                    field.copy_from_slice(&function_addresses[code].to_le_bytes());
                }
            }
            end = (end + data.size).next_multiple_of(8);
        }
        Self { addresses, image, heap_start: end, table, function_addresses }
    }

    pub fn initial_pages(&self) -> usize {
        (self.heap_start as usize).div_ceil(PAGE_SIZE)
    }

    /// The bits of an operation that stands in no block and is not a parameter.
    pub fn constant(&self, op: Op) -> Option<u64> {
        match op {
            Op::Const(bits) => Some(bits),
            Op::Data(data) => Some(self.addresses[data].into()),
            Op::Func(function) => Some(self.function_addresses[function].into()),
            Op::HeapStart => Some(self.heap_start.into()),
            _ => None,
        }
    }
}

/// The functions that an indirect call may reach.
pub(crate) fn address_taken(module: &Module) -> Vec<FuncId> {
    let mut taken: Vec<_> = module.data.values().filter_map(|data| data.code).collect();
    for function in module.functions.values() {
        taken.extend(function.floating_operands(|op| matches!(op, Op::Func(_))).filter_map(|op| {
            match op {
                Op::Func(target) => Some(target),
                _ => None,
            }
        }));
    }
    taken.sort_unstable();
    taken.dedup();
    taken
}
