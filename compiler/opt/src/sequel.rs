//! A program that grows, as at a prompt. Each input becomes a whole module, which goes on in the
//! memory that the one before it left. So whatever a value can refer to keeps its address, and no
//! pass may assume that it sees the whole program.

use std::ops::Range;

use cranelift_entity::PrimaryMap;
use nytrix_nyir::object::HEADER_BYTES;
use nytrix_nyir::{
    Access, Alias, Builder, Data, DataId, FuncId, Function, GlobalId, MemoryLayout, Module, Op,
    Terminator, Type, Width,
};

use crate::link::{Known, Source, link_again};
use crate::passes::unreached;
use crate::{Observe, presets};

/// Static data and globals lie below the shadow stack, in the order in which they appeared.
const SHADOW_STACK: u32 = 48 << 20;
const HEAP: u32 = 64 << 20;

/// What the modules so far have settled.
#[derive(Default)]
pub struct Sequel {
    known: Known,
    data: PrimaryMap<DataId, u32>,
    /// A `val` has none, since it lies at the bottom of the shadow stack. Nor has a volatile one.
    globals: PrimaryMap<GlobalId, Option<u32>>,
    static_bytes: u32,
}

/// One input, linked.
pub struct Part {
    pub module: Module,
    /// The memory that the next part needs, if this one succeeds.
    pub kept: [Range<usize>; 3],
}

impl Sequel {
    /// The exit status of a part that has reported a panic, or another failure.
    pub const FAILED: i32 = i32::MIN + 1;

    /// Gives `None` if there is no room for more static data.
    pub fn link(&mut self, source: &mut dyn Source) -> Option<Part> {
        let mut module = link_again(source, &mut self.known);
        for data in module.data.values().skip(self.data.len()) {
            let address = self.set_aside(data.size)?;
            self.data.push(address);
        }
        for (id, global) in module.globals.iter_mut() {
            if self.globals.is_valid(id) {
                // Or the entry function would set it again.
                global.initial = 0;
                continue;
            }
            let is_static = !global.volatile && global.ty != Type::Val;
            let address = if is_static { Some(self.set_aside(8)?) } else { None };
            self.globals.push(address);
        }
        let values = module.globals.values().filter(|global| global.ty == Type::Val).count();
        let [start, stack, heap] = [MemoryLayout::START, SHADOW_STACK, HEAP].map(|it| it as usize);
        let statics = start..start + self.static_bytes as usize;
        Some(Part { module, kept: [statics, stack..stack + values * 8, heap..usize::MAX] })
    }

    fn set_aside(&mut self, bytes: u32) -> Option<u32> {
        let address = MemoryLayout::START + self.static_bytes;
        self.static_bytes = self.static_bytes.checked_add(bytes.checked_next_multiple_of(8)?)?;
        (self.static_bytes <= SHADOW_STACK - MemoryLayout::START).then_some(address)
    }

    /// Takes the latest part to what a backend accepts. Fails as [`run`](crate::run) does.
    pub fn finish(&self, module: &mut Module, verify: bool) -> Result<(), String> {
        crate::run(module, &presets::passes_for_part(), Observe { verify, ..Observe::default() })?;
        mark_failure(module);
        let statics = self.statics(module);
        module.bodies_mut().for_each(|(_, function)| self.pin(function));
        module.spares = vec![self.add_table(module)];
        unreached::keep_spares(module);
        module.data.push(statics);
        Ok(())
    }

    /// All of memory below the heap, as it is before anything has run.
    fn statics(&self, module: &Module) -> Data {
        let mut bytes = vec![0; self.static_bytes as usize];
        let mut put = |address: u32, contents: &[u8]| {
            bytes[(address - MemoryLayout::START) as usize..][..contents.len()]
                .copy_from_slice(contents);
        };
        for (id, &address) in self.data.iter() {
            put(address, &module.data[id].bytes);
            if let Some(code) = module.data[id].code {
                put(address + HEADER_BYTES, &self.address_of(code).to_le_bytes());
            }
        }
        for (id, &address) in self.globals.iter() {
            address.into_iter().for_each(|at| put(at, &module.globals[id].initial.to_le_bytes()));
        }
        Data { bytes, size: HEAP - MemoryLayout::START, code: None }
    }

    fn address_of(&self, function: FuncId) -> u32 {
        let position = self.known.address_taken.iter().position(|&taken| taken == function);
        position.map_or(0, |position| position as u32 + 1)
    }

    /// Makes each address a constant, and each global a place in memory.
    fn pin(&self, function: &mut Function) {
        function.map_ops(|op| match op {
            // The only data that a pass adds is the shadow stack.
            Op::Data(data) => Op::Const(self.data.get(data).map_or(SHADOW_STACK, |&at| at).into()),
            Op::Func(taken) => Op::Const(self.address_of(taken).into()),
            op => op,
        });
        for value in function.insts().collect::<Vec<_>>() {
            let (Op::GlobalGet(global) | Op::GlobalSet(global)) = function[value].op else {
                continue;
            };
            let Some(&Some(address)) = self.globals.get(global) else { continue };
            function[value].op = match function[value].ty {
                Some(loaded) => Op::Load(whole(loaded)),
                None => Op::Store(whole(function.type_of(function[value].args[0]))),
            };
            let address = function.constant(function.pointer, address.into());
            function[value].args.insert(0, address);
        }
    }

    /// The table holds the functions whose address is taken, by their numbers. So this copies them
    /// in the order that is wanted, and gives a function, never called, that takes those addresses.
    fn add_table(&self, module: &mut Module) -> FuncId {
        let mut holder = Builder::new(Function::new("<table>".into(), Vec::new(), None));
        for &taken in &self.known.address_taken {
            let copy = module.functions.push(module.functions[taken].clone());
            let address = holder.function.floating(Op::Func(copy), Type::Ptr32);
            holder.emit(Op::Store(whole(Type::Ptr32)), &[address, address], None);
        }
        holder.end(Terminator::Return(None));
        module.functions.push(holder.finish())
    }
}

fn whole(ty: Type) -> Access {
    Access { width: Width::of_bits(ty.bits()), offset: 0, alias: Alias::RAW }
}

/// A program that fails exits with 1, which could not be told from `exit(1)`.
fn mark_failure(module: &mut Module) {
    let [Some(fail), Some(exit)] = ["fail", "exit"].map(|name| module.runtime_function(name))
    else {
        return;
    };
    let fail = &mut module.functions[fail];
    let exits = fail.insts().find(|&value| fail[value].op == Op::Call(exit));
    if let Some(call) = exits {
        fail[call].args[0] = fail.constant(Type::I64, i64::from(Sequel::FAILED) as u64);
    }
}
