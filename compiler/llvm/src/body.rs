//! One function: its blocks, calls and accesses.

use nytrix_base::{Arch, Os};
use nytrix_nyir::{
    Access, Block, Convention, FuncId, Function, Inlining, Op, Terminator, Type, Value,
};

use crate::module::{Unit, constant};
use crate::names::{result_name, type_name};

const INDIRECT_RESULT: &str = "ptr sret(i8)";

pub(crate) struct Body<'u, 'm> {
    pub unit: &'u mut Unit<'m>,
    pub function: &'m Function,
    text: String,
    temporaries: u32,
}

pub(crate) fn define(unit: &mut Unit, id: FuncId) -> String {
    let function = &unit.module.functions[id];
    let mut body = Body { unit, function, text: String::new(), temporaries: 0 };
    body.header(id);
    for (block, data) in function.blocks.iter() {
        body.text += &format!("{block}:\n");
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
        self.text.extend(["  ", &text, "\n"]);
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
        let linkage = if symbol.is_public { "" } else { "internal " };
        let cold = if hints.cold { " cold" } else { "" };
        let is_kept = hints.cold || hints.inlining == Inlining::Never;
        let inlining = if is_kept { " noinline" } else { "" };
        let (result, name) = (result_name(*result, &convention.results), &symbol.name);
        self.text += &format!(
            "\ndefine {linkage}{result} {name}({}){cold}{inlining} #0 {{\n",
            params.join(", ")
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
            Op::GlobalGet(global) => format!("load {ty}, ptr {}", self.unit.global(global)),
            Op::GlobalSet(global) => {
                format!("store {}, ptr {}", self.typed(args[0]), self.unit.global(global))
            }
            Op::MemoryCopy | Op::MemoryFill => self.bulk(inst.op, args),
            Op::StackPointer => {
                let top = self.intrinsic("ptr", "stacksave.p0", &[]);
                format!("ptrtoint ptr {} to i64", self.temporary(top))
            }
            Op::Scratch(_) => format!("ptrtoint ptr %{value}.frame to i64"),
            Op::Call(callee) => {
                let convention = &self.unit.module.functions[callee].convention;
                let name = self.unit.symbol(callee).name.clone();
                match self.call(&name, convention, args, inst.ty) {
                    Some(call) => call,
                    None => return,
                }
            }
            Op::CallIndirect => {
                let code = self.pointer(args[0]);
                self.call(&code, &Convention::default(), &args[1..], inst.ty).unwrap_or_default()
            }
            _ => self.operation(value),
        };
        self.line(if inst.ty.is_some() { format!("%{value} = {text}") } else { text });
    }

    fn pointer(&mut self, address: Value) -> String {
        self.temporary(format!("inttoptr {} to ptr", self.typed(address)))
    }

    fn advanced(&mut self, pointer: &str, bytes: impl std::fmt::Display) -> String {
        self.temporary(format!("getelementptr i8, ptr {pointer}, i64 {bytes}"))
    }

    fn place(&mut self, access: Access, address: &[Value]) -> String {
        let mut pointer = self.pointer(address[0]);
        if access.offset != 0 {
            pointer = self.advanced(&pointer, access.offset);
        }
        let Some(&index) = address.get(1) else { return pointer };
        let bits = access.width.bytes() * 8;
        self.temporary(format!("getelementptr i{bits}, ptr {pointer}, {}", self.typed(index)))
    }

    fn load(&mut self, access: Access, address: &[Value], ty: Type) -> String {
        let (bits, place) = (access.width.bytes() * 8, self.place(access, address));
        if bits == ty.bits() {
            return format!("load {}, ptr {place}, align 1", type_name(ty));
        }
        let narrow = self.temporary(format!("load i{bits}, ptr {place}, align 1"));
        format!("zext i{bits} {narrow} to {}", type_name(ty))
    }

    fn store(&mut self, access: Access, args: &[Value]) -> String {
        let (address, stored) = (&args[..args.len() - 1], args[args.len() - 1]);
        let (bits, mut item) = (access.width.bytes() * 8, self.typed(stored));
        if bits < self.function.type_of(stored).bits() {
            item = format!("i{bits} {}", self.temporary(format!("trunc {item} to i{bits}")));
        }
        format!("store {item}, ptr {}, align 1", self.place(access, address))
    }

    fn bulk(&mut self, op: Op, args: &[Value]) -> String {
        let (name, source) = if op == Op::MemoryCopy {
            ("memmove.p0.p0.i64", ("ptr", self.pointer(args[1])))
        } else {
            (
                "memset.p0.i64",
                ("i8", self.temporary(format!("trunc {} to i8", self.typed(args[1])))),
            )
        };
        let (to, size) = (("ptr", self.pointer(args[0])), ("i64", self.operand(args[2])));
        self.intrinsic("void", name, &[to, source, size, ("i1", "false".to_owned())])
    }

    /// A call of one of LLVM's own functions, with the type and the value of each argument.
    pub fn intrinsic(&mut self, result: &str, name: &str, arguments: &[(&str, String)]) -> String {
        let types: Vec<_> = arguments.iter().map(|(ty, _)| *ty).collect();
        self.unit
            .declarations
            .insert(format!("declare {result} @llvm.{name}({})", types.join(", ")));
        let typed: Vec<_> = arguments.iter().map(|(ty, value)| format!("{ty} {value}")).collect();
        format!("call {result} @llvm.{name}({})", typed.join(", "))
    }

    /// Gives the instruction, unless its results go to memory and all is done.
    fn call(
        &mut self,
        callee: &str,
        convention: &Convention,
        args: &[Value],
        result: Option<Type>,
    ) -> Option<String> {
        let (results, args) = args.split_at(usize::from(!convention.results.is_empty()));
        let mut arguments: Vec<_> = args.iter().map(|&arg| self.typed(arg)).collect();
        if convention.indirect_result {
            arguments[0] = format!("{INDIRECT_RESULT} {}", self.pointer(args[0]));
        }
        let target = self.unit.target;
        let counts_floats = target.arch() == Arch::X86_64 && target.os() != Os::Windows;
        let rest = if convention.variadic && counts_floats { " (...)" } else { "" };
        let ty = result_name(result, &convention.results);
        let call = format!("call {ty}{rest} {callee}({}) nobuiltin", arguments.join(", "));
        let Some(&results) = results.first() else { return Some(call) };
        let (returned, results) = (self.temporary(call), self.pointer(results));
        for (index, &part) in convention.results.iter().enumerate() {
            let item = self.temporary(format!("extractvalue {ty} {returned}, {index}"));
            let place = self.advanced(&results, index * 8);
            self.line(format!("store {} {item}, ptr {place}, align 1", type_name(part)));
        }
        None
    }

    fn terminator(&mut self, block: Block) {
        let text = match self.function.blocks[block].terminator {
            Terminator::Jump(target) => format!("br label %{target}"),
            Terminator::Branch(test, [yes, no]) => {
                format!("br i1 {}, label %{yes}, label %{no}", self.is_set(test))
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

    fn returned(&mut self, result: Value) -> String {
        let registers = &self.function.convention.results;
        if registers.is_empty() {
            return self.typed(result);
        }
        let (ty, results) = (result_name(None, registers), self.pointer(result));
        let mut whole = "poison".to_owned();
        for (index, part) in registers.iter().map(|&part| type_name(part)).enumerate() {
            let place = self.advanced(&results, index * 8);
            let item = self.temporary(format!("load {part}, ptr {place}, align 1"));
            whole = self.temporary(format!("insertvalue {ty} {whole}, {part} {item}, {index}"));
        }
        format!("{ty} {whole}")
    }
}
