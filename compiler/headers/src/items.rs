//! What each name of a header is to Nytrix.

use nytrix_base::{Os, SmolStr, limits};

use crate::aggregates::Aggregate;
use crate::macros::{Form, Macros};
use crate::scope::{INTERNAL, Scope, Symbol, UNREADABLE};
use crate::tidy::tidy;
use crate::tokens::is_name;
use crate::types::{AggregateId, CType, Kind, Measure, Pointee, Prototype, Scalar};

/// Before a tag, it names the struct even where a function has the same name, as `stat` does.
const STRUCT_PREFIX: &str = "struct_";
/// A backend walks all the members of a struct that is passed by value.
const MOST_PARTS_BY_VALUE: usize = 10_000;

pub struct Header {
    pub(crate) scope: Scope,
    pub(crate) macros: Macros,
}

#[derive(Debug)]
pub enum Item {
    Function(Function),
    Constant(i128),
    Layout(AggregateId),
    /// With the reason, as a clause: "it is a variable".
    Skipped(String),
}

#[derive(Debug)]
pub struct Function {
    pub symbol: SmolStr,
    pub parameters: Vec<(SmolStr, Type)>,
    pub variadic: bool,
    pub result: Option<Type>,
}

/// The fields of a union overlap, and those of an array are its items, if it is short.
#[derive(Debug)]
pub struct Layout {
    pub name: SmolStr,
    pub size: u32,
    pub align: u32,
    pub fields: Vec<Field>,
    /// The members that are not fields, each with the reason.
    pub skipped: Vec<(SmolStr, String)>,
}

#[derive(Debug)]
pub struct Field {
    pub name: SmolStr,
    pub ty: Type,
    pub offset: u32,
}

/// As Nytrix writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub is_pointer: bool,
    pub base: Base,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    BuiltIn(&'static str),
    Layout(AggregateId),
}

impl Type {
    const fn built_in(name: &'static str) -> Self {
        Self { is_pointer: false, base: Base::BuiltIn(name) }
    }
}

/// A name for the struct with this tag that nothing else is likely to have.
pub fn struct_name(tag: &str) -> String {
    format!("{STRUCT_PREFIX}{tag}")
}

impl Header {
    /// `None` if the header has no such name.
    pub fn item(&mut self, name: &str) -> Option<Item> {
        let form = self.macros.form(name);
        if form == Some(Form::Object) {
            return Some(self.macro_item(name));
        }
        self.declared_item(name).or_else(|| {
            let reason = match form {
                Some(_) => "it is a macro with parameters",
                None => self.scope.lost_names.get(name).map(|_| UNREADABLE)?,
            };
            Some(Item::Skipped(reason.to_owned()))
        })
    }

    fn tagged_item(&mut self, tag: &str) -> Option<Item> {
        let ty = self.scope.tags.get(tag)?.clone();
        Some(self.type_item(&ty))
    }

    /// Those for which [`Header::item`] has something, in no order and some of them twice.
    pub fn names(&self) -> impl Iterator<Item = &SmolStr> {
        let typedefs = self.scope.typedefs.keys().filter(|name| !name.starts_with(INTERNAL));
        self.scope.symbols.keys().chain(self.macros.names()).chain(typedefs).chain(self.tags())
    }

    pub fn tags(&self) -> impl Iterator<Item = &SmolStr> {
        self.scope.tags.keys()
    }

    /// It is empty if the header has gone on to define the struct again, and that cannot be read.
    pub fn layout(&self, id: AggregateId) -> Layout {
        let (measure, members) = match &self.scope[id].body {
            Ok(body) => (body.measure, &body.members[..]),
            Err(_) => (Measure { size: 0, align: 1 }, &[][..]),
        };
        let (mut fields, mut skipped) = (Vec::new(), Vec::new());
        for member in members {
            let (name, offset) = (member.name.clone(), member.offset as u32);
            match self.stored(&member.ty) {
                Ok(ty) => fields.push(Field { name, ty, offset }),
                Err(what) => skipped.push((name, format!("it is {what}"))),
            }
        }
        let (size, align) = (measure.size as u32, measure.align as u32);
        Layout { name: self.scope[id].title().into(), size, align, fields, skipped }
    }

    fn macro_item(&mut self, name: &str) -> Item {
        let Some(tokens) = self.macros.expand(name) else {
            return Item::Skipped("the macro is malformed, or expands too far".to_owned());
        };
        if let [other] = &tokens[..]
            && is_name(other)
            && let Some(item) = self.declared_item(other)
        {
            return item;
        }
        let expression = self.scope.parse_expression(&tidy(&tokens));
        match expression.and_then(|expression| self.scope.evaluate(&expression)) {
            Some(value) => Item::Constant(value.number),
            None => Item::Skipped("it is a macro that does not reduce to an integer".to_owned()),
        }
    }

    fn declared_item(&mut self, name: &str) -> Option<Item> {
        if let Some(symbol) = self.scope.symbols.get(name) {
            return Some(self.symbol_item(name, symbol));
        }
        if let Some(ty) = self.scope.typedefs.get(name).cloned() {
            return Some(self.type_item(&ty));
        }
        self.tagged_item(name).or_else(|| self.tagged_item(name.strip_prefix(STRUCT_PREFIX)?))
    }

    fn symbol_item(&self, name: &str, symbol: &Symbol) -> Item {
        match symbol {
            Symbol::Constant(value) => Item::Constant(value.number),
            Symbol::Skipped(reason) => Item::Skipped((*reason).to_owned()),
            Symbol::External(CType { kind: Kind::Function(prototype), .. }, label) => {
                let function = self.symbol(name, label.as_deref());
                let function = function.and_then(|symbol| self.function(symbol, prototype));
                function.map_or_else(Item::Skipped, Item::Function)
            }
            Symbol::External(CType { kind: Kind::Foreign(what, None), .. }, _) => {
                Item::Skipped(format!("it has {what}"))
            }
            Symbol::External(..) => Item::Skipped("it is a variable".to_owned()),
        }
    }

