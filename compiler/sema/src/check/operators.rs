//! Unary and binary operators: which operation the types of the operands choose.

use nytrix_base::limits::CHAIN_LINKS;
use nytrix_base::{Code, Diagnostic, Span};
use nytrix_syntax::ast::{self, BinaryOp, UnaryOp};

use super::coercion::{NUMBER, allowing_missing};
use super::facts::Branches;
use super::{Checker, literals};
use crate::tree::{Expr, ExprKind};
use crate::{FloatType, Group, IntType, Type};

impl Checker<'_, '_> {
    pub(super) fn operations(&mut self, first: &ast::Expr, operations: &[ast::Operation]) -> Expr {
        let mut before = Vec::new();
        let mut left = self.expression(first);
        let mut rest = operations;
        for link in 1.. {
            let [operation, ..] = rest else { break };
            let run = if matches!(operation.op, BinaryOp::And | BinaryOp::Or) {
                rest.iter().take_while(|next| next.op == operation.op).count()
            } else {
                1
            };
            let span = first.span.to(rest[run - 1].right.span);
            left = match operation.op {
                BinaryOp::And | BinaryOp::Or => self.logical(left, &rest[..run], span),
                BinaryOp::Coalesce => self.coalesce(left, &operation.right, span),
                BinaryOp::Pipe => self.pipe(left, &operation.right, span),
                op => {
                    let right = self.expression(&operation.right);
                    self.binary(op, left, right, span)
                }
            };
            rest = &rest[run..];
            if link % CHAIN_LINKS == 0 && !rest.is_empty() {
                left = self.temporary(left, &mut before);
            }
        }
        left.after(before)
    }

    #[inline(never)]
    fn logical(&mut self, first: Expr, operations: &[ast::Operation], span: Span) -> Expr {
        let is_and = operations[0].op == BinaryOp::And;
        let before = self.flow.facts.clone();
        let mut operands = vec![allowing_missing(first).truthy()];
        let mut learnt = Vec::new();
        for operation in operations {
            let known = self.flow.facts.len();
            self.assume(&operands[operands.len() - 1], is_and);
            learnt.push(self.flow.facts[known..].to_vec());
            operands.push(self.condition(&operation.right));
        }
        self.hide_outdated(&mut operands, &learnt);
        self.flow.facts.retain(|fact| before.contains(fact));
        if operands.iter().all(|operand| matches!(operand.kind, ExprKind::Bool(_))) {
            let decides =
                |operand: &Expr| matches!(operand.kind, ExprKind::Bool(value) if value != is_and);
            return Expr::bool(operands.iter().any(decides) != is_and, span);
        }
        Expr::new(
            Type::Bool,
            span,
            if is_and { ExprKind::And(operands) } else { ExprKind::Or(operands) },
        )
    }

    #[inline(never)]
    fn coalesce(&mut self, left: Expr, right: &ast::Expr, span: Span) -> Expr {
        let (mut before, mut flow) = (Vec::new(), Branches::default());
        self.note_nil_test(&left);
        let present = self.sema.without_nil(left.ty);
        let left = self.temporary(allowing_missing(left), &mut before);
        let is_nil = self.is_nil(left.clone());
        let fallback = self.guarded(&is_nil, &mut flow, |checker| checker.expression(right));
        self.merge(flow, &left);
        let value = match left.ty {
            Type::Nil => Expr::diverging(Vec::new(), span),
            Type::Nullable(_) => left.assume(present),
            _ => left.convert(present),
        };
        self.branch(vec![(is_nil, fallback)], value, span).after(before)
    }

    pub(super) fn is_nil(&mut self, value: Expr) -> Expr {
        self.note_nil_test(&value);
        let span = value.span;
        match value.ty {
            Type::Never => value,
            Type::Any | Type::Brand(_) | Type::Group(Group::Allocator) => {
                Expr::runtime("equals_nil", vec![value], Type::Bool, span)
            }
            ty if ty.is_pointer() => value.not(),
            _ => value.is(Type::Nil),
        }
    }

