//! What a session may do, and what crosses into it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use nytrix::{Capability, Session, SessionError, SessionOptions, Stream, Value};

use super::{LEVELS, assert_fails, at, binding, bytes_of, compile, start, verifying};
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![
        every_kind_of_value_comes_back,
        items_arrive_as_their_declared_type,
        type_arguments_and_lengths_are_checked,
        sessions_share_nothing,
        only_what_is_granted_is_reached,
        endless_work_runs_out_of_time,
        a_loop_goes_on_where_a_poll_left_it,
        memory_and_stack_run_out,
        host_functions_are_called_and_may_fail,
    ]
}

fn quiet() -> SessionOptions {
    let mut options = SessionOptions::default();
    options.on_output(|_, _| {});
    options
}

fn every_kind_of_value_comes_back() {
    let source = "module m(echo, dot, wide, narrow)\nenum Shape { Dot(int x), Blank }\n\
                  fn echo(x) { x }\nfn dot(Shape s) Shape { s }\n\
                  fn wide(u64 x) u64 { x }\nfn narrow(f32 x) f32 { x }";
    let mut session = start(&compile(source, &verifying()));
    let all = Value::List(vec![
        Value::Nil,
        true.into(),
        i64::MIN.into(),
        (-0.5).into(),
        "é\0".into(),
        Value::Bigint(format!("-1{}", "0".repeat(30))),
        Value::Bytes(vec![0, 255]),
        Value::Set(vec![2.into(), 1.into()]),
        Value::Dict(vec![(Value::Tuple(vec![1.into()]), Value::Ok(Value::Nil.into()))]),
        Value::Range { start: 1, stop: 9, step: 2 },
    ]);
    let dot = Value::Record { name: "Shape.Dot".into(), fields: vec![4.into()] };
    let largest = Value::Bigint(u64::MAX.to_string());
    for (name, value) in [("echo", all), ("dot", dot), ("wide", largest), ("narrow", 0.25.into())] {
        assert_eq!(session.call(name, std::slice::from_ref(&value)), Ok(value));
    }
    let nested = |depth| (0..depth).fold(Value::Nil, |inner, _| Value::List(vec![inner]));
    assert_eq!(session.call("echo", &[nested(99)]), Ok(nested(99)));
    assert_fails(session.call("echo", &[nested(100)]), "nested at most 100 deep");
    assert_fails(
        session.call("echo", &[Value::Bigint("1e3".into())]),
        "`x` must be a whole number",
    );
    assert_fails(session.call("echo", &[]), "echo(x) was given 0 arguments");
    assert_fails(session.call("other", &[]), "no function `other`");
    assert_fails(session.run(&[]), "not a formula");
}

fn items_arrive_as_their_declared_type() {
    let source = "module m(wide, kinds)\nstruct Id { u64 bits }\n\
                  fn wide(list<u64> all, ?u64 one, Id id) str { f\"{all} {one} {id}\" }\n\
                  fn kinds(tuple<f64> all) str { def any untyped = all  type(untyped[1]) }";
    let mut session = start(&compile(source, &verifying()));
    let largest = Value::Bigint(u64::MAX.to_string());
    let id = Value::Record { name: "Id".into(), fields: vec![largest.clone()] };
    let shown = session.call("wide", &[Value::List(vec![largest.clone()]), largest, id]);
    assert_eq!(shown, Ok(Value::Str(format!("[{0}] {0} Id({0})", u64::MAX))));
    let mut kinds = |second| session.call("kinds", &[Value::Tuple(vec![1.into(), second])]);
    assert_eq!(kinds(2.into()), Ok("float".into()));
    assert_fails(kinds("a".into()), "`all[1]` must be of the type f64");
}

fn type_arguments_and_lengths_are_checked() {
    let source = "module m(f)\nenum Maybe<T> { Just(T item), Nothing }\n\
                  fn f(Maybe<u8> m, tuple<int, int> pair, list<bigint> all) { all }";
    let mut session = start(&compile(source, &verifying()));
    let mut call = |item: i64, length| {
        let just = Value::Record { name: "Maybe.Just".into(), fields: vec![item.into()] };
        session
            .call("f", &[just, Value::Tuple(vec![0.into(); length]), Value::List(vec![1.into()])])
    };
    assert_eq!(call(255, 2), Ok(Value::List(vec![Value::Bigint("1".into())])));
    assert_fails(call(256, 2), "`m.item` must be within the range of u8");
    assert_fails(call(0, 3), "`pair` must be a tuple of 2");
}

fn sessions_share_nothing() {
    let build = compile("module m(next)\nmut n = 0\nfn next() { n += 1  n }", &verifying());
    let (mut first, mut second) = (start(&build), start(&build));
    first.call("next", &[]).unwrap();
    let moved = std::thread::spawn(move || first.call("next", &[]));
    assert_eq!(second.call("next", &[]), Ok(1.into()));
    assert_eq!(moved.join().unwrap(), Ok(2.into()));
}

fn only_what_is_granted_is_reached() {
    let build = compile("use std.os\nfile_read(path)", &binding(&[("path", "str")]));
    assert_fails(Session::new(bytes_of(&build), quiet()), "the capability `files` was not granted");

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("note");
    std::fs::write(&file, "text").unwrap();
    let read = |folders| {
        let mut options = quiet();
        (options.capabilities, options.folders) = (vec![Capability::Files], folders);
        let mut session = Session::new(bytes_of(&build), options).unwrap();
        session.run(&[("path", file.to_str().unwrap().into())]).unwrap()
    };
    assert!(matches!(read(Vec::new()), Value::Err(_)));
    assert_eq!(read(vec![folder.path().into()]), Value::Ok(Value::from("text").into()));
}

