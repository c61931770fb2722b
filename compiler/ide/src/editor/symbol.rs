//! What a name stands for, as plain data that outlives a check.

use std::collections::HashSet;

use nytrix_base::{Span, path};
use nytrix_sema::{FunctionId, Meaning, RecordKind, Role, Sema, Subject};

use super::Place;
use crate::describe;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SymbolKind {
    Module,
    Type,
    Struct,
    Enum,
    Variant,
    Trait,
    Function,
    Method,
    Field,
    Parameter,
    Local,
    Global,
    #[default]
    Other,
}

#[derive(Clone, Debug, Default)]
pub struct Symbol {
    pub kind: SymbolKind,
    /// As its declaration spells it.
    pub name: String,
    /// Empty if there is nothing to show.
    pub signature: String,
    pub docs: String,
    pub declaration: Option<Place>,
    pub in_library: bool,
    /// Whether it is also found by its name where the source does not say so.
    pub(super) has_fixed_name: bool,
    /// If it can be called: the name of each parameter, and how it is written.
    pub(super) parameters: Option<Vec<(String, String)>>,
}

pub(super) struct Describer {
    parameters: HashSet<Span>,
}

impl Describer {
    pub fn new(sema: &Sema) -> Self {
        let functions = sema.functions.values().filter(|function| !function.is_library());
        let parameters = functions.flat_map(|function| &function.syntax.parameters);
        Self { parameters: parameters.map(|parameter| parameter.name.span).collect() }
    }

    pub fn describe(&self, sema: &mut Sema, meaning: Meaning) -> Symbol {
        match meaning {
            Meaning::Subject(subject) => self.subject(sema, subject),
            Meaning::Trait(span) => {
                let signature = format!("trait {}", sema.sources.text(span));
                Symbol { signature, ..declared(sema, SymbolKind::Trait, span) }
            }
            Meaning::TraitFunction(span) => declared(sema, SymbolKind::Method, span),
            Meaning::Module(file) => Symbol {
                name: path::stem(&sema.sources.file(file).name).to_owned(),
                ..declared(sema, SymbolKind::Module, Span::new(file, 0..0))
            },
            Meaning::BuiltinType => Symbol { kind: SymbolKind::Type, ..Symbol::default() },
            Meaning::Undeclared => Symbol::default(),
        }
    }

    fn subject(&self, sema: &mut Sema, subject: Subject) -> Symbol {
        let span = describe::declaration(sema, subject);
        let (kind, parameters) = match subject {
            Subject::Local(_) if self.parameters.contains(&span) => (SymbolKind::Parameter, None),
            Subject::Local(_) => (SymbolKind::Local, None),
            Subject::Global(_) => (SymbolKind::Global, None),
            Subject::Field(_) => (SymbolKind::Field, None),
            Subject::Function(id) => {
                let names =
                    sema.functions[id].syntax.parameters.iter().map(|it| it.name.to_string());
                (function_kind(sema, id), Some(names.zip(describe::parameters(sema, id)).collect()))
            }
            Subject::Variant(id, index) => (SymbolKind::Variant, Some(fields(sema, id, index))),
            Subject::Record(id) => match sema.records[id].kind {
                RecordKind::Struct | RecordKind::Layout => {
                    (SymbolKind::Struct, Some(fields(sema, id, 0)))
                }
                RecordKind::Union | RecordKind::Constants => (SymbolKind::Enum, None),
                RecordKind::Brand => (SymbolKind::Type, None),
            },
        };
        Symbol {
            signature: describe::signature(sema, subject),
            docs: describe::docs(sema, subject),
            has_fixed_name: matches!(subject, Subject::Function(id) if has_fixed_name(sema, id)),
            parameters,
            ..declared(sema, kind, span)
        }
    }
}

/// A dotted name is declared by its last word.
fn declared(sema: &Sema, kind: SymbolKind, span: Span) -> Symbol {
    let name = sema.sources.text(span).rsplit('.').next().unwrap_or("").trim_start();
    let file = sema.sources.file(span.file).name.clone();
    let end = span.end as usize;
    Symbol {
        kind,
        name: name.to_owned(),
        declaration: Some(Place { file, start: end - name.len(), end }),
        in_library: span.file.is_library(),
        ..Symbol::default()
    }
}

fn function_kind(sema: &Sema, id: FunctionId) -> SymbolKind {
    if sema.functions[id].is_method() { SymbolKind::Method } else { SymbolKind::Function }
}

fn has_fixed_name(sema: &Sema, id: FunctionId) -> bool {
    let function = &sema.functions[id];
    let is_own_symbol =
        matches!(function.role, Role::Extern(_)) && function.symbol() == function.name;
    // The language itself looks for these.
    is_own_symbol || matches!(function.syntax.name.text.as_str(), "main" | "close" | "_text")
}

fn fields(sema: &mut Sema, id: nytrix_sema::RecordId, variant: usize) -> Vec<(String, String)> {
    let variants = sema.variants(id);
    let written = |field: &nytrix_sema::Field| {
        (field.name.to_string(), format!("{} {}", sema.type_name(field.ty), field.name))
    };
    variants[variant].fields.iter().map(written).collect()
}
