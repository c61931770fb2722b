//! Regular expressions, judged by the `regex` crate. Both prefer the leftmost match, and then the
//! earlier alternative. They differ on loops whose body can be empty, so none is generated.

use fastrand::Rng;
use regex::{Captures, Regex};

use super::{Quiz, hex, pick, text_of};

const PATTERNS: usize = 1200;
const TEXTS_FOR_EACH: usize = 4;
const LETTERS: [&str; 11] = ["a", "a", "a", "b", "b", "A", "1", " ", "\n", "é", "😀"];

/// An alternative that never matches, at such a cost that the matcher starts to remember failures.
const COSTLY_MISS: &str = r"(?:|){11}[\s\S]*\x00|";

/// Each as Nytrix writes it, and as the crate does.
const CLASSES: [(&str, &str); 13] = [
    ("a", "(?-u:a)"),
    ("a", "(?-u:a)"),
    ("b", "(?-u:b)"),
    ("A", "(?-u:A)"),
    ("é", "(?-i:é)"),
    (".", "(?-i:.)"),
    ("[ab]", "(?-u:[ab])"),
    ("[^1é]", "(?-i:[^1é])"),
    (r"[\dà-😀]", "(?-i:[0-9à-😀])"),
    (r"\w", r"(?-u:\w)"),
    (r"\W", "(?-i:[^0-9A-Za-z_])"),
    (r"\s", r"(?-u:\s)"),
    (r"\D", "(?-i:[^0-9])"),
];
const PLACES: [(&str, &str); 5] =
    [("^", "^"), (r"\A", r"\A"), (r"\Z", r"\z"), (r"\b", r"(?-u:\b)"), ("$", "$")];
const OPTIONAL: [&str; 4] = ["*", "*", "?", "{0,2}"];
const REQUIRED: [&str; 5] = ["+", "+", "{2}", "{2,}", "{1,3}"];

#[derive(Default)]
struct Pattern {
    ours: String,
    theirs: String,
    is_multiline: bool,
}

pub fn ask(rng: &mut Rng, quiz: &mut Quiz) {
    for _ in 0..PATTERNS {
        let flags = pick(rng, &["", "", "(?i)", "(?m)", "(?s)", "(?ims)"]);
        let mut pattern = Pattern { is_multiline: flags.contains('m'), ..Pattern::default() };
        pattern.choice(rng, 3, false);
        let Pattern { ours, theirs, .. } = pattern;
        let anywhere = Regex::new(&format!("{flags}{theirs}")).unwrap();
        let whole = Regex::new(&format!(r"{flags}\A(?:{theirs})\z")).unwrap();
        for turn in 0..TEXTS_FOR_EACH {
            let text = text_of(rng, &LETTERS, if turn < 2 { 5 } else { 20 });
            let ours = format!("{flags}{}{ours}", if turn % 2 == 0 { "" } else { COSTLY_MISS });
            let first = whole.captures(&text).map_or("none".to_owned(), |it| spans(&it, &text));
            let expected = [vec![first], all_spans(&anywhere, &text)].concat().join(" ");
            let question = format!("{} {}", hex(&ours), hex(&text));
            quiz.expect(&question, format!("{ours} on {text:?}"), expected);
        }
    }
}

/// After an empty match the search moves on by one code point.
fn all_spans(regex: &Regex, text: &str) -> Vec<String> {
    let mut found = Vec::new();
    let mut from = 0;
    while from <= text.len()
        && let Some(groups) = regex.captures_at(text, from)
    {
        let whole = groups.get_match();
        let width = text[whole.start()..].chars().next().map_or(1, char::len_utf8);
        from = whole.end().max(whole.start() + width);
        found.push(spans(&groups, text));
    }
    found
}

fn spans(groups: &Captures, text: &str) -> String {
    let position = |offset: usize| text[..offset].chars().count();
    let spans = groups.iter().map(|group| match group {
        Some(group) => format!("{}:{}", position(group.start()), position(group.end())),
        None => "-1:-1".to_owned(),
    });
    spans.collect::<Vec<_>>().join(",")
}

impl Pattern {
    fn write(&mut self, (ours, theirs): (&str, &str)) {
        self.ours += ours;
        self.theirs += theirs;
    }

    fn write_both(&mut self, text: &str) {
        self.write((text, text));
    }

    fn choice(&mut self, rng: &mut Rng, depth: u32, must_consume: bool) {
        for option in 0..pick(rng, &[1, 1, 2, 3]) {
            if option > 0 {
                self.write_both("|");
            }
            let length = rng.usize(usize::from(must_consume)..=3);
            let consuming = must_consume.then(|| rng.usize(..length));
            for index in 0..length {
                self.term(rng, depth, consuming == Some(index));
            }
        }
    }

    fn term(&mut self, rng: &mut Rng, depth: u32, must_consume: bool) {
        if !must_consume && rng.u8(..8) == 0 {
            // Without `(?m)`, only our `$` also matches before a last line feed.
            return self.write(pick(rng, &PLACES[..if self.is_multiline { 5 } else { 4 }]));
        }
        let repeats = rng.bool();
        if depth > 0 && rng.u8(..3) == 0 {
            self.write_both(pick(rng, &["(", "(", "(?:"]));
            self.choice(rng, depth - 1, must_consume || repeats);
            self.write_both(")");
        } else {
            self.write(pick(rng, &CLASSES));
        }
        if repeats {
            let counts = if must_consume || rng.bool() { &REQUIRED[..] } else { &OPTIONAL };
            self.write_both(pick(rng, counts));
            self.write_both(pick(rng, &["", "", "?"]));
        }
    }
}
