//! The source of the Nytrix runtime, embedded so that the compiler needs no checkout.

static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The path and text of each file. Those outside a folder, and those in the folders that suit the
/// target, form one module.
pub fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().copied()
}
