//! Semantic tokens. They cover keywords, comments and literals too, so an editor needs no grammar.

use lsp_types::{
    Position, SemanticToken, SemanticTokenModifier, SemanticTokenType as Type, SemanticTokens,
    SemanticTokensLegend, SemanticTokensParams, SemanticTokensResult,
};
use nytrix_ide::editor::{Class, SymbolKind};

use crate::snapshot::Snapshot;
use crate::uri;

const TYPES: [Type; 17] = [
    Type::COMMENT,
    Type::KEYWORD,
    Type::STRING,
    Type::NUMBER,
    Type::OPERATOR,
    Type::DECORATOR,
    Type::NAMESPACE,
    Type::TYPE,
    Type::STRUCT,
    Type::ENUM,
    Type::ENUM_MEMBER,
    Type::INTERFACE,
    Type::FUNCTION,
    Type::METHOD,
    Type::PROPERTY,
    Type::PARAMETER,
    Type::VARIABLE,
];

pub(crate) fn legend() -> SemanticTokensLegend {
    let token_modifiers =
        vec![SemanticTokenModifier::DECLARATION, SemanticTokenModifier::DEFAULT_LIBRARY];
    SemanticTokensLegend { token_types: TYPES.into(), token_modifiers }
}

/// In the order of the legend.
fn modifier_bits(class: &Class) -> u32 {
    let Class::Name(mention) = class else { return 0 };
    u32::from(mention.is_declaration()) | (u32::from(mention.symbol.in_library) << 1)
}

pub(crate) fn all(
    snapshot: &Snapshot,
    params: SemanticTokensParams,
) -> Option<SemanticTokensResult> {
    let path = uri::to_path(&params.text_document.uri);
    let text = snapshot.text(&path);
    let (mut data, mut previous) = (Vec::new(), Position::default());
    for (bytes, class) in snapshot.ask(|project| project.highlights(&path)) {
        let token_type = TYPES.iter().position(|known| *known == type_of(&class))? as u32;
        let whole = text.range(bytes.clone());
        // Few editors take a token that spans lines.
        for number in whole.start.line..=whole.end.line {
            let line = text.line(number);
            let lsp_types::Range { start, end } =
                text.range(bytes.start.max(line.start)..bytes.end.min(line.end));
            if end.character <= start.character {
                continue;
            }
            let column = if start.line == previous.line { previous.character } else { 0 };
            data.push(SemanticToken {
                delta_line: start.line - previous.line,
                delta_start: start.character - column,
                length: end.character - start.character,
                token_type,
                token_modifiers_bitset: modifier_bits(&class),
            });
            previous = start;
        }
    }
    Some(SemanticTokens { result_id: None, data }.into())
}

fn type_of(class: &Class) -> Type {
    let kind = match class {
        Class::Comment => return Type::COMMENT,
        Class::Keyword => return Type::KEYWORD,
        Class::Text => return Type::STRING,
        Class::Number => return Type::NUMBER,
        Class::Operator => return Type::OPERATOR,
        Class::Attribute => return Type::DECORATOR,
        Class::Name(mention) => mention.symbol.kind,
        Class::Guess(kind) => *kind,
    };
    match kind {
        SymbolKind::Module => Type::NAMESPACE,
        SymbolKind::Type => Type::TYPE,
        SymbolKind::Struct => Type::STRUCT,
        SymbolKind::Enum => Type::ENUM,
        SymbolKind::Variant => Type::ENUM_MEMBER,
        SymbolKind::Trait => Type::INTERFACE,
        SymbolKind::Function => Type::FUNCTION,
        SymbolKind::Method => Type::METHOD,
        SymbolKind::Field => Type::PROPERTY,
        SymbolKind::Parameter => Type::PARAMETER,
        SymbolKind::Local | SymbolKind::Global | SymbolKind::Other => Type::VARIABLE,
    }
}
