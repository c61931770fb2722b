//! The functions of `extern "intrinsic"`, which `runtime/source/intrinsics.ny` describes.

use nytrix_nyir::object::{self, Kinds};
use nytrix_nyir::{
    Access, Alias, BinaryOp, Condition, Module, Op, Scalar, Terminator, Type as Raw, UnaryOp,
    Value, Width,
};
use nytrix_sema::{FunctionId, Type};

use super::{Body, Operand};
use crate::Purpose;

/// The intrinsics that are one instruction on their arguments.
fn instruction(name: &str, pointer: Raw) -> Option<Op> {
    let raw = |width, offset| Access { width, offset, alias: Alias::RAW };
    let item = |width| raw(width, object::ITEMS_OFFSET);
    let word = |alias| Access { alias, ..item(Width::Eight) };
    Some(match name {
        "int_at" | "float_at" => Op::Load(word(Alias::NUMBERS)),
        "value_at" => Op::Load(word(Alias::VALUES)),
        "u32_at" => Op::Load(item(Width::Four)),
        "put_int" | "put_float" => Op::Store(word(Alias::NUMBERS)),
        "put_value" => Op::Store(word(Alias::VALUES)),
        "put_u32" => Op::Store(item(Width::Four)),
        "peek_ptr" => Op::Load(raw(Width::of_bits(pointer.bits()), 0)),
        "poke_ptr" => Op::Store(raw(Width::of_bits(pointer.bits()), 0)),
        _ if let Some(bits) = name.strip_prefix("peek") => {
            Op::Load(raw(Width::of_bits(bits.parse().ok()?), 0))
        }
        _ if let Some(bits) = name.strip_prefix("poke") => {
            Op::Store(raw(Width::of_bits(bits.parse().ok()?), 0))
        }
        "address_of" => Op::Address,
        "bits_of" | "value_of" | "float_bits" | "float_from_bits" => Op::Unary(UnaryOp::Bitcast),
        "ptr_to_int" | "int_to_ptr" => Op::Unary(UnaryOp::Resize),
        "leading_zeros" => Op::Unary(UnaryOp::LeadingZeros),
        "trailing_zeros" => Op::Unary(UnaryOp::TrailingZeros),
        "count_ones" => Op::Unary(UnaryOp::CountOnes),
        "float_sqrt" => Op::Unary(UnaryOp::Sqrt),
        "float_abs" => Op::Unary(UnaryOp::Abs),
        "float_floor" => Op::Unary(UnaryOp::Floor),
        "float_ceil" => Op::Unary(UnaryOp::Ceil),
        "float_trunc" => Op::Unary(UnaryOp::Trunc),
        "rotate_left" => Op::Binary(BinaryOp::Rotl),
        "shift_right_unsigned" => Op::Binary(BinaryOp::ShrUnsigned),
        "quotient" | "float_quotient" => Op::Binary(BinaryOp::Div),
        "remainder" => Op::Binary(BinaryOp::Rem),
        "quotient_unsigned" => Op::Binary(BinaryOp::DivUnsigned),
        "remainder_unsigned" => Op::Binary(BinaryOp::RemUnsigned),
        "less_unsigned" => Op::Compare(Condition::LessUnsigned),
        _ => return None,
    })
}

