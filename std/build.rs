//! Copies the modules. For a compiler that is downloaded, their comment lines become empty ones:
//! only `ny doc` reads those.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=modules");
    let is_downloaded = env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32");
    let out = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).to_owned();
    if out.join("modules").exists() {
        fs::remove_dir_all(out.join("modules"))?;
    }
    let mut pending = vec![Path::new("modules").to_owned()];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            fs::create_dir(out.join(&path))?;
            for entry in fs::read_dir(path)? {
                pending.push(entry?.path());
            }
        } else if path.extension().is_some_and(|extension| extension == "ny") {
            let text = fs::read_to_string(&path)?;
            let is_dropped = |line: &str| is_downloaded && line.trim_start().starts_with(";;");
            let lines = text.split_inclusive('\n').map(|it| if is_dropped(it) { "\n" } else { it });
            fs::write(out.join(path), lines.collect::<String>())?;
        }
    }
    Ok(())
}
