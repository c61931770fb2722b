//! Checks the compiler against the interpreter. The program runs once for real, and then again on
//! the recorded answers for each form of it that is to be checked.

use nytrix::interpreter::Outcome;
use nytrix::{Program, Stage};
use nytrix_host_imports::host::{Module, Recording, System};

use crate::Error;
use crate::interpret::{interpret, interpret_with};

/// How many times the instructions of the unoptimized program a pass may come to need.
const SLOWEST: u64 = 16;

/// Checks the stages that `program` has kept, and then `backend`. Gives the exit status.
pub(crate) fn run(
    program: &Program,
    backend: Option<&Module>,
    system: System,
) -> Result<i32, Error> {
    let stages = program.stages().split_first();
    let (status, recording) = Recording::of(system, |system| match stages {
        Some((lowered, _)) => interpret_with(system, |host| lowered.interpret(host, u64::MAX)),
        None => interpret(program, system),
    });
    if let Some((lowered, optimized)) = stages {
        let fuel = fuel_for(lowered, &recording).saturating_mul(SLOWEST);
        optimized.iter().try_for_each(|stage| check_pass(stage, &recording, fuel))?;
    }
    if let Some(module) = backend {
        let mut refusal = None;
        let verdict = recording.replay(|system| refusal = module.run(system).err());
        if let Some(refusal) = refusal {
            return Err(Error::Failed(format!("cannot run the module: {refusal}")));
        }
        let culprit = "the WebAssembly module differs from the interpreter";
        verdict.map_err(|how| Error::Differs(format!("{culprit}: {how}")))?;
    }
    Ok(status)
}

fn check_pass(stage: &Stage, recording: &Recording, fuel: u64) -> Result<(), Error> {
    let how = match replay(stage, recording, fuel) {
        Some(Ok(())) => return Ok(()),
        Some(Err(how)) => how,
        None => format!("it runs more than {SLOWEST} times as long"),
    };
    Err(Error::Differs(format!("the pass `{}` changes what the program does: {how}", stage.name())))
}

/// At least the number of instructions that `stage` runs.
fn fuel_for(stage: &Stage, recording: &Recording) -> u64 {
    let mut amounts = std::iter::successors(Some(1 << 16), |fuel: &u64| fuel.checked_mul(4));
    amounts.find(|&fuel| replay(stage, recording, fuel).is_some()).unwrap_or(u64::MAX)
}

/// Absent if the fuel runs out.
fn replay(stage: &Stage, recording: &Recording, fuel: u64) -> Option<Result<(), String>> {
    let mut ends = true;
    let verdict = recording.replay(|system| {
        interpret_with(system, |host| {
            let outcome = stage.interpret(host, fuel);
            ends = outcome != Outcome::OutOfFuel;
            outcome
        });
    });
    ends.then_some(verdict)
}
