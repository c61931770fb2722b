//! The target whose input is NYIR as text.

use nytrix_nyir::{text, verify};

/// Any module that parses can be verified. A valid one prints as text that gives it back.
pub fn nyir(input: &[u8]) {
    let Ok(module) = text::parse(&String::from_utf8_lossy(input)) else { return };
    if !verify(&module).is_empty() {
        return;
    }
    let printed = text::print(&module);
    let again = text::parse(&printed).unwrap_or_else(|error| panic!("{error} of:\n{printed}"));
    assert_eq!(verify(&again), [], "{printed}");
    assert_eq!(text::print(&again), printed);
}
