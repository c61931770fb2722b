//! Every form, with every register in each field, as yaxpeax reads it.

use nytrix_base::Arch;

use super::immediates::Immediate;
use super::inst::{Condition, Fact, Flags, Inst, Operand, Shift};
use super::opcodes::Opcode::{self, *};
use super::{Aarch64, ZERO};
use crate::code::Code;
use crate::encoder_tests::{Judge, float};
use crate::isa::Encode;
use crate::machine::Size::{self, Bits32, Bits64};
use crate::machine::{Address, Callee, Frame, Reg};

const FLAGS: [(Flags, [&str; 2]); 6] = [
    (Flags::Equal, ["eq", "ne"]),
    (Flags::Lower, ["lo", "hs"]),
    (Flags::Negative, ["mi", "pl"]),
    (Flags::LowerOrSame, ["ls", "hi"]),
    (Flags::Less, ["lt", "ge"]),
    (Flags::LessOrEqual, ["le", "gt"]),
];

fn own(inst: Inst) -> impl FnMut(&mut Code) {
    move |code| Aarch64::own(code, &inst)
}

fn x(number: u8) -> Reg {
    Reg::integer(number)
}

/// An opcode's operands. `R` is an integer and `F` a float of the instruction's size, and `#` is
/// the register's number.
fn operands(op: Opcode) -> &'static [&'static str] {
    match op {
        Add | Adds | Sub | Subs | And | Ands | Orr | Eor | Mul | Udiv | Sdiv | Lsl | Lsr | Asr
        | Ror => &["R#"; 3],
        Madd | Msub => &["R#"; 4],
        Smulh | Umulh => &["x#"; 3],
        Rbit | Clz => &["R#"; 2],
        Sxtb | Sxth | Sxtw => &["x#", "w#"],
        Csel | Csinc => &["R#", "R#", "R#, eq"],
        Fcsel => &["F#", "F#", "F#, eq"],
        Fadd | Fsub | Fmul | Fdiv => &["F#"; 3],
        Fcmp | Fabs | Fneg | Fsqrt | Frintp | Frintm | Frintz => &["F#"; 2],
        FcvtToDouble => &["d#", "s#"],
        FcvtToSingle => &["s#", "d#"],
        Scvtf | Ucvtf => &["F#", "x#"],
        Fcvtzs | Fcvtzu => &["x#", "F#"],
        FmovToInteger => &["x#", "d#"],
        FmovToFloat => &["d#", "x#"],
        FabsLanes | FnegLanes | FsqrtLanes | FrintpLanes | FrintmLanes | FrintzLanes => {
            &["v#.2d"; 2]
        }
        DupLanes => &["v#.2d", "x#"],
        AndBytes | OrrBytes | EorBytes | BslBytes => &["v#.16b"; 3],
        MvnBytes => &["v#.16b"; 2],
        CntBytes => &["v#.8b"; 2],
        AddvBytes => &["b#", "v#.8b"],
        _ => &["v#.2d"; 3],
    }
}

#[test]
fn each_opcode_with_each_register() {
    let mut judge = Judge::new(Arch::Aarch64);
    for &op in Opcode::ALL {
        let full = format!("{op:?}");
        let mnemonic = full[..full[1..].find(char::is_uppercase).map_or(full.len(), |end| end + 1)]
            .to_lowercase();
        for (first, (size, r, f)) in (0..31)
            .flat_map(|first| [(Bits32, "w", "s"), (Bits64, "x", "d")].map(|size| (first, size)))
        {
            let numbers = [0, 7, 13, 22].map(|step| (first + step) % 31);
            let spell = |(shape, number): (&&str, u8)| {
                shape.replace('R', r).replace('F', f).replace('#', &number.to_string())
            };
            let spelled: Vec<_> = operands(op).iter().zip(numbers).map(spell).collect();
            let [dst, left, right, total] = numbers.map(x);
            let inst = match spelled.len() {
                2 if op == Fcmp => Inst::CompareFloats { size, left: dst, right: left },
                2 => Inst::Unary { op, size, dst, src: left },
                3 => Inst::Binary { op, size, dst, left, right: Operand::Reg(right) },
                _ => Inst::Accumulate { op, size, dst, left, right, total },
            };
            judge.expect(format!("{mnemonic} {}", spelled.join(", ")), own(inst));
        }
    }
}

fn with_constant(op: Opcode, size: Size, constant: i64) -> Option<Inst> {
    let right = Operand::Immediate(Immediate::of(op, size, constant)?);
    Some(Inst::Binary { op, size, dst: x(1), left: x(2), right })
}

