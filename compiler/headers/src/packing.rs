//! The pragmas that move the members of structs.

use crate::macros::{Form, Macros};
use crate::tokens::{Token, between_commas, is_name, take_group, tokenize};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Packing {
    #[default]
    Natural,
    /// No member is aligned to more bytes than this.
    AtMost(u64),
    Unknown,
}

#[derive(Default)]
pub(crate) struct Pragmas {
    packing: Packing,
    /// What each `push` saved, with its label.
    saved: Vec<(Option<Token>, Packing)>,
    /// Whether one that is not understood has been met.
    is_lost: bool,
    /// gcc reads `pack(push, NAME)` as a label, but clang and the Windows compilers expand it.
    pub expands_names: bool,
}

impl Pragmas {
    pub fn packing(&self) -> Packing {
        if self.is_lost { Packing::Unknown } else { self.packing }
    }

    pub fn apply(&mut self, line: &str, macros: &Macros) {
        let tokens = tokenize(line);
        match tokens.get(2).map(Token::as_str) {
            Some("pack") => {
                self.is_lost |= self.pack(take_group(&mut &tokens[3..]), macros).is_none()
            }
            Some("scalar_storage_order" | "ms_struct" | "options" | "align") => self.is_lost = true,
            _ => {}
        }
    }

    fn pack(&mut self, arguments: &[Token], macros: &Macros) -> Option<()> {
        let (mut action, mut label, mut packing) = (None, None, None);
        for argument in between_commas(arguments) {
            match argument {
                [] => packing = Some(Packing::Natural),
                [word] if matches!(word.as_str(), "push" | "pop" | "show") => action = Some(word),
                [name] if macros.form(name) == Some(Form::Object) => {
                    let value = macros.expand(name).filter(|_| self.expands_names);
                    packing =
                        Some(value.map_or(Packing::Unknown, |value| at_most(&value.concat())));
                }
                [name] if is_name(name) => label = Some(name.clone()),
                [number] => packing = Some(at_most(number)),
                _ => return None,
            }
        }
        match action.map(Token::as_str) {
            Some("push") => self.saved.push((label, self.packing)),
            Some("pop") => {
                let is_wanted = |(own, _): &(Option<Token>, _)| label.is_none() || *own == label;
                let position = self.saved.iter().rposition(is_wanted)?;
                self.packing = self.saved[position].1;
                self.saved.truncate(position);
            }
            _ if label.is_some() => return None,
            _ => {}
        }
        self.packing = packing.unwrap_or(self.packing);
        Some(())
    }
}

fn at_most(bytes: &str) -> Packing {
    match bytes.parse() {
        Ok(0) => Packing::Natural,
        Ok(bytes @ (1 | 2 | 4 | 8 | 16)) => Packing::AtMost(bytes),
        _ => Packing::Unknown,
    }
}
