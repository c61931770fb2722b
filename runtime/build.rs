//! Lists the files to embed. A compiler without native targets is smaller without their runtime.

use std::path::Path;
use std::{env, fs, io};

const FOLDERS: [&str; 3] = ["", "standalone/", "wasi/"];
const NATIVE_FOLDERS: [&str; 5] = ["native/", "unix/", "linux/", "macos/", "windows/"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=source");
    let native = NATIVE_FOLDERS.into_iter().filter(|_| cfg!(feature = "native"));
    let mut entries = String::new();
    for folder in FOLDERS.into_iter().chain(native) {
        for name in source_files(folder)? {
            let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/source/", {name:?})"#);
            entries += &format!("({name:?}, include_str!({path})),\n");
        }
    }
    let out = env::var_os("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&out).join("files.rs"), format!("&[\n{entries}]\n"))
}

fn source_files(folder: &str) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(Path::new("source").join(folder))? {
        names.push(format!("{folder}{}", entry?.file_name().display()));
    }
    names.retain(|name| name.ends_with(".ny"));
    names.sort();
    Ok(names)
}
