//! `asm`, as a call of an import that only the LLVM route can supply.

use nytrix_base::{Code, Diagnostic};
use nytrix_nyir::{self as nyir, Condition, Op, Type as Raw, UnaryOp, Value};
use nytrix_sema::Type;
use nytrix_sema::tree::{Assembly, Expr};

use super::{Body, Operand};
use crate::Purpose;

impl Body<'_, '_, '_> {
    pub(super) fn assembly(&mut self, code: &Assembly, inputs: &[Expr], whole: &Expr) -> Operand {
        if self.lowerer.purpose == Purpose::Comptime {
            let message = "`comptime` cannot use `asm`, which runs only on the target";
            self.lowerer.errors.push(Diagnostic::error(
                Code::ComptimeForbidden,
                whole.span,
                message,
            ));
            return self.zero(whole.ty);
        }
        let values: Vec<_> = self.all(inputs).iter().map(|input| input.value).collect();
        let params = values.iter().map(|&value| self.ir.function.type_of(value)).collect();
        let (name, result) =
            (format!("{}.<asm>", self.ir.function.name), self.lowerer.raw_result(whole.ty));
        let mut import = nyir::Function::new(name.into(), params, result);
        let Assembly { template, constraints } = code.clone();
        import.import = Some(nyir::Assembly { template, constraints }.import());
        let callee = self.lowerer.declare_assembly(import);
        let value = self.emit_call(Op::Call(callee), &values, result);
        match result {
            Some(_) => Operand { value: self.without_stray_bits(value, whole.ty), ty: whole.ty },
            None => self.zero(whole.ty),
        }
    }

    /// C leaves anything in a register above a narrow result.
    fn without_stray_bits(&mut self, result: Value, ty: Type) -> Value {
        match ty {
            Type::Int(int) => self.wrap(result, int),
            Type::Bool => {
                let wide = self.ir.unary(UnaryOp::Resize, result, Raw::I64);
                let byte = self.ir.unary(UnaryOp::Extend8, wide, Raw::I64);
                self.ir.compare_to(Condition::NotEqual, byte, 0)
            }
            _ => result,
        }
    }
}
