//! Finding, reading and parsing modules.

use nytrix_base::{
    Code, Diagnostic, FileId, ReadError, SourceFile, Span, Target, closest, limits, path,
};
use nytrix_syntax::{Bodies, Kind, Tokens, ast, lex, parse, skim};

use super::{Form, ModuleId};
use crate::Sema;

impl Sema<'_> {
    pub(crate) fn load_runtime(&mut self) {
        let library = self.library;
        self.modules.runtime = self.modules.add("rt".into(), FileId::library(0), Form::File, None);
        let target = self.settings.target;
        let is_wanted = |folder| match folder {
            "native" => target.is_native(),
            "standalone" => target != Target::Wasm32,
            "wasi" => target == Target::Wasm32Wasi,
            guard => target.guard(guard) == Some(true),
        };
        for (file, path) in library.files_under("runtime/") {
            if path.split_once('/').is_none_or(|(folder, _)| is_wanted(folder)) {
                self.collect_library_file(file, self.modules.runtime);
            }
        }
    }

    /// The module of `std` with this dotted name, which is read when it is first asked for.
    pub(crate) fn std_module(&mut self, name: &str) -> Option<ModuleId> {
        if let Some(&known) = self.modules.by_name.get(name) {
            return Some(known);
        }
        let file = self.library.find(name)?;
        self.note_load(name, file);
        let module = self.modules.add(name.into(), file, Form::File, None);
        self.modules.by_name.insert(name.into(), module);
        self.collect_library_file(file, module);
        self.attach_library_members();
        Some(module)
    }

    fn collect_library_file(&mut self, file: FileId, module: ModuleId) {
        let (block, errors) = self.library.tree(file);
        self.diagnostics.extend_from_slice(errors);
        self.collect(module, &block.statements, false);
    }

    pub(crate) fn load_program(&mut self, entry: &str, contents: Result<Vec<u8>, ReadError>) {
        let reason = match contents {
            Ok(bytes) => {
                self.load_file(entry, bytes);
                return;
            }
            Err(ReadError::NotFound) => "there is no such file".to_owned(),
            Err(ReadError::Other(reason)) => reason,
        };
        self.fail_to_load(Diagnostic::unplaced(
            Code::UnreadableFile,
            format!("cannot read `{entry}`: {reason}"),
        ));
    }

    pub(crate) fn fail_to_load(&mut self, error: Diagnostic) {
        self.modules.incomplete = true;
        self.report(error);
    }

    fn load_file(&mut self, name: &str, bytes: Vec<u8>) -> ModuleId {
        let module = self.add_file(name);
        self.read_file(module, name, bytes);
        module
    }

    pub(super) fn add_file(&mut self, name: &str) -> ModuleId {
        let file = self.sources.next_id();
        let module = self.modules.add(path::stem(name).into(), file, Form::File, None);
        if file.index() == 0 {
            self.modules.entry = module;
        }
        self.modules.by_identity.insert(self.files.identity(name), module);
        module
    }

    pub(super) fn read_file(&mut self, module: ModuleId, name: &str, bytes: Vec<u8>) {
        let file = self.modules[module].file;
        let text = match decode(name, file, bytes) {
            Ok(text) => text,
            Err((text, error)) => {
                self.sources.add(SourceFile::new(name.to_owned(), text));
                return self.fail_to_load(*error);
            }
        };
        let rewritten = match self.rewrite {
            Some(rewrite) => rewrite(name, text),
            None => Ok(text),
        };
        let text = rewritten.unwrap_or_else(|error| {
            self.fail_to_load(*error);
            String::new()
        });
        let block = match self.add_unit(file, name, &text) {
            Some(braces) => {
                let (block, _) = skim(file, text.clone().into(), braces);
                self.sources.add(SourceFile::new(name.to_owned(), text));
                block
            }
            None => self.parse_file(file, SourceFile::new(name.to_owned(), text)),
        };
        self.modules.import_depth += 1;
        self.modules[module].is_being_read = true;
        self.modules[module].may_gain_types = true;
        self.collect(module, &block.statements, false);
        // Its guards are done, but its children bring names too.
        self.modules[module].may_gain_types = true;
        self.load_children(module);
        self.modules[module].is_being_read = false;
        self.modules[module].may_gain_types = false;
        self.modules.import_depth -= 1;
        self.modules.order.push(module);
    }

    fn parse_file(&mut self, file: FileId, mut source: SourceFile) -> ast::Block {
        let lexed = lex(file, &source.text);
        let (block, errors) = parse(&lexed.tokens, Bodies::Parse);
        let found = [lexed.diagnostics, errors].concat();
        if found.is_empty() && lexed.line_marks.is_empty() {
            self.note_bodies(file, &lexed.tokens);
        }
        source.line_marks = lexed.line_marks;
        self.sources.add(source);
        self.modules.incomplete |= found.iter().any(Diagnostic::is_error);
        self.diagnostics.extend(found);
        if self.settings.target.is_native() && has_include(&lexed.tokens) {
            self.leave_without_key(file);
        }
        block
    }

    /// The module that an import of a user's module names.
    pub(super) fn find_module(
        &mut self,
        from: ModuleId,
        import: &ast::Import,
        is_std: bool,
    ) -> Option<ModuleId> {
        let name = &import.module;
        let is_private = |name: &str| name == "std.prelude" || name.starts_with("std.internal");
        let mut error = Diagnostic::error(
            Code::UnknownModule,
            name.span,
            format!("there is no module `{name}`"),
        );
        if is_std {
            if let Some(found) = self.std_module(&name.text).filter(|_| !is_private(&name.text)) {
                return Some(found);
            }
            let names = self.library.module_names();
            error = error.suggest(closest(
                &name.text,
                names.iter().map(String::as_str).filter(|name| !is_private(name)),
            ));
        } else if let Some(&declared) =
            self.modules.by_name.get(&name.text).filter(|_| !import.quoted)
        {
            return Some(declared);
        } else {
            let candidates = self.candidate_paths(from, import);
            if let Some(found) = self.load_first(&candidates, name.span) {
                return Some(found);
            }
            error = error.hint(format!("looked for `{}`", candidates[0]));
            if self.library.find(&format!("std.{name}")).is_some() {
                error = error.suggest(Some(&format!("std.{name}")));
            }
        }
        self.fail_to_load(error);
        None
    }

    fn folder_of(&self, module: ModuleId) -> &str {
        path::folder(&self.sources.file(self.modules[module].file).name)
    }

    fn candidate_paths(&self, from: ModuleId, import: &ast::Import) -> Vec<String> {
        let (folder, name) = (self.folder_of(from), import.module.text.as_str());
        if import.quoted {
            let written = path::join(folder, name);
            return if name.ends_with(".ny") {
                vec![written]
            } else {
                vec![format!("{written}.ny"), format!("{written}/mod.ny"), written]
            };
        }
        let mut roots = vec![folder.to_owned()];
        let identity = self.files.identity(&self.sources.file(self.modules[from].file).name);
        let upward = std::iter::successors(Some(path::folder(&identity)), |&inner| {
            Some(path::folder(inner)).filter(|outer| *outer != inner)
        });
        for (above, levels) in upward.zip(0..) {
            // A file's name goes into the module, which must not depend on where the project lies.
            let relative = path::join(folder, &"../".repeat(levels));
            let is_same =
                path::folder(&self.files.identity(&path::join(&relative, "ny_modules"))) == above;
            let above = if is_same { &relative } else { above };
            roots.extend(
                ["ny_modules", "vendor/ny_modules", ".nytrix/venv/lib"]
                    .map(|packages| path::join(above, packages)),
            );
        }
        roots.extend(self.files.package_folders());
        let stems = [name.replace('.', "/"), super::last_part(name).to_owned()];
        let stems = roots.iter().flat_map(|root| stems.iter().map(|stem| path::join(root, stem)));
        stems.flat_map(|stem| [format!("{stem}.ny"), format!("{stem}/mod.ny")]).collect()
    }

    /// Loads the first of `candidates` that exists.
    fn load_first(&mut self, candidates: &[String], span: Span) -> Option<ModuleId> {
        for candidate in candidates {
            if let Some(&loaded) = self.modules.by_identity.get(&self.files.identity(candidate)) {
                return Some(loaded);
            }
            let error = match self.files.read(candidate) {
                Ok(bytes) if self.modules.import_depth < limits::IMPORT_DEPTH => {
                    return Some(self.load_file(candidate, bytes));
                }
                Ok(_) => Diagnostic::error(
                    Code::Limit,
                    span,
                    format!("imports go more than {} files deep", limits::IMPORT_DEPTH),
                ),
                Err(ReadError::Other(reason)) => Diagnostic::error(
                    Code::UnreadableFile,
                    span,
                    format!("cannot read `{candidate}`: {reason}"),
                ),
                Err(ReadError::NotFound) => continue,
            };
            self.fail_to_load(error);
            // An empty module stands in, so that the file is not also reported as missing.
            return Some(self.modules.add(
                path::stem(candidate).into(),
                span.file,
                Form::File,
                None,
            ));
        }
        None
    }

    /// An exported name that a module neither declares nor imports may be a file beside it.
    fn load_children(&mut self, file: ModuleId) {
        for module in self.modules[file].inner.clone() {
            for export in self.modules[module].exports.clone().unwrap_or_default() {
                let name = &export.name;
                let is_known = |&around: &ModuleId| {
                    self.modules[around].declarations.contains_key(&name.text)
                        || self.modules[around].items.contains_key(&name.text)
                };
                if self.modules.chain(module).iter().any(is_known) {
                    continue;
                }
                let own_folder = path::stem(&self.sources.file(self.modules[file].file).name);
                let stems = [name.to_string(), format!("{own_folder}/{name}")]
                    .map(|stem| path::join(self.folder_of(file), &stem));
                let candidates: Vec<_> = stems
                    .iter()
                    .flat_map(|stem| [format!("{stem}.ny"), format!("{stem}/mod.ny")])
                    .collect();
                let declared = self
                    .modules
                    .by_name
                    .get(format!("{}.{name}", self.modules[module].name).as_str())
                    .copied();
                let child = declared
                    .or_else(|| self.load_first(&candidates, name.span))
                    .filter(|&child| child != file);
                self.modules[module].children.extend(child.map(|child| (name.text.clone(), child)));
            }
        }
    }

    /// The contents of the file that `embed` names in `module`.
    pub(crate) fn read_embedded(
        &self,
        module: ModuleId,
        name: &str,
        span: Span,
    ) -> Result<Vec<u8>, Box<Diagnostic>> {
        let beside = self.files.read(&path::join(self.folder_of(module), name));
        let reason = match beside.or_else(|error| {
            if error == ReadError::NotFound { self.files.read(name) } else { Err(error) }
        }) {
            Ok(bytes) if bytes.len() <= limits::SOURCE_BYTES => return Ok(bytes),
            Ok(_) => format!("it is larger than {} MiB", limits::SOURCE_BYTES >> 20),
            Err(ReadError::NotFound) => "there is no such file".to_owned(),
            Err(ReadError::Other(reason)) => reason,
        };
        Err(Box::new(Diagnostic::error(
            Code::UnreadableFile,
            span,
            format!("cannot embed `{name}`: {reason}"),
        )))
    }
}

