//! What `docs/limits.md` promises: big input works, and absurd input is refused in a few lines.

use super::{Finished, Project, finish};
use crate::big_input::shapes::{self, Shape};
use crate::big_input::{CROWDED, MERGING};
use crate::native_mode;
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    let mut tests: Vec<_> = shapes::all().into_iter().map(runs).collect();
    tests.extend(from_functions![
        crowded_functions_run_natively,
        endless_nesting_is_one_error,
        random_bytes_are_refused,
        comptime_is_stopped,
        a_template_that_emits_itself_is_stopped,
        each_count_has_a_limit,
        a_huge_file_is_refused,
        a_value_has_a_largest_size,
        warnings_do_not_flood,
        a_run_without_bounds_is_stopped,
        half_of_the_memory_can_be_kept,
        the_memory_limit_can_be_raised,
        a_bug_in_the_compiler_asks_for_a_report,
    ]);
    // It takes half a minute and 3 GiB.
    if native_mode::wants_all() {
        tests.extend(from_functions![a_set_has_a_largest_size]);
    }
    tests
}

/// The first is native code in memory, where this machine can do that.
const ENGINES: [&str; 3] = ["", "--target wasm32", "--nyir-run"];
const ABSURD: usize = 100_000;

/// An ordinary run leaves WebAssembly to the browser's tests.
fn runs(shape: Shape) -> Test {
    Test::new(format!("ny::limits::big::{}", shape.name), move || {
        let project = Project::with(&[]);
        shape.files().iter().for_each(|(name, text)| project.write(name, text));
        let run = |flags: &str| project.ny(&format!("--no-cache {flags} main.ny"));
        let output = format!("{}\n", shape.size);
        run("").prints(&output);
        if native_mode::wants_all() {
            // The formatter has the same limits, and may lay the program out in another way.
            project.ny("fmt main.ny").succeeds();
            for flags in ["-O0", "-O3", "--target wasm32", "--target wasm32 -O0", "--nyir-run"] {
                run(flags).prints(&output);
            }
        }
        Ok(())
    })
}

fn crowded_functions_run_natively() {
    for (size, template) in [(200, CROWDED), (300, MERGING)] {
        let shape = Shape { name: "", size, is_fixed: false, template };
        let project = Project::with(&[("a.ny", &shape.files()[0].1)]);
        project.ny("--nyir-verify --gc-stress a.ny").prints(&format!("{size}\n"));
    }
}

/// Asserts status 1, and a message that has `text` and fits on a screen.
#[track_caller]
fn is_short_refusal(finished: Finished, text: &str) -> String {
    let message = finished.fails(1, text);
    assert!(message.len() < 1000, "{message}");
    message
}

#[track_caller]
fn refuses(source: &str, text: &str) -> String {
    is_short_refusal(Project::with(&[("a.ny", source)]).ny("a.ny"), text)
}

fn numbered(count: usize, item: fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn endless_nesting_is_one_error() {
    let forms = [
        ("(", ")"),
        ("[", "]"),
        ("{", "}"),
        ("{", ""),
        ("- ", ""),
        ("if true\n", ""),
        ("if ", ""),
        ("if def a = ", ""),
        ("fn() = ", ""),
        ("fn(a = ", ")"),
    ];
    for (open, close) in forms {
        let source = format!("{}1{}", open.repeat(ABSURD), close.repeat(ABSURD));
        let project = Project::with(&[("a.ny", &source)]);
        for command in ["a.ny", "fmt a.ny"] {
            let message = is_short_refusal(project.ny(command), "nested too many levels deep");
            assert_eq!(message.matches("error[").count(), 1, "{message}");
        }
    }
    refuses(&format!("print({}1)", "-".repeat(ABSURD)), "`--` is a statement");
}

fn random_bytes_are_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    let project = Project::with(&[]);
    for bytes in [0..=255, 0..=127, b' '..=b':'] {
        project.write("a.ny", (0..ABSURD).map(|_| random.u8(bytes.clone())).collect::<Vec<_>>());
        let message = project.ny("a.ny").fails(1, "error[");
        assert!(message.matches("error[").count() <= 20 && message.len() < 10_000, "{message}");
    }
}

fn comptime_is_stopped() {
    // Filling memory uses up steps many times faster than an empty loop.
    let endless = "comptime { def p = malloc(1 << 16) while true { memset(p, 1, 1 << 16) } }";
    refuses(endless, "within the limit of 100000000 steps");
    refuses("fn f(x) { f(x) + 1 }\nprint(comptime f(1))", "stack overflow");
    refuses("print(comptime { bytes(257 << 20).len })", "out of memory");
    refuses("print(comptime { \"a\" * (33 << 20) })", "larger than 32 MiB");
}

fn a_template_that_emits_itself_is_stopped() {
    let emitting = |body| format!("comptime template t(T) {{ {body} }}\ncomptime emit t(a)");
    refuses(&emitting("comptime emit t(T)"), "more than 32 levels deep");
    refuses(&emitting("comptime emit t(T) comptime emit t(T)"), "more than 32 levels deep");
    refuses(&emitting("comptime emit t(${T}${T}${T}${T})"), "too much code");
}

