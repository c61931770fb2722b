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
use crate::new::NewFlags;
use crate::test::TestFlags;

pub(crate) enum Command {
    Run(Box<RunFlags>),
    Check(CheckFlags),
    Fmt(FmtFlags),
    Doc(DocFlags),
    Lsp(LspFlags),
    New(NewFlags),
    Targets(TargetsFlags),
    Test { flags: TestFlags, run_flags: Box<RunFlags>, words: Vec<OsString> },
}

impl Command {
    /// `arguments` does not include the name of the executable.
    pub(crate) fn parse(
        mut arguments: impl Iterator<Item = OsString>,
    ) -> clap::error::Result<Self> {
        let mut line = Line::new();
        let operand = line.take_flags(&mut arguments);
        if let Some(word) = operand.as_ref().and_then(|word| word.to_str())
            && !line.has_code
        {
            match word {
                "check" => return line.with_rest(arguments).parse().map(Self::Check),
                "fmt" => return line.with_rest(arguments).parse().map(Self::Fmt),
                "lsp" => return line.with_rest(arguments).parse().map(Self::Lsp),
                "new" => return line.with_rest(arguments).parse().map(Self::New),
                "targets" => return line.with_rest(arguments).parse().map(Self::Targets),
                "test" => return Self::test(line.with_rest(arguments)),
                "doc" => {
                    let words = line.for_clap().chain(arguments);
                    return DocFlags::try_parse_from(words).map(Self::Doc);
                }
                _ => {}
            }
        }
        if let Some(operand) = operand {
            line.add_operand(operand, &mut arguments);
            line.operands.extend(arguments);
        }
        line.parse().map(Self::Run)
    }

    pub(crate) fn cleans_cache(&self) -> bool {
        match self {
            Self::Run(flags) | Self::Test { run_flags: flags, .. } => flags.build.clean_cache,
            _ => false,
        }
    }

    /// The flags that are not its own are for each run of a test.
    fn test(mut line: Line) -> clap::error::Result<Self> {
        let is_own = |flag: &Vec<OsString>| {
            let name = flag[0].as_encoded_bytes().split(|&byte| byte == b'=').next();
            matches!(name, Some(b"--pattern" | b"--help" | b"-h"))
        };
        let others: Vec<_> = line.flags.extract_if(.., |flag| !is_own(flag)).collect();
        let mut words = others.concat();
        words.retain(|word| word != "--clean-cache");
        let (flags, run_flags) = (line.parse()?, Line { flags: others, ..Line::new() }.parse()?);
        Ok(Self::Test { flags, run_flags, words })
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
    /// Each with its value, if that is a word of its own.
    flags: Vec<Vec<OsString>>,
    operands: Vec<OsString>,
    has_code: bool,
}

impl Line {
    fn new() -> Self {
        let of_tests = TestFlags::command();
        let grammar = RunFlags::command().args(of_tests.get_arguments());
        Self { grammar, flags: Vec::new(), operands: Vec::new(), has_code: false }
    }

    /// Takes flags and their values, and gives the first argument that is neither.
    fn take_flags(&mut self, arguments: &mut impl Iterator<Item = OsString>) -> Option<OsString> {
        while let Some(argument) = arguments.next() {
            let Some(flag) = as_flag(&argument) else { return Some(argument) };
            let value = if self.takes_next_argument(&flag) { arguments.next() } else { None };
            self.has_code |= flag == "-c";
            self.flags.push([flag].into_iter().chain(value).collect());
        }
        None
    }

    /// For a subcommand, whose flags may follow its operands.
    fn with_rest(mut self, mut arguments: impl Iterator<Item = OsString>) -> Self {
        while let Some(operand) = self.take_flags(&mut arguments) {
            self.add_operand(operand, &mut arguments);
        }
        self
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

    fn parse<Flags: Parser>(self) -> clap::error::Result<Flags> {
        Flags::try_parse_from(self.for_clap())
    }

    fn for_clap(self) -> impl Iterator<Item = OsString> {
        let separator = (!self.operands.is_empty()).then(|| "--".into());
        let flags = self.flags.into_iter().flatten();
        ["ny".into()].into_iter().chain(flags).chain(separator).chain(self.operands)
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
