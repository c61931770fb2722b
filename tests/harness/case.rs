//! A program with what is expected of it, and the checks of those expectations.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nytrix::{Build, Compiler, Files, MemoryFiles, Program, ReadError};
use nytrix_cli::DiskFiles;
use nytrix_host_imports::host::{Folders, System};
use tempfile::TempDir;

use crate::capture::{self, Capture};
use crate::mode::Mode;
use crate::native_mode::{self, Invocation, NativeMode, Route};
use crate::test::{Test, Verdict, from_functions};

pub const ERROR_MARK: &str = ";; error: ";

#[derive(Clone)]
pub struct Case {
    pub files: Arc<dyn Files + Send + Sync>,
    /// Absent for a case in memory, which cannot run natively.
    path: Option<PathBuf>,
    /// The name of the entry file, without a folder.
    pub entry: String,
    text: String,
    input: Vec<u8>,
    /// Absent if any output will do.
    pub output: Option<Vec<u8>>,
}

impl Case {
    /// The program at `path`, seen from its own folder, with the `.in` file beside it as input.
    pub fn on_disk(path: &Path) -> Self {
        let text = fs::read(path).unwrap_or_default();
        Self {
            files: Arc::new(Folder(path.parent().unwrap().to_owned())),
            path: Some(path.to_owned()),
            entry: path.file_name().unwrap().to_string_lossy().into(),
            text: String::from_utf8_lossy(&text).into(),
            input: fs::read(path.with_extension("in")).unwrap_or_default(),
            output: None,
        }
    }

    /// `text` as `main.ny`, among `files`.
    pub fn in_memory(text: &str, mut files: MemoryFiles) -> Self {
        let entry = "main.ny".to_owned();
        files.insert(&entry, text);
        let files = Arc::new(files);
        Self { files, path: None, entry, text: text.to_owned(), input: Vec::new(), output: None }
    }

    /// A test for each mode, called `NAME::MODE`, if the case is for WebAssembly.
    pub fn run_tests(&self, name: &str, modes: &[Mode]) -> Vec<Test> {
        let in_mode = |&mode: &Mode| {
            let case = self.clone();
            Test::new(format!("{name}::{}", mode.name), move || case.runs(mode))
        };
        if self.is_for_wasm() { modes.iter().map(in_mode).collect() } else { Vec::new() }
    }

    /// The same for native modes. A case that runs nowhere else takes them all, and not a share.
    pub fn native_tests(&self, name: &str, modes: &[NativeMode]) -> Vec<Test> {
        let applies = |mode: &&NativeMode| match self.needs("llvm") {
            true => mode.route == Route::Clang,
            false => self.is_for_native() && (!self.is_for_wasm() || mode.takes(name)),
        };
        let in_mode = |&mode: &NativeMode| {
            let case = self.clone();
            Test::new(format!("{name}::{}", mode.name), move || case.runs_natively(mode))
                .needing(mode.tools())
        };
        let modes = if native_mode::host().is_some() { modes } else { &[] };
        modes.iter().filter(applies).map(in_mode).collect()
    }