impl Body<'_, '_, '_> {
    /// `OS` and `ARCH` are constants of the library, and so stand where they are used.
    fn answer(&mut self, question: &str) -> Operand {
        if !self.ir.function.hints.library {
            self.lowerer.sema.note_question(question);
        }
        self.string(self.lowerer.sema.settings.target.answer(question))
    }

    pub(super) fn intrinsic(
        &mut self,
        function: FunctionId,
        arguments: &[Value],
        ty: Type,
    ) -> Operand {
        let name = self.lowerer.sema.functions[function].name.clone();
        let value = match (name.as_str(), arguments) {
            (name, _) if let Some(op) = instruction(name, self.lowerer.pointer) => {
                self.ir.emit(op, arguments, self.lowerer.raw_result(ty))
            }
            (name, &[value]) if name.starts_with("as_") => {
                return self.assume(Operand { value, ty: Type::Any }, ty);
            }
            (name, _)
                if let Some(kinds) =
                    name.strip_prefix("is_").and_then(|kind| self.kinds_named(kind)) =>
            {
                self.ir.emit(Op::Is(kinds), arguments, Raw::I32)
            }
            (_, []) if let Some(holds) = self.module_fact(function) => {
                self.ir.constant(Raw::I32, holds.into())
            }
            ("rotate_left_32", &[bits, count]) => {
                let resize = Op::Unary(UnaryOp::Resize);
                let narrow = [bits, count].map(|it| self.ir.emit(resize, &[it], Raw::I32));
                let rotated = self.ir.emit(Op::Binary(BinaryOp::Rotl), &narrow, Raw::I32);
                self.ir.emit(resize, &[rotated], Raw::I64)
            }
            ("target_os", []) => return self.answer("os"),
            ("target_arch", []) => return self.answer("arch"),
            ("call_packed", &[closure, count, list]) => {
                return self.invoke(closure, count, vec![list]);
            }
            ("unwind" | "trap", []) => {
                self.ir.end(if name == "trap" {
                    Terminator::Unreachable
                } else {
                    Terminator::Throw
                });
                return self.zero(ty);
            }
            _ => {
                match self.on_values(&name, arguments).or_else(|| self.on_memory(&name, arguments))
                {
                    Some(value) => value,
                    None => {
                        return self.internal_error(format!(
                            "there is no intrinsic `{name}` for these arguments"
                        ));
                    }
                }
            }
        };
        if self.lowerer.raw_result(ty).is_some() { Operand { value, ty } } else { self.zero(ty) }
    }

    fn kinds_named(&mut self, name: &str) -> Option<Kinds> {
        let ty = match name {
            "ok" => return Some(Kinds::OK),
            "err" => return Some(Kinds::ERR),
            "record" => return Some(Kinds::RECORD),
            "nil" => Type::Nil,
            "bool" => Type::Bool,
            "int" => Type::INT,
            "float" => Type::F64,
            "ptr" => Type::PTR,
            "function" => Type::Function,
            _ => {
                let sema = &self.lowerer.sema;
                sema.type_of(
                    sema.records
                        .iter()
                        .find(|(_, record)| {
                            record.in_runtime && record.name.eq_ignore_ascii_case(name)
                        })?
                        .0,
                )
            }
        };
        self.lowerer.kinds(ty)
    }

    fn on_values(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        Some(match (name, arguments) {
            ("absent", []) => self.ir.constant(Raw::Val, object::ABSENT),
            ("kind_of", &[object]) => self.kind_of(object, Raw::I64),
            ("gc_stress", []) => self.ir.constant(
                Raw::I32,
                (self.lowerer.purpose == Purpose::Program { gc_stress: true }).into(),
            ),
            // The linker decides this test if nothing else makes a float, and folding if something does.
            ("has_floats", []) => {
                let bits = self.ir.constant(Raw::I64, object::tag(Scalar::Float, 0)?);
                let float = self.ir.unary(UnaryOp::Bitcast, bits, Raw::Val);
                self.ir.emit(Op::Is(Kinds::FLOAT), &[float], Raw::I32)
            }
            ("f32_bits", &[float]) => {
                let bits = self.ir.unary(UnaryOp::Bitcast, float, Raw::I32);
                self.ir.unary(UnaryOp::Resize, bits, Raw::I64)
            }
            ("f32_from_bits", &[bits]) => {
                let bits = self.ir.unary(UnaryOp::Resize, bits, Raw::I32);
                self.ir.unary(UnaryOp::Bitcast, bits, Raw::F32)
            }
            ("current_site", []) => self.volatile(Module::SITE, Raw::I64),
            ("set_current_site", &[site]) => self.set_volatile(Module::SITE, site),
            _ => return None,
        })
    }

    fn volatile(&mut self, name: &str, ty: Raw) -> Value {
        let global = self.lowerer.module.volatile_global(name, ty);
        self.ir.emit(Op::GlobalGet(global), &[], ty)
    }

    fn set_volatile(&mut self, name: &str, value: Value) -> Value {
        let global = self.lowerer.module.volatile_global(name, self.ir.function.type_of(value));
        self.ir.emit(Op::GlobalSet(global), &[value], None)
    }

    fn on_memory(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        Some(match (name, arguments) {
            ("pointer_size", []) => self.ir.int((self.lowerer.pointer.bits() / 8).into()),
            ("stack_pointer", []) => self.ir.emit(Op::StackPointer, &[], self.lowerer.pointer),
            ("frame_bytes", &[size]) => {
                self.ir.emit(Op::Scratch(self.constant_size(size)?), &[], self.lowerer.pointer)
            }
            ("stack_limit", []) => self.volatile(Module::STACK_LIMIT, self.lowerer.pointer),
            ("set_stack_limit", &[limit]) => self.set_volatile(Module::STACK_LIMIT, limit),
            ("roots_start", []) => self.volatile(Module::ROOTS_START, self.lowerer.pointer),
            ("roots_end", []) => self.volatile(Module::ROOTS_END, self.lowerer.pointer),
            ("set_roots_end", &[end]) => self.set_volatile(Module::ROOTS_END, end),
            ("heap_start", []) => self.ir.function.floating(Op::HeapStart, self.lowerer.pointer),
            ("reserve", &[size]) => {
                let place = (self.ir.function.name.clone(), self.ir.function.values.len());
                let data = self.lowerer.reserve(place, self.constant_size(size)?);
                self.ir.function.floating(Op::Data(data), self.lowerer.pointer)
            }
            ("memory_end", []) => {
                let pages = self.ir.emit(Op::MemorySize, &[], Raw::I32);
                let (pages, page) = (
                    self.ir.unary(UnaryOp::Resize, pages, Raw::I64),
                    self.ir.int(nytrix_nyir::PAGE_SIZE as i64),
                );
                self.ir.binary(BinaryOp::Mul, pages, page)
            }
            ("grow_memory", &[pages]) => {
                let pages = self.ir.unary(UnaryOp::Resize, pages, Raw::I32);
                let before = self.ir.emit(Op::MemoryGrow, &[pages], Raw::I32);
                self.ir.compare_to(Condition::NotEqual, before, u64::MAX)
            }
            ("copy_memory", &[to, from, size]) => {
                let size = self.ir.unary(UnaryOp::Resize, size, self.lowerer.pointer);
                self.ir.emit(Op::MemoryCopy, &[to, from, size], None)
            }
            ("fill_memory", &[to, byte, size]) => {
                let operands = [
                    to,
                    self.ir.unary(UnaryOp::Resize, byte, Raw::I32),
                    self.ir.unary(UnaryOp::Resize, size, self.lowerer.pointer),
                ];
                self.ir.emit(Op::MemoryFill, &operands, None)
            }
            _ => return None,
        })
    }

    fn constant_size(&self, size: Value) -> Option<u32> {
        let function = &self.ir.function;
        let operand =
            |index: usize| self.constant_size(*function[size].args.get(index)?).map(u64::from);
        let bits = function.as_constant(size).or_else(|| {
            nytrix_nyir::eval::arithmetic(
                function[size].op,
                Raw::I64,
                Raw::I64,
                operand(0)?,
                operand(1)?,
            )
        });
        bits?.try_into().ok()
    }
}
