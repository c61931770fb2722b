//! NYIR to machine code as text. The package's compiler has no native backend, so the playground
//! loads this module when it is first asked for x86-64 or aarch64.

use nytrix_base::Target;
use nytrix_native::Error;
use wasm_bindgen::prelude::*;

/// Without this, a bug in a backend would reach JavaScript as a bare "unreachable".
#[wasm_bindgen(start)]
fn throw_on_panic() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

/// `nyir` is the text of a module that was finished for `target`.
#[wasm_bindgen]
pub fn listing(nyir: &str, target: &str) -> Result<String, String> {
    let target = Target::named(target).ok_or_else(|| format!("there is no target `{target}`"))?;
    let module = nytrix_nyir::text::parse(nyir)?;
    match nytrix_native::compile(&module, target, false) {
        Ok(image) => Ok(image.listing(true)),
        Err(Error::TooLarge) => Err(format!("the program is too large for {}", target.name())),
        Err(Error::Internal(fault)) => Err(fault),
    }
}
