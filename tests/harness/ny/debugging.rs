//! Line tables, as `gdb` reads them.

use super::Project;
use crate::test::{Test, from_functions};
use crate::tools::{Tool, needing, output_of};

const MAIN: &str = "use \"./parts.ny\"
fn outer(int n) int {
   print(n)
   inner(n + 1) + 1
}
print(outer(3))
";

const PARTS: &str = "@noinline
fn inner(int n) int {
   print(n)
   print(n * 2)
   n
}
";

pub fn tests() -> Vec<Test> {
    let tests = from_functions![gdb_shows_each_frame, gdb_finds_lines_of_optimized_code];
    needing(&[Tool::Cc, Tool::Clang, Tool::Gdb], tests)
}

/// On each backend, the backtrace after `commands` starts with `frames`.
fn stops_in(level: &str, commands: &[&str], frames: &[(&str, &str)]) {
    let project = Project::with(&[("main.ny", MAIN), ("parts.ny", PARTS)]);
    for backend in ["own", "llvm"] {
        project.ny(&format!("--native-backend {backend} {level} -g -o app main.ny")).prints("");
        let mut gdb = Tool::Gdb.command();
        gdb.args(["-batch", "-nx", "-iex", "set debuginfod enabled off"]);
        gdb.args(commands.iter().chain(&["backtrace"]).flat_map(|command| ["-ex", command]));
        let shown = output_of(gdb.arg(project.path("app"))).unwrap();
        let mut listed = shown.lines().filter(|line| line.starts_with('#'));
        for (function, place) in frames {
            let line = listed.next().unwrap_or_default();
            assert!(line.contains(function) && line.ends_with(place), "{backend}:\n{shown}");
        }
    }
}

fn gdb_shows_each_frame() {
    let frames = [("inner", "parts.ny:4"), ("outer", "main.ny:4"), ("<top-level>", "main.ny:6")];
    stops_in("-O0", &["break parts.ny:3", "run", "next"], &frames);
}

fn gdb_finds_lines_of_optimized_code() {
    stops_in("-O2", &["break parts.ny:4", "run"], &[("inner", "parts.ny:4"), ("", "main.ny:4")]);
}
