//! The source of the Nytrix runtime, embedded so that the compiler needs no checkout.

use include_dir::{Dir, include_dir};

static SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/source");

/// The name and text of each file, ordered by name. Together they form one module.
pub fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
    SOURCE.files().filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?)))
}
