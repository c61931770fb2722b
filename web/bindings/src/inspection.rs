//! What an editor asks about one place in a program, and the answer.

use nytrix::{Files, Location};
use serde::{Deserialize, Serialize};

use crate::utf16::{self, LineIndex, Range};

#[derive(Deserialize)]
pub struct Place {
    pub file: String,
    /// In UTF-16 code units.
    offset: usize,
}

impl Place {
    pub fn byte_offset(&self, files: &dyn Files) -> usize {
        utf16::byte_offset(&files.read(&self.file).unwrap_or_default(), self.offset)
    }
}

#[derive(Serialize)]
pub struct Inspection<'a> {
    hover: Option<Hover<'a>>,
    definition: Option<Definition<'a>>,
    completions: Vec<Completion<'a>>,
}

#[derive(Serialize)]
struct Hover<'a> {
    range: Range,
    signature: &'a str,
    docs: &'a str,
}

#[derive(Serialize)]
struct Definition<'a> {
    file: &'a str,
    range: Range,
}

#[derive(Serialize)]
struct Completion<'a> {
    name: &'a str,
    detail: &'a str,
}

impl<'a> Inspection<'a> {
    pub fn new(found: &'a nytrix::Inspection, files: &dyn Files) -> Self {
        let range = |at: &Location| {
            Some(LineIndex::new(files.read(&at.path).ok()?).range(at.bytes.clone()))
        };
        let hover = |it: &'a nytrix::Hover| {
            Some(Hover { range: range(&it.location)?, signature: &it.signature, docs: &it.docs })
        };
        let definition = |at: &'a Location| Some(Definition { file: &at.path, range: range(at)? });
        let completion =
            |it: &'a nytrix::Completion| Completion { name: &it.name, detail: &it.detail };
        Self {
            hover: found.hover.as_ref().and_then(hover),
            definition: found.definition.as_ref().and_then(definition),
            completions: found.completions.iter().map(completion).collect(),
        }
    }
}
