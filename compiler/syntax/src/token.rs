//! Tokens, and the facts about their neighbours that the grammar depends on.

use std::ops::Range;
use std::rc::Rc;

use logos::Logos;
use nytrix_base::{SmolStr, Span};

/// For numbers, strings and comments the pattern is only the opening: the lexer scans the rest.
#[rustfmt::skip]
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r]+")]
pub enum Kind {
    #[regex(r"([A-Za-z_]|\$\{[A-Za-z_][A-Za-z0-9_]*\})([A-Za-z0-9_]|\$\{[A-Za-z_][A-Za-z0-9_]*\})*")]
    Name,
    #[regex("[0-9]")] Number,
    #[regex(r#"["']"#)] Str,
    #[regex(r#"f["']"#)] FormatOpen,
    #[token(";")] Comment,
    #[token("\n")] LineBreak,

    #[token("as")] As,
    #[token("asm")] Asm,
    #[token("break")] Break,
    #[token("catch")] Catch,
    #[token("comptime")] Comptime,
    #[token("continue")] Continue,
    #[token("def")] Def,
    #[token("defer")] Defer,
    #[token("del")] Del,
    #[token("elif")] Elif,
    #[token("else")] Else,
    #[token("embed")] Embed,
    #[token("enum")] Enum,
    #[token("extern")] Extern,
    #[token("false")] False,
    #[token("fn")] Fn,
    #[token("for")] For,
    #[token("goto")] Goto,
    #[token("if")] If,
    #[token("in")] In,
    #[token("lambda")] Lambda,
    #[token("layout")] Layout,
    #[token("match")] #[token("case")] Match,
    #[token("module")] Module,
    #[token("mut")] Mut,
    #[token("nil")] #[token("none")] #[token("NULL")] Nil,
    #[token("return")] Return,
    #[token("sizeof")] Sizeof,
    #[token("struct")] Struct,
    #[token("true")] True,
    #[token("try")] Try,
    #[token("use")] Use,
    #[token("while")] While,

    #[token("(")] OpenParen,
    #[token(")")] CloseParen,
    #[token("[")] OpenBracket,
    #[token("]")] CloseBracket,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,
    #[token(",")] Comma,
    #[token(":")] Colon,
    #[token(".")] Dot,
    #[token("..")] DotDot,
    #[token("...")] Ellipsis,
    #[token("->")] Arrow,
    #[token("@")] At,
    #[token("#")] Hash,
    #[token("?")] Question,
    #[token("?.")] QuestionDot,
    #[token("??")] Coalesce,
    #[token("|>")] Pipe,
    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("*")] Star,
    #[token("/")] Slash,
    #[token("%")] Percent,
    #[token("^")] Caret,
    #[token("&")] Ampersand,
    #[token("|")] Bar,
    #[token("^^")] Xor,
    #[token("~")] Tilde,
    #[token("<<")] ShiftLeft,
    #[token(">>")] ShiftRight,
    #[token("!")] Bang,
    #[token("&&")] And,
    #[token("||")] Or,
    #[token("==")] Equal,
    #[token("!=")] NotEqual,
    #[token("<")] Less,
    #[token("<=")] LessEqual,
    #[token(">")] Greater,
    #[token(">=")] GreaterEqual,
    #[token("=")] Assign,
    #[regex(r"[-+*/%]=")] CompoundAssign,
    #[token("++")] #[token("--")] Step,

    /// An operator of another language, recognized only to be reported.
    #[regex(r"//|/\*|===|!==|=>|\+%|\*%|\^=|\^\^=|<<=|>>=|&=|\|=")] Foreign,

    /// The parts of an f-string after `FormatOpen`. A field holds ordinary tokens.
    FormatText, FieldOpen, FieldSpec, FieldClose, FormatClose,
    /// Text that the lexer has already reported.
    Error,
    End,
}

impl Kind {
    pub fn opens(self) -> bool {
        use Kind::*;
        matches!(self, OpenParen | OpenBracket | OpenBrace | FormatOpen | FieldOpen)
    }

