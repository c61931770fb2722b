//! Makes a call through a closure direct, if the closure is a constant or is made in the same
//! function. Inlining does this between its sweeps.

use nytrix_nyir::{Alias, FuncId, Function, Module, Op, Value};
use rustc_hash::FxHashMap;

/// The code of the closures that a function names or makes.
pub struct Closures(FxHashMap<Value, FuncId>);

impl Closures {
    pub fn of(function: &Function) -> Self {
        let made = function.insts().filter_map(|value| {
            match (function[value].op, &function[value].args[..]) {
                (Op::Init(_), &[closure, code]) if let Op::Func(code) = function[code].op => {
                    Some((closure, code))
                }
                _ => None,
            }
        });
        Self(made.collect())
    }

    pub fn code_of(&self, function: &Function, module: &Module, closure: Value) -> Option<FuncId> {
        let closure = function.unnarrowed(closure);
        match function[closure].op {
            Op::Data(data) => module.data[data].code,
            _ => self.0.get(&closure).copied(),
        }
    }
}

/// The closure whose code an indirect call runs.
pub fn closure_called_by(function: &Function, call: Value) -> Option<Value> {
    let code = &function
        [*function[call].args.first().filter(|_| function[call].op == Op::CallIndirect)?];
    match (code.op, &code.args[..]) {
        (Op::Load(access), &[closure]) if access.alias == Alias::IMMUTABLE => Some(closure),
        _ => None,
    }
}

/// `code_of` knows the code of some closures. Tells whether any call became direct.
pub fn call_directly(
    function: &mut Function,
    module: &Module,
    code_of: impl Fn(&Function, Value) -> Option<FuncId>,
) -> bool {
    let direct = function.insts().filter_map(|call| {
        let code = code_of(function, closure_called_by(function, call)?)?;
        let callee = &module.functions[code];
        let passed = function[call].args[1..].iter().map(|&arg| function.type_of(arg));
        let suits = passed.eq(callee.params.iter().copied()) && function[call].ty == callee.result;
        suits.then_some((call, code))
    });
    let direct: Vec<_> = direct.collect();
    for &(call, code) in &direct {
        function[call].op = Op::Call(code);
        function[call].args.remove(0);
    }
    !direct.is_empty()
}

pub fn known_callees(function: &mut Function, module: &Module) -> bool {
    if !function.insts().any(|value| function[value].op == Op::CallIndirect) {
        return false;
    }
    let closures = Closures::of(function);
    call_directly(function, module, |function, closure| closures.code_of(function, module, closure))
}
