//! Loads and stores.

use nytrix_nyir::{Access, Alias, GlobalId, Op, Type, Value};

use crate::body::Body;
use crate::names::type_name;

impl Body<'_, '_> {
    pub fn pointer(&mut self, address: Value) -> String {
        self.temporary(format!("inttoptr {} to ptr", self.typed(address)))
    }

    pub fn advanced(&mut self, pointer: &str, bytes: impl std::fmt::Display) -> String {
        self.temporary(format!("getelementptr i8, ptr {pointer}, i64 {bytes}"))
    }

    /// The pointer of an access, with all that is known about it.
    fn place(&mut self, access: Access, address: &[Value]) -> String {
        let pointer = self.address(access, address);
        let alignment = if access.alias == Alias::RAW { 1 } else { access.width.bytes() };
        let tag = self.unit.metadata.alias_tag(access.alias);
        format!("ptr {pointer}, align {alignment}, !tbaa {tag}")
    }

    fn address(&mut self, access: Access, address: &[Value]) -> String {
        // A pointer that a pass derived may lie outside its object until the offset is added.
        let is_object = self.function.type_of(address[0]) == Type::Val;
        let step = if is_object { "getelementptr inbounds" } else { "getelementptr" };
        let mut pointer = self.pointer(address[0]);
        if access.offset != 0 {
            pointer = self.temporary(format!("{step} i8, ptr {pointer}, i64 {}", access.offset));
        }
        let Some(&index) = address.get(1) else { return pointer };
        let bits = access.width.bytes() * 8;
        self.temporary(format!("{step} i{bits}, ptr {pointer}, {}", self.typed(index)))
    }

    pub fn load(&mut self, access: Access, address: &[Value], ty: Type) -> String {
        let (bits, place) = (access.width.bytes() * 8, self.place(access, address));
        if bits == ty.bits() {
            return format!("load {}, {place}", type_name(ty));
        }
        let narrow = self.temporary(format!("load i{bits}, {place}"));
        format!("zext i{bits} {narrow} to {}", type_name(ty))
    }

    pub fn store(&mut self, access: Access, args: &[Value]) -> String {
        let (address, stored) = (&args[..args.len() - 1], args[args.len() - 1]);
        let (bits, mut item) = (access.width.bytes() * 8, self.typed(stored));
        if bits < self.function.type_of(stored).bits() {
            item = format!("i{bits} {}", self.temporary(format!("trunc {item} to i{bits}")));
        }
        format!("store {item}, {}", self.place(access, address))
    }

    pub fn bulk(&mut self, op: Op, args: &[Value]) -> String {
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

    pub fn global(&mut self, global: GlobalId) -> String {
        let tag = self.unit.metadata.global_tag();
        format!("ptr {}, !tbaa {tag}", self.unit.global(global))
    }
}
