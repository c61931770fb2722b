//! Every form, with every register, as iced reads it.

use nytrix_base::Arch;

use super::X86_64;
use super::inst::{Flags, Inst, Shift, Source};
use super::opcodes::Opcode::{self, *};
use crate::code::Code;
use crate::encoder_tests::{Judge, float};
use crate::isa::Encode;
use crate::machine::Size::{self, Bits32, Bits64};
use crate::machine::{Address, Callee, Frame, Index, Reg};

const SIZES: [(Size, u8); 2] = [(Bits32, 4), (Bits64, 8)];
const FLAGS: [(Flags, &str); 12] = [
    (Flags::Below, "b"),
    (Flags::AboveOrEqual, "ae"),
    (Flags::Equal, "e"),
    (Flags::NotEqual, "ne"),
    (Flags::BelowOrEqual, "be"),
    (Flags::Above, "a"),
    (Flags::Unordered, "p"),
    (Flags::Ordered, "np"),
    (Flags::Less, "l"),
    (Flags::GreaterOrEqual, "ge"),
    (Flags::LessOrEqual, "le"),
    (Flags::Greater, "g"),
];

/// 16 bytes stand for a float register.
fn name(number: u8, bytes: u8) -> String {
    let old = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"].get(usize::from(number));
    match (old, bytes) {
        (_, 16) => format!("xmm{number}"),
        (Some(old), 1) => format!("{}l", old.trim_end_matches('x')),
        (Some(old), 2) => old.to_string(),
        (Some(old), 4) => format!("e{old}"),
        (Some(old), _) => format!("r{old}"),
        (None, _) => format!("r{number}{}", ["b", "w", "d", ""][bytes.ilog2() as usize]),
    }
}

fn reg(number: u8, bytes: u8) -> Reg {
    if bytes == 16 { float(number) } else { Reg::integer(number) }
}

fn number(value: i64) -> String {
    let (sign, size) = (if value < 0 { "-" } else { "" }, value.unsigned_abs());
    if size < 10 { format!("{sign}{size}") } else { format!("{sign}{size:#x}") }
}

fn pairs() -> impl Iterator<Item = (u8, u8)> {
    (0..16).flat_map(|first| (0..16).map(move |second| (first, second)))
}

fn own(inst: Inst) -> impl FnMut(&mut Code) {
    move |code| X86_64::own(code, &inst)
}

/// The sizes that an opcode is used at, each with the bytes of its two registers.
fn shapes(op: Opcode) -> &'static [(Size, u8, u8)] {
    match op {
        Add | Or | And | Sub | Xor | Cmp | Test | Imul | Mov => &[(Bits32, 4, 4), (Bits64, 8, 8)],
        Bsf | Bsr | Popcnt => &[(Bits64, 8, 8)],
        Movsxd => &[(Bits64, 8, 4)],
        MovsxByte => &[(Bits64, 8, 1)],
        MovsxWord => &[(Bits64, 8, 2)],
        MovzxByte => &[(Bits32, 4, 1)],
        MovzxWord => &[(Bits32, 4, 2)],
        Cvtsi2ss | Cvtsi2sd => &[(Bits64, 16, 8)],
        Cvttsd2si => &[(Bits64, 8, 16)],
        _ => &[(Bits32, 16, 16)],
    }
}

#[test]
fn each_opcode_on_each_pair_of_registers() {
    let mut judge = Judge::new(Arch::X86_64);
    let variants = [
        ("Byte", ""),
        ("Word", ""),
        ("Down", ", 9"),
        ("Up", ", 0xa"),
        ("Inward", ", 0xb"),
        ("", ""),
    ];
    for &op in Opcode::ALL {
        let full = format!("{op:?}");
        let split = |&(variant, last): &(&str, &'static str)| {
            Some((full.strip_suffix(variant)?.to_lowercase(), last))
        };
        let (mnemonic, last) = variants.iter().find_map(split).unwrap();
        for (&(size, left_bytes, right_bytes), (left, right)) in
            shapes(op).iter().flat_map(|shape| pairs().map(move |pair| (shape, pair)))
        {
            let mut operands = [name(left, left_bytes), name(right, right_bytes)];
            if op == Test {
                operands.reverse();
            }
            let inst = Inst::Unary {
                op,
                size,
                dst: reg(left, left_bytes),
                src: Source::Reg(reg(right, right_bytes)),
            };
            judge.expect(format!("{mnemonic} {}{last}", operands.join(", ")), own(inst));
        }
    }
}

