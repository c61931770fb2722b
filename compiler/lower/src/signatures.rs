//! How each symbol is declared in NYIR: its name, its types and its hints.

use nytrix_base::Target;
use nytrix_nyir::{self as nyir, Hints, Import, Inlining, Module, Type as Raw};
use nytrix_sema::{FunctionId, Role, Type};

use crate::symbols::{Lowerer, Symbol};

impl Lowerer<'_, '_> {
    pub(crate) fn signature(&mut self, symbol: Symbol) -> nyir::Function {
        match symbol {
            Symbol::Entry(_) => {
                let status = (self.target() != Target::Wasm32Wasi).then_some(Raw::I32);
                let has_main = self.target().is_native() && !self.is_library();
                let arguments = has_main.then(|| vec![Raw::I32, self.pointer]);
                nyir::Function::new("<start>".into(), arguments.unwrap_or_default(), status)
            }
            Symbol::Function(function) => self.declaration(function, None),
            Symbol::Default(function, index) => self.declaration(function, Some(index)),
            Symbol::Export(function) | Symbol::Import(function) => {
                let inner = self.declaration(function, None);
                let crossing = |ty| if ty == Raw::Val { self.pointer } else { ty };
                let params = inner.params.into_iter().map(crossing).collect();
                let mut outer = nyir::Function::new(
                    format!("{}.<host>", inner.name).into(),
                    params,
                    inner.result.map(crossing),
                );
                let import = Import {
                    module: Module::HOST.into(),
                    name: self.sema.functions[function].symbol(),
                };
                outer.import = (symbol == Symbol::Import(function)).then_some(import);
                outer
            }
            Symbol::C(symbol) => self.c_declaration(symbol),
            Symbol::Thunk(function) => {
                let name = format!("{}.<value>", self.sema.functions[function].name);
                let mut thunk = nyir::Function::new(
                    name.into(),
                    vec![Raw::Val, Raw::I64, Raw::Val, Raw::Val, Raw::Val],
                    Some(Raw::Val),
                );
                thunk.hints.library = true;
                thunk
            }
            Symbol::Getter(global) => {
                let name = self.sema.globals[global].name.text.clone();
                let ty = self.sema.global_type(global);
                nyir::Function::new(name, Vec::new(), Some(self.raw_type(ty)))
            }
        }
    }

    /// Of a function, or of the default of one of its parameters.
    fn declaration(&mut self, id: FunctionId, default: Option<usize>) -> nyir::Function {
        let (signature, result) = (self.sema.signature(id), self.sema.result_type(id));
        let function = &self.sema.functions[id];
        let prefix = match function.is_library() {
            true if self.sema.is_in_runtime(id) => Module::RUNTIME_PREFIX,
            true => "std:",
            false => "",
        };
        let closure = matches!(function.role, Role::Nested(_)).then_some(Raw::Val);
        let taken = &signature.parameters[..default.unwrap_or(signature.parameters.len())];
        let params = closure
            .into_iter()
            .chain(taken.iter().map(|parameter| self.raw_type(parameter.ty)))
            .collect();
        let mut declared = nyir::Function::new(
            format!("{prefix}{}", function.name).into(),
            params,
            self.raw_result(result),
        );
        declared.hints.library = function.is_library();
        if let Some(index) = default {
            declared.name =
                format!("{}.<{}>", declared.name, signature.parameters[index].name).into();
            declared.result = Some(self.raw_type(signature.parameters[index].ty));
            return declared;
        }
        let cold =
            function.has_attribute("cold") || (function.is_library() && result == Type::Never);
        let inlining = match () {
            () if function.has_attribute("inline") => Inlining::Always,
            () if self.sema.is_formula(id) => Inlining::BySize,
            () if function.has_attribute("noinline") || matches!(function.role, Role::TopLevel) => {
                Inlining::Never
            }
            () => Inlining::BySize,
        };
        declared.hints = Hints { inlining, cold, ..declared.hints };
        declared.hints.library |= matches!(function.role, Role::Extern(_));
        if let Role::Extern(module) = &function.role
            && function.is_library()
            && (module.starts_with("nytrix_")
                || module.starts_with("wasi_")
                || module == "libc"
                || module == Module::ROUTINES)
        {
            let narrow = |ty: Type| {
                if matches!(ty, Type::Int(int) if int.bits <= 32) {
                    Raw::I32
                } else {
                    self.raw_type(ty)
                }
            };
            declared.params = taken.iter().map(|parameter| narrow(parameter.ty)).collect();
            declared.result = declared.result.map(|_| narrow(result));
            declared.import = Some(Import { module: module.clone(), name: function.symbol() });
        }
        declared
    }
}
