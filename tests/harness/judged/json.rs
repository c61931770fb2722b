//! JSON, judged by `serde_json`: sound documents, and the same with damage.

use fastrand::Rng;
use serde_json::Value;

use super::{Quiz, hex, pick, require, text_of};
use crate::test::Verdict;

const DOCUMENTS: usize = 4000;
const BYTE_ORDER_MARK: &str = "\u{feff}";
const SPACES: [&str; 5] = [" ", "\t", "\n", "\r\n", "  "];
const STRING_PIECES: [&str; 14] = [
    "a",
    "key",
    " ",
    "é",
    "😀",
    "\x7f",
    "/",
    r#"\""#,
    r"\\",
    r"\/",
    r"\b\f\n\r\t",
    r"\u0000",
    r"\u20AC",
    r"\ud83d\ude00",
];
const DAMAGE: [&str; 16] =
    ["", "", ",", ":", "[", "]", "{", "}", "\"", "\\", "0", "-", ".", "e", "\n", "\u{c}"];

/// The longest token that a reader may refuse at its start, or as late as its end: `false`.
const LONGEST_WORD: usize = 5;

pub fn ask(rng: &mut Rng, quiz: &mut Quiz) {
    for _ in 0..DOCUMENTS {
        let sound = value(rng, 4);
        let damaged = damage(rng, &sound);
        for text in [sound, damaged] {
            if is_beyond_the_judge(&text) {
                continue;
            }
            let mark = pick(rng, &["", "", "", BYTE_ORDER_MARK]);
            let marked = format!("{mark}{text}");
            quiz.judge(&hex(&marked), format!("{marked:?}"), move |it| judge(&text, mark, it));
        }
    }
}

/// RFC 8259 lets a reader choose what to do with half a surrogate pair, or a number beyond floats.
fn is_beyond_the_judge(text: &str) -> bool {
    let complaint = serde_json::from_str::<Value>(text).err().map(|error| error.to_string());
    let choices = ["surrogate", "end of hex escape", "out of range"];
    complaint.is_some_and(|complaint| choices.iter().any(|choice| complaint.contains(choice)))
}

fn judge(text: &str, mark: &str, answer: &str) -> Verdict {
    let error = match serde_json::from_str::<Value>(text) {
        Ok(expected) => {
            let is_right = serde_json::from_str(answer).is_ok_and(|found| same(&expected, &found));
            return require(is_right, &expected.to_string());
        }
        Err(error) => error,
    };
    let offset =
        answer.strip_prefix("error ").and_then(|rest| rest.split(' ').next()?.parse().ok());
    let offset = offset.and_then(|offset: usize| offset.checked_sub(mark.len()));
    let before = offset.and_then(|offset| text.get(..offset)).ok_or(error.to_string())?;
    let through = before.len() + LONGEST_WORD;
    let is_placed = could_go_on(before.as_bytes())
        && text.as_bytes().get(..through).is_none_or(|start| !could_go_on(start));
    require(is_placed && answer.ends_with(&place_after(before, text)), &error.to_string())
}

fn could_go_on(start: &[u8]) -> bool {
    serde_json::from_slice::<Value>(start).err().is_none_or(|error| error.is_eof())
}

fn place_after(before: &str, text: &str) -> String {
    let splits_a_pair = before.ends_with('\r') && text[before.len()..].starts_with('\n');
    let before = if splits_a_pair { &before[..before.len() - 1] } else { before };
    let lines = before.replace("\r\n", "\n").replace('\r', "\n");
    let column = lines.chars().rev().take_while(|&it| it != '\n').count() + 1;
    format!(" at line {}, column {column}", lines.matches('\n').count() + 1)
}

/// `serde_json` may round a float wrongly in its last bits. The test of floats is exact.
fn same(expected: &Value, found: &Value) -> bool {
    match (expected, found) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() => {
            let [a, b] = [a, b].map(|number| number.as_f64().unwrap());
            (a - b).abs() <= a.abs() * 1e-15
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| same(a, b))
        }
        _ => expected == found,
    }
}

fn value(rng: &mut Rng, depth: u32) -> String {
    let bare = match rng.u8(..if depth == 0 { 3 } else { 7 }) {
        0 => pick(rng, &["true", "false", "null"]).to_owned(),
        1 => number(rng),
        2 => string(rng),
        3 | 4 => format!("[{}]", several(rng, |rng| value(rng, depth - 1))),
        _ => format!("{{{}}}", several(rng, |rng| member(rng, depth - 1))),
    };
    text_of(rng, &SPACES, 1) + &bare + &text_of(rng, &SPACES, 1)
}

fn member(rng: &mut Rng, depth: u32) -> String {
    format!("{}{}:{}", string(rng), text_of(rng, &SPACES, 1), value(rng, depth))
}

fn several(rng: &mut Rng, one: impl Fn(&mut Rng) -> String) -> String {
    (0..rng.usize(..4)).map(|_| one(rng)).collect::<Vec<_>>().join(",")
}

fn number(rng: &mut Rng) -> String {
    let mut text = format!("{}{}", pick(rng, &["", "-"]), rng.u64(..) >> rng.u32(..64));
    if rng.u8(..3) == 0 {
        text += &format!(".{:03}", rng.u32(..) >> rng.u32(..32));
    }
    if rng.u8(..3) == 0 {
        text += &format!("{}{}", pick(rng, &["e", "E+", "e-", "e0"]), rng.u8(..));
    }
    text
}

fn string(rng: &mut Rng) -> String {
    format!("\"{}\"", text_of(rng, &STRING_PIECES, 3))
}

/// Cuts the text short, or adds, drops or replaces one character.
fn damage(rng: &mut Rng, text: &str) -> String {
    let at = rng.usize(..=text.chars().count());
    let dropped = pick(rng, &[0, 0, 1, 1, text.len()]);
    let start: String = text.chars().take(at).collect();
    start + pick(rng, &DAMAGE) + &text.chars().skip(at + dropped).collect::<String>()
}
