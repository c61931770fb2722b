//! Object files in each format, in the hands of LLVM's tools.

use std::fs;
use std::path::PathBuf;

use nytrix::{OptLevel, Target};

use super::Object;
use crate::test::Verdict;
use crate::tools::{Tool, output_of};

/// The linked file still has its code, its lines, and a way to unwind each function.
pub fn are_read_back_and_linked(target: Target) -> Verdict {
    let source = crate::read_text("tests/programs/llvm/tour.ny");
    let object = Object::compile(target, OptLevel::O3, true, &[("main.ny", &source)])?;
    let dump =
        |flags: &[&str], file: PathBuf| output_of(Tool::Objdump.command().args(flags).arg(file));

    let code = dump(&["--disassemble", "--line-numbers"], object.path())?;
    for wanted in ["main>:", "<top-level>>:", "main.ny:"] {
        assert!(code.contains(wanted), "no `{wanted}` in the object");
    }
    let linked = link(&object, &dump(&["--syms"], object.path())?)?;
    let code = dump(&["--disassemble"], linked.clone())?;
    assert!(!code.contains("<unknown>"), "some bytes are no instruction");

    let (flag, entry) = match target {
        Target::X86_64Windows => ("--unwind-info", "Start Address"),
        _ => ("--dwarf=frames", " FDE "),
    };
    let described = |file| Ok::<_, String>(dump(&[flag], file)?.matches(entry).count());
    let functions = described(object.path())?;
    assert!(functions > 20, "only {functions} functions can be unwound");
    assert_eq!(described(linked)?, functions);
    Ok(())
}

/// There is no C library for these targets here, so its functions are left for a loader to find.
fn link(object: &Object, symbols: &str) -> Result<PathBuf, String> {
    let (output, mut lld) = (object.beside("linked"), Tool::Lld.command());
    match object.target {
        Target::X86_64Windows => {
            let library = import_library(object, symbols)?;
            lld.args([
                "-flavor",
                "link",
                "/WX",
                "/entry:main",
                "/subsystem:console",
                "/nodefaultlib",
            ]);
            lld.arg(format!("/out:{}", output.display())).arg(library)
        }
        Target::X86_64Macos | Target::Aarch64Macos => {
            let arch = if object.target == Target::X86_64Macos { "x86_64" } else { "arm64" };
            lld.args([
                "-flavor",
                "darwin",
                "-arch",
                arch,
                "-platform_version",
                "macos",
                "11",
                "11",
            ]);
            lld.args(["-fatal_warnings", "-undefined", "dynamic_lookup", "-o"]).arg(&output)
        }
        _ => lld
            .args(["-flavor", "gnu", "--fatal-warnings", "-shared", "-z", "text", "-o"])
            .arg(&output),
    };
    output_of(lld.arg(object.path()))?;
    Ok(output)
}

fn import_library(object: &Object, symbols: &str) -> Result<PathBuf, String> {
    let undefined = symbols.lines().filter(|line| line.contains("(sec  0)"));
    let names: Vec<_> = undefined.filter_map(|line| line.split_whitespace().last()).collect();
    let (definitions, library) = (object.beside("c.def"), object.beside("c.lib"));
    fs::write(&definitions, format!("LIBRARY c.dll\nEXPORTS\n{}\n", names.join("\n"))).unwrap();
    let mut lld = Tool::Lld.command();
    lld.args(["-flavor", "link", "/machine:x64"]);
    output_of(
        lld.args([
            format!("/def:{}", definitions.display()),
            format!("/out:{}", library.display()),
        ]),
    )?;
    Ok(library)
}
