//! The runtime and the manual agree with the table of host imports.

use nytrix_host_imports::{IMPORTS, Import, MODULE, Type};

use crate::read_text;
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![the_runtime_declares_the_table, the_manual_lists_the_table]
}

fn the_runtime_declares_the_table() {
    let source = read_text("runtime/source/intrinsics.ny");
    let opening = format!("extern \"{MODULE}\" {{");
    let block = source.lines().skip_while(|&line| line != opening).take_while(|&line| line != "}");
    let declared: Vec<_> = block.map(str::trim).filter(|line| line.starts_with("fn ")).collect();
    assert_eq!(declared, IMPORTS.iter().map(declaration).collect::<Vec<_>>());
}

fn declaration(import: &Import) -> String {
    let spell = |ty: Type| if ty == Type::I64 { "int" } else { ty.name() };
    let parameters: Vec<_> =
        import.parameters.iter().map(|&(name, ty)| format!("{} {name}", spell(ty))).collect();
    let result = import.result.map(|ty| format!(" {}", spell(ty))).unwrap_or_default();
    format!("fn host_{0}({1}){result} as \"{0}\"", import.name, parameters.join(", "))
}

fn the_manual_lists_the_table() {
    let page = read_text("docs/host-imports.md");
    let table = page.lines().skip_while(|line| !line.starts_with("| function |"));
    let rows: Vec<_> = table.skip(2).take_while(|line| line.starts_with('|')).collect();
    let row = |it: &Import| format!("| `{it}` | {} | {} |", it.capability.name(), it.doc);
    assert_eq!(rows, IMPORTS.iter().map(row).collect::<Vec<_>>());
}