#[test]
fn each_address() {
    let mut judge = Judge::new(Arch::X86_64);
    let offsets = [0, 1, -1, 127, 128, -128, -129, i32::MAX, i32::MIN + 1];
    for ((base, index), offset) in pairs().flat_map(|pair| offsets.map(|offset| (pair, offset))) {
        for shift in 0..4 {
            let mut text = name(base, 8);
            let index = (index != super::RSP).then(|| {
                text +=
                    &format!("+{}{}", name(index, 8), ["", "*2", "*4", "*8"][usize::from(shift)]);
                Index { reg: Reg::integer(index), shift }
            });
            if offset != 0 {
                text += &format!("{}{}", if offset > 0 { "+" } else { "" }, number(offset.into()));
            }
            let address = Address { index, ..Address::at(Reg::integer(base), offset) };
            judge.expect(format!("mov r9, [{text}]"), |code| {
                X86_64::load(code, Reg::integer(9), 8, address)
            });
        }
    }
}

#[test]
fn loads_stores_and_copies() {
    let mut judge = Judge::new(Arch::X86_64);
    for (item, base) in pairs() {
        let (address, place) =
            (Address::at(Reg::integer(base), 8), format!("[{}+8]", name(base, 8)));
        let (integer, xmm) = (Reg::integer(item), name(item, 16));
        for (bytes, width) in [(1, "byte"), (2, "word"), (4, "dword"), (8, "qword")] {
            let load = if bytes < 4 {
                format!("movzx {}, {width} ptr {place}", name(item, 4))
            } else {
                format!("mov {}, {place}", name(item, bytes))
            };
            judge.expect(load, |code| X86_64::load(code, integer, bytes, address));
            judge.expect(format!("mov {place}, {}", name(item, bytes)), |code| {
                X86_64::store(code, integer, bytes, address)
            });
            judge.expect(
                format!("mov {width} ptr {place}, -3"),
                own(Inst::StoreConstant { bytes, address, constant: -3 }),
            );
        }
        for (bytes, mnemonic) in [(4, "movss"), (8, "movsd"), (16, "movups")] {
            judge.expect(format!("{mnemonic} {xmm}, {place}"), |code| {
                X86_64::load(code, float(item), bytes, address)
            });
            judge.expect(format!("{mnemonic} {place}, {xmm}"), |code| {
                X86_64::store(code, float(item), bytes, address)
            });
        }
        for (to, from, mnemonic) in
            [(8, 8, "mov"), (16, 16, "movaps"), (8, 16, "movq"), (16, 8, "movq")]
        {
            let meant = format!("{mnemonic} {}, {}", name(item, to), name(base, from));
            judge.expect(meant, |code| X86_64::copy(code, reg(item, to), reg(base, from)));
        }
        let sum = if item == base {
            format!("add {}, 8", name(item, 8))
        } else {
            format!("lea {}, {place}", name(item, 8))
        };
        judge.expect(sum, |code| X86_64::address_of(code, integer, address));
    }
}

#[test]
fn constants() {
    let mut judge = Judge::new(Arch::X86_64);
    for (item, (size, bytes)) in (0..16).flat_map(|item| SIZES.map(|size| (item, size))) {
        let (dst, own_name) = (Reg::integer(item), name(item, bytes));
        let src = Source::Reg(dst);
        for right in [1, -1, 127, 128, -128, -129, i32::MAX] {
            let text = number(right.into());
            for op in [Add, Or, And, Sub, Xor] {
                let meant = format!("{op:?} {own_name}, {text}").to_lowercase();
                judge.expect(meant, own(Inst::BinaryConstant { op, size, dst, left: dst, right }));
            }
            judge.expect(
                format!("cmp {own_name}, {text}"),
                own(Inst::CompareConstant { op: Cmp, size, left: src, right }),
            );
            let tested = name(item, if (0..128).contains(&right) { 1 } else { bytes });
            judge.expect(
                format!("test {tested}, {text}"),
                own(Inst::CompareConstant { op: Test, size, left: src, right }),
            );
            let product = Inst::MultiplyConstant {
                size,
                dst,
                src: Source::Reg(Reg::integer(15 - item)),
                factor: right,
            };
            judge.expect(
                format!("imul {own_name}, {}, {text}", name(15 - item, bytes)),
                own(product),
            );
        }
        judge.expect(format!("xor {0}, {0}", name(item, 4)), |code| X86_64::constant(code, dst, 0));
        for (value, bytes) in [(77, 4), (-77, 8), (1 << 32, 8), (i64::MIN + 1, 8)] {
            let meant = format!("mov {}, {}", name(item, bytes), number(value));
            judge.expect(meant, |code| X86_64::constant(code, dst, value as u64));
        }
    }
}

