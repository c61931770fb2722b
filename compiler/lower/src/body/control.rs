//! Conditions, branches and loops.

use nytrix_nyir::object::{self, Kinds};
use nytrix_nyir::{
    Access, Alias, BinaryOp, Block, Condition, Inst, Op, Terminator, Type as Raw, Value, Width,
};
use nytrix_sema::tree::{Expr, ExprKind};
use nytrix_sema::{RecordId, Type};

use super::unwinding::Scope;
use super::{Body, Operand};

/// A block where several ways meet, each with a value.
pub(super) struct Merge {
    block: Block,
    ty: Type,
    inputs: Vec<(Block, Value)>,
}

impl Body<'_, '_, '_> {
    pub(super) fn merge(&mut self, ty: Type) -> Merge {
        Merge { block: self.ir.add_block(), ty, inputs: Vec::new() }
    }

    pub(super) fn arrive(&mut self, merge: &mut Merge, value: Operand) {
        let value = self.convert(value, merge.ty).value;
        merge.inputs.push((self.ir.block, value));
        self.ir.end(Terminator::Jump(merge.block));
    }

    /// Goes on where the ways have met.
    pub(super) fn merged(&mut self, Merge { block, ty, inputs }: Merge) -> Operand {
        self.ir.block = block;
        if matches!(ty, Type::Nil | Type::Never) {
            return self.zero(ty);
        }
        Operand {
            value: self.ir.function.append(block, Inst::phi(self.lowerer.raw_type(ty), inputs)),
            ty,
        }
    }

    /// Runs `otherwise` if `condition` does not hold.
    pub(super) fn unless(&mut self, condition: Value, otherwise: impl FnOnce(&mut Self)) {
        let targets = [self.ir.add_block(), self.ir.add_block()];
        self.ir.end_then(Terminator::Branch(condition, targets), targets[1]);
        otherwise(self);
        self.ir.enter(targets[0]);
    }

    /// Goes to the first target if `test` holds.
    fn branch(&mut self, test: &Expr, [yes, no]: [Block; 2]) {
        match &test.kind {
            ExprKind::Bool(holds) => self.ir.end(Terminator::Jump(if *holds { yes } else { no })),
            ExprKind::Not(operand) => self.branch(operand, [no, yes]),
            ExprKind::And(operands) | ExprKind::Or(operands)
                if let [leading @ .., last] = &operands[..] =>
            {
                for operand in leading {
                    let next = self.ir.add_block();
                    self.branch(
                        operand,
                        if matches!(test.kind, ExprKind::And(_)) {
                            [next, no]
                        } else {
                            [yes, next]
                        },
                    );
                    self.ir.block = next;
                }
                self.branch(last, [yes, no]);
            }
            ExprKind::Is(operand, ty @ Type::Group(_)) => {
                let value = self.expression_as(operand, Type::Any).value;
                self.branch_on_type(value, *ty, [yes, no]);
            }
            _ => {
                let condition = self.expression_as(test, Type::Bool).value;
                self.ir.end(Terminator::Branch(condition, [yes, no]));
            }
        }
    }

    /// Goes on where `test` holds, and gives the block where it does not.
    fn enter_if(&mut self, test: &Expr) -> Block {
        let targets = [self.ir.add_block(), self.ir.add_block()];
        self.branch(test, targets);
        self.ir.block = targets[0];
        targets[1]
    }

    /// A condition as a value.
    pub(super) fn test(&mut self, test: &Expr) -> Operand {
        let value = match &test.kind {
            ExprKind::Not(operand) => {
                let (holds, one) =
                    (self.expression_as(operand, Type::Bool).value, self.ir.constant(Raw::I32, 1));
                self.ir.binary(BinaryOp::Xor, holds, one)
            }
            ExprKind::Truthy(operand) => {
                let operand = self.expression(operand);
                self.truthy(operand)
            }
            ExprKind::IsVariant(operand, record, variant) => {
                self.is_variant(operand, *record, *variant)
            }
            ExprKind::Is(operand, ty) if let Some(kinds) = self.lowerer.kinds(*ty) => {
                let value = self.expression_as(operand, Type::Any).value;
                self.ir.emit(Op::Is(kinds), &[value], Raw::I32)
            }
            ExprKind::Is(_, ty) if !matches!(ty, Type::Group(_)) => self.ir.constant(Raw::I32, 0),
            _ => {
                let mut merge = self.merge(Type::Bool);
                let fails = self.enter_if(test);
                let [yes, no] = [1, 0]
                    .map(|bit| Operand { value: self.ir.constant(Raw::I32, bit), ty: Type::Bool });
                self.arrive(&mut merge, yes);
                self.ir.block = fails;
                self.arrive(&mut merge, no);
                return self.merged(merge);
            }
        };
        Operand { value, ty: Type::Bool }
    }

    fn is_variant(&mut self, operand: &Expr, record: RecordId, variant: usize) -> Value {
        let (operand, kind) =
            (self.expression(operand), self.lowerer.variant_kind(record, variant));
        if matches!(operand.ty, Type::Record(..)) {
            let own = self.kind_of(operand.value, Raw::I32);
            return self.ir.compare_to(Condition::Equal, own, kind.first.into());
        }
        let value = self.convert(operand, Type::Any).value;
        self.ir.emit(Op::Is(Kinds::only(kind.first)), &[value], Raw::I32)
    }

    /// The kind in the header of a heap object.
    pub(super) fn kind_of(&mut self, object: Value, ty: Raw) -> Value {
        self.ir.load(
            Access { width: Width::Four, offset: object::KIND_OFFSET, alias: Alias::IMMUTABLE },
            object,
            ty,
        )
    }

    #[inline(never)]
    pub(super) fn conditional(
        &mut self,
        branches: &[(Expr, Expr)],
        otherwise: &Expr,
        ty: Type,
    ) -> Operand {
        let mut merge = self.merge(ty);
        for (test, body) in branches {
            if self.is_ruled_out(test) {
                continue;
            }
            let next = self.enter_if(test);
            let value = self.expression_as(body, ty);
            self.arrive(&mut merge, value);
            self.ir.block = next;
        }
        let value = self.expression_as(otherwise, ty);
        self.arrive(&mut merge, value);
        self.merged(merge)
    }

    pub(super) fn repeat(&mut self, [test, body, step]: &[Expr; 3]) {
        let (header, next) = (self.ir.add_block(), self.ir.add_block());
        self.ir.enter(header);
        let end = self.enter_if(test);
        self.scopes.push(Scope::Loop { end, next });
        self.statement(body);
        self.scopes.pop();
        self.ir.enter(next);
        self.statement(step);
        self.poll();
        self.ir.end_then(Terminator::Jump(header), end);
    }
}
