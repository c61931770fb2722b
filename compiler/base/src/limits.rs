//! Bounds that keep any input from exhausting the compiler's stack, time or memory.

/// Blocks inside one another. Brackets and operators count as parts of one, by the weights in the
/// parser's `nesting.rs`. Tree walks recurse this deep, and a browser's stack cannot grow.
pub const NESTING: u32 = 210;
/// A chain goes through a temporary after this many links, so that its tree stays shallow.
pub const CHAIN_LINKS: usize = 8;
/// Files that import one another in a chain.
pub const IMPORT_DEPTH: u32 = 200;
/// Templates that emit templates, and `comptime` expressions that need one another.
pub const EXPANSION_DEPTH: u32 = 32;
/// The tokens that all templates and reflection loops of a program may produce.
pub const EXPANDED_TOKENS: usize = 4_000_000;
/// The instructions that one `comptime` expression may run.
pub const COMPTIME_FUEL: u64 = 100_000_000;
/// The bytes of memory that one `comptime` expression may use.
pub const COMPTIME_MEMORY: usize = 256 << 20;
/// Arithmetic on literals is left to run time when its result would need more bits than this.
pub const FOLDED_BITS: u64 = 4096;
/// The bytes of one source file. Spans are 32 bits wide.
pub const SOURCE_BYTES: usize = 64 << 20;
/// The errors and warnings that one build reports. Errors are kept first.
pub const DIAGNOSTICS: usize = 1000;
/// The parameters of one function. WebAssembly engines take 1000, and a closure needs one.
pub const PARAMETERS: usize = 999;
/// The fields of one struct or variant. An object's header counts its traced fields in 16 bits.
pub const FIELDS: usize = 10_000;
/// The attributes of one function. Each is compared with all the others.
pub const ATTRIBUTES: usize = 100;
/// How many fields' defaults one function may need for the sake of other defaults.
pub const NESTED_DEFAULTS: u32 = 100_000;
/// The structs that one C function takes by value. Each word of them is an argument in NYIR.
pub const BYTES_BY_VALUE: u64 = 8192;
