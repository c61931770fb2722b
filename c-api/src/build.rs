//! `nytrix_build`: runs the compiler on a request, and holds what came of it.

use std::ffi::{CString, c_char};
use std::ptr;

use compiler::{Compiler, Diagnostic, Frozen, Severity};

use crate::foreign::{Out, c_string, compiling};
use crate::request::Request;

/// The codes of the diagnostics that this crate makes.
const UNSUPPORTED: &str = "E0004";
const INTERNAL: &str = "E0005";

#[derive(Default)]
pub struct Build {
    bytes: Option<Vec<u8>>,
    diagnostics: Vec<CDiagnostic>,
    /// What those refer to.
    texts: Vec<CString>,
}

#[repr(C)]
pub struct CDiagnostic {
    code: *const c_char,
    severity: *const c_char,
    message: *const c_char,
    rendered: *const c_char,
    file: *const c_char,
    line: u32,
    column: u32,
    start: usize,
    end: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Compile,
    Frontend,
    Specialize,
}

type Outcome = (Option<Vec<u8>>, Vec<Diagnostic>);

impl Build {
    fn of(request: Option<&Request>, step: Step) -> Box<Self> {
        let mut build = Box::<Self>::default();
        let checked = request.ok_or("the request is NULL").and_then(|request| check(request, step));
        match checked.map(|request| compiling(|| run(request, step))) {
            Ok(Ok((bytes, diagnostics))) => {
                build.bytes = bytes;
                diagnostics.iter().for_each(|diagnostic| build.add(diagnostic));
            }
            Ok(Err(fault)) => build.add_error(INTERNAL, &fault),
            Err(mistake) => build.add_error(UNSUPPORTED, mistake),
        }
        build
    }

    fn add_error(&mut self, code: &str, message: &str) {
        let rendered = format!("error[{code}]: {message}\n");
        let diagnostic = self.unplaced([code, "error", message, &rendered]);
        self.diagnostics.push(diagnostic);
    }

    fn add(&mut self, found: &Diagnostic) {
        let severity = match found.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let mut diagnostic = self.unplaced([found.code, severity, &found.message, &found.rendered]);
        if let Some(at) = &found.location {
            diagnostic.file = self.keep(&at.file);
            (diagnostic.line, diagnostic.column) = (at.line, at.column);
            (diagnostic.start, diagnostic.end) = (at.bytes.start, at.bytes.end);
        }
        self.diagnostics.push(diagnostic);
    }

    fn unplaced(&mut self, texts: [&str; 4]) -> CDiagnostic {
        let [code, severity, message, rendered] = texts.map(|text| self.keep(text));
        let file = ptr::null();
        CDiagnostic {
            code,
            severity,
            message,
            rendered,
            file,
            line: 0,
            column: 0,
            start: 0,
            end: 0,
        }
    }

    fn keep(&mut self, text: &str) -> *const c_char {
        self.texts.push(c_string(text));
        self.texts[self.texts.len() - 1].as_ptr()
    }
}

fn check(request: &Request, step: Step) -> Result<&Request, &str> {
    let assumes = !(request.assumptions.types.is_empty() && request.assumptions.values.is_empty());
    match (&request.mistake, &request.entry, &request.module) {
        (Some(mistake), ..) => Err(mistake),
        (_, Some(_), Some(_)) => Err("the request has both a module and source"),
        (_, None, None) => Err("the request has neither a module nor source"),
        (_, _, None) if step == Step::Specialize => Err("only a frozen module can be specialized"),
        _ if assumes && step != Step::Specialize => {
            Err("only `nytrix_specialize` takes assumptions")
        }
        _ => Ok(request),
    }
}

fn run(request: &Request, step: Step) -> Outcome {
    let mut files = request.files.clone();
    let entry = request.entry.as_deref().unwrap_or("module.nym");
    request.module.iter().for_each(|module| files.insert(entry, module.as_slice()));
    let build = match step {
        Step::Compile => Compiler::new().compile(entry, &files, &request.options),
        Step::Frontend => Compiler::new().frontend(entry, &files, &request.options),
        Step::Specialize => {
            let module = Frozen::from_bytes(request.module.as_deref().unwrap_or_default());
            return match module.and_then(|module| module.specialize(&request.assumptions)) {
                Ok(module) => (Some(module.to_bytes()), Vec::new()),
                Err(error) => (None, vec![*error]),
            };
        }
    };
    let code = build.program.map(|program| program.bytes().to_vec());
    (code.or(build.frozen.as_ref().map(Frozen::to_bytes)), build.diagnostics)
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_compile(request: Option<&Request>) -> Box<Build> {
    Build::of(request, Step::Compile)
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_frontend(request: Option<&Request>) -> Box<Build> {
    Build::of(request, Step::Frontend)
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_specialize(request: Option<&Request>) -> Box<Build> {
    Build::of(request, Step::Specialize)
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_build_free(_: Option<Box<Build>>) {}

#[unsafe(no_mangle)]
extern "C" fn nytrix_build_bytes(build: Option<&Build>, size: Out<usize>) -> *const u8 {
    let bytes = build.and_then(|build| build.bytes.as_deref());
    size.set(bytes.map_or(0, <[u8]>::len));
    bytes.map_or(ptr::null(), <[u8]>::as_ptr)
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_build_diagnostic(build: Option<&Build>, index: usize) -> Option<&CDiagnostic> {
    build?.diagnostics.get(index)
}
