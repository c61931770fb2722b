//! A whole program.

use cranelift_entity::{PrimaryMap, entity_impl};
use nytrix_base::SmolStr;
use serde::{Deserialize, Serialize};

use crate::object::Kinds;
use crate::{Function, Type};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FuncId(u32);
entity_impl!(FuncId, "f");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DataId(u32);
entity_impl!(DataId, "d");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GlobalId(u32);
entity_impl!(GlobalId, "g");

#[derive(Clone, Debug)]
pub struct Global {
    pub name: SmolStr,
    pub ty: Type,
    pub initial: u64,
    /// The finishing passes add accesses to it, so the optimizer must assume nothing.
    pub volatile: bool,
}

/// Static memory.
#[derive(Clone, Debug, Default)]
pub struct Data {
    /// The first bytes; the others are zero.
    pub bytes: Vec<u8>,
    pub size: u32,
    /// For a function value, the function whose address follows the header.
    pub code: Option<FuncId>,
}

impl Data {
    pub fn zeroed(size: u32) -> Self {
        Self { size, ..Self::default() }
    }

    /// An object that is never collected.
    pub fn object(kind: u32, fields: &[u8]) -> Self {
        let header = crate::object::header(kind, 0, 0) | crate::object::PERMANENT;
        let bytes = [&header.to_le_bytes(), fields].concat();
        Self { size: bytes.len() as u32, bytes, code: None }
    }

    /// A `str` whose bytes follow its fields.
    pub fn string(text: &[u8]) -> Self {
        const TAIL: u64 = 32;
        let fields = [crate::object::NIL, TAIL, text.len() as u64].map(u64::to_le_bytes);
        Self::object(Kinds::STR.first, &[fields.as_flattened(), text].concat())
    }

    /// The kind, if this is an object.
    pub fn kind(&self) -> Option<Kinds> {
        let header = self.bytes.first_chunk().copied().map(u64::from_le_bytes)?;
        Some(crate::object::kind_in_header(header))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub functions: PrimaryMap<FuncId, Function>,
    pub globals: PrimaryMap<GlobalId, Global>,
    pub data: PrimaryMap<DataId, Data>,
    /// Takes nothing and gives the exit status. In a WASI command it gives nothing, and in a native
    /// program it is C's `main`.
    pub entry: FuncId,
    /// What else the host may call, once the entry function has run.
    pub exports: Vec<(SmolStr, FuncId)>,
    /// Runtime functions that nothing calls yet, and that are kept for a pass that may.
    pub spares: Vec<FuncId>,
    /// More members for the JSON object that describes the module, each after a comma.
    pub interface: String,
    /// The program's files by number, if instructions have their source lines.
    pub traced_files: Vec<String>,
}

impl Module {
    /// What the name of each function of the runtime starts with. No other name can.
    pub const RUNTIME_PREFIX: &str = "rt:";
    /// What the name of the global that holds a formula's binding starts with.
    pub const BINDING_PREFIX: &str = "binding:";
    /// What the name of each exported function starts with.
    pub const EXPORT_PREFIX: &str = "export:";
    /// The volatile globals: the site of the latest call into the library, and the two ends of the
    /// shadow stack.
    pub const SITE: &str = "rt:site";
    pub const ROOTS_START: &str = "rt:roots_start";
    pub const ROOTS_END: &str = "rt:roots_end";

    /// Native only: the volatile global below which the call stack counts as full.
    pub const STACK_LIMIT: &str = "rt:stack_limit";

    /// The import module of `extern "host"`. Its functions may call the exports.
    pub const HOST: &str = "host";
    /// The import module of what a native backend supplies itself. Each routine is only a faster way,
    /// behind another that tells whether it may be used. So a backend may make each one give 0.
    pub const ROUTINES: &str = "backend";
    /// The runtime function that a thread calls when it has got the lock, for which others may have
    /// had it. A module that needs no lock lacks it.
    pub const SWITCH: &str = "switch_to";

    /// Whether this is a WASI command, whose entry function passes the exit status to the host.
    pub fn is_command(&self) -> bool {
        self.functions[self.entry].result.is_none()
    }

    /// Whether this is a native program, and not a library.
    pub fn has_main(&self) -> bool {
        !self.functions[self.entry].params.is_empty()
    }

    pub fn pointer(&self) -> Type {
        self.functions[self.entry].pointer
    }

    /// The functions that the host calls.
    pub fn roots(&self) -> impl Iterator<Item = FuncId> {
        [self.entry].into_iter().chain(self.exports.iter().map(|(_, function)| *function))
    }

    pub fn runtime_function(&self, name: &str) -> Option<FuncId> {
        let has_name =
            |function: &Function| function.name.strip_prefix(Self::RUNTIME_PREFIX) == Some(name);
        self.functions.iter().find(|(_, function)| has_name(function)).map(|(id, _)| id)
    }

    pub fn global_named(&self, name: &str) -> Option<GlobalId> {
        self.globals.iter().find(|(_, global)| global.name == name).map(|(id, _)| id)
    }

    /// The volatile global of this name, added if it is missing.
    pub fn volatile_global(&mut self, name: &str, ty: Type) -> GlobalId {
        let global = Global { name: name.into(), ty, initial: 0, volatile: true };
        self.global_named(name).unwrap_or_else(|| self.globals.push(global))
    }

    /// The functions that have blocks.
    pub fn bodies_mut(&mut self) -> impl Iterator<Item = (FuncId, &mut Function)> {
        self.functions.iter_mut().filter(|(_, function)| !function.blocks.is_empty())
    }
}
