//! Where a number or a string ends, and what it stands for.

use num_bigint::BigInt;

use crate::ast::{ExprKind, FloatType, IntType};

/// The parts of a number, as offsets from its start.
struct NumberShape {
    radix: u32,
    is_float: bool,
    /// False if a prefix or an exponent has no digit.
    complete: bool,
    digits_end: usize,
    end: usize,
}

fn number_shape(text: &str) -> NumberShape {
    let byte =
        |at: usize| text.as_bytes().get(at).map_or('\0', |byte| byte.to_ascii_lowercase() as char);
    let digits = |start: usize, radix: u32| {
        let mut at = start;
        while byte(at).is_digit(radix)
            || (at > start && byte(at) == '_' && byte(at + 1).is_digit(radix))
        {
            at += 1;
        }
        at
    };
    let radix = match (byte(0), byte(1)) {
        ('0', 'x') => 16,
        ('0', 'o') => 8,
        ('0', 'b') => 2,
        _ => 10,
    };
    let start = if radix == 10 { 0 } else { 2 };
    let whole_end = digits(start, radix);
    let mut complete = whole_end > start && !byte(whole_end).is_ascii_digit();
    let mut at = digits(whole_end, 10);
    if radix == 10 && byte(at) == '.' && byte(at + 1).is_ascii_digit() {
        at = digits(at + 1, 10);
    }
    if radix == 10 && byte(at) == 'e' && !byte(at + 1).is_ascii_alphabetic() {
        let exponent = at + 1 + usize::from(matches!(byte(at + 1), '+' | '-'));
        at = digits(exponent, 10);
        complete = at > exponent;
    }
    let letter = at + usize::from(byte(at) == '_');
    let has_suffix = matches!(byte(letter), 'i' | 'u' | 'f') && byte(letter + 1).is_ascii_digit();
    let end = if has_suffix { digits(letter + 1, 10) } else { at };
    NumberShape { radix, is_float: radix == 10 && at > whole_end, complete, digits_end: at, end }
}

pub(crate) fn number_length(text: &str) -> usize {
    number_shape(text).end
}

/// The value of a number token, or why it has none. `negated` tells that `-` stands before it.
pub(crate) fn number(text: &str, negated: bool) -> Result<ExprKind, String> {
    /// Reading decimal digits takes quadratic time.
    const MAX_DIGITS: usize = 100_000;
    let shape = number_shape(text);
    if text.len() > MAX_DIGITS {
        return Err(format!("a number may have at most {MAX_DIGITS} digits"));
    }
    let malformed = || format!("malformed number `{text}`");
    if !shape.complete {
        return Err(malformed());
    }
    let digits = text[if shape.radix == 10 { 0 } else { 2 }..shape.digits_end].replace('_', "");
    let suffix = text[shape.digits_end..].trim_start_matches('_').to_ascii_lowercase();
    let float_type = FloatType::named(&suffix).filter(|_| shape.radix == 10);
    if float_type.is_some() || (shape.is_float && suffix.is_empty()) {
        return digits
            .parse()
            .map(|value| ExprKind::Float(value, float_type))
            .map_err(|_| malformed());
    }
    let int_type = IntType::named(&suffix).filter(|_| !shape.is_float);
    if int_type.is_none() && !suffix.is_empty() {
        return Err(format!("`{suffix}` is not a suffix for this number"));
    }
    let value = BigInt::parse_bytes(digits.as_bytes(), shape.radix).ok_or_else(malformed)?;
    let signed = if negated { -&value } else { value.clone() };
    if int_type.is_some_and(|ty| !ty.holds(&signed)) {
        return Err(format!("{signed} does not fit its suffix `{suffix}`"));
    }
    Ok(ExprKind::Int(value, int_type))
}

/// The number of quotes that open the string which `text` starts with.
pub(crate) fn quote_length(text: &str) -> usize {
    if text.starts_with("\"\"\"") || text.starts_with("'''") { 3 } else { 1 }
}

/// The length, with its quotes, of the string that `text` starts with.
pub(crate) fn string_length(text: &str) -> Option<usize> {
    if quote_length(text) == 3 {
        return text[3..].find(&text[..3]).map(|at| at + 6);
    }
    let bytes = text.as_bytes();
    let mut at = 1;
    while *bytes.get(at)? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// The bytes that a string token stands for.
pub(crate) fn string(token: &str) -> Result<Vec<u8>, String> {
    let quotes = quote_length(token);
    unescape(&token[quotes..token.len() - quotes])
}

pub(crate) fn unescape(text: &str) -> Result<Vec<u8>, String> {
    let text = text.replace("\r\n", "\n");
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_str();
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.as_bytes());
        rest = &escape[decode_escape(escape, &mut bytes)?..];
    }
    bytes.extend(rest.as_bytes());
    Ok(bytes)
}

/// Decodes the escape that `text` starts with, after its backslash, and gives its length.
fn decode_escape(text: &str, bytes: &mut Vec<u8>) -> Result<usize, String> {
    let digits = |from: usize, most: usize, radix: u32| {
        let count = text[from..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
        (count, u32::from_str_radix(&text[from..from + count], radix).unwrap_or(0))
    };
    let Some(first) = text.chars().next() else {
        bytes.push(b'\\');
        return Ok(0);
    };
    let (character, length) = match first {
        'n' => ('\n', 1),
        't' => ('\t', 1),
        'r' => ('\r', 1),
        'a' => ('\x07', 1),
        'b' => ('\x08', 1),
        'f' => ('\x0c', 1),
        'v' => ('\x0b', 1),
        'e' => ('\x1b', 1),
        'x' if digits(1, 2, 16).0 == 2 => {
            bytes.push(digits(1, 2, 16).1 as u8);
            return Ok(3);
        }
        '0'..='7' => {
            let (count, value) = digits(0, 3, 8);
            bytes.push(value as u8);
            return Ok(count);
        }
        'u' if text.starts_with("u{") => {
            let (count, value) = digits(2, 6, 16);
            let closed = count > 0 && text[2 + count..].starts_with('}');
            let character = char::from_u32(value).filter(|_| closed);
            (character.ok_or("malformed escape: `\\u{...}` takes a code point in hex")?, count + 3)
        }
        other => (other, other.len_utf8()),
    };
    bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes());
    Ok(length)
}
