//! What JavaScript asks for.

use nytrix::{Assumptions, MemoryFiles, OptLevel, Options, Ownership, Target, Value};
use serde::Deserialize;
use serde_bytes::ByteBuf;

use crate::dumps::DumpName;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub entry: String,
    files: Vec<(String, ByteBuf)>,
    target: Option<TargetName>,
    opt_level: Option<Level>,
    strict_types: Option<bool>,
    ownership: Option<OwnershipName>,
    safe_mode: Option<bool>,
    dumps: Option<Vec<DumpName>>,
    source_lines: Option<bool>,
    bindings: Option<Vec<(String, String)>>,
    interruptible: Option<bool>,
}

/// A value comes as its type, a colon and its text.
pub fn assumptions(types: Vec<(String, String)>, values: Vec<(String, String)>) -> Assumptions {
    let mut assumptions = Assumptions::default();
    assumptions.types = types;
    for (name, written) in values {
        let value = match written.split_once(':') {
            Some(("int", text)) => text.parse().map(Value::Int).ok(),
            Some(("f64", text)) => text.parse().map(Value::Float).ok(),
            Some(("bool", text)) => Some(Value::Bool(text == "true")),
            Some(("str", text)) => Some(text.into()),
            _ => None,
        };
        // The compiler says which values can be assumed.
        assumptions.values.push((name, value.unwrap_or(Value::Nil)));
    }
    assumptions
}

impl Request {
    pub fn files(&self) -> MemoryFiles {
        let mut files = MemoryFiles::new();
        for (path, contents) in &self.files {
            files.insert(path, contents.as_slice());
        }
        files
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.target = self.target.map_or(options.target, Target::from);
        options.opt_level = self.opt_level.map_or(options.opt_level, |level| level.0);
        options.safe_mode = self.safe_mode.unwrap_or(false);
        options.strict_types = self.strict_types.unwrap_or(false);
        options.ownership = self.ownership.map_or(Ownership::Off, Ownership::from);
        options.bindings.clone_from(&self.bindings);
        options.interruptible = self.interruptible.unwrap_or(false);
        options.dumps.source_lines = self.source_lines.unwrap_or(false);
        for name in self.dumps.iter().flatten() {
            name.add_to(&mut options.dumps);
        }
        options
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum TargetName {
    Wasm32,
    Wasm32Wasi,
    /// A build for this or the next ends at NYIR, which the playground takes further.
    #[serde(rename = "x86_64-linux")]
    X86_64Linux,
    Aarch64Linux,
}

impl From<TargetName> for Target {
    fn from(name: TargetName) -> Self {
        match name {
            TargetName::Wasm32 => Self::Wasm32,
            TargetName::Wasm32Wasi => Self::Wasm32Wasi,
            TargetName::X86_64Linux => Self::X86_64Linux,
            TargetName::Aarch64Linux => Self::Aarch64Linux,
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "u8")]
struct Level(OptLevel);

impl TryFrom<u8> for Level {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        let levels = [OptLevel::O0, OptLevel::O1, OptLevel::O2, OptLevel::O3];
        levels.get(usize::from(number)).copied().map(Self).ok_or("there is no such level")
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum OwnershipName {
    Off,
    Warn,
    Deny,
}

impl From<OwnershipName> for Ownership {
    fn from(name: OwnershipName) -> Self {
        match name {
            OwnershipName::Off => Self::Off,
            OwnershipName::Warn => Self::Warn,
            OwnershipName::Deny => Self::Deny,
        }
    }
}
