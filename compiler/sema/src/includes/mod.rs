//! `#include` and `#define`. A header is read at its line, and each of its names is declared when
//! something first looks for it.

mod declare;
mod lookup;

use nytrix_base::{Code, Diagnostic, SmolStr, Span, path};
use nytrix_headers::{AggregateId, Failure, Header, Macro, Request, Spelling};
use nytrix_syntax::ast;
use rustc_hash::FxHashMap;

use crate::entities::Entity;
use crate::modules::ModuleId;
use crate::{RecordId, Sema};

#[derive(Default)]
pub(crate) struct Includes {
    all: Vec<Include>,
    /// Each with its file.
    macros: Vec<(ModuleId, Macro)>,
    /// What [`Entity::Constant`] counts.
    pub constants: Vec<(i128, Span)>,
    /// The members of C structs that are not fields, each with the reason.
    skipped_members: FxHashMap<RecordId, Vec<(SmolStr, String)>>,
}

struct Include {
    span: Span,
    /// The header as it is written, for messages.
    title: String,
    spelling: Spelling,
    /// The module that sees its names.
    holder: ModuleId,
    /// The module that its declarations belong to.
    own: ModuleId,
    selection: Selection,
    header: Header,
    /// What each name has been found to be.
    known: FxHashMap<SmolStr, Option<Found>>,
    /// Each with its name among the declarations of `own`.
    layouts: FxHashMap<AggregateId, (RecordId, SmolStr)>,
}

/// A declaration, or why there is none.
type Found = Result<Entity, String>;

/// What follows `as`.
#[derive(Clone, PartialEq, Eq)]
enum Selection {
    Everything,
    Alias(SmolStr),
    /// The functions whose names start with this.
    Prefix(SmolStr),
}

impl Selection {
    fn of(text: &str) -> Result<Self, Failure> {
        let alias = match (text.as_bytes(), text.strip_suffix('.')) {
            ([], _) => return Ok(Self::Everything),
            ([b'a'..=b'z'], _) => text,
            (_, Some(alias)) => alias,
            (_, None) => return Ok(Self::Prefix(text.into())),
        };
        let is_name = alias.starts_with(|first: char| !first.is_ascii_digit())
            && alias.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if is_name {
            return Ok(Self::Alias(alias.into()));
        }
        let hint = "write one name and a dot, such as `as \"sys.\"`".to_owned();
        Err(Failure { reason: format!("{alias:?} cannot be an alias"), hints: vec![hint] })
    }
}

impl Sema<'_> {
    pub(crate) fn define_macro(&mut self, module: ModuleId, name: &ast::Name, value: &str) {
        match Macro::new(&name.text, value) {
            Some(definition) => {
                self.includes.macros.push((self.modules.file_of(module), definition))
            }
            None => self.error(
                Code::InvalidDeclaration,
                name.span,
                "a macro for C has a plain name, and a name or a number as its value",
            ),
        }
    }

    /// Tells whether the target has C headers.
    pub(crate) fn include(&mut self, module: ModuleId, syntax: &ast::Include, span: Span) -> bool {
        if !self.settings.target.is_native() {
            return false;
        }
        self.note_question("#include");
        let name = &syntax.header;
        let title = if syntax.is_system { format!("<{name}>") } else { format!("{name:?}") };
        if let Err(Failure { reason, hints }) = self.add_include(module, syntax, span, &title) {
            let message = format!("cannot include {title}: {reason}");
            let error = Diagnostic::error(Code::UnreadableFile, span, message);
            self.fail_to_load(Diagnostic { hints, ..error });
        }
        if let Some(library) = &syntax.library {
            self.link_library(library, span);
        }
        true
    }

    fn add_include(
        &mut self,
        module: ModuleId,
        syntax: &ast::Include,
        span: Span,
        title: &str,
    ) -> Result<(), Failure> {
        let selection = Selection::of(&syntax.selector)?;
        let spelling = if syntax.is_system {
            Spelling::system(self.files, &syntax.header)?
        } else {
            let folder = path::folder(&self.sources.file(span.file).name);
            Spelling::local(self.files, folder, &syntax.header)?
        };
        let header = self.read_header(self.modules.file_of(module), &spelling)?;
        let include = Include {
            span,
            title: title.to_owned(),
            spelling,
            holder: self.modules.holder_of(module),
            own: self.modules.add_closed(title.into(), span.file),
            selection,
            header,
            known: FxHashMap::default(),
            layouts: FxHashMap::default(),
        };
        self.includes.all.push(include);
        Ok(())
    }

    fn read_header(&self, file: ModuleId, header: &Spelling) -> Result<Header, Failure> {
        let macros = self.includes.macros.iter().filter(|(owner, _)| *owner == file);
        let macros: Vec<_> = macros.map(|(_, definition)| definition.clone()).collect();
        let earlier = self.includes.all.iter().filter(|it| self.modules.file_of(it.holder) == file);
        let earlier: Vec<_> = earlier.map(|include| include.spelling.clone()).collect();
        let target = self.settings.target;
        nytrix_headers::include(
            self.files,
            &Request { target, macros: &macros, earlier: &earlier, header },
        )
    }
}
