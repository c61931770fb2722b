//! The user's assembly is an import, so passes treat it as they treat a C function: it stays in
//! its place, and may read and write raw memory.

use crate::Import;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assembly {
    pub template: String,
    /// In LLVM's notation. Without them, the template is a whole function that C could call.
    pub constraints: Option<String>,
}

impl Assembly {
    const MODULE: &str = "<asm>";

    /// Its name is one word of the text form, whatever the template holds.
    pub fn import(&self) -> Import {
        let texts = [&self.template].into_iter().chain(&self.constraints);
        let name = texts.map(|text| format!("\"{}\"", escaped(text))).collect::<Vec<_>>().join("/");
        Import { module: Self::MODULE.into(), name: name.into() }
    }

    pub fn of(import: &Import) -> Option<Assembly> {
        if import.module != Self::MODULE {
            return None;
        }
        let mut texts = import.name.split('/').map(|text| unescaped(text.trim_matches('"')));
        Some(Assembly { template: texts.next()??, constraints: texts.next().flatten() })
    }
}

fn escaped(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' ' => "+".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"$%{}[]~&#.:-_".contains(&byte) => {
            char::from(byte).to_string()
        }
        _ => format!("\\{byte:02x}"),
    };
    text.bytes().map(escape).collect()
}

fn unescaped(word: &str) -> Option<String> {
    let spaced = word.replace('+', " ");
    let mut pieces = spaced.split('\\');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (code, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(code, 16).ok()?);
        bytes.extend(rest.as_bytes());
    }
    String::from_utf8(bytes).ok()
}
