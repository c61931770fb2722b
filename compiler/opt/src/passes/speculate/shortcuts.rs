//! Derives, from a function of the library, what it does for operands of given kinds. A shortcut
//! calls nothing: where the function would take a slow path, it throws, before it has changed
//! anything. So the meaning of each operation stays in the runtime alone.

use nytrix_nyir::object::Kinds;
use nytrix_nyir::{FuncId, Function, Inlining, Module, Op, Scalar, Table, Terminator, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::passes::{simplify, tags};
use crate::rewrite::Replacements;
use crate::splice::inline_call;
use crate::tailor::{Known, tailor};

const LARGEST_SOURCE: usize = 60;
const DEEPEST: usize = 4;

/// What a function of the library does with the list that it takes first, or with numbers.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    #[default]
    Other,
    Makes,
    /// Gives the list, and says that its items are like the second operand.
    Describes,
    /// Gives the item at the index that it takes second.
    Reads,
    /// Gives some item.
    Takes,
    /// Stores its third operand at the index that it takes second.
    Writes,
    /// Stores its last operand somewhere.
    Adds,
    /// Gives the list, or one with the same items.
    Keeps,
    Measures,
    /// With a float, it takes an int as a float.
    Arithmetic,
    /// With a float, it takes an int as a float if that is exact.
    Orders,
    /// Its second operand is only for an error's message.
    Expects,
}

fn role_of(function: &Function) -> Role {
    let Some(("rt" | "std", name)) = function.name.split_once(':') else { return Role::Other };
    match name {
        "list_new" => Role::Makes,
        "guessed_list_of" => Role::Describes,
        "index_read" | "index_read_or_zero" | "iteration_item" => Role::Reads,
        "list_get" => Role::Reads,
        "list_get_object" => Role::Takes,
        "get" | "_get_item" | "pop" | "_pop_item" | "list_pop" => Role::Takes,
        "index_write" | "list_set" => Role::Writes,
        "list_set_int" | "list_set_float" | "list_set_object" | "append" | "put" => Role::Adds,
        _ if ["list_append", "_append_", "_put_"].iter().any(|start| name.starts_with(start)) => {
            Role::Adds
        }
        "iteration_source" | "list_repeat" | "list_copy" | "list_concat" => Role::Keeps,
        "clone" | "slice" | "sort" | "reverse" => Role::Keeps,
        "length" | "len" | "iteration_len" => Role::Measures,
        "add" | "subtract" | "multiply" | "divide" => Role::Arithmetic,
        "less" | "less_equal" | "greater" | "greater_equal" => Role::Orders,
        "expect_int" | "expect_float" | "expect_f32" => Role::Expects,
        _ => Role::Other,
    }
}

/// The guess for an operand of a call.
#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    /// It is not tagged.
    Raw,
    /// A constant that a float can hold.
    SmallInt,
    Number(Scalar),
    /// With the type in which it stores its items.
    List(Option<Type>),
    Other,
}

/// What becomes of an operand on the way into a shortcut.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Passing {
    AsItIs,
    Untagged(Scalar),
    IntAsFloat,
    Narrowed(Kinds),
}

pub struct Plan {
    pub operands: SmallVec<[Passing; 4]>,
    /// Absent for a call of the program's own function, which only gets its operands narrowed.
    pub shortcut: Option<usize>,
}

pub struct Shortcut {
    pub code: Function,
    /// Set if its result is untagged, where the original's is tagged.
    pub untagged: Option<Scalar>,
    pub writes: bool,
}

pub struct Shortcuts {
    roles: Table<FuncId, Role>,
    spares: FxHashMap<String, FuncId>,
    made: Vec<Shortcut>,
    tried: FxHashMap<(FuncId, SmallVec<[Passing; 4]>), Option<usize>>,
}

impl std::ops::Index<usize> for Shortcuts {
    type Output = Shortcut;
    fn index(&self, index: usize) -> &Shortcut {
        &self.made[index]
    }
}

