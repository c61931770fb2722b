//! A program between the front end and the optimizer, and the text in which it leaves the compiler.

use nytrix_base::{SmolStr, Target};
use nytrix_lower::description::Description;
use nytrix_nyir::{Function, Module, Op, Type, text, verify};

use crate::Library;

/// A program for one target, with all that it reaches of the library and the runtime.
#[derive(Clone, Debug)]
pub(crate) struct Linked {
    pub target: Target,
    pub module: Module,
    pub description: Description,
    pub is_interruptible: bool,
    /// By the numbers that sites give them.
    pub file_names: Vec<String>,
    pub libraries: Vec<Library>,
    pub c_header: Option<String>,
    /// What the user's code has asked about the target.
    pub questions: Vec<SmolStr>,
}

impl Linked {
    /// The module as text. A source file goes by its number, since a name may hold anything.
    pub fn nyir(&mut self) -> String {
        let numbers = numbers(self.module.traced_files.len());
        let names = std::mem::replace(&mut self.module.traced_files, numbers);
        let nyir = text::print(&self.module);
        self.module.traced_files = names;
        nyir
    }

    pub fn spares(&self) -> Vec<SmolStr> {
        self.module.spares.iter().map(|&spare| self.module.functions[spare].name.clone()).collect()
    }

    /// Replaces the module by one from outside the compiler, or says what is wrong with that.
    pub fn set_nyir(&mut self, nyir: &str, spares: &[SmolStr]) -> Result<(), String> {
        let mut module = text::parse_with_files(nyir, numbers(self.file_names.len()))?;
        check(&module, self.target)?;
        if module.traced_files.len() > self.file_names.len() {
            return Err("it names a source file that the program does not have".to_owned());
        }
        module.traced_files = std::mem::take(&mut self.module.traced_files);
        let functions = module.functions.iter();
        module.spares =
            functions.filter(|(_, it)| spares.contains(&it.name)).map(|(id, _)| id).collect();
        self.module = module;
        Ok(())
    }
}

fn numbers(count: usize) -> Vec<String> {
    (0..count).map(|number| number.to_string()).collect()
}

/// The verifier, and what it takes for granted of a module that the linker has made.
fn check(module: &Module, target: Target) -> Result<(), String> {
    if module.functions.get(module.entry).is_none_or(|entry| entry.blocks.is_empty()) {
        return Err("it has no entry function".to_owned());
    }
    if let Some(fault) = verify(module).first() {
        return Err(fault.to_string());
    }
    if let Some(function) = module.functions.values().find(|it| !suits(it, target)) {
        return Err(format!("@{} is not a function for {}", function.name, target.name()));
    }
    check_data(module)?;
    if let Some(name) = nytrix_opt::mistyped_name(module) {
        return Err(format!("@{name} does not have the type that it has in the runtime"));
    }
    match nytrix_opt::missing_helper(module) {
        Some(name) => Err(format!("it needs the runtime's `{name}`, which was not linked")),
        None => Ok(()),
    }
}

fn check_data(module: &Module) -> Result<(), &'static str> {
    /// A backend may write these out, though the text only counts them. The runtime has few.
    const MOST_ZEROS: usize = 64 << 20;
    /// A header, and the address of the code.
    const FUNCTION_BYTES: usize = 16;
    let mut room = MOST_ZEROS;
    for data in module.data.values() {
        let zeros = (data.size as usize).checked_sub(data.bytes.len());
        let zeros = zeros.ok_or("some data has more bytes than its size")?;
        room = room.checked_sub(zeros).ok_or("it reserves more than 64 MiB of data")?;
        if data.code.is_some() && data.bytes.len() < FUNCTION_BYTES {
            return Err("some data is too short for the function that it holds");
        }
    }
    Ok(())
}

fn suits(function: &Function, target: Target) -> bool {
    let is_native = target.is_native();
    let is_available = |op| match op {
        Op::HeapStart | Op::MemorySize | Op::MemoryGrow => !is_native,
        Op::StackPointer | Op::Scratch(_) => is_native,
        _ => true,
    };
    if function.blocks.is_empty() {
        return function.import.is_some();
    }
    function.import.is_none()
        && (function.pointer == Type::Ptr64) == is_native
        && function.values.values().all(|inst| is_available(inst.op))
}
