//! Files that JavaScript reads when the compiler asks for them.

use nytrix::{Files, ReadError};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The class `Disk` of `web/src/cli/disk.ts`.
    pub type Disk;

    /// Gives nothing if there is no such file, and throws the reason for any other failure.
    #[wasm_bindgen(method, catch)]
    fn contents(this: &Disk, path: &str) -> Result<Option<Vec<u8>>, JsValue>;

    #[wasm_bindgen(method, js_name = packageFolders)]
    fn folders(this: &Disk) -> Vec<String>;

    #[wasm_bindgen(method, js_name = realPath)]
    fn real_path(this: &Disk, path: &str) -> String;
}

impl Files for Disk {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        let explain = |reason: JsValue| ReadError::Other(reason.as_string().unwrap_or_default());
        self.contents(path).map_err(explain)?.ok_or(ReadError::NotFound)
    }

    fn package_folders(&self) -> Vec<String> {
        self.folders()
    }

    fn identity(&self, path: &str) -> String {
        self.real_path(path)
    }
}