impl Shortcuts {
    pub fn new(module: &Module) -> Self {
        let name = |id: FuncId| {
            module.functions[id].name.trim_start_matches(Module::RUNTIME_PREFIX).to_owned()
        };
        Self {
            roles: module.functions.iter().map(|(id, function)| (id, role_of(function))).collect(),
            spares: module.spares.iter().map(|&id| (name(id), id)).collect(),
            made: Vec::new(),
            tried: FxHashMap::default(),
        }
    }

    pub fn role(&self, callee: FuncId) -> Role {
        self.roles[callee]
    }

    pub fn result_of(
        &mut self,
        module: &Module,
        callee: FuncId,
        operands: &[Operand],
    ) -> Option<Scalar> {
        module.functions[callee].result.filter(|&ty| ty == Type::Val)?;
        let shortcut = self.plan(module, callee, operands)?.shortcut?;
        self.made[shortcut].untagged
    }

    pub fn plan(&mut self, module: &Module, callee: FuncId, operands: &[Operand]) -> Option<Plan> {
        let mut passings: SmallVec<_> =
            operands.iter().map(|&operand| self.passing(operand)).collect();
        if !module.functions[callee].hints.library {
            for passing in &mut passings {
                *passing = match *passing {
                    Passing::Untagged(scalar) => Passing::Narrowed(scalar.kinds()),
                    _ => Passing::AsItIs,
                };
            }
            let narrows = passings.iter().any(|&passing| passing != Passing::AsItIs);
            return narrows.then_some(Plan { operands: passings, shortcut: None });
        }
        let source = self.source_for(module, callee, operands, &mut passings)?;
        let key = (source, passings.clone());
        if !self.tried.contains_key(&key) {
            let shortcut = derive(module, source, &passings);
            let is_allowed = |it: &Shortcut| source != callee || !it.writes;
            let index = shortcut.filter(is_allowed).map(|shortcut| {
                self.made.push(shortcut);
                self.made.len() - 1
            });
            self.tried.insert(key.clone(), index);
        }
        Some(Plan { operands: passings, shortcut: Some(self.tried[&key]?) })
    }

    /// A program that never tags a float has no function to test for one.
    pub fn can_test_for(&self, scalar: Scalar) -> bool {
        scalar != Scalar::Float || self.spares.contains_key("holds_float")
    }

    fn passing(&self, operand: Operand) -> Passing {
        match operand {
            Operand::Number(scalar) if !self.can_test_for(scalar) => Passing::AsItIs,
            Operand::SmallInt => Passing::Untagged(Scalar::Int),
            Operand::Number(scalar) => Passing::Untagged(scalar),
            Operand::List(_) => Passing::Narrowed(Kinds::LIST),
            Operand::Raw | Operand::Other => Passing::AsItIs,
        }
    }

    /// The function to derive the shortcut from, if the guesses say that its fast path is usual.
    fn source_for(
        &self,
        module: &Module,
        callee: FuncId,
        operands: &[Operand],
        passings: &mut [Passing],
    ) -> Option<FuncId> {
        const INT: Passing = Passing::Untagged(Scalar::Int);
        const FLOAT: Passing = Passing::Untagged(Scalar::Float);
        let is_known = |(operand, passing): (&Operand, &Passing)| {
            *operand == Operand::Raw || matches!(passing, Passing::Untagged(_))
        };
        match (self.roles[callee], operands) {
            (Role::Reads | Role::Writes, &[Operand::List(storage), index, ..]) => {
                let has_index = index == Operand::Raw || passings[1] == INT;
                return self.accessor(storage.filter(|_| has_index)?, passings.get_mut(2));
            }
            (Role::Measures, [Operand::List(_)]) => return Some(callee),
            (Role::Keeps, [Operand::List(_)])
                if module.functions[callee].hints.inlining == Inlining::Always =>
            {
                return Some(callee);
            }
            (Role::Expects, _) if matches!(passings[0], Passing::Untagged(_)) => {
                return Some(callee);
            }
            (role @ (Role::Arithmetic | Role::Orders), _) if passings.contains(&FLOAT) => {
                for (passing, &operand) in passings.iter_mut().zip(operands) {
                    if *passing == INT && (role == Role::Arithmetic || operand == Operand::SmallInt)
                    {
                        *passing = Passing::IntAsFloat;
                    }
                }
                return (!passings.contains(&Passing::AsItIs)).then_some(callee);
            }
            _ => {}
        }
        let has_number = operands.iter().any(|&operand| operand != Operand::Raw);
        (has_number && operands.iter().zip(&*passings).all(is_known)).then_some(callee)
    }

