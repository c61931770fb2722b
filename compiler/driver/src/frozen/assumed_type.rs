//! The types that an untyped input can be given. A frozen module has no front end to ask, so these
//! are the ones that need no declaration, and whose values untyped code holds as a host gives them.

use nytrix_nyir::Scalar;
use nytrix_nyir::object::Kinds;
use nytrix_opt::assume::Shape;

pub(super) const UNTYPED: &str = "any";
pub(super) const CHOICES: &str =
    "int, i8 to i32, u8 to u32, f64, bool, str, bytes, tuple, list<T>, set<T> and dict<K, V>";

const DEEPEST: u8 = 16;
const INT: Shape = Shape::Scalar(Scalar::Int);

/// Each with the number of arguments that it may have.
const TYPES: [(&str, Shape, usize); 16] = [
    ("int", INT, 0),
    ("i8", INT, 0),
    ("i16", INT, 0),
    ("i32", INT, 0),
    ("u8", INT, 0),
    ("u16", INT, 0),
    ("u32", INT, 0),
    ("f64", Shape::Scalar(Scalar::Float), 0),
    ("bool", Shape::Scalar(Scalar::Bool), 0),
    ("str", Shape::Object(Kinds::STR), 0),
    ("bytes", Shape::Object(Kinds::BYTES), 0),
    ("tuple", Shape::Object(Kinds::TUPLE), 0),
    ("list", Shape::Object(Kinds::LIST), 1),
    ("set", Shape::Object(Kinds::SET), 1),
    ("dict", Shape::Object(Kinds::DICT), 2),
    (UNTYPED, Shape::Object(Kinds::ANY), 0),
];

pub(super) struct AssumedType {
    name: &'static str,
    pub shape: Shape,
    arguments: Vec<Self>,
}

impl AssumedType {
    pub fn parse(mut text: &str) -> Option<Self> {
        Self::take(&mut text, DEEPEST).filter(|_| text.is_empty())
    }

    /// The widest type of such a scalar.
    pub fn of(scalar: Scalar) -> Option<Self> {
        let &(name, shape, _) = TYPES.iter().find(|it| it.1 == Shape::Scalar(scalar))?;
        Some(Self { name, shape, arguments: Vec::new() })
    }

    fn take(text: &mut &str, levels_left: u8) -> Option<Self> {
        let word;
        (word, *text) = text.split_at(text.find(['<', ',', '>']).unwrap_or(text.len()));
        let &(name, shape, count) = TYPES.iter().find(|it| it.0 == word.trim())?;
        let mut arguments = Vec::new();
        if text.starts_with('<') {
            for before in ["<", ","].into_iter().take(count) {
                *text = text.strip_prefix(before)?;
                arguments.push(Self::take(text, levels_left.checked_sub(1)?)?);
            }
            *text = text.strip_prefix('>')?.trim_start();
        }
        if arguments.iter().all(|argument| argument.name == UNTYPED) {
            arguments.clear();
        }
        Some(Self { name, shape, arguments })
    }

    /// As a program spells it.
    pub fn spelling(&self) -> String {
        if self.arguments.is_empty() {
            return self.name.to_owned();
        }
        format!("{}<{}>", self.name, self.each_argument(Self::spelling))
    }

    /// As a module's description has it, by which a host checks each value.
    pub fn json(&self) -> String {
        match self.name {
            name @ ("list" | "tuple" | "set" | "dict") => {
                format!(r#"{{"name":"{name}","arguments":[{}]}}"#, self.each_argument(Self::json))
            }
            name => format!(r#""{name}""#),
        }
    }

    fn each_argument(&self, show: fn(&Self) -> String) -> String {
        self.arguments.iter().map(show).collect::<Vec<_>>().join(", ")
    }

    /// For a list that says what it holds, how many lists deep the innermost items are, and their shape.
    pub fn items(&self) -> Option<(usize, Shape)> {
        let item = self.arguments.first().filter(|_| self.name == "list")?;
        let (depth, shape) = item.items().unwrap_or((0, item.shape));
        Some((depth + 1, shape))
    }
}