    /// `NAME` for WebAssembly, and `NAME::native` for this machine.
    pub fn reject_tests(&self, name: &str) -> Vec<Test> {
        let mut tests = Vec::new();
        let mut add = |name: String, flags: Vec<&'static str>| {
            let case = self.clone();
            tests.push(Test::new(name, move || case.is_rejected(&flags)));
        };
        if self.is_for_wasm() {
            add(name.to_owned(), vec!["-O0"]);
        }
        if let Some(host) = native_mode::host().filter(|_| self.is_for_native()) {
            let backend = if self.needs("llvm") { "llvm" } else { "own" };
            let flags = vec!["-O0", "--target", host.name(), "--native-backend", backend];
            add(format!("{name}::native"), flags);
        }
        tests
    }

    /// Compiles with the case's own flags, and with the verifier on.
    pub fn build(&self, mode: Mode) -> Result<Build, String> {
        self.build_with(mode.flags)
    }

    fn build_with(&self, more_flags: &[&str]) -> Result<Build, String> {
        Ok(Compiler::new().compile(&self.entry, &*self.files, &self.options(more_flags)?))
    }

    fn options(&self, more_flags: &[&str]) -> Result<nytrix::Options, String> {
        let mut flags = vec!["--nyir-verify"];
        flags.extend(more_flags);
        flags.extend(self.words("flags"));
        nytrix_cli::compiler_options(&flags)
    }

    pub fn compile(&self, mode: Mode) -> Result<Program, String> {
        let build = self.build(mode)?;
        let diagnostics = rendered(&build);
        build.program.ok_or_else(|| format!("it does not compile:\n{diagnostics}"))
    }

    pub fn runs(&self, mode: Mode) -> Verdict {
        self.runs_as(&self.compile(mode)?, mode)
    }

    /// Freezes the case, and compiles what is read back from the bytes.
    pub fn runs_when_frozen(&self, mode: Mode) -> Verdict {
        let options = self.options(mode.flags)?;
        let build = Compiler::new().frontend(&self.entry, &*self.files, &options);
        let bytes = build.frozen.as_ref().ok_or_else(|| rendered(&build))?.to_bytes();
        let frozen = nytrix::Frozen::from_bytes(&bytes).map_err(|error| error.rendered)?;
        let build = Compiler::new().compile_frozen(&frozen, &options);
        self.runs_as(build.program.as_ref().ok_or_else(|| rendered(&build))?, mode)
    }

    fn runs_as(&self, program: &Program, mode: Mode) -> Verdict {
        let (stdout, stderr) = (Capture::default(), Capture::default());
        let arguments = [self.entry.as_str()].into_iter().chain(self.words("args"));
        let streams = capture::streams(&self.input, &stdout, &stderr);
        let mut system = System::new(streams, arguments.map(Vec::from).collect());
        let scratch = self.needs("files").then(|| TempDir::new().unwrap());
        if let Some(scratch) = &scratch {
            system = with_files(system, scratch.path());
        }
        let status = mode.run(program, system)?;
        self.judge_run(status, &stdout.bytes(), &stderr.text())
    }

    fn runs_natively(&self, mode: NativeMode) -> Verdict {
        let program = Invocation {
            path: self.path.as_ref().ok_or("the case is not on the disk")?,
            flags: self.words("flags").collect(),
            arguments: self.words("args").collect(),
            input: &self.input,
        };
        mode.run(&program, &|status, stdout, stderr| self.judge_run(status, stdout, stderr))
    }

    fn judge_run(&self, status: i32, stdout: &[u8], stderr: &str) -> Verdict {
        let wanted_status = self.directive("exit").unwrap_or("0");
        if status.to_string() != wanted_status {
            return Err(format!("exit status {status}, expected {wanted_status}\n{stderr}"));
        }
        if let Some(expected) = &self.output {
            compare_lines(expected, stdout)?;
        }
        match self.directive("stderr") {
            Some(text) if !stderr.contains(text) => {
                Err(format!("standard error lacks {text:?}:\n{stderr}"))
            }
            _ => Ok(()),
        }
    }

    fn is_rejected(&self, flags: &[&str]) -> Verdict {
        let build = self.build_with(flags)?;
        if !build.has_errors() || build.program.is_some() {
            return Err("it was accepted".to_owned());
        }
        self.judge_diagnostics(&rendered(&build))
    }

    fn judge_diagnostics(&self, shown: &str) -> Verdict {
        let marks: Vec<_> = (1..)
            .zip(self.text.lines())
            .filter_map(|(number, line)| Some((number, line.split_once(ERROR_MARK)?.1.trim())))
            .collect();
        if marks.is_empty() {
            return Err(format!("no line is marked with `{ERROR_MARK}`"));
        }
        let said = own_words(shown).replace(&self.entry, "").to_lowercase();
        for (number, word) in marks {
            if !shown.contains(&format!("{}:{number}:", self.entry)) {
                return Err(format!("no diagnostic is on line {number}:\n{shown}"));
            }
            if !said.contains(&word.to_lowercase()) {
                return Err(format!("no diagnostic says {word:?}:\n{shown}"));
            }
        }
        Ok(())
    }

    /// Whether it asks more of its host than to print.
    pub fn uses_the_system(&self) -> bool {
        let has_directive =
            ["args", "exit", "stderr"].iter().any(|it| self.directive(it).is_some());
        let has_import = ["std.os", "std.math.random"].iter().any(|it| self.text.contains(it));
        has_directive || has_import || !self.input.is_empty()
    }

    pub fn is_for_wasm(&self) -> bool {
        !self.needs("native") && !self.needs("llvm")
    }

    fn is_for_native(&self) -> bool {
        !self.needs("wasm")
    }

    fn needs(&self, what: &str) -> bool {
        self.words("needs").any(|word| word == what)
    }

    /// The rest of the line `;; NAME: ...`.
    fn directive(&self, name: &str) -> Option<&str> {
        let prefix = format!(";; {name}: ");
        self.text.lines().find_map(|line| line.strip_prefix(&prefix))
    }

    fn words(&self, directive: &str) -> impl Iterator<Item = &str> {
        self.directive(directive).unwrap_or_default().split_whitespace()
    }
}

