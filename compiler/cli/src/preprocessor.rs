//! Runs the C compiler as a preprocessor, for `#include`.

use std::io::{self, Read, Seek, Write};
use std::process::Stdio;

use nytrix::Target;

use crate::files::read_all;
use crate::native::tools::Tool;

/// The lines of the compiler's complaint that are passed on.
const LINES_SHOWN: usize = 5;

/// The source goes to standard input, so nothing of the user's is an argument.
pub(crate) fn preprocess(source: &str, target: Target) -> Result<Vec<u8>, String> {
    let cc = Tool::cc(target);
    let failed = |error: io::Error| format!("cannot run `{}`: {error}", cc.name());
    // With files for two of the streams, neither process can wait for the other for ever.
    let mut input = tempfile::tempfile().map_err(failed)?;
    input.write_all(source.as_bytes()).and_then(|()| input.rewind()).map_err(failed)?;
    let mut complaints = tempfile::tempfile().map_err(failed)?;

    let mut command = cc.command();
    command.args(["-E", "-dD", "-w", "-x", "c", "-"]).env("LC_ALL", "C");
    command.stdin(input).stdout(Stdio::piped()).stderr(complaints.try_clone().map_err(failed)?);
    let mut child = command.spawn().map_err(|error| cc.why_not_started(&error))?;
    let output = child.stdout.take().map_or(Ok(Vec::new()), read_all);
    let status = child.wait().map_err(failed)?;
    let output = output.map_err(|error| error.to_string())?;
    if status.success() {
        return Ok(output);
    }
    let mut said = Vec::new();
    complaints.rewind().and_then(|()| complaints.read_to_end(&mut said)).map_err(failed)?;
    let said = errors_in(&String::from_utf8_lossy(&said));
    Err(format!("the preprocessor `{}` failed ({status})\n{said}", cc.name()))
}

/// Without the excerpts and the chains of includes, unless no line is marked as an error.
fn errors_in(said: &str) -> String {
    let has_marks = said.contains("error:");
    let lines = said.lines().filter(|line| !has_marks || line.contains("error:"));
    lines.take(LINES_SHOWN).collect::<Vec<_>>().join("\n")
}
