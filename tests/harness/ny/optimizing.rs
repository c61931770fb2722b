//! The flags that steer the optimizer, and those that check it.

use super::Project;
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![
        only_o3_and_flto_use_vectors_and_no_simd_stops_them,
        flto_inlines_more_than_o3,
        remarks_name_the_line_and_the_reason,
        the_oracles_let_effects_happen_once,
        the_oracles_pass_on_each_kind_of_ending,
        the_result_oracle_catches_a_difference,
        the_oracle_per_pass_names_the_first_pass_that_differs,
        the_oracles_need_source_and_a_run,
    ]
}

const ORACLES: [&str; 2] = ["--native-result-oracle", "--native-oracle-per-pass"];

const LOOPS: &str = "\
@noinline
fn scale(list<f64> xs, f64 by) {
   for(mut i = 0 i < xs.len ++i){ xs[i] = xs[i] * by }
}
@noinline
fn gather(list<f64> xs, list<int> places) f64 {
   mut f64 total = 0.0
   for(mut i = 0 i < places.len ++i){ total += xs[places[i]] }
   total
}
def list<f64> xs = [1.0, 2.0, 3.0, 4.0, 5.0]
scale(xs, f64(argc()) + 1.0)
print(gather(xs, [0, 3, 4]))
";

fn only_o3_and_flto_use_vectors_and_no_simd_stops_them() {
    let project = Project::with(&[("a.ny", LOOPS)]);
    let expectations = [
        ("-O2", false),
        ("-O3", true),
        ("-O0 -flto", true),
        ("-O3 --no-simd", false),
        ("-flto --no-simd", false),
    ];
    for (flags, has_vectors) in expectations {
        let wat = project.ny(&format!("{flags} --emit-wat a.ny")).succeeds();
        assert_eq!(wat.contains("f64x2.mul"), has_vectors, "{flags}");
        assert_eq!(wat.contains("v128"), has_vectors, "{flags}");
        project.ny(&format!("{flags} a.ny")).prints("20\n");
    }
}

fn flto_inlines_more_than_o3() {
    let rounds = "   n = (n ^^ (n >> 7)) * 31\n".repeat(8);
    let program = format!(
        "fn mix(int n) int {{\n{rounds}   n\n}}\n\
         @noinline\nfn twice(int n) int {{ mix(n) + mix(n + 1) }}\n\
         for(mut i = 0 i < argc() ++i){{ print(twice(i)) }}"
    );
    let project = Project::with(&[("a.ny", &program)]);
    let calls = |flags| {
        let nyir = project.ny(&format!("{flags} --emit-only --nyir-dump a.ny")).succeeds();
        nyir.lines().filter(|line| line.contains("call @") && line.contains("mix")).count()
    };
    assert_eq!([calls("-O3"), calls("-flto")], [2, 0]);
    project.ny("-flto a.ny").prints(&project.ny("-O0 a.ny").succeeds());
}

fn remarks_name_the_line_and_the_reason() {
    let project = Project::with(&[("a.ny", LOOPS)]);
    let kept = "a.ny:8: check kept: the index does not move by a fixed step\n";
    let scalar = "a.ny:8: loop not vectorized: it does not go through memory item by item\n";
    project.ny("-O1 --remarks --emit-only a.ny").prints("");
    project.ny("-O2 --remarks a.ny").prints(&format!("{kept}20\n"));
    project.ny("-O3 --remarks=why.txt -o a.wasm a.ny").prints("");
    assert_eq!(String::from_utf8_lossy(&project.read("why.txt")), format!("{kept}{scalar}"));
    assert!(
        project.read("a.wasm")
            == project.command("--target wasm32 -O3 -o - a.ny").output().unwrap().stdout
    );
}