    #[inline(never)]
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &ast::Expr, span: Span) -> Expr {
        let value = self.expression(operand);
        match op {
            _ if value.ty == Type::Never => value,
            UnaryOp::Not => Expr { span, ..allowing_missing(value).not() },
            UnaryOp::Borrow => Expr::new(value.ty, span, ExprKind::Borrow(Box::new(value))),
            UnaryOp::Deref => self.dereference(value, span),
            UnaryOp::Await | UnaryOp::Async => {
                self.call_internal("std.internal.tasks", "wait", vec![value], span)
            }
            UnaryOp::Negate | UnaryOp::Complement => {
                self.sign_or_bits(op == UnaryOp::Negate, value, span)
            }
        }
    }

    fn sign_or_bits(&mut self, negates: bool, value: Expr, span: Span) -> Expr {
        self.forbid_declared_any(&value, "arithmetic");
        let value = self.operand(value);
        let (ty, node): (_, fn(_) -> _) =
            (value.ty, if negates { ExprKind::Negate } else { ExprKind::Complement });
        match (&value.kind, ty) {
            (ExprKind::IntLiteral(literal), _) => {
                Expr::literal(if negates { -literal } else { !literal }, span)
            }
            (ExprKind::FloatLiteral(literal), _) if negates => {
                Expr::new(ty, span, ExprKind::FloatLiteral(-literal))
            }
            (_, Type::Int(_)) => Expr::new(ty, span, node(Box::new(value))),
            (_, Type::Float(_)) if negates => Expr::new(ty, span, node(Box::new(value))),
            (_, Type::Bigint | Type::Any) => {
                Expr::runtime(if negates { "negate" } else { "bit_not" }, vec![value], ty, span)
            }
            _ => {
                let message = format!(
                    "unsupported operand: `{}` does not take `{}`",
                    if negates { "-" } else { "~" },
                    self.sema.type_name(ty)
                );
                self.error(Code::UnsupportedOperand, span, message)
            }
        }
    }

    /// An operand as the built-in operators see it.
    fn operand(&mut self, value: Expr) -> Expr {
        let value = self.unwrapped(value);
        match value.ty {
            _ if matches!(value.kind, ExprKind::IntLiteral(_)) => value,
            Type::Handle | Type::Constants(_) => value.convert(Type::INT),
            Type::Char => value.convert(Type::Str),
            ty if ty.is_dynamic() || ty == Type::Nil => value.convert(Type::Any),
            _ => value,
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Expr, right: Expr, span: Span) -> Expr {
        if left.ty == Type::Never || right.ty == Type::Never {
            return Expr::diverging(vec![left, right], span);
        }
        let [left_type, right_type] = [&left, &right].map(|operand| {
            if op.is_equality() { operand.ty } else { self.sema.without_nil(operand.ty) }
        });
        let declared = self.sema.find_operator(self.module, op, left_type, right_type);
        let opposite = || {
            (op == BinaryOp::NotEqual).then(|| {
                self.sema.find_operator(self.module, BinaryOp::Equal, left_type, right_type)
            })?
        };
        if let Some(operator) =
            declared.or_else(opposite).filter(|operator| !self.is_own_built_in(operator))
        {
            let result = self.call_function(
                operator.function,
                None,
                vec![left.convert(left_type).into(), right.convert(right_type).into()],
                span,
            );
            return if operator.op == op {
                self.coerce(result, operator.result)
            } else {
                result.not()
            };
        }
        if left.ty != Type::Nil && right.ty != Type::Nil {
            let what = if op.is_comparison() { "comparison" } else { "arithmetic" };
            [&left, &right].into_iter().for_each(|operand| self.forbid_declared_any(operand, what));
        }
        match op {
            BinaryOp::Equal => self.equality(left, right, span),
            BinaryOp::NotEqual => match self.equality(left, right, span) {
                Expr { kind: ExprKind::Runtime("equal_operator", operands), .. } => {
                    Expr::runtime("not_equal_operator", operands, Type::Bool, span)
                }
                equal => equal.not(),
            },
            _ => {
                let (left, right) = (self.operand(left), self.operand(right));
                self.built_in(op, left, right, span)
            }
        }
    }

    /// Inside the function of an operator on built-in types, that operator keeps its usual meaning.
    fn is_own_built_in(&self, operator: &crate::DeclaredOperator) -> bool {
        operator.function == self.root
            && !matches!(operator.left, Type::Record(..))
            && !matches!(operator.right, Type::Record(..))
    }

    pub(super) fn equality(&mut self, left: Expr, right: Expr, span: Span) -> Expr {
        let (left, right) = (allowing_missing(left), allowing_missing(right));
        let same = |left: Expr, right: Expr, ty| {
            Expr::binary(BinaryOp::Equal, left.convert(ty), right.convert(ty), span)
        };
        match (left.ty.kind(), right.ty.kind()) {
            (Type::Never, _) | (_, Type::Never) => Expr::diverging(vec![left, right], span),
            _ if matches!(right.kind, ExprKind::Nil) => Expr { span, ..self.is_nil(left) },
            _ if matches!(left.kind, ExprKind::Nil) => Expr { span, ..self.is_nil(right) },
            _ if is_numeric(&left) && is_numeric(&right) => {
                let (left, right) = (self.operand(left), self.operand(right));
                self.numeric(BinaryOp::Equal, left, right, span)
            }
            (a, b) if a == b && matches!(a, Type::Bool | Type::Str | Type::PTR) => {
                same(left, right, a)
            }
            _ => Expr::runtime("equal_operator", vec![left, right], Type::Bool, span),
        }
    }

    fn built_in(&mut self, op: BinaryOp, left: Expr, right: Expr, span: Span) -> Expr {
        use BinaryOp::{Add, Multiply, Subtract};
        let call = |name, left, right, ty| Expr::runtime(name, vec![left, right], ty, span);
        match (left.ty, op, right.ty) {
            (a, BinaryOp::Range, b)
                if [a, b]
                    .iter()
                    .all(|&end| self.sema.is_assignable(end, Type::Group(Group::Integer))) =>
            {
                call("range_inclusive", self.range_end(left), self.range_end(right), Type::Range)
            }
            (_, BinaryOp::Range, _) => self.unsupported_operands(op, &left, &right, span),
            _ if is_numeric(&left) && is_numeric(&right) => self.numeric(op, left, right, span),
            (Type::Str, _, Type::Str) if op == Add || op.is_comparison() => {
                Expr::binary(op, left, right, span)
            }
            (Type::Str, Multiply, Type::Int(_)) => call("str_repeat", left, right, Type::Str),
            (Type::List(_), Multiply, Type::Int(_)) => {
                call("list_repeat", left.clone(), right, left.ty)
            }
            (a @ Type::List(_), Add, b @ Type::List(_)) => {
                call("list_concat", left, right, self.sema.join(a, b))
            }
            (a, Add | Subtract, b) if a.is_pointer() && matches!(b, Type::Int(_)) => {
                Expr::binary(op, left, right.convert(Type::INT), span)
            }
            (a, _, b)
                if a.is_pointer() && b.is_pointer() && (op == Subtract || op.is_comparison()) =>
            {
                let [left, right] = [left, right]
                    .map(|pointer| Expr::runtime("ptr_to_int", vec![pointer], Type::INT, span));
                Expr::binary(op, left, right, span)
            }
            (a, _, b) => match self.dynamic_result(op, a, b) {
                Some(ty) => dynamic(op, left, right, ty, span),
                None => self.unsupported_operands(op, &left, &right, span),
            },
        }
    }

    fn range_end(&mut self, end: Expr) -> Expr {
        let span = end.span;
        if end.ty.as_int().is_some() && end.ty != Type::U64 {
            end.convert(Type::INT)
        } else {
            Expr::runtime("range_end", vec![end], Type::INT, span)
        }
    }

    /// The type of an operation that the runtime carries out; `None` if it is sure to panic.
    fn dynamic_result(&self, op: BinaryOp, a: Type, b: Type) -> Option<Type> {
        let is_number = |ty: Type| Group::Number.admits(ty);
        let is_integer = |ty: Type| Group::Integer.admits(ty);
        let is_list = |ty: Type| matches!(ty, Type::List(_) | Type::Tuple(_));
        let is_repeatable = |ty: Type| is_list(ty) || ty == Type::Str;
        match op {
            _ if a == Type::Any || b == Type::Any => Some(Type::Any),
            _ if op.is_comparison() => {
                ((is_number(a) && is_number(b)) || (is_list(a) && is_list(b))).then_some(Type::Bool)
            }
            BinaryOp::Power if is_integer(a) && is_integer(b) => Some(Type::Any),
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight
                if is_integer(a) && is_integer(b) && a != Type::Bigint =>
            {
                Some(Type::Any)
            }
            _ if is_integer(a) && is_integer(b) => {
                Some(if a == Type::Bigint || b == Type::Bigint { Type::Bigint } else { Type::Any })
            }
            _ if is_number(a) && is_number(b) && !op.is_bitwise() => Some(Type::F64),
            BinaryOp::Add if is_list(a) && is_list(b) => Some(a.bare()),
            BinaryOp::Add if is_integer(a) && b.is_pointer() => Some(b),
            BinaryOp::Multiply if is_repeatable(a) && is_integer(b) => Some(a.bare()),
            BinaryOp::Multiply if is_integer(a) && is_repeatable(b) => Some(b.bare()),
            _ => None,
        }
    }

    fn unsupported_operands(
        &mut self,
        op: BinaryOp,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Expr {
        let (symbol, [a, b]) =
            (op.symbol(), [left, right].map(|operand| self.sema.type_name(operand.ty)));
        let error = Diagnostic::error(
            Code::UnsupportedOperand,
            span,
            format!("unsupported operand: `{symbol}` does not take `{a}` and `{b}`"),
        );
        self.fail(match (left.ty, right.ty) {
            (Type::Record(..), _) | (_, Type::Record(..)) if op <= BinaryOp::GreaterEqual => error
                .hint(format!("declare it with `operator {a} {symbol} {b}: RESULT = function`")),
            (Type::Str, _) | (_, Type::Str) if op == BinaryOp::Add => {
                error.hint("`str(x)` or an f-string gives a value's text")
            }
            (Type::Bool, _) if op.is_comparison() => {
                error.hint("comparisons do not chain; join them with `&&`")
            }
            _ => error,
        })
    }

    /// Both operands are integers or floats.
    fn numeric(&mut self, op: BinaryOp, left: Expr, right: Expr, span: Span) -> Expr {
        if let (ExprKind::IntLiteral(a), ExprKind::IntLiteral(b)) = (&left.kind, &right.kind) {
            return literals::fold(op, a, b, span)
                .unwrap_or_else(|| dynamic(op, left, right, Type::Any, span));
        }
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let (left, right) =
            if is_shift { (left, right) } else { (self.adapted(left, right.ty), right) };
        let right = if is_shift { right } else { self.adapted(right, left.ty) };
        let common = match (left.ty, right.ty) {
            (Type::Float(_), _) | (_, Type::Float(_)) if op.is_bitwise() => {
                return self.unsupported_operands(op, &left, &right, span);
            }
            (Type::Int(a), Type::Int(_)) if is_shift => Type::Int(a),
            (Type::Int(a), Type::Int(b))
                if op.is_comparison() && a.signed != b.signed && [a, b].contains(&IntType::U64) =>
            {
                NUMBER
            }
            (Type::Int(a), Type::Int(b)) => Type::Int(wider(a, b)),
            (Type::Float(a), Type::Float(b)) => {
                Type::Float(if a == b { a } else { FloatType::F64 })
            }
            // A float cannot hold every `int` or `u64`, and they compare by exact value.
            (Type::INT, Type::Float(_)) if op.is_comparison() => {
                return Expr::binary(op, left, right.convert(Type::F64), span);
            }
            (Type::Float(_), Type::INT) if op.is_comparison() => {
                return Expr::binary(op, left.convert(Type::F64), right, span);
            }
            (Type::U64, Type::Float(_)) | (Type::Float(_), Type::U64) if op.is_comparison() => {
                NUMBER
            }
            (Type::Int(_), Type::Float(_)) | (Type::Float(_), Type::Int(_))
                if op.is_comparison() =>
            {
                Type::F64
            }
            (Type::Int(_), float @ Type::Float(_)) | (float @ Type::Float(_), Type::Int(_)) => {
                float
            }
            _ => NUMBER,
        };
        if common == NUMBER {
            return dynamic(op, left, right, Type::Any, span);
        }
        Expr::binary(op, left.convert(common), right.convert(common), span)
    }

    /// A literal takes the type of the other operand, if it fits.
    fn adapted(&mut self, value: Expr, other: Type) -> Expr {
        match (&value.kind, other) {
            (ExprKind::IntLiteral(literal), Type::Int(int)) if int.holds(literal) => {
                self.coerce(value, other)
            }
            (ExprKind::IntLiteral(literal), Type::Float(_)) if literal.bits() <= 24 => {
                value.convert(other)
            }
            (ExprKind::FloatLiteral(_), Type::Float(FloatType::F32)) => value.convert(other),
            _ => value,
        }
    }
}

fn is_numeric(operand: &Expr) -> bool {
    operand.ty.is_number() || matches!(operand.kind, ExprKind::IntLiteral(_))
}

fn wider(a: IntType, b: IntType) -> IntType {
    match () {
        () if a.includes(b) => a,
        () if b.includes(a) => b,
        () if a == IntType::U64 || b == IntType::U64 => IntType::U64,
        () => IntType::INT,
    }
}

fn dynamic(op: BinaryOp, left: Expr, right: Expr, ty: Type, span: Span) -> Expr {
    const FUNCTIONS: [&str; 17] = [
        "add",
        "subtract",
        "multiply",
        "divide",
        "modulo",
        "power",
        "bit_and",
        "bit_or",
        "bit_xor",
        "shift_left",
        "shift_right",
        "equal_operator",
        "not_equal_operator",
        "less",
        "less_equal",
        "greater",
        "greater_equal",
    ];
    Expr::runtime(
        FUNCTIONS[op as usize],
        vec![left, right],
        if op.is_comparison() { Type::Bool } else { ty },
        span,
    )
}
