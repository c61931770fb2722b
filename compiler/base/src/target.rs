//! The facts about a machine that the front end may consult.

/// What runs the compiled program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// A host that supplies the imports of `nytrix_v1`, as `ny` and the npm package do.
    #[default]
    Wasm32,
    /// Any host of WASI preview 1 commands.
    Wasm32Wasi,
    X86_64Linux,
    Aarch64Linux,
    X86_64Macos,
    Aarch64Macos,
    X86_64Windows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arch {
    Wasm32,
    X86_64,
    Aarch64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    Wasm,
    Linux,
    Macos,
    Windows,
}

impl Arch {
    /// What `arch()` gives.
    pub fn name(self) -> &'static str {
        match self {
            Arch::Wasm32 => "wasm32",
            Arch::X86_64 => "x86_64",
            Arch::Aarch64 => "aarch64",
        }
    }
}

impl Os {
    /// What `os()` gives.
    pub fn name(self) -> &'static str {
        match self {
            Os::Wasm => "wasm",
            Os::Linux => "linux",
            Os::Macos => "macos",
            Os::Windows => "windows",
        }
    }
}

/// The names of a target besides its own and its triple.
const ALIASES: [(&str, Target); 11] = [
    ("wasm32-wasip1", Target::Wasm32Wasi),
    ("x86_64-linux-gnu", Target::X86_64Linux),
    ("x86_64-pc-linux-gnu", Target::X86_64Linux),
    ("aarch64-linux-gnu", Target::Aarch64Linux),
    ("x86_64-apple-macosx", Target::X86_64Macos),
    ("arm64-apple-darwin", Target::Aarch64Macos),
    ("arm64-apple-macosx", Target::Aarch64Macos),
    ("aarch64-apple-macosx", Target::Aarch64Macos),
    ("x86_64-pc-windows-msvc", Target::X86_64Windows),
    ("x86_64-w64-windows-gnu", Target::X86_64Windows),
    ("x86_64-w64-mingw32", Target::X86_64Windows),
];

impl Target {
    pub const ALL: &[Target] = &[
        Target::Wasm32,
        Target::Wasm32Wasi,
        Target::X86_64Linux,
        Target::Aarch64Linux,
        Target::X86_64Macos,
        Target::Aarch64Macos,
        Target::X86_64Windows,
    ];

    /// What `--target` and messages call it.
    pub fn name(self) -> &'static str {
        self.facts().0
    }

    pub fn triple(self) -> &'static str {
        self.facts().1
    }

    /// Takes a name, or one of the usual triples.
    pub fn named(text: &str) -> Option<Target> {
        let own = Self::ALL.iter().find(|target| target.name() == text || target.triple() == text);
        own.or(ALIASES.iter().find(|(alias, _)| *alias == text).map(|(_, target)| target)).copied()
    }

    /// The machine that this compiler runs on, if it has a backend for it.
    pub fn host() -> Option<Target> {
        Self::named(&format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS))
    }

    pub fn is_native(self) -> bool {
        self.arch() != Arch::Wasm32
    }

    #[doc(hidden)]
    pub fn arch(self) -> Arch {
        self.facts().2
    }

    #[doc(hidden)]
    pub fn os(self) -> Os {
        self.facts().3
    }

    fn facts(self) -> (&'static str, &'static str, Arch, Os) {
        use Arch::{Aarch64, Wasm32, X86_64};
        match self {
            Self::Wasm32 => ("wasm32", "wasm32-unknown-unknown", Wasm32, Os::Wasm),
            Self::Wasm32Wasi => ("wasm32-wasi", "wasm32-unknown-wasi", Wasm32, Os::Wasm),
            Self::X86_64Linux => ("x86_64-linux", "x86_64-unknown-linux-gnu", X86_64, Os::Linux),
            Self::Aarch64Linux => {
                ("aarch64-linux", "aarch64-unknown-linux-gnu", Aarch64, Os::Linux)
            }
            Self::X86_64Macos => ("x86_64-macos", "x86_64-apple-darwin", X86_64, Os::Macos),
            Self::Aarch64Macos => ("aarch64-macos", "aarch64-apple-darwin", Aarch64, Os::Macos),
            Self::X86_64Windows => ("x86_64-windows", "x86_64-pc-windows-gnu", X86_64, Os::Windows),
        }
    }

    /// What a program learns by asking for `os`, `arch` or a guard. Any other question, as that
    /// of a C header, has an answer of its own on each target.
    #[doc(hidden)]
    pub fn answer(self, question: &str) -> &'static str {
        match (question, self.guard(question)) {
            ("os", _) => self.os().name(),
            ("arch", _) => self.arch().name(),
            (_, Some(true)) => "true",
            (_, Some(false)) => "false",
            (_, None) => self.name(),
        }
    }

    /// The value of a platform guard such as `linux`, or `None` if `name` is not one.
    #[doc(hidden)]
    pub fn guard(self, name: &str) -> Option<bool> {
        let (os, arch) = (self.os(), self.arch());
        Some(match name {
            "linux" | "LINUX" | "IS_LINUX" => os == Os::Linux,
            "macos" | "mac" | "MACOS" | "IS_MACOS" => os == Os::Macos,
            "windows" | "IS_WINDOWS" => os == Os::Windows,
            "unix" | "posix" | "UNIX" | "IS_UNIX" => matches!(os, Os::Linux | Os::Macos),
            "x86_64" | "x64" | "IS_X86_64" | "x86" | "IS_X86" => arch == Arch::X86_64,
            "aarch64" | "arm64" | "IS_AARCH64" | "arm" | "IS_ARM" => arch == Arch::Aarch64,
            "riscv" | "IS_RISCV" => false,
            "wasm" | "wasm32" => arch == Arch::Wasm32,
            _ => return None,
        })
    }
}
