//! What a native library exports.

use nytrix_base::{Code, Diagnostic, Span};

use crate::modules::Form;
use crate::tree::{Expr, ExprKind};
use crate::{FunctionId, Sema, Type};

impl Sema<'_> {
    /// What a library's own names start with in C: that of the entry file's `module` line.
    pub fn library_prefix(&self) -> String {
        let mut inner = self.modules[self.modules.entry].inner.iter().map(|&id| &self.modules[id]);
        let name = inner.find(|module| module.form == Form::Header).map_or("", |it| &it.name);
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("ny{name}") }
    }

    pub(crate) fn check_c_exports(&mut self) {
        let exports = self.exports();
        if exports.is_empty() {
            let span = Span::new(self.modules[self.modules.entry].file, 0..0);
            let error =
                Diagnostic::error(Code::NotExported, span, "this library exports no function");
            self.report(error.hint("list them on its first line: `module NAME(first, second)`"));
        }
        for (_, function) in exports {
            if let Err(error) = self.check_c_export(function) {
                self.report(error);
            }
        }
    }

    fn check_c_export(&mut self, id: FunctionId) -> Result<(), Diagnostic> {
        let (signature, result) = (self.c_signature(id)?, self.result_type(id));
        if signature.result.is_some() || matches!(result, Type::Nil | Type::Never) {
            return Ok(());
        }
        let (function, found) = (&self.functions[id], self.type_name(result));
        let message =
            format!("`{}` cannot cross to C: its result is inferred as `{found}`", function.name);
        let error = Diagnostic::error(Code::Unsupported, function.span(), message);
        Err(error.hint("declare a result type that C has, or end the function with `return`"))
    }

    /// Whether each result of `id` is written `L(...)`, so that nothing else can know the block.
    pub fn gives_new_blocks(&mut self, id: FunctionId) -> bool {
        let Some(body) = self.body(id) else { return false };
        let (mut results, mut pending) = (vec![&body.value], vec![&body.value]);
        while let Some(expr) = pending.pop() {
            if let ExprKind::Return(result) = &expr.kind {
                results.push(result);
            }
            pending.extend(expr.children());
        }
        while let Some(result) = results.pop().map(Expr::unconverted) {
            match &result.kind {
                _ if result.ty == Type::Never || self.is_new_block(result) => {}
                ExprKind::Block(statements) => results.extend(statements.last()),
                ExprKind::If(branches, otherwise) => {
                    results.extend(branches.iter().map(|(_, body)| body).chain([&**otherwise]))
                }
                _ => return false,
            }
        }
        true
    }

    fn is_new_block(&self, expr: &Expr) -> bool {
        let ExprKind::Block(statements) = &expr.kind else { return false };
        let [first, .., last] = &statements[..] else { return false };
        let (ExprKind::Let(block, value), ExprKind::Local(given)) = (&first.kind, &last.kind)
        else {
            return false;
        };
        block == given
            && self.locals[*block].name.is_empty()
            && matches!(value.kind, ExprKind::Runtime("raw_allocate_zeroed", _))
    }
}
