//! Superword-level parallelism: two stores to neighbouring words become one store of a vector, if
//! their values are computed alike from words that are neighbours too.

use nytrix_nyir::{Access, BinaryOp, Block, Function, Inst, Op, Table, Type, Value, Width};

use crate::facts::Facts;
use crate::loops::evolution::split_constant;
use crate::place::Place;

/// How many instructions may lie between the first load and the second store.
const WINDOW: usize = 48;
const DEEPEST: usize = 6;

pub fn run(function: &mut Function, facts: &Facts) {
    let (mut uses, mut changed) = (None, false);
    for block in function.blocks.keys() {
        let mut second = 1;
        while let Some(&store) = function.blocks[block].insts.get(second) {
            let packed = partner(function, block, store, second).and_then(|first| {
                let uses = uses.get_or_insert_with(|| function.use_counts());
                let window = &function.blocks[block].insts[second.saturating_sub(WINDOW)..second];
                Packer { function, facts, uses, window, stores: [first, store] }.pack()
            });
            if let Some((first, tree)) = packed {
                second = replace(function, block, [first, store], &tree);
                changed = true;
            }
            second += 1;
        }
    }
    if changed {
        super::dce::run(function);
    }
}

/// Eight bytes, at `offset` from `base + index * 8`.
#[derive(Clone, Copy)]
struct Word {
    access: Access,
    base: Value,
    index: Option<Value>,
    offset: i64,
}

impl Word {
    fn of(function: &Function, value: Value) -> Option<Self> {
        let Place { access, base, index, item } = Place::of(function, value)?;
        let (index, items) = match index.map(|index| split_constant(function, index)) {
            Some((root, 0)) if let Some(bits) = function.as_constant(root) => (None, bits as i64),
            Some((root, items)) => (Some(root), items),
            None => (None, 0),
        };
        let offset = i64::from(i16::try_from(items).ok()?) * 8 + i64::from(access.offset);
        let is_word = access.width == Width::Eight && function.type_of(item).vector().is_some();
        is_word.then_some(Self { access, base, index, offset })
    }

    fn is_followed_by(self, next: Word) -> bool {
        (self.access.alias, self.base, self.index, self.offset + 8)
            == (next.access.alias, next.base, next.index, next.offset)
    }

    /// Two objects are one and the same, or have no byte in common.
    fn is_apart_from(self, other: Word, function: &Function) -> bool {
        let are_objects = [self, other].iter().all(|word| function.type_of(word.base) == Type::Val);
        (are_objects || self.base == other.base)
            && self.index == other.index
            && self.offset.abs_diff(other.offset) >= 8
    }
}

/// The store to the word before that of `store`, which is instruction `position`.
fn partner(function: &Function, block: Block, store: Value, position: usize) -> Option<Value> {
    let word = function[store].ty.is_none().then(|| Word::of(function, store))??;
    let earlier = function.blocks[block].insts[..position].iter().rev().take(WINDOW);
    earlier.copied().find(|&other| {
        std::mem::discriminant(&function[other].op) == std::mem::discriminant(&function[store].op)
            && Word::of(function, other).is_some_and(|other| other.is_followed_by(word))
    })
}

enum Tree {
    /// Two scalars, put into a vector.
    Pair([Value; 2]),
    /// The vector form of this first lane's instruction. A load keeps its operands.
    Like(Value, Vec<Tree>),
}

impl Tree {
    /// How many instructions it saves.
    fn gain(&self) -> i32 {
        match self {
            Tree::Pair([first, second]) if first == second => -1,
            Tree::Pair(_) => -2,
            Tree::Like(_, operands) => 1 + operands.iter().map(Tree::gain).sum::<i32>(),
        }
    }
}

/// All the vector instructions go where the second store is.
struct Packer<'a> {
    function: &'a Function,
    facts: &'a Facts,
    uses: &'a Table<Value, u32>,
    /// The instructions just before the second store.
    window: &'a [Value],
    stores: [Value; 2],
}

