use rustc_hash::FxHashMap;

use crate::object::Kinds;
use crate::{
    Access, Alias, BinaryOp, Block, Condition, Data, DataId, FuncId, Function, Global, GlobalId,
    Hint, Import, Inlining, Inst, Module, Op, Scalar, Site, Slot, SourceLine, Terminator, Type,
    UnaryOp, Value, Width, eval,
};

/// Reads what [`print`](super::print) writes. It does not verify: malformed IR must be writable.
pub fn parse(text: &str) -> Result<Module, String> {
    parse_with_files(text, Vec::new())
}

/// As [`parse`], where the first source files have the numbers that sites give them.
pub fn parse_with_files(text: &str, traced_files: Vec<String>) -> Result<Module, String> {
    let lines: Vec<Vec<&str>> = text.lines().map(words).collect();
    let names = |keyword: &str, suffix: &str| -> FxHashMap<&str, u32> {
        let declared = lines.iter().filter(|line| line.first() == Some(&keyword));
        declared.filter_map(|line| line.get(1)?.strip_suffix(suffix)).zip(0..).collect()
    };
    let mut parser = Parser {
        module: Module { traced_files, ..Module::default() },
        functions: names("fn", ""),
        globals: names("global", ":"),
        function: Function::default(),
        is_in_body: false,
        values: FxHashMap::default(),
        source_line: SourceLine::NONE,
    };
    for (number, (line, whole)) in lines.iter().zip(text.lines()).enumerate() {
        parser.source_line = parser.source_line_in(whole).unwrap_or_default();
        parser
            .line(line)
            .ok_or_else(|| format!("line {}: cannot read `{}`", number + 1, line.join(" ")))?;
    }
    if parser.is_in_body {
        return Err(format!("@{} has no closing brace", parser.function.name));
    }
    Ok(parser.module)
}

/// Commas, `=` and parentheses only help the eye, and `;` starts a comment.
fn words(line: &str) -> Vec<&str> {
    let code = line.split(';').next().unwrap_or("");
    code.split([' ', '\t', '\r', ',', '=', '(', ')']).filter(|word| !word.is_empty()).collect()
}

fn number(word: &str) -> Option<u64> {
    match word.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16).ok(),
        None => word.parse::<i128>().ok().map(|value| value as u64),
    }
}

fn numbered(word: &str, prefix: char) -> Option<u32> {
    word.strip_prefix(prefix)?.parse().ok().filter(|&index| index < 1 << 24)
}

fn block(word: &str) -> Option<Block> {
    numbered(word, 'b').map(Block::from_u32)
}

struct Parser<'a> {
    module: Module,
    functions: FxHashMap<&'a str, u32>,
    globals: FxHashMap<&'a str, u32>,
    function: Function,
    is_in_body: bool,
    values: FxHashMap<u32, Value>,
    /// Of the instruction being read.
    source_line: SourceLine,
}

