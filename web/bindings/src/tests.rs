//! The exported functions, called with JavaScript values as the package calls them.

use js_sys::{Array, JSON, Reflect, Uint8Array, WebAssembly};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::utf16::{LineIndex, Position};
use crate::{check, compile};

const SQUARE: &str = "use std.core\nfn square(int x) int { x * x }\nprint(square(21))\n";

/// `options` is a JSON object. The entry is `main.ny`.
fn request(files: &[(&str, &str)], options: &str) -> JsValue {
    let request = JSON::parse(options).unwrap();
    let pair =
        |&(path, text): &(&str, &str)| Array::of2(&path.into(), &Uint8Array::from(text.as_bytes()));
    Reflect::set(&request, &"entry".into(), &"main.ny".into()).unwrap();
    Reflect::set(&request, &"files".into(), &files.iter().map(pair).collect::<Array>()).unwrap();
    request
}

/// Follows a path of properties, such as `diagnostics.0.code`.
fn get(value: &JsValue, path: &str) -> JsValue {
    path.split('.').fold(value.clone(), |value, key| Reflect::get(&value, &key.into()).unwrap())
}

fn wasm_of(reply: &JsValue) -> Vec<u8> {
    get(reply, "wasm").dyn_into::<Uint8Array>().unwrap().to_vec()
}

#[wasm_bindgen_test]
fn compile_gives_a_valid_module() {
    let reply = compile(request(&[("main.ny", SQUARE)], "{}")).unwrap();
    assert_eq!(get(&reply, "ok"), true);
    assert_eq!(get(&reply, "diagnostics.length"), 0);
    assert_eq!(WebAssembly::validate(&get(&reply, "wasm")), Ok(true));
}

#[wasm_bindgen_test]
fn check_gives_no_module() {
    let reply = check(request(&[("main.ny", SQUARE)], "{}")).unwrap();
    assert_eq!(get(&reply, "ok"), true);
    assert!(get(&reply, "wasm").is_undefined());
}

#[wasm_bindgen_test]
fn the_level_is_2_unless_given() {
    let wasm = |options| wasm_of(&compile(request(&[("main.ny", SQUARE)], options)).unwrap());
    assert_eq!(wasm("{}"), wasm(r#"{"optLevel": 2}"#));
    assert_ne!(wasm("{}"), wasm(r#"{"optLevel": 0}"#));
}

#[wasm_bindgen_test]
fn an_error_is_placed_in_its_own_file() {
    let files = [("main.ny", "use \"./helper.ny\"\n"), ("helper.ny", "\ndef a = [\"😀\", gone]\n")];
    let reply = compile(request(&files, "{}")).unwrap();
    assert_eq!(get(&reply, "ok"), false);
    assert!(get(&reply, "wasm").is_undefined());

    let diagnostic = get(&reply, "diagnostics.0");
    assert_eq!(get(&diagnostic, "severity"), "error");
    assert_eq!(get(&diagnostic, "file"), "helper.ny");
    assert_eq!(
        JSON::stringify(&get(&diagnostic, "range")).unwrap(),
        r#"{"start":{"offset":16,"line":2,"column":16},"end":{"offset":20,"line":2,"column":20}}"#
    );
}

#[wasm_bindgen_test]
fn a_missing_entry_is_a_diagnostic_with_no_place() {
    let reply = compile(request(&[], "{}")).unwrap();
    assert!(get(&reply, "diagnostics.0.message").as_string().unwrap().contains("main.ny"));
    assert!(get(&reply, "diagnostics.0.range").is_undefined());
}

#[wasm_bindgen_test]
fn a_malformed_request_is_an_error() {
    assert!(compile(JsValue::NULL).is_err());
    for options in [r#"{"optLevel": 4}"#, r#"{"ownership": "all"}"#, r#"{"safeMode": 1}"#] {
        assert!(compile(request(&[("main.ny", SQUARE)], options)).is_err(), "{options}");
    }
}

#[wasm_bindgen_test]
fn positions_count_utf16_units() {
    let at = |text: &[u8], byte| {
        let Position { offset, line, column } = LineIndex::new(text.to_vec()).position(byte);
        (offset, line, column)
    };
    assert_eq!(at(b"", 0), (0, 1, 1));
    assert_eq!(at("é😀x".as_bytes(), 6), (3, 1, 4));
    assert_eq!(at("\u{feff}😀\r\nx".as_bytes(), 9), (5, 2, 1));
    assert_eq!(at(b"\xff\xe2\x82x", 3), (2, 1, 3));
    assert_eq!(at(b"a\n", 99), (2, 2, 1));
}

#[wasm_bindgen_test]
fn the_package_has_the_version_of_the_compiler() {
    let manifest = JSON::parse(include_str!("../../package.json")).unwrap();
    assert_eq!(get(&manifest, "version"), nytrix::VERSION);
}