#[test]
fn each_logical_immediate() {
    let mut judge = Judge::new(Arch::Aarch64);
    for (width, ones) in [2, 4, 8, 16, 32, 64]
        .into_iter()
        .flat_map(|width| (1..width).map(move |ones| (width, ones)))
    {
        let run = (0..64).step_by(width).fold(0, |all, start| all | ((1u64 << ones) - 1) << start);
        for bits in (0..width as u32).map(|rotation| run.rotate_left(rotation)) {
            judge.expect(
                format!("eor x1, x2, #{bits:#x}"),
                own(with_constant(Eor, Bits64, bits as i64).unwrap()),
            );
            if width < 64 {
                let narrow = with_constant(And, Bits32, (bits as i32).into()).unwrap();
                judge.expect(format!("and w1, w2, #{:#x}", bits as u32), own(narrow));
            }
        }
    }
    for unfit in [0, -1, 5, 0x1_0000_0003, 0x0f0f_0f0f] {
        assert!(with_constant(Orr, Bits64, unfit).is_none(), "{unfit:#x}");
    }
}

#[test]
fn sums_shifts_and_choices() {
    let mut judge = Judge::new(Arch::Aarch64);
    for op in [Add, Adds, Sub, Subs] {
        for (constant, text) in
            [(1, "0x1"), (0xfff, "0xfff"), (0x1000, "0x1, lsl #12"), (0xfff000, "0xfff, lsl #12")]
        {
            judge.expect(
                format!("{op:?} x1, x2, #{text}").to_lowercase(),
                own(with_constant(op, Bits64, constant).unwrap()),
            );
        }
        assert!(
            [-1, 0x1001, 0x100_0000]
                .iter()
                .all(|&unfit| with_constant(op, Bits64, unfit).is_none())
        );
    }
    for (size, r) in [(Bits32, "w"), (Bits64, "x")] {
        for (op, count) in [Shift::Lsl, Shift::Lsr, Shift::Asr, Shift::Ror]
            .into_iter()
            .flat_map(|op| (1..size.bits()).map(move |count| (op, count)))
        {
            let name = format!("{op:?}").to_lowercase();
            judge.expect(
                format!("{name} {r}1, {r}2, #{count:#x}"),
                own(Inst::Shift { op, size, dst: x(1), src: x(2), count }),
            );
            let shifted = Inst::Binary {
                op: Eor,
                size,
                dst: x(1),
                left: x(2),
                right: Operand::Shifted(x(3), op, count),
            };
            judge.expect(format!("eor {r}1, {r}2, {r}3, {name} #{count}"), own(shifted));
        }
    }
    for (flags, [holds, fails]) in FLAGS {
        judge.expect(
            format!("cset w4, {holds}"),
            own(Inst::Set { flags, is_negated: false, dst: x(4) }),
        );
        judge.expect(
            format!("cset w4, {fails}"),
            own(Inst::Set { flags, is_negated: true, dst: x(4) }),
        );
        judge.expect(
            format!("csel x1, x2, x3, {holds}"),
            own(Inst::Choose { flags, dst: x(1), yes: x(2), no: x(3) }),
        );
        judge.expect(
            format!("fcsel d1, d2, d3, {holds}"),
            own(Inst::Choose { flags, dst: float(1), yes: float(2), no: float(3) }),
        );
    }
}

#[test]
fn constants_and_copies() {
    let mut judge = Judge::new(Arch::Aarch64);
    for (bits, meant) in [
        (0, "mov x3, #0x0"),
        (0x1234_0000, "mov x3, #0x12340000"),
        (-2i64 as u64, "mov x3, #0xfffffffffffffffe"),
        (0x0001_0000_0000_0002, "mov x3, #0x2; movk x3, #0x1, lsl #48"),
        (0xffff_0005_ffff_0006, "mov x3, #0xffffffffffff0006; movk x3, #0x5, lsl #32"),
    ] {
        judge.expect(meant, |code| Aarch64::constant(code, x(3), bits));
    }
    judge.expect("movi v3.2d, #0x0", |code| Aarch64::constant(code, float(3), 0));
    judge.expect("mov x1, x28", |code| Aarch64::copy(code, x(1), x(28)));
    judge.expect("mov v1.16b, v31.16b", |code| Aarch64::copy(code, float(1), float(31)));
    judge.expect("fmov x1, d31", |code| Aarch64::copy(code, x(1), float(31)));
    judge.expect("fmov d1, x28", |code| Aarch64::copy(code, float(1), x(28)));
}

