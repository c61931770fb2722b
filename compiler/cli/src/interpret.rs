//! Runs a program in the NYIR interpreter, on the same system that its module would have.

use nytrix::Program;
use nytrix::interpreter::{Host, Outcome};
use nytrix_host_imports::host::{Ending, System};

/// Gives the exit status.
pub fn interpret(program: &Program, system: System) -> i32 {
    interpret_with(system, |host| program.interpret(host))
}

pub(crate) fn interpret_with(system: System, run: impl FnOnce(&mut dyn Host) -> Outcome) -> i32 {
    let mut host = SystemHost { system, ending: None };
    let outcome = run(&mut host);
    let ending = host.ending.unwrap_or_else(|| match outcome {
        Outcome::Exit(status) => Ending::Exit(status),
        Outcome::StackOverflow => Ending::StackOverflow,
        Outcome::OutOfFuel => Ending::Trap("the interpreter ran out of fuel".to_owned()),
        Outcome::Trap(reason) => Ending::Trap(reason),
    });
    host.system.finish(ending)
}

struct SystemHost {
    system: System,
    /// Why the system stopped the program, which an `Outcome` cannot always say.
    ending: Option<Ending>,
}

impl Host for SystemHost {
    fn call(&mut self, name: &str, arguments: &[u64], memory: &mut [u8]) -> Result<u64, Outcome> {
        self.system.call(name, arguments, memory).map_err(|ending| {
            let outcome = Outcome::Trap(ending.to_string());
            self.ending = Some(ending);
            outcome
        })
    }

    fn memory_limit(&self) -> usize {
        self.system.memory_limit()
    }
}
