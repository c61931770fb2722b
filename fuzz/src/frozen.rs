//! The target whose input is a frozen module, in the format of `docs/frozen-modules.md`.

use nytrix::{Compiler, Frozen, Target};
use nytrix_base::FROZEN_MARK;

use super::{assert_no_internal_error, verifying};

const START: &[u8] = b"\x89NYM\r\n\x1a\n\x01\0\0\0";
/// The start, the size of the body and its checksum.
const HEADER_BYTES: usize = 20;

/// A module is refused or compiled. Its size and checksum are made true first, or no change would
/// get past them. An input without the mark is taken as the NYIR of a module, since a change to the
/// length of a line would spoil all that follows it in the file.
pub fn frozen(input: &[u8]) {
    _ = Frozen::from_bytes(input);
    let bytes = match input.get(HEADER_BYTES..) {
        Some(body) if input.starts_with(FROZEN_MARK) => with_header(body),
        _ => with_header(&body_around(&as_a_program(&String::from_utf8_lossy(input)))),
    };
    let Ok(module) = Frozen::from_bytes(&bytes) else { return };
    for target in module.targets().into_iter().filter(|target| !target.is_native()) {
        let build = Compiler::new().compile_frozen(&module, &verifying(target, input.len()));
        assert_eq!(build.program.is_none(), build.has_errors());
        assert_no_internal_error(&build.diagnostics);
    }
}

fn with_header(body: &[u8]) -> Vec<u8> {
    let words = [body.len() as u32, crc32fast::hash(body)].map(u32::to_le_bytes);
    [START, words.as_flattened(), body].concat()
}

/// The seeds are functions that nothing calls, which the linker would drop, and declarations.
fn as_a_program(nyir: &str) -> String {
    let mut program = "fn @<start>() -> i32 {\nb0:\nreturn 0:i32\n}\n".to_owned();
    for line in nyir.lines() {
        program += &match line.strip_prefix("fn @").and_then(|rest| rest.split_once('(')) {
            Some((name, rest)) if rest.contains('{') => format!("export {name} @{name}\n{line}\n"),
            Some((name, _)) => format!("{line} import host {name}\n"),
            None => format!("{line}\n"),
        };
    }
    program
}

/// A module for wasm32 that has this NYIR, as one long line, and nothing else.
fn body_around(nyir: &str) -> Vec<u8> {
    const EMPTY: u8 = 0;
    const TARGET: u8 = 1;
    const NYIR: u8 = 2;
    let texts = ["", Target::Wasm32.name(), nyir];
    let mut body = vec![texts.len() as u8];
    for text in texts {
        push_number(&mut body, text.len());
        body.extend(text.as_bytes());
    }
    // No options. One target, which is not refused. Its one form, with one line.
    body.extend([0, 1, TARGET, EMPTY, 1, 1, NYIR]);
    // The form's six other lists, and its tables.
    body.extend([0, 0, 0, 0, 0, 0, EMPTY]);
    body
}

fn push_number(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}
