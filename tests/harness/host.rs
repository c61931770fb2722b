//! The wasmtime host, tried on modules that no compiler of ours has made.

use std::io::{self, ErrorKind, Read, Write};
use std::time::SystemTime;

use nytrix_host_imports::host::{Ending, Module, Refusal, Streams, System};
use nytrix_host_imports::{Capability, IMPORTS, Import, MODULE, Type};

use crate::capture::{self, Capture};
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![
        every_import_of_the_table_can_be_called,
        main_or_exit_gives_the_status,
        the_streams_keep_their_order,
        output_is_held_until_the_program_waits_or_ends,
        a_terminal_gets_output_at_once,
        traps_are_reported_after_the_output,
        ten_thousand_large_frames_fit,
        bytes_outside_the_memory_are_a_trap,
        a_closed_pipe_ends_the_program_quietly,
        a_failed_write_is_an_error,
        input_and_arguments_respect_the_capacity,
        the_clocks_count_nanoseconds,
        entropy_varies_in_every_bit,
        the_size_of_the_memory_is_reported,
        capabilities_must_be_granted,
        unknown_imports_are_refused,
        newer_modules_are_refused,
        other_files_are_refused,
    ]
}

const PRINT: &str = "(call $write (i32.const 1) (i32.const 0) (i32.const 4))";
const COMPLAIN: &str = "(call $write (i32.const 2) (i32.const 4) (i32.const 4))";

/// A module whose memory starts with `out\nerr\n`. `main` runs `body` and returns 0.
fn module(declarations: &str, body: &str) -> Vec<u8> {
    let text = format!(
        r#"(module {declarations}
             (memory (export "memory") 1) (data (i32.const 0) "out\nerr\n")
             (func $main (export "main") (result i32) {body} (i32.const 0)))"#
    );
    wat::parse_str(text).unwrap()
}

fn wasm_type(ty: Type) -> &'static str {
    if ty == Type::I64 { "i64" } else { "i32" }
}

fn declare(import: &Import) -> String {
    let parameters = import.parameters.iter().map(|&(_, ty)| format!("(param {})", wasm_type(ty)));
    let result = import.result.map(|ty| format!("(result {})", wasm_type(ty)));
    let signature: String = parameters.chain(result).collect();
    format!(r#"(import "{MODULE}" "{0}" (func ${0} {signature}))"#, import.name)
}

fn load(functions: &str, body: &str) -> Module {
    let imports: String = IMPORTS.iter().map(declare).collect();
    Module::load(&module(&(imports + functions), body), Capability::ALL).unwrap()
}

fn run_on(streams: Streams, body: &str) -> i32 {
    load("", body).run(System::new(streams, Vec::new())).unwrap().status
}

/// The status, and both streams as one text.
fn run(body: &str) -> (i32, String) {
    let output = Capture::default();
    (run_on(capture::streams(b"", &output, &output), body), output.text())
}

fn system(input: &[u8], stdout: &Capture) -> System {
    let arguments = vec![b"prog".to_vec(), b"abc\xff".to_vec()];
    System::new(capture::streams(input, stdout, &Capture::default()), arguments)
}

fn refusal(wasm: &[u8]) -> Refusal {
    Module::load(wasm, Capability::ALL).err().expect("a refusal")
}

struct Failing(ErrorKind);

impl Write for Failing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(self.0.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(self.0.into())
    }
}

fn every_import_of_the_table_can_be_called() {
    for import in IMPORTS {
        let constant = |&(_, ty): &(&str, Type)| format!("({}.const 1)", wasm_type(ty));
        let arguments: String = import.parameters.iter().map(constant).collect();
        let discard = if import.result.is_some() { "(drop)" } else { "" };
        let (status, output) = run(&format!("(call ${} {arguments}) {discard}", import.name));
        assert!(!output.contains("error"), "{}: {output}", import.name);
        assert_eq!(status, i32::from(import.name == "exit"), "{}", import.name);
    }
}

fn main_or_exit_gives_the_status() {
    assert_eq!(run("(return (i32.const 7))"), (7, String::new()));
    assert_eq!(run(&format!("{PRINT} (call $exit (i32.const -2)) {PRINT}")), (-2, "out\n".into()));
}

