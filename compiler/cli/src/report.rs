//! Shows diagnostics on standard error, in the format that the flags choose.

use std::env;
use std::io::{self, IsTerminal};

use clap::ColorChoice;
use nytrix::{Diagnostic, Location, Severity};
use serde_json::{Value, json};

use crate::flags::DiagnosticFlags;
use crate::output::say;

const DEFAULT_MAX_ERRORS: usize = 20;
/// Goes up when a field of the JSON is removed or changes its meaning.
const JSON_VERSION: u32 = 1;

pub(crate) fn show(diagnostics: &[Diagnostic], flags: &DiagnosticFlags) {
    let limit = most_shown(flags);
    let (shown, withheld) = diagnostics.split_at(cutoff(diagnostics, limit));
    let in_color = wants_color(flags.color);
    let mut warnings = 0;
    for diagnostic in shown {
        warnings += usize::from(diagnostic.severity == Severity::Warning);
        if diagnostic.severity == Severity::Warning && warnings > limit {
            continue;
        }
        say(&if flags.diag_json {
            format!("{}\n", as_json(diagnostic))
        } else if flags.diag_compact {
            compact(diagnostic)
        } else if in_color {
            format!("{}\n\n", diagnostic.rendered_in_color.trim_end())
        } else {
            format!("{}\n\n", diagnostic.rendered.trim_end())
        });
    }
    if !flags.diag_json {
        mention_rest(warnings.saturating_sub(limit), "warning");
        mention_rest(withheld.iter().filter(|diagnostic| is_error(diagnostic)).count(), "error");
    }
}

fn mention_rest(count: usize, kind: &str) {
    if count > 0 {
        let plural = if count == 1 { "" } else { "s" };
        say(&format!("{count} more {kind}{plural} not shown; `--max-errors 0` shows them all\n"));
    }
}

pub(crate) fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Error
}

/// Of errors, and of warnings.
fn most_shown(flags: &DiagnosticFlags) -> usize {
    match flags.max_errors {
        None if !flags.diag_json => DEFAULT_MAX_ERRORS,
        None | Some(0) => usize::MAX,
        Some(limit) => limit,
    }
}

/// The position of the first error that is one too many.
fn cutoff(diagnostics: &[Diagnostic], limit: usize) -> usize {
    let mut errors = (0..diagnostics.len()).filter(|&index| is_error(&diagnostics[index]));
    errors.nth(limit).unwrap_or(diagnostics.len())
}

fn wants_color(choice: ColorChoice) -> bool {
    match choice {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        ColorChoice::Auto => {
            io::stderr().is_terminal()
                && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                && env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
        }
    }
}

fn compact(diagnostic: &Diagnostic) -> String {
    let Diagnostic { code, severity, message, location, .. } = diagnostic;
    let place = match location {
        Some(Location { file, line, column, .. }) => format!("{file}:{line}:{column}"),
        None => "ny".to_owned(),
    };
    let text = format!("{place}: {}[{code}]: {message}", severity_name(*severity));
    // A message can quote the program, whose line breaks and escape codes must stay mere text.
    let mut line = String::new();
    for character in text.chars() {
        if character.is_control() {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line + "\n"
}

pub(crate) fn as_json(diagnostic: &Diagnostic) -> Value {
    let related = diagnostic
        .related
        .iter()
        .map(|(location, label)| json!({ "location": location_json(location), "label": label }));
    let fix = diagnostic.fix.as_ref().map(
        |fix| json!({ "location": location_json(&fix.location), "replacement": fix.replacement }),
    );
    json!({
        "version": JSON_VERSION,
        "severity": severity_name(diagnostic.severity),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "location": diagnostic.location.as_ref().map(location_json),
        "related": related.collect::<Value>(),
        "notes": diagnostic.notes,
        "fix": fix,
        "rendered": diagnostic.rendered,
    })
}

fn location_json(location: &Location) -> Value {
    json!({
        "file": location.file,
        "line": location.line,
        "column": location.column,
        "start": location.bytes.start,
        "end": location.bytes.end,
    })
}

fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}
