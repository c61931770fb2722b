//! `ny` with no file, fed through a pipe. `terminal.rs` types at it.

use super::{Finished, Project};
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![
        values_are_shown_and_kept,
        nothing_runs_twice,
        an_input_may_span_lines,
        a_name_can_be_declared_again,
        types_and_closures_outlive_their_input,
        earlier_code_finds_later_methods,
        a_failed_input_leaves_nothing,
        an_import_runs_once_and_can_be_tried_again,
        a_file_can_come_first,
        exit_ends_the_session,
        methods_and_imports_replace_earlier_ones,
        return_ends_only_its_input,
        a_block_with_a_mistake_is_dropped_whole,
        a_flag_that_needs_a_program_is_named,
    ]
}

/// The collector runs at every allocation, so whatever is lost between inputs shows.
fn typed(lines: &str) -> Finished {
    Project::with(&[]).ny_with_input("--gc-stress --nyir-verify", lines.as_bytes())
}

fn values_are_shown_and_kept() {
    let lines = "1 + 2\ndef name = \"a\" + \"b\"\nmut n = 1\nn += 1\n\n[n, name]\nn = 0.5\nn\nnil\nprint(name)\n";
    typed(lines).prints("3\n[2, \"ab\"]\n0.5\nab\n");
}

fn nothing_runs_twice() {
    let lines = "fn noisy() { print(\"ran\") return [1] }\ndef xs = noisy()\nxs.append(2)\nmissing\nxs.len\n";
    assert_eq!(typed(lines).stdout, "ran\n[1, 2]\n2\n");
}

fn an_input_may_span_lines() {
    typed("fn twice(n) {\r\n\r\n   n * 2\r\n}\r\ntwice(\n4) +\n1").prints("9\n");
}

fn a_name_can_be_declared_again() {
    let lines =
        "def x = 1\nfn f() { x }\ndef x = [x + 1]\nfn g() { f() }\nfn f() { 7 }\n(x, f(), g())\n";
    typed(lines).prints("([2], 7, 1)\n");
}

fn types_and_closures_outlive_their_input() {
    let lines = "struct Point { int x, f64 y }\n\
                 fn adder(n) { fn(m) { n + m } }\n\
                 def all = {\"p\": Point(1, 2.5), \"add\": adder(2 ^ 70), \"len\": len}\n\
                 enum Shape { Dot(Point at), Empty }\n\
                 def more = [fn() { Shape.Dot(all[\"p\"]) }]\n\
                 all[\"add\"](1)\nall[\"len\"](\"abc\")\nprint(match more[0]() { Shape.Dot(at) -> at.y  _ -> 0 })\n";
    typed(lines).prints("1180591620717411303425\n3\n2.5\n");
}

fn earlier_code_finds_later_methods() {
    let lines = "struct A { int n }\nimpl A { fn size(self a) { a.n } }\n\
                 fn total(items) { items.map(fn(it) { it.size() }) }\ntotal([A(1)])\n\
                 struct B { str s }\nimpl B { fn size(self b) { b.s.len } }\ntotal([A(1), B(\"xyz\")])\n";
    typed(lines).prints("[1]\n[1, 3]\n");
}

fn a_failed_input_leaves_nothing() {
    let lines = "def xs = [1]\nfn down(n) { down(n + 1) + 1 }\n\
                 fn broken() { nowhere }\n1 +* 2\nxs.append(2) def y = xs[9]\ndown(0)\n\
                 y\nbroken()\nxs\n";
    let finished = typed(lines);
    assert_eq!((finished.status, finished.stdout.as_str()), (Some(1), "[1]\n"));
    for said in ["`nowhere`", "<input 5>:1:", "panic", "stack overflow", "`y`", "`broken`"] {
        assert!(finished.stderr.contains(said), "{said} is not in:\n{}", finished.stderr);
    }
}

fn an_import_runs_once_and_can_be_tried_again() {
    let project = Project::with(&[("parts.ny", "print(\"loaded\")\nfn seven() { 7 }")]);
    let lines = "use parts nowhere()\nuse parts\nuse std.math as m\nuse parts\nnowhere()\nm.gcd(seven(), 21)\n";
    assert_eq!(project.ny_with_input("", lines.as_bytes()).stdout, "loaded\n7\n");
}

fn a_file_can_come_first() {
    let project = Project::with(&[("a.ny", "def greeting = argv(1) + \"!\"\n")]);
    project.ny_with_input("-i a.ny hello", b"greeting\n").prints("\"hello!\"\n");
    assert_eq!(project.ny("-i gone.ny").status, Some(1));
}

fn exit_ends_the_session() {
    for status in [0, 1, 3] {
        let finished = typed(&format!("use std.os\nexit({status})\nprint(\"after\")\n"));
        assert_eq!((finished.status, finished.stdout.as_str()), (Some(status), ""));
    }
}

fn methods_and_imports_replace_earlier_ones() {
    let lines = "struct P { int x }\nimpl P { fn a(self) { 1 } }\nimpl P { fn a(self) { 2 } }\n\
                 fn gcd(a, b) { 0 }\ndef m = 3\nuse std.math (gcd)\nuse std.math as m\n\
                 (P(0).a(), gcd(8, 12), m.lcm(2, 3))\n";
    typed(lines).prints("(2, 4, 6)\n");
}

fn return_ends_only_its_input() {
    typed("def v = 1\nif v { return 3 } print(0)\n(v, input())\nv\n").prints("(1, nil)\n1\n");
}

fn a_block_with_a_mistake_is_dropped_whole() {
    let finished = typed("if true {\nprint(1)\n}\nelse {\nprint(2)\n}\n3\n");
    assert_eq!((finished.status, finished.stdout.as_str()), (Some(1), "1\n3\n"));
}

fn a_flag_that_needs_a_program_is_named() {
    Project::with(&[]).ny("--trace").fails(2, "no program for `--trace`");
}
