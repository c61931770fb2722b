//! Guesses the kind of each value by following values through the program's own functions. It does
//! not look into the library, so it may be wrong, and nothing relies on it being right.

use nytrix_nyir::object::Kinds;
use nytrix_nyir::{
    Access, FuncId, Function, GlobalId, Module, Op, Scalar, Table, Terminator, Type, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::shortcuts::{Operand, Role, Shortcuts};
use crate::passes::tags::known_kinds;

const MOST_ROUNDS: usize = 12;

/// A set of the sorts of value that flow to some place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sorts(u8);

impl Sorts {
    const NONE: Sorts = Sorts(0);
    /// An integer constant. It counts for little, as in `mut total = 0` before floats are added.
    const LITERAL: Sorts = Sorts(1);
    const INT: Sorts = Sorts(2);
    const FLOAT: Sorts = Sorts(4);
    const LIST: Sorts = Sorts(8);
    /// Known to be none of the above.
    const OTHER: Sorts = Sorts(16);
    const UNKNOWN: Sorts = Sorts(32);

    fn of_kinds(kinds: Option<Kinds>) -> Self {
        match kinds {
            Some(Kinds::INT) => Self::INT,
            Some(Kinds::FLOAT) => Self::FLOAT,
            Some(Kinds::LIST) => Self::LIST,
            None | Some(Kinds::ANY) => Self::UNKNOWN,
            Some(_) => Self::OTHER,
        }
    }

    fn is_within(self, allowed: [Sorts; 2]) -> bool {
        self != Self::NONE && self.0 & !(allowed[0].0 | allowed[1].0) == 0
    }

    pub fn number(self) -> Option<Scalar> {
        match self {
            _ if self.is_within([Self::LITERAL, Self::INT]) => Some(Scalar::Int),
            _ if self.is_within([Self::LITERAL, Self::FLOAT]) => Some(Scalar::Float),
            _ => None,
        }
    }

    /// How a list of these stores them: as raw numbers, or else as values.
    fn storage(self) -> Option<Type> {
        match self {
            Self::FLOAT => Some(Type::F64),
            _ if self.is_within([Self::LITERAL, Self::INT]) => Some(Type::I64),
            _ if self.is_within([Self::LIST, Self::OTHER]) => Some(Type::Val),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Guess {
    sorts: Sorts,
    /// For a list, an index of [`Guesses::lists`].
    list: Option<usize>,
}

impl From<Sorts> for Guess {
    fn from(sorts: Sorts) -> Self {
        Self { sorts, list: None }
    }
}

/// Lists that may meet in one place share their guess.
#[derive(Clone, Copy)]
enum List {
    Items(Guess),
    SameAs(usize),
}

/// Where values wait, other than in an instruction's result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cell {
    Param(FuncId, u32),
    Result(FuncId),
    Global(GlobalId),
    Field(Access),
}

#[derive(Default)]
pub struct Guesses {
    values: Table<FuncId, Table<Value, Guess>>,
    cells: FxHashMap<Cell, Guess>,
    lists: Vec<List>,
    /// For each of `lists` that leads a group, its size.
    members: Vec<usize>,
    changed: bool,
}

impl Guesses {
    pub fn of(module: &Module, shortcuts: &mut Shortcuts) -> Self {
        let mut guesses = Self::default();
        let own = || module.functions.iter().filter(|(_, function)| !function.hints.library);
        for _ in 0..MOST_ROUNDS {
            own().for_each(|(id, function)| guesses.visit(module, shortcuts, id, function));
            if !std::mem::take(&mut guesses.changed) {
                break;
            }
        }
        guesses
    }

    /// For the result of an instruction.
    pub fn at(&self, id: FuncId, value: Value) -> Sorts {
        self.values[id][value].sorts
    }

    pub fn operands(&self, function: &Function, id: FuncId, call: Value) -> SmallVec<[Operand; 4]> {
        let describe = |&arg: &Value| {
            let guess = self.get(function, id, arg);
            match (function[function.unnarrowed(arg)].op, guess.sorts.number()) {
                _ if function.type_of(arg) != Type::Val => Operand::Raw,
                (Op::Const(bits), Some(Scalar::Int)) if (bits as i64).unsigned_abs() < 1 << 50 => {
                    Operand::SmallInt
                }
                (_, Some(scalar)) => Operand::Number(scalar),
                _ if guess.sorts == Sorts::LIST => Operand::List(self.items(guess).sorts.storage()),
                _ => Operand::Other,
            }
        };
        function[call].args.iter().map(describe).collect()
    }

    fn get(&self, function: &Function, id: FuncId, value: Value) -> Guess {
        match (function[value].op, function.type_of(value)) {
            (_, Type::I64) => Sorts::INT.into(),
            (_, Type::F64) => Sorts::FLOAT.into(),
            (Op::Param(index), Type::Val) => self.cell(Cell::Param(id, index)),
            (Op::Const(_), Type::Val) => match known_kinds(function, value) {
                Some(Kinds::INT) => Sorts::LITERAL.into(),
                kinds => Sorts::of_kinds(kinds).into(),
            },
            (op, Type::Val) if !op.floats() => self.values[id][value],
            _ => Sorts::OTHER.into(),
        }
    }

    fn cell(&self, cell: Cell) -> Guess {
        self.cells.get(&cell).copied().unwrap_or_default()
    }

    fn flow(&mut self, guess: Guess, cell: Cell) {
        let joined = self.join(self.cell(cell), guess);
        self.cells.insert(cell, joined);
    }

    fn leader(&self, mut list: usize) -> (usize, Guess) {
        loop {
            match self.lists[list] {
                List::Items(items) => return (list, items),
                List::SameAs(other) => list = other,
            }
        }
    }

    fn items(&self, list: Guess) -> Guess {
        match list.list {
            Some(list) => self.leader(list).1,
            None if list.sorts == Sorts::NONE => Guess::default(),
            None => Sorts::UNKNOWN.into(),
        }
    }

    /// What a place that held `old` holds once `new` has flowed there too.
    fn join(&mut self, old: Guess, new: Guess) -> Guess {
        let merge = |a: Guess, b: Guess| Guess {
            sorts: Sorts(a.sorts.0 | b.sorts.0),
            list: a.list.or(b.list),
        };
        let mut meeting = old.list.zip(new.list);
        while let Some((first, second)) = meeting.take() {
            let [(first, kept), (second, added)] = [first, second].map(|list| self.leader(list));
            if first != second {
                // The smaller group joins the larger, which keeps the way to a leader short.
                let is_smaller = self.members[first] <= self.members[second];
                let [smaller, larger] = if is_smaller { [first, second] } else { [second, first] };
                self.members[larger] += self.members[smaller];
                self.lists[larger] = List::Items(merge(kept, added));
                self.lists[smaller] = List::SameAs(larger);
                (meeting, self.changed) = (kept.list.zip(added.list), true);
            }
        }
        self.changed |= merge(old, new) != old;
        merge(old, new)
    }

    fn store(&mut self, item: Guess, list: Guess) {
        let Some(list) = list.list else { return };
        let joined = self.join(self.leader(list).1, item);
        let (leader, items) = self.leader(list);
        self.lists[leader] =
            List::Items(Guess { sorts: Sorts(items.sorts.0 | joined.sorts.0), ..joined });
    }

    fn visit(
        &mut self,
        module: &Module,
        shortcuts: &mut Shortcuts,
        id: FuncId,
        function: &Function,
    ) {
        for data in function.blocks.values() {
            for &value in &data.insts {
                let found = self.evaluate(module, shortcuts, id, value);
                if function[value].ty == Some(Type::Val) {
                    self.values[id][value] = self.join(self.values[id][value], found);
                }
            }
            if let (Terminator::Return(Some(result)), Some(Type::Val)) =
                (data.terminator, function.result)
            {
                self.flow(self.get(function, id, result), Cell::Result(id));
            }
        }
    }

    fn evaluate(
        &mut self,
        module: &Module,
        shortcuts: &mut Shortcuts,
        id: FuncId,
        value: Value,
    ) -> Guess {
        let function = &module.functions[id];
        let inst = &function[value];
        let args: SmallVec<[Guess; 4]> =
            inst.args.iter().map(|&arg| self.get(function, id, arg)).collect();
        let last = args.last().copied().unwrap_or_default();
        match inst.op {
            Op::Phi => {
                let so_far = self.values[id][value];
                let inputs = args.into_iter().filter(|_| inst.ty == Some(Type::Val));
                return inputs.fold(so_far, |joined, input| self.join(joined, input));
            }
            Op::Narrow(kinds) if kinds == Kinds::ANY || last.sorts == Sorts::NONE => return last,
            Op::Narrow(Kinds::LIST) => return Guess { sorts: Sorts::LIST, ..last },
            Op::GlobalGet(global) => return self.cell(Cell::Global(global)),
            Op::GlobalSet(global) => self.flow(last, Cell::Global(global)),
            Op::Load(access) => return self.cell(Cell::Field(access)),
            Op::Store(access) | Op::Init(access) => self.flow(last, Cell::Field(access)),
            Op::Call(callee) if module.functions[callee].hints.library => {
                let operands = self.operands(function, id, value);
                let result = shortcuts.result_of(module, callee, &operands);
                return self.library_call(
                    shortcuts.role(callee),
                    result,
                    &args,
                    self.values[id][value],
                );
            }
            Op::Call(callee) => {
                (0..).zip(args).for_each(|(index, arg)| self.flow(arg, Cell::Param(callee, index)));
                return self.cell(Cell::Result(callee));
            }
            _ => {}
        }
        Sorts::of_kinds(known_kinds(function, value)).into()
    }

    /// `number` is what a shortcut gives, and `so_far` what was found in the last round.
    fn library_call(
        &mut self,
        role: Role,
        number: Option<Scalar>,
        args: &[Guess],
        so_far: Guess,
    ) -> Guess {
        match (role, args) {
            (Role::Makes, _) if so_far.list.is_some() => so_far,
            (Role::Makes, _) => {
                self.lists.push(List::Items(Guess::default()));
                self.members.push(1);
                Guess { sorts: Sorts::LIST, list: Some(self.lists.len() - 1) }
            }
            (Role::Describes, &[_, item]) => {
                let list = self.library_call(Role::Makes, None, &[], so_far);
                self.store(item, list);
                list
            }
            (Role::Reads | Role::Takes, &[list, ..]) => self.items(list),
            (Role::Writes | Role::Adds, &[list, .., item]) => {
                self.store(item, list);
                list
            }
            (Role::Keeps, &[list, ..]) => list,
            (Role::Arithmetic, &[list, _]) if list.sorts == Sorts::LIST => list,
            _ if let Some(scalar) = number => Sorts::of_kinds(Some(scalar.kinds())).into(),
            _ if args.iter().any(|arg| arg.sorts == Sorts::NONE) => Guess::default(),
            _ => Sorts::UNKNOWN.into(),
        }
    }
}
