//! What the parser took each token for, where its kind leaves that open. The tree drops commas,
//! brackets and spellings, so a tool that must keep every token reads this instead.

/// One token's part in the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Part {
    pub role: Role,
    /// It starts a statement of a block, a member of a declaration or an item of a list.
    pub starts_item: bool,
    /// It starts a body that has no braces.
    pub starts_body: bool,
    /// How many bodies without braces end just before it.
    pub ends_bodies: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// So `-` and `*` are prefixes, `<` opens the arguments of a type, and `[` an index.
    #[default]
    Plain,
    /// A binary operator, either half of `? :`, or the `*` of an import.
    Infix,
    /// The `?` that propagates an error.
    Postfix,
    /// The `:` between a module and its profile.
    Profile,
    /// Opens statements or members.
    Block,
    /// Opens a list that belongs to the word before it: arguments or parameters.
    Arguments,
    /// Opens a list that stands by itself: a literal, a group or the names of an import.
    Operand,
}
