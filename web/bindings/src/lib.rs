//! The compiler for JavaScript: plain objects in, plain objects out. Nothing here is public API:
//! the TypeScript in `web/src` is, and `web/src/types.ts` declares the shapes that cross.

mod disk;
mod dumps;
mod inspection;
mod reply;
mod request;
#[cfg(test)]
mod tests;
mod utf16;

use std::cell::RefCell;

use nytrix::{Build, Compiler, Files, Frozen, MemoryFiles, Options};
use wasm_bindgen::prelude::*;

use disk::Disk;
use inspection::{Inspection, Place};
use reply::{Formatted, Reply};
use request::Request;

/// Faster than the default, and a build spends an eighth of its time allocating.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

thread_local! {
    /// One for the instance, so that what it learns of the library serves every build.
    static COMPILER: RefCell<Compiler> = RefCell::new(Compiler::new());
}

/// Without this, a bug in the compiler would reach JavaScript as a bare "unreachable".
#[cfg(not(test))]
#[wasm_bindgen(start)]
fn throw_on_panic() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

#[wasm_bindgen]
pub fn compile(request: JsValue) -> Result<JsValue, JsValue> {
    let request: Request = serde_wasm_bindgen::from_value(request)?;
    answer(&request, &request.files(), Compiler::compile)
}

/// For the command line, which cannot know beforehand what files a program imports.
#[wasm_bindgen(js_name = compileFromDisk)]
pub fn compile_from_disk(request: JsValue, disk: &Disk) -> Result<JsValue, JsValue> {
    answer(&serde_wasm_bindgen::from_value(request)?, disk, Compiler::compile)
}

#[wasm_bindgen]
pub fn check(request: JsValue) -> Result<JsValue, JsValue> {
    let request: Request = serde_wasm_bindgen::from_value(request)?;
    answer(&request, &request.files(), Compiler::check)
}

#[wasm_bindgen]
pub fn frontend(request: JsValue) -> Result<JsValue, JsValue> {
    let request: Request = serde_wasm_bindgen::from_value(request)?;
    answer(&request, &request.files(), Compiler::frontend)
}

#[wasm_bindgen]
pub fn specialize(module: &[u8], types: JsValue, values: JsValue) -> Result<JsValue, JsValue> {
    let pairs = serde_wasm_bindgen::from_value;
    let assumptions = request::assumptions(pairs(types)?, pairs(values)?);
    let mut build = Build::default();
    match Frozen::from_bytes(module).and_then(|module| module.specialize(&assumptions)) {
        Ok(module) => build.frozen = Some(module),
        Err(error) => build.diagnostics.push(*error),
    }
    Ok(serde_wasm_bindgen::to_value(&Reply::new(&build, &MemoryFiles::new()))?)
}

#[wasm_bindgen]
pub fn inspect(request: JsValue, place: JsValue) -> Result<JsValue, JsValue> {
    let request: Request = serde_wasm_bindgen::from_value(request)?;
    let place: Place = serde_wasm_bindgen::from_value(place)?;
    let files = request.files();
    let offset = place.byte_offset(&files);
    let found = COMPILER
        .with_borrow_mut(|compiler| compiler.inspect(&request.entry, &files, &place.file, offset));
    Ok(serde_wasm_bindgen::to_value(&Inspection::new(&found, &files))?)
}

#[wasm_bindgen]
pub fn format(source: &str) -> Result<JsValue, JsValue> {
    const NAME: &str = "main.ny";
    let mut files = MemoryFiles::new();
    files.insert(NAME, source.as_bytes());
    Ok(serde_wasm_bindgen::to_value(&Formatted::new(&nytrix::format(NAME, source), &files))?)
}

type Step = fn(&mut Compiler, &str, &dyn Files, &Options) -> Build;

fn answer(request: &Request, files: &dyn Files, step: Step) -> Result<JsValue, JsValue> {
    let options = request.options();
    let build =
        COMPILER.with_borrow_mut(|compiler| step(compiler, &request.entry, files, &options));
    Ok(serde_wasm_bindgen::to_value(&Reply::new(&build, files))?)
}