fn the_oracles_let_effects_happen_once() {
    let program = "\
        use std.core\nuse std.os\nuse std.os.time\nuse std.math.random\n\
        print(input(), argv(1), env(\"HOME\") != nil)\n\
        print(ticks(), rand())";
    let project = Project::with(&[("a.ny", program)]);
    for target in ["wasm32", "wasm32-wasi"] {
        let line = format!("{} -O1 --target {target} a.ny word", ORACLES.join(" "));
        let printed = project.ny_with_input(&line, b"typed\n").succeeds();
        assert!(printed.starts_with("typed word true\n"), "{printed}");
        assert_eq!(printed.lines().count(), 2);
    }
}

fn the_oracles_pass_on_each_kind_of_ending() {
    let endings = [
        ("fn main() int { 3 }", 3, ""),
        ("panic(\"lost\")", 1, "panic: lost"),
        ("fn down(int n) int { down(n + 1) / 2 }\nexit(down(0))", 1, "error: stack overflow"),
        ("exit(load8(ptr_add(malloc(1), 0x7000_0000)))", 1, "error: the program trapped"),
    ];
    for (program, status, message) in endings {
        let project = Project::with(&[("a.ny", &format!("use std.core\nuse std.os\n{program}"))]);
        let stderr = project.ny(&format!("{} -O1 a.ny", ORACLES.join(" "))).fails(status, message);
        assert!(message.is_empty() || stderr.matches(message).count() == 1, "{stderr}");
    }
    Project::with(&[("a.ny", LOOPS)])
        .ny(&format!("{} -flto a.ny", ORACLES.join(" ")))
        .prints("20\n");
}

/// The interpreter's stack is the smaller one.
fn the_result_oracle_catches_a_difference() {
    let program = "fn down(int n) int { n == 0 ? 7 : down(n - 1) % 10 }\nprint(down(200_000))";
    let project = Project::with(&[("a.ny", program)]);
    project.ny("--target wasm32 a.ny").prints("7\n");
    let stderr = project.ny("--native-result-oracle a.ny").fails(101, "module differs");
    assert!(stderr.contains("write(1, \"7"), "{stderr}");
    assert!(stderr.contains("instead of an end (stack overflow)"), "{stderr}");
}

/// The heap starts after the static data, so it moves when a pass drops some.
fn the_oracle_per_pass_names_the_first_pass_that_differs() {
    let run = |last_line: &str| {
        let program = format!(
            "def ptr cell = malloc(8)\nstore64(cell, cell)\ndef int address = load64_i(cell)\n\
             fn main() {{\n   mut int zero = 0\n   if zero > 0 {{ print(\"{}\") }}\n   {last_line}\n}}",
            "unused ".repeat(20_000)
        );
        Project::with(&[("a.ny", &program)]).ny("-O1 --native-oracle-per-pass a.ny")
    };
    let culprit = "error: the pass `drop-unreached` changes what the program does";

    let printing = run("print(address)");
    let address = printing.stdout.trim();
    assert_eq!(printing.status, Some(101), "{printing:#?}");
    assert!(printing.stderr.starts_with(&format!("{culprit}: write(1, ")), "{printing:#?}");
    assert!(printing.stderr.contains(&format!("instead of write(1, \"{address}")), "{printing:#?}");

    let has_moved = format!("address < {address} - 70_000");
    let endless = run(&format!("while {has_moved} {{ }}"));
    endless.fails(101, &format!("{culprit}: it runs more than"));
    let ending = run(&format!("return {has_moved} ? 3 : 0"));
    ending.fails(101, "an end (exit status 3) instead of an end (exit status 0)");
}

fn the_oracles_need_source_and_a_run() {
    let project = Project::with(&[("a.ny", "print(1)")]);
    project.ny("-o a.wasm a.ny").prints("");
    for oracle in ORACLES {
        project.ny(&format!("{oracle} a.wasm")).fails(2, "need its source");
        for flags in ["-o b.wasm", "--emit-only", "--emit-wat", "--nyir-run"] {
            project.ny(&format!("{oracle} {flags} a.ny")).fails(2, "cannot be used with");
        }
    }
}
