//! The words of the instructions on registers, with zeros where the operands go.

use crate::machine::Size;

/// Which bit, if any, makes an instruction work on 64 bits and not on 32.
const INTEGER: u32 = 1 << 31;
const FLOAT: u32 = 1 << 22;
const FIXED: u32 = 0;

macro_rules! opcodes {
    ($($name:ident = $word:literal | $wide:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Opcode { $($name,)* }

        impl Opcode {
            #[cfg(test)]
            pub const ALL: &[Opcode] = &[$(Opcode::$name,)*];

            pub fn word(self, size: Size) -> u32 {
                let (word, wide) = match self { $(Opcode::$name => ($word, $wide),)* };
                if size == Size::Bits64 { word | wide } else { word }
            }
        }
    };
}

opcodes! {
    Add = 0x0b00_0000 | INTEGER,
    Adds = 0x2b00_0000 | INTEGER,
    Sub = 0x4b00_0000 | INTEGER,
    Subs = 0x6b00_0000 | INTEGER,
    And = 0x0a00_0000 | INTEGER,
    Ands = 0x6a00_0000 | INTEGER,
    Orr = 0x2a00_0000 | INTEGER,
    Eor = 0x4a00_0000 | INTEGER,
    Mul = 0x1b00_7c00 | INTEGER,
    Madd = 0x1b00_0000 | INTEGER,
    Msub = 0x1b00_8000 | INTEGER,
    Smulh = 0x9b40_7c00 | FIXED,
    Umulh = 0x9bc0_7c00 | FIXED,
    Udiv = 0x1ac0_0800 | INTEGER,
    Sdiv = 0x1ac0_0c00 | INTEGER,
    Lsl = 0x1ac0_2000 | INTEGER,
    Lsr = 0x1ac0_2400 | INTEGER,
    Asr = 0x1ac0_2800 | INTEGER,
    Ror = 0x1ac0_2c00 | INTEGER,
    Rbit = 0x5ac0_0000 | INTEGER,
    Clz = 0x5ac0_1000 | INTEGER,
    Sxtb = 0x9340_1c00 | FIXED,
    Sxth = 0x9340_3c00 | FIXED,
    Sxtw = 0x9340_7c00 | FIXED,
    Csel = 0x1a80_0000 | INTEGER,
    Csinc = 0x1a80_0400 | INTEGER,

    Fadd = 0x1e20_2800 | FLOAT,
    Fsub = 0x1e20_3800 | FLOAT,
    Fmul = 0x1e20_0800 | FLOAT,
    Fdiv = 0x1e20_1800 | FLOAT,
    Fcmp = 0x1e20_2000 | FLOAT,
    Fcsel = 0x1e20_0c00 | FLOAT,
    Fabs = 0x1e20_c000 | FLOAT,
    Fneg = 0x1e21_4000 | FLOAT,
    Fsqrt = 0x1e21_c000 | FLOAT,
    Frintp = 0x1e24_c000 | FLOAT,
    Frintm = 0x1e25_4000 | FLOAT,
    Frintz = 0x1e25_c000 | FLOAT,
    FcvtToDouble = 0x1e22_c000 | FIXED,
    FcvtToSingle = 0x1e62_4000 | FIXED,
    Scvtf = 0x9e22_0000 | FLOAT,
    Ucvtf = 0x9e23_0000 | FLOAT,
    Fcvtzs = 0x9e38_0000 | FLOAT,
    Fcvtzu = 0x9e39_0000 | FLOAT,
    FmovToInteger = 0x9e66_0000 | FIXED,
    FmovToFloat = 0x9e67_0000 | FIXED,

    FaddLanes = 0x4e60_d400 | FIXED,
    FsubLanes = 0x4ee0_d400 | FIXED,
    FmulLanes = 0x6e60_dc00 | FIXED,
    FdivLanes = 0x6e60_fc00 | FIXED,
    FabsLanes = 0x4ee0_f800 | FIXED,
    FnegLanes = 0x6ee0_f800 | FIXED,
    FsqrtLanes = 0x6ee1_f800 | FIXED,
    FrintpLanes = 0x4ee1_8800 | FIXED,
    FrintmLanes = 0x4e61_9800 | FIXED,
    FrintzLanes = 0x4ee1_9800 | FIXED,
    FcmeqLanes = 0x4e60_e400 | FIXED,
    FcmgeLanes = 0x6e60_e400 | FIXED,
    FcmgtLanes = 0x6ee0_e400 | FIXED,
    AddLanes = 0x4ee0_8400 | FIXED,
    SubLanes = 0x6ee0_8400 | FIXED,
    CmeqLanes = 0x6ee0_8c00 | FIXED,
    CmgeLanes = 0x4ee0_3c00 | FIXED,
    CmgtLanes = 0x4ee0_3400 | FIXED,
    SshlLanes = 0x4ee0_4400 | FIXED,
    UshlLanes = 0x6ee0_4400 | FIXED,
    Zip1Lanes = 0x4ec0_3800 | FIXED,
    Zip2Lanes = 0x4ec0_7800 | FIXED,
    DupLanes = 0x4e08_0c00 | FIXED,
    AndBytes = 0x4e20_1c00 | FIXED,
    OrrBytes = 0x4ea0_1c00 | FIXED,
    EorBytes = 0x6e20_1c00 | FIXED,
    MvnBytes = 0x6e20_5800 | FIXED,
    BslBytes = 0x6e60_1c00 | FIXED,
    CntBytes = 0x0e20_5800 | FIXED,
    AddvBytes = 0x0e31_b800 | FIXED,
}
