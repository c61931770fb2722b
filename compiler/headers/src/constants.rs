//! Integer constant expressions, with the types and the wrapping that C gives them.

use lang_c::ast::{
    BinaryOperator, BinaryOperatorExpression, Constant, Expression, OffsetMember,
    OffsetOfExpression, TypeName, UnaryOperator,
};

use crate::integers::{Int, Value, character_literal, integer_literal};
use crate::scope::{Scope, Symbol};
use crate::types::{Kind, Measure, Scalar};

/// In a branch that is not taken only the type counts, and dividing by zero does no harm.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Taken,
    Dead,
}

impl Branch {
    fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Branch::Dead }
    }
}

impl Scope {
    /// `None` for anything but an integer constant.
    pub fn evaluate(&mut self, expression: &Expression) -> Option<Value> {
        self.value(expression, Branch::Taken)
    }

    /// A length, a width or an alignment.
    pub fn count(&mut self, expression: &Expression) -> Option<u64> {
        u32::try_from(self.evaluate(expression)?.number).ok().map(u64::from)
    }

    fn value(&mut self, expression: &Expression, branch: Branch) -> Option<Value> {
        let bytes = |count: u64| Int::SIZE.wrap(count.into());
        match expression {
            Expression::Identifier(name) => match self.symbols.get(name.node.name.as_str())? {
                Symbol::Constant(value) => Some(*value),
                _ => None,
            },
            Expression::Constant(constant) => match &constant.node {
                Constant::Integer(literal) => integer_literal(literal, self.long_bits()),
                Constant::Character(literal) => character_literal(literal, self.char()),
                Constant::Float(_) => None,
            },
            Expression::SizeOfTy(of) => Some(bytes(self.measure_named(&of.node.0.node)?.size)),
            Expression::SizeOfVal(of) => {
                Some(bytes(u64::from(self.value(&of.node.0.node, Branch::Dead)?.ty.bits / 8)))
            }
            Expression::AlignOf(of) => Some(bytes(self.measure_named(&of.node.0.node)?.align)),
            Expression::OffsetOf(of) => self.offset_of(&of.node).map(bytes),
            Expression::Cast(cast) => {
                let operand = self.value(&cast.node.expression.node, branch)?;
                match self.type_named(&cast.node.type_name.node).kind {
                    Kind::Scalar(Scalar::Int(to) | Scalar::Char(to)) => {
                        Some(to.wrap(operand.number))
                    }
                    Kind::Scalar(Scalar::Bool) => {
                        Some(Int::BOOL.wrap((operand.number != 0).into()))
                    }
                    _ => None,
                }
            }
            Expression::UnaryOperator(operation) => {
                let operand = self.value(&operation.node.operand.node, branch)?;
                unary(&operation.node.operator.node, operand)
            }
            Expression::BinaryOperator(operation) => self.binary(&operation.node, branch),
            Expression::Conditional(choice) => {
                let holds = self.value(&choice.node.condition.node, branch)?.number != 0;
                let yes = self.value(&choice.node.then_expression.node, branch.only_if(holds))?;
                let no = self.value(&choice.node.else_expression.node, branch.only_if(!holds))?;
                Some(yes.ty.common(no.ty).wrap(if holds { yes.number } else { no.number }))
            }
            _ => None,
        }
    }

    fn measure_named(&mut self, name: &TypeName) -> Option<Measure> {
        let ty = self.type_named(name);
        self.measure(&ty).ok()
    }

    fn offset_of(&mut self, of: &OffsetOfExpression) -> Option<u64> {
        let designator = &of.designator.node;
        let later = designator.members.iter().map(|member| match &member.node {
            OffsetMember::Member(name) => Some(name),
            OffsetMember::IndirectMember(_) | OffsetMember::Index(_) => None,
        });
        let (mut kind, mut offset) = (self.type_named(&of.type_name.node).kind, 0);
        for name in [Some(&designator.base)].into_iter().chain(later) {
            let (Kind::Aggregate(id), name) = (kind, &name?.node.name) else { return None };
            let members = &self[id].body.as_ref().ok()?.members;
            let member = members.iter().find(|member| member.name == *name)?;
            (kind, offset) = (member.ty.kind.clone(), offset + member.offset);
        }
        Some(offset)
    }

    fn binary(&mut self, operation: &BinaryOperatorExpression, branch: Branch) -> Option<Value> {
        let (operator, right) = (&operation.operator.node, &operation.rhs.node);
        let left = self.value(&operation.lhs.node, branch)?;
        if matches!(operator, BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr) {
            let goes_on = (left.number != 0) == (*operator == BinaryOperator::LogicalAnd);
            let right = self.value(right, branch.only_if(goes_on))?;
            return Some((if goes_on { right.number } else { left.number } != 0).into());
        }
        let mut right = self.value(right, branch)?;
        if branch == Branch::Dead {
            right.number = 1;
        }
        arithmetic(operator, left, right)
    }
}

fn unary(operator: &UnaryOperator, operand: Value) -> Option<Value> {
    let number = match operator {
        UnaryOperator::Plus => operand.number,
        UnaryOperator::Minus => -operand.number,
        UnaryOperator::Complement => !operand.number,
        UnaryOperator::Negate => return Some((operand.number == 0).into()),
        _ => return None,
    };
    Some(operand.ty.promoted().wrap(number))
}

fn arithmetic(operator: &BinaryOperator, left: Value, right: Value) -> Option<Value> {
    let ty = left.ty.common(right.ty);
    let (a, b) = (ty.wrap(left.number).number, ty.wrap(right.number).number);
    let shifted = left.ty.promoted();
    let count = u32::try_from(right.number).ok().filter(|&count| count < shifted.bits);
    Some(match operator {
        BinaryOperator::Plus => ty.wrap(a + b),
        BinaryOperator::Minus => ty.wrap(a - b),
        BinaryOperator::Multiply => ty.wrap(a.wrapping_mul(b)),
        BinaryOperator::Divide => ty.wrap(a.checked_div(b)?),
        BinaryOperator::Modulo => ty.wrap(a.checked_rem(b)?),
        BinaryOperator::BitwiseAnd => ty.wrap(a & b),
        BinaryOperator::BitwiseOr => ty.wrap(a | b),
        BinaryOperator::BitwiseXor => ty.wrap(a ^ b),
        BinaryOperator::ShiftLeft => shifted.wrap(left.number << count?),
        BinaryOperator::ShiftRight => shifted.wrap(left.number >> count?),
        BinaryOperator::Less => (a < b).into(),
        BinaryOperator::LessOrEqual => (a <= b).into(),
        BinaryOperator::Greater => (a > b).into(),
        BinaryOperator::GreaterOrEqual => (a >= b).into(),
        BinaryOperator::Equals => (a == b).into(),
        BinaryOperator::NotEquals => (a != b).into(),
        _ => return None,
    })
}
