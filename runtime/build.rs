//! Copies the source without its comment lines, which would be a quarter of what it adds to the
//! compiler's download. Everything else keeps its line and column.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=source");
    let copy = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("source");
    if copy.exists() {
        fs::remove_dir_all(&copy)?;
    }
    copy_folder(Path::new("source"), &copy)
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (path, copy) = (entry.path(), to.join(entry.file_name()));
        if path.is_dir() {
            copy_folder(&path, &copy)?;
        } else if path.extension().is_some_and(|extension| extension == "ny") {
            fs::write(copy, without_comment_lines(&fs::read_to_string(path)?))?;
        }
    }
    Ok(())
}

fn without_comment_lines(text: &str) -> String {
    let lines = text.split_inclusive('\n');
    lines.map(|line| if line.trim_start().starts_with(";;") { "\n" } else { line }).collect()
}
