//! One function: its header and its blocks.

use nytrix_base::{Arch, Os};
use nytrix_nyir::analysis::{Cfg, cold_blocks};
use nytrix_nyir::{
    Block, BlockData, Convention, FuncId, Function, Inlining, Op, Table, Terminator, Type, Value,
};

use crate::calls::INDIRECT_RESULT;
use crate::lines::{Position, Subprogram};
use crate::module::{Unit, constant};
use crate::names::{result_name, type_name};

pub(crate) struct Body<'u, 'm> {
    pub unit: &'u mut Unit<'m>,
    pub function: &'m Function,
    text: String,
    temporaries: u32,
    cold: Table<Block, bool>,
    subprogram: Option<Subprogram>,
    /// What ends each instruction: its source line, if there is a line table.
    location: String,
}

pub(crate) fn define(unit: &mut Unit, id: FuncId) -> String {
    let functions = &unit.module.functions;
    let function = &functions[id];
    let mut body = Body {
        cold: cold_blocks(function, &Cfg::of(function), |callee| functions[callee].hints.cold),
        subprogram: unit.has_lines.then(|| unit.subprogram(function)).flatten(),
        unit,
        function,
        text: String::new(),
        temporaries: 0,
        location: String::new(),
    };
    body.header(id);
    for (block, data) in function.blocks.iter() {
        body.text += &format!("{block}:\n");
        body.move_to(data.insts.iter().find_map(|&value| function[value].position()));
        if block == Function::ENTRY {
            body.prologue();
        }
        data.insts.iter().for_each(|&value| body.instruction(value));
        body.terminator(block);
    }
    body.text + "}"
}

impl Body<'_, '_> {
    pub fn line(&mut self, text: String) {
        self.text.extend(["  ", &text, &self.location, "\n"]);
    }

    /// An instruction that has no line belongs to that of the one before it.
    fn move_to(&mut self, position: Option<Position>) {
        let Some(subprogram) = &self.subprogram else { return };
        if let Some(position) = position.or(self.location.is_empty().then_some(subprogram.start)) {
            self.location = format!(", !dbg {}", self.unit.location(subprogram, position));
        }
    }

    /// Names the result of an instruction that NYIR has no value for.
    pub fn temporary(&mut self, instruction: String) -> String {
        self.temporaries += 1;
        let name = format!("%t{}", self.temporaries);
        self.line(format!("{name} = {instruction}"));
        name
    }

    pub fn operand(&self, value: Value) -> String {
        let address = |symbol: &str| format!("ptrtoint (ptr {symbol} to i64)");
        match self.function[value].op {
            Op::Param(index) => format!("%p{index}"),
            Op::Const(bits) => constant(self.function.type_of(value), bits),
            Op::Data(data) => address(&self.unit.data(data)),
            Op::Func(function) => address(&self.unit.symbol(function).name),
            _ => format!("%{value}"),
        }
    }

    pub fn typed(&self, value: Value) -> String {
        format!("{} {}", type_name(self.function.type_of(value)), self.operand(value))
    }

    fn header(&mut self, id: FuncId) {
        let Function { params, result, hints, convention, .. } = self.function;
        let parameter = |(index, &ty): (usize, &Type)| match index {
            0 if convention.indirect_result => format!("{INDIRECT_RESULT} %result"),
            _ => format!("{} %p{index}", type_name(ty)),
        };
        let params: Vec<_> = params.iter().enumerate().map(parameter).collect();
        let symbol = self.unit.symbol(id);
        let is_in_dll = self.unit.target.os() == Os::Windows && !self.unit.module.has_main();
        let linkage = match symbol.is_public {
            true if is_in_dll => "dllexport ",
            true => "",
            false => "internal ",
        };
        let described = self.subprogram.as_ref().map(|it| format!(" !dbg {}", it.node));
        let cold = if hints.cold { " cold" } else { "" };
        let is_kept = hints.cold || hints.inlining == Inlining::Never;
        let inlining = if is_kept { " noinline" } else { "" };
        let is_return = |block: &BlockData| matches!(block.terminator, Terminator::Return(_));
        let ending = if self.function.blocks.values().any(is_return) { "" } else { " noreturn" };
        let (result, name) = (result_name(*result, &convention.results), &symbol.name);
        self.text += &format!(
            "\ndefine {linkage}{result} {name}({}){cold}{inlining}{ending} #0{} {{\n",
            params.join(", "),
            described.unwrap_or_default()
        );
    }

    fn prologue(&mut self) {
        if self.function.convention.indirect_result {
            self.line("%p0 = ptrtoint ptr %result to i64".to_owned());
        }
        for value in self.function.insts() {
            if let Op::Scratch(size) = self.function[value].op {
                self.line(format!("%{value}.frame = alloca [{size} x i8], align 16"));
            }
        }
    }

    fn instruction(&mut self, value: Value) {
        self.move_to(self.function[value].position());
        let inst = &self.function[value];
        let (args, ty) = (&inst.args[..], inst.ty.map_or("void", type_name));
        let text = match inst.op {
            Op::Hint(_) => return,
            Op::Phi => {
                let input = |(from, input)| format!("[ {}, %{from} ]", self.operand(input));
                format!("phi {ty} {}", inst.inputs().map(input).collect::<Vec<_>>().join(", "))
            }
            Op::Load(access) => self.load(access, args, self.function.type_of(value)),
            Op::Store(access) | Op::Init(access) => self.store(access, args),
            Op::GlobalGet(global) => format!("load {ty}, {}", self.global(global)),
            Op::GlobalSet(global) => {
                format!("store {}, {}", self.typed(args[0]), self.global(global))
            }
            Op::MemoryCopy | Op::MemoryFill => self.bulk(inst.op, args),
            Op::StackPointer => {
                let name = if self.unit.target.arch() == Arch::X86_64 { "rsp" } else { "sp" };
                let register = self.unit.metadata.node(format!("!{{!\"{name}\"}}"));
                self.intrinsic("i64", "read_register.i64", &[("metadata", register)])
            }
            Op::Scratch(_) => format!("ptrtoint ptr %{value}.frame to i64"),
            Op::Call(callee) => match self.direct_call(callee, args, inst.ty) {
                Some(call) => call,
                None => return,
            },
            Op::CallIndirect => {
                let code = self.pointer(args[0]);
                self.call(&code, &Convention::default(), &args[1..], inst.ty).unwrap_or_default()
            }
            _ => self.operation(value),
        };
        self.line(if inst.ty.is_some() { format!("%{value} = {text}") } else { text });
    }

    fn terminator(&mut self, block: Block) {
        let text = match self.function.blocks[block].terminator {
            Terminator::Jump(target) => format!("br label %{target}"),
            Terminator::Branch(test, [yes, no]) => {
                let branch = format!("br i1 {}, label %{yes}, label %{no}", self.is_set(test));
                match [self.cold[yes], self.cold[no]] {
                    [true, true] | [false, false] => branch,
                    sides => {
                        format!("{branch}, !prof {}", self.unit.metadata.branch_weights(sides))
                    }
                }
            }
            Terminator::Return(None) => "ret void".to_owned(),
            Terminator::Return(Some(result)) => format!("ret {}", self.returned(result)),
            Terminator::Unreachable | Terminator::Unwind(_) | Terminator::Throw => {
                let trap = self.intrinsic("void", "trap", &[]);
                self.line(trap);
                "unreachable".to_owned()
            }
        };
        self.line(text);
    }

    pub fn is_set(&mut self, test: Value) -> String {
        self.temporary(format!("icmp ne {}, zeroinitializer", self.typed(test)))
    }
}
