//! The source of `std` and the runtime, and what has been parsed of it. It outlives a build.

use std::cell::OnceCell;
use std::rc::Rc;

use nytrix_base::{Diagnostic, FileId, SourceFile};
use nytrix_syntax::ast::Block;
use nytrix_syntax::{braces_by_layout, skim};

pub struct Library {
    pub(crate) sources: Rc<[SourceFile]>,
    trees: Vec<OnceCell<(Block, Vec<Diagnostic>)>>,
}

impl Default for Library {
    fn default() -> Self {
        let runtime = nytrix_runtime::files()
            .map(|(name, text)| SourceFile::new(format!("runtime/{name}"), text));
        let std = nytrix_std::files().into_iter();
        let std = std.map(|(path, bytes)| {
            SourceFile::new(format!("std/{path}"), String::from_utf8_lossy(bytes))
        });
        Self::new(runtime.chain(std).collect())
    }
}

impl Library {
    /// The files are named `runtime/NAME.ny` and `std/PATH.ny`.
    pub fn new(sources: Vec<SourceFile>) -> Self {
        Self { trees: sources.iter().map(|_| OnceCell::new()).collect(), sources: sources.into() }
    }

    pub(crate) fn files_under(&self, folder: &str) -> impl Iterator<Item = (FileId, &str)> {
        let files = self.sources.iter().enumerate();
        files.filter_map(move |(index, file)| {
            Some((FileId::library(index), file.name.strip_prefix(folder)?))
        })
    }

    /// The dotted name of each module of `std`.
    pub(crate) fn module_names(&self) -> Vec<String> {
        let stems = self.files_under("std").filter_map(|(_, path)| path.strip_suffix(".ny"));
        stems
            .map(|stem| format!("std{}", stem.trim_end_matches("/mod").replace('/', ".")))
            .collect()
    }

    /// The file of a module such as `std.core.str`.
    pub(crate) fn find(&self, module: &str) -> Option<FileId> {
        let stem = module.replace('.', "/");
        self.files_under(&stem)
            .find(|(_, rest)| matches!(*rest, ".ny" | "/mod.ny"))
            .map(|(file, _)| file)
    }

    /// The declarations of a file. The bodies of its functions are lexed and parsed later, if at all.
    pub(crate) fn tree(&self, file: FileId) -> &(Block, Vec<Diagnostic>) {
        self.trees[file.index()].get_or_init(|| {
            let text = &self.sources[file.index()].text;
            skim(file, text.clone(), braces_by_layout(text))
        })
    }
}