/// Grants the working folder, and `scratch` as the temporary one.
fn with_files(system: System, scratch: &Path) -> System {
    let mut folders = Folders::default();
    folders.grant(scratch).and_then(|()| folders.grant(Path::new("."))).unwrap();
    let variable = [b"TMPDIR=", scratch.as_os_str().as_encoded_bytes()].concat();
    system.with_folders(folders).with_environment(vec![variable])
}

pub fn rendered(build: &Build) -> String {
    let texts = build.diagnostics.iter().map(|diagnostic| diagnostic.rendered.trim_end());
    texts.collect::<Vec<_>>().join("\n\n")
}

/// Diagnostics without the source that they quote, which holds the very word that is looked for.
fn own_words(diagnostics: &str) -> String {
    let is_quotation = |line: &str| {
        let gutter = line.split_once(['|', '│']).map(|(gutter, _)| gutter.trim());
        gutter.is_some_and(|gutter| gutter.parse::<u32>().is_ok())
    };
    let lines = diagnostics.lines().filter(|line| !is_quotation(line));
    let unmarked = lines.map(|line| line.split_once(ERROR_MARK).map_or(line, |(start, _)| start));
    unmarked.collect::<Vec<_>>().join("\n")
}

pub fn compare_lines(expected: &[u8], actual: &[u8]) -> Verdict {
    let lines = |bytes| <[u8]>::split_inclusive(bytes, |&byte| byte == b'\n').collect::<Vec<_>>();
    let (expected, actual) = (lines(expected), lines(actual));
    let show = |line: Option<&&[u8]>| match line {
        Some(line) => format!("{:?}", String::from_utf8_lossy(line)),
        None => "the end of the output".to_owned(),
    };
    match (0..expected.len().max(actual.len())).find(|&at| expected.get(at) != actual.get(at)) {
        Some(at) => {
            let (expected, actual) = (show(expected.get(at)), show(actual.get(at)));
            Err(format!("output line {}:\nexpected {expected}\n     got {actual}", at + 1))
        }
        None => Ok(()),
    }
}

/// The disk as it looks from one folder. It has no package folders, so what is installed on the
/// machine cannot change a result.
struct Folder(PathBuf);

impl Files for Folder {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        DiskFiles::default().read(&self.0.join(path).to_string_lossy())
    }

    fn identity(&self, path: &str) -> String {
        DiskFiles::default().identity(&self.0.join(path).to_string_lossy())
    }

    fn preprocess(&self, source: &str, target: nytrix::Target) -> Result<Vec<u8>, String> {
        DiskFiles::default().preprocess(source, target)
    }
}

pub fn self_tests() -> Vec<Test> {
    from_functions![a_wrong_run_fails, a_wrong_diagnostic_fails]
}

fn a_wrong_run_fails() {
    let mut case = Case::in_memory(";; exit: 3\n;; stderr: oh\n", MemoryFiles::new());
    case.output = Some(b"a\nb\n".to_vec());
    assert_eq!(case.judge_run(3, b"a\nb\n", "oh no"), Ok(()));
    assert!(case.judge_run(0, b"a\nb\n", "oh no").is_err());
    assert!(case.judge_run(3, b"a\nb\n", "no").is_err());
    for stdout in ["a\nb", "a\n", "a\nb\n\n", "a\nc\n"] {
        assert!(case.judge_run(3, stdout.as_bytes(), "oh no").is_err(), "{stdout:?}");
    }
}

fn a_wrong_diagnostic_fails() {
    let case = Case::in_memory("\nmain() ;; error: Main\n", MemoryFiles::new());
    assert_eq!(case.judge_diagnostics("no `main` here\n --> main.ny:2:1"), Ok(()));
    assert!(case.judge_diagnostics("no `main` here\n --> main.ny:21:1").is_err());
    assert!(case.judge_diagnostics("bad\n --> main.ny:2:1\n2 | main() ;; error: Main").is_err());
}
