//! Changes text by whole words and lines. Most changes to single bytes end in a syntax error, and
//! never reach the later stages.

use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzzer_mutate};

const EDGES: [&str; 8] = ["0", "1", "2", "64", "255", "65536", "4294967295", "9223372036854775807"];

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    let mut rng = Rng::with_seed(seed.into());
    let text = str::from_utf8(&data[..size]).ok().filter(|text| !text.is_empty());
    let changed = text.and_then(|text| match rng.u8(..8) {
        0..3 => with_another_word(text, &mut rng),
        3..5 => Some(with_other_lines(text, &mut rng)),
        _ => None,
    });
    match changed.filter(|changed| changed.len() <= room) {
        Some(changed) => {
            data[..changed.len()].copy_from_slice(changed.as_bytes());
            changed.len()
        }
        None => fuzzer_mutate(data, size, room),
    }
});

/// Puts a number for a number, or another word of the text for a word.
fn with_another_word(text: &str, rng: &mut Rng) -> Option<String> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut parts: Vec<_> =
        text.as_bytes().chunk_by(|a, b| is_in_word(a) && is_in_word(b)).collect();
    let words: Vec<_> = (0..parts.len()).filter(|&at| is_in_word(&parts[at][0])).collect();
    let (changed, other) = (*rng.choice(&words)?, *rng.choice(&words)?);
    let is_number = parts[changed][0].is_ascii_digit();
    parts[changed] = if is_number { rng.choice(EDGES)?.as_bytes() } else { parts[other] };
    String::from_utf8(parts.concat()).ok()
}

/// Drops a line, repeats it elsewhere, or swaps it with another.
fn with_other_lines(text: &str, rng: &mut Rng) -> String {
    let mut lines: Vec<_> = text.split('\n').collect();
    let (line, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
    match rng.u8(..3) {
        0 => _ = lines.remove(line),
        1 => lines.insert(other, lines[line]),
        _ => lines.swap(line, other),
    }
    lines.join("\n")
}