    fn type_item(&mut self, ty: &CType) -> Item {
        let (Kind::Aggregate(id) | Kind::Array(id)) = ty.kind else {
            return Item::Skipped(match self.stored(ty) {
                Ok(Type { is_pointer: false, base: Base::BuiltIn(name) }) => {
                    format!("it is another name for `{name}`; write that")
                }
                Ok(_) => "it is a pointer; write `ptr`".to_owned(),
                Err(what) => format!("it stands for {what}"),
            });
        };
        let aggregate = &self.scope[id];
        match (&aggregate.body, ty.align) {
            (Err(reason), _) => Item::Skipped(reason.clone()),
            (Ok(_), None) => Item::Layout(id),
            (Ok(body), Some(align)) => {
                let mut body = body.clone();
                body.measure.align = align;
                let aligned = Aggregate { body: Ok(body), ..aggregate.clone() };
                Item::Layout(self.scope.add_aggregate(aligned))
            }
        }
    }

    /// A label is the name in the object file, where Mach-O has put a `_` before every C name.
    fn symbol(&self, name: &str, label: Option<&str>) -> Result<SmolStr, String> {
        let Some(label) = label else { return Ok(name.into()) };
        let bare =
            if self.scope.target.os() == Os::Macos { label.strip_prefix('_') } else { Some(label) };
        let bare = bare.filter(|bare| !bare.is_empty() && !bare.contains('\\'));
        bare.map(SmolStr::from).ok_or_else(|| format!("its symbol `{label}` is not a C name"))
    }

    fn function(&self, symbol: SmolStr, prototype: &Prototype) -> Result<Function, String> {
        // C compilers know these by name, so headers do not mark them.
        const RETURN_TWICE: [&str; 5] = ["setjmp", "sigsetjmp", "savectx", "vfork", "getcontext"];
        if RETURN_TWICE.contains(&symbol.trim_start_matches('_')) {
            return Err("it returns twice".to_owned());
        }
        if prototype.parameters.len() >= limits::PARAMETERS {
            return Err("it has too many parameters".to_owned());
        }
        let mut parameters = Vec::new();
        for ((name, ty), position) in prototype.parameters.iter().zip(1..) {
            let ty = self.parameter(ty).map_err(|what| format!("it takes {what}"))?;
            parameters.push((name.clone().unwrap_or_else(|| format!("_{position}").into()), ty));
        }
        let result = self.result(&prototype.result).map_err(|what| format!("it returns {what}"))?;
        Ok(Function { symbol, parameters, variadic: prototype.variadic, result })
    }

    /// Every pointer to data is a `ptr`, which takes any pointer, a `str` and `bytes`.
    fn parameter(&self, ty: &CType) -> Result<Type, String> {
        let mut ty = ty;
        if let Kind::Aggregate(id) = ty.kind
            && let Aggregate { is_transparent: true, body: Ok(body), .. } = &self.scope[id]
        {
            ty = body.members.first().map_or(ty, |first| &first.ty);
        }
        match ty.kind {
            Kind::Pointer(Pointee::Function) => Ok(Type::built_in("fnptr")),
            Kind::Pointer(_) => Ok(Type::built_in("ptr")),
            _ => self.by_value(ty),
        }
    }

    fn result(&self, ty: &CType) -> Result<Option<Type>, String> {
        match ty.kind {
            Kind::Void => Ok(None),
            Kind::Pointer(Pointee::Scalar(Scalar::Char(_))) => Ok(Some(Type::built_in("str"))),
            _ => self.by_value(ty).map(Some),
        }
    }

    /// Which registers a struct goes in depends on all its members.
    fn by_value(&self, ty: &CType) -> Result<Type, String> {
        let stored = self.stored(ty)?;
        if let Kind::Aggregate(id) = ty.kind
            && let Ok(body) = &self.scope[id].body
            && (body.has_hidden_parts || body.parts > MOST_PARTS_BY_VALUE)
        {
            let name = self.scope[id].title();
            return Err(format!("`{name}` by value, and not all of that can be imported"));
        }
        Ok(stored)
    }

    /// The type of a field, or else what it is, as a noun.
    fn stored(&self, ty: &CType) -> Result<Type, String> {
        match &ty.kind {
            Kind::Scalar(scalar) => Ok(Type::built_in(scalar.name())),
            Kind::Pointer(pointee) => Ok(self.pointer_to(*pointee)),
            Kind::Aggregate(id) | Kind::Array(id) => {
                self.scope.measure(ty).map(|_| Type { is_pointer: false, base: Base::Layout(*id) })
            }
            Kind::Void => Err("`void`".to_owned()),
            Kind::Function(_) => Err("a function".to_owned()),
            Kind::Foreign(what, _) => Err(what.to_string()),
        }
    }

    fn pointer_to(&self, pointee: Pointee) -> Type {
        let base = match pointee {
            Pointee::Scalar(Scalar::Char(_)) => return Type::built_in("cstr"),
            Pointee::Scalar(scalar) => Base::BuiltIn(scalar.name()),
            Pointee::Pointer => Base::BuiltIn("ptr"),
            Pointee::Aggregate(id) if self.scope[id].body.is_ok() => Base::Layout(id),
            Pointee::Function => return Type::built_in("fnptr"),
            Pointee::Aggregate(_) | Pointee::Other => return Type::built_in("ptr"),
        };
        Type { is_pointer: true, base }
    }
}