    /// The opening bracket that this token closes.
    pub fn closes(self) -> Option<Kind> {
        match self {
            Kind::CloseParen => Some(Kind::OpenParen),
            Kind::CloseBracket => Some(Kind::OpenBracket),
            Kind::CloseBrace => Some(Kind::OpenBrace),
            Kind::FormatClose => Some(Kind::FormatOpen),
            Kind::FieldClose => Some(Kind::FieldOpen),
            _ => None,
        }
    }

    pub fn is_keyword(self) -> bool {
        (Kind::As as u8..=Kind::While as u8).contains(&(self as u8))
    }

    pub fn starts_expression(self) -> bool {
        use Kind::*;
        matches!(self, Name | Number | Str | FormatOpen | True | False | Nil)
            || matches!(self, OpenParen | OpenBracket | OpenBrace)
            || matches!(self, Minus | Bang | Tilde | Ampersand | Star)
            || matches!(self, Fn | Lambda | If | Match | Comptime | Sizeof | Embed | Asm)
    }
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub text: SmolStr,
    pub span: Span,
    pub starts_line: bool,
    /// Whether a space or a comment stands before it.
    pub spaced: bool,
    /// Whether a template put it here. Such a string may stand for a name.
    pub substituted: bool,
    /// For `?`: whether it is the start of `? :`.
    pub ternary: bool,
    /// For an opening bracket: how many tokens later its partner stands, or 0 if it has none.
    pub extent: u32,
}

impl Token {
    pub fn new(kind: Kind, text: &str, span: Span) -> Self {
        Self {
            kind,
            text: text.into(),
            span,
            starts_line: false,
            spaced: false,
            substituted: false,
            ternary: false,
            extent: 0,
        }
    }

    pub fn is_name(&self) -> bool {
        self.kind == Kind::Name || (self.kind == Kind::Str && self.substituted)
    }

    pub fn is_word(&self, word: &str) -> bool {
        self.kind == Kind::Name && self.text == word
    }
}

/// A run of tokens that can be kept, and parsed later.
#[derive(Clone)]
pub struct Tokens {
    pub(crate) all: Rc<Vec<Token>>,
    pub(crate) range: Range<usize>,
    pub(crate) unread: Option<Rc<crate::skim::Unread>>,
}

impl Tokens {
    /// Ends the list at `end`, and works out `extent` and `ternary`.
    pub(crate) fn new(mut tokens: Vec<Token>, end: Span) -> Self {
        tokens.push(Token { starts_line: true, ..Token::new(Kind::End, "", end) });
        pair_brackets(&mut tokens);
        find_ternaries(&mut tokens);
        Self { range: 0..tokens.len() - 1, all: Rc::new(tokens), unread: None }
    }

    pub fn as_slice(&self) -> &[Token] {
        &self.all[self.range.clone()]
    }
}

impl std::fmt::Debug for Tokens {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "<{} tokens>", self.range.len())
    }
}

fn pair_brackets(tokens: &mut [Token]) {
    /// How many unclosed brackets a closing one may skip to find its partner.
    const REACH: usize = 4;
    let mut open = Vec::new();
    for at in 0..tokens.len() {
        if tokens[at].kind.opens() {
            tokens[at].extent = 0;
            open.push(at);
        } else if let Some(wanted) = tokens[at].kind.closes() {
            let skipped = open.iter().rev().take(REACH).position(|&o| tokens[o].kind == wanted);
            if let Some(index) = skipped.map(|skipped| open.len() - 1 - skipped) {
                tokens[open[index]].extent = (at - open[index]) as u32;
                open.truncate(index);
            }
        }
    }
}

/// Goes backward, so that the search for each `:` is shared and the whole takes linear time.
fn find_ternaries(tokens: &mut [Token]) {
    let mut outer = Vec::new();
    let mut colon_follows = false;
    let mut next = Kind::End;
    for token in tokens.iter_mut().rev() {
        match token.kind {
            Kind::Colon => colon_follows = true,
            Kind::Comma => colon_follows = false,
            Kind::Question => {
                token.ternary = token.starts_line || (colon_follows && next.starts_expression());
            }
            kind if kind.opens() => colon_follows = outer.pop().unwrap_or(false),
            _ => {}
        }
        if token.kind.closes().is_some() {
            outer.push(std::mem::take(&mut colon_follows));
        }
        colon_follows &= !token.starts_line;
        next = token.kind;
    }
}
