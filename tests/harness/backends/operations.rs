//! Each operation of NYIR, in each form, gives on the processor what `eval` says it means.

use std::fs;

use nytrix::Target;
use nytrix_nyir::{
    Builder, Condition, FuncId, Function, Module, Op, Terminator, Type, UnaryOp, eval,
};

use super::expression::Expression;
use super::probes::{edge_values, probes};
use super::{Object, runner};
use crate::test::Verdict;

/// Answers each three words of the file, a probe's number and its inputs, with one.
const DRIVER: &str = "#include <stdio.h>
long long probe(long long number, long long a, long long b);
int main(int count, char **arguments) {
    FILE *questions = fopen(arguments[1], \"rb\");
    long long words[3];
    while (fread(words, 8, 3, questions) == 3) {
        long long answer = probe(words[0], words[1], words[2]);
        fwrite(&answer, 8, 1, stdout);
    }
}";

pub fn mean_what_nyir_says(target: Target) -> Verdict {
    let probes = probes();
    let module = module_of(&probes);
    let faults = nytrix_nyir::verify(&module);
    assert!(faults.is_empty(), "{faults:?}");
    let image =
        nytrix_native::compile(&module, target, true).map_err(|error| format!("{error:?}"))?;
    let object = Object::new(target, &image.object(false).map_err(|error| format!("{error:?}"))?);

    let questions = questions(&probes);
    let words = questions.iter().flat_map(|&(number, [a, b], _)| [number as u64, a, b]);
    fs::write(object.beside("questions"), words.flat_map(u64::to_le_bytes).collect::<Vec<_>>())
        .unwrap();
    let output = runner(target, &object.link(Some(DRIVER))?)
        .arg(object.beside("questions"))
        .output()
        .unwrap();
    let (answers, _) = output.stdout.as_chunks();
    for (&(number, inputs, meant), &answer) in questions.iter().zip(answers) {
        let (probe, answer) = (&probes[number].1, u64::from_le_bytes(answer));
        let is_nan = |bits| probe.ty().is_float() && eval::float(probe.ty(), bits).is_nan();
        if answer != meant && !(is_nan(answer) && is_nan(meant)) {
            return Err(format!("{probe:x?}\nof {inputs:x?} gave {answer:x}, and not {meant:x}"));
        }
    }
    let is_complete = answers.len() == questions.len();
    is_complete.then_some(()).ok_or(format!("{} after {} answers", output.status, answers.len()))
}

/// A probe's number, its inputs, and what it must give.
fn questions(probes: &[(Type, Expression)]) -> Vec<(usize, [u64; 2], u64)> {
    let mut questions = Vec::new();
    for (number, (ty, probe)) in probes.iter().enumerate() {
        let values = |input| if probe.reads(input) { edge_values(*ty) } else { vec![0] };
        let seconds = values(1);
        for inputs in values(0).into_iter().flat_map(|a| seconds.iter().map(move |&b| [a, b])) {
            questions.extend(probe.meaning(inputs).map(|[meant, _]| (number, inputs, meant)));
        }
    }
    questions
}

fn builder(name: &str, inputs: usize) -> Builder {
    let mut function = Function::new(name.into(), vec![Type::I64; inputs], Some(Type::I64));
    function.pointer = Type::Ptr64;
    Builder::new(function)
}

fn module_of(probes: &[(Type, Expression)]) -> Module {
    let mut module = Module::default();
    for (number, (_, probe)) in probes.iter().enumerate() {
        let mut builder = builder(&format!("probe{number}"), 2);
        let word = if probe.ty().bits() == 32 { Type::I32 } else { Type::I64 };
        let result = probe
            .clone()
            .unary(UnaryOp::Bitcast, word)
            .unary(UnaryOp::Resize, Type::I64)
            .emit(&mut builder);
        builder.end(Terminator::Return(Some(result)));
        module.functions.push(builder.finish());
    }
    let chooser = chooser(module.functions.keys());
    module.exports.push(("probe".into(), module.functions.push(chooser)));
    // An entry that takes nothing makes the module a library.
    module.entry = module.functions.push(builder("start", 0).finish());
    module
}

/// Its comparisons become a jump table.
fn chooser(probes: impl Iterator<Item = FuncId>) -> Function {
    let mut builder = builder("choose", 3);
    let [number, a, b] = [0, 1, 2].map(|index| builder.function.param(index));
    for probe in probes {
        let is_wanted = builder.compare_to(Condition::Equal, number, probe.as_u32().into());
        let otherwise = builder.branch(is_wanted);
        let result = builder.emit(Op::Call(probe), &[a, b], Type::I64);
        builder.end_then(Terminator::Return(Some(result)), otherwise);
    }
    builder.finish()
}
