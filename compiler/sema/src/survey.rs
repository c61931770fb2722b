//! What every name of a program means. The checker notes each as it resolves it, so references and
//! renaming agree with the compiler. Without the feature `editor`, the notes compile to nothing.

use nytrix_base::{FileId, Span};
use nytrix_syntax::ast::{Expr, ExprKind, ImportTail, Name, StepKind};
use rustc_hash::FxHashMap;

use crate::entities::Entity;
use crate::modules::ModuleId;
use crate::tree::FieldRef;
use crate::{LocalId, RecordId, Sema, Subject, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Subject(Subject),
    /// Each with the span of its name, where it is declared.
    Trait(Span),
    TraitFunction(Span),
    Module(FileId),
    /// A type that has no declaration.
    BuiltinType,
    /// Anything else that has none: a built-in form, or the key in `dict.key`.
    Undeclared,
}

#[derive(Default)]
pub(crate) struct Notes {
    names: Vec<(Name, Meaning)>,
    /// Keyword arguments, each with the span of the name of what is called.
    keywords: Vec<(Name, Span)>,
}

impl Sema<'_> {
    /// Checks the program, broken or not, and gives the names that are written in the user's files.
    /// One whose meaning is chosen at run time comes once for each thing that it may be.
    pub fn survey(&mut self, entry: &str) -> Vec<(Span, Meaning)> {
        self.notes = Some(Notes::default());
        // A probe that can find nothing still has the checker go on after errors.
        self.probe(entry, entry, u32::MAX);
        self.note_declarations();
        for module in self.program_modules() {
            self.note_imports_and_exports(module);
        }
        self.note_keywords();
        let names = self.notes.take().unwrap_or_default().names;
        names.iter().flat_map(|(name, it)| self.written_parts(name, self.settled(*it))).collect()
    }

    /// A local `fn` is a local first, and becomes a function after its name is noted.
    fn settled(&self, meaning: Meaning) -> Meaning {
        match meaning {
            Meaning::Subject(Subject::Local(id))
                if let Some(function) = self.locals[id].function =>
            {
                Meaning::Subject(Subject::Function(function))
            }
            _ => meaning,
        }
    }

    #[inline(always)]
    pub(crate) fn is_surveying(&self) -> bool {
        cfg!(feature = "editor") && self.notes.is_some()
    }

    #[inline(always)]
    pub(crate) fn note(&mut self, name: &Name, meaning: impl FnOnce(&mut Self) -> Meaning) {
        if self.is_surveying() && !name.span.file.is_library() {
            let note = (name.clone(), meaning(self));
            self.notes.get_or_insert_default().names.push(note);
        }
    }

    #[inline(always)]
    pub(crate) fn note_subject(&mut self, name: &Name, subject: Subject) {
        self.note(name, |_| Meaning::Subject(subject));
    }

    #[inline(always)]
    pub(crate) fn note_entity(&mut self, name: &Name, entity: Entity) {
        self.note(name, |sema| match (entity, Subject::of(entity)) {
            (_, Some(subject)) => Meaning::Subject(subject),
            (Entity::TraitFunction(index), _) => {
                let mut declared = sema.traits[index].functions.iter().map(|it| &it.name);
                let found = declared.find(|declared| declared.text == name.text);
                found.map_or(Meaning::Undeclared, |found| Meaning::TraitFunction(found.span))
            }
            (Entity::Trait(_), _) => Meaning::Trait(sema.span_of(entity)),
            _ => Meaning::Undeclared,
        });
    }

    #[inline(always)]
    pub(crate) fn note_type(&mut self, name: &Name, ty: Type) {
        self.note(name, |_| match record_of(ty).filter(|_| name.text != "self") {
            Some(record) => Meaning::Subject(Subject::Record(record)),
            None => Meaning::BuiltinType,
        });
    }

    #[inline(always)]
    pub(crate) fn note_module(&mut self, name: &Name, module: ModuleId) {
        self.note(name, |sema| Meaning::Module(sema.modules[module].file));
    }

    /// `Variant`, `Enum.Variant(a, b)` or `module.Enum.Variant`.
    #[inline(always)]
    pub(crate) fn note_pattern(&mut self, pattern: &Expr, record: RecordId, variant: usize) {
        if !self.is_surveying() {
            return;
        }
        let (base, steps) = match &pattern.kind {
            ExprKind::Postfix(base, steps) => (&**base, &steps[..]),
            _ => (pattern, &[][..]),
        };
        let members = steps.iter().filter_map(|step| match &step.kind {
            StepKind::Member(member) => Some(&member.name),
            _ => None,
        });
        let mut meaning = Meaning::Subject(Subject::Variant(record, variant));
        for name in base.as_name().into_iter().chain(members).rev() {
            self.note(name, |_| meaning);
            meaning = self.qualifier_of(meaning);
        }
    }

    #[inline(always)]
    pub(crate) fn note_keyword(&mut self, keyword: &Name, callee: Span) {
        if self.is_surveying() && !keyword.span.file.is_library() {
            self.notes.get_or_insert_default().keywords.push((keyword.clone(), callee));
        }
    }

    fn note_declarations(&mut self) {
        for id in self.functions.keys() {
            let name = self.functions[id].syntax.name.clone();
            if !matches!(name.text.as_str(), "fn" | "lambda") {
                self.note_subject(&name, Subject::Function(id));
            }
        }
        for id in self.globals.keys() {
            self.note_subject(&self.globals[id].name.clone(), Subject::Global(id));
        }
        for record in self.records.keys() {
            if !self.records[record].span.file.is_library() {
                self.note_record(record);
            }
        }
        for index in 0..self.traits.len() {
            self.note_entity(&self.traits[index].name.clone(), Entity::Trait(index));
            for function in self.traits[index].functions.clone() {
                self.note_entity(&function.name, Entity::TraitFunction(index));
            }
        }
    }

    fn note_record(&mut self, record: RecordId) {
        let name =
            Name { text: self.records[record].name.clone(), span: self.records[record].span };
        self.note_subject(&name, Subject::Record(record));
        for (variant, declared) in self.variants(record).iter().enumerate() {
            if self.records[record].enumeration.is_some() {
                let name = Name { text: declared.name.clone(), span: declared.span };
                self.note_subject(&name, Subject::Variant(record, variant));
            }
            for (index, field) in declared.fields.iter().enumerate() {
                let name = Name { text: field.name.clone(), span: field.span };
                self.note_subject(&name, Subject::Field(FieldRef { record, variant, index }));
            }
        }
    }

    fn note_imports_and_exports(&mut self, module: ModuleId) {
        for index in 0..self.modules[module].imports.len() {
            let import = &self.modules[module].imports[index];
            let (syntax, Some(target)) = (import.syntax.clone(), import.target) else { continue };
            self.note_module(&syntax.module, target);
            match &syntax.tail {
                ImportTail::Alias(alias) => self.note_module(alias, target),
                ImportTail::Items(items) => {
                    for (item, here) in items {
                        if let Some(entity) = self.member_of(target, &item.text, module) {
                            self.note_entity(item, entity);
                            self.note_entity(here, entity);
                        }
                    }
                }
                ImportTail::Plain | ImportTail::Star => {}
            }
        }
        for export in self.modules[module].exports.clone().unwrap_or_default() {
            if let Ok(entity) = self.lookup(module, &export.name.text) {
                self.note_entity(&export.name, entity);
            } else if let Some(child) = self.find_alias(module, &export.name.text) {
                self.note_module(&export.name, child);
            }
        }
    }

    /// A keyword names a parameter of a function, or a field of what it constructs.
    fn note_keywords(&mut self) {
        let named = self.locals.iter().filter(|(_, local)| !local.name.is_empty());
        let locals: FxHashMap<Span, LocalId> = named.map(|(id, local)| (local.span, id)).collect();
        let mut slots = FxHashMap::default();
        for function in self.functions.values() {
            for parameter in &function.syntax.parameters {
                if let Some(&local) = locals.get(&parameter.name.span) {
                    let key = (function.span(), parameter.name.text.clone());
                    slots.insert(key, Subject::Local(local));
                }
            }
        }
        for (record, declared) in self.records.iter() {
            for (variant, of) in declared.variants.iter().flat_map(|all| all.iter().enumerate()) {
                for (index, field) in of.fields.iter().enumerate() {
                    let subject = Subject::Field(FieldRef { record, variant, index });
                    slots.insert((of.span, field.name.clone()), subject);
                }
            }
        }
        for (keyword, callee) in std::mem::take(&mut self.notes.get_or_insert_default().keywords) {
            let slot = slots.get(&(callee, keyword.text.clone()));
            self.note(&keyword, |_| slot.map_or(Meaning::Undeclared, |&it| Meaning::Subject(it)));
        }
    }

    /// Each word of a dotted name. There are none if a template or the compiler made the name up.
    fn written_parts(&self, name: &Name, meaning: Meaning) -> Vec<(Span, Meaning)> {
        let written = self.sources.text(name.span);
        if matches!(meaning, Meaning::Module(_)) && written.starts_with(['"', '\'']) {
            return vec![(name.span, meaning)];
        }
        let (mut parts, mut end, mut meaning) = (Vec::new(), name.span.end, meaning);
        for (word, wanted) in written.rsplit('.').zip(name.text.rsplit('.')) {
            if word.trim() != wanted {
                break;
            }
            let start = end - word.trim_start().len() as u32;
            parts.push((Span { start, end: start + wanted.len() as u32, ..name.span }, meaning));
            end = end.saturating_sub(word.len() as u32 + 1);
            meaning = self.qualifier_of(meaning);
        }
        parts
    }

    /// What stands before the dot, in a dotted name with this meaning.
    fn qualifier_of(&self, meaning: Meaning) -> Meaning {
        let record = |record| Meaning::Subject(Subject::Record(record));
        match meaning {
            Meaning::Subject(Subject::Function(id)) => match self.functions[id].owner {
                Some(owner) => record_of(owner).map_or(Meaning::BuiltinType, record),
                None => Meaning::Module(self.functions[id].span().file),
            },
            Meaning::Subject(Subject::Variant(owner, _)) => record(owner),
            Meaning::Subject(Subject::Record(id)) => Meaning::Module(self.records[id].span.file),
            Meaning::Module(_) => meaning,
            _ => Meaning::Undeclared,
        }
    }
}

fn record_of(ty: Type) -> Option<RecordId> {
    match ty {
        Type::Record(id, _) | Type::Layout(id) | Type::Constants(id) | Type::Brand(id) => Some(id),
        _ => None,
    }
}
