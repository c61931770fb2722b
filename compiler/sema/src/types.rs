//! Types. A type is a small value; the types inside it are interned.

use nytrix_syntax::ast::{FloatType, IntType};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Sema;
use crate::entities::RecordId;

/// An interned list of types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Types(pub(crate) u32);

impl Types {
    /// No arguments. A missing argument is `any`, so this is also `list<any>` or `dict<any, any>`.
    pub const NONE: Types = Types(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    /// No value: of an expression that does not finish, has an error, or is not yet inferred.
    /// It suits every use, so one mistake is reported once.
    Never,
    Any,
    Nil,
    Bool,
    Int(IntType),
    Float(FloatType),
    Bigint,
    Str,
    Char,
    Bytes,
    Range,
    Function,
    Handle,
    Proof,
    Group(Group),
    List(Types),
    Set(Types),
    Dict(Types),
    Tuple(Types),
    /// With what it points to, if that is known.
    Ptr(Types),
    Nullable(Types),
    /// A struct, a Result, or an enum with payloads.
    Record(RecordId, Types),
    /// An enum of integer constants.
    Constants(RecordId),
    /// A pointer to a layout.
    Layout(RecordId),
    Brand(RecordId),
    /// A type parameter, in the field of a generic enum.
    Parameter(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Group {
    Integer,
    Number,
    Scalar,
    Seq,
    Collection,
    Container,
    Indexable,
    Iterable,
    Allocator,
}

impl Group {
    /// The kinds of value that it admits.
    pub fn members(self) -> &'static [Type] {
        use Type::{Bigint, Bool, Bytes, Range, Str};
        const TUPLE: Type = Type::Tuple(Types::NONE);
        const SET: Type = Type::Set(Types::NONE);
        match self {
            Group::Integer => &[Type::INT, Bigint],
            Group::Number => &[Type::INT, Type::F64, Bigint],
            Group::Scalar => &[Type::INT, Type::F64, Bigint, Bool, Str],
            Group::Seq => &[Type::LIST, TUPLE, Str, Bytes, Range],
            Group::Collection => &[Type::LIST, TUPLE, Type::DICT, SET],
            Group::Container => &[Type::LIST, TUPLE, Type::DICT, SET, Bytes, Range],
            Group::Indexable => &[Type::LIST, TUPLE, Str, Bytes, Range, Type::DICT],
            Group::Iterable => &[Type::LIST, TUPLE, Str, Bytes, Range, Type::DICT, SET],
            Group::Allocator => &[Type::PTR, Type::INT],
        }
    }

    /// Whether every value of `ty` is in the group.
    pub fn admits(self, ty: Type) -> bool {
        match ty {
            Type::Group(other) => other.members().iter().all(|&member| self.admits(member)),
            _ => self.members().contains(&ty.kind()),
        }
    }
}

/// The built-in types by name, apart from the sized numbers. The first name of a type is its own.
const NAMES: &[(&str, Type)] = &[
    ("any", Type::Any),
    ("bool", Type::Bool),
    ("f64", Type::F64),
    ("float", Type::F64),
    ("f32", Type::Float(FloatType::F32)),
    ("bigint", Type::Bigint),
    ("BigInt", Type::Bigint),
    ("str", Type::Str),
    ("char", Type::Char),
    ("bytes", Type::Bytes),
    ("range", Type::Range),
    ("fnptr", Type::Function),
    ("handle", Type::Handle),
    ("proof", Type::Proof),
    ("ptr", Type::PTR),
    ("list", Type::LIST),
    ("dict", Type::DICT),
    ("set", Type::Set(Types::NONE)),
    ("tuple", Type::Tuple(Types::NONE)),
    ("integer", Type::Group(Group::Integer)),
    ("number", Type::Group(Group::Number)),
    ("numeric", Type::Group(Group::Number)),
    ("scalar", Type::Group(Group::Scalar)),
    ("seq", Type::Group(Group::Seq)),
    ("sequence", Type::Group(Group::Seq)),
    ("collection", Type::Group(Group::Collection)),
    ("container", Type::Group(Group::Container)),
    ("indexable", Type::Group(Group::Indexable)),
    ("iterable", Type::Group(Group::Iterable)),
    ("allocator", Type::Group(Group::Allocator)),
];

impl Type {
    pub const INT: Type = Type::Int(IntType::INT);
    pub const U64: Type = Type::Int(IntType::U64);
    pub const F64: Type = Type::Float(FloatType::F64);
    pub const PTR: Type = Type::Ptr(Types::NONE);
    pub const LIST: Type = Type::List(Types::NONE);
    pub const DICT: Type = Type::Dict(Types::NONE);

    pub fn named(name: &str) -> Option<Type> {
        let listed = || NAMES.iter().find(|(own, _)| *own == name).map(|(_, ty)| *ty);
        IntType::named(name)
            .map(Type::Int)
            .or(FloatType::named(name).map(Type::Float))
            .or_else(listed)
    }

    pub(crate) fn builtin_names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().map(|(name, _)| *name).chain(["int", "Result"])
    }

    pub fn arguments(self) -> Types {
        match self {
            Type::List(inner) | Type::Set(inner) | Type::Dict(inner) | Type::Tuple(inner) => inner,
            Type::Ptr(inner) | Type::Nullable(inner) | Type::Record(_, inner) => inner,
            _ => Types::NONE,
        }
    }

    pub(crate) fn with_arguments(mut self, arguments: Types) -> Type {
        match &mut self {
            Type::List(inner) | Type::Set(inner) | Type::Dict(inner) | Type::Tuple(inner) => {
                *inner = arguments
            }
            Type::Ptr(inner) | Type::Nullable(inner) | Type::Record(_, inner) => *inner = arguments,
            _ => {}
        }
        self
    }

    /// Without its arguments: what methods and operators attach to.
    pub fn bare(self) -> Type {
        self.with_arguments(Types::NONE)
    }

    /// What tells one operator's operand from another's.
    pub(crate) fn as_operand(self) -> Type {
        if matches!(self, Type::Nullable(_)) { self } else { self.bare() }
    }

    /// What a value of this type is at run time, where that is one thing.
    pub fn kind(self) -> Type {
        match self {
            Type::Int(_) | Type::Handle | Type::Constants(_) | Type::Proof => Type::INT,
            Type::Float(_) => Type::F64,
            Type::Char => Type::Str,
            Type::Layout(_) => Type::PTR,
            _ => self.bare(),
        }
    }

    /// The integer type that arithmetic on it uses.
    pub fn as_int(self) -> Option<IntType> {
        match self {
            Type::Int(ty) => Some(ty),
            Type::Handle | Type::Constants(_) | Type::Proof => Some(IntType::INT),
            _ => None,
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self.kind(), Type::INT | Type::F64)
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == Type::PTR
    }

    /// Whether operations on it are chosen at run time.
    pub fn is_dynamic(self) -> bool {
        matches!(self, Type::Any | Type::Group(_) | Type::Brand(_) | Type::Parameter(_))
    }

    pub fn admits_nil(self) -> bool {
        matches!(self, Type::Any | Type::Nil | Type::Nullable(_) | Type::Brand(_))
            || self.is_pointer()
    }
}

pub(crate) struct Interner {
    lists: Vec<Vec<Type>>,
    ids: FxHashMap<Vec<Type>, Types>,
}

impl Default for Interner {
    fn default() -> Self {
        Self { lists: vec![Vec::new()], ids: FxHashMap::default() }
    }
}

impl Sema<'_> {
    pub(crate) fn intern(&mut self, types: &[Type]) -> Types {
        if types.iter().all(|&ty| ty == Type::Any) {
            return Types::NONE;
        }
        *self.types.ids.entry(types.to_vec()).or_insert_with(|| {
            self.types.lists.push(types.to_vec());
            Types(self.types.lists.len() as u32 - 1)
        })
    }

