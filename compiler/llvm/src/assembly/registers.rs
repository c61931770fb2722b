//! The registers that a constraint may name.

use nytrix_base::Arch;

/// In 64 bits and in 32.
const X86_64_NAMED: [(&str, &str); 6] = [
    ("rax", "eax"),
    ("rbx", "ebx"),
    ("rcx", "ecx"),
    ("rdx", "edx"),
    ("rsi", "esi"),
    ("rdi", "edi"),
];

/// The stack and frame pointers are in neither, nor the registers that the systems of aarch64
/// and its calls keep for themselves.
pub(super) fn general(arch: Arch) -> Vec<(String, String)> {
    if arch == Arch::Aarch64 {
        let numbers = (0..=28).filter(|&number| number != 18);
        return numbers.map(|number| (format!("x{number}"), format!("w{number}"))).collect();
    }
    let named = X86_64_NAMED.map(|(whole, half)| (whole.to_owned(), half.to_owned()));
    let numbered = (8..=15).map(|number| (format!("r{number}"), format!("r{number}d")));
    named.into_iter().chain(numbered).collect()
}

/// The 64-bit name of a general register.
pub(super) fn general_named(arch: Arch, name: &str) -> Option<String> {
    let is_called = |(whole, half): &(String, String)| whole == name || half == name;
    general(arch).into_iter().find(is_called).map(|(whole, _)| whole)
}

/// The register that one of GCC's letters stands for.
pub(super) fn lettered(arch: Arch, letter: &str) -> Option<String> {
    let position = ["a", "b", "c", "d", "S", "D"].iter().position(|known| *known == letter)?;
    (arch == Arch::X86_64).then(|| X86_64_NAMED[position].0.to_owned())
}

/// Whether this is a register that can be clobbered, but cannot hold an operand.
pub(super) fn is_only_clobbered(arch: Arch, name: &str) -> bool {
    let is_in = |prefix: &str, count: u8| (0..count).any(|at| name == format!("{prefix}{at}"));
    match arch {
        Arch::Aarch64 => matches!(name, "lr" | "x30") || is_in("v", 32) || is_in("d", 32),
        _ => is_in("xmm", 16) || is_in("ymm", 16),
    }
}

/// What every `asm` is taken to change.
pub(super) fn always_clobbered(arch: Arch) -> &'static [&'static str] {
    match arch {
        Arch::Aarch64 => &["memory", "cc"],
        _ => &["memory", "cc", "dirflag", "fpsr", "flags"],
    }
}
