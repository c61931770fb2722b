//! Works out what a checked program prints, from `docs/language` and with no part of the compiler.

mod containers;
mod expressions;
pub mod numbers;
mod statements;
pub mod value;

use std::mem;

use self::value::Value;
use super::tree::{Kind, Label, Name, Program};
use super::types::Type;

/// One is used for each expression, and for each item that is made or printed.
const FUEL: usize = 60_000;
const DEEPEST_CALL: usize = 400;

#[derive(Clone, Debug, PartialEq)]
pub struct Expected {
    pub output: String,
    pub ends_in_panic: bool,
}

/// Fails for a program that runs too long, or does something that has no one meaning.
pub fn evaluate(program: &Program) -> Result<Expected, &'static str> {
    let variables = vec![Value::Nil; program.names];
    let mut machine = Machine {
        globals: variables.clone(),
        locals: variables,
        output: String::new(),
        fuel: FUEL,
        results: Vec::new(),
    };
    match machine.run(program) {
        Err(Stop::Refused(why)) => Err(why),
        outcome => Ok(Expected { output: machine.output, ends_in_panic: outcome.is_err() }),
    }
}

/// Why evaluation does not go on to the next thing.
#[derive(Clone)]
pub enum Stop<'p> {
    Break,
    Continue,
    Goto(Label),
    Return(Value<'p>),
    Panic(Value<'p>),
    Refused(&'static str),
}

pub type Outcome<'p, T = Value<'p>> = Result<T, Stop<'p>>;

/// One of the language's own panics, as the prelude's `reason` shows it.
fn fault<'p>() -> Stop<'p> {
    Stop::Panic(Value::Str("fault".into()))
}

struct Machine<'p> {
    /// Both by the number of the name.
    globals: Vec<Value<'p>>,
    locals: Vec<Value<'p>>,
    output: String,
    fuel: usize,
    /// The declared result of each function that is running.
    results: Vec<Option<Type>>,
}

impl<'p> Machine<'p> {
    fn run(&mut self, program: &'p Program) -> Outcome<'p> {
        if let Err(stop) = self.block(&program.top) {
            let is_panic = matches!(stop, Stop::Panic(_));
            return Err(if is_panic { Stop::Refused("a panic before the entry") } else { stop });
        }
        let Some(Kind::Function(entry)) = program.top.last().map(|statement| &statement.kind)
        else {
            unreachable!("the program was checked")
        };
        let entry = self.variable(entry.name).clone();
        self.call(entry, Vec::new())
    }

    fn spend(&mut self, fuel: usize) -> Outcome<'p, ()> {
        self.fuel = self.fuel.checked_sub(fuel).ok_or(Stop::Refused("a long run"))?;
        Ok(())
    }

    fn variable(&mut self, name: Name) -> &mut Value<'p> {
        if name.is_global { &mut self.globals[name.number] } else { &mut self.locals[name.number] }
    }

    fn call(&mut self, callee: Value<'p>, arguments: Vec<Value<'p>>) -> Outcome<'p> {
        let Value::Function(function) = callee else { return Err(fault()) };
        let signature = function.signature;
        if arguments.len() != signature.parameters.len() || self.results.len() == DEEPEST_CALL {
            return Err(Stop::Refused("a call with other arguments, or a deep one"));
        }
        let captured = function.captured.as_ref().map(|it| it.try_borrow_mut()).transpose();
        let mut captured = captured.map_err(|_| Stop::Refused("a closure that calls itself"))?;
        let mut fresh = vec![Value::Nil; self.locals.len()];
        let frame = captured.as_deref_mut().unwrap_or(&mut fresh);
        for (parameter, argument) in signature.parameters.iter().zip(arguments) {
            frame[parameter.name.number] = as_declared(argument, parameter.declared)?;
        }
        self.results.push(signature.result);
        mem::swap(&mut self.locals, frame);
        let outcome = self.block(function.body);
        mem::swap(&mut self.locals, frame);
        self.results.pop();
        match outcome.expect_err("a body ends with a return") {
            Stop::Return(value) => Ok(value),
            stop => Err(stop),
        }
    }
}

fn as_declared(value: Value<'_>, declared: Option<Type>) -> Outcome<'_> {
    numbers::convert(value, declared.unwrap_or(Type::Any))
}
