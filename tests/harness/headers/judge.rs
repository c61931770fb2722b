//! States all that was read from a header as static assertions, for the C compiler to check.

use std::collections::BTreeSet;

use nytrix_headers::{AggregateId, Base, Function, Header, Item, Type, struct_name};

use super::CCompiler;

#[derive(Debug, Default)]
pub struct Counts {
    pub constants: usize,
    pub functions: usize,
    pub layouts: usize,
}

/// Panics with the compiler's objections, if it has any.
pub fn agrees(cc: CCompiler, text: &str, header: &mut Header) -> Counts {
    let mut claims = Claims::default();
    let tags: BTreeSet<_> = header.tags().map(ToString::to_string).collect();
    let names: BTreeSet<_> = header.names().map(ToString::to_string).collect();
    let code = cc.run(&["-E"], text).unwrap();
    let words = words_of(&code);
    // A macro that stands for a tag is not a type in C, and does not outlast the preprocessor.
    let may_be_types: BTreeSet<_> =
        words.iter().copied().filter(|&word| !tags.contains(word)).collect();
    let mut types = Vec::new();
    for name in &names {
        match header.item(name) {
            Some(Item::Constant(value)) => claims.constant(name, value),
            Some(Item::Function(function)) => claims.function(name, &function),
            Some(Item::Layout(id)) if may_be_types.contains(name.as_str()) => {
                types.push((name.clone(), id))
            }
            _ => {}
        }
    }
    let unions = unions_in(&words);
    for tag in &tags {
        if let Some(Item::Layout(id)) = header.item(&struct_name(tag)) {
            let keyword = if unions.contains(tag.as_str()) { "union" } else { "struct" };
            types.push((format!("{keyword} {tag}"), id));
        }
    }
    for (name, id) in types {
        claims.counts.layouts += 1;
        claims.holds(&format!("__alignof__({name}) == {}", header.layout(id).align));
        claims.layout(header, &format!("(*({name} *)0)"), &name, id);
    }
    if let Err(objections) = cc.run(&["-fsyntax-only"], &format!("{text}\n{}", claims.text)) {
        let errors = objections.lines().filter(|line| line.contains("error"));
        panic!("{}", errors.take(20).collect::<Vec<_>>().join("\n"));
    }
    claims.counts
}

/// The names, and each `{`.
fn words_of(code: &str) -> Vec<&str> {
    let is_gap = |it: char| !it.is_ascii_alphanumeric() && !matches!(it, '_' | '{');
    code.split(is_gap).filter(|word| !word.is_empty()).collect()
}

/// The words after `union`. Where an attribute comes between, the tag must end in `_union`.
fn unions_in<'c>(words: &[&'c str]) -> BTreeSet<&'c str> {
    let tags = words.windows(2).filter(|pair| pair[0] == "union" || pair[1].ends_with("_union"));
    tags.map(|pair| pair[1].trim_end_matches('{')).collect()
}

#[derive(Default)]
struct Claims {
    text: String,
    counts: Counts,
}

impl Claims {
    fn holds(&mut self, condition: &str) {
        self.text += &format!("_Static_assert({condition}, \"{condition}\");\n");
    }

    fn constant(&mut self, name: &str, value: i128) {
        self.counts.constants += 1;
        self.holds(&format!("(unsigned long long)({name}) == {}ull", value as u64));
        self.holds(&format!("(({name}) < 0) == {}", u8::from(value < 0)));
    }

    /// The number of the parameters, and the type of the result.
    fn function(&mut self, name: &str, function: &Function) {
        let is_struct = |ty: &Type| matches!(ty.base, Base::Layout(_));
        if function.parameters.iter().any(|(_, ty)| is_struct(ty)) {
            return;
        }
        self.counts.functions += 1;
        let count = function.parameters.len() + usize::from(function.variadic);
        let call = format!("({name})({})", vec!["0"; count].join(", "));
        match function.result {
            Some(ty) => self.has_type(&call, ty),
            None => self.holds(&format!("__builtin_types_compatible_p(__typeof__({call}), void)")),
        }
    }

    /// `object` is an expression of the type `name`.
    fn layout(&mut self, header: &Header, object: &str, name: &str, id: AggregateId) {
        let layout = header.layout(id);
        self.holds(&format!("sizeof({name}) == {}", layout.size));
        for field in layout.fields.iter().filter(|field| !field.name.starts_with('[')) {
            let (member, offset) = (&field.name, field.offset);
            self.text += &format!("#undef {member}\n");
            self.holds(&format!("__builtin_offsetof({name}, {member}) == {offset}"));
            let object = format!("{object}.{member}");
            match field.ty {
                // clang has no size for an array without a length.
                Type { is_pointer: false, base: Base::Layout(inner) } => {
                    if header.layout(inner).size > 0 {
                        self.layout(header, &object, &format!("__typeof__({object})"), inner);
                    }
                }
                ty => self.has_type(&object, ty),
            }
        }
    }

    fn has_type(&mut self, value: &str, ty: Type) {
        const POINTER_CLASS: u8 = 5;
        let Base::BuiltIn(name) = ty.base else { return };
        let one_half = format!("(__typeof__(({value}) + 0))0.5");
        let is_signed = format!("((__typeof__((void)0, {value}))-1 < 0)");
        self.holds(&match name.split_at(1) {
            _ if ty.is_pointer || ["ptr", "fnptr", "str", "cstr"].contains(&name) => {
                format!("__builtin_classify_type({value}) == {POINTER_CLASS}")
            }
            ("b", _) => format!("(__typeof__((void)0, {value}))2 == 1"),
            ("i", "nt") => format!("sizeof({value}) == 8 && {is_signed}"),
            ("i", bits) => format!("sizeof({value}) * 8 == {bits} && {is_signed}"),
            ("u", bits) => format!("sizeof({value}) * 8 == {bits} && !{is_signed}"),
            (_, bits) => format!("sizeof({value}) * 8 == {bits} && {one_half} > 0"),
        });
    }
}