fn the_streams_keep_their_order() {
    let body = [PRINT, COMPLAIN, PRINT, PRINT, COMPLAIN, PRINT].concat();
    assert_eq!(run(&body), (0, "out\nerr\nout\nout\nerr\nout\n".into()));

    let (stdout, stderr) = (Capture::default(), Capture::default());
    run_on(capture::streams(b"", &stdout, &stderr), &body);
    assert_eq!((stdout.text(), stderr.text()), ("out\n".repeat(4), "err\n".repeat(2)));
}

fn output_is_held_until_the_program_waits_or_ends() {
    let stdout = Capture::default();
    let mut system = system(b"", &stdout);
    let mut memory = *b"?";
    for (count, (name, arguments)) in [("read", &[0, 1][..]), ("sleep", &[0])].iter().enumerate() {
        system.call("write", &[1, 0, 1], &mut memory).unwrap();
        assert_eq!(stdout.bytes().len(), count);
        system.call(name, arguments, &mut memory).unwrap();
        assert_eq!(stdout.bytes().len(), count + 1, "after {name}");
    }
    system.call("write", &[1, 0, 1], &mut memory).unwrap();
    system.finish(Ending::Exit(0));
    assert_eq!(stdout.text(), "???");
}

fn a_terminal_gets_output_at_once() {
    let stdout = Capture::default();
    let streams = Streams { interactive: true, ..capture::streams(b"", &stdout, &stdout) };
    let mut system = System::new(streams, Vec::new());
    system.call("write", &[1, 0, 1], &mut [b'.']).unwrap();
    assert_eq!(stdout.text(), ".");
}

fn traps_are_reported_after_the_output() {
    let overflow = run(&format!(
        "(if (i32.load8_u (i32.const 0)) (then {PRINT} (i32.store8 (i32.const 0) (i32.const 0))))
         (drop (call $main))"
    ));
    assert_eq!(overflow, (1, "out\nerror: stack overflow\n".into()));
    let outside = run(&format!("{PRINT} (drop (i32.load (i32.const 65536)))"));
    let report = "out\nerror: the program trapped: out of bounds memory access\n";
    assert_eq!(outside, (1, report.into()));
}

fn ten_thousand_large_frames_fit() {
    // Five hundred values are loaded before the call and stored after it, so all are spilled.
    let loads = (0..500).map(|at| format!("(i32.const {0}) (i64.load (i32.const {0}))", at * 8));
    let descend = format!(
        "(func $descend (param i32) {}
           (if (local.get 0) (then (call $descend (i32.sub (local.get 0) (i32.const 1))))) {})",
        loads.collect::<String>(),
        "(i64.store)".repeat(500)
    );
    let module = load(&descend, "(call $descend (i32.const 10000))");
    assert_eq!(module.run(system(b"", &Capture::default())).unwrap().status, 0);
}

fn bytes_outside_the_memory_are_a_trap() {
    let write =
        |at, size| run(&format!("(call $write (i32.const 1) (i32.const {at}) (i32.const {size}))"));
    assert_eq!(write(65535, 1), (0, "\0".into()));
    for (at, size) in [(65535, 2), (65537, 0), (-1, 2), (0, -1)] {
        let report = "error: the program trapped: it gave the host bytes outside its memory\n";
        assert_eq!(write(at, size), (1, report.into()), "{size} bytes at {at}");
    }
}

fn a_closed_pipe_ends_the_program_quietly() {
    for body in [PRINT.to_owned(), format!("(loop {PRINT} (br 0))")] {
        let stderr = Capture::default();
        let stdout = Box::new(Failing(ErrorKind::BrokenPipe));
        let status = run_on(Streams { stdout, ..capture::streams(b"", &stderr, &stderr) }, &body);
        assert_eq!((status, stderr.text()), (141, String::new()));
    }
}

fn a_failed_write_is_an_error() {
    let stderr = Capture::default();
    let stdout = Box::new(Failing(ErrorKind::StorageFull));
    assert_eq!(run_on(Streams { stdout, ..capture::streams(b"", &stderr, &stderr) }, PRINT), 1);
    assert!(stderr.text().starts_with("error: cannot write the program's output"));

    let stdin = Box::new(Failing(ErrorKind::IsADirectory));
    let read = "(drop (call $read (i32.const 0) (i32.const 1)))";
    assert_eq!(run_on(Streams { stdin, ..capture::streams(b"", &stderr, &stderr) }, read), 1);
    assert!(stderr.text().contains("error: cannot read standard input"));
}