#[test]
fn instructions_on_one_register() {
    let mut judge = Judge::new(Arch::X86_64);
    for (item, (size, bytes)) in (0..16).flat_map(|item| SIZES.map(|size| (item, size))) {
        let (it, own_name, whole) = (Reg::integer(item), name(item, bytes), name(item, 8));
        for op in [Shift::Rol, Shift::Shl, Shift::Shr, Shift::Sar] {
            let start = format!("{op:?} {own_name}").to_lowercase();
            judge.expect(
                format!("{start}, cl"),
                own(Inst::Shift { op, size, dst: it, left: it, count: it }),
            );
            judge.expect(
                format!("{start}, 7"),
                own(Inst::ShiftConstant { op, size, dst: it, left: it, count: 7 }),
            );
        }
        for (is_signed, i, extension) in
            [(false, "", "xor edx, edx"), (true, "i", if bytes == 4 { "cdq" } else { "cqo" })]
        {
            let division =
                Inst::Divide { is_signed, size, quotient: it, remainder: it, left: it, right: it };
            judge.expect(format!("{extension}; {i}div {own_name}"), own(division));
            judge.expect(
                format!("{i}mul {whole}"),
                own(Inst::MultiplyWide { is_signed, low: it, high: it, left: it, right: it }),
            );
        }
        for (flags, suffix) in FLAGS {
            let (byte, other) = (name(item, 1), 15 - item);
            judge.expect(
                format!("set{suffix} {byte}; movzx {}, {byte}", name(item, 4)),
                own(Inst::Set { flags, dst: it }),
            );
            let choice = Inst::Choose { flags, dst: it, left: it, right: Reg::integer(other) };
            judge.expect(format!("cmov{suffix} {whole}, {}", name(other, 8)), own(choice));
        }
        judge.expect(format!("call {whole}"), |code| X86_64::call(code, Callee::Reg(it)));
        judge.expect(format!("jmp {whole}"), |code| X86_64::jump_to(code, it));
    }
}

#[test]
fn jumps_are_as_long_as_they_must_be() {
    let judge = Judge::new(Arch::X86_64);
    for ((flags, suffix), (gap, length)) in
        FLAGS.into_iter().flat_map(|flags| [(flags, (127, 2)), (flags, (128, 6))])
    {
        let read = judge.read(|code| {
            let beyond = code.label();
            X86_64::branch(code, flags, beyond);
            X86_64::pad(code, gap);
            code.bind(beyond);
        });
        let (jump, padding) = read.split_once("; ").unwrap();
        assert_eq!(jump, format!("j{suffix} {:#x}", gap + length));
        assert!(
            padding.split("; ").all(|text| text.starts_with("nop") || text == "xchg ax, ax"),
            "{padding}"
        );
    }
}

#[test]
fn a_windows_frame_probes_the_stack_and_saves_floats() {
    let saved = vec![Reg::integer(3), Reg::integer(12), float(6)];
    let frame = Frame { local_bytes: 0x2000, saved, calls: true, probes: true };
    let mut judge = Judge::new(Arch::X86_64);
    let probe = "xor eax, eax; sub rax, 0x1000; cmp dword ptr [rsp+rax], 0; cmp rax, -0x2018; jg 5";
    let prologue =
        format!("push rbx; push r12; {probe}; sub rsp, 0x2018; movups [rsp+0x2000], xmm6");
    judge.expect(prologue, |code| X86_64::enter(code, &frame));
    let epilogue = "movups xmm6, [rsp+0x2000]; add rsp, 0x2018; pop r12; pop rbx; ret; ud2";
    judge.expect(epilogue, |code| {
        X86_64::leave(code, &frame);
        X86_64::trap(code);
    });
}
