//! Errors and warnings: data until they are shown.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Code, SourceMap, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    pub span: Option<Span>,
    pub related: Vec<(Span, String)>,
    pub hints: Vec<String>,
    /// A range and the text that should replace it.
    pub fix: Option<Box<(Span, String)>>,
}

impl Diagnostic {
    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { span: Some(span), ..Self::unplaced(code, message) }
    }

    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, span, message) }
    }

    /// An error for which no source is at fault.
    pub fn unplaced(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: Severity::Error,
            message: message.into(),
            span: None,
            related: Vec::new(),
            hints: Vec::new(),
            fix: None,
        }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Points at another place, unless it is in the library, which users have no copy of.
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        if !span.file.is_library() {
            self.related.push((span, label.into()));
        }
        self
    }

    /// Offers `replacement` for the diagnostic's own span.
    pub fn replace_with(mut self, replacement: &str) -> Self {
        self.fix = self.span.map(|span| Box::new((span, replacement.to_owned())));
        self
    }

    /// Offers a close name, if there is one.
    pub fn suggest(self, name: Option<&str>) -> Self {
        match name {
            Some(name) => self.hint(format!("did you mean `{name}`?")).replace_with(name),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// `FILE:LINE:COLUMN: error[CODE]: message`, then the marked source and the hints.
    pub fn render(&self, sources: &SourceMap, color: bool) -> String {
        let (word, level, ansi) = match self.severity {
            Severity::Error => ("error", Level::ERROR, "\x1b[1;91m"),
            Severity::Warning => ("warning", Level::WARNING, "\x1b[1;33m"),
            Severity::Note => ("note", Level::NOTE, "\x1b[1;92m"),
        };
        let (on, off) = if color { (ansi, "\x1b[0m") } else { ("", "") };
        let mut text = String::new();
        if let Some(at) = self.span.map(|span| sources.position(span)) {
            let _ = write!(text, "{}:{}:{}: ", printable(at.file), at.line, at.column);
        }
        let _ = writeln!(text, "{on}{word}[{}]{off}: {}", self.code.id(), printable(&self.message));

        let mut group = Group::with_level(level);
        if let Some(span) = self.span {
            group = group.element(excerpt(sources, span, None));
        }
        for (span, label) in &self.related {
            let path = sources.position(*span).file;
            group = group.element(excerpt(sources, *span, Some(label)).path(path));
        }
        for hint in &self.hints {
            group = group.element(Level::HELP.message(printable(hint)));
        }
        if !group.is_empty() {
            let renderer = if color { Renderer::styled() } else { Renderer::plain() };
            let _ = writeln!(text, "{}", renderer.render(&[group]));
        }
        text
    }
}

/// The line where `span` starts, with the span marked. A long line is cut around the mark.
fn excerpt<'a>(
    sources: &'a SourceMap,
    span: Span,
    label: Option<&'a str>,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    const CONTEXT: usize = 200;
    let file = sources.file(span.file);
    let text = &*file.text;
    let start = text.floor_char_boundary(span.start as usize);
    let line_start = file.line_at(start as u32).1;
    let from = text.floor_char_boundary(start.saturating_sub(CONTEXT).max(line_start));
    let most = text.floor_char_boundary(start + CONTEXT);
    let to = text[start..most].find(['\r', '\n']).map_or(most, |at| start + at);
    let end = text.floor_char_boundary((span.end as usize).clamp(start, to));
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    Snippet::source(&text[from..to])
        .line_start(sources.position(span).line as usize)
        .annotation(kind.span(start - from..end - from).label(label))
}

/// Keeps a user's text from acting as terminal commands, or from filling the terminal.
fn printable(text: &str) -> String {
    const LONGEST: usize = 2000;
    let shown = &text[..text.floor_char_boundary(LONGEST)];
    let cut = if shown.len() < text.len() { "…" } else { "" };
    shown.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}") + cut
}
