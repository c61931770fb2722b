//! Asks the preprocessor for a header, and sorts what it answers.

use nytrix_base::{Arch, Files, Os, ReadError, SmolStr, Target, path};

use crate::Header;
use crate::macros::Macros;
use crate::scope::Scope;
use crate::tokens::{Token, is_name, tokenize};

// The preprocessor passes these through, so its answer does not depend on how it words an error.
const WRONG_TARGET: &str = "#pragma nytrix wrong_target";
const NOT_FOUND: &str = "#pragma nytrix not_found";
const START: &str = "#pragma nytrix start";

pub struct Request<'a> {
    pub target: Target,
    pub macros: &'a [Macro],
    /// The headers that were included before, which this one may count on.
    pub earlier: &'a [Spelling],
    pub header: &'a Spelling,
}

/// Why nothing of a header can be had.
#[derive(Debug)]
pub struct Failure {
    pub reason: String,
    pub hints: Vec<String>,
}

impl Failure {
    fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), hints: Vec::new() }
    }

    fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }
}

/// A `#define` that can add nothing to the C source but itself.
#[derive(Clone)]
pub struct Macro(String);

impl Macro {
    /// `None` unless the name is a C name, and the value is empty, a name or a number.
    pub fn new(name: &str, value: &str) -> Option<Self> {
        let is_word = |text: &str| {
            text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.+-".contains(&byte))
        };
        let is_valid = is_name(name) && tokenize(name) == [name] && is_word(value);
        is_valid.then(|| Self(format!("#undef {name}\n#define {name} {value}\n")))
    }
}

/// A header's name in C's quotes or brackets, which nothing in it can close.
#[derive(Clone)]
pub struct Spelling(String);

impl Spelling {
    /// For `<name>`.
    pub fn system(files: &dyn Files, name: &str) -> Result<Self, Failure> {
        if name.starts_with('/') { Self::local(files, "", name) } else { Self::enclose(name, '<') }
    }

    /// For `"name"` in a file of `folder`. What is not there or in the working directory is left
    /// to the preprocessor, which goes on to the system's folders.
    pub fn local(files: &dyn Files, folder: &str, name: &str) -> Result<Self, Failure> {
        let as_written = Self::enclose(name, '"')?;
        for candidate in [path::join(folder, name), name.to_owned()] {
            match files.read(&candidate) {
                Ok(_) => {
                    let (folder, file) =
                        candidate.split_at(candidate.rfind('/').map_or(0, |at| at + 1));
                    let whole = path::join(&files.identity(&format!("{folder}.")), file);
                    return Self::enclose(&whole, if whole.contains('"') { '<' } else { '"' });
                }
                Err(ReadError::NotFound) => {}
                Err(ReadError::Other(reason)) => return Err(Failure::new(reason)),
            }
        }
        Ok(as_written)
    }

    fn enclose(name: &str, open: char) -> Result<Self, Failure> {
        let close = if open == '<' { '>' } else { open };
        if name.is_empty() {
            return Err(Failure::new("the name is empty"));
        }
        match name.chars().find(|&character| character == close || character.is_control()) {
            Some(found) => {
                Err(Failure::new(format!("C cannot name a file with {found:?} in its path")))
            }
            None => Ok(Self(format!("{open}{name}{close}"))),
        }
    }

    fn not_found(&self) -> Failure {
        let failure = Failure::new("there is no such header");
        if self.0.starts_with('"') {
            return failure.hint(
                "looked beside this file, in the working directory and in the system's folders",
            );
        }
        failure.hint("install the package that has it, or add its folder to `CPATH`")
    }
}

/// Reads the header by itself, so that it gives all its names whatever came before. Only if that
/// goes badly are the earlier headers put in front, as `jpeglib.h` needs `stdio.h`.
pub fn include(files: &dyn Files, request: &Request) -> Result<Header, Failure> {
    let alone = read(files, request, &[]);
    let lost = |header: &Result<Header, Failure>| {
        header.as_ref().map_or(usize::MAX, |header| header.scope.unreadable_declarations)
    };
    if request.earlier.is_empty() || lost(&alone) == 0 {
        return alone;
    }
    let together = read(files, request, request.earlier);
    if lost(&together) < lost(&alone) { together } else { alone }
}

fn read(files: &dyn Files, request: &Request, before: &[Spelling]) -> Result<Header, Failure> {
    let output = files.preprocess(&source(request, before), request.target).map_err(|text| {
        let mut lines = text.lines().map(str::to_owned);
        Failure { reason: lines.next().unwrap_or_default(), hints: lines.collect() }
    })?;
    let (mut macros, mut code) = (Macros::default(), Vec::new());
    for line in String::from_utf8_lossy(&output).lines().map(str::trim) {
        match line {
            WRONG_TARGET => return Err(wrong_target(request.target)),
            NOT_FOUND => return Err(request.header.not_found()),
            START => macros.start_header(),
            _ => sort_line(line, &mut macros, &mut code),
        }
    }
    if !macros.has_started() {
        let failure = Failure::new("the preprocessor did not answer with C");
        return Err(failure.hint("`CC` must name a compiler that takes the flags of gcc or clang"));
    }
    let mut scope = Scope::new(request.target);
    crate::split::read_all(&mut scope, &macros, &code);
    Ok(Header { scope, macros })
}

fn wrong_target(target: Target) -> Failure {
    Failure::new(format!("the C compiler is not one for {}", target.name()))
        .hint(format!("set `CC` to one that is, such as `clang --target={}`", target.triple()))
}

/// A pragma stays in the code, as one token.
fn sort_line(line: &str, macros: &mut Macros, code: &mut Vec<Token>) {
    if let Some(definition) = line.strip_prefix("#define ") {
        macros.define(definition);
    } else if let Some(name) = line.strip_prefix("#undef ") {
        macros.undefine(name);
    } else if line.starts_with("#pragma ") {
        code.push(SmolStr::new(line));
    } else if !line.starts_with('#') {
        code.extend(tokenize(line));
    }
}

fn source(request: &Request, before: &[Spelling]) -> String {
    let arch = if request.target.arch() == Arch::Aarch64 { "__aarch64__" } else { "__x86_64__" };
    let os = match request.target.os() {
        Os::Macos => "__APPLE__",
        Os::Windows => "_WIN64",
        Os::Linux | Os::Wasm => "__linux__",
    };
    let macros: String = request.macros.iter().map(|Macro(text)| text.as_str()).collect();
    let before: String = before.iter().map(|Spelling(name)| format!("#include {name}\n")).collect();
    let Spelling(header) = request.header;
    format!(
        "#if !defined {arch} || !defined {os}\n{WRONG_TARGET}\n\
         #elif !__has_include({header})\n{NOT_FOUND}\n\
         #else\n{macros}{START}\n{before}#include {header}\n\
         #endif\n"
    )
}
