//! Compiles a formula and runs it once.

use std::fmt;

use crate::{
    Compiler, Diagnostic, MemoryFiles, Options, Session, SessionError, SessionOptions, Value,
};

/// Why [`evaluate`] gave no value.
#[derive(Debug)]
#[non_exhaustive]
pub enum EvaluateError {
    /// The source has errors, which are among these.
    Rejected(Vec<Diagnostic>),
    Session(SessionError),
}

/// The value of the last expression of `source`. Each binding has the type of its value.
pub fn evaluate(
    source: &str,
    values: &[(&str, Value)],
    options: SessionOptions,
) -> Result<Value, EvaluateError> {
    const NAME: &str = "main.ny";
    let mut files = MemoryFiles::new();
    files.insert(NAME, source);
    let declare = |(name, value): &(&str, Value)| (name.to_string(), value.type_name().to_owned());
    let bindings = Some(values.iter().map(declare).collect());
    let build = Compiler::new().compile(NAME, &files, &Options { bindings, ..Options::default() });
    let program = build.program.ok_or(EvaluateError::Rejected(build.diagnostics))?;
    let session = Session::new(program.bytes(), options);
    session.and_then(|mut session| session.run(values)).map_err(EvaluateError::Session)
}

impl fmt::Display for EvaluateError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Rejected(diagnostics) => {
                let texts: Vec<_> = diagnostics.iter().map(Diagnostic::to_string).collect();
                f.write_str(&texts.join("\n"))
            }
            Self::Session(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for EvaluateError {}