#[test]
fn each_access_at_each_kind_of_address() {
    let mut judge = Judge::new(Arch::Aarch64);
    let integers =
        [(1, "b", "w5"), (2, "h", "w5"), (4, "", "w5"), (8, "", "x5")].map(|it| (x(5), it));
    let floats = [(4, "", "s5"), (8, "", "d5"), (16, "", "q5")].map(|it| (float(5), it));
    for (reg, (bytes, suffix, name)) in integers.into_iter().chain(floats) {
        let (last, log) = (i32::from(bytes) * 0xfff, u8::ilog2(bytes) as u8);
        let mut forms = vec![
            (Address::at(ZERO, 0), "", "r", "[sp]".to_owned()),
            (Address::at(x(9), last), "", "r", format!("[x9, #{last:#x}]")),
            (Address::at(x(9), -256), "", "ur", "[x9, #-0x100]".to_owned()),
            (Address::at(x(9), -257), "sub x16, x9, #0x101; ", "r", "[x16]".to_owned()),
            (
                Address::at(x(9), 0x12345),
                "mov x17, #0x2345; movk x17, #0x1, lsl #16; add x16, x9, x17; ",
                "r",
                "[x16]".to_owned(),
            ),
            (Address::indexed(x(9), x(20), 0), "", "r", "[x9, x20]".to_owned()),
            (
                Address { offset: 16, ..Address::indexed(x(9), x(20), 3) },
                "add x16, x9, x20, lsl #3; ",
                "r",
                "[x16, #0x10]".to_owned(),
            ),
        ];
        if (1..=3).contains(&log) {
            forms.push((
                Address::indexed(x(9), x(20), log),
                "",
                "r",
                format!("[x9, x20, lsl #{log}]"),
            ));
        }
        for (address, before, form, place) in forms {
            judge.expect(format!("{before}ld{form}{suffix} {name}, {place}"), |code| {
                Aarch64::load(code, reg, bytes, address)
            });
            judge.expect(format!("{before}st{form}{suffix} {name}, {place}"), |code| {
                Aarch64::store(code, reg, bytes, address)
            });
        }
    }
}

/// What a branch over so many bytes reads as, without them.
fn branch_over(gap: usize, condition: Condition) -> impl FnMut(&mut Code) {
    move |code| {
        let beyond = code.label();
        Aarch64::branch(code, condition, beyond);
        code.labels[beyond.0] = code.bytes.len() + gap;
    }
}

#[test]
fn branches_are_as_long_as_they_must_be() {
    let mut judge = Judge::new(Arch::Aarch64);
    for (flags, [holds, fails]) in FLAGS {
        let condition = Condition { fact: Fact::Flags(flags), is_negated: false };
        judge.expect(format!("b.{holds} $+0xffffc"), branch_over(0xffff8, condition));
        judge.expect(format!("b.{fails} $+0x8; b $+0x100000"), branch_over(0xffffc, condition));
    }
    let [is_zero, is_clear] = [Fact::IsZero(Bits32, x(7)), Fact::BitIsClear(x(7), 33)]
        .map(|fact| Condition { fact, is_negated: false });
    judge.expect("cbz w7, $+0x14", branch_over(16, is_zero));
    judge.expect("cbnz w7, $+0x14", branch_over(16, !is_zero));
    judge.expect("tbz x7, #0x21, $+0x7ffc", branch_over(0x7ff8, is_clear));
    judge.expect("tbnz x7, #0x21, $+0x8; b $+0x8000", branch_over(0x7ffc, is_clear));
    judge.expect("blr x7; br x8; nop; brk #0x1", |code| {
        Aarch64::call(code, Callee::Reg(x(7)));
        Aarch64::jump_to(code, x(8));
        Aarch64::pad(code, 4);
        Aarch64::trap(code);
    });
}

#[test]
fn a_frame_saves_registers_in_pairs() {
    let saved = vec![x(19), x(20), x(21), float(8), float(9), float(10)];
    let frame = Frame { local_bytes: 32, saved, calls: true, probes: false };
    let mut judge = Judge::new(Arch::Aarch64);
    let prologue = "stp x29, x30, [sp, #-0x10]!; mov x29, sp; stp x19, x20, [sp, #-0x10]!; \
                    str x21, [sp, #-0x10]!; stp d8, d9, [sp, #-0x10]!; str d10, [sp, #-0x10]!; \
                    sub sp, sp, #0x20";
    judge.expect(prologue, |code| Aarch64::enter(code, &frame));
    let epilogue = "add sp, sp, #0x20; ldr d10, [sp], #0x10; ldp d8, d9, [sp], #0x10; \
                    ldr x21, [sp], #0x10; ldp x19, x20, [sp], #0x10; ldp x29, x30, [sp], #0x10; ret";
    judge.expect(epilogue, |code| Aarch64::leave(code, &frame));
}
