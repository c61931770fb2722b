//! The call that the cursor is in, for help with its signature.

use std::rc::Rc;

use nytrix_syntax::{Kind, Token};

use super::survey::Survey;
use super::{Project, Symbol, SymbolKind, lex};
use crate::Unfinished;

pub struct Call {
    pub callee: Rc<Symbol>,
    /// The signature, as it is called.
    pub label: String,
    /// Where each parameter stands in `label`.
    pub parameters: Vec<std::ops::Range<usize>>,
    /// The one that is being given.
    pub active: Option<usize>,
}

/// An argument list that is open at the cursor.
struct Arguments {
    /// The index of the name before its `(`.
    callee: usize,
    /// The index of the first token of the current argument, and how many came before that.
    current: usize,
    position: usize,
}

impl Project<'_> {
    pub fn call_at(&self, path: &str, offset: usize) -> Option<Call> {
        let lexed = lex(&self.text(path));
        let tokens = lexed.tokens.as_slice();
        let arguments = open_arguments(tokens, offset)?;
        let file = self.files.identity(path);
        let symbol_at = |survey: &Survey, index: usize| {
            Some(survey.at(&file, tokens[index].span.end as usize).next()?.symbol.clone())
        };
        // `f(1, ` needs only its bracket, but `f(1 + ` needs an operand too.
        let repairs = [Unfinished::closing, Unfinished::new].into_iter();
        let mut surveys =
            repairs.map(|repair| self.survey(path, &repair(self.files, path, offset)));
        let (callee, survey) =
            surveys.find_map(|it| Some((symbol_at(&it, arguments.callee)?, it)))?;

        let is_value = |index| {
            use SymbolKind::*;
            symbol_at(&survey, index)
                .is_none_or(|it| !matches!(it.kind, Module | Type | Struct | Enum))
        };
        let mut start = arguments.callee;
        let follows =
            |index: usize, kinds: &[Kind]| index > 1 && kinds.contains(&tokens[index - 1].kind);
        while follows(start, &[Kind::Dot]) && !is_value(start - 2) {
            start -= 2;
        }
        let has_receiver = follows(start, &[Kind::Dot, Kind::QuestionDot, Kind::Pipe]);
        Call::new(
            callee,
            &tokens[arguments.current..],
            arguments.position + usize::from(has_receiver),
        )
    }
}

impl Call {
    fn new(callee: Rc<Symbol>, argument: &[Token], position: usize) -> Option<Self> {
        let declared = callee.parameters.as_ref()?;
        let label = if callee.kind == SymbolKind::Struct {
            let fields: Vec<_> = declared.iter().map(|(_, written)| written.as_str()).collect();
            format!("{}({})", callee.name, fields.join(", "))
        } else {
            callee.signature.clone()
        };
        let mut start = label.find('(').map_or(0, |open| open + 1);
        let mut parameters = Vec::new();
        for (_, written) in declared {
            parameters.push(start..start + written.len());
            start += written.len() + ", ".len();
        }
        let variadic = declared.iter().position(|(_, written)| written.starts_with("..."));
        let active = match argument {
            [keyword, next, ..] if matches!(next.kind, Kind::Assign | Kind::Colon) => {
                declared.iter().position(|(name, _)| keyword.is_word(name))
            }
            _ => (position < declared.len()).then_some(position),
        };
        Some(Self { active: active.or(variadic), callee, label, parameters })
    }
}

/// The innermost one, unless a block is open inside it.
fn open_arguments(tokens: &[Token], offset: usize) -> Option<Arguments> {
    let mut index = tokens.partition_point(|token| token.span.end as usize <= offset);
    let (mut depth, mut commas) = (0, Vec::new());
    while let Some(previous) = index.checked_sub(1) {
        index = previous;
        let kind = tokens[index].kind;
        if kind.closes().is_some() {
            depth += 1;
        } else if depth > 0 {
            depth -= usize::from(kind.opens());
        } else if kind == Kind::Comma {
            commas.push(index);
        } else if kind == Kind::OpenParen && is_called(&tokens[..index]) {
            let current = commas.first().unwrap_or(&index) + 1;
            return Some(Arguments { callee: index - 1, current, position: commas.len() });
        } else if matches!(kind, Kind::Def | Kind::Mut | Kind::Return) || opens_block(tokens, index)
        {
            return None;
        } else if kind.opens() {
            commas.clear();
        }
    }
    None
}

fn is_called(before: &[Token]) -> bool {
    match before {
        [.., keyword, _] if keyword.kind == Kind::Fn => false,
        [.., name] => name.kind == Kind::Name,
        [] => false,
    }
}

/// The `{` of a literal stands where an operand can, and that of a block after one.
fn opens_block(tokens: &[Token], index: usize) -> bool {
    let ends_header = |token: &Token| {
        token.kind.closes().is_some()
            || matches!(token.kind, Kind::Name | Kind::Number | Kind::Else)
    };
    tokens[index].kind == Kind::OpenBrace && tokens[..index].last().is_none_or(ends_header)
}
