//! Leaving scopes: jumps, `defer` and `try`.
//!
//! A `defer` block is lowered once. Each way out of its scope notes where it was going in a slot,
//! and enters the block, which ends by going on there.

use nytrix_base::SmolStr;
use nytrix_nyir::{Block, Condition, Slot, Terminator, Type as Raw};
use nytrix_sema::tree::{Expr, ExprKind};
use nytrix_sema::{LocalId, Type};
use rustc_hash::FxHashMap;

use super::{Body, Operand};

pub(super) enum Scope {
    Loop {
        end: Block,
        next: Block,
    },
    /// The body of a `try`, with its handler.
    Try(Block),
    /// What follows a `defer` in its block.
    Cleanup(Cleanup),
    /// A block, in a function that has labels.
    Labels(FxHashMap<SmolStr, Label>),
}

pub(super) struct Cleanup {
    entry: Block,
    /// Holds the position in `exits` of the way out; past the end, a panic.
    way_out: Slot,
    exits: Vec<Target>,
    /// Where a panic comes to, if anything in the scope can panic.
    landing: Option<Block>,
    /// Whether the `defer` was reached, where a `goto` may have skipped it.
    registered: Option<Slot>,
}

pub(super) struct Label {
    block: Block,
    /// Known once the label has been passed.
    depth: Option<usize>,
}

/// A block, and how many scopes are open there.
#[derive(Clone, Copy, PartialEq)]
struct Target {
    block: Block,
    depth: usize,
}

const PANICKING: u64 = u32::MAX as u64;

