//! Source files, and places in them.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

/// A file of the program or of the library. Library files keep their ids from build to build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

impl FileId {
    const LIBRARY: u32 = 1 << 31;

    pub fn program(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn library(index: usize) -> Self {
        Self(index as u32 | Self::LIBRARY)
    }

    pub fn is_library(self) -> bool {
        self.0 & Self::LIBRARY != 0
    }

    pub fn index(self) -> usize {
        (self.0 & !Self::LIBRARY) as usize
    }
}

/// A range of bytes in a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of `self` to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        if last.file == self.file { Span { end: self.end.max(last.end), ..self } } else { self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl std::fmt::Debug for Span {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}..{}", self.start, self.end)
    }
}

/// A `#line` directive: the line that starts at `offset` has this number and file name.
#[derive(Clone, Debug)]
pub struct LineMark {
    pub offset: u32,
    pub line: u32,
    pub file: Option<String>,
}

#[derive(Debug)]
pub struct SourceFile {
    pub name: String,
    pub text: Cow<'static, str>,
    pub line_marks: Vec<LineMark>,
    line_starts: OnceCell<Vec<u32>>,
    /// The offsets of the bytes that continue a character.
    continuations: OnceCell<Vec<u32>>,
}

impl SourceFile {
    pub fn new(name: String, text: impl Into<Cow<'static, str>>) -> Self {
        Self {
            name,
            text: text.into(),
            line_marks: Vec::new(),
            line_starts: OnceCell::new(),
            continuations: OnceCell::new(),
        }
    }

    /// Does not walk the text, since one line may hold a whole program.
    fn characters_between(&self, start: u32, end: u32) -> u32 {
        let continuations = self.continuations.get_or_init(|| {
            let offsets = (0..self.text.len()).filter(|&at| !self.text.is_char_boundary(at));
            offsets.map(|at| at as u32).collect()
        });
        let before = |offset| offset - continuations.partition_point(|&at| at < offset) as u32;
        before(end) - before(start)
    }

    /// The line that holds `offset`, counted from 0, and where it starts.
    pub(crate) fn line_at(&self, offset: u32) -> (u32, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let first = if self.text.starts_with('\u{feff}') { 3 } else { 0 };
            let breaks = self.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            std::iter::once(first).chain(breaks).collect()
        });
        let line = starts.partition_point(|&start| start <= offset).saturating_sub(1);
        (line as u32, starts[line].min(offset) as usize)
    }
}

/// A place as a user counts it: lines and characters from 1, after `#line` directives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

/// The files of one build.
#[derive(Debug, Default)]
pub struct SourceMap {
    program: Vec<SourceFile>,
    library: Rc<[SourceFile]>,
}

impl SourceMap {
    pub fn new(library: Rc<[SourceFile]>) -> Self {
        Self { program: Vec::new(), library }
    }

    /// The id that the next added file will have.
    pub fn next_id(&self) -> FileId {
        FileId::program(self.program.len())
    }

    pub fn add(&mut self, file: SourceFile) -> FileId {
        self.program.push(file);
        FileId::program(self.program.len() - 1)
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        if id.is_library() { &self.library[id.index()] } else { &self.program[id.index()] }
    }

    /// Every name that a [`Position`] in the program can have, without repeats.
    pub fn program_file_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for file in &self.program {
            names.push(file.name.as_str());
            names.extend(file.line_marks.iter().filter_map(|mark| mark.file.as_deref()));
        }
        let mut seen = std::collections::BTreeSet::new();
        names.retain(|name| seen.insert(*name));
        names
    }

    pub fn text(&self, span: Span) -> &str {
        self.file(span.file).text.get(span.range()).unwrap_or("")
    }

    pub fn position(&self, span: Span) -> Position<'_> {
        let file = self.file(span.file);
        let (line, line_start) = file.line_at(span.start);
        let column = file.characters_between(line_start as u32, span.start) + 1;
        let marks = &file.line_marks;
        let Some(mark) = marks[..marks.partition_point(|mark| mark.offset <= span.start)].last()
        else {
            return Position { file: &file.name, line: line + 1, column };
        };
        let line = mark.line.saturating_add(line - file.line_at(mark.offset).0);
        Position { file: mark.file.as_deref().unwrap_or(&file.name), line, column }
    }
}
