//! The table of host functions. An entry never changes once it is released: a new meaning takes a
//! new name, or a new import module.

use std::fmt;

/// The Wasm module from which the functions are imported.
pub const MODULE: &str = "nytrix_v1";

/// The custom section in which a module describes itself, as JSON.
pub const SECTION: &str = "nytrix";

/// The `version` in that section. A host refuses a module with a greater one.
pub const FORMAT_VERSION: u32 = 1;

/// One host function.
#[derive(Debug)]
#[non_exhaustive]
pub struct Import {
    pub name: &'static str,
    pub parameters: &'static [(&'static str, Type)],
    pub result: Option<Type>,
    /// What the host must have granted for a module to import it.
    pub capability: Capability,
    pub doc: &'static str,
}

/// The type of a parameter or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    I32,
    I64,
    /// An offset into the module's memory: an `i32` in Wasm.
    Pointer,
}

/// A group of functions that a host grants or withholds as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Capability {
    /// Always granted: a module needs it to report a panic.
    Core,
    Input,
    Arguments,
    Environment,
    Clock,
    Entropy,
    Terminal,
    Window,
    /// Which files a module then reaches is up to the host. Unless it is told, there are none.
    Files,
}

/// Every function of [`MODULE`].
pub const IMPORTS: &[Import] = &[
    Import {
        name: "write",
        parameters: &[("stream", Type::I32), ("data", Type::Pointer), ("size", Type::I32)],
        result: None,
        capability: Capability::Core,
        doc: "Writes `size` bytes to standard output (stream 1) or standard error (stream 2).",
    },
    Import {
        name: "read",
        parameters: &[("data", Type::Pointer), ("capacity", Type::I32)],
        result: Some(Type::I32),
        capability: Capability::Input,
        doc: "Waits for standard input and reads up to `capacity` bytes. Gives their number, \
              which is 0 at the end.",
    },
    Import {
        name: "exit",
        parameters: &[("status", Type::I32)],
        result: None,
        capability: Capability::Core,
        doc: "Ends the program with `status`. Does not return.",
    },
    Import {
        name: "arg_count",
        parameters: &[],
        result: Some(Type::I32),
        capability: Capability::Arguments,
        doc: "Gives the number of arguments. Argument 0, the program's name, counts.",
    },
    Import {
        name: "arg_read",
        parameters: &[("index", Type::I32), ("data", Type::Pointer), ("capacity", Type::I32)],
        result: Some(Type::I32),
        capability: Capability::Arguments,
        doc: "Copies up to `capacity` bytes of an argument. Gives its whole size, or -1 if there \
              is no such argument.",
    },
    Import {
        name: "env_count",
        parameters: &[],
        result: Some(Type::I32),
        capability: Capability::Environment,
        doc: "Gives the number of environment variables.",
    },
    Import {
        name: "env_read",
        parameters: &[("index", Type::I32), ("data", Type::Pointer), ("capacity", Type::I32)],
        result: Some(Type::I32),
        capability: Capability::Environment,
        doc: "As `arg_read`, for a variable in the form `NAME=value`.",
    },
    Import {
        name: "clock_wall",
        parameters: &[],
        result: Some(Type::I64),
        capability: Capability::Clock,
        doc: "Gives the nanoseconds since the start of 1970, in UTC.",
    },
    Import {
        name: "clock_monotonic",
        parameters: &[],
        result: Some(Type::I64),
        capability: Capability::Clock,
        doc: "Gives the nanoseconds since an arbitrary moment. Never decreases.",
    },
    Import {
        name: "sleep",
        parameters: &[("nanoseconds", Type::I64)],
        result: None,
        capability: Capability::Clock,
        doc: "Waits for at least that long. Returns at once if the time is not positive.",
    },
    Import {
        name: "entropy",
        parameters: &[],
        result: Some(Type::I64),
        capability: Capability::Entropy,
        doc: "Gives 64 unpredictable bits.",
    },
    Import {
        name: "input_ready",
        parameters: &[],
        result: Some(Type::I32),
        capability: Capability::Input,
        doc: "Gives 1 if `read` would return at once, and otherwise 0.",
    },
    Import {
        name: "terminal_size",
        parameters: &[],
        result: Some(Type::I32),
        capability: Capability::Terminal,
        doc: "Gives the terminal's columns times 65536 plus its rows, or 0 if they are not known.",
    },
    Import {
        name: "terminal_mode",
        parameters: &[("raw", Type::I32)],
        result: None,
        capability: Capability::Terminal,
        doc: "With 1, input is no longer echoed or held for a line, and Ctrl-C is a byte. With 0, \
              that is undone.",
    },
    Import {
        name: "terminal_draw",
        parameters: &[("data", Type::Pointer), ("size", Type::I32)],
        result: None,
        capability: Capability::Terminal,
        doc: "Writes a whole frame to standard output. May wait until it has been shown.",
    },
    Import {
        name: "window_open",
        parameters: &[
            ("width", Type::I32),
            ("height", Type::I32),
            ("title", Type::Pointer),
            ("size", Type::I32),
        ],
        result: Some(Type::I32),
        capability: Capability::Window,
        doc: "Opens the one window, and gives 1. A host that cannot draw gives 0.",
    },
    Import {
        name: "window_size",
        parameters: &[],
        result: Some(Type::I32),
        capability: Capability::Window,
        doc: "Gives the window's width times 65536 plus its height, or 0 if none is open.",
    },
    Import {
        name: "window_draw",
        parameters: &[("commands", Type::Pointer), ("size", Type::I32)],
        result: None,
        capability: Capability::Window,
        doc: "Shows a frame, and waits until the display is ready for the next.",
    },
    Import {
        name: "window_event",
        parameters: &[],
        result: Some(Type::I32),
        capability: Capability::Window,
        doc: "Gives the oldest event that it has not given yet, or 0 at once if there is none.",
    },
    Import {
        name: "window_close",
        parameters: &[],
        result: None,
        capability: Capability::Window,
        doc: "Closes the window.",
    },
    Import {
        name: "file_read",
        parameters: &[("path", Type::Pointer), ("path_size", Type::I32)],
        result: Some(Type::I32),
        capability: Capability::Files,
        doc: "Reads a whole file, and holds its bytes for `file_take`. Gives their number, or an \
              error.",
    },
    Import {
        name: "file_list",
        parameters: &[("path", Type::Pointer), ("path_size", Type::I32)],
        result: Some(Type::I32),
        capability: Capability::Files,
        doc: "As `file_read`, for the names in a folder. A zero byte follows each.",
    },
    Import {
        name: "file_take",
        parameters: &[("data", Type::Pointer), ("capacity", Type::I32)],
        result: Some(Type::I32),
        capability: Capability::Files,
        doc: "Copies up to `capacity` of the bytes that are held, and drops them all. Gives the \
              number copied.",
    },
    Import {
        name: "file_write",
        parameters: &[
            ("path", Type::Pointer),
            ("path_size", Type::I32),
            ("data", Type::Pointer),
            ("size", Type::I32),
            ("append", Type::I32),
        ],
        result: Some(Type::I32),
        capability: Capability::Files,
        doc: "Replaces a file's bytes, or with 1 adds to them. May create the file. Gives 0, or \
              an error.",
    },
    Import {
        name: "file_kind",
        parameters: &[("path", Type::Pointer), ("path_size", Type::I32)],
        result: Some(Type::I32),
        capability: Capability::Files,
        doc: "Gives 0 if the path leads nowhere, 1 for a file, 2 for a folder and 3 for anything \
              else; plus 4 if it names a symbolic link.",
    },
    Import {
        name: "file_remove",
        parameters: &[("path", Type::Pointer), ("path_size", Type::I32)],
        result: Some(Type::I32),
        capability: Capability::Files,
        doc: "Removes anything but a folder. Gives 0, or an error.",
    },
    Import {
        name: "file_rename",
        parameters: &[
            ("from", Type::Pointer),
            ("from_size", Type::I32),
            ("to", Type::Pointer),
            ("to_size", Type::I32),
        ],
        result: Some(Type::I32),
        capability: Capability::Files,
        doc: "Moves a file or a folder. Gives 0, or an error.",
    },
];

impl Capability {
    pub const ALL: &[Self] = &[
        Self::Core,
        Self::Input,
        Self::Arguments,
        Self::Environment,
        Self::Clock,
        Self::Entropy,
        Self::Terminal,
        Self::Window,
        Self::Files,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Core => "core",
            Self::Input => "input",
            Self::Arguments => "arguments",
            Self::Environment => "environment",
            Self::Clock => "clock",
            Self::Entropy => "entropy",
            Self::Terminal => "terminal",
            Self::Window => "window",
            Self::Files => "files",
        }
    }
}

impl Type {
    pub fn name(self) -> &'static str {
        match self {
            Self::I32 => "i32",
            Self::I64 => "i64",
            Self::Pointer => "ptr",
        }
    }
}

/// The signature, as in `read(data: ptr, capacity: i32) -> i32`.
impl fmt::Display for Import {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters: Vec<_> =
            self.parameters.iter().map(|(name, ty)| format!("{name}: {}", ty.name())).collect();
        write!(f, "{}({})", self.name, parameters.join(", "))?;
        self.result.map_or(Ok(()), |ty| write!(f, " -> {}", ty.name()))
    }
}
