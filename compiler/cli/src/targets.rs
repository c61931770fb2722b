//! `ny targets`: what this machine can do for each.

use nytrix::Target;

use crate::native::tools::Tool;
use crate::{Error, output, plan};

pub(crate) fn list() -> Result<i32, Error> {
    let mut table = row(["target", "triple", "writes", "runs", "links with"]);
    for &target in Target::ALL {
        let mark = if target == plan::default_target() { " (default)" } else { "" };
        let name = format!("{}{mark}", target.name());
        table += &row([&name, target.triple(), format(target), runs(target), &linker(target)]);
    }
    output::print(&table).map(|()| 0)
}

fn row([name, triple, format, runs, linker]: [&str; 5]) -> String {
    format!("{name:<25}{triple:<27}{format:<8}{runs:<13}{linker}\n")
}

fn format(target: Target) -> &'static str {
    match target {
        Target::X86_64Linux | Target::Aarch64Linux => "ELF",
        Target::X86_64Macos | Target::Aarch64Macos => "Mach-O",
        Target::X86_64Windows => "COFF",
        _ => "Wasm",
    }
}

fn runs(target: Target) -> &'static str {
    if !target.is_native() {
        "in wasmtime"
    } else if plan::default_target() == target {
        "in memory"
    } else if Target::host() == Some(target) {
        "once linked"
    } else {
        "no"
    }
}

fn linker(target: Target) -> String {
    if !target.is_native() {
        return "nothing".to_owned();
    }
    let cc = Tool::cc(target);
    if cc.is_installed() { cc.name() } else { format!("{} (not installed)", cc.name()) }
}
