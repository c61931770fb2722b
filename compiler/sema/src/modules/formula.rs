//! A formula is an entry file whose statements run at each call, with values from outside. Each
//! binding is a global that only the formula's first statements set, from its parameters.

use std::rc::Rc;

use nytrix_base::{Code, Diagnostic, SourceFile};
use nytrix_syntax::ast::{self, StmtKind};
use nytrix_syntax::{Bodies, lex, parse};

use super::TopLevel;
use crate::{FunctionId, GlobalId, Role, Sema};

pub struct Formula {
    pub function: FunctionId,
    /// One for each parameter.
    pub bindings: Vec<GlobalId>,
}

impl Formula {
    pub const NAME: &str = "<formula>";
}

impl Sema<'_> {
    /// Makes a formula of the entry file that [`Sema::load`] has read. Each binding is a name and
    /// a type. Tells whether they were well formed.
    pub fn load_bindings(&mut self, bindings: &[(String, String)]) -> bool {
        let Some(syntax) = self.parse_bindings(bindings) else { return false };
        let entry = self.modules.entry;
        self.refuse_imports_of_entry();
        let mut globals = Vec::new();
        for ast::Parameter { name, ty, .. } in &syntax.parameters {
            if let Some(own) = self.modules[entry].declarations.get(&name.text).copied()
                && self.span_of(own).file != name.span.file
            {
                let message = format!("redefinition of `{name}`, which is a binding");
                self.error(Code::Redefinition, self.span_of(own), message);
                self.modules[entry].declarations.remove(&name.text);
            }
            globals.push(self.globals.next_key());
            self.add_global(entry, name, false, ty.clone(), None);
        }
        let function = self.add_function(&syntax, entry, Role::TopLevel);
        self.functions[function].name = Formula::NAME.into();
        self.formula = Some(Formula { function, bindings: globals });
        true
    }

    /// The importer would run first, and could reach bindings that have no values yet.
    fn refuse_imports_of_entry(&mut self) {
        let is_in_entry = |module| self.modules.file_of(module) == self.modules.entry;
        let others = self.program_modules().into_iter().filter(|&module| !is_in_entry(module));
        let mut imports = others.flat_map(|module| &self.modules[module].imports);
        if let Some(import) = imports.find(|import| import.target.is_some_and(is_in_entry)) {
            let span = import.syntax.module.span;
            self.error(Code::UnknownModule, span, "a formula cannot be imported");
        }
    }

    /// The globals that a formula's file declares. Each run starts with them unset.
    pub fn variables_of(&self, function: FunctionId) -> Vec<GlobalId> {
        if !self.is_formula(function) {
            return Vec::new();
        }
        let is_own = |global: &GlobalId| {
            self.modules.file_of(self.globals[*global].module) == self.modules.entry
                && !self.is_binding(*global)
        };
        self.globals.keys().filter(is_own).collect()
    }

    /// They become a file of their own, so that a message can point at one.
    fn parse_bindings(&mut self, bindings: &[(String, String)]) -> Option<Rc<ast::Function>> {
        let mut text = String::from("fn formula(\n");
        for (name, ty) in bindings {
            let in_name = |c: char| c.is_alphanumeric() || c == '_';
            let in_type = |c: char| in_name(c) || "<>,.?* ".contains(c);
            if !name.chars().all(in_name) || !ty.chars().all(in_type) {
                return self.refuse_binding(name, ty);
            }
            text.extend(["   ", ty, " ", name, ",\n"]);
        }
        text += ") {}\n";
        let lexed = lex(self.sources.next_id(), &text);
        let (block, errors) = parse(&lexed.tokens, Bodies::Parse);
        self.sources.add(SourceFile::new("<bindings>".to_owned(), text));
        let errors = [lexed.diagnostics, errors].concat();
        let syntax = match block.statements.first().map(|statement| &statement.kind) {
            Some(StmtKind::Function(syntax)) if errors.is_empty() => syntax.clone(),
            _ => {
                errors.into_iter().for_each(|error| self.report(error));
                return None;
            }
        };
        for (index, (name, ty)) in bindings.iter().enumerate() {
            let is_as_given = |parameter: &ast::Parameter| {
                let line = self.sources.position(parameter.name.span).line as usize;
                parameter.name.text == name
                    && line == index + 2
                    && parameter.ty.is_some()
                    && !parameter.variadic
            };
            if !syntax.parameters.get(index).is_some_and(is_as_given) {
                return self.refuse_binding(name, ty);
            }
        }
        Some(syntax)
    }

    fn refuse_binding<T>(&mut self, name: &str, ty: &str) -> Option<T> {
        let message =
            format!("cannot bind `{name}` as `{ty}`: a binding has one name and one type");
        self.report(Diagnostic::unplaced(Code::InvalidDeclaration, message));
        None
    }

    pub fn is_formula(&self, function: FunctionId) -> bool {
        self.formula.as_ref().is_some_and(|formula| formula.function == function)
    }

    pub fn is_binding(&self, global: GlobalId) -> bool {
        self.formula.as_ref().is_some_and(|formula| formula.bindings.contains(&global))
    }

    /// Takes the entry file's statements for the formula. Those of other files run once, before.
    pub(crate) fn take_formula(&mut self, whole: &mut TopLevel) {
        let Some(function) = self.formula.as_ref().map(|formula| formula.function) else { return };
        let own = whole
            .statements
            .extract_if(.., |(module, _)| self.modules.file_of(*module) == whole.entry);
        let own = TopLevel { entry: whole.entry, statements: own.collect(), settled_globals: 0 };
        self.modules.top_levels.insert(function, Rc::new(own));
        self.inference.queue.add_first(function);
    }
}
