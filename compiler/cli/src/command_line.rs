//! Turns the arguments of the process into a command.
//!
//! clap does the parsing, once two things that it cannot express are dealt with: a long flag may
//! have one dash, and everything after FILE belongs to the program.

use std::ffi::{OsStr, OsString};

use clap::{CommandFactory, Parser};
use nytrix::Options;

use crate::doc::DocFlags;
use crate::flags::{CheckFlags, RunFlags, TargetsFlags};
use crate::fmt::FmtFlags;
use crate::lsp::LspFlags;

pub(crate) enum Command {
    Run(Box<RunFlags>),
    Check(CheckFlags),
    Fmt(FmtFlags),
    Doc(DocFlags),
    Lsp(LspFlags),
    Targets,
}

impl Command {
    /// `arguments` does not include the name of the executable.
    pub(crate) fn parse(
        mut arguments: impl Iterator<Item = OsString>,
    ) -> clap::error::Result<Self> {
        let mut line = Line::new();
        let operand = line.take_flags(&mut arguments);
        if operand.as_ref().is_some_and(|word| word == "check") && !line.has_code {
            while let Some(file) = line.take_flags(&mut arguments) {
                line.add_operand(file, &mut arguments);
            }
            return CheckFlags::try_parse_from(line.for_clap()).map(Self::Check);
        }
        if operand.as_ref().is_some_and(|word| word == "doc") && !line.has_code {
            return DocFlags::try_parse_from(line.for_clap().chain(arguments)).map(Self::Doc);
        }
        if operand.as_ref().is_some_and(|word| word == "targets") && !line.has_code {
            let words = line.for_clap().chain(arguments.map(|it| as_flag(&it).unwrap_or(it)));
            return TargetsFlags::try_parse_from(words).map(|_| Self::Targets);
        }
        if operand.as_ref().is_some_and(|word| word == "fmt") && !line.has_code {
            while let Some(path) = line.take_flags(&mut arguments) {
                line.add_operand(path, &mut arguments);
            }
            return FmtFlags::try_parse_from(line.for_clap()).map(Self::Fmt);
        }
        if operand.as_ref().is_some_and(|word| word == "lsp") && !line.has_code {
            let words = line.for_clap().chain(arguments.map(|it| as_flag(&it).unwrap_or(it)));
            return LspFlags::try_parse_from(words).map(Self::Lsp);
        }
        if let Some(operand) = operand {
            line.add_operand(operand, &mut arguments);
            line.operands.extend(arguments);
        }
        RunFlags::try_parse_from(line.for_clap()).map(|flags| Self::Run(Box::new(flags)))
    }
}

/// The options that `ny` compiles with when it is given these flags. The target is wasm32, unless
/// they name another.
pub fn compiler_options(flags: &[&str]) -> Result<Options, String> {
    match Command::parse(flags.iter().chain(&["-"]).map(OsString::from)) {
        Ok(Command::Run(flags)) => Ok(flags.options(flags.language.target.unwrap_or_default())),
        Ok(_) => Err("these flags name a subcommand".to_owned()),
        Err(error) => Err(error.to_string()),
    }
}

/// A command line, sorted into flags and operands.
struct Line {
    grammar: clap::Command,
    flags: Vec<OsString>,
    operands: Vec<OsString>,
    has_code: bool,
}

impl Line {
    fn new() -> Self {
        let grammar = RunFlags::command();
        Self { grammar, flags: Vec::new(), operands: Vec::new(), has_code: false }
    }

    /// Takes flags and their values, and gives the first argument that is neither.
    fn take_flags(&mut self, arguments: &mut impl Iterator<Item = OsString>) -> Option<OsString> {
        while let Some(argument) = arguments.next() {
            let Some(flag) = as_flag(&argument) else { return Some(argument) };
            let value = if self.takes_next_argument(&flag) { arguments.next() } else { None };
            self.has_code |= flag == "-c";
            self.flags.push(flag);
            self.flags.extend(value);
        }
        None
    }

    /// After `--`, all the `rest` are operands.
    fn add_operand(&mut self, operand: OsString, rest: &mut impl Iterator<Item = OsString>) {
        if operand == "--" {
            self.operands.extend(rest);
        } else {
            self.operands.push(operand);
        }
    }

    fn takes_next_argument(&self, flag: &OsStr) -> bool {
        self.grammar.get_arguments().any(|known| {
            let is_long = known.get_long().is_some_and(|long| *flag == *format!("--{long}"));
            let is_short = known.get_short().is_some_and(|short| *flag == *format!("-{short}"));
            let needs_value = known.get_action().takes_values() && !known.is_require_equals_set();
            (is_long || is_short) && needs_value
        })
    }

    fn for_clap(self) -> impl Iterator<Item = OsString> {
        let separator = (!self.operands.is_empty()).then(|| "--".into());
        ["ny".into()].into_iter().chain(self.flags).chain(separator).chain(self.operands)
    }
}

/// The flag as clap spells it, or `None` for an operand.
///
/// Only `-O`, `-l` and `-L` may have their values attached. Otherwise a misspelt `-optimize` would
/// write a file called `ptimize`.
fn as_flag(argument: &OsStr) -> Option<OsString> {
    match argument.as_encoded_bytes() {
        b"-" | b"--" => None,
        [b'-', _] | [b'-', b'-' | b'O' | b'l' | b'L', ..] => Some(argument.to_owned()),
        [b'-', ..] => Some([OsStr::new("-"), argument].into_iter().collect()),
        _ => None,
    }
}
