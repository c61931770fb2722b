//! Ownership, a lint within one function: moves, releases and borrows of the bindings that own.

use nytrix_base::{Code, Diagnostic, Severity, SmolStr, Span, sort_by_key};
use rustc_hash::FxHashMap;

use crate::tree::{Call, Expr, ExprKind};
use crate::{FunctionId, LocalId, Ownership, RecordKind, Sema, Type};

const CONSTRUCTORS: [&str; 7] = ["list", "dict", "set", "malloc", "zalloc", "realloc", "own"];
const MUTATORS: [&str; 12] = [
    "append", "add", "put", "set", "extend", "pop", "clear", "delete", "remove", "sort", "swap",
    "insert",
];

pub(crate) fn check(sema: &mut Sema) {
    let severity = match sema.settings.ownership {
        Ownership::Off => return,
        Ownership::Warn => Severity::Warning,
        Ownership::Deny => Severity::Error,
    };
    for function in sema.functions.keys() {
        let Some(body) = sema.functions[function]
            .body
            .clone()
            .filter(|_| !sema.functions[function].is_library())
        else {
            continue;
        };
        let mut lint = Lint {
            sema,
            function,
            owners: FxHashMap::default(),
            borrows: Vec::new(),
            findings: Vec::new(),
        };
        lint.returned(&body.value);
        let findings = lint.findings;
        sema.diagnostics
            .extend(findings.into_iter().map(|finding| Diagnostic { severity, ..finding }));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Owns,
    Moved(Span),
    Released(Span),
}

/// What an expression gives to whatever takes it.
#[derive(Clone, Copy, PartialEq)]
enum Gives {
    Nothing,
    /// `declared` is for `own(...)`.
    NewOwner {
        declared: bool,
    },
    Owner(LocalId),
    Borrow(LocalId),
}

struct Lint<'s, 'a> {
    sema: &'s Sema<'a>,
    function: FunctionId,
    owners: FxHashMap<LocalId, State>,
    /// The live borrowers, each with its owner.
    borrows: Vec<(LocalId, LocalId)>,
    findings: Vec<Diagnostic>,
}

impl Lint<'_, '_> {
    fn name(&self, local: LocalId) -> SmolStr {
        self.sema.locals[local].name.clone()
    }

    fn find(&mut self, span: Span, message: String, related: Option<(Span, &str)>) {
        let finding = Diagnostic::error(Code::Ownership, span, message);
        self.findings.push(
            related.into_iter().fold(finding, |finding, (at, label)| finding.related(at, label)),
        );
    }

    fn read(&mut self, local: LocalId, span: Span) -> Gives {
        let (at, verb) = match self.owners.get(&local) {
            Some(State::Owns) => return Gives::Owner(local),
            Some(State::Moved(at)) => (*at, "moved"),
            Some(State::Released(at)) => (*at, "released"),
            None => {
                return self
                    .borrows
                    .iter()
                    .find(|(borrower, _)| *borrower == local)
                    .map_or(Gives::Nothing, |(_, owner)| Gives::Borrow(*owner));
            }
        };
        self.find(
            span,
            format!("use after move: `{}` was {verb}", self.name(local)),
            Some((at, &format!("{verb} here"))),
        );
        Gives::Nothing
    }

    /// `given` is about to be changed, in the way that `verb` says, and is left in `state`.
    fn change(&mut self, given: Gives, verb: &str, state: State, span: Span) {
        let Gives::Owner(owner) = given else { return };
        if let Some(&(borrower, _)) = self.borrows.iter().find(|(_, borrowed)| *borrowed == owner) {
            let message = format!(
                "`{}` is {verb} while `{}` borrows it",
                self.name(owner),
                self.name(borrower)
            );
            self.find(span, message, Some((self.sema.locals[borrower].span, "borrowed here")));
        }
        self.owners.insert(owner, state);
    }

    fn bind(&mut self, local: LocalId, value: &Expr) {
        let given = self.visit(value);
        if self.sema.locals[local].name.is_empty() || given == Gives::Owner(local) {
            return;
        }
        if self.owners.get(&local) == Some(&State::Owns) {
            self.change(Gives::Owner(local), "reassigned", State::Owns, value.span);
        }
        self.change(given, "moved", State::Moved(value.span), value.span);
        self.borrows.retain(|(borrower, _)| *borrower != local);
        match given {
            Gives::NewOwner { .. } | Gives::Owner(_) => _ = self.owners.insert(local, State::Owns),
            Gives::Borrow(owner) => self.borrows.push((local, owner)),
            Gives::Nothing => _ = self.owners.remove(&local),
        }
    }

    fn returned(&mut self, value: &Expr) {
        let span = last_value(value).span;
        match self.visit(value) {
            Gives::Borrow(owner) => self.find(
                span,
                format!("this borrow outlives its owner `{}`", self.name(owner)),
                Some((self.sema.locals[owner].span, "owned here")),
            ),
            Gives::Owner(owner)
                if !self.sema.functions[self.function].has_attribute("returns_owned") =>
            {
                self.find(
                    span,
                    format!(
                        "`{}` owns its value, so a function that returns it needs `@returns_owned`",
                        self.name(owner)
                    ),
                    None,
                );
            }
            given => self.change(given, "returned", State::Owns, span),
        }
    }

    fn visit(&mut self, expr: &Expr) -> Gives {
        match &expr.kind {
            ExprKind::Local(local) => return self.read(*local, expr.span),
            ExprKind::Convert(operand) | ExprKind::Assume(operand) => return self.visit(operand),
            ExprKind::Borrow(operand) => return self.borrow(operand),
            ExprKind::Call(call) => return self.call(call, expr.span),
            ExprKind::Block(statements) => return self.block(statements),
            ExprKind::If(branches, otherwise) => return self.branches(branches, otherwise),
            ExprKind::Let(local, value) | ExprKind::SetLocal(local, value) => {
                self.bind(*local, value)
            }
            ExprKind::Return(value) => self.returned(value),
            ExprKind::SetGlobal(global, value) => {
                if self.visit(value) == (Gives::NewOwner { declared: false }) {
                    self.find(
                        value.span,
                        format!(
                            "a new owner is stored in the global `{}` without `own(...)`",
                            self.sema.globals[*global].name
                        ),
                        None,
                    );
                }
            }
            ExprKind::SetIndex(_) | ExprKind::SetField(..) => {
                let given: Vec<_> =
                    expr.children().into_iter().map(|child| self.visit(child)).collect();
                self.change(given[0], "mutated", State::Owns, expr.span);
            }
            // The second pass sees what the first one moved.
            ExprKind::Loop(parts) => {
                let before = self.owners.clone();
                parts.iter().for_each(|part| _ = self.visit(part));
                if before.iter().any(|(owner, state)| self.owners.get(owner) != Some(state))
                    && parts[1].ty != Type::Never
                {
                    parts.iter().for_each(|part| _ = self.visit(part));
                }
            }
            // It runs when the block ends, so it changes nothing for what follows it.
            ExprKind::Defer(body) => {
                let before = self.owners.clone();
                self.visit(body);
                self.owners = before;
            }
            _ => expr.children().into_iter().for_each(|child| _ = self.visit(child)),
        }
        match &expr.kind {
            ExprKind::List(_) | ExprKind::Dict(_) | ExprKind::Set(_) => {
                Gives::NewOwner { declared: false }
            }
            ExprKind::Construct(record, _, fields)
                if self.sema.records[*record].kind == RecordKind::Union && !fields.is_empty() =>
            {
                Gives::NewOwner { declared: false }
            }
            _ => Gives::Nothing,
        }
    }

    fn borrow(&mut self, operand: &Expr) -> Gives {
        let mut root = operand.unconverted();
        let is_scalar = root.ty.is_number() || root.ty == Type::Bool;
        while let ExprKind::Index(_) | ExprKind::Field(..) = root.kind {
            root.children().into_iter().skip(1).for_each(|index| _ = self.visit(index));
            root = root.children()[0].unconverted();
        }
        match self.visit(root) {
            Gives::Owner(owner) | Gives::Borrow(owner) if !is_scalar => Gives::Borrow(owner),
            _ => Gives::Nothing,
        }
    }

    fn block(&mut self, statements: &[Expr]) -> Gives {
        let given = statements.iter().fold(Gives::Nothing, |_, statement| self.visit(statement));
        for statement in statements {
            if let ExprKind::Let(local, _) = statement.kind {
                self.borrows.retain(|(borrower, _)| *borrower != local);
            }
        }
        given
    }

    /// A binding is moved afterward if any path that goes on moved it.
    fn branches(&mut self, branches: &[(Expr, Expr)], otherwise: &Expr) -> Gives {
        let (mut moved, mut given) = (Vec::new(), Gives::Nothing);
        for (test, body) in
            branches.iter().map(|(test, body)| (Some(test), body)).chain([(None, otherwise)])
        {
            test.into_iter().for_each(|test| _ = self.visit(test));
            let before = self.owners.clone();
            given =
                Some(self.visit(body)).filter(|given| *given != Gives::Nothing).unwrap_or(given);
            let after = std::mem::replace(&mut self.owners, before);
            moved.extend(after.into_iter().filter(|_| body.ty != Type::Never));
        }
        sort_by_key(&mut moved, |(_, state)| *state != State::Owns);
        self.owners.extend(moved);
        given
    }

    fn call(&mut self, call: &Call, span: Span) -> Gives {
        let function = &self.sema.functions[call.written];
        let library_name = if function.is_library() { function.name.as_str() } else { "" };
        let mut result = match library_name {
            _ if function.has_attribute("returns_owned") => Gives::NewOwner { declared: false },
            name if CONSTRUCTORS.contains(&name) && call.arguments.len() < 3 => {
                Gives::NewOwner { declared: name == "own" }
            }
            _ => Gives::Nothing,
        };
        for (argument, index) in &call.arguments {
            let parameter =
                function.syntax.parameters.get(*index).map(|parameter| &parameter.name.text);
            let has = |contract| {
                function
                    .syntax
                    .attribute(contract)
                    .is_some_and(|names| names.names().any(|name| Some(&name.text) == parameter))
            };
            if library_name == "borrow" || has("returns_borrow") {
                result = self.borrow(argument);
            } else if library_name == "release" || has("releases") {
                self.release(argument, span);
            } else {
                let given = self.visit(argument);
                if matches!(library_name, "own" | "forget") || has("consumes") || has("forgets") {
                    self.change(given, "moved", State::Moved(span), span);
                } else if has("mutates") || (*index == 0 && MUTATORS.contains(&library_name)) {
                    self.change(given, "mutated", State::Owns, span);
                    result = if matches!(library_name, "" | "pop") || result != Gives::Nothing {
                        result
                    } else {
                        given
                    };
                }
            }
        }
        result
    }

    fn release(&mut self, argument: &Expr, span: Span) {
        if let ExprKind::Local(local) = argument.unconverted().kind
            && let Some(&State::Released(earlier)) = self.owners.get(&local)
        {
            return self.find(
                span,
                format!("double release of `{}`", self.name(local)),
                Some((earlier, "first released here")),
            );
        }
        let given = self.visit(argument);
        self.change(given, "released", State::Released(span), span);
    }
}

/// The expression that gives a block its value.
fn last_value(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Block(statements) => statements.last().map_or(expr, last_value),
        _ => expr,
    }
}
