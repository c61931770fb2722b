//! Registers and the syntax of templates are a backend's business, so the one that takes `asm`
//! checks its texts.

use nytrix_base::Arch;

/// An error is the message of a diagnostic.
pub trait Assembler {
    fn constraints(&self, text: &str, arch: Arch) -> Result<Constraints, String>;

    /// Gives the template as the backend wants it. `place` is where it was written, as `FILE:LINE`.
    fn template(
        &self,
        text: &str,
        operands: usize,
        place: &str,
        arch: Arch,
    ) -> Result<String, String>;
}

pub struct Constraints {
    /// As the backend wants them.
    pub text: String,
    pub has_output: bool,
    /// For each input, whether it must be a constant.
    pub immediates: Vec<bool>,
}
