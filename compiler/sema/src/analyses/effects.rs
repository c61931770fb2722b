//! `@pure` and `@effects`: a function may do only what it lists, through all that it calls.

use nytrix_base::{Code, Diagnostic, Span};
use rustc_hash::FxHashSet;

use crate::tree::{Expr, ExprKind};
use crate::{FunctionId, Role, Sema, Type};

/// A set of the effects in [`NAMES`].
type Effects = u8;

const NAMES: [&str; 4] = ["io", "alloc", "ffi", "thread"];
const IO: Effects = 1;
const ALLOC: Effects = 2;
const FFI: Effects = 4;
const THREAD: Effects = 8;
const ALL: Effects = 15;

pub(crate) fn named(name: &str) -> Option<Effects> {
    match name {
        "none" => Some(0),
        "all" => Some(ALL),
        _ => NAMES.iter().position(|own| *own == name).map(|index| 1 << index),
    }
}

pub(crate) fn check(sema: &mut Sema) {
    for id in sema.functions.keys() {
        let function = &sema.functions[id];
        let listed = function.syntax.attribute("effects").map(|listed| {
            listed.names().filter_map(|name| named(&name.text)).fold(0, |a, b| a | b)
        });
        let Some(allowed) = listed
            .or(function.has_attribute("pure").then_some(0))
            .filter(|_| !function.is_library())
        else {
            continue;
        };
        let (name, span) = (function.syntax.name.clone(), function.span());
        if let Some((found, first)) = unlisted(sema, id, allowed, ALL) {
            let names: Vec<_> = NAMES
                .iter()
                .zip(0..)
                .filter(|(_, bit)| found >> bit & 1 == 1)
                .map(|(name, _)| format!("`{name}`"))
                .collect();
            let error = Diagnostic::error(
                Code::Effect,
                span,
                format!("`{name}` has effects that it does not list: {}", names.join(", ")),
            );
            sema.report(error.related(first, "for one, because of this"));
        }
    }
}

/// Where `function` is sure to be able to do `io`.
pub(crate) fn io_in(sema: &mut Sema, function: FunctionId) -> Option<Span> {
    unlisted(sema, function, ALL & !IO, 0).map(|(_, first)| first)
}

/// The effects that are not allowed, and the place that leads to the first.
fn unlisted(
    sema: &mut Sema,
    function: FunctionId,
    allowed: Effects,
    of_values: Effects,
) -> Option<(Effects, Span)> {
    let mut search = Search {
        sema,
        allowed,
        of_values,
        found: 0,
        first: None,
        seen: FxHashSet::default(),
        pending: vec![(function, None)],
    };
    search.run();
    Some((search.found, search.first?))
}

struct Search<'s, 'a> {
    sema: &'s mut Sema<'a>,
    allowed: Effects,
    /// What a call of a function value counts as.
    of_values: Effects,

    found: Effects,
    first: Option<Span>,
    seen: FxHashSet<FunctionId>,
    pending: Vec<(FunctionId, Option<Span>)>,
}

impl Search<'_, '_> {
    fn run(&mut self) {
        while let Some((function, through)) = self.pending.pop() {
            if let Some(body) = self.sema.body(function).filter(|_| self.seen.insert(function)) {
                body.defaults
                    .iter()
                    .flatten()
                    .chain([&body.value])
                    .for_each(|expr| self.visit(expr, function, through));
            }
        }
    }

    fn visit(&mut self, expr: &Expr, within: FunctionId, through: Option<Span>) {
        let (place, in_runtime) = (through.unwrap_or(expr.span), self.sema.is_in_runtime(within));
        let effects = match &expr.kind {
            // What the library does in order to panic is not the caller's doing.
            ExprKind::Call(_)
                if expr.ty == Type::Never && self.sema.functions[within].is_library() =>
            {
                return;
            }
            ExprKind::Call(call) => self.call(call.written, call.function, within, place),
            ExprKind::Write(..) => IO,
            ExprKind::Assembly(..) => FFI,
            _ if in_runtime => 0,
            ExprKind::List(_)
            | ExprKind::Tuple(_)
            | ExprKind::Set(_)
            | ExprKind::Dict(_)
            | ExprKind::Format(_) => ALLOC,
            ExprKind::Function(function)
                if matches!(self.sema.functions[*function].role, Role::Nested(_)) =>
            {
                ALLOC
            }
            ExprKind::Runtime("raw_allocate_zeroed", _) => ALLOC,
            ExprKind::CallValue(..) => self.of_values,
            _ => 0,
        };
        if effects & !self.allowed != 0 {
            self.found |= effects & !self.allowed;
            self.first.get_or_insert(place);
        }
        expr.children().into_iter().for_each(|child| self.visit(child, within, through));
    }

    /// The effects that a call has in itself. Those of the callee's body are found later.
    fn call(
        &mut self,
        written: FunctionId,
        callee: FunctionId,
        within: FunctionId,
        place: Span,
    ) -> Effects {
        let builds = matches!(
            self.sema.result_type(written),
            Type::Str | Type::List(_) | Type::Dict(_) | Type::Set(_) | Type::Tuple(_) | Type::Bytes
        );
        let function = &self.sema.functions[written];
        let module = self.sema.modules[function.module].name.as_str();
        let effects = match &function.role {
            Role::Extern(_) if !function.is_library() => return FFI,
            _ if !function.is_library() => THREAD * u8::from(function.has_attribute("thread")),
            Role::Extern(library) => return if library.starts_with("nytrix_") { IO } else { 0 },
            _ if matches!(module, "std.internal.tasks" | "std.os.async" | "std.os.thread") => {
                return THREAD;
            }
            _ if function.has_attribute("prints") => return IO,
            _ if function.name == "type" || self.sema.is_in_runtime(within) => 0,
            _ if module == "rt" => {
                ALLOC
                    * u8::from(
                        function.name.ends_with("_new")
                            || function.name.starts_with("raw_allocate"),
                    )
            }
            _ => ALLOC * u8::from(builds && !self.sema.functions[within].is_library()),
        };
        self.pending.push((callee, Some(place)));
        effects
    }
}