fn input_and_arguments_respect_the_capacity() {
    let mut system = system(b"hello", &Capture::default());
    let mut memory = *b"........";
    let mut call = |name, arguments: &[u64]| {
        (system.call(name, arguments, &mut memory).unwrap() as i32, memory)
    };
    assert_eq!(call("read", &[1, 3]), (3, *b".hel...."));
    assert_eq!(call("read", &[0, 8]), (2, *b"loel...."));
    assert_eq!(call("read", &[0, 8]).0, 0);
    assert_eq!(call("arg_count", &[]).0, 2);
    assert_eq!(call("arg_read", &[0, 0, 2]), (4, *b"prel...."));
    assert_eq!(call("arg_read", &[1, 2, 6]), (4, *b"prabc\xff.."));
    assert_eq!(call("arg_read", &[2, 0, 8]).0, -1);
    assert_eq!(call("arg_read", &[u64::MAX, 0, 8]).0, -1);
}

fn the_clocks_count_nanoseconds() {
    let mut system = system(b"", &Capture::default());
    let mut call = |name, arguments: &[u64]| system.call(name, arguments, &mut []).unwrap();
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64;
    let (before, wall, after) = (now(), call("clock_wall", &[]), now());
    assert!((before..=after).contains(&wall));

    let start = call("clock_monotonic", &[]);
    call("sleep", &[(-1_i64).cast_unsigned()]);
    call("sleep", &[2_000_000]);
    assert!(call("clock_monotonic", &[]) - start >= 2_000_000);
}

fn entropy_varies_in_every_bit() {
    let mut system = system(b"", &Capture::default());
    let draws: Vec<_> = (0..100).map(|_| system.call("entropy", &[], &mut []).unwrap()).collect();
    assert_eq!(draws.iter().fold(0, |varied, draw| varied | (draw ^ draws[0])), u64::MAX);
}

fn the_size_of_the_memory_is_reported() {
    let module = load("", "(drop (memory.grow (i32.const 9)))");
    assert_eq!(module.run(system(b"", &Capture::default())).unwrap().memory_bytes, 10 << 16);
}

fn capabilities_must_be_granted() {
    for import @ &Import { name, capability, .. } in IMPORTS {
        let wasm = module(&declare(import), "");
        let mut others = Capability::ALL.to_vec();
        others.retain(|&other| other != capability);
        let is_core = capability == Capability::Core;
        let expected = (!is_core).then_some(Refusal::NotGranted { name, capability });
        assert_eq!(Module::load(&wasm, &others).err(), expected);
        assert_eq!(Module::load(&wasm, &[capability]).err(), None);
    }
}

fn unknown_imports_are_refused() {
    let imports = [
        (MODULE, "teleport", "(func)"),
        (MODULE, "exit", "(func (param i64))"),
        (MODULE, "exit", "(global i32)"),
        ("nytrix_v2", "exit", "(func (param i32))"),
        ("host", "rate", "(func)"),
    ];
    for (from, name, ty) in imports {
        let refusal = refusal(&module(&format!(r#"(import "{from}" "{name}" {ty})"#), ""));
        assert!(refusal.to_string().contains(&format!("`{name}`")), "{refusal}");
        assert_eq!(refusal, Refusal::UnknownImport { module: from.into(), name: name.into() });
    }
}

fn newer_modules_are_refused() {
    let described = |json: &str| module(&format!(r#"(@custom "nytrix" {json:?})"#), "");
    assert!(Module::load(&described(r#"{"version":1,"added":true}"#), &[]).is_ok());
    assert_eq!(refusal(&described(r#"{"version":2}"#)), Refusal::TooNew(2));
    assert!(matches!(refusal(&described("{")), Refusal::Malformed(_)));

    let twice = r#"(@custom "nytrix" "{\"version\":1}") (@custom "nytrix" "{\"version\":2}")"#;
    assert_eq!(refusal(&module(twice, "")), Refusal::TooNew(2));
}

fn other_files_are_refused() {
    let whole = module("", "");
    let files = [
        b"print(1)".to_vec(),
        Vec::new(),
        whole[..whole.len() - 3].to_vec(),
        wat::parse_str(r#"(module (func (export "main") (result i32) (i32.const 0)))"#).unwrap(),
        wat::parse_str(r#"(module (memory (export "memory") 1) (func (export "main")))"#).unwrap(),
    ];
    for file in files {
        assert!(matches!(refusal(&file), Refusal::Malformed(_)), "{file:?}");
    }
}
