//! Where each operand goes, and what else the instructions change.

use std::collections::BTreeSet;
use std::fmt;

use nytrix_base::Arch;

use super::registers;

#[derive(Clone, PartialEq)]
enum Place {
    AnyRegister,
    Register(String),
    Memory,
    Immediate,
    /// An input in the register of the output.
    Output,
}

/// Displays as LLVM reads it.
#[derive(Default)]
pub struct Constraints {
    output: Option<Place>,
    /// Whether the output is written before all inputs are read.
    is_early: bool,
    inputs: Vec<Place>,
    clobbers: BTreeSet<String>,
}

impl Constraints {
    pub fn parse(text: &str, arch: Arch) -> Result<Self, String> {
        let mut parsed = Self::default();
        if !text.trim().is_empty() {
            text.split(',').try_for_each(|constraint| parsed.add(constraint.trim(), arch))?;
        }
        parsed.check_registers(arch)?;
        parsed.clobbers.extend(registers::always_clobbered(arch).iter().map(|&name| name.into()));
        Ok(parsed)
    }

    pub fn has_output(&self) -> bool {
        self.output.is_some()
    }

    /// For each input, whether it must be a constant.
    pub fn immediates(&self) -> Vec<bool> {
        self.inputs.iter().map(|input| *input == Place::Immediate).collect()
    }

    fn add(&mut self, constraint: &str, arch: Arch) -> Result<(), String> {
        if let Some(name) = constraint.strip_prefix('~').and_then(braced) {
            self.clobbers.insert(clobbered(name, arch)?);
        } else if !self.clobbers.is_empty() {
            return Err(format!("the constraint `{constraint}` must come before the clobbers"));
        } else if let Some(code) = constraint.strip_prefix('=') {
            if self.output.is_some() || !self.inputs.is_empty() {
                return Err("`asm` has one output at most, and its constraint is first".to_owned());
            }
            self.is_early = code.starts_with('&');
            let place = place(code.strip_prefix('&').unwrap_or(code), arch)?;
            if !matches!(place, Place::AnyRegister | Place::Register(_)) {
                return Err(format!("an output must be a register, which `{constraint}` is not"));
            }
            self.output = Some(place);
        } else {
            self.inputs.push(place(constraint, arch)?);
        }
        Ok(())
    }

    fn check_registers(&self, arch: Arch) -> Result<(), String> {
        let mut inputs = self.inputs.clone();
        for input in inputs.iter_mut().filter(|input| **input == Place::Output) {
            *input = self.output.clone().ok_or("the constraint `0` needs an output")?;
        }
        let shared = self.inputs.iter().filter(|input| **input == Place::Output).count();
        if shared > 1 {
            return Err("only one input can have the constraint `0`".to_owned());
        }
        let mut taken = self.clobbers.clone();
        let is_apart =
            shared == 0 && (self.is_early || !self.output.iter().all(|it| inputs.contains(it)));
        let mut unnamed = 0;
        for place in inputs.iter().chain(self.output.iter().filter(|_| is_apart)) {
            match place {
                Place::Register(name) if !taken.insert(name.clone()) => {
                    return Err(format!("the constraints use `{name}` twice"));
                }
                Place::AnyRegister => unnamed += 1,
                // Its address is in a register.
                Place::Memory if arch == Arch::Aarch64 => unnamed += 1,
                _ => {}
            }
        }
        let general = registers::general(arch);
        let free = general.iter().filter(|(name, _)| !taken.contains(name)).count();
        if unnamed > free {
            return Err(format!("the constraints need {unnamed} registers, and {free} are free"));
        }
        Ok(())
    }
}

fn braced(text: &str) -> Option<&str> {
    text.strip_prefix('{')?.strip_suffix('}')
}

fn clobbered(name: &str, arch: Arch) -> Result<String, String> {
    if registers::always_clobbered(arch).contains(&name) || registers::is_only_clobbered(arch, name)
    {
        // LLVM knows the link register of aarch64 by one of its names only.
        return Ok(if name == "x30" { "lr" } else { name }.to_owned());
    }
    registers::general_named(arch, name).ok_or_else(|| {
        format!("`{name}` is not a register that `asm` can clobber on {}", arch.name())
    })
}

fn place(code: &str, arch: Arch) -> Result<Place, String> {
    if let Some(name) = braced(code) {
        return registers::general_named(arch, name).map(Place::Register).ok_or_else(|| {
            format!("`{name}` is not a register that can hold an operand on {}", arch.name())
        });
    }
    match code {
        "r" => Ok(Place::AnyRegister),
        "m" => Ok(Place::Memory),
        "i" | "n" => Ok(Place::Immediate),
        "0" => Ok(Place::Output),
        _ => registers::lettered(arch, code).map(Place::Register).ok_or_else(|| {
            format!("unknown constraint `{code}`: use `r`, `m`, `i`, `0` or `{{register}}`")
        }),
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Place::AnyRegister => f.write_str("r"),
            Place::Register(name) => write!(f, "{{{name}}}"),
            Place::Memory => f.write_str("m"),
            Place::Immediate => f.write_str("i"),
            Place::Output => f.write_str("0"),
        }
    }
}

impl fmt::Display for Constraints {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let early = if self.is_early { "&" } else { "" };
        let output = self.output.iter().map(|place| format!("={early}{place}"));
        let inputs = self.inputs.iter().map(Place::to_string);
        let clobbers = self.clobbers.iter().map(|name| format!("~{{{name}}}"));
        f.write_str(&output.chain(inputs).chain(clobbers).collect::<Vec<_>>().join(","))
    }
}
