//! `asm` and `@naked`.

use std::process::Command;

use nytrix::{Backend, Compiler, MemoryFiles, OptLevel, Options, Target};

use super::{Text, build, options, prints};
use crate::case::rendered;
use crate::read_text;
use crate::test::{Test, Verdict, from_functions};
use crate::tools::{Tool, needing};

const PROGRAM: &str = "tests/programs/llvm/assembly.ny";

/// A line of source for x86-64, and words of the error that it draws.
const MISTAKES: &[(&str, &str)] = &[
    (r#"asm("mov $1, $0", "=r")"#, "no operand `$1`"),
    (r#"asm("nop $99999999999999999999")"#, "no operand"),
    (r#"asm("nop $")"#, "`$$` is a dollar sign"),
    (r#"asm("nop $(a$|b$)")"#, "`$$` is a dollar sign"),
    (r#"asm("nop ${0", "r", 1)"#, "`$$` is a dollar sign"),
    (r#"asm("nop ${0:z}", "r", 1)"#, "unknown modifier `z`"),
    (r#"asm("nop\0")"#, "NUL"),
    (r#"asm("nop", "r")"#, "for 1 input, not 0"),
    (r#"asm("nop", "", 1)"#, "for 0 inputs, not 1"),
    (r#"asm("nop", "=r,=r")"#, "one output"),
    (r#"asm("nop", "r,=r", 1)"#, "one output"),
    (r#"asm("nop", "=m")"#, "must be a register"),
    (r#"asm("nop", "r,", 1)"#, "unknown constraint"),
    (r#"asm("nop", "r\"(i64 0)", 1)"#, "unknown constraint"),
    (r#"asm("nop", "0", 1)"#, "needs an output"),
    (r#"asm("nop", "=r,0,0", 1, 2)"#, "only one input"),
    (r#"asm("nop", "{x0}", 1)"#, "`x0` is not a register"),
    (r#"asm("nop", "~{rsp}")"#, "`rsp` is not a register"),
    (r#"asm("nop", "~{rax},r", 1)"#, "before the clobbers"),
    (r#"asm("nop", "a,{eax}", 1, 2)"#, "`rax` twice"),
    (r#"asm("nop", "=a,~{rax}")"#, "`rax` twice"),
    (r#"asm("", "r,r,r,r,r,r,r,r,r,r,r,r,r,r,r", 0,0,0,0,0,0,0,0,0,0,0,0,0,0,0)"#, "15 registers"),
    (r#"asm("nop", "i", argc())"#, "integer literal"),
    (r#"asm("nop", "r", "text")"#, "`str`"),
    (r#"asm("no" + "p")"#, "string literal"),
    (r#"@naked fn f() { print(1) }"#, "must be one `asm`"),
    (r#"@naked fn f() { asm("nop") asm("ret") }"#, "must be one `asm`"),
    (r#"@naked fn f(int n) { asm("ret", "r", n) }"#, "has no operands"),
    (r#"@naked fn f(str s) { asm("ret") }"#, "not `str`"),
    (r#"print(comptime { asm("mov $$1, $0", "=r") })"#, "`comptime` cannot use `asm`"),
];

pub fn tests() -> Vec<Test> {
    let mut tests = from_functions![mistakes_are_errors_at_their_line, other_backends_refuse_it];
    let with_clang = from_functions![a_wrong_instruction_names_its_line, texts_stay_texts];
    tests.extend(needing(&[Tool::Clang], with_clang));
    for target in [Target::X86_64Linux, Target::Aarch64Linux] {
        tests.extend([OptLevel::O0, OptLevel::O3].map(|level| running(target, level)));
    }
    tests
}

fn running(target: Target, level: OptLevel) -> Test {
    let name = format!("llvm::assembly::runs::{}::{level:?}", target.name());
    let is_host = Target::host() == Some(target);
    let mut test = Test::new(name, move || runs(target, level, is_host));
    test.skipped = !is_host && Target::host() != Some(Target::X86_64Linux);
    let emulation: &[_] = if is_host { &[] } else { &[Tool::Aarch64Cc, Tool::QemuAarch64] };
    test.needing(&[Tool::Clang]).needing(emulation)
}

fn runs(target: Target, level: OptLevel, is_host: bool) -> Verdict {
    let text = Text::of(&read_text(PROGRAM), &options(target, level))?;
    let executable = text.executable(&[&format!("-{level:?}")])?;
    if is_host {
        prints(PROGRAM, &mut Command::new(executable))
    } else {
        prints(PROGRAM, Tool::QemuAarch64.command().arg(executable))
    }
}

fn assert_error(line: &str, options: &Options, words: &str) {
    let build = build(&format!("print(0)\n{line}\n"), options);
    let is_it = |error: &nytrix::Diagnostic| {
        error.message.contains(words) && error.location.as_ref().is_some_and(|at| at.line == 2)
    };
    let is_refused = build.program.is_none() && build.diagnostics.iter().any(is_it);
    assert!(is_refused, "{line} should say {words:?}:\n{}", rendered(&build));
}

fn mistakes_are_errors_at_their_line() {
    for (line, words) in MISTAKES {
        assert_error(line, &options(Target::X86_64Linux, OptLevel::O0), words);
    }
    let aarch64 = options(Target::Aarch64Macos, OptLevel::O0);
    assert_error(r#"asm("nop", "a", 1)"#, &aarch64, "unknown constraint `a`");
    assert_error(r#"asm("nop", "{x18}", 1)"#, &aarch64, "`x18` is not a register");
    let crowded = format!(r#"asm("", "{}m"{})"#, "m,".repeat(28), ", 0".repeat(29));
    assert_error(&crowded, &aarch64, "29 registers");
}

fn other_backends_refuse_it() {
    for &target in Target::ALL {
        let mut options = options(target, OptLevel::O0);
        options.backend = Backend::Own;
        let refusal = format!("is not available on {}", target.name());
        assert_error(r#"asm("nop")"#, &options, &format!("`asm` {refusal}"));
        assert_error(r#"@naked fn f() { asm("ret") }"#, &options, &format!("`@naked` {refusal}"));
    }
}

fn a_wrong_instruction_names_its_line() {
    for target in [Target::X86_64Linux, Target::X86_64Macos, Target::Aarch64Macos] {
        let source = "print(0)\nasm(\"nop\\nsomersault\\nnop\")";
        let text = Text::of(source, &options(target, OptLevel::O2)).unwrap();
        let complaint = text.clang(&["-c"], "main.o").unwrap_err();
        let is_quoted = |line: &str| line.contains("somersault") && line.ends_with("main.ny:2");
        assert!(complaint.lines().any(is_quoted), "{complaint}");
        assert_eq!(complaint.matches("mnemonic").count(), 1, "{complaint}");
    }
}

/// Quotes end a string of LLVM IR, and a line break or a `$` in the file's name would be assembly.
fn texts_stay_texts() {
    const NAME: &str = "a\"\nsomersault $9 \\.ny";
    let (mut files, mut options) = (MemoryFiles::new(), options(Target::X86_64Linux, OptLevel::O0));
    files.insert(NAME, r#"asm(".pushsection .rodata\n.ascii \"}\\\", é $$\"\n.popsection")"#);
    options.debug_info = true;
    let build = Compiler::new().compile(NAME, &files, &options);
    let text = Text::from_build(&build, options.target).unwrap();
    let object = read_text(text.clang(&["-c"], "main.o").unwrap());
    assert!(object.contains("}\", é $"));
}
