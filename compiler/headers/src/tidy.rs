//! Rewrites the extensions of gcc and clang into the few forms that the parser reads.

use crate::attributes;
use crate::tokens::{Token, between_commas, starts_with, take_group};

pub(crate) const ATTRIBUTE: &str = "__attribute__";

pub(crate) fn tidy(mut rest: &[Token]) -> Vec<Token> {
    let mut tidied = Vec::with_capacity(rest.len());
    while let Some(token) = rest.split_off_first() {
        let has_group = starts_with(rest, "(");
        match token.as_str() {
            ATTRIBUTE | "__attribute" if has_group => {
                let list = take_group(&mut take_group(&mut rest));
                for attribute in between_commas(list) {
                    if attribute.first().is_some_and(|name| attributes::matters(name)) {
                        push_attribute(&mut tidied, attribute);
                    }
                }
            }
            "_Alignas" | "alignas" if has_group => {
                let operand = take_group(&mut rest);
                push_attribute(&mut tidied, &call(attributes::ALIGNAS, operand));
            }
            "_Static_assert" | "static_assert" if has_group => _ = take_group(&mut rest),
            "__extension__" | "__thread" | "_Nullable_result" | "__fastcall" | "__stdcall"
            | "__cdecl" => {}
            // The parser has no 128-bit integers. They are skipped whatever their sign.
            "__int128" => {
                tidied.pop_if(|last| is_sign(last));
                if rest.first().is_some_and(|next| is_sign(next)) {
                    rest = &rest[1..];
                }
                tidied.push(Token::new_static("__int128_t"));
            }
            _ => tidied.push(token.clone()),
        }
    }
    tidied
}

fn is_sign(token: &str) -> bool {
    matches!(token, "unsigned" | "signed" | "__signed" | "__signed__")
}

fn call(name: &str, arguments: &[Token]) -> Vec<Token> {
    [&[name.into(), "(".into()], arguments, &[")".into()]].concat()
}

fn push_attribute(tidied: &mut Vec<Token>, attribute: &[Token]) {
    tidied.extend([ATTRIBUTE, "(", "("].map(Token::new_static));
    tidied.extend_from_slice(attribute);
    tidied.extend([")", ")"].map(Token::new_static));
}