fn each_count_has_a_limit() {
    let function = |count| format!("fn f({}) {{ }}", numbered(count, |n| format!("_p{n}, ")));
    Project::with(&[("a.ny", &function(999))]).ny("a.ny").prints("");
    refuses(&function(1000), "at most 999 parameters");
    refuses(&format!("{}fn f() {{ }}", "@inline ".repeat(101)), "at most 100 attributes");
    refuses(&format!("print({})", "9".repeat(100_001)), "at most 100000 digits");
    let fields = numbered(10_001, |n| format!("int f{n}\n"));
    refuses(&format!("struct Wide {{ {fields} }}"), "at most 10000 fields");
    let doubled = numbered(27, |n| format!("layout L{} {{ L{n} a, L{n} b }}\n", n + 1));
    refuses(&format!("layout L0 {{ i64 a }}\n{doubled}"), "`L27` takes 1 GiB or more");

    let project = Project::with(&[("m201.ny", "")]);
    (1..=200).for_each(|n| project.write(&format!("m{n}.ny"), format!("use m{}", n + 1)));
    project.ny("m2.ny").prints("");
    is_short_refusal(project.ny("m1.ny"), "more than 200 files deep");
}

fn a_huge_file_is_refused() {
    refuses(&" ".repeat((64 << 20) + 1), "larger than 64 MiB");
}

fn a_value_has_a_largest_size() {
    let values = ["\"a\" * (1 << 31)", "bytes(1 << 31)", "[0] * ((1 << 28) + 1)", "2 ^ (1 << 32)"];
    for value in values {
        let project = Project::with(&[(
            "a.ny",
            &format!("def kept = {value}\nif argc() > 1 {{ print(kept) }}"),
        )]);
        is_short_refusal(within("8G", &project, "a.ny"), "out of memory");
    }
}

/// A set is a dict without values.
fn a_set_has_a_largest_size() {
    let program = "
        def full = set()
        for key in 1..(1 << 26) { full.add(key) }
        eprint(full.len)
        full.add(0)";
    let finished = within("8G", &Project::with(&[("a.ny", program)]), "a.ny");
    assert_eq!(finished.fails(1, ""), "67108864\nerror: out of memory\n");
}

fn warnings_do_not_flood() {
    let project = Project::with(&[("a.ny", &"old_macro { }\n".repeat(1500))]);
    let shown = |flags: &str| project.ny(&format!("check {flags} a.ny")).stderr;
    let message = shown("");
    assert_eq!(message.matches("warning[").count(), 20);
    assert!(message.contains("980 more warnings not shown"), "{message}");
    assert_eq!(shown("--max-errors 0").matches("warning[").count(), 1000);
}

fn within(limit: &str, project: &Project, line: &str) -> Finished {
    finish(project.command(line).env("NYTRIX_MEMORY_LIMIT", limit))
}

/// `ny::running` has endless recursion.
fn a_run_without_bounds_is_stopped() {
    let program = r#"
        mut any kept = nil
        case argc() {
           1 -> print("a" * 10^12)
           2 -> print(2^(2^40))
           _ -> { while true { kept = [kept, bytes(1000)] } }
        }"#;
    let project = Project::with(&[("a.ny", program)]);
    let linked = native_mode::host().map(|_| "--run");
    for engine in ENGINES.into_iter().chain(linked) {
        for arguments in ["", "power", "without end"] {
            let finished = within("16M", &project, &format!("{engine} a.ny {arguments}"));
            assert_eq!(finished.fails(1, ""), "error: out of memory\n");
        }
    }
}

fn half_of_the_memory_can_be_kept() {
    let program = "
        mut any kept = nil
        for count in 1..15000 { kept = (kept, bytes(1000)) }
        mut any garbage = nil
        for count in 1..200000 { garbage = (count, bytes(1000)) }
        print(kept.len, garbage.len)";
    let project = Project::with(&[("a.ny", program)]);
    // It keeps 20 MiB.
    within("44M", &project, "--target wasm32 a.ny").prints("2 2\n");
}

fn the_memory_limit_can_be_raised() {
    let project = Project::with(&[("a.ny", "print(!malloc(int(argv(1)) << 20))")]);
    for engine in ENGINES {
        within("32M", &project, &format!("{engine} a.ny 40")).prints("true\n");
        within("1G", &project, &format!("{engine} a.ny 40")).prints("false\n");
    }
    let by_default = |line| finish(project.command(line).env_remove("NYTRIX_MEMORY_LIMIT"));
    by_default("--nyir-run a.ny 257").prints("true\n");
    by_default("a.ny 4097").prints("true\n");
}

fn a_bug_in_the_compiler_asks_for_a_report() {
    let project = Project::with(&[("a.ny", "print(1)")]);
    let message = project.ny("--provoke-bug a.ny").fails(101, "error: internal error at ");
    let parts = ["`--provoke-bug` was given", "a bug in the compiler", "Please report it"];
    for part in parts.into_iter().chain([env!("CARGO_PKG_VERSION")]) {
        assert!(message.contains(part), "{message}");
    }
}
