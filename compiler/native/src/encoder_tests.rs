//! What the tests of the two encoders share. Each says in assembly what it means, and a
//! disassembler that was written elsewhere must read the same from the bytes.

use nytrix_base::Arch;
use regalloc2::{PReg, RegClass};

use crate::code::Code;
use crate::listing::disassemble;
use crate::machine::Reg;

pub fn float(number: u8) -> Reg {
    Reg::Real(PReg::new(number.into(), RegClass::Float))
}

/// Fails when it is dropped, if it has found differences.
pub struct Judge {
    arch: Arch,
    differences: Vec<String>,
}

impl Judge {
    pub fn new(arch: Arch) -> Self {
        Self { arch, differences: Vec::new() }
    }

    /// Instructions are joined by `; `.
    pub fn read(&self, write: impl FnMut(&mut Code)) -> String {
        let code = Code::assemble(write).expect("every jump is within reach");
        let texts: Vec<_> =
            disassemble(self.arch, &code.bytes).into_iter().map(|(_, text)| text).collect();
        texts.join("; ")
    }

    pub fn expect(&mut self, meant: impl AsRef<str>, write: impl FnMut(&mut Code)) {
        let (meant, read) = (meant.as_ref(), self.read(write));
        if meant != read {
            self.differences.push(format!("meant `{meant}`, but it reads `{read}`"));
        }
    }
}

impl Drop for Judge {
    fn drop(&mut self) {
        let step = self.differences.len().div_ceil(40).max(1);
        let some: Vec<_> = self.differences.iter().step_by(step).map(String::as_str).collect();
        assert!(
            some.is_empty() || std::thread::panicking(),
            "{} differ:\n{}",
            self.differences.len(),
            some.join("\n")
        );
    }
}
