//! The macros that a header leaves defined. One is expanded only when a program names it, and
//! within limits, so a macro that would expand without end costs nothing until then.

use nytrix_base::SmolStr;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tokens::{Token, is_name, is_name_character, tokenize};

/// The tokens that one expansion may go through.
const FUEL: usize = 100_000;
/// Calls of macros in the arguments of others.
const DEPTH: usize = 64;

#[derive(Default)]
pub(crate) struct Macros {
    all: FxHashMap<SmolStr, Definition>,
    in_header: bool,
}

struct Definition {
    /// What follows the name.
    text: String,
    /// The others are the compiler's and the user's.
    from_header: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Object,
    Function,
}

impl Macros {
    pub fn start_header(&mut self) {
        self.in_header = true;
    }

    pub fn has_started(&self) -> bool {
        self.in_header
    }

    pub fn define(&mut self, definition: &str) {
        let end = definition.find(|it| !is_name_character(it)).unwrap_or(definition.len());
        let (name, text) = definition.split_at(end);
        let definition = Definition { text: text.to_owned(), from_header: self.in_header };
        self.all.insert(name.into(), definition);
    }

    pub fn undefine(&mut self, name: &str) {
        self.all.remove(name);
    }

    /// Of a macro that the header defines.
    pub fn form(&self, name: &str) -> Option<Form> {
        let definition = self.all.get(name).filter(|definition| definition.from_header)?;
        Some(if definition.text.starts_with('(') { Form::Function } else { Form::Object })
    }

    pub fn names(&self) -> impl Iterator<Item = &SmolStr> {
        self.all.iter().filter(|(_, definition)| definition.from_header).map(|(name, _)| name)
    }

    /// `None` if the expansion is malformed or beyond the limits.
    pub fn expand(&self, name: &str) -> Option<Vec<Token>> {
        let mut expander = Expander { macros: self, active: FxHashSet::default(), fuel: FUEL };
        let pieces = expander.expand(vec![Piece::from(Token::new(name))], 0)?;
        Some(pieces.into_iter().map(|piece| piece.token).collect())
    }
}

#[derive(Clone)]
struct Piece {
    token: Token,
    /// It named a macro inside that macro's own expansion, and is never replaced.
    is_frozen: bool,
}

impl From<Token> for Piece {
    fn from(token: Token) -> Self {
        Self { token, is_frozen: false }
    }
}

/// What is still to be scanned, the next last.
type Input = Vec<Pending>;

enum Pending {
    Piece(Piece),
    EndOf(SmolStr),
}

type Arguments = Vec<(Token, Vec<Piece>)>;

struct Expander<'m> {
    macros: &'m Macros,
    /// The macros whose replacements are being scanned.
    active: FxHashSet<SmolStr>,
    fuel: usize,
}

impl Expander<'_> {
    fn expand(&mut self, pieces: Vec<Piece>, depth: usize) -> Option<Vec<Piece>> {
        if depth > DEPTH {
            return None;
        }
        let mut input: Input = pieces.into_iter().rev().map(Pending::Piece).collect();
        let mut output = Vec::new();
        while let Some(piece) = self.next(&mut input) {
            let definition = self.macros.all.get(&piece.token).filter(|_| !piece.is_frozen);
            let Some(text) = definition.map(|definition| definition.text.as_str()) else {
                output.push(piece);
                continue;
            };
            let (arguments, body) = match text.strip_prefix('(') {
                None => (Vec::new(), text),
                Some(signature) if opens_call(&input) => {
                    let (parameters, body) = signature.split_once(')')?;
                    (self.arguments(parameters, &mut input)?, body)
                }
                Some(_) => {
                    output.push(piece);
                    continue;
                }
            };
            let replacement = self.substitute(&tokenize(body), &arguments, depth)?;
            self.active.insert(piece.token.clone());
            input.push(Pending::EndOf(piece.token));
            input.extend(replacement.into_iter().rev().map(Pending::Piece));
        }
        Some(output)
    }

    fn next(&mut self, input: &mut Input) -> Option<Piece> {
        loop {
            match input.pop()? {
                Pending::EndOf(name) => _ = self.active.remove(&name),
                Pending::Piece(mut piece) => {
                    piece.is_frozen |= self.active.contains(&piece.token);
                    return Some(piece);
                }
            }
        }
    }

    /// Takes the parentheses of a call, and pairs what is in them with the parameters.
    fn arguments(&mut self, parameters: &str, input: &mut Input) -> Option<Arguments> {
        let name = |parameter: &str| match parameter.trim() {
            "..." => Token::new_static("__VA_ARGS__"),
            named => Token::new(named.trim_end_matches('.').trim_end()),
        };
        let mut arguments: Arguments =
            parameters.split(',').map(|parameter| (name(parameter), Vec::new())).collect();
        let is_variadic = parameters.trim_end().ends_with("...");
        self.next(input)?;
        let (mut index, mut depth) = (0, 0);
        loop {
            let piece = self.next(input)?;
            match piece.token.as_str() {
                ")" if depth == 0 => return Some(arguments),
                "," if depth == 0 && !(is_variadic && index + 1 == arguments.len()) => {
                    index += 1;
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
            arguments.get_mut(index)?.1.push(piece);
        }
    }

    fn substitute(
        &mut self,
        body: &[Token],
        arguments: &Arguments,
        depth: usize,
    ) -> Option<Vec<Piece>> {
        let mut output: Vec<Piece> = Vec::new();
        let is_paste = |at: usize| body.get(at).is_some_and(|token| token == "##");
        for (at, token) in body.iter().enumerate().filter(|&(at, _)| !is_paste(at)) {
            let follows_paste = at > 0 && is_paste(at - 1);
            let argument = arguments.iter().find(|(name, _)| is_name(token) && name == token);
            let pieces = match argument {
                None => vec![Piece::from(token.clone())],
                Some((_, written)) if follows_paste || is_paste(at + 1) => {
                    operand_of_paste(written)
                }
                Some((_, written)) => self.expand(written.clone(), depth + 1)?,
            };
            self.fuel = self.fuel.checked_sub(pieces.len() + 1)?;
            let mut pieces = pieces.into_iter();
            if follows_paste {
                let pasted = format!("{}{}", output.pop()?.token, pieces.next()?.token);
                self.fuel = self.fuel.checked_sub(pasted.len())?;
                output.push(Token::from(pasted).into());
            }
            output.extend(pieces);
        }
        output.retain(|piece| !piece.token.is_empty());
        Some(output)
    }
}

/// An empty argument still takes part in a `##`, as an empty token.
fn operand_of_paste(argument: &[Piece]) -> Vec<Piece> {
    if argument.is_empty() { vec![Token::default().into()] } else { argument.to_vec() }
}

fn opens_call(input: &Input) -> bool {
    let next = input.iter().rev().find_map(|pending| match pending {
        Pending::Piece(piece) => Some(piece),
        Pending::EndOf(_) => None,
    });
    next.is_some_and(|piece| piece.token == "(")
}
