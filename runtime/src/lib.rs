//! The source of the Nytrix runtime, embedded so that the compiler needs no checkout.

use include_dir::{Dir, include_dir};

static SOURCE: Dir = include_dir!("$OUT_DIR/source");

/// The path and text of each file. Those outside a folder, and those in the folders that suit the
/// target, form one module.
pub fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = SOURCE.files().chain(SOURCE.dirs().flat_map(Dir::files));
    files.filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?)))
}
