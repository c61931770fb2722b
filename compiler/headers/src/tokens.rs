//! The preprocessor's output as tokens, each of which is just its text.

use nytrix_base::SmolStr;

pub(crate) type Token = SmolStr;

const LONG_PUNCTUATORS: [&str; 23] = [
    "...", "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "*=",
    "/=", "%=", "+=", "-=", "&=", "^=", "|=", "##",
];

pub(crate) fn tokenize(line: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() {
        let (token, after) = rest.split_at(token_length(rest));
        tokens.push(Token::new(token));
        rest = after.trim_start();
    }
    tokens
}

pub(crate) fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| is_name_character(first) && !first.is_ascii_digit())
}

pub(crate) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

fn token_length(text: &str) -> usize {
    match text.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number_length(text.as_bytes()),
        [b'"' | b'\'', ..] => literal_length(text.as_bytes()),
        _ if is_name(text) => text.find(|it| !is_name_character(it)).unwrap_or(text.len()),
        _ => match LONG_PUNCTUATORS.iter().find(|long| text.starts_with(*long)) {
            Some(long) => long.len(),
            None => text.ceil_char_boundary(1),
        },
    }
}

fn number_length(text: &[u8]) -> usize {
    let continues = |pair: &&[u8]| match pair {
        [b'e' | b'E' | b'p' | b'P', b'+' | b'-'] => true,
        _ => pair[1].is_ascii_alphanumeric() || matches!(pair[1], b'.' | b'_'),
    };
    1 + text.windows(2).take_while(continues).count()
}

fn literal_length(text: &[u8]) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != text[0] {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len().min(at + 1)
}

/// How far `token` changes the depth of brackets.
fn depth_change(token: &str) -> isize {
    match token {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// Takes the bracket that `tokens` starts with, through its partner. Gives what is between them.
pub(crate) fn take_group<'t>(tokens: &mut &'t [Token]) -> &'t [Token] {
    let mut depth = 0;
    let close = tokens.iter().position(|token| {
        depth += depth_change(token);
        depth <= 0
    });
    let inside = tokens.get(1..close.unwrap_or(tokens.len())).unwrap_or_default();
    *tokens = close.map_or(&[], |close| &tokens[close + 1..]);
    inside
}

/// The parts between the commas that are in no brackets.
pub(crate) fn between_commas(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth += depth_change(token);
        depth == 0 && token == ","
    })
}

pub(crate) fn starts_with(tokens: &[Token], text: &str) -> bool {
    tokens.first().is_some_and(|first| first == text)
}
