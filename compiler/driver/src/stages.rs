//! The program as each pass left it.

use std::cell::RefCell;

use nytrix_nyir::interpreter::{self, Host, Limits, Outcome};
use nytrix_nyir::{Module, text};
use nytrix_opt::{Observe, finishing_passes};

/// A program as one pass left it, with only what it still needs in order to run.
#[derive(Debug)]
pub struct Stage {
    name: &'static str,
    module: Module,
}

impl Stage {
    /// That of the pass, or `lowering` for the program before any.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// As [`Program::interpret`](crate::Program::interpret), for at most `fuel` instructions.
    pub fn interpret(&self, host: &mut dyn Host, fuel: u64) -> Outcome {
        interpreter::run(&self.module, host, Limits { fuel, ..Limits::default() })
    }
}

#[derive(Default)]
pub(crate) struct Collector(RefCell<Collected>);

#[derive(Default)]
struct Collected {
    stages: Vec<Stage>,
    done: Vec<&'static str>,
    latest_text: String,
}

impl Collector {
    pub(crate) fn add(&self, name: &'static str, module: &Module) {
        let Collected { stages, done, latest_text } = &mut *self.0.borrow_mut();
        done.push(name);
        let text = text::print(module);
        if text == *latest_text {
            return;
        }
        *latest_text = text;
        let mut module = module.clone();
        if nytrix_opt::run(&mut module, &finishing_passes(done), Observe::default()).is_ok() {
            stages.push(Stage { name, module });
        }
    }

    pub(crate) fn into_stages(self) -> Vec<Stage> {
        self.0.into_inner().stages
    }
}