    /// `item` is what is stored, for a write.
    fn accessor(&self, storage: Type, item: Option<&mut Passing>) -> Option<FuncId> {
        let (name, passing) = match storage {
            Type::I64 => ("int", Passing::Untagged(Scalar::Int)),
            Type::F64 => ("float", Passing::Untagged(Scalar::Float)),
            _ => ("value", Passing::AsItIs),
        };
        let name = match item {
            Some(item) => {
                *item = passing;
                format!("guessed_put_{name}")
            }
            None => format!("guessed_{name}_at"),
        };
        self.spares.get(&name).copied()
    }
}

fn derive(module: &Module, source: FuncId, passings: &[Passing]) -> Option<Shortcut> {
    let is_slow = |callee: &Function| callee.hints.cold || callee.hints.inlining == Inlining::Never;
    let can_follow = |callee: &Function| {
        !is_slow(callee)
            && !callee.blocks.is_empty()
            && callee.size() <= LARGEST_SOURCE
            && !callee.has_cycle()
    };
    let original = Some(&module.functions[source]).filter(|original| can_follow(original))?;
    let known = passings.iter().zip(&original.params).map(|pair| match pair {
        (Passing::Untagged(scalar), Type::Val) => Known::Raw(*scalar),
        (Passing::IntAsFloat, _) => Known::Raw(Scalar::Float),
        (Passing::Narrowed(kinds), _) => Known::Kind(*kinds),
        _ => Known::Nothing,
    });
    let mut code = tailor(module, source, &known.collect::<Vec<_>>());
    for _ in 0..DEEPEST {
        simplify(&mut code);
        let mut results = Replacements::default();
        for block in code.blocks.keys() {
            for index in (0..code.blocks[block].insts.len()).rev() {
                let Op::Call(callee) = code[code.blocks[block].insts[index]].op else { continue };
                let (callee, data) = (&module.functions[callee], &mut code.blocks[block]);
                if is_slow(callee) || data.terminator == Terminator::Unreachable {
                    data.insts.clear();
                    data.terminator = Terminator::Throw;
                    break;
                }
                can_follow(callee)
                    .then(|| inline_call(&mut code, block, index, callee, &mut results))?;
            }
        }
        results.apply(&mut code);
        code.tidy();
    }
    tags::run(&mut code);
    simplify(&mut code);
    finish(code)
}

fn finish(mut code: Function) -> Option<Shortcut> {
    let returns = |terminator| matches!(terminator, Terminator::Return(_));
    let exit = code.blocks.keys().find(|&block| returns(code.blocks[block].terminator))?;
    let mut untagged = None;
    if let Terminator::Return(Some(result)) = code.blocks[exit].terminator
        && let Op::Tag(scalar) = code[result].op
    {
        code.blocks[exit].terminator = Terminator::Return(Some(code[result].args[0]));
        (code.result, untagged) = (Some(scalar.raw_type(code.pointer)), Some(scalar));
    }
    let writes = code.insts().any(|value| code[value].op.has_effect());
    let is_plain = !code.catches() && !code.blocks.keys().any(|block| code.calls_in(block));
    is_plain.then_some(Shortcut { code, untagged, writes })
}
