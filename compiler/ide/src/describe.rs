//! A declaration as an editor shows it: written as source, with the types that were inferred.

use nytrix_base::Span;
use nytrix_sema::{FunctionId, RecordId, RecordKind, Sema, Subject, Type};
use nytrix_syntax::ast::StmtKind;

pub(crate) fn signature(sema: &mut Sema, subject: Subject) -> String {
    let binding = |sema: &Sema, mutable, ty, name: &str| {
        format!("{} {} {name}", if mutable { "mut" } else { "def" }, sema.type_name(ty))
    };
    match subject {
        Subject::Local(id) => {
            binding(sema, sema.locals[id].mutable, sema.locals[id].ty, &sema.locals[id].name)
        }
        Subject::Global(id) => {
            let ty = sema.global_type(id);
            binding(sema, sema.globals[id].mutable, ty, &sema.globals[id].name.text)
        }
        Subject::Function(id) => function(sema, id),
        Subject::Record(id) => record(sema, id),
        Subject::Variant(id, index) => {
            let variant = variant(sema, id, index);
            format!("{}.{variant}", sema.records[id].name)
        }
        Subject::Field(field) => {
            let declared = &sema.variants(field.record)[field.variant].fields[field.index];
            format!(
                "{} {}.{}",
                sema.type_name(declared.ty),
                sema.records[field.record].name,
                declared.name
            )
        }
    }
}

pub(crate) fn parameters(sema: &Sema, id: FunctionId) -> Vec<String> {
    let parameters = sema.functions[id].syntax.parameters.iter().map(|parameter| {
        let rest = if parameter.variadic { "..." } else { "" };
        let ty = parameter.ty.as_ref().map_or(String::new(), |ty| format!("{ty} "));
        let default = parameter
            .default
            .as_ref()
            .map_or(String::new(), |value| format!(" = {}", sema.sources.text(value.span)));
        format!("{rest}{ty}{}{default}", parameter.name)
    });
    parameters.collect()
}

fn function(sema: &mut Sema, id: FunctionId) -> String {
    let (result, function) = (sema.result_type(id), &sema.functions[id]);
    // The library's methods that are not also functions have private names.
    let name = if function.is_library() {
        function.name.trim_start_matches('_')
    } else {
        &function.syntax.name.text
    };
    let result = if matches!(result, Type::Nil | Type::Never) {
        String::new()
    } else {
        format!(" {}", sema.type_name(result))
    };
    format!("fn {name}({}){result}", parameters(sema, id).join(", "))
}

fn fields(sema: &mut Sema, id: RecordId, variant: usize) -> String {
    let variants = sema.variants(id);
    let fields: Vec<_> = variants[variant]
        .fields
        .iter()
        .map(|field| format!("{} {}", sema.type_name(field.ty), field.name))
        .collect();
    fields.join(", ")
}

fn variant(sema: &mut Sema, id: RecordId, index: usize) -> String {
    let declared = &sema.variants(id)[index];
    match sema.records[id].kind {
        RecordKind::Constants => format!("{} = {}", declared.name, declared.value),
        _ if declared.fields.is_empty() => declared.name.to_string(),
        _ => format!("{}({})", declared.name, fields(sema, id, index)),
    }
}

fn record(sema: &mut Sema, id: RecordId) -> String {
    let (keyword, members) = match sema.records[id].kind {
        RecordKind::Brand => return format!("impl {}", sema.records[id].name),
        RecordKind::Struct => ("struct", fields(sema, id, 0)),
        RecordKind::Layout => ("layout", fields(sema, id, 0)),
        RecordKind::Union | RecordKind::Constants => {
            let variants: Vec<_> =
                (0..sema.variants(id).len()).map(|index| variant(sema, id, index)).collect();
            ("enum", variants.join(", "))
        }
    };
    format!("{keyword} {} {{ {members} }}", sema.records[id].name)
}

/// The string that opens a function's body, if more follows it.
pub(crate) fn docs(sema: &mut Sema, subject: Subject) -> String {
    let Subject::Function(id) = subject else { return String::new() };
    let id = sema.documented(id);
    let text = match sema.functions[id].syntax.body.block().map(|(block, _)| &block.statements[..])
    {
        Some([first, _, ..]) if let StmtKind::Expr(text) = &first.kind => text.as_text(),
        _ => None,
    };
    text.unwrap_or("").lines().map(str::trim).collect::<Vec<_>>().join("\n")
}

pub(crate) fn declaration(sema: &mut Sema, subject: Subject) -> Span {
    match subject {
        Subject::Local(id) => sema.locals[id].span,
        Subject::Global(id) => sema.globals[id].name.span,
        Subject::Function(id) => sema.functions[id].span(),
        Subject::Record(id) => sema.records[id].span,
        Subject::Variant(id, index) => sema.variants(id)[index].span,
        Subject::Field(field) => {
            sema.variants(field.record)[field.variant].fields[field.index].span
        }
    }
}
