//! Random C signatures, with a value for every scalar that crosses. Sizes and offsets are worked
//! out here, and not taken from the compiler.

use crate::random::Random;

#[derive(PartialEq)]
pub struct Scalar {
    pub ny: &'static str,
    pub c: &'static str,
    pub size: u32,
}

const fn scalar(ny: &'static str, c: &'static str, size: u32) -> Scalar {
    Scalar { ny, c, size }
}

static FLOATS: [Scalar; 2] = [scalar("f32", "float", 4), scalar("f64", "double", 8)];
static INTEGERS: [Scalar; 10] = [
    scalar("i8", "int8_t", 1),
    scalar("u8", "uint8_t", 1),
    scalar("bool", "bool", 1),
    scalar("i16", "int16_t", 2),
    scalar("u16", "uint16_t", 2),
    scalar("i32", "int32_t", 4),
    scalar("u32", "uint32_t", 4),
    scalar("int", "int64_t", 8),
    scalar("u64", "uint64_t", 8),
    scalar("cstr", "const char *", 8),
];

#[derive(Clone, Copy)]
pub enum Type {
    Scalar(&'static Scalar),
    Struct(usize),
}

pub struct Field {
    pub ty: Type,
    pub align: Option<u32>,
    pub offset: u32,
}

#[derive(Default)]
pub struct Struct {
    pub fields: Vec<Field>,
    pub pack: Option<u32>,
    pub raised: Option<u32>,
    pub size: u32,
    pub member_align: u32,
}

impl Struct {
    pub fn align(&self) -> u32 {
        self.member_align.max(self.raised.unwrap_or(1))
    }
}

/// A scalar somewhere in a value.
pub struct Leaf {
    /// Such as `.f2.f0`, or empty for the whole value.
    pub path: String,
    pub scalar: &'static Scalar,
    pub offset: u32,
}

pub struct Value {
    pub ty: Type,
    /// Each with a literal that both languages read.
    pub leaves: Vec<(Leaf, String)>,
}

pub struct Function {
    pub parameters: Vec<Value>,
    /// What is passed for a `...`.
    pub variadic: Vec<Value>,
    pub result: Option<Value>,
}

impl Function {
    pub fn arguments(&self) -> impl Iterator<Item = &Value> {
        self.parameters.iter().chain(&self.variadic)
    }

    /// How many comparisons one call of it leads to.
    pub fn checks(&self) -> usize {
        self.arguments().chain(&self.result).map(|value| value.leaves.len()).sum()
    }
}

pub struct Signatures {
    pub structs: Vec<Struct>,
    pub functions: Vec<Function>,
    random: Random,
}

impl Signatures {
    pub fn generate(seed: u64, count: usize) -> Self {
        let mut all =
            Self { structs: Vec::new(), functions: Vec::new(), random: Random::new(seed) };
        for _ in 0..count {
            let structure = all.structure();
            all.structs.push(structure);
        }
        all.functions = (0..count).map(|index| all.function(index)).collect();
        all
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.random.below(count) == 0
    }

    fn among(&mut self, scalars: &'static [Scalar]) -> Type {
        Type::Scalar(&scalars[self.random.below(scalars.len())])
    }

    /// The conventions differ most for small structs, and for those that hold only floats.
    fn structure(&mut self) -> Struct {
        let family: &[Scalar] = match self.random.below(7) {
            0 => &FLOATS[..1],
            1 => &FLOATS[1..],
            2 => &INTEGERS[..5],
            _ => &[],
        };
        let pack = self.one_in(7).then(|| 1 << self.random.below(3));
        let mut made = Struct { pack, raised: self.one_in(7).then_some(16), ..Struct::default() };
        for _ in 0..=self.random.below(if family.is_empty() { 3 } else { 5 }) {
            let ty = if family.is_empty() { self.member() } else { self.among(family) };
            let align = self.one_in(14).then(|| 8 << self.random.below(2));
            let (size, natural) = self.measure(ty);
            let own = natural.max(align.unwrap_or(1)).min(pack.unwrap_or(16));
            let offset = made.size.next_multiple_of(own);
            made.fields.push(Field { ty, align, offset });
            (made.size, made.member_align) = (offset + size, made.member_align.max(own));
        }
        made.size = made.size.next_multiple_of(made.align());
        made
    }

    fn member(&mut self) -> Type {
        let inner = self.random.below(self.structs.len() + 1);
        match self.random.below(5) {
            0 if self.structs.get(inner).is_some_and(|it| it.size <= 16) => Type::Struct(inner),
            1 | 2 => self.among(&FLOATS),
            _ => self.among(&INTEGERS),
        }
    }

    fn measure(&self, ty: Type) -> (u32, u32) {
        match ty {
            Type::Scalar(scalar) => (scalar.size, scalar.size),
            Type::Struct(index) => (self.structs[index].size, self.structs[index].align()),
        }
    }

    /// Function `index` gives struct `index`, if it gives any, so that most are results once.
    fn function(&mut self, index: usize) -> Function {
        let mut parameters: Vec<_> = (0..self.random.below(22)).map(|_| self.parameter()).collect();
        let mut variadic = Vec::new();
        if self.one_in(5) {
            parameters.truncate(self.random.below(12));
            parameters.push(self.value(Type::Scalar(&INTEGERS[5])));
            for _ in 0..=self.random.below(20) {
                let family = if self.one_in(2) { &FLOATS[1..] } else { &INTEGERS[7..] };
                let ty = self.among(family);
                variadic.push(self.value(ty));
            }
        }
        let result = match self.random.below(10) {
            0 => None,
            1 => Some(self.among(&FLOATS)),
            2 | 3 => Some(self.among(&INTEGERS)),
            _ => Some(Type::Struct(index)),
        };
        Function { parameters, variadic, result: result.map(|ty| self.value(ty)) }
    }

    fn parameter(&mut self) -> Value {
        let ty = match self.random.below(5) {
            0 => self.among(&FLOATS),
            1 | 2 => self.among(&INTEGERS),
            _ => Type::Struct(self.random.below(self.structs.len())),
        };
        self.value(ty)
    }

    fn value(&mut self, ty: Type) -> Value {
        let leaves = self.leaves(ty).into_iter().map(|leaf| {
            let literal = self.literal(leaf.scalar);
            (leaf, literal)
        });
        Value { ty, leaves: leaves.collect() }
    }

    pub fn leaves(&self, ty: Type) -> Vec<Leaf> {
        let index = match ty {
            Type::Scalar(scalar) => return vec![Leaf { path: String::new(), scalar, offset: 0 }],
            Type::Struct(index) => index,
        };
        let mut leaves = Vec::new();
        for (number, field) in self.structs[index].fields.iter().enumerate() {
            leaves.extend(self.leaves(field.ty).into_iter().map(|leaf| Leaf {
                path: format!(".f{number}{}", leaf.path),
                offset: field.offset + leaf.offset,
                ..leaf
            }));
        }
        leaves
    }

    /// Half of the integers have their top bit set, which is what shows a wrong extension.
    fn literal(&mut self, scalar: &Scalar) -> String {
        let bits = (0..4).fold(0, |bits, _| bits << 16 | self.random.below(1 << 16) as u64);
        let unused = 64 - scalar.size * 8;
        match scalar.ny {
            "bool" => (bits % 2 == 1).to_string(),
            "cstr" => format!("\"{:x}\"", bits >> (bits % 60)),
            "f32" | "f64" => format!("{:.2}", f64::from(bits as i16) / 4.0),
            name if name.starts_with('u') => (bits >> unused).to_string(),
            _ => (bits as i64 >> unused).to_string(),
        }
    }
}
