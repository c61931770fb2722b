//! The source of the Nytrix standard library, embedded so that the compiler needs no checkout.

use include_dir::{Dir, include_dir};

static MODULES: Dir = include_dir!("$OUT_DIR/modules");

/// The path and contents of each file. `core/str.ny` is the module `std.core.str`.
pub fn files() -> Vec<(&'static str, &'static [u8])> {
    let mut files = Vec::new();
    let mut folders = vec![&MODULES];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().filter_map(|f| Some((f.path().to_str()?, f.contents()))));
    }
    files
}
