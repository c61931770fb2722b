//! Narrows what a linked module takes from its host. The code inside keeps its dynamic operations,
//! and so its meaning; the passes that follow find out what they come to.

mod result;

use nytrix_nyir::object::{self, Kinds};
use nytrix_nyir::{
    Block, Condition, FuncId, Function, GlobalId, Inst, Module, Op, Scalar, Terminator, Type, Value,
};

pub use self::result::raw_result;
use crate::rewrite::rewrite;

/// What an untyped value is assumed to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Scalar(Scalar),
    Object(Kinds),
}

/// Makes the function behind an export take the parameter `index` in that shape, and no other.
/// Gives `None` if the parameter is not an untyped one.
pub fn parameter_shape(
    module: &mut Module,
    export: FuncId,
    index: usize,
    shape: Shape,
) -> Option<()> {
    let refusal = module.runtime_function("malformed_encoding")?;
    let (block, decoded) = decoding(module, export, index)?;
    let function = &mut module.functions[export];
    let Terminator::Unwind([next, handler]) = function.blocks[block].terminator else {
        return None;
    };
    match shape {
        Shape::Scalar(scalar) => {
            function.params[index] = scalar.raw_type(function.pointer);
            let mut raw = function.param(index);
            function.blocks[block].insts.pop();
            if scalar == Scalar::Bool {
                let sides = [raw, function.constant(Type::I32, 0)];
                let is_set = Inst::new(Op::Compare(Condition::NotEqual), &sides, Type::I32);
                raw = function.append(block, is_set);
            }
            function[decoded] = Inst::new(Op::Tag(scalar), &[raw], Type::Val);
            function.blocks[block].insts.push(decoded);
            function.blocks[block].terminator = Terminator::Jump(next);
        }
        Shape::Object(kinds) => {
            let [fits, refuses, never] = [(); 3].map(|()| function.add_block());
            let test = function.split_edge(block, next);
            let narrowed =
                function.values.push(Inst::new(Op::Narrow(kinds), &[decoded], Type::Val));
            function.map_operands(|value| if value == decoded { narrowed } else { value });
            let is_such = function.append(test, Inst::new(Op::Is(kinds), &[decoded], Type::I32));
            function.blocks[test].terminator = Terminator::Branch(is_such, [fits, refuses]);
            function.blocks[fits].insts.push(narrowed);
            function.blocks[fits].terminator = Terminator::Jump(next);
            function.append(refuses, Inst::new(Op::Call(refusal), &[], None));
            function.blocks[refuses].terminator = Terminator::Unwind([never, handler]);
        }
    }
    function.tidy();
    Some(())
}

/// After [`parameter_shape`], for a list whose items, `depth` lists down, have that shape. This only
/// guides `speculate`, so a module that gives that pass no work is left as it is.
pub fn parameter_items(
    module: &mut Module,
    export: FuncId,
    index: usize,
    depth: usize,
    shape: Shape,
) -> Option<()> {
    let list_of = module.runtime_function("guessed_list_of")?;
    let (_, decoded) = decoding(module, export, index)?;
    let function = &mut module.functions[export];
    let (block, narrowed) = function.blocks.iter().find_map(|(block, data)| {
        let is_narrowed = |&it: &Value| it != decoded && function.unnarrowed(it) == decoded;
        Some((block, data.insts.first().copied().filter(is_narrowed)?))
    })?;
    let mut sample = match shape {
        Shape::Scalar(scalar) => function.constant(Type::Val, object::tag(scalar, 0)?),
        // It is as unknown as such items are.
        Shape::Object(Kinds::LIST) => decoded,
        Shape::Object(_) => function.constant(Type::Val, object::NIL),
    };
    for position in 0..depth {
        sample = function.values.push(Inst::new(Op::Call(list_of), &[decoded, sample], Type::Val));
        function.blocks[block].insts.insert(position, sample);
    }
    function[narrowed].args[0] = sample;
    Some(())
}

/// Takes the parameter `index` away from the function behind an export. The constant stands for it.
pub fn parameter_value(module: &mut Module, export: FuncId, index: usize, constant: Op) {
    let decoded = decoding(module, export, index);
    let function = &mut module.functions[export];
    let given = decoded.map_or_else(|| function.param(index), |(_, decoded)| decoded);
    let constant = function.floating(constant, function.type_of(given));
    function.map_operands(|value| if value == given { constant } else { value });
    if let Some((block, _)) = decoded
        && let Terminator::Unwind([next, _]) = function.blocks[block].terminator
    {
        function.blocks[block].insts.pop();
        function.blocks[block].terminator = Terminator::Jump(next);
    }
    function.params.remove(index);
    function.map_ops(|op| match op {
        Op::Param(later) if later as usize > index => Op::Param(later - 1),
        op => op,
    });
    function.tidy();
}

/// The call that reads a parameter from its block of memory.
fn decoding(module: &Module, export: FuncId, index: usize) -> Option<(Block, Value)> {
    let function = &module.functions[export];
    let is_parameter = |&given: &Value| function[given].op == Op::Param(index as u32);
    closing_calls(function, module.runtime_function("value_in")?)
        .find(|&(_, call)| function[call].args.iter().any(is_parameter))
}

/// The calls of `callee` that end a block, as those do that take a value to or from the host.
fn closing_calls(function: &Function, callee: FuncId) -> impl Iterator<Item = (Block, Value)> {
    let last_ones = function.blocks.iter().filter_map(|(at, data)| Some((at, *data.insts.last()?)));
    last_ones.filter(move |&(_, last)| function[last].op == Op::Call(callee))
}

/// For an untyped global that is only ever given values of that shape. A scalar is then held raw.
pub fn global_shape(module: &mut Module, global: GlobalId, shape: Shape) {
    let (held, meaning) = match shape {
        Shape::Scalar(scalar) => (scalar.raw_type(module.pointer()), Op::Tag(scalar)),
        Shape::Object(kinds) => (Type::Val, Op::Narrow(kinds)),
    };
    module.globals[global].ty = held;
    for (_, function) in module.bodies_mut() {
        for block in function.blocks.keys() {
            for value in std::mem::take(&mut function.blocks[block].insts) {
                convert_access(function, block, value, global, (held, meaning));
                function.blocks[block].insts.push(value);
            }
        }
    }
}

/// Appends to `block` what `value` needs before it, if it is an access of `global`.
fn convert_access(
    function: &mut Function,
    block: Block,
    value: Value,
    global: GlobalId,
    (held, meaning): (Type, Op),
) {
    match (function[value].op, meaning) {
        (op @ Op::GlobalGet(read), _) if read == global => {
            let raw = function.append(block, Inst::new(op, &[], held));
            function[value] = Inst::new(meaning, &[raw], Type::Val);
        }
        (Op::GlobalSet(written), Op::Tag(scalar)) if written == global => {
            let untag = Inst::new(Op::Untag(scalar), &function[value].args, held);
            function[value].args[0] = function.append(block, untag);
        }
        _ => {}
    }
}

/// For a global that is only ever given this constant.
pub fn global_value(module: &mut Module, global: GlobalId, constant: Op) {
    let ty = module.globals[global].ty;
    for (_, function) in module.bodies_mut() {
        rewrite(function, |rewriter, value| {
            let is_read = rewriter.function[value].op == Op::GlobalGet(global);
            is_read.then(|| rewriter.function.floating(constant, ty))
        });
        for block in function.blocks.values_mut() {
            block.insts.retain(|&value| function.values[value].op != Op::GlobalSet(global));
        }
    }
}
