//! `asm(...)`, and the body of a `@naked` function.

use std::rc::Rc;

use nytrix_base::{Code, Diagnostic, Span};
use nytrix_syntax::ast;

use super::{Checker, count};
use crate::tree::{Assembly, Expr, ExprKind};
use crate::{Assembler, Constraints, LocalId, Role, Type};

/// The arguments of an `asm`, with texts that suit each other and the number of inputs.
struct Parts<'w> {
    template: String,
    constraints: Constraints,
    inputs: &'w [ast::Argument],
}

impl Checker<'_, '_> {
    #[inline(never)]
    pub(super) fn assembly(&mut self, written: &[ast::Argument], span: Span) -> Expr {
        let parts = self.assembler("`asm`", span).and_then(|it| self.parts(it, written, span));
        let Parts { template, constraints, inputs } = match parts {
            Ok(parts) => parts,
            Err(error) => return self.fail(error),
        };
        let mut operands = Vec::new();
        for (input, is_immediate) in inputs.iter().zip(constraints.immediates) {
            let value = self.expression(&input.value);
            operands.push(if is_immediate { self.immediate(value) } else { self.word(value) });
        }
        let ty = if constraints.has_output { Type::INT } else { Type::Nil };
        let code = Assembly { template, constraints: Some(constraints.text) };
        Expr::new(ty, span, ExprKind::Assembly(Rc::new(code), operands))
    }

    /// Passes the parameters to the code, which is a C function.
    pub(super) fn naked_body(&mut self, block: &ast::Block, parameters: &[LocalId]) -> Expr {
        let template = match self.naked_template(block) {
            Ok(template) => template,
            Err(error) => return self.fail(error),
        };
        let mut arguments = Vec::new();
        for &parameter in parameters {
            let (ty, span) = (self.sema.locals[parameter].ty, self.sema.locals[parameter].span);
            let (value, passed) =
                (Expr::new(ty, span, ExprKind::Local(parameter)), self.in_c(ty, span));
            arguments.push(if ty == passed { value } else { self.word(value) });
        }
        let name = self.sema.functions[self.frame.function].span();
        let ty = self.in_c(self.frame.result.unwrap_or(Type::Any), name);
        let code = Assembly { template, constraints: None };
        Expr::new(ty, block.span, ExprKind::Assembly(Rc::new(code), arguments))
    }

    fn naked_template(&self, block: &ast::Block) -> Result<String, Diagnostic> {
        let function = &self.sema.functions[self.frame.function];
        let attribute = function.syntax.attribute("naked");
        let assembler =
            self.assembler("`@naked`", attribute.map_or(block.span, |it| it.name.span))?;
        let invalid =
            |span, message| Err(Diagnostic::error(Code::InvalidDeclaration, span, message));
        if !matches!(function.role, Role::Declared) {
            return invalid(function.span(), "a closure cannot be `@naked`");
        }
        let Some((written, span)) = only_assembly(block) else {
            return invalid(function.span(), "the body of a `@naked` function must be one `asm`");
        };
        let Parts { template, constraints, inputs } = self.parts(assembler, written, span)?;
        if constraints.has_output || !inputs.is_empty() {
            return invalid(span, "the `asm` of a `@naked` function has no operands");
        }
        Ok(template)
    }

    /// The type in which a parameter or the result of a `@naked` function travels.
    fn in_c(&mut self, ty: Type, span: Span) -> Type {
        match ty {
            Type::Any => Type::INT,
            Type::Nil | Type::Never | Type::Bool => ty,
            _ if ty.is_number() || ty.is_pointer() => ty,
            _ => {
                let message = format!(
                    "a `@naked` function takes and gives numbers, bools and pointers, not `{}`",
                    self.sema.type_name(ty)
                );
                self.error(Code::InvalidDeclaration, span, message).ty
            }
        }
    }

    fn assembler(&self, feature: &str, span: Span) -> Result<&'static dyn Assembler, Diagnostic> {
        let target = self.sema.settings.target;
        self.sema.settings.assembler.ok_or_else(|| {
            let message = format!("{feature} is not available on {}", target.name());
            if !target.is_native() {
                return Diagnostic::error(Code::Unsupported, span, message);
            }
            let message = format!("{message} with Nytrix's own backend, which has no assembler");
            Diagnostic::error(Code::Unsupported, span, message).hint("use `--native-backend llvm`")
        })
    }

    fn parts<'w>(
        &self,
        assembler: &dyn Assembler,
        written: &'w [ast::Argument],
        span: Span,
    ) -> Result<Parts<'w>, Diagnostic> {
        let error = |span, message: String| Diagnostic::error(Code::Arguments, span, message);
        if let Some(name) = written.iter().find_map(|argument| argument.name.as_ref()) {
            return Err(error(name.span, "`asm` takes no keyword arguments".to_owned()));
        }
        let literal = |index: usize, what: &str| {
            let text = written.get(index).map(|argument| &argument.value);
            let place = text.map_or(span, |text| text.span);
            let literal = text.and_then(ast::Expr::as_text).map(|text| (text, place));
            literal.ok_or_else(|| error(place, format!("`asm` needs {what} as a string literal")))
        };
        let (template, template_span) = literal(0, "its template")?;
        let (listed, listed_span) =
            if written.len() > 1 { literal(1, "its constraints")? } else { ("", span) };
        let (arch, inputs) = (self.sema.settings.target.arch(), written.get(2..).unwrap_or(&[]));
        let constraints =
            assembler.constraints(listed, arch).map_err(|why| error(listed_span, why))?;
        if constraints.immediates.len() != inputs.len() {
            let wanted = count(constraints.immediates.len(), "input");
            let message = format!("the constraints are for {wanted}, not {}", inputs.len());
            return Err(error(span, message));
        }
        let operands = inputs.len() + usize::from(constraints.has_output);
        let at = self.sema.sources.position(template_span);
        let place = format!("{}:{}", at.file, at.line);
        let template = assembler
            .template(template, operands, &place, arch)
            .map_err(|why| error(template_span, why))?;
        Ok(Parts { template, constraints, inputs })
    }

    /// An integer or an address, in 64 bits.
    fn word(&mut self, value: Expr) -> Expr {
        match value.ty {
            Type::Int(_) => value.convert(Type::INT),
            ty if ty.is_pointer() => value,
            Type::Any => {
                let span = value.span;
                Expr::runtime("assembly_word", vec![value], Type::INT, span)
            }
            _ => self.coerce(value, Type::INT),
        }
    }

    fn immediate(&mut self, value: Expr) -> Expr {
        match value.kind {
            ExprKind::Int(bits) => Expr::int(bits, value.span),
            ExprKind::IntLiteral(ref exact) if let Ok(bits) = exact.try_into() => {
                Expr::int(bits, value.span)
            }
            _ if value.ty == Type::Never => value,
            _ => self.error(
                Code::Arguments,
                value.span,
                "the constraint `i` needs an integer literal that fits an `int`",
            ),
        }
    }
}

fn only_assembly(block: &ast::Block) -> Option<(&[ast::Argument], Span)> {
    let mut code = block.statements.iter().map(|statement| match &statement.kind {
        ast::StmtKind::Expr(expr) => Some(expr),
        _ => None,
    });
    let is_doc = |expr: &Option<&ast::Expr>| expr.is_some_and(|expr| expr.as_text().is_some());
    let only = code.find(|expr| !is_doc(expr))??;
    match (&only.kind, code.next()) {
        (ast::ExprKind::Asm(written), None) => Some((written, only.span)),
        _ => None,
    }
}
