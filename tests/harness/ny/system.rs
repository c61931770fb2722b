//! What the runtime of a native program does in place of a host.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use super::{Finished, Project, finish};
use crate::native_mode;
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    let tests = from_functions![
        the_heap_has_a_limit,
        malloc_has_the_same_limit,
        output_that_cannot_be_written_is_an_error,
        other_threads_run_while_one_waits_for_input,
    ];
    if native_mode::host().is_some() { tests } else { Vec::new() }
}

const NATIVE: &str = "--native-only a.ny";

fn run_within(limit: &str, program: &str) -> Finished {
    let project = Project::with(&[("a.ny", program)]);
    finish(project.command(NATIVE).env("NYTRIX_MEMORY_LIMIT", limit))
}

fn the_heap_has_a_limit() {
    let keeping = |megabytes: u32| {
        format!(
            "def kept = []\nfor i in range({megabytes}) {{ kept.append(bytes(1 << 20)) }}\n\
             for i in range(300) {{ kept[0] = bytes(1 << 20) }}\nprint(kept.len)"
        )
    };
    run_within("128M", &keeping(30)).prints("30\n");
    run_within("128M", &keeping(200)).fails(1, "error: out of memory");
    run_within("1G", &keeping(200)).prints("200\n");
}

fn malloc_has_the_same_limit() {
    let program = "
        for i in range(300) { free(zalloc(1 << 20)) }
        mut blocks = 0
        while blocks < 500 && zalloc(1 << 20) { blocks += 1 }
        print(blocks > 30, blocks <= 128, !malloc(-1), !realloc(nil, 1 << 40))";
    run_within("128M", program).prints("true true true true\n");
}

fn output_that_cannot_be_written_is_an_error() {
    let project = Project::with(&[("a.ny", "print(1)")]);
    let full = File::options().write(true).open("/dev/full").unwrap();
    finish(project.command(NATIVE).stdout(full)).fails(1, "cannot write the program's output");
}

fn other_threads_run_while_one_waits_for_input() {
    let program = r#"use std.os
        mut is_reading = false
        def reader = thread_spawn(fn(unused) {
           is_reading = true
           input()
        })
        while !is_reading { msleep(1) }
        print("still running")
        print(thread_join(reader))"#;
    let project = Project::with(&[("a.ny", program)]);
    let mut command = project.command(NATIVE);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "still running");
    child.stdin.take().unwrap().write_all(b"typed\n").unwrap();
    assert_eq!(lines.next().unwrap(), "typed");
    assert!(child.wait().unwrap().success());
}