impl Packer<'_> {
    fn pack(&self) -> Option<(Value, Tree)> {
        let [first, second] = self.stores.map(|store| self.function[store].args.last().copied());
        let items = [first?, second?];
        let is_alike = self.function[items[0]].ty == self.function[items[1]].ty;
        let tree = (is_alike && self.can_move_down(self.stores[0])).then(|| self.tree(items, 0))?;
        (tree.gain() >= 0).then_some((self.stores[0], tree))
    }

    fn tree(&self, lanes: [Value; 2], depth: usize) -> Tree {
        let function = self.function;
        let [first, second] = lanes.map(|lane| &function[lane]);
        let ty = function.type_of(lanes[0]);
        if depth == DEEPEST || lanes.iter().any(|&lane| self.uses[lane] != 1) {
            return Tree::Pair(lanes);
        }
        let is_slow = |op: BinaryOp| op.is_shift() || (op == BinaryOp::Mul && ty == Type::I64);
        match (first.op, second.op) {
            (Op::Load(_), Op::Load(_)) if self.can_load_together(lanes) => {
                Tree::Like(lanes[0], vec![])
            }
            (Op::Binary(op), _) if is_slow(op) => Tree::Pair(lanes),
            (Op::Binary(_) | Op::Unary(_), _)
                if first.op == second.op && first.op.has_vector_form(ty) =>
            {
                let pairs = first.args.iter().zip(&second.args);
                Tree::Like(lanes[0], pairs.map(|(&a, &b)| self.tree([a, b], depth + 1)).collect())
            }
            _ => Tree::Pair(lanes),
        }
    }

    fn can_load_together(&self, loads: [Value; 2]) -> bool {
        let [first, second] = loads.map(|load| Word::of(self.function, load));
        first.zip(second).is_some_and(|(first, second)| first.is_followed_by(second))
            && self.can_move_down(loads[1])
            && self.can_move_down(loads[0])
    }

    /// Whether an access can wait until the second store.
    fn can_move_down(&self, moved: Value) -> bool {
        let function = self.function;
        let position = self.window.iter().position(|&value| value == moved);
        let (Some(position), Some(word)) = (position, Word::of(function, moved)) else {
            return false;
        };
        let is_store = function[moved].ty.is_none();
        self.window[position + 1..].iter().all(|&passed| {
            let op = function[passed].op;
            let touches = match op {
                // The first store moves as well, and stays behind the loads.
                _ if passed == self.stores[0] => false,
                Op::Load(access) => is_store && access.alias.overlaps(word.access.alias),
                Op::Store(access) | Op::Init(access) => access.alias.overlaps(word.access.alias),
                _ => op.has_effect() || self.facts.may_collect(op),
            };
            !touches
                || Word::of(function, passed).is_some_and(|it| it.is_apart_from(word, function))
        })
    }
}

/// Gives the position of the new store.
fn replace(function: &mut Function, block: Block, stores: [Value; 2], tree: &Tree) -> usize {
    let mut insts = std::mem::take(&mut function.blocks[block].insts);
    insts.retain(|&value| value != stores[0]);
    let position = insts.iter().position(|&value| value == stores[1]).unwrap_or_default();
    let mut emitted = Vec::new();
    let mut store = function[stores[0]].clone();
    store.args.pop();
    store.args.push(emit(function, tree, &mut emitted));
    emitted.push(function.values.push(store));
    let last = position + emitted.len() - 1;
    insts.splice(position..=position, emitted);
    function.blocks[block].insts = insts;
    last
}

fn emit(function: &mut Function, tree: &Tree, emitted: &mut Vec<Value>) -> Value {
    let inst = match tree {
        Tree::Pair(lanes) => Inst::new(Op::Pair, lanes, function.type_of(lanes[0]).vector()),
        Tree::Like(first, operands) => {
            let mut inst = function[*first].clone();
            inst.ty = inst.ty.and_then(Type::vector);
            for (arg, operand) in inst.args.iter_mut().zip(operands) {
                *arg = emit(function, operand, emitted);
            }
            inst
        }
    };
    let value = function.values.push(inst);
    emitted.push(value);
    value
}
