//! Lets sema ask the LLVM route about the texts of an `asm`.

use nytrix_base::Arch;
use nytrix_sema::{Assembler, Constraints};

pub(crate) struct Llvm;

impl Assembler for Llvm {
    fn constraints(&self, text: &str, arch: Arch) -> Result<Constraints, String> {
        let parsed = nytrix_llvm::Constraints::parse(text, arch)?;
        Ok(Constraints {
            text: parsed.to_string(),
            has_output: parsed.has_output(),
            immediates: parsed.immediates(),
        })
    }

    fn template(
        &self,
        text: &str,
        operands: usize,
        place: &str,
        arch: Arch,
    ) -> Result<String, String> {
        nytrix_llvm::prepare_template(text, operands, place, arch)
    }
}
