//! The syntax tree. Chains that may be long (`a + b + …`, `x.f().g()`, `elif`) are lists, so the
//! depth of a tree is bounded by the nesting limit. Nodes that outlive a walk are shared.

mod declaration;
mod expression;
mod number;
mod statement;

pub use declaration::*;
pub use expression::*;
pub use number::*;
use nytrix_base::{SmolStr, Span};
pub use statement::*;

#[derive(Clone)]
pub struct Name {
    pub text: SmolStr,
    pub span: Span,
}

impl std::fmt::Debug for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "`{}`", self.text)
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

/// A type as written: `?*geo.Point`, `list<int>`.
#[derive(Clone, Debug)]
pub struct Type {
    pub span: Span,
    pub nullable: bool,
    pub pointers: u32,
    /// The whole path, with its dots.
    pub name: Name,
    pub arguments: Vec<Type>,
}

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let nullable = if self.nullable { "?" } else { "" };
        write!(f, "{nullable}{}{}", "*".repeat(self.pointers as usize), self.name)?;
        if !self.arguments.is_empty() {
            let arguments: Vec<_> = self.arguments.iter().map(Type::to_string).collect();
            write!(f, "<{}>", arguments.join(", "))?;
        }
        Ok(())
    }
}

/// The grammar needs these to tell `Type name` from `name`.
pub(crate) fn is_builtin_type(name: &str) -> bool {
    const OTHERS: [&str; 17] = [
        "float", "bool", "str", "char", "bytes", "list", "dict", "set", "tuple", "range", "ptr",
        "fnptr", "any", "bigint", "handle", "cstr", "number",
    ];
    IntType::named(name).is_some() || FloatType::named(name).is_some() || OTHERS.contains(&name)
}
