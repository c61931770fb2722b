//! The ways to run native code, the targets, and the flags that look inside it.

use std::process::Command;

use nytrix::Target;

use super::{Project, finish};
use crate::native_mode::host;
use crate::test::{Test, from_functions};
use crate::tools::{Tool, needing};

pub fn tests() -> Vec<Test> {
    let alone = from_functions![
        a_file_runs_in_memory_and_needs_no_tool,
        the_flags_choose_the_target,
        a_triple_is_the_same_as_a_name,
        targets_says_what_this_machine_can_do,
        emit_asm_shows_each_processors_code,
        llvm_ir_is_dumped_without_llvm,
        g_adds_line_tables,
        dump_on_error_keeps_the_source_and_the_last_ir,
        flags_that_cannot_go_together_are_refused,
    ];
    let linked = from_functions![
        run_leaves_nothing_behind,
        an_executable_stands_alone,
        a_signal_is_named_and_gives_its_status,
        trace_works_on_each_target,
    ];
    let by_llvm = from_functions![
        llvm_runs_by_clang_or_by_lli,
        clang_is_given_the_level_and_flto,
        what_clang_refuses_is_shown_in_its_words,
    ];
    let groups = [alone, needing(&[Tool::Cc], linked), needing(&[Tool::Clang, Tool::Lli], by_llvm)];
    groups.into_iter().flatten().collect()
}

const PROGRAM: &str = "\
use std.core
use std.os
@noinline
fn triple(int n) int { n * 3 }
print(os(), args(), triple(argc()))
";

fn project() -> Project {
    Project::with(&[("a.ny", PROGRAM), ("tmp/.keep", "")])
}

