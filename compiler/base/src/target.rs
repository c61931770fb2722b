//! The facts about a machine that the front end may consult.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// What `--target` and messages call it.
    pub name: &'static str,
    /// What `os()` gives.
    pub os: &'static str,
    /// What `arch()` gives.
    pub arch: &'static str,
}

impl Target {
    pub const WASM32: Target = Target { name: "wasm32", os: "wasm", arch: "wasm32" };
    pub const WASM32_WASI: Target = Target { name: "wasm32-wasi", ..Self::WASM32 };

    /// Whether a program is a WASI command, which has no embedder to call or be called by.
    pub fn is_wasi(self) -> bool {
        self == Self::WASM32_WASI
    }

    /// The value of a platform guard such as `linux`, or `None` if `name` is not one.
    pub fn guard(self, name: &str) -> Option<bool> {
        Some(match name {
            "linux" | "LINUX" | "IS_LINUX" => self.os == "linux",
            "macos" | "mac" | "MACOS" | "IS_MACOS" => self.os == "macos",
            "windows" | "IS_WINDOWS" => self.os == "windows",
            "unix" | "posix" | "UNIX" | "IS_UNIX" => matches!(self.os, "linux" | "macos"),
            "x86_64" | "x64" | "IS_X86_64" => self.arch == "x86_64",
            "x86" | "IS_X86" => self.arch.starts_with("x86"),
            "aarch64" | "arm64" | "IS_AARCH64" => self.arch == "aarch64",
            "arm" | "IS_ARM" => matches!(self.arch, "arm" | "aarch64"),
            "riscv" | "IS_RISCV" => self.arch.starts_with("riscv"),
            "wasm" | "wasm32" => self.arch == "wasm32",
            _ => return None,
        })
    }
}
