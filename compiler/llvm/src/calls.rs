//! Calls and returns: of functions, of LLVM's intrinsics, and of the user's assembly.

use nytrix_base::{Arch, Os};
use nytrix_nyir::{Assembly, Convention, FuncId, Type, Value};

use crate::body::Body;
use crate::names::{quoted, result_name, type_name};

pub(crate) const INDIRECT_RESULT: &str = "ptr sret(i8)";

impl Body<'_, '_> {
    pub fn direct_call(
        &mut self,
        id: FuncId,
        args: &[Value],
        result: Option<Type>,
    ) -> Option<String> {
        let function = &self.unit.module.functions[id];
        let callee = match function.import.as_ref().and_then(Assembly::of) {
            Some(Assembly { template, constraints: Some(listed) }) => assembly(&template, &listed),
            _ => self.unit.symbol(id).name.clone(),
        };
        self.call(&callee, &function.convention, args, result)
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
    pub fn call(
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

    pub fn returned(&mut self, result: Value) -> String {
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

/// What a `call` takes in place of a function.
pub(crate) fn assembly(template: &str, constraints: &str) -> String {
    format!("asm sideeffect {}, {}", quoted(template.as_bytes()), quoted(constraints.as_bytes()))
}