fn has_include(tokens: &Tokens) -> bool {
    tokens.as_slice().windows(2).any(|pair| pair[0].kind == Kind::Hash && pair[1].text == "include")
}

/// The text of a source file; or what can be shown of it, and why it is not source.
fn decode(name: &str, file: FileId, bytes: Vec<u8>) -> Result<String, (String, Box<Diagnostic>)> {
    let refuse = |error| Err((String::new(), Box::new(error)));
    if bytes.len() > limits::SOURCE_BYTES {
        return refuse(Diagnostic::unplaced(
            Code::Limit,
            format!("`{name}` is larger than {} MiB", limits::SOURCE_BYTES >> 20),
        ));
    }
    if bytes.starts_with(nytrix_base::FROZEN_MARK) {
        let message = format!("`{name}` is a frozen module, and source is needed here");
        return refuse(Diagnostic::unplaced(Code::Frozen, message));
    }
    if matches!(
        bytes[..],
        [0xff, 0xfe, ..]
            | [0xfe, 0xff, ..]
            | [1..=255, 0, 1..=255, 0, ..]
            | [0, 1..=255, 0, 1..=255, ..]
    ) {
        return refuse(
            Diagnostic::error(Code::Encoding, Span::new(file, 0..0), "this file is UTF-16")
                .hint("save it as UTF-8"),
        );
    }
    String::from_utf8(bytes).map_err(|invalid| {
        let at = invalid.utf8_error().valid_up_to();
        let error = Diagnostic::error(
            Code::Encoding,
            Span::new(file, at..at + 1),
            "this file is not valid UTF-8",
        );
        let error = error.hint("it may be in Latin-1 or another older encoding; save it as UTF-8");
        (String::from_utf8_lossy(invalid.as_bytes()).into_owned(), Box::new(error))
    })
}
