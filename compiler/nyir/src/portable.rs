//! One function as bytes that do not depend on its name, or on how its module numbers functions,
//! globals and data. They serve as a key for work on the function, and to keep the result.

use nytrix_base::cache::{append, take};
use rustc_hash::FxHashMap;

use crate::{
    Block, DataId, FuncId, Function, GlobalId, Inst, Op, Site, SourceLine, Table, Type, Value,
};

/// What an instruction names outside its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reference {
    Function(FuncId),
    Global(GlobalId),
    Data(DataId),
}

/// Numbers references in the order in which they are met.
#[derive(Default)]
pub struct References {
    pub list: Vec<Reference>,
    numbers: FxHashMap<Reference, u32>,
}

impl References {
    #[inline]
    fn localize(&mut self, op: Op) -> Op {
        let mut number = |reference| {
            *self.numbers.entry(reference).or_insert_with(|| {
                self.list.push(reference);
                self.list.len() as u32 - 1
            })
        };
        match op {
            Op::Call(id) => Op::Call(FuncId::from_u32(number(Reference::Function(id)))),
            Op::Func(id) => Op::Func(FuncId::from_u32(number(Reference::Function(id)))),
            Op::GlobalGet(id) => Op::GlobalGet(GlobalId::from_u32(number(Reference::Global(id)))),
            Op::GlobalSet(id) => Op::GlobalSet(GlobalId::from_u32(number(Reference::Global(id)))),
            Op::Data(id) => Op::Data(DataId::from_u32(number(Reference::Data(id)))),
            other => other,
        }
    }
}

#[inline]
fn resolve(op: Op, references: &[Reference]) -> Option<Op> {
    let number = match op {
        Op::Call(id) | Op::Func(id) => id.as_u32(),
        Op::GlobalGet(id) | Op::GlobalSet(id) => id.as_u32(),
        Op::Data(id) => id.as_u32(),
        other => return Some(other),
    };
    Some(match (op, *references.get(number as usize)?) {
        (Op::Call(_), Reference::Function(id)) => Op::Call(id),
        (Op::Func(_), Reference::Function(id)) => Op::Func(id),
        (Op::GlobalGet(_), Reference::Global(id)) => Op::GlobalGet(id),
        (Op::GlobalSet(_), Reference::Global(id)) => Op::GlobalSet(id),
        (Op::Data(_), Reference::Data(id)) => Op::Data(id),
        _ => return None,
    })
}

/// What comes first for each value. One that nothing can reach any more keeps only its number.
const DROPPED: u8 = 0;
const FLOATING: u8 = 1;
const IN_A_BLOCK: u8 = 2;
/// Added to those for predecessors, a site or a line, which most instructions lack.
const FULL: u8 = 4;

/// Adds to `references` those that it does not have yet.
pub fn encode(function: &Function, references: &mut References) -> Vec<u8> {
    let Function {
        name: _,
        floating: _,
        params,
        result,
        hints,
        pointer,
        convention,
        import,
        values,
        blocks,
        slots,
    } = function;
    let mut forms = Table::with_default(DROPPED);
    forms.resize(values.len());
    function.floating_values().for_each(|value| forms[value] = FLOATING);
    function.insts().for_each(|value| forms[value] = IN_A_BLOCK);

    let mut bytes = Vec::with_capacity(values.len() * 12);
    append(&mut bytes, &(params, result, hints, pointer, convention, import));
    append(&mut bytes, &(blocks, slots, values.len()));
    for (value, inst) in values.iter() {
        if forms[value] == DROPPED {
            bytes.push(DROPPED);
            continue;
        }
        let Inst { op, ty, args, from, site, line } = inst;
        let is_plain = from.is_empty() && *site == Site::NONE && *line == SourceLine::NONE;
        let form = if is_plain { forms[value] } else { forms[value] | FULL };
        append(&mut bytes, &(form, references.localize(*op), ty, args.len()));
        args.iter().for_each(|arg| bytes.extend(arg.as_u32().to_le_bytes()));
        if !is_plain {
            append(&mut bytes, &(&from[..], site, line));
        }
    }
    bytes
}

/// The function has no name yet.
pub fn decode(mut bytes: &[u8], references: &[Reference]) -> Option<Function> {
    let (params, result, hints, pointer, convention, import) = take(&mut bytes)?;
    let (blocks, slots, count): (_, _, usize) = take(&mut bytes)?;
    let declared = Function::new(Default::default(), params, result);
    let mut function = Function { hints, pointer, convention, import, blocks, slots, ..declared };
    // Later passes add a few values, which should not move all the others.
    function.values.reserve(count.min(bytes.len()) * 5 / 4);
    function.floating.reserve(count.min(bytes.len()) / 4);
    for _ in 0..count {
        let form = *bytes.split_off_first()?;
        let inst = decode_inst(form, &mut bytes, references)?;
        if form & FLOATING != 0 {
            function.floating.insert((inst.op, inst.ty?), function.values.next_key());
        }
        function.values.push(inst);
    }
    Some(function)
}

#[inline]
fn decode_inst(form: u8, bytes: &mut &[u8], references: &[Reference]) -> Option<Inst> {
    if form == DROPPED {
        return Some(Inst::new(Op::Phi, &[], None));
    }
    let (op, ty, count): (Op, Option<Type>, usize) = take(bytes)?;
    let mut inst = Inst::new(resolve(op, references)?, &[], ty);
    for arg in bytes.split_off(..count.checked_mul(4)?)?.as_chunks().0 {
        inst.args.push(Value::from_u32(u32::from_le_bytes(*arg)));
    }
    if form & FULL != 0 {
        let (from, site, line): (Vec<Block>, _, _) = take(bytes)?;
        (inst.from, inst.site, inst.line) = (from.into(), site, line);
    }
    Some(inst)
}
