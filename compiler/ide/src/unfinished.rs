//! Source as it is while someone types: `print(xs.` has no name yet and no `)`, and so does not
//! parse. Nothing is added before the cursor, so the offsets up to it stay true.

use nytrix_base::{FileId, Files, ReadError, SourceMap, Span, Target};
use nytrix_syntax::{Bodies, Kind, Token};

/// The caller's files, with what is missing at the cursor put in.
pub struct Unfinished<'a> {
    files: &'a dyn Files,
    pub(crate) path: &'a str,
    pub(crate) offset: u32,
    patched: Option<Vec<u8>>,
    /// Whether the name at the cursor is a stand-in.
    pub(crate) lacks_name: bool,
}

impl<'a> Unfinished<'a> {
    pub fn new(files: &'a dyn Files, path: &'a str, offset: usize) -> Self {
        let text = files.read(path).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        let mut text = text.filter(|text| text.is_char_boundary(offset));
        let lacks_name = text.as_ref().is_some_and(|text| !touches_name(text, offset));
        if let Some(text) = text.as_mut().filter(|_| lacks_name) {
            text.insert(offset, 'x');
        }
        let patched = text.map(|text| finish(&text, offset).into_bytes());
        Self { files, path, offset: offset.try_into().unwrap_or(u32::MAX), patched, lacks_name }
    }

    /// Only closes the brackets that are open at the cursor.
    #[cfg(feature = "editor")]
    pub(crate) fn closing(files: &'a dyn Files, path: &'a str, offset: usize) -> Self {
        let text = files.read(path).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        let patched = text.map(|text| {
            let tokens = nytrix_syntax::lex(FileId::program(0), &text).tokens;
            let last = tokens.as_slice().iter().rfind(|token| token.span.start as usize <= offset);
            finish(&text, offset.min(last.map_or(0, |last| last.span.end as usize))).into_bytes()
        });
        Self { files, path, offset: 0, patched, lacks_name: false }
    }

    /// Whether `span` means the same place in the caller's files.
    pub(crate) fn is_unmoved(&self, span: Span, sources: &SourceMap) -> bool {
        let file = sources.file(span.file);
        let end = span.end as usize;
        let written = self.files.read(&file.name).unwrap_or_default();
        !self.is_edited(&file.name) || written.get(..end) == file.text.as_bytes().get(..end)
    }

    fn is_edited(&self, path: &str) -> bool {
        self.identity(path) == self.identity(self.path)
    }
}

impl Files for Unfinished<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        match &self.patched {
            Some(text) if self.is_edited(path) => Ok(text.clone()),
            _ => self.files.read(path),
        }
    }

    fn package_folders(&self) -> Vec<String> {
        self.files.package_folders()
    }

    fn identity(&self, path: &str) -> String {
        self.files.identity(path)
    }

    fn preprocess(&self, source: &str, target: Target) -> Result<Vec<u8>, String> {
        self.files.preprocess(source, target)
    }
}

fn touches_name(text: &str, offset: usize) -> bool {
    let (before, after) = text.split_at(offset);
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii();
    before.ends_with(is_name) || after.starts_with(is_name)
}

/// `if ready` and the arm `Shape.Dot` need a body too.
fn finish(text: &str, cursor: usize) -> String {
    let closed = close_brackets(text, cursor);
    let lex = |text: &str| nytrix_syntax::lex(FileId::program(0), text).tokens;
    let mistakes = |text: &str| nytrix_syntax::parse(&lex(text), Bodies::Parse).1.len();
    let tokens = lex(&closed);
    let is_after = |token: &Token| match token.kind {
        Kind::CloseBrace => token.span.start as usize >= cursor,
        _ => token.span.start as usize > cursor && token.starts_line,
    };
    let last = tokens.as_slice().iter().take_while(|token| !is_after(token)).last();
    let mut with_body = closed.clone();
    with_body.insert_str(last.map_or(0, |last| last.span.end as usize), " {}");
    let before = mistakes(&closed);
    if before > 0 && mistakes(&with_body) < before { with_body } else { closed }
}

/// `text` with its unclosed brackets closed, from `cursor` on.
fn close_brackets(text: &str, cursor: usize) -> String {
    let lexed = nytrix_syntax::lex(FileId::program(0), text);
    let tokens = lexed.tokens.as_slice();
    let mut finished = String::new();
    let mut copied = 0;
    for (after, addition) in additions(tokens, cursor) {
        let at = (tokens[after].span.end as usize).max(copied);
        finished += &text[copied..at];
        finished += addition;
        copied = at;
    }
    finished + &text[copied..]
}

/// What to add, each with the index of the token that it follows. A bracket without a partner is
/// closed where its line ends, or sooner if a bracket around it closes. One that an earlier
/// statement left open stays so, and the parser recovers from it.
fn additions(tokens: &[Token], cursor: usize) -> Vec<(usize, &'static str)> {
    let mut additions = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        open.pop_if(|&mut opener| opener + tokens[opener].extent as usize == index);
        if token.kind.opens() {
            open.push(index);
        }
        let is_past_cursor = token.span.end as usize >= cursor;
        let next = tokens.get(index + 1);
        if !is_past_cursor && next.is_some_and(|next| parts_statements(token, next)) {
            let is_left_open = |it: &Token| it.extent == 0 && it.kind != Kind::OpenBrace;
            while open.pop_if(|&mut it| is_left_open(&tokens[it])).is_some() {}
        }
        let ends_brackets = next.is_none_or(|next| {
            next.kind.closes().is_some() || (is_past_cursor && next.starts_line)
        });
        while let Some(opener) = open.pop_if(|&mut it| ends_brackets && tokens[it].extent == 0) {
            if is_past_cursor {
                additions.extend(closer(tokens[opener].kind).map(|closer| (index, closer)));
                let outer = open.last().map_or(0, |outer| outer + 1);
                additions.extend(is_in_header(&tokens[outer..=opener]).then_some((index, " {}")));
            }
        }
    }
    additions
}

/// Whether the line that `next` starts cannot go on with the expression that `last` ends.
fn parts_statements(last: &Token, next: &Token) -> bool {
    use Kind::*;
    let ends_operand = matches!(last.kind, Name | Number | Str | True | False | Nil)
        || last.kind.closes().is_some();
    let starts_statement =
        matches!(next.kind, Name | Def | Mut | Fn | If | Match | For | While | Return);
    next.starts_line && ends_operand && starts_statement
}

/// Whether the last of `tokens` stands between a keyword such as `if` and the body that it needs.
fn is_in_header(tokens: &[Token]) -> bool {
    let decisive = tokens.iter().rev().find_map(|token| match token.kind {
        Kind::If | Kind::Elif | Kind::While | Kind::For | Kind::Match => Some(true),
        _ => (token.kind == Kind::OpenBrace || token.starts_line).then_some(false),
    });
    decisive == Some(true)
}

fn closer(opener: Kind) -> Option<&'static str> {
    match opener {
        Kind::OpenParen => Some(")"),
        Kind::OpenBracket => Some("]"),
        Kind::OpenBrace => Some("}"),
        _ => None,
    }
}