fn endless_work_runs_out_of_time() {
    let doubling: String =
        (1..80).map(|n| format!("fn f{n}() {{ f{0}() + f{0}() }}\n", n - 1)).collect();
    let sources = [
        "while true {}".to_owned(),
        "while true { try { while true {} } catch {} }".to_owned(),
        "fn fib(n) { n < 2 ? n : fib(n - 1) + fib(n - 2) }\nfib(200)".to_owned(),
        format!("mut n = 0\nfn f0() {{ n += 1  n }}\n{doubling}f79()"),
        "fn power(n) { n^30000000 }\npower(3) % 10".to_owned(),
        "use std.os.time\nsleep(100000)".to_owned(),
    ];
    let limited = || {
        let mut options = quiet();
        options.timeout = Some(Duration::from_millis(30));
        options.capabilities.push(Capability::Clock);
        options
    };
    for (source, level) in sources.iter().flat_map(|source| LEVELS.map(|level| (source, level))) {
        let mut options = at(level);
        options.bindings = Some(Vec::new());
        let session = Session::new(bytes_of(&compile(source, &options)), limited());
        assert_eq!(session.and_then(|mut it| it.run(&[])), Err(SessionError::Timeout), "{source}");
    }

    let mut options = verifying();
    assert_fails(
        Session::new(bytes_of(&compile("while true {}", &options)), limited()),
        "interruptible",
    );
    options.interruptible = true;
    assert_fails(
        Session::new(bytes_of(&compile("while true {}", &options)), limited()),
        "out of time",
    );
    let frozen = super::freeze("while true {}", &options);
    let build = nytrix::Compiler::new().compile_frozen(&frozen, &verifying());
    assert_fails(Session::new(bytes_of(&build), limited()), "out of time");
    options.target = nytrix::Target::Wasm32Wasi;
    super::assert_refused(&compile("1", &options), "`interruptible` is not available");
}

fn a_loop_goes_on_where_a_poll_left_it() {
    let source = "mut a, b, passes = 0, 1, 0
        for _ in range(3) { for i in range(n) { a, b = b, a + b + i  passes += 1 } }
        (a, b, passes)";
    let (mut a, mut b) = (0_i64, 1_i64);
    for i in (0..3).flat_map(|_| 0..25_000) {
        (a, b) = (b, a.wrapping_add(b).wrapping_add(i));
    }
    for level in LEVELS {
        let mut options = at(level);
        options.bindings = Some(super::pairs(&[("n", "int")]));
        let result = start(&compile(source, &options)).run(&[("n", 25_000.into())]);
        assert_eq!(result, Ok(Value::Tuple(vec![a.into(), b.into(), 75_000.into()])));
    }
}

fn memory_and_stack_run_out() {
    let source = "fn down(n) { n == 0 ? 0 : len([down(n - 1)]) }\nlen(\"a\" * size) + down(depth)";
    let build = compile(source, &binding(&[("size", "int"), ("depth", "int")]));
    let limited = |bytes| {
        let mut options = quiet();
        options.max_memory_bytes = Some(bytes);
        Session::new(bytes_of(&build), options)
    };
    let values = |size: i64, depth: i64| [("size", size.into()), ("depth", depth.into())];
    let mut session = limited(8 << 20).unwrap();
    assert_eq!(session.run(&values(1 << 20, 1000)), Ok(((1 << 20) + 1).into()));
    assert_eq!(session.run(&values(8 << 20, 0)), Err(SessionError::OutOfMemory));
    assert_eq!(session.run(&values(1, 0)), Err(SessionError::OutOfMemory), "it has stopped");
    assert_fails(limited(8 << 20).unwrap().run(&values(1, -1)), "stack overflow");
    assert_fails(limited(1), "cannot start");
}

fn host_functions_are_called_and_may_fail() {
    let source = "extern \"host\" { fn look_up(str key) list<int> }\nprint(key)\n\
                  try { return look_up(key) } catch why { return why }";
    let build = compile(source, &binding(&[("key", "str")]));
    assert_fails(Session::new(bytes_of(&build), quiet()), "needs the host function `look_up`");

    let (mut options, printed) =
        (SessionOptions::default(), Arc::new(Mutex::new(Vec::<u8>::new())));
    let sink = printed.clone();
    options.on_output(move |bytes, stream| {
        assert_eq!(stream, Stream::Stdout);
        sink.lock().unwrap().extend(bytes);
    });
    options.host("look_up", |arguments| match arguments {
        [Value::Str(key)] if key == "good" => Ok(Value::List(vec![7.into()])),
        [Value::Str(key)] if key == "odd" => Ok(7.into()),
        _ => Err("no such key".to_owned()),
    });
    let mut session = Session::new(bytes_of(&build), options).unwrap();
    let mut run = |key: &str| session.run(&[("key", key.into())]).unwrap();
    assert_eq!(run("good"), Value::List(vec![7.into()]));
    assert_eq!(run("bad"), "no such key".into());
    assert_eq!(run("odd"), "`look_up(…)` must be of the type list".into());
    assert_eq!(*printed.lock().unwrap(), b"good\nbad\nodd\n");
}
