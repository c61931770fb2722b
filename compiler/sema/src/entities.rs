//! What declarations declare.

use std::rc::Rc;

use cranelift_entity::entity_impl;
use nytrix_base::{Diagnostic, SmolStr, Span};
use nytrix_syntax::ast::{self, BinaryOp};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Type;
use crate::check::Knowledge;
use crate::modules::ModuleId;
use crate::tree::{Body, Expr};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "function");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GlobalId(u32);
entity_impl!(GlobalId, "global");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LocalId(u32);
entity_impl!(LocalId, "local");

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RecordId(u32);
entity_impl!(RecordId, "record");

impl RecordId {
    pub const RESULT: RecordId = RecordId(0);
}

/// What a name at the top level of a module can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entity {
    Function(FunctionId),
    Global(GlobalId),
    Record(RecordId),
    Variant(RecordId, usize),
    Trait(usize),
    /// A function of a trait, which dispatches on its first argument.
    TraitFunction(usize),
    /// An integer of a C header.
    #[cfg(feature = "headers")]
    Constant(usize),
}

pub enum Role {
    Declared,
    /// Declared in `extern "library"`.
    Extern(SmolStr),
    /// A lambda or a local `fn`. It is checked as part of this function.
    Nested(FunctionId),
    /// The top-level statements of all files, in the order in which they run.
    TopLevel,
    /// A `comptime` expression, with the locals around it and the values of those that are constant.
    Comptime(FxHashMap<SmolStr, Option<Expr>>),
    /// The initializer of a `def` global, for `comptime` code that reads it.
    Initializer(GlobalId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Progress {
    /// Not checked yet, or something that it read has changed.
    Stale,
    Checking,
    Checked,
}

pub struct Function {
    /// With its type, for a method: `Point.sum`.
    pub name: SmolStr,
    pub syntax: Rc<ast::Function>,
    pub role: Role,
    pub(crate) module: ModuleId,
    /// What `self` names.
    pub(crate) owner: Option<Type>,
    pub(crate) signature: Option<Rc<Signature>>,
    pub(crate) inferred: Type,
    pub(crate) body: Option<Rc<Body>>,
    pub(crate) progress: Progress,
    /// How often the checker has begun on its body.
    pub(crate) passes: u32,
    /// Of the latest check.
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) uses: Vec<Entity>,
}

impl Function {
    pub(crate) fn new(syntax: &Rc<ast::Function>, module: ModuleId, role: Role) -> Self {
        Self {
            name: syntax.name.text.clone(),
            syntax: syntax.clone(),
            role,
            module,
            owner: None,
            signature: None,
            inferred: Type::Never,
            body: None,
            progress: Progress::Stale,
            passes: 0,
            diagnostics: Vec::new(),
            uses: Vec::new(),
        }
    }

    pub fn span(&self) -> Span {
        self.syntax.name.span
    }

    pub fn is_library(&self) -> bool {
        self.span().file.is_library()
    }

    pub fn is_method(&self) -> bool {
        (self.owner.is_some() && !matches!(self.role, Role::Nested(_)))
            || self.has_attribute("method")
    }

    /// What an extern function is called outside the program.
    pub fn symbol(&self) -> SmolStr {
        match &self.syntax.body {
            ast::Body::Absent(Some(symbol)) => symbol.clone(),
            _ => self.name.clone(),
        }
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.syntax.attribute(name).is_some()
    }
}

pub struct Signature {
    pub parameters: Vec<Parameter>,
    /// Whether the last parameter is a list of the remaining arguments.
    pub variadic: bool,
    /// Absent where it is inferred.
    pub(crate) result: Option<Type>,
}

impl Signature {
    /// The parameters that take one argument each.
    pub fn fixed(&self) -> &[Parameter] {
        &self.parameters[..self.parameters.len() - usize::from(self.variadic)]
    }

    /// Whether it can be called with this many positional arguments.
    pub(crate) fn accepts(&self, count: usize) -> bool {
        (count <= self.parameters.len() || self.variadic)
            && self.fixed().iter().skip(count).all(|p| p.has_default)
    }
}

#[derive(Clone)]
pub struct Parameter {
    pub name: SmolStr,
    pub ty: Type,
    pub has_default: bool,
}

pub struct Global {
    pub name: ast::Name,
    pub mutable: bool,
    pub(crate) module: ModuleId,
    /// Absent unless all its declarations give the same.
    pub(crate) annotation: Option<ast::Type>,
    /// Absent unless it has one declaration, with one value.
    pub(crate) initializer: Option<Rc<ast::Expr>>,
    pub(crate) initializer_function: Option<FunctionId>,
    pub(crate) declared: Option<Type>,
    pub(crate) inferred: Type,
    pub(crate) knowledge: Knowledge,
}

pub struct Local {
    /// Empty for a temporary.
    pub name: SmolStr,
    pub span: Span,
    pub ty: Type,
    pub mutable: bool,
    /// Whether some statement assigns to it after its declaration.
    pub reassigned: bool,
    pub(crate) annotated: bool,
    /// The function whose frame holds it. Closures hold copies, under the same id.
    pub(crate) owner: FunctionId,
    /// For a local `fn`, that function.
    pub(crate) function: Option<FunctionId>,
    pub(crate) knowledge: Knowledge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    Struct,
    /// An enum with payloads, or `Result`.
    Union,
    Constants,
    Layout,
    Brand,
}

/// A declared type. A struct or a layout has one variant.
pub struct Record {
    pub name: SmolStr,
    pub kind: RecordKind,
    pub span: Span,
    pub in_runtime: bool,
    pub(crate) module: ModuleId,
    pub(crate) structure: Option<Rc<ast::Struct>>,
    pub(crate) enumeration: Option<Rc<ast::Enum>>,
    pub(crate) type_parameters: usize,
    pub(crate) variants: Option<Rc<[Variant]>>,
    /// Of its fields, or of an enum's variants. Empty until one is looked for.
    pub(crate) positions: FxHashMap<SmolStr, usize>,
    /// Whether its variants or its layout are being worked out, which must not need themselves.
    pub(crate) in_progress: bool,
    pub(crate) layout: Option<Rc<crate::declarations::Layout>>,
}

#[derive(Clone)]
pub struct Variant {
    pub name: SmolStr,
    pub span: Span,
    pub fields: Vec<Field>,
    /// In an enum of constants.
    pub value: i64,
}

#[derive(Clone)]
pub struct Field {
    pub name: SmolStr,
    pub span: Span,
    pub ty: Type,
}

#[derive(Clone, Copy)]
pub(crate) struct Method {
    pub owner: Type,
    pub function: FunctionId,
}

#[derive(Clone, Copy)]
pub struct DeclaredOperator {
    pub op: BinaryOp,
    pub left: Type,
    pub right: Type,
    pub function: FunctionId,
    pub result: Type,
    pub(crate) span: Span,
}

pub(crate) struct Trait {
    pub name: ast::Name,
    pub functions: Vec<Rc<ast::Function>>,
}
