//! The functions that `derive` and `shape` declare, written as source. `${std}` is the prelude
//! under a name that no program can hide.

use nytrix_base::{Code, Diagnostic, closest};
use nytrix_syntax::ast::{Field, Struct, StructKind};
use nytrix_syntax::template::generate;

use crate::modules::ModuleId;
use crate::{Sema, Type};

const DERIVES: [&str; 7] = ["default", "load", "store", "zero", "eq", "hash", "debug_str"];

impl Sema<'_> {
    pub(super) fn derive(&mut self, module: ModuleId, layout: &Struct) {
        let mut source =
            if layout.kind == StructKind::Shape { from_value(layout) } else { String::new() };
        for derive in &layout.derives {
            if !DERIVES.contains(&derive.text.as_str()) {
                let error = Diagnostic::error(
                    Code::InvalidDeclaration,
                    derive.span,
                    format!("there is no derive `{derive}`"),
                );
                self.report(error.suggest(closest(&derive.text, DERIVES)));
            }
            source += &derived(layout, &derive.text);
        }
        if !source.is_empty() {
            let (block, errors) = generate(&source, layout.name.span);
            self.diagnostics.extend(errors);
            block.statements.iter().for_each(|statement| _ = self.declare(module, statement));
        }
    }
}

fn each_field(layout: &Struct, separator: &str, text: impl Fn(usize, &Field) -> String) -> String {
    let parts: Vec<_> =
        layout.fields.iter().enumerate().map(|(index, field)| text(index, field)).collect();
    parts.join(separator)
}

fn derived(layout: &Struct, derive: &str) -> String {
    let name = &layout.name;
    match derive {
        "load" => each_field(layout, "", |_, Field { name: field, ty, .. }| {
            format!("fn {name}_load_{field}(*{name} p) {ty} {{ p.{field} }}\n")
        }),
        "store" => {
            let parameters =
                each_field(layout, "", |index, field| format!(", {} v{index}", field.ty));
            let stores =
                each_field(layout, "\n", |index, field| format!("p.{} = v{index}", field.name));
            format!("fn {name}_store(*{name} p{parameters}) *{name} {{\n{stores}\np }}\n")
        }
        "zero" => format!("fn {name}_zero() *{name} {{ ${{std}}.zalloc(sizeof({name})) }}\n"),
        "eq" => {
            let tests =
                each_field(layout, "", |_, field| format!(" && a.{0} == b.{0}", field.name));
            format!("fn {name}_eq(*{name} a, *{name} b) bool {{ a != nil && b != nil{tests} }}\n")
        }
        "hash" => {
            let steps = each_field(layout, "\n", |_, field| {
                format!("h = h * 31 + ${{std}}.hash(p.{})", field.name)
            });
            format!(
                "fn {name}_hash(*{name} p) int {{\nif p == nil {{ return 0 }}\nmut int h = 17\n{steps}\nh }}\n"
            )
        }
        "debug_str" => {
            let fields = each_field(layout, ", ", |_, field| format!("{0}={{p.{0}}}", field.name));
            format!(
                "fn {name}_debug_str(*{name} p) str {{ p == nil ? \"<null>\" : f\"{name}\\{{{fields}\\}}\" }}\n"
            )
        }
        _ => String::new(),
    }
}

fn from_value(layout: &Struct) -> String {
    let name = &layout.name;
    let fills = each_field(layout, "\n", |index, Field { name: field, ty, .. }| {
        let named = Type::named(&ty.name.text).filter(|&it| ty.pointers == 0 && it != Type::Char);
        let convert = match named.map(Type::kind) {
            Some(Type::INT) => "${std}.int",
            Some(Type::F64) => "${std}.float",
            Some(Type::Bool) => "${std}.bool",
            Some(Type::Str) => "${std}.to_str",
            _ => "",
        };
        format!(
            "if def item = ${{std}}.get(v, named ? \"{field}\" : {index}) item != nil {{ p.{field} = {convert}(item) }}"
        )
    });
    format!(
        "fn {name}_from(v) *{name} {{
            def named = ${{std}}.is_dict(v)
            if !named && !${{std}}.is_list(v) {{ return nil }}
            def p = {name}()
            {fills}
            p
        }}\n"
    )
}
