//! The walk that the passes which replace one value by another have in common.

use nytrix_nyir::{Function, Inst, Op, SourceLine, Table, Type, Value};

/// Values that stand for others from now on.
#[derive(Default)]
pub struct Replacements {
    targets: Table<Value, Option<Value>>,
    any: bool,
}

impl Replacements {
    pub fn insert(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        if new != old {
            self.targets[old] = Some(new);
            self.any = true;
        }
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(target) = self.targets[value] {
            value = target;
        }
        value
    }

    pub fn resolve_operands(&self, inst: &mut Inst) {
        inst.args.iter_mut().for_each(|arg| *arg = self.resolve(*arg));
    }

    /// Rewrites all operands, and removes the instructions that were replaced.
    pub fn apply(&self, function: &mut Function) -> bool {
        if self.any {
            for block in function.blocks.values_mut() {
                block.insts.retain(|&value| self.targets[value].is_none());
            }
            function.map_operands(|operand| self.resolve(operand));
        }
        self.any
    }
}

pub struct Rewriter<'a> {
    pub function: &'a mut Function,
    kept: Vec<Value>,
    /// The source line of the instruction that is being looked at.
    line: SourceLine,
}

impl Rewriter<'_> {
    /// Adds an instruction before the one that is being looked at.
    pub fn emit(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        let value = self.function.values.push(Inst { line: self.line, ..Inst::new(op, args, ty) });
        self.kept.push(value);
        value
    }
}

/// Shows each instruction that has a result to `rule`, operands first. A rule gives the value that
/// replaces it, or changes it in place. Tells whether any was replaced.
pub fn rewrite(
    function: &mut Function,
    mut rule: impl FnMut(&mut Rewriter, Value) -> Option<Value>,
) -> bool {
    let mut replacements = Replacements::default();
    let mut rewriter = Rewriter { function, kept: Vec::new(), line: SourceLine::default() };
    for block in rewriter.function.blocks.keys() {
        let mut insts = std::mem::take(&mut rewriter.function.blocks[block].insts);
        for value in insts.drain(..) {
            replacements.resolve_operands(&mut rewriter.function[value]);
            rewriter.line = rewriter.function[value].line;
            match rewriter.function[value].ty.and_then(|_| rule(&mut rewriter, value)) {
                Some(new) => replacements.insert(value, new),
                None => rewriter.kept.push(value),
            }
        }
        rewriter.function.blocks[block].insts = std::mem::replace(&mut rewriter.kept, insts);
    }
    replacements.apply(function)
}
