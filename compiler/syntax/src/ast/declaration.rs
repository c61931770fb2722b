use std::cell::OnceCell;
use std::rc::Rc;

use nytrix_base::{Diagnostic, SmolStr, Span};

use super::{Argument, BinaryOp, Block, Expr, Name, Stmt, Target, Type};
use crate::Tokens;

#[derive(Debug)]
pub struct Function {
    pub attributes: Vec<Attribute>,
    /// `fn` or `lambda` for one that has no name.
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
    pub body: Body,
}

impl Function {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.text == name)
    }

    /// A function without attributes or annotations.
    pub fn plain(name: Name, parameters: Vec<Parameter>, body: Block) -> Self {
        Self { attributes: Vec::new(), name, parameters, result: None, body: Body::Parsed(body) }
    }
}

#[derive(Debug)]
pub enum Body {
    Parsed(Block),
    /// Braces that are parsed when the body is first needed, as the library's are.
    Deferred(Tokens, OnceCell<(Block, Vec<Diagnostic>)>),
    /// An extern function, with its symbol if that differs from its name; or a trait's signature.
    Absent(Option<SmolStr>),
}

impl Body {
    /// The statements, and the errors of a deferred parse.
    pub fn block(&self) -> Option<(&Block, &[Diagnostic])> {
        match self {
            Body::Parsed(block) => Some((block, &[])),
            Body::Deferred(tokens, parsed) => {
                let (block, errors) = parsed.get_or_init(|| crate::parser::parse_braces(tokens));
                Some((block, errors))
            }
            Body::Absent(_) => None,
        }
    }
}

#[derive(Debug)]
pub struct Parameter {
    pub ty: Option<Type>,
    pub name: Name,
    pub default: Option<Expr>,
    pub variadic: bool,
}

#[derive(Debug)]
pub struct Attribute {
    pub name: Name,
    pub arguments: Vec<Argument>,
}

impl Attribute {
    /// The positional arguments that are bare names.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.arguments.iter().filter(|a| a.name.is_none()).filter_map(|a| a.value.as_name())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StructKind {
    Struct,
    Layout,
    Record,
    Shape,
}

#[derive(Debug)]
pub struct Struct {
    pub kind: StructKind,
    pub name: Name,
    pub pack: Option<u32>,
    pub align: Option<u32>,
    pub derives: Vec<Name>,
    pub fields: Vec<Field>,
    pub members: Members,
}

#[derive(Debug)]
pub struct Field {
    pub ty: Type,
    pub name: Name,
    pub align: Option<u32>,
    pub default: Option<Expr>,
}

/// What the body of a struct or an `impl` attaches to its type.
#[derive(Debug, Default)]
pub struct Members {
    pub functions: Vec<Rc<Function>>,
    pub operators: Vec<Rc<Operator>>,
    pub laws: Vec<Expr>,
}

#[derive(Debug)]
pub struct Operator {
    pub span: Span,
    /// Absent inside a struct or an `impl`, where it is the owner.
    pub left: Option<Type>,
    pub op: BinaryOp,
    pub right: Type,
    pub result: Type,
    pub target: Name,
}

#[derive(Debug)]
pub struct Enum {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub variants: Vec<Variant>,
}

#[derive(Debug)]
pub struct Variant {
    pub name: Name,
    pub fields: Vec<Target>,
    pub value: Option<Expr>,
}

#[derive(Debug)]
pub struct Impl {
    pub trait_name: Option<Name>,
    pub owners: Vec<Type>,
    pub members: Members,
}

#[derive(Debug)]
pub struct Trait {
    pub name: Name,
    pub functions: Vec<Rc<Function>>,
}

#[derive(Debug)]
pub struct Extern {
    pub library: SmolStr,
    pub functions: Vec<Rc<Function>>,
}

#[derive(Debug)]
pub struct Include {
    pub header: SmolStr,
    /// Whether it stands in `< >`.
    pub is_system: bool,
    /// What follows `as`, or nothing.
    pub selector: SmolStr,
    /// What follows `link`.
    pub library: Option<SmolStr>,
}

#[derive(Clone, Debug)]
pub struct Import {
    /// A dotted name, or the text of a quoted path.
    pub module: Name,
    pub quoted: bool,
    pub profile: Option<Name>,
    pub tail: ImportTail,
}

#[derive(Clone, Debug)]
pub enum ImportTail {
    Plain,
    Star,
    Alias(Name),
    /// Each item, and the name that it gets here.
    Items(Vec<(Name, Name)>),
}

#[derive(Debug)]
pub struct Module {
    pub name: Name,
    /// Absent if everything is public.
    pub exports: Option<Vec<Export>>,
    pub generated: bool,
    pub properties: Vec<(Name, Expr)>,
    /// Empty for a header, which owns the statements after it.
    pub statements: Vec<Rc<Stmt>>,
}

#[derive(Clone, Debug)]
pub struct Export {
    pub name: Name,
    /// Absent for a name that every import brings.
    pub profile: Option<SmolStr>,
}

#[derive(Debug)]
pub struct Template {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Tokens,
}

#[derive(Debug)]
pub struct Rule {
    pub name: Name,
    pub when: Option<Expr>,
    pub error: Option<SmolStr>,
    pub fix: Option<SmolStr>,
}
