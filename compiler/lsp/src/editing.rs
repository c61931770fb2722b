//! Completion, signature help, renaming and formatting.

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionParams, CompletionResponse,
    DocumentFormattingParams, Documentation, MarkupContent, MarkupKind, ParameterInformation,
    ParameterLabel, RenameParams, SignatureHelp, SignatureHelpParams, SignatureInformation,
    TextEdit, WorkspaceEdit,
};
use nytrix_ide::editor::{Refusal, Symbol, SymbolKind};

use crate::snapshot::Snapshot;
use crate::uri;

pub(crate) fn completion(
    snapshot: &Snapshot,
    params: CompletionParams,
) -> Option<CompletionResponse> {
    let (path, offset) = snapshot.cursor(&params.text_document_position);
    let found = snapshot.ask(|project| project.completions(&path, offset));
    let items = found.into_iter().enumerate().map(|(rank, (label, symbol))| CompletionItem {
        label,
        kind: Some(completion_kind(symbol.kind)),
        documentation: documentation(&symbol),
        detail: Some(symbol.signature),
        sort_text: Some(format!("{rank:06}")),
        ..CompletionItem::default()
    });
    Some(CompletionResponse::Array(items.collect()))
}

fn completion_kind(kind: SymbolKind) -> CompletionItemKind {
    match kind {
        SymbolKind::Module => CompletionItemKind::MODULE,
        SymbolKind::Type | SymbolKind::Struct => CompletionItemKind::STRUCT,
        SymbolKind::Enum => CompletionItemKind::ENUM,
        SymbolKind::Variant => CompletionItemKind::ENUM_MEMBER,
        SymbolKind::Trait => CompletionItemKind::INTERFACE,
        SymbolKind::Function => CompletionItemKind::FUNCTION,
        SymbolKind::Method => CompletionItemKind::METHOD,
        SymbolKind::Field => CompletionItemKind::FIELD,
        SymbolKind::Parameter | SymbolKind::Local | SymbolKind::Global | SymbolKind::Other => {
            CompletionItemKind::VARIABLE
        }
    }
}

fn documentation(symbol: &Symbol) -> Option<Documentation> {
    let docs = MarkupContent { kind: MarkupKind::Markdown, value: symbol.docs.clone() };
    (!docs.value.is_empty()).then_some(Documentation::MarkupContent(docs))
}

pub(crate) fn signature(snapshot: &Snapshot, params: SignatureHelpParams) -> Option<SignatureHelp> {
    let (path, offset) = snapshot.cursor(&params.text_document_position_params);
    let call = snapshot.ask(|project| project.call_at(&path, offset))?;
    let units = |offset| call.label[..offset].encode_utf16().count() as u32;
    let parameters = call.parameters.iter().map(|bytes| ParameterInformation {
        label: ParameterLabel::LabelOffsets([units(bytes.start), units(bytes.end)]),
        documentation: None,
    });
    // Without a number, an editor would mark the first.
    let active_parameter = Some(call.active.unwrap_or(call.parameters.len()) as u32);
    let signature = SignatureInformation {
        label: call.label.clone(),
        documentation: documentation(&call.callee),
        parameters: Some(parameters.collect()),
        active_parameter,
    };
    Some(SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter })
}

pub(crate) fn rename(
    snapshot: &Snapshot,
    params: RenameParams,
) -> Result<Option<WorkspaceEdit>, String> {
    let (path, offset) = snapshot.cursor(&params.text_document_position);
    let (new, sources) = (&params.new_name, snapshot.sources());
    let places = snapshot.ask(|project| project.rename(&path, offset, new, &sources));
    let places = places.map_err(|refusal| explain(snapshot, refusal))?;
    let changes = places.chunk_by(|a, b| a.file == b.file).filter_map(|places| {
        let text = snapshot.text(&places[0].file);
        let edits =
            places.iter().map(|place| TextEdit::new(text.range(place.bytes()), new.clone()));
        Some((snapshot.uri(&places[0].file)?, edits.collect()))
    });
    Ok(Some(WorkspaceEdit::new(changes.collect())))
}

fn explain(snapshot: &Snapshot, Refusal { reason, place }: Refusal) -> String {
    let Some(place) = place else { return reason };
    let line = snapshot.text(&place.file).position(place.start).line + 1;
    format!("{}:{line}: {reason}", place.file)
}

/// Nothing for a document with syntax errors, which its diagnostics show.
pub(crate) fn format(
    snapshot: &Snapshot,
    params: DocumentFormattingParams,
) -> Option<Vec<TextEdit>> {
    let path = uri::to_path(&params.text_document.uri);
    let text = snapshot.text(&path);
    let (old, new) = (text.as_str(), nytrix::format(&path, text.as_str()).ok()?);
    if old == new {
        return Some(Vec::new());
    }
    // Leaving out the lines that stay at either end spares the cursor and the marks there.
    let lines = |text| str::split_inclusive(text, '\n');
    let same = |(a, b): (&str, &str)| (a == b).then_some(a.len());
    let head: usize = lines(old).zip(lines(&new)).map_while(same).sum();
    let tail: usize =
        lines(&old[head..]).rev().zip(lines(&new[head..]).rev()).map_while(same).sum();
    let range = text.range(head..old.len() - tail);
    Some(vec![TextEdit::new(range, new[head..new.len() - tail].to_owned())])
}
