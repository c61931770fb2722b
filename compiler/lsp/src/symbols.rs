//! The outline of a document, and the search for a declaration by its name.

use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, Location, OneOf, WorkspaceSymbol,
    WorkspaceSymbolParams, WorkspaceSymbolResponse,
};
use nytrix_ide::editor::{Declaration, SymbolKind, outline};

use crate::snapshot::Snapshot;
use crate::text::Text;
use crate::uri;

pub(crate) fn of_document(
    snapshot: &Snapshot,
    params: DocumentSymbolParams,
) -> Option<DocumentSymbolResponse> {
    let text = snapshot.text(&uri::to_path(&params.text_document.uri));
    Some(DocumentSymbolResponse::Nested(nested(&text, outline(text.as_str()))))
}

#[expect(deprecated, reason = "the type cannot be built without its field `deprecated`")]
fn nested(text: &Text, declarations: Vec<Declaration>) -> Vec<DocumentSymbol> {
    let convert = |declaration: Declaration| DocumentSymbol {
        name: declaration.name,
        kind: kind(declaration.kind),
        range: text.range(declaration.bytes),
        selection_range: text.range(declaration.name_bytes),
        children: Some(nested(text, declaration.members)),
        detail: None,
        tags: None,
        deprecated: None,
    };
    declarations.into_iter().map(convert).collect()
}

pub(crate) fn search(
    snapshot: &Snapshot,
    params: WorkspaceSymbolParams,
) -> Option<WorkspaceSymbolResponse> {
    let mut found = Vec::new();
    for path in snapshot.sources() {
        let text = snapshot.text(&path);
        let Some(uri) = snapshot.uri(&path) else { continue };
        let mut pending: Vec<_> =
            outline(text.as_str()).into_iter().rev().map(|it| (it, None)).collect();
        while let Some((declaration, container_name)) = pending.pop() {
            let Declaration { name, name_bytes, members, .. } = declaration;
            pending.extend(members.into_iter().rev().map(|it| (it, Some(name.clone()))));
            if has_letters_in_order(&name, &params.query) {
                let location = OneOf::Left(Location::new(uri.clone(), text.range(name_bytes)));
                let kind = kind(declaration.kind);
                found.push(WorkspaceSymbol {
                    name,
                    kind,
                    container_name,
                    location,
                    tags: None,
                    data: None,
                });
            }
        }
    }
    Some(WorkspaceSymbolResponse::Nested(found))
}

fn has_letters_in_order(name: &str, query: &str) -> bool {
    let mut letters = name.chars();
    query.chars().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}

fn kind(kind: SymbolKind) -> lsp_types::SymbolKind {
    use lsp_types::SymbolKind as Kind;
    match kind {
        SymbolKind::Module => Kind::MODULE,
        SymbolKind::Type => Kind::OBJECT,
        SymbolKind::Struct => Kind::STRUCT,
        SymbolKind::Enum => Kind::ENUM,
        SymbolKind::Variant => Kind::ENUM_MEMBER,
        SymbolKind::Trait => Kind::INTERFACE,
        SymbolKind::Function => Kind::FUNCTION,
        SymbolKind::Method => Kind::METHOD,
        SymbolKind::Field => Kind::FIELD,
        SymbolKind::Parameter | SymbolKind::Local | SymbolKind::Global | SymbolKind::Other => {
            Kind::VARIABLE
        }
    }
}
