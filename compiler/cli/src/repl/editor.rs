//! Reading from a terminal: line editing, history and completion.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::{env, fs};

use nytrix::Compiler;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context};

use super::unfinished::wants_more;
use crate::Error;
use crate::files::{DiskFiles, Entry};

const PROMPT: &str = "ny> ";
const HISTORY_LENGTH: usize = 1000;

pub(super) struct Editor {
    lines: rustyline::Editor<Helper, FileHistory>,
    /// A history that cannot be read or written only costs the history.
    history: Option<PathBuf>,
}

fn failure(error: ReadlineError) -> Error {
    Error::Failed(format!("cannot read from the terminal: {error}"))
}

impl Editor {
    pub(super) fn new() -> Result<Self, Error> {
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .max_history_size(HISTORY_LENGTH);
        let mut lines =
            rustyline::Editor::with_config(config.map_err(failure)?.build()).map_err(failure)?;
        lines.set_helper(Some(Helper::default()));
        let folder = env::home_dir().map(|home| home.join(".nytrix"));
        let history =
            folder.filter(|folder| fs::create_dir_all(folder).is_ok()).map(|it| it.join("history"));
        history.iter().for_each(|path| _ = lines.load_history(path));
        crate::output::say(&format!("Nytrix {}. Ctrl-D leaves.\n", nytrix::VERSION));
        Ok(Self { lines, history })
    }

    /// Gives `None` at the end of the input. Ctrl-C drops what has been typed.
    pub(super) fn read(&mut self) -> Result<Option<String>, Error> {
        loop {
            self.leave_unfinished_line();
            match self.lines.readline(PROMPT) {
                Ok(text) if !text.trim().is_empty() => {
                    let _ = self.lines.add_history_entry(&text);
                    self.history.iter().for_each(|path| _ = self.lines.append_history(path));
                    return Ok(Some(text));
                }
                Ok(_) | Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Eof) => return Ok(None),
                Err(error) => return Err(failure(error)),
            }
        }
    }

    /// The prompt would erase output that ended within a line. A line's worth of spaces wraps
    /// only after such output.
    fn leave_unfinished_line(&mut self) {
        if let Some((columns, _)) = self.lines.dimensions() {
            crate::output::say(&format!("{}\r", " ".repeat(columns.into())));
        }
    }

    /// Lets completion know of an input that stands.
    pub(super) fn learn(&mut self, input: &[u8]) {
        if let Some(helper) = self.lines.helper_mut() {
            helper.program.extend([&String::from_utf8_lossy(input), "\n"]);
        }
    }
}

#[derive(Default)]
struct Helper {
    /// All the inputs, as if they were one file.
    program: String,
    compiler: RefCell<Compiler>,
}

impl Completer for Helper {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let start =
            line[..cursor].trim_end_matches(|it: char| it.is_alphanumeric() || it == '_').len();
        let entry = Entry::inline(OsStr::new(&format!("{}{line}", self.program)));
        let (name, offset) = (entry.name.clone(), self.program.len() + cursor);
        let found =
            self.compiler.borrow_mut().inspect(&name, &DiskFiles::with_entry(entry), &name, offset);
        let names = found.completions.into_iter().map(|completion| completion.name);
        let mut names: Vec<_> =
            names.filter(|name| name.starts_with(&line[start..cursor])).collect();
        names.sort();
        Ok((start, names))
    }
}

impl Validator for Helper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let is_unfinished = wants_more(context.input());
        Ok(if is_unfinished { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl rustyline::hint::Hinter for Helper {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Helper {}

impl rustyline::Helper for Helper {}
