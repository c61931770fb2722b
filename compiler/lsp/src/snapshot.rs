//! The files as the editor sees them: its open documents, laid over the disk.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_types::{Location, TextDocumentContentChangeEvent, TextDocumentPositionParams, Uri};
use nytrix::{Compiler, Files, Options, ReadError, Target};
use nytrix_ide::editor::{Place, Project};

use crate::text::Text;
use crate::{OpenDisk, uri};

/// Bounds the search for sources, since an editor may open a home folder.
const MOST_ENTRIES: usize = 100_000;

pub(crate) struct Workspace {
    /// By path.
    pub documents: BTreeMap<String, Document>,
    pub folders: Vec<String>,
    pub compiler: RefCell<Compiler>,
    pub options: Options,
    pub open_disk: OpenDisk,
}

pub(crate) struct Document {
    pub uri: Uri,
    pub version: i32,
    text: Rc<Text>,
}

impl Document {
    pub fn new(uri: Uri, version: i32, text: String) -> Self {
        Self { uri, version, text: Rc::new(Text::new(text)) }
    }

    pub fn change(&mut self, change: TextDocumentContentChangeEvent) {
        let mut text = self.text.as_str().to_owned();
        let bytes = change.range.map_or(0..text.len(), |range| self.text.bytes(range));
        text.replace_range(bytes, &change.text);
        self.text = Rc::new(Text::new(text));
    }
}

/// The workspace for the length of one answer. A saved file is read at most once in that time.
pub(crate) struct Snapshot<'a> {
    pub workspace: &'a Workspace,
    disk: Box<dyn Files>,
    /// These two are by identity. A saved file comes with the path that first led to it.
    open: HashMap<String, &'a Document>,
    saved: RefCell<HashMap<String, (String, Vec<u8>)>>,
    texts: RefCell<HashMap<String, Rc<Text>>>,
}

impl<'a> Snapshot<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        let disk = (workspace.open_disk)();
        let open = workspace.documents.iter().map(|(path, it)| (disk.identity(path), it)).collect();
        Self { workspace, disk, open, saved: RefCell::default(), texts: RefCell::default() }
    }

    pub fn ask<T>(&self, question: impl FnOnce(Project) -> T) -> T {
        let compiler = self.workspace.compiler.borrow();
        question(Project {
            files: self,
            with_sema: &|files, task| compiler.with_sema(files, &self.workspace.options, task),
        })
    }

    /// Empty if the file cannot be read.
    pub fn text(&self, path: &str) -> Rc<Text> {
        let read = || match self.document(path) {
            Some(document) => document.text.clone(),
            None => Rc::new(Text::saved(&self.read(path).unwrap_or_default())),
        };
        self.texts.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    pub fn document(&self, path: &str) -> Option<&'a Document> {
        self.open.get(&self.identity(path)).copied()
    }

    /// The path and the byte offset.
    pub fn cursor(&self, at: &TextDocumentPositionParams) -> (String, usize) {
        let path = uri::to_path(&at.text_document.uri);
        let offset = self.text(&path).offset(at.position);
        (path, offset)
    }

    /// As the editor spells it, if it has the file open, and otherwise without following links.
    pub fn uri(&self, path: &str) -> Option<Uri> {
        match (self.document(path), self.saved.borrow().get(&self.identity(path))) {
            (Some(document), _) => Some(document.uri.clone()),
            (None, Some((first_path, _))) => uri::from_path(first_path),
            (None, None) => None,
        }
    }

    /// Absent in the library, which users have no copy of.
    pub fn location(&self, place: &Place) -> Option<Location> {
        let uri = self.uri(&place.file)?;
        Some(Location { uri, range: self.text(&place.file).range(place.bytes()) })
    }

    /// The open documents, the sources beside them, and all those in the workspace's folders.
    pub fn sources(&self) -> Vec<String> {
        let documents = &self.workspace.documents;
        let beside = documents.keys().filter_map(|path| Some((Path::new(path).parent()?, false)));
        let whole = self.workspace.folders.iter().map(|folder| (Path::new(folder), true));
        let mut pending: Vec<(PathBuf, _)> =
            whole.chain(beside).map(|(it, deep)| (it.into(), deep)).collect();
        let mut sources: Vec<_> = documents.keys().cloned().collect();
        let mut allowance = MOST_ENTRIES;
        while let Some((folder, is_deep)) = pending.pop() {
            for entry in folder.read_dir().into_iter().flatten().flatten().take(allowance) {
                allowance -= 1;
                let name = entry.file_name().to_string_lossy().into_owned();
                match entry.file_type() {
                    _ if name.starts_with('.')
                        || name == "ny_modules"
                        || name == "node_modules" => {}
                    Ok(kind) if kind.is_dir() && is_deep => pending.push((entry.path(), true)),
                    Ok(kind) if kind.is_file() && name.ends_with(".ny") => {
                        sources.extend(entry.path().to_str().map(uri::with_slashes));
                    }
                    _ => {}
                }
            }
        }
        sources.sort();
        sources.dedup();
        sources
    }
}

impl Files for Snapshot<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        let identity = self.identity(path);
        if let Some(document) = self.open.get(&identity) {
            return Ok(document.text.as_str().into());
        }
        if let Some((_, bytes)) = self.saved.borrow().get(&identity) {
            return Ok(bytes.clone());
        }
        let bytes = self.disk.read(path)?;
        self.saved.borrow_mut().insert(identity, (path.to_owned(), bytes.clone()));
        Ok(bytes)
    }

    fn package_folders(&self) -> Vec<String> {
        self.disk.package_folders()
    }

    fn identity(&self, path: &str) -> String {
        self.disk.identity(path)
    }

    fn preprocess(&self, source: &str, target: Target) -> Result<Vec<u8>, String> {
        self.disk.preprocess(source, target)
    }
}
