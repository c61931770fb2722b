//! Nests a flow graph into Wasm's blocks and loops, by Ramsey's "Beyond Relooper", except that the
//! code after a loop stands outside it. A graph that is not reducible gets one dispatching loop.

use nytrix_nyir::analysis::{Cfg, Dominators, Loops};
use nytrix_nyir::{Block, Function, Table, Terminator};

/// What a `br` can name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Label {
    /// A `block` that this NYIR block follows.
    Before(Block),
    /// The `loop` that starts with this one.
    Loop(Block),
    /// The `loop` around the `br_table` of an irreducible function.
    Dispatch,
}

#[derive(Clone, Copy)]
pub enum Step {
    Open(Label),
    /// Closes an `Open` or an `If`.
    End,
    /// The instructions of a block, and its terminator if that leaves the function.
    Code(Block),
    /// An `if` that is entered when this block's branch goes to that one.
    If(Block, Block),
    /// Sets the PHIs for the edge between two blocks.
    Copy(Block, Block),
    Br(Label),
    /// Records which block the dispatcher is to go to.
    Choose(Block),
    Dispatch,
}

pub fn structure(function: &Function, cfg: &Cfg) -> Vec<Step> {
    let dominators = Dominators::of(function, cfg);
    let loops = Loops::of(function, cfg, &dominators);
    if loops.irreducible {
        return dispatching(function);
    }
    let mut nester = Nester {
        function,
        loops: &loops,
        after_loop: Table::new(),
        merges: Table::new(),
        has_label: Table::new(),
        sizes: Table::new(),
    };
    for block in function.blocks.keys().skip(1).rev() {
        let parent = dominators.parent(block);
        nester.sizes[parent] += nester.sizes[block] + 1;
        let left_loop =
            loops.around(parent).take_while(|&header| !loops.contains(header, block)).last();
        let is_merge = cfg.predecessors(block).get(1).is_some_and(|&second| second < block);
        match left_loop {
            Some(header) => nester.after_loop[header].push(block),
            None if is_merge => nester.merges[parent].push(block),
            None => continue,
        }
        nester.has_label[block] = true;
    }
    nester.run()
}

struct Nester<'a> {
    function: &'a Function,
    loops: &'a Loops,
    /// The blocks that follow a block's loop, and those that follow its code; last first.
    after_loop: Table<Block, Vec<Block>>,
    merges: Table<Block, Vec<Block>>,
    /// False for a block that stands where its only predecessor jumps to it.
    has_label: Table<Block, bool>,
    /// How many blocks each dominates.
    sizes: Table<Block, u32>,
}

enum Work {
    Step(Step),
    Tree(Block),
}

impl Nester<'_> {
    fn run(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut pending = vec![Work::Tree(Function::ENTRY)];
        while let Some(work) = pending.pop() {
            match work {
                Work::Step(step) => steps.push(step),
                Work::Tree(block) => pending.extend(self.tree(block).into_iter().rev()),
            }
        }
        steps
    }

    fn tree(&self, block: Block) -> Vec<Work> {
        let open = |follower: &Block| Work::Step(Step::Open(Label::Before(*follower)));
        let close = |follower: &Block| [Work::Step(Step::End), Work::Tree(*follower)];
        let is_loop = self.loops.is_header(block);
        let mut work: Vec<_> = self.after_loop[block].iter().map(open).collect();
        work.extend(is_loop.then_some(Work::Step(Step::Open(Label::Loop(block)))));
        work.extend(self.merges[block].iter().map(open));
        work.push(Work::Step(Step::Code(block)));
        match *self.function.successors(block) {
            [only] => work.extend(self.edge(block, only)),
            [yes, no] => {
                // The shorter way goes inside the `if`, which keeps a long chain of tests flat.
                let length =
                    |to: Block| (to > block && !self.has_label[to]).then(|| self.sizes[to]);
                let is_next = |to: Block| self.merges[block].last() == Some(&to);
                let (inner, outer) = if (length(no), is_next(no)) < (length(yes), is_next(yes)) {
                    (no, yes)
                } else {
                    (yes, no)
                };
                work.push(Work::Step(Step::If(block, inner)));
                work.extend(self.edge(block, inner));
                work.push(Work::Step(Step::End));
                work.extend(self.edge(block, outer));
            }
            _ => {}
        }
        work.extend(self.merges[block].iter().rev().flat_map(close));
        work.extend(is_loop.then_some(Work::Step(Step::End)));
        work.extend(self.after_loop[block].iter().rev().flat_map(close));
        work
    }

    fn edge(&self, from: Block, to: Block) -> [Work; 2] {
        let arrive = match to {
            _ if to <= from => Work::Step(Step::Br(Label::Loop(to))),
            _ if self.has_label[to] => Work::Step(Step::Br(Label::Before(to))),
            _ => Work::Tree(to),
        };
        [Work::Step(Step::Copy(from, to)), arrive]
    }
}

/// Each block follows the end of a `block`. A forward edge is a plain `br`, and a backward one goes
/// through the table.
fn dispatching(function: &Function) -> Vec<Step> {
    let edge = |from: Block, to: Block| match to > from {
        true => vec![Step::Copy(from, to), Step::Br(Label::Before(to))],
        false => vec![Step::Copy(from, to), Step::Choose(to), Step::Br(Label::Dispatch)],
    };
    let mut steps = vec![Step::Open(Label::Dispatch)];
    steps.extend(function.blocks.keys().rev().map(|block| Step::Open(Label::Before(block))));
    steps.push(Step::Dispatch);
    for (block, data) in function.blocks.iter() {
        steps.extend([Step::End, Step::Code(block)]);
        if let Terminator::Branch(_, [yes, _]) = data.terminator {
            steps.push(Step::If(block, yes));
            steps.extend(edge(block, yes));
            steps.push(Step::End);
        }
        steps.extend(
            data.terminator.successors().last().into_iter().flat_map(|&last| edge(block, last)),
        );
    }
    steps.push(Step::End);
    steps
}
