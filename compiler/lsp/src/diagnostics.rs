//! Errors and warnings, for the open documents and all that they import.

use std::collections::BTreeMap;

use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString,
    PublishDiagnosticsParams,
};
use nytrix::Severity;

use crate::snapshot::Snapshot;

/// The files in which the editor is showing something, by URI.
#[derive(Default)]
pub(crate) struct Published(Vec<String>);

impl Published {
    /// What to send so that the editor shows the present diagnostics, and no others.
    pub fn update(&mut self, snapshot: &Snapshot) -> Vec<PublishDiagnosticsParams> {
        let workspace = snapshot.workspace;
        let open = workspace.documents.values().map(|document| document.uri.as_str().to_owned());
        let mut files: BTreeMap<_, Vec<_>> =
            self.0.drain(..).chain(open).map(|uri| (uri, Vec::new())).collect();
        for (path, document) in &workspace.documents {
            let build = workspace.compiler.borrow_mut().check(path, snapshot, &workspace.options);
            for found in &build.diagnostics {
                // What has no place in the user's files is shown at the top of the entry.
                let top = || Location::new(document.uri.clone(), Default::default());
                let place = found.location.as_ref().and_then(|at| locate(snapshot, at));
                let Location { uri, range } = place.unwrap_or_else(top);
                let diagnostic = Diagnostic { range, ..convert(snapshot, found) };
                let known = files.entry(uri.as_str().to_owned()).or_default();
                if !known.contains(&diagnostic) {
                    known.push(diagnostic);
                }
            }
        }
        self.0.extend(files.iter().filter(|(_, all)| !all.is_empty()).map(|(uri, _)| uri.clone()));
        let update = |(uri, diagnostics): (String, _)| {
            let uri = uri.parse().ok()?;
            let version = workspace.documents.get(&crate::uri::to_path(&uri)).map(|it| it.version);
            Some(PublishDiagnosticsParams { uri, diagnostics, version })
        };
        files.into_iter().filter_map(update).collect()
    }
}

fn locate(snapshot: &Snapshot, at: &nytrix::Location) -> Option<Location> {
    Some(Location::new(snapshot.uri(&at.path)?, snapshot.text(&at.path).range(at.bytes.clone())))
}

fn convert(snapshot: &Snapshot, found: &nytrix::Diagnostic) -> Diagnostic {
    let related = found.related.iter().filter_map(|(at, label)| {
        Some(DiagnosticRelatedInformation {
            location: locate(snapshot, at)?,
            message: label.clone(),
        })
    });
    let lines: Vec<_> = [&found.message].into_iter().chain(&found.notes).cloned().collect();
    Diagnostic {
        severity: Some(match found.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(found.code.to_owned())),
        source: Some("ny".to_owned()),
        message: lines.join("\n"),
        related_information: Some(related.collect()),
        ..Diagnostic::default()
    }
}
