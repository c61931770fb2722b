//! Makes a failing program smaller, one edit at a time, until no edit keeps it failing.

use super::Subject;
use super::tree::{Block, Expr, Kind, Name, Op, Program, Stmt, count_statements};
use super::types::{Type, VALUES};

/// Drops programs from a file, and then shrinks those that the failure needs. It may need several,
/// since the optimizer sees them all.
pub fn shrink_all(
    mut subjects: Vec<Subject>,
    fails: &mut dyn FnMut(&[Subject]) -> bool,
) -> Vec<Subject> {
    if let Some(alone) = subjects.chunks(1).find(|alone| fails(alone)) {
        subjects = alone.to_vec();
    }
    for at in (0..subjects.len()).rev() {
        let others = [&subjects[..at], &subjects[at + 1..]].concat();
        if !others.is_empty() && fails(&others) {
            subjects = others;
        }
    }
    for at in 0..subjects.len() {
        let mut trial = subjects.clone();
        subjects[at] = shrink(subjects[at].clone(), &mut |smaller| {
            trial[at] = smaller.clone();
            fails(&trial)
        });
    }
    subjects
}

/// `fails` is asked only about valid programs that end, with their own expected output.
fn shrink(subject: Subject, fails: &mut dyn FnMut(&Subject) -> bool) -> Subject {
    let mut shrinker = Shrinker { best: subject, fails };
    while shrinker.sweep(edit_statement)
        | shrinker.sweep(drop_parameter)
        | shrinker.sweep(edit_expression)
    {}
    shrinker.best
}

/// The smaller programs that an edit at one site gives; `None` past the last site.
type Edit = fn(&Program, usize) -> Option<Vec<Program>>;

struct Shrinker<'a> {
    best: Subject,
    fails: &'a mut dyn FnMut(&Subject) -> bool,
}

impl Shrinker<'_> {
    /// Whether any edit was kept.
    fn sweep(&mut self, edit: Edit) -> bool {
        let (mut site, mut has_shrunk) = (0, false);
        while let Some(programs) = edit(&self.best.program, site) {
            let mut valid = programs.into_iter().filter_map(|it| Subject::new(it).ok());
            match valid.find(|subject| (self.fails)(subject)) {
                Some(smaller) => (self.best, has_shrunk) = (smaller, true),
                None => site += 1,
            }
        }
        has_shrunk
    }
}

/// Drops a statement, puts one of its blocks in its place, or drops an item that it prints.
fn edit_statement(program: &Program, site: usize) -> Option<Vec<Program>> {
    let mut copy = program.clone();
    let (block, at) = find_statement(&mut copy.top, &mut { site })?;
    let statement = &block[at];
    let mut replacements = vec![Vec::new()];
    replacements.extend(statement.blocks.iter().filter(|block| !block.is_empty()).cloned());
    if matches!(statement.kind, Kind::Print) {
        replacements.extend(without_one(&statement.operands).map(|it| vec![Kind::Print.of(it)]));
    }
    let replaced = |replacement: Block| {
        let mut program = program.clone();
        let (block, at) = find_statement(&mut program.top, &mut { site })?;
        block.splice(at..=at, replacement);
        Some(program)
    };
    replacements.into_iter().map(replaced).collect()
}

/// From the last to the first, so that the uses of a name go before its declaration.
fn find_statement<'a>(block: &'a mut Block, skip: &mut usize) -> Option<(&'a mut Block, usize)> {
    for at in (0..block.len()).rev() {
        let size = count_statements(&block[at..=at]);
        if *skip == 0 {
            return Some((block, at));
        }
        if *skip < size {
            *skip -= 1;
            return block[at].blocks.iter_mut().find_map(|inner| find_statement(inner, skip));
        }
        *skip -= size;
    }
    None
}

fn edit_expression(program: &Program, site: usize) -> Option<Vec<Program>> {
    let replaced = |replacement: Option<Expr>| {
        let (mut program, mut place, mut old) = (program.clone(), 0, None);
        each_expression(&mut program.top, &mut |expr| {
            if place == site {
                old = Some(expr.clone());
                *expr = replacement.clone().unwrap_or(expr.clone());
            }
            place += 1;
        });
        old.map(|old| (program, old))
    };
    let (_, old) = replaced(None)?;
    simpler(&old).into_iter().map(|expr| Some(replaced(Some(expr))?.0)).collect()
}

/// Each has fewer operations, a literal for a name, or a literal nearer to zero. So shrinking ends.
fn simpler(expr: &Expr) -> Vec<Expr> {
    let mut simpler = match expr.op {
        Op::Int(-1..=1) => return Vec::new(),
        Op::Int(value) => return vec![1.into(), (value / 2).into()],
        Op::Float(1.0) | Op::Nil => return Vec::new(),
        Op::Float(_) => return vec![1.0.into()],
        Op::List => without_one(&expr.operands).map(|items| Op::List.of(items)).collect(),
        _ => Vec::new(),
    };
    if expr.ty.is_number() || [Type::Any, VALUES].contains(&expr.ty) {
        simpler.extend([0.into(), 1.into()]);
    }
    simpler.extend(expr.operands.iter().cloned());
    simpler
}

fn without_one(exprs: &[Expr]) -> impl Iterator<Item = Vec<Expr>> {
    (0..exprs.len()).map(|at| [&exprs[..at], &exprs[at + 1..]].concat())
}

/// Takes a parameter from a function of the top level, and the argument from each call.
fn drop_parameter(program: &Program, site: usize) -> Option<Vec<Program>> {
    let mut program = program.clone();
    let signatures = program.top.iter_mut().filter_map(|statement| match &mut statement.kind {
        Kind::Function(signature) => Some(signature),
        _ => None,
    });
    let mut place = site;
    let mut signatures = signatures.skip_while(|signature| {
        place.checked_sub(signature.parameters.len()).map(|rest| place = rest).is_some()
    });
    let signature = signatures.next()?;
    let name = signature.name;
    signature.parameters.remove(place);
    each_expression(&mut program.top, &mut |expr| drop_argument(expr, name, place));
    Some(vec![program])
}

fn drop_argument(call: &mut Expr, function: Name, place: usize) {
    fn names(callee: &Expr, function: Name) -> bool {
        callee.op == Op::Name(function) || callee.operands.iter().any(|it| names(it, function))
    }
    let place = match call.op {
        Op::Call(callee) if callee == function => place,
        Op::Invoke if names(&call.operands[0], function) => place + 1,
        _ => return,
    };
    if place < call.operands.len() {
        call.operands.remove(place);
    }
}

/// An expression comes before its operands.
fn each_expression(block: &mut [Stmt], visit: &mut dyn FnMut(&mut Expr)) {
    fn walk(expr: &mut Expr, visit: &mut dyn FnMut(&mut Expr)) {
        visit(expr);
        expr.operands.iter_mut().for_each(|operand| walk(operand, visit));
    }
    for statement in block {
        statement.operands.iter_mut().for_each(|operand| walk(operand, visit));
        statement.blocks.iter_mut().for_each(|block| each_expression(block, visit));
    }
}