fn contains(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

fn a_file_runs_in_memory_and_needs_no_tool() {
    let project = project();
    for flags in ["", "--native-only", &format!("--target {}", host().unwrap().name())] {
        let mut command = project.command(&format!("{flags} a.ny x"));
        command.env("PATH", "").env("TMPDIR", project.path("nowhere"));
        finish(&mut command).prints("linux [a.ny, x] 6\n");
    }
    let timed = project.ny("-time a.ny");
    assert!(timed.stderr.contains("\nload ") && !timed.stderr.contains("wasmtime"), "{timed:#?}");
}

fn the_flags_choose_the_target() {
    let project = project();
    project.ny("-o a.wasm a.ny").prints("");
    for line in ["--target wasm32 a.ny", "--nyir-run a.ny", "a.wasm"] {
        assert!(project.ny(line).succeeds().starts_with("wasm "), "{line}");
    }
    project.write("guarded.ny", "#wasm { print(unheard_of) }");
    project.ny("check guarded.ny").prints("");
    project.ny("check --target wasm32 guarded.ny").fails(1, "unheard_of");
}

fn a_triple_is_the_same_as_a_name() {
    let project = project();
    let object = |target: &str| {
        project.ny(&format!("--target {target} --emit=obj -o a.o a.ny")).prints("");
        project.read("a.o")
    };
    let targets: [(&str, &str, &[u8]); 5] = [
        ("x86_64-linux", "x86_64-unknown-linux-gnu", b"\x7fELF"),
        ("aarch64-linux", "aarch64-linux-gnu", b"\x7fELF"),
        ("x86_64-macos", "x86_64-apple-darwin", b"\xcf\xfa\xed\xfe\x07"),
        ("aarch64-macos", "arm64-apple-darwin", b"\xcf\xfa\xed\xfe\x0c"),
        ("x86_64-windows", "x86_64-w64-mingw32", b"\x64\x86"),
    ];
    for (name, triple, magic) in targets {
        let named = object(name);
        assert!(named.starts_with(magic) && named == object(triple), "{name}");
    }
}

fn targets_says_what_this_machine_can_do() {
    let project = project();
    let listing = finish(project.command("targets").env("PATH", "")).succeeds();
    let row = |target: Target| {
        let mut rows = listing.lines();
        rows.find(|row| row.starts_with(&format!("{} ", target.name()))).unwrap_or_default()
    };
    for &target in Target::ALL {
        assert!(row(target).contains(target.triple()), "{listing}");
        assert_eq!(row(target).contains("(default)"), Some(target) == host(), "{listing}");
        assert_eq!(row(target).contains("in memory"), Some(target) == host(), "{listing}");
        assert_eq!(row(target).contains("(not installed)"), target.is_native(), "{listing}");
    }
    let with_sh = finish(project.command("targets").env("CC", "sh -e")).succeeds();
    assert!(with_sh.ends_with(" sh\n"), "{with_sh}");
    project.ny("targets a.ny").fails(2, "a.ny");
}

fn emit_asm_shows_each_processors_code() {
    let project = project();
    for (target, register) in [("x86_64-linux", "rax"), ("aarch64-linux", "x0")] {
        let text = project.ny(&format!("--target {target} --emit-asm a.ny")).succeeds();
        assert!(text.contains("triple") && text.contains(register), "{text}");
        project.ny(&format!("--target {target} --emit-asm -o a.s a.ny")).prints("");
        assert_eq!(project.read("a.s"), text.as_bytes());
    }
}

fn llvm_ir_is_dumped_without_llvm() {
    let project = project();
    let dumped = finish(project.command("-dump-llvm --emit-ir=a.ll a.ny").env("PATH", ""));
    assert_eq!((dumped.status, dumped.stdout.as_str()), (Some(0), "linux [a.ny] 3\n"));
    assert!(dumped.stderr.contains("target triple") && dumped.stderr.contains("define "));
    assert_eq!(project.read("a.ll"), dumped.stderr.as_bytes());
    project.ny("--emit-ir=a.ny a.ny").fails(2, "source file");
}

fn g_adds_line_tables() {
    let project = project();
    for (flags, has_lines) in [("", false), ("-g", true)] {
        project.ny(&format!("{flags} --emit=obj -o a.o a.ny")).prints("");
        assert_eq!(contains(&project.read("a.o"), ".debug_line"), has_lines, "{flags}");
    }
}

fn dump_on_error_keeps_the_source_and_the_last_ir() {
    let project = project();
    let dumped = |flags: &str, source: &str, error: &str| {
        let mut command = project.command(&format!("--dump-on-error {flags} -c"));
        command.arg(source).env("TMPDIR", project.path("tmp")).env("PATH", "");
        let stderr = finish(&mut command).fails(1, error);
        let note = stderr.lines().find(|line| line.starts_with("note: wrote")).expect("a note");
        let folder = note.split('`').nth(1).unwrap().to_owned();
        assert_eq!(project.read(&format!("{folder}/source.ny")), source.as_bytes());
        move |name: &str| std::fs::read_to_string(format!("{folder}/{name}")).unwrap_or_default()
    };
    assert_eq!(dumped("", "print(", "error[E")("last.nyir"), "");
    assert!(dumped("-run", PROGRAM, "`cc`")("last.nyir").contains("triple"));
    assert!(dumped("--native-backend llvm", PROGRAM, "`clang`")("last.ll").contains("triple"));

    let before = project.listing_of("tmp");
    finish(project.command("--dump-on-error a.ny").env("TMPDIR", project.path("tmp"))).succeeds();
    assert_eq!(project.listing_of("tmp"), before);
}

fn flags_that_cannot_go_together_are_refused() {
    let project = project();
    let mistakes = [
        ("--target wasm32 -run", "`-run` is for native code"),
        ("--target wasm32 --native-only", "`--native-only` is for native code"),
        ("--target wasm32 -dump-llvm", "`-dump-llvm` is for native code"),
        ("--target x86_64-linux --emit-wat", "`--emit-wat` is for WebAssembly"),
        ("--target x86_64-linux --nyir-run", "`--nyir-run` is for WebAssembly"),
        ("-lm -o a.wasm", "`-l` cannot be used with an output that ends in `.wasm`"),
        ("--target x86_64-macos", "x86_64-macos cannot run here; write it with `-o`"),
        ("--jit", "needs `--native-backend llvm`"),
        ("--native-only --native-backend llvm", "cannot be used with"),
        ("--native-only -run", "cannot be used with"),
        ("--emit=obj", "-o <PATH>"),
        ("--emit=obj -o a.o -run", "cannot be used with"),
        ("--emit=jar -o a.jar", "staticlib"),
    ];
    for (flags, text) in mistakes {
        project.ny(&format!("{flags} a.ny")).fails(2, text);
    }
    assert_eq!(project.listing(), ["a.ny", "tmp"]);
    project.ny("-o a.wasm a.ny").prints("");
    project.ny("-run a.wasm").fails(2, "already compiled");
}

fn run_leaves_nothing_behind() {
    let project = project();
    let mut command = project.command("-run a.ny -o x");
    finish(command.env("TMPDIR", project.path("tmp"))).prints("linux [a.ny, -o, x] 9\n");
    assert_eq!(project.listing(), ["a.ny", "tmp"]);
    assert_eq!(project.listing_of("tmp"), [".keep"]);
    finish(command.env("TMPDIR", project.path("nowhere"))).fails(1, "TMPDIR");
}

fn an_executable_stands_alone() {
    let project = project();
    let path = project.path("app");
    let printed = format!("linux [{}, x] 6\n", path.display());
    project.write("app", "a file that may not be run");
    project.ny("-o app a.ny").prints("");
    finish(Command::new(&path).arg("x").env_clear()).prints(&printed);

    let first = project.read("app");
    std::fs::remove_file(&path).unwrap();
    project.ny("-run -o app a.ny").prints("linux [a.ny] 3\n");
    assert!(project.read("app") == first, "the build is not reproducible");
}

fn a_signal_is_named_and_gives_its_status() {
    let project = Project::with(&[("a.ny", "extern fn raise(i32 signal) i32\nraise(9)")]);
    project.ny("-run a.ny").fails(128 + 9, "SIGKILL");
}

fn trace_works_on_each_target() {
    let project = project();
    let traces = ["", "-run", "--target wasm32"].map(|it| project.ny(&format!("{it} -trace a.ny")));
    assert!(traces[0].stderr.contains("triple("), "{traces:#?}");
    assert!(traces.iter().all(|trace| trace.stderr == traces[0].stderr), "{traces:#?}");
}

fn llvm_runs_by_clang_or_by_lli() {
    let project = project();
    let in_lli = project.ny("--native-backend llvm --jit a.ny -O9").succeeds();
    assert!(in_lli.starts_with("linux [") && in_lli.ends_with(".ll, -O9] 6\n"), "{in_lli}");
    for flags in ["", "-flto"] {
        let line = format!("--native-backend llvm {flags} a.ny -O9");
        project.ny(&line).prints("linux [a.ny, -O9] 6\n");
    }
    let assembly = project.ny("--native-backend llvm -flto --emit-asm a.ny").succeeds();
    assert!(assembly.contains(".globl\tmain"), "{assembly}");
}

fn clang_is_given_the_level_and_flto() {
    let project = project();
    project.write("spy", "echo \"$@\"; exit 1");
    let arguments = |flags: &str| {
        let mut command = project.command(&format!("--native-backend llvm {flags} a.ny"));
        finish(command.env("CLANG", "sh spy")).fails(1, "`sh` failed")
    };
    let [low, whole] = ["-O1", "-flto"].map(arguments);
    assert!(low.contains(" -O1 ") && !low.contains("-flto"), "{low}");
    assert!(whole.contains(" -O3 ") && whole.contains(" -flto "), "{whole}");
}

fn what_clang_refuses_is_shown_in_its_words() {
    let project = Project::with(&[("a.ny", "asm(\"frobnicate\")")]);
    project.ny("--native-backend llvm a.ny").fails(1, "frobnicate");
    project.ny("a.ny").fails(1, "a.ny:1:");
}