impl Parser<'_> {
    /// Reads a comment of the form `; FILE:LINE` after some code.
    fn source_line_in(&mut self, text: &str) -> Option<SourceLine> {
        let (_, comment) = text.trim_start().split_once(" ; ")?;
        let (name, line) = comment.rsplit_once(':')?;
        let line = line.parse().ok()?;
        let files = &mut self.module.traced_files;
        let file = files.iter().position(|file| file == name).unwrap_or_else(|| {
            files.push(name.to_owned());
            files.len() - 1
        });
        Some(SourceLine::of(Site::new(file, line, 0)))
    }

    fn line(&mut self, words: &[&str]) -> Option<()> {
        match *words {
            [] => {}
            ["entry", name] => self.module.entry = self.function_named(name)?,
            ["export", name, function] => {
                self.module.exports.push((name.into(), self.function_named(function)?))
            }
            ["global", name, ty, initial, ref flags @ ..] => {
                let name = name.strip_prefix('@')?.strip_suffix(':')?.into();
                let (ty, initial) = (Type::named(ty)?, number(initial)?);
                self.module.globals.push(Global {
                    name,
                    ty,
                    initial,
                    volatile: flags == ["volatile"],
                });
            }
            ["data", _, size, hex, ref code @ ..] => {
                let pairs = hex.strip_prefix('x')?.as_bytes().chunks(2);
                let bytes =
                    pairs.map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok());
                let code = code.first().and_then(|name| self.function_named(name));
                self.module.data.push(Data {
                    bytes: bytes.collect::<Option<_>>()?,
                    size: size.parse().ok()?,
                    code,
                });
            }
            ["fn", name, ref rest @ ..] if !self.is_in_body => self.header(name, rest)?,
            _ if !self.is_in_body => return None,
            ["}"] => self.finish_function(),
            ["slot", _, ty] => _ = self.function.slots.push(Type::named(ty)?),
            [label] if label.ends_with(':') => {
                (block(label.strip_suffix(':')?)? == self.function.add_block()).then_some(())?;
            }
            [result, ty, ref rest @ ..] if result.ends_with(':') => {
                let value = self.operand(result.strip_suffix(':')?)?;
                self.function[value] = self.inst(rest, Some(Type::named(ty)?))?;
                self.function.blocks.last_mut()?.1.insts.push(value);
            }
            _ => match self.terminator(words) {
                Some(terminator) => self.function.blocks.last_mut()?.1.terminator = terminator,
                None => {
                    let inst = self.inst(words, None)?;
                    self.function.append(self.function.blocks.last()?.0, inst);
                }
            },
        }
        Some(())
    }

    fn function_named(&self, name: &str) -> Option<FuncId> {
        self.functions.get(name).copied().map(FuncId::from_u32)
    }

    fn header(&mut self, name: &str, words: &[&str]) -> Option<()> {
        let function = &mut self.function;
        function.name = name.strip_prefix('@')?.into();
        let mut words = words.iter().copied();
        while let Some(word) = words.next() {
            match word {
                "->" => function.result = Some(Type::named(words.next()?)?),
                "inline" => function.hints.inlining = Inlining::Always,
                "noinline" => function.hints.inlining = Inlining::Never,
                "cold" => function.hints.cold = true,
                "library" => function.hints.library = true,
                "wide" => function.pointer = Type::Ptr64,
                "variadic" => function.convention.variadic = true,
                "indirect_result" => function.convention.indirect_result = true,
                "result" => function.convention.results.push(Type::named(words.next()?)?),
                "import" => {
                    function.import =
                        Some(Import { module: words.next()?.into(), name: words.next()?.into() })
                }
                "{" => {
                    self.is_in_body = true;
                    return Some(());
                }
                ty => function.params.push(Type::named(ty)?),
            }
        }
        self.finish_function();
        Some(())
    }

    fn finish_function(&mut self) {
        self.module.functions.push(std::mem::take(&mut self.function));
        self.values.clear();
        self.is_in_body = false;
    }

    fn terminator(&mut self, words: &[&str]) -> Option<Terminator> {
        Some(match *words {
            ["jump", target] => Terminator::Jump(block(target)?),
            ["branch", test, yes, no] => {
                Terminator::Branch(self.operand(test)?, [block(yes)?, block(no)?])
            }
            ["unwind", normal, handler] => Terminator::Unwind([block(normal)?, block(handler)?]),
            ["return"] => Terminator::Return(None),
            ["return", value] => Terminator::Return(Some(self.operand(value)?)),
            ["throw"] => Terminator::Throw,
            ["unreachable"] => Terminator::Unreachable,
            _ => return None,
        })
    }

    fn inst(&mut self, words: &[&str], ty: Option<Type>) -> Option<Inst> {
        let global = |name| self.globals.get(name).copied().map(GlobalId::from_u32);
        let slot = |name| numbered(name, 's').map(Slot::from_u32);
        let (op, operands) = match *words {
            ["call", name, ref rest @ ..] => (Op::Call(self.function_named(name)?), rest),
            ["get", name, ref rest @ ..] => {
                (global(name).map(Op::GlobalGet).or(slot(name).map(Op::SlotGet))?, rest)
            }
            ["set", name, ref rest @ ..] => {
                (global(name).map(Op::GlobalSet).or(slot(name).map(Op::SlotSet))?, rest)
            }
            [mnemonic, ref rest @ ..] => (operation(mnemonic)?, rest),
            [] => return None,
        };
        let mut inst = Inst { line: self.source_line, ..Inst::new(op, &[], ty) };
        for word in operands {
            match (block(word), word.strip_prefix('!')) {
                (Some(from), _) => inst.from.push(from),
                (_, Some(site)) => inst.site = Site(number(site)?),
                _ => inst.args.push(self.operand(word)?),
            }
        }
        Some(inst)
    }

    fn operand(&mut self, word: &str) -> Option<Value> {
        if let Some(number) = numbered(word, 'v') {
            // A use may come before its definition, which then fills the entry in.
            let undefined = || self.function.values.push(Inst::new(Op::Phi, &[], None));
            return Some(*self.values.entry(number).or_insert_with(undefined));
        }
        if let Some(index) = numbered(word, 'p') {
            return ((index as usize) < self.function.params.len())
                .then(|| self.function.param(index as usize));
        }
        let (text, ty) = word.rsplit_once(':')?;
        let ty = Type::named(ty)?;
        let op = match (text, numbered(text, 'd')) {
            ("heap_start", _) => Op::HeapStart,
            (_, Some(data)) => Op::Data(DataId::from_u32(data)),
            _ if text.starts_with('@') => Op::Func(self.function_named(text)?),
            _ if ty.is_float() && !text.starts_with("0x") => {
                Op::Const(eval::float_bits(ty, text.parse().ok()?))
            }
            _ => Op::Const(number(text)? & ty.mask()),
        };
        Some(self.function.floating(op, ty))
    }
}