impl Body<'_, '_, '_> {
    fn jump(&mut self, target: Target) {
        let mut left = self.scopes[target.depth..].iter_mut().rev();
        let Some(cleanup) =
            left.find_map(
                |scope| if let Scope::Cleanup(cleanup) = scope { Some(cleanup) } else { None },
            )
        else {
            return self.ir.end(Terminator::Jump(target.block));
        };
        let position = cleanup.exits.iter().position(|exit| *exit == target).unwrap_or_else(|| {
            cleanup.exits.push(target);
            cleanup.exits.len() - 1
        });
        let position = self.ir.constant(Raw::I32, position as u64);
        self.ir.set(cleanup.way_out, position);
        self.ir.end(Terminator::Jump(cleanup.entry));
    }

    /// Where a panic goes from here, if not out of the function.
    pub(super) fn handler(&mut self) -> Option<Block> {
        let innermost = self.scopes.iter_mut().rev().find_map(|scope| match scope {
            Scope::Try(handler) => Some(*handler),
            Scope::Cleanup(cleanup) => {
                Some(*cleanup.landing.get_or_insert_with(|| self.ir.add_block()))
            }
            Scope::Loop { .. } | Scope::Labels(_) => None,
        });
        innermost.or(self.trace.map(|trace| trace.landing))
    }

    pub(super) fn is_guarded(&self) -> bool {
        self.scopes.iter().any(|scope| matches!(scope, Scope::Try(_) | Scope::Cleanup(_)))
    }

    pub(super) fn return_value(&mut self, value: &Expr) {
        let value = self.expression_as(value, self.result);
        if !self.scopes.iter().any(|scope| matches!(scope, Scope::Cleanup(_))) {
            return self.finish_with(value);
        }
        let (block, slot) = *self.exit.get_or_insert_with(|| {
            (self.ir.add_block(), self.ir.add_slot(self.lowerer.raw_type(self.result)))
        });
        self.ir.set(slot, value.value);
        self.jump(Target { block, depth: 0 });
    }

    pub(super) fn leave_loop(&mut self, is_break: bool) {
        let target = self.scopes.iter().enumerate().rev().find_map(|(depth, scope)| match *scope {
            Scope::Loop { end, next } => {
                Some(Target { block: if is_break { end } else { next }, depth })
            }
            _ => None,
        });
        target.into_iter().for_each(|target| self.jump(target));
    }

    /// The position of the scope that holds a label, and the label.
    fn find_label(&mut self, name: &str) -> Option<(usize, &mut Label)> {
        self.scopes.iter_mut().enumerate().rev().find_map(|(position, scope)| match scope {
            Scope::Labels(labels) => labels.get_mut(name).map(|label| (position, label)),
            _ => None,
        })
    }

    pub(super) fn label(&mut self, name: &str) {
        let depth = self.scopes.len();
        if let Some((_, label)) = self.find_label(name) {
            label.depth = Some(depth);
            let block = label.block;
            self.ir.enter(block);
        }
    }

    pub(super) fn goto(&mut self, name: &str) {
        let Some((position, &mut Label { block, depth, .. })) = self.find_label(name) else {
            return;
        };
        if depth.is_some() {
            self.poll();
        }
        // Going forward, the `defer`s that the label's own block has registered stay.
        let own = self.scopes[position + 1..]
            .iter()
            .take_while(|scope| matches!(scope, Scope::Cleanup(_)))
            .count();
        self.jump(Target { block, depth: depth.unwrap_or(position + 1 + own) });
    }

    #[inline(never)]
    pub(super) fn block(&mut self, statements: &[Expr], ty: Type) -> Operand {
        let outside = self.scopes.len();
        if self.has_labels {
            self.open_labels(statements);
        }
        let mut deferred = Vec::new();
        let mut value = self.nil();
        for (index, statement) in statements.iter().enumerate() {
            match &statement.kind {
                ExprKind::Defer(body) => {
                    self.register_cleanup();
                    deferred.push(&**body);
                }
                _ if index + 1 == statements.len() && ty != Type::Nil => {
                    value = self.expression_as(statement, ty)
                }
                _ => self.statement(statement),
            }
        }
        if !deferred.is_empty() {
            value = self.run_deferred(deferred, value, outside);
        }
        self.scopes.truncate(outside);
        value
    }

    #[inline(never)]
    fn open_labels(&mut self, statements: &[Expr]) {
        let mut labels = FxHashMap::default();
        for statement in statements {
            if let ExprKind::Label(name) = &statement.kind {
                labels.insert(name.clone(), Label { block: self.ir.add_block(), depth: None });
            }
        }
        self.scopes.push(Scope::Labels(labels));
        // A binding that is jumped over must not keep its value from an earlier pass.
        for statement in statements {
            if let ExprKind::Let(local, _) = statement.kind {
                let zero = self.zero(self.lowerer.sema.locals[local].ty);
                self.set_local(local, zero);
            }
        }
    }

    /// Ends a block whose value is `value`, and gives that value as it is afterwards.
    #[inline(never)]
    fn run_deferred(&mut self, deferred: Vec<&Expr>, value: Operand, outside: usize) -> Operand {
        let (end, slot) = (self.ir.add_block(), self.ir.add_slot(self.lowerer.raw_type(value.ty)));
        self.ir.set(slot, value.value);
        self.jump(Target { block: end, depth: outside });
        deferred.into_iter().rev().for_each(|body| self.run_cleanup(body));
        self.ir.block = end;
        Operand { value: self.ir.get(slot), ..value }
    }

    fn set_flag(&mut self, slot: Slot, bits: u64) {
        let value = self.ir.constant(Raw::I32, bits);
        self.ir.set(slot, value);
    }

    fn register_cleanup(&mut self) {
        let registered = self.has_labels.then(|| self.ir.add_slot(Raw::I32));
        registered.into_iter().for_each(|flag| self.set_flag(flag, 1));
        let (entry, way_out) = (self.ir.add_block(), self.ir.add_slot(Raw::I32));
        self.scopes.push(Scope::Cleanup(Cleanup {
            entry,
            way_out,
            exits: Vec::new(),
            landing: None,
            registered,
        }));
    }

    /// Closes the innermost scope, which is that of this `defer` block.
    fn run_cleanup(&mut self, deferred: &Expr) {
        let Some(Scope::Cleanup(cleanup)) = self.scopes.pop() else { return };
        // The block may catch panics of its own, so the one in progress is put aside.
        let saved = [("pending_panic", Type::Any), ("pending_site", Type::INT)]
            .map(|(getter, ty)| (getter, ty, self.ir.add_slot(self.lowerer.raw_type(ty))));
        self.ir.block = cleanup.entry;
        if let Some(landing) = cleanup.landing {
            // Unset on this path, the slots would be live all the way up from the function's start.
            for (_, ty, slot) in saved {
                let zero = self.zero(ty);
                self.ir.set(slot, zero.value);
            }
            let start = self.ir.add_block();
            self.ir.end_then(Terminator::Jump(start), landing);
            for (getter, _, slot) in saved {
                let value = self.unguarded(|body| body.runtime(getter, &[]).value);
                self.ir.set(slot, value);
            }
            self.set_flag(cleanup.way_out, PANICKING);
            self.ir.enter(start);
        }
        if let Some(flag) = cleanup.registered {
            let registered = self.ir.get(flag);
            let skipped = self.ir.compare_to(Condition::Equal, registered, 0);
            self.set_flag(flag, 0);
            self.unless(skipped, |body| body.statement(deferred));
        } else {
            self.statement(deferred);
        }
        let way_out = self.ir.get(cleanup.way_out);
        for (&exit, position) in cleanup.exits.iter().zip(0..) {
            let is_this = self.ir.compare_to(Condition::Equal, way_out, position);
            let next = self.ir.branch(is_this);
            self.jump(exit);
            self.ir.block = next;
        }
        if cleanup.landing.is_some() {
            let panic = saved.map(|(_, ty, slot)| Operand { value: self.ir.get(slot), ty });
            self.runtime("resume_panic", &panic);
        }
    }

    /// For calls that cannot panic.
    pub(super) fn unguarded<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let scopes = std::mem::take(&mut self.scopes);
        let lowered = lower(self);
        self.scopes = scopes;
        lowered
    }

    pub(super) fn try_catch(
        &mut self,
        [body, handler]: &[Expr; 2],
        caught: Option<LocalId>,
        ty: Type,
    ) -> Operand {
        let (mut merge, landing) = (self.merge(ty), self.ir.add_block());
        self.scopes.push(Scope::Try(landing));
        let value = self.expression_as(body, ty);
        self.scopes.pop();
        self.arrive(&mut merge, value);
        self.ir.block = landing;
        let thrown = self.unguarded(|body| body.runtime("take_panic", &[]));
        caught.into_iter().for_each(|caught| self.define_local(caught, thrown));
        let value = self.expression_as(handler, ty);
        self.arrive(&mut merge, value);
        self.merged(merge)
    }
}
