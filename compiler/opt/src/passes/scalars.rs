//! Scalar replacement. An object that is only built, read, written and tested for its kind does not
//! escape, so its fields become variables and it is never allocated. Objects that meet in a PHI go
//! together, provided that none of them is written, for then no program can tell them from copies.

use nytrix_nyir::object::{self, HEADER_BYTES};
use nytrix_nyir::{
    BinaryOp, Block, Condition, Function, Inst, Op, Slot, Table, Type, Value, Width,
};
use rustc_hash::FxHashMap;

use super::mem2reg;
use crate::emit::Emitter;
use crate::place::Place;
use crate::rewrite::Replacements;

const MOST_FIELDS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Field {
    offset: u32,
    width: Width,
    ty: Type,
}

const KIND: Field = Field { offset: object::KIND_OFFSET, width: Width::Four, ty: Type::I64 };

/// Objects, and the PHIs and `narrow`s that stand for them.
#[derive(Clone, Default)]
struct Web {
    fields: Vec<Field>,
    escapes: bool,
    merges: bool,
    is_written: bool,
}

pub fn run(function: &mut Function) {
    if !function.insts().any(|value| matches!(function[value].op, Op::New(_))) {
        return;
    }
    let leaders = leaders(function);
    let webs = describe(function, &leaders);
    let stays = |web: &Web| web.escapes || (web.merges && web.is_written);
    let going = webs.into_iter().filter(|(_, web)| !stays(web));
    let fields: FxHashMap<_, _> = going.map(|(leader, web)| (leader, web.fields)).collect();
    if fields.is_empty() {
        return;
    }
    let mut replacer = Replacer {
        leaders,
        fields,
        slots: Default::default(),
        results: Default::default(),
        edges: vec![],
    };
    function.blocks.keys().for_each(|block| replacer.block(function, block));
    replacer.finish(function);
    mem2reg::run(function);
    super::simplify(function);
}

/// For each value that may be a new object, one value of its web.
fn leaders(function: &Function) -> Table<Value, Option<Value>> {
    fn find(parents: &mut Table<Value, Option<Value>>, mut value: Value) -> Option<Value> {
        while parents[value]? != value {
            parents[value] = parents[parents[value]?];
            value = parents[value]?;
        }
        Some(value)
    }
    let is_member = |&value: &Value| match function[value].op {
        Op::Phi => function[value].ty == Some(Type::Val),
        op => matches!(op, Op::New(_) | Op::Narrow(_)),
    };
    let members: Vec<_> = function.insts().filter(is_member).collect();
    let mut parents: Table<Value, _> =
        members.iter().map(|&member| (member, Some(member))).collect();
    for &member in &members {
        for &input in &function[member].args {
            if let (Some(from), to) = (find(&mut parents, input), find(&mut parents, member)) {
                parents[from] = to;
            }
        }
    }
    members.iter().map(|&member| (member, find(&mut parents, member))).collect()
}

/// The field that a load or a store names, if it is a fixed one.
fn field_of(function: &Function, value: Value) -> Option<Field> {
    let Place { access, index, item, .. } = Place::of(function, value)?;
    let index = index.map_or(Some(0), |index| function.as_constant(index))?;
    let offset = access.offset + u32::from(u8::try_from(index).ok()?) * access.width.bytes();
    (offset >= HEADER_BYTES).then(|| Field {
        offset,
        width: access.width,
        ty: function.type_of(item),
    })
}

fn describe(function: &Function, leaders: &Table<Value, Option<Value>>) -> FxHashMap<Value, Web> {
    let mut webs: FxHashMap<Value, Web> = FxHashMap::default();
    let mut loads = Vec::new();
    for value in function.insts() {
        let inst = &function[value];
        if let Some(web) = leaders[value].map(|leader| webs.entry(leader).or_default()) {
            web.merges |= inst.op == Op::Phi;
            web.escapes |= match inst.op {
                Op::New(_) => function.as_constant(inst.args[0]).is_none(),
                _ => inst.args.iter().any(|&input| leaders[input].is_none()),
            };
            continue;
        }
        for (position, &operand) in inst.args.iter().enumerate() {
            let Some(leader) = leaders[operand] else { continue };
            let web = webs.entry(leader).or_default();
            match (inst.op, field_of(function, value).filter(|_| position == 0)) {
                (Op::Is(_), _) => {}
                (Op::Load(_), Some(field)) => loads.push((leader, field)),
                (op, Some(field)) => {
                    web.is_written |= matches!(op, Op::Store(_));
                    web.add(field);
                }
                _ => web.escapes = true,
            }
        }
    }
    let returned =
        function.blocks.values().filter_map(|block| leaders[block.terminator.operand()?]);
    returned.for_each(|leader| webs.entry(leader).or_default().escapes = true);
    for (leader, field) in loads {
        let web = webs.entry(leader).or_default();
        web.escapes |= !web.fields.contains(&field);
    }
    webs
}