fn operation(mnemonic: &str) -> Option<Op> {
    let kinds = |first: &str, last: &str| {
        let (first, last) = (first.parse().ok()?, last.parse().ok()?);
        (first <= last).then_some(Kinds { first, last })
    };
    let access = |width, offset: &str, class: &str| {
        let alias = Alias(class.parse().ok().filter(|&class| usize::from(class) < Alias::COUNT)?);
        Some(Access { width: Width::named(width)?, offset: offset.parse().ok()?, alias })
    };
    Some(match mnemonic.split('.').collect::<Vec<_>>()[..] {
        ["phi"] => Op::Phi,
        ["select"] => Op::Select,
        ["pair"] => Op::Pair,
        ["lane", lane] => Op::Lane(lane.parse().ok()?),
        ["hint", hint] => Op::Hint(Hint::named(hint)?),
        ["address"] => Op::Address,
        ["memory_copy"] => Op::MemoryCopy,
        ["memory_fill"] => Op::MemoryFill,
        ["stack_pointer"] => Op::StackPointer,
        ["scratch", size] => Op::Scratch(size.parse().ok()?),
        ["memory_size"] => Op::MemorySize,
        ["memory_grow"] => Op::MemoryGrow,
        ["call_indirect"] => Op::CallIndirect,
        ["tag", scalar] => Op::Tag(Scalar::named(scalar)?),
        ["untag", scalar] => Op::Untag(Scalar::named(scalar)?),
        ["new", header] => Op::New(number(header)?),
        ["is", first, last] => Op::Is(kinds(first, last)?),
        ["narrow", first, last] => Op::Narrow(kinds(first, last)?),
        ["load", width, offset, class] => Op::Load(access(width, offset, class)?),
        ["store", width, offset, class] => Op::Store(access(width, offset, class)?),
        ["init", width, offset, class] => Op::Init(access(width, offset, class)?),
        [name] => (UnaryOp::named(name).map(Op::Unary))
            .or(BinaryOp::named(name).map(Op::Binary))
            .or(Condition::named(name).map(Op::Compare))?,
        _ => return None,
    })
}