    pub fn arguments(&self, ty: Type) -> &[Type] {
        &self.types.lists[ty.arguments().0 as usize]
    }

    /// The element type, or the `T` of `?T`, with `index` 0; the value type of a dict with 1.
    pub fn argument(&self, ty: Type, index: usize) -> Type {
        match (ty, self.arguments(ty)) {
            (Type::Tuple(_), &[every]) => every,
            (_, arguments) => arguments.get(index).copied().unwrap_or(Type::Any),
        }
    }

    pub(crate) fn depth_of(&self, ty: Type) -> usize {
        self.arguments(ty).iter().map(|&inner| self.depth_of(inner) + 1).max().unwrap_or(0)
    }

    pub(crate) fn nullable(&mut self, ty: Type) -> Type {
        let has_nil = ty.admits_nil() && !matches!(ty, Type::Brand(_));
        if has_nil || ty == Type::Never { ty } else { Type::Nullable(self.intern(&[ty])) }
    }

    pub fn without_nil(&self, ty: Type) -> Type {
        if matches!(ty, Type::Nullable(_)) { self.argument(ty, 0) } else { ty }
    }

    /// The one type of two values, else `any`.
    pub(crate) fn join(&mut self, a: Type, b: Type) -> Type {
        match (a, b) {
            (Type::Never, other) | (other, Type::Never) => other,
            _ if a == b => a,
            (Type::Char, Type::Str) | (Type::Str, Type::Char) => Type::Str,
            (wide @ Type::Nullable(_), other) | (other, wide @ Type::Nullable(_)) => {
                if other == Type::Nil || self.without_nil(wide) == other { wide } else { Type::Any }
            }
            _ if a.bare() == b.bare() => a.bare(),
            _ if a.is_pointer() && b.is_pointer() => Type::PTR,
            _ => Type::Any,
        }
    }

    /// `ty` with each type parameter replaced by the argument that `owner` has for it.
    pub fn substitute(&mut self, ty: Type, owner: Type) -> Type {
        if let Type::Parameter(index) = ty {
            return self.argument(owner, index as usize);
        }
        let arguments: Vec<_> = self
            .arguments(ty)
            .to_vec()
            .into_iter()
            .map(|inner| self.substitute(inner, owner))
            .collect();
        match ty {
            Type::Nullable(_) => self.nullable(arguments[0]),
            _ => ty.with_arguments(self.intern(&arguments)),
        }
    }

    /// For messages only.
    pub fn type_name(&self, ty: Type) -> String {
        let arguments: Vec<_> =
            self.arguments(ty).iter().map(|&inner| self.type_name(inner)).collect();
        let name = match ty {
            Type::Nullable(_) => return format!("?{}", arguments.concat()),
            Type::Ptr(_) if !arguments.is_empty() => return format!("*{}", arguments.concat()),
            Type::Layout(id) => return format!("*{}", self.records[id].name),
            Type::Int(int) => return int.to_string(),
            Type::Record(id, _) | Type::Constants(id) | Type::Brand(id) => &self.records[id].name,
            Type::Nil => "nil",
            _ => NAMES.iter().find(|(_, own)| *own == ty.bare()).map_or("any", |(name, _)| name),
        };
        if arguments.is_empty() {
            name.to_owned()
        } else {
            format!("{name}<{}>", arguments.join(", "))
        }
    }
}