impl Web {
    fn add(&mut self, field: Field) {
        let end = |field: &Field| field.offset + field.width.bytes();
        let overlaps = |other: &Field| other.offset < end(&field) && field.offset < end(other);
        if self.escapes || self.fields.contains(&field) {
            return;
        }
        self.escapes |= self.fields.len() == MOST_FIELDS || self.fields.iter().any(overlaps);
        self.fields.push(field);
    }
}

struct Replacer {
    leaders: Table<Value, Option<Value>>,
    /// Of the webs that go, by leader.
    fields: FxHashMap<Value, Vec<Field>>,
    slots: FxHashMap<(Value, Field), Slot>,
    results: Replacements,
    /// Each new PHI, whose inputs are still objects, and the field that it merges.
    edges: Vec<(Value, Field)>,
}

impl Replacer {
    fn goes(&self, value: Value) -> bool {
        self.leaders[value].is_some_and(|leader| self.fields.contains_key(&leader))
    }

    fn slot(&mut self, function: &mut Function, object: Value, field: Field) -> Slot {
        *self
            .slots
            .entry((function.unnarrowed(object), field))
            .or_insert_with(|| function.slots.push(field.ty))
    }

    fn get(&mut self, emitter: &mut Emitter, object: Value, field: Field) -> Value {
        let slot = self.slot(emitter.function, object, field);
        emitter.emit(Op::SlotGet(slot), &[], field.ty)
    }

    fn set(&mut self, emitter: &mut Emitter, object: Value, field: Field, item: Value) {
        let slot = self.slot(emitter.function, object, field);
        emitter.emit(Op::SlotSet(slot), &[item], None);
    }

    fn block(&mut self, function: &mut Function, block: Block) {
        let count = function.phis(block).len();
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let mut emitter = Emitter::new(function, block);
        let (going, staying): (Vec<_>, _) = insts[..count].iter().partition(|&&phi| self.goes(phi));
        emitter.function.blocks[block].insts = staying;
        going.into_iter().for_each(|phi| self.merge(&mut emitter, phi));
        for &value in &insts[count..] {
            let object =
                emitter.function[value].args.first().copied().filter(|&first| self.goes(first));
            match (emitter.function[value].op, object) {
                (Op::New(header), _) if self.goes(value) => {
                    let kind = emitter.int(object::kind_in_header(header).first.into());
                    self.set(&mut emitter, value, KIND, kind);
                }
                (_, Some(object)) => self.replace_use(&mut emitter, value, object),
                _ => emitter.function.blocks[block].insts.push(value),
            }
        }
    }

    fn merge(&mut self, emitter: &mut Emitter, phi: Value) {
        let fields = self.leaders[phi].map(|leader| self.fields[&leader].clone());
        for field in fields.into_iter().flatten().chain([KIND]) {
            let merge = Inst { ty: Some(field.ty), ..emitter.function[phi].clone() };
            let merge = emitter.function.add_phi(emitter.block, merge);
            self.edges.push((merge, field));
            self.set(emitter, phi, field, merge);
        }
    }

    fn replace_use(&mut self, emitter: &mut Emitter, user: Value, object: Value) {
        let Inst { op, ref args, .. } = emitter.function[user];
        let item = args[args.len() - 1];
        let result = match (op, field_of(emitter.function, user)) {
            (Op::Is(kinds), _) => {
                let kind = self.get(emitter, object, KIND);
                let position = emitter.by(BinaryOp::Sub, kind, kinds.first.into());
                let last = emitter.int((kinds.last - kinds.first).into());
                emitter.compare(Condition::LessEqualUnsigned, position, last)
            }
            (Op::Load(_), Some(field)) if field.width.bytes() * 8 < field.ty.bits() => {
                let stored = self.get(emitter, object, field);
                emitter.by(BinaryOp::And, stored, (1 << (field.width.bytes() * 8)) - 1)
            }
            (Op::Load(_), Some(field)) => self.get(emitter, object, field),
            (_, Some(field)) => return self.set(emitter, object, field, item),
            _ => return,
        };
        self.results.insert(user, result);
    }

    fn finish(mut self, function: &mut Function) {
        for (phi, field) in std::mem::take(&mut self.edges) {
            for index in 0..function[phi].args.len() {
                let (from, object) = (function[phi].from[index], function[phi].args[index]);
                function[phi].args[index] =
                    self.get(&mut Emitter::new(function, from), object, field);
            }
        }
        self.results.apply(function);
    }
}
