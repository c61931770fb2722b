//! A header of random structs and macros, which is the same for one seed.

use crate::random::Random;

/// The number of structs, and of macros.
pub const EACH: usize = 400;

const INTEGERS: [(&str, u64); 9] = [
    ("char", 8),
    ("signed char", 8),
    ("unsigned char", 8),
    ("short", 16),
    ("unsigned short", 16),
    ("int", 32),
    ("unsigned", 32),
    ("unsigned long", 32),
    ("long long", 64),
];
const OTHER_TYPES: [&str; 7] =
    ["_Bool", "float", "double", "long double", "void *", "__int128", "float _Complex"];
const LITERALS: [&str; 16] = [
    "0",
    "1",
    "3",
    "31",
    "017",
    "255u",
    "'a'",
    "'\\377'",
    "2147483647",
    "2147483648",
    "0x80000000",
    "0xffffffffL",
    "5ul",
    "7ll",
    "0x8000000000000000",
    "sizeof(long)",
];
const OPERATORS: [&str; 18] = [
    "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "<", "<=", ">", ">=", "==", "!=", "&&",
    "||",
];

pub fn header(seed: u64) -> String {
    let mut writer = Writer { random: Random::new(seed), types: Vec::new(), members: 0 };
    let mut text = String::new();
    for index in 0..EACH {
        text += &writer.definition(index);
        text += &format!("#define MACRO_{index} {}\n", writer.expression(3));
    }
    text
}

struct Writer {
    random: Random,
    /// The structs so far that hold no other.
    types: Vec<String>,
    members: usize,
}

impl Writer {
    fn definition(&mut self, index: usize) -> String {
        let keyword = self.keyword();
        let (before, after) = (self.attribute(), self.attribute());
        let is_simple = self.types.is_empty() || self.random.one_in(2);
        let body = self.body(if is_simple { 0 } else { 2 });
        let tag = format!("random_{index}_{keyword}");
        if is_simple {
            self.types.push(format!("{keyword} {tag}"));
        }
        let definition = format!("{keyword} {before} {tag} {body} {after};\n");
        if self.random.one_in(8) {
            let bytes = self.alignment(5);
            return format!("#pragma pack(push, {bytes})\n{definition}#pragma pack(pop)\n");
        }
        definition
    }

    fn keyword(&mut self) -> &'static str {
        if self.random.one_in(4) { "union" } else { "struct" }
    }

    fn alignment(&mut self, powers: usize) -> u64 {
        1 << self.random.below(powers)
    }

    fn attribute(&mut self) -> String {
        match self.random.below(14) {
            0 => "__attribute__((packed))".to_owned(),
            1 => format!("__attribute__((aligned({})))", self.alignment(6)),
            _ => String::new(),
        }
    }

    fn body(&mut self, depth: usize) -> String {
        let count = 1 + self.random.below(5);
        let has_bit_fields = self.random.one_in(4);
        let members = (0..count).map(|_| match has_bit_fields && !self.random.one_in(3) {
            true => self.bit_field(),
            false => self.member(depth),
        });
        format!("{{ {} }}", members.collect::<Vec<_>>().join(" "))
    }

    fn name(&mut self) -> String {
        self.members += 1;
        format!("m{}", self.members)
    }

    fn member(&mut self, depth: usize) -> String {
        let ty = match self.random.below(8) {
            0 if depth > 0 => return format!("{} {};", self.keyword(), self.body(depth - 1)),
            1 | 2 if depth > 0 => self.types[self.random.below(self.types.len())].clone(),
            3 | 4 => self.random.pick(&OTHER_TYPES).to_owned(),
            _ => self.random.pick(&INTEGERS).0.to_owned(),
        };
        let lengths = self.random.pick(&["", "", "", "", "[1]", "[3]", "[2][5]"]);
        format!("{ty} {}{lengths} {};", self.name(), self.attribute())
    }

    fn bit_field(&mut self) -> String {
        let (ty, bits) = self.random.pick(&INTEGERS);
        let width = 1 + self.random.below(bits as usize);
        match self.random.below(8) {
            0 => format!("{ty} : 0;"),
            1 => format!("{ty} : {width};"),
            _ => format!("{ty} {} : {width};", self.name()),
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        if depth == 0 {
            return self.random.pick(&LITERALS).to_owned();
        }
        let [a, b, c] = [(); 3].map(|()| {
            let depth = self.random.below(depth);
            self.expression(depth)
        });
        match self.random.below(6) {
            0 => format!("({} {a})", self.random.pick(&["-", "~", "!", "+"])),
            1 => format!("(({}){a})", self.random.pick(&INTEGERS).0),
            2 => format!("({a} ? {b} : {c})"),
            _ => format!("({a} {} {b})", self.random.pick(&OPERATORS)),
        }
    }
}
