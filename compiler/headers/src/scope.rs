//! What a header has declared so far, and the facts of its target that C leaves open.

use std::ops::{Index, IndexMut};

use nytrix_base::{Os, SmolStr, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::aggregates::Aggregate;
use crate::integers::{Int, Value};
use crate::tokens::{Token, is_name};
use crate::types::{AggregateId, CType, Kind, Measure, Scalar};

/// Names that start with this are made up here, for the parser's sake.
pub(crate) const INTERNAL: &str = "__nytrix_";

pub(crate) const UNREADABLE: &str = "its declaration cannot be read";

pub(crate) struct Scope {
    pub target: Target,
    pub typedefs: FxHashMap<SmolStr, CType>,
    pub symbols: FxHashMap<SmolStr, Symbol>,
    /// The names after `struct`, `union` and `enum`.
    pub tags: FxHashMap<SmolStr, CType>,
    aggregates: Vec<Aggregate>,
    pub unreadable_declarations: usize,
    /// Every name that occurs in one of those.
    pub lost_names: FxHashSet<SmolStr>,
}

#[derive(Clone)]
pub(crate) enum Symbol {
    /// A function or a variable that the linker can find, with its `asm` name.
    External(CType, Option<String>),
    Constant(Value),
    Skipped(&'static str),
}

impl Scope {
    pub fn new(target: Target) -> Self {
        let va_list = match target {
            Target::X86_64Linux | Target::X86_64Macos => 24,
            Target::Aarch64Linux => 32,
            _ => 8,
        };
        let wide = Some(Measure::of_scalar(16));
        let half = Some(Measure::of_scalar(2));
        let built_in = [
            (
                "__builtin_va_list",
                CType::foreign("`va_list`", Some(Measure { size: va_list, align: 8 })),
            ),
            ("__int128_t", CType::foreign("`__int128`", wide)),
            ("__uint128_t", CType::foreign("`__int128`", wide)),
            ("__float128", CType::foreign("`__float128`", wide)),
            ("__fp16", CType::foreign("`__fp16`", half)),
            ("__bf16", CType::foreign("`__bf16`", half)),
            // A keyword since C23.
            ("bool", Scalar::Bool.into()),
        ];
        Self {
            target,
            typedefs: built_in.into_iter().map(|(name, ty)| (name.into(), ty)).collect(),
            symbols: FxHashMap::default(),
            tags: FxHashMap::default(),
            aggregates: Vec::new(),
            unreadable_declarations: 0,
            lost_names: FxHashSet::default(),
        }
    }

    pub fn long_bits(&self) -> u32 {
        if self.target.os() == Os::Windows { 32 } else { 64 }
    }

    pub fn char(&self) -> Int {
        Int { bits: 8, signed: self.target != Target::Aarch64Linux }
    }

    pub fn long_double(&self) -> CType {
        if self.target == Target::Aarch64Macos {
            return Scalar::Double.into();
        }
        CType::foreign("`long double`", Some(Measure::of_scalar(16)))
    }

    pub fn add_aggregate(&mut self, aggregate: Aggregate) -> AggregateId {
        self.aggregates.push(aggregate);
        AggregateId(self.aggregates.len() - 1)
    }

    /// The struct or union with this tag. Its body may come later, or never.
    pub fn tagged_aggregate(&mut self, tag: &str) -> AggregateId {
        if let Some(CType { kind: Kind::Aggregate(known), .. }) = self.tags.get(tag) {
            return *known;
        }
        let id = self.add_aggregate(Aggregate::incomplete(tag.into()));
        self.tags.insert(tag.into(), Kind::Aggregate(id).into());
        id
    }

    /// Or else what about the type is not known, as a noun.
    pub fn measure(&self, ty: &CType) -> Result<Measure, String> {
        let natural = match &ty.kind {
            Kind::Scalar(scalar) => Measure::of_scalar(scalar.size()),
            Kind::Pointer(_) => Measure::of_scalar(8),
            Kind::Aggregate(id) | Kind::Array(id) => match &self[*id].body {
                Ok(body) => body.measure,
                Err(_) => return Err(format!("`{}`, whose size is not known", self[*id].title())),
            },
            Kind::Foreign(what, measure) => measure.ok_or_else(|| what.to_string())?,
            Kind::Void | Kind::Function(_) => return Err("a type without a size".to_owned()),
        };
        Ok(Measure { align: ty.align.unwrap_or(natural.align), ..natural })
    }

    /// Notes a declaration that the parser could not read.
    pub fn lose(&mut self, tokens: &[Token]) {
        self.unreadable_declarations += 1;
        self.lost_names.extend(tokens.iter().filter(|token| is_name(token)).cloned());
    }
}

impl Index<AggregateId> for Scope {
    type Output = Aggregate;
    fn index(&self, id: AggregateId) -> &Aggregate {
        &self.aggregates[id.0]
    }
}

impl IndexMut<AggregateId> for Scope {
    fn index_mut(&mut self, id: AggregateId) -> &mut Aggregate {
        &mut self.aggregates[id.0]
    }
}
