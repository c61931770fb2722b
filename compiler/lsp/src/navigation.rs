//! Hover, definition and references.

use lsp_types::{
    GotoDefinitionParams, GotoDefinitionResponse, Hover, HoverContents, HoverParams, Location,
    MarkupContent, MarkupKind, ReferenceParams,
};

use crate::snapshot::Snapshot;

pub(crate) fn hover(snapshot: &Snapshot, params: HoverParams) -> Option<Hover> {
    let (path, offset) = snapshot.cursor(&params.text_document_position_params);
    let mut mentions = snapshot.ask(|project| project.mentions_at(&path, offset));
    mentions.retain(|mention| !mention.symbol.signature.is_empty());
    let first = mentions.first()?;
    let signatures: Vec<_> = mentions.iter().map(|it| it.symbol.signature.as_str()).collect();
    let value = format!("{}\n\n{}", fenced(&signatures.join("\n")), first.symbol.docs);
    let value = value.trim_end().to_owned();
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value }),
        range: Some(snapshot.text(&path).range(first.place.bytes())),
    })
}

/// A default value in the code may hold a fence of its own.
fn fenced(code: &str) -> String {
    let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}nytrix\n{code}\n{fence}")
}

pub(crate) fn definition(
    snapshot: &Snapshot,
    params: GotoDefinitionParams,
) -> Option<GotoDefinitionResponse> {
    let (path, offset) = snapshot.cursor(&params.text_document_position_params);
    let mentions = snapshot.ask(|project| project.mentions_at(&path, offset));
    let own = mentions.iter().filter(|mention| !mention.symbol.in_library);
    let places = own.filter_map(|mention| snapshot.location(mention.symbol.declaration.as_ref()?));
    Some(GotoDefinitionResponse::Array(places.collect()))
}

pub(crate) fn references(snapshot: &Snapshot, params: ReferenceParams) -> Option<Vec<Location>> {
    let (path, offset) = snapshot.cursor(&params.text_document_position);
    let mut found = snapshot.ask(|project| project.references(&path, offset, &snapshot.sources()));
    found.retain(|mention| params.context.include_declaration || !mention.is_declaration());
    Some(found.iter().filter_map(|mention| snapshot.location(&mention.place)).collect())
}
