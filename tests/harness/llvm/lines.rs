//! Line tables, as `gdb` reads them.

use nytrix::{Compiler, MemoryFiles, OptLevel, Target};

use super::{Text, on_host, options};
use crate::test::{Test, Verdict};
use crate::tools::{Tool, output_of};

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
    let tools = [Tool::Clang, Tool::Gdb];
    vec![
        on_host("gdb_shows_each_frame", &tools, gdb_shows_each_frame),
        on_host("gdb_finds_lines_of_optimized_code", &tools, gdb_finds_lines_of_optimized_code),
    ]
}

fn debug(host: Target, level: OptLevel, commands: &[&str]) -> Result<String, String> {
    let (mut files, mut options) = (MemoryFiles::new(), options(host, level));
    files.insert("main.ny", MAIN);
    files.insert("parts.ny", PARTS);
    options.debug_info = true;
    let text = Text::from_build(&Compiler::new().compile("main.ny", &files, &options), host)?;
    let mut gdb = Tool::Gdb.command();
    gdb.args(["-batch", "-nx", "-iex", "set debuginfod enabled off"]);
    gdb.args(commands.iter().flat_map(|command| ["-ex", command]));
    output_of(gdb.arg(text.executable(&[&format!("-{level:?}")])?))
}

fn has_frames(shown: &str, frames: &[(&str, &str)]) -> Verdict {
    let mut listed = shown.lines().filter(|line| line.starts_with('#'));
    for (function, place) in frames {
        if !listed.next().is_some_and(|line| line.contains(function) && line.ends_with(place)) {
            return Err(format!("no frame of {function} at {place}:\n{shown}"));
        }
    }
    Ok(())
}

fn gdb_shows_each_frame(host: Target) -> Verdict {
    let shown = debug(host, OptLevel::O0, &["break parts.ny:3", "run", "next", "backtrace"])?;
    let frames = [("inner", "parts.ny:4"), ("outer", "main.ny:4"), ("<top-level>", "main.ny:6")];
    has_frames(&shown, &frames)
}

fn gdb_finds_lines_of_optimized_code(host: Target) -> Verdict {
    let shown = debug(host, OptLevel::O2, &["break parts.ny:4", "run", "backtrace"])?;
    has_frames(&shown, &[("inner", "parts.ny:4"), ("", "main.ny:4")])
}
