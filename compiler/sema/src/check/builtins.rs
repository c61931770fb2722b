//! The forms that look like functions but need the compiler: they take types, literals or proofs.

use nytrix_base::{Code, Diagnostic, Span};
use nytrix_syntax::ast;

use super::library_calls::cast;
use super::{Checker, count};
use crate::tree::Expr;
use crate::{Role, Type};

#[derive(Clone, Copy)]
pub(super) enum Builtin {
    /// `ok` or `err`, by its variant.
    Result(usize),
    /// A guard name, in `comptime`.
    Constant(bool),
    /// A cast in the runtime, which has no `std`.
    Cast(Type),
    /// The others, with the least and the most arguments that each takes.
    Form(usize, usize),
}

impl Checker<'_, '_> {
    pub(super) fn builtin(&self, name: &str) -> Option<Builtin> {
        let in_comptime = matches!(self.sema.functions[self.root].role, Role::Comptime(_));
        Some(match name {
            "ok" => Builtin::Result(0),
            "err" => Builtin::Result(1),
            "__main" | "__os_name" => Builtin::Form(0, 0),
            "os" | "arch" if in_comptime => Builtin::Form(0, 0),
            "__layout_size" | "__layout_align" | "addr_of" => Builtin::Form(1, 1),
            "__layout_offset" | "index_proven" | "proof_matches" => Builtin::Form(2, 2),
            "load_layout" | "range_proven" => Builtin::Form(3, 3),
            "store_layout" => Builtin::Form(2, usize::MAX),
            "static_assert" | "assert_compile" | "prove" => Builtin::Form(1, 2),
            "assert_compile_range" => Builtin::Form(3, 4),
            "assert_compile_index" => Builtin::Form(2, 3),
            "backend_intrinsic" | "llvm" => Builtin::Form(2, 4),
            _ if in_comptime => Builtin::Constant(self.sema.settings.target.guard(name)?),
            _ if self.module == self.sema.modules.runtime => {
                Builtin::Cast(Type::named(name).filter(|ty| ty.is_number())?)
            }
            _ => return None,
        })
    }

    #[inline(never)]
    pub(super) fn call_builtin(
        &mut self,
        builtin: Builtin,
        name: &ast::Name,
        arguments: &[ast::Argument],
        span: Span,
    ) -> Expr {
        let (least, most) =
            if let Builtin::Form(least, most) = builtin { (least, most) } else { (1, 1) };
        if !(least..=most).contains(&arguments.len()) {
            let wanted = count(arguments.len().clamp(least, most), "argument");
            return self.error(
                Code::Arguments,
                span,
                format!("`{name}` takes {wanted}, but is given {}", arguments.len()),
            );
        }
        let arguments: Vec<_> = arguments.iter().map(|argument| &argument.value).collect();
        match (builtin, name.text.as_str()) {
            (Builtin::Cast(ty), _) => cast(self.expression(arguments[0]), ty),
            (_, "__main") => {
                Expr::bool(self.sema.modules.file_of(self.module) == self.sema.modules.entry, span)
            }
            (_, "__os_name" | "os") => self.answer("os", span),
            (_, "arch") => self.answer("arch", span),
            (_, "addr_of") => self.fail(
                Diagnostic::error(Code::Unsupported, span, "`addr_of`: variables have no address")
                    .hint("`malloc` gives memory that has one"),
            ),
            (_, "backend_intrinsic" | "llvm") => self.backend_intrinsic(&arguments, span),
            (_, form) if form.contains("layout") => self.layout_form(form, &arguments, span),
            (_, form) => self.proof_form(form, &arguments, span),
        }
    }

    fn answer(&mut self, question: &str, span: Span) -> Expr {
        self.note_question(question);
        Expr::text(self.sema.settings.target.answer(question), span)
    }

    /// The library gives the same behaviour on every target, however it gets there.
    pub(super) fn note_question(&mut self, question: &str) {
        if !self.in_library() {
            self.sema.note_question(question);
        }
    }

    fn backend_intrinsic(&mut self, arguments: &[&ast::Expr], span: Span) -> Expr {
        let written = arguments[0].as_text().unwrap_or_default();
        let (name, bits) = written.trim_start_matches("llvm.").split_once(".i").unwrap_or_default();
        let operands = match (name, arguments.len() - 1) {
            ("ctpop" | "bswap" | "bitreverse", 1) | ("ctlz" | "cttz", 1 | 2) => 1,
            ("fshl" | "fshr", 3) => 3,
            _ => 0,
        };
        let Some(bits) =
            bits.parse().ok().filter(|bits| operands > 0 && matches!(bits, 8 | 16 | 32 | 64))
        else {
            let error = Diagnostic::error(
                Code::UnknownName,
                arguments[0].span,
                format!("there is no intrinsic `{written}` with these arguments"),
            );
            return self.fail(error.hint("there are `ctpop`, `ctlz`, `cttz`, `bswap`, `bitreverse`, `fshl` and `fshr`, each with `.i8` to `.i64`"));
        };
        let mut values: Vec<_> = arguments[1..=operands]
            .iter()
            .map(|argument| self.expression(argument).convert(Type::Any))
            .collect();
        values.push(Expr::int(bits, span));
        self.call_internal("std.internal.bits", name, values, span)
    }
}
