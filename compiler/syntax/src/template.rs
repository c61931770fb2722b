//! Copies of a template's body, with its parameters replaced token by token.

use nytrix_base::{Code, Diagnostic, SmolStr, Span};

use crate::ast::{Block, Expr, ExprKind, IntType, UnaryOp};
use crate::{Bodies, Kind, Token, Tokens};

/// What a parameter stands for.
#[derive(Clone, Debug)]
pub enum Replacement {
    Name(SmolStr),
    Text(SmolStr),
    Int(num_bigint::BigInt, Option<IntType>),
    Bool(bool),
    /// The item of `comptime fields`: it is replaced together with a `.property`.
    Properties(Vec<(&'static str, Replacement)>),
}

impl Replacement {
    /// `None` unless `argument` is a bare name, or a string, integer or `bool` literal.
    pub fn of(argument: &Expr) -> Option<Self> {
        match &argument.kind {
            ExprKind::Name(name) => Some(Self::Name(name.text.clone())),
            ExprKind::Str(_) => argument.as_text().map(|text| Self::Text(text.into())),
            ExprKind::Int(value, suffix) => Some(Self::Int(value.clone(), *suffix)),
            ExprKind::Bool(value) => Some(Self::Bool(*value)),
            ExprKind::Unary(UnaryOp::Negate, operand) => match &operand.kind {
                ExprKind::Int(value, suffix) => Some(Self::Int(-value, *suffix)),
                _ => None,
            },
            _ => None,
        }
    }

    /// What fills a `${hole}`.
    fn text(&self) -> String {
        match self {
            Self::Name(text) | Self::Text(text) => text.to_string(),
            Self::Int(value, _) => value.to_string(),
            Self::Bool(value) => value.to_string(),
            Self::Properties(_) => String::new(),
        }
    }

    fn token(&self, original: &Token) -> Token {
        let (kind, text) = match self {
            Self::Name(_) | Self::Properties(_) => (Kind::Name, self.text()),
            Self::Text(text) => {
                let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\r', "\\r");
                (Kind::Str, format!("\"{escaped}\""))
            }
            Self::Int(_, None) => (Kind::Number, self.text()),
            Self::Int(value, Some(IntType { signed, bits })) => {
                (Kind::Number, format!("{value}{}{bits}", if *signed { 'i' } else { 'u' }))
            }
            Self::Bool(value) => (if *value { Kind::True } else { Kind::False }, self.text()),
        };
        Token { kind, text: text.into(), substituted: true, ..original.clone() }
    }
}

/// The size of a copy of `body`, in tokens. Long text that is put in counts as many, since a
/// template that emits itself can make a name grow where the code does not.
pub fn size_of_copy(body: &Tokens, replacements: &[(SmolStr, Replacement)]) -> usize {
    const BYTES_OF_A_TOKEN: usize = 16;
    let mut size = body.range.len() + 1;
    for (name, value) in replacements {
        let weight = value.text().len() / BYTES_OF_A_TOKEN;
        for token in body.as_slice().iter().filter(|token| weight > 0 && token.kind == Kind::Name) {
            let holes = token.text.bytes().filter(|&byte| byte == b'$').count();
            let places = holes + usize::from(token.text == *name);
            size = size.saturating_add(weight.saturating_mul(places));
        }
    }
    size
}

/// Parses a copy of `body`. Of two replacements with one name, the first counts.
pub fn instantiate(
    body: &Tokens,
    replacements: &[(SmolStr, Replacement)],
) -> (Block, Vec<Diagnostic>) {
    let find =
        |name: &str| replacements.iter().find(|(key, _)| key == name).map(|(_, value)| value);
    let mut copy: Vec<Token> = Vec::with_capacity(body.range.len());
    let mut errors = Vec::new();
    let mut rest = body.as_slice();
    while let [token, after @ ..] = rest {
        rest = after;
        // `p.name` is a field, whatever the parameters are called; `Enum.Variant` may be two of them.
        let is_member = matches!(&copy[..], [.., owner, dot] if matches!(dot.kind, Kind::Dot | Kind::QuestionDot) && !owner.substituted);
        let replacement = find(&token.text).filter(|_| token.kind == Kind::Name && !is_member);
        copy.push(match replacement {
            Some(Replacement::Properties(properties)) => {
                let asked = after.get(1).filter(|_| after[0].kind == Kind::Dot).unwrap_or(token);
                let Some((_, value)) = properties.iter().find(|(name, _)| asked.text == *name)
                else {
                    errors.push(unknown_property(asked, properties));
                    continue;
                };
                rest = after.get(2..).unwrap_or_default();
                value.token(token)
            }
            Some(replacement) => replacement.token(token),
            None if token.kind == Kind::Name && token.text.contains('$') => {
                let fill = |text: String, (name, value): &(SmolStr, Replacement)| {
                    text.replace(&format!("${{{name}}}"), &value.text())
                };
                let text = replacements.iter().fold(token.text.to_string(), fill);
                Token { text: text.into(), ..token.clone() }
            }
            None => token.clone(),
        });
    }
    let end = body.all[body.range.end].span;
    if !errors.is_empty() {
        return (Block { span: end, statements: Vec::new() }, errors);
    }
    crate::parse(&Tokens::new(copy, end), Bodies::Parse)
}

fn unknown_property(asked: &Token, properties: &[(&str, Replacement)]) -> Diagnostic {
    let names: Vec<_> = properties.iter().map(|(name, _)| format!("`{name}`")).collect();
    Diagnostic::error(
        Code::Template,
        asked.span,
        format!("a field has no property `{}`", asked.text),
    )
    .hint(format!("it has {}", names.join(", ")))
}

/// Parses declarations that the compiler wrote on behalf of the source at `span`.
pub fn generate(text: &str, span: Span) -> (Block, Vec<Diagnostic>) {
    let lexed = crate::lex(span.file, text);
    let tokens = lexed.tokens.as_slice().iter().map(|token| Token { span, ..token.clone() });
    crate::parse(&Tokens::new(tokens.collect(), span), Bodies::Parse)
}
