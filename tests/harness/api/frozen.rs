//! Frozen modules: what they keep, what they refuse, and their bytes.

use std::fs;

use nytrix::{Assumptions, Compiler, Frozen, Target};

use super::{
    LEVELS, assert_fails, assert_refused, at, binding, bytes_of, freeze, start, verifying,
};
use crate::case::{Case, rendered};
use crate::random::{Random, seeds};
use crate::test::{Test, from_functions};
use crate::{folders, mode, native_mode};

/// Each is lowered for every target, so a usual run takes one case of this many.
const SHARE: usize = 16;
const HEADER_BYTES: usize = 20;

pub fn tests() -> Vec<Test> {
    let mut tests = from_functions![
        one_module_compiles_for_every_target,
        a_target_that_contradicts_the_source_is_refused,
        options_of_the_front_end_come_too_late,
        damaged_cut_and_newer_files_are_refused,
        a_true_checksum_over_false_contents_is_survived,
        a_formula_of_version_1_is_specialized_and_runs,
    ];
    let step = if native_mode::wants_all() { 1 } else { SHARE };
    let paths = folders::files_under("tests/cases/run", "ny").into_iter().step_by(step);
    for (path, &mode) in paths.zip(mode::ALL.iter().cycle()) {
        let mut case = Case::on_disk(&path);
        case.output = fs::read(path.with_extension("out")).ok();
        let name = format!("api::frozen::{}::{}", folders::name_of(&path), mode.name);
        let is_a_case = case.is_for_wasm() && case.output.is_some();
        tests.extend(is_a_case.then(|| Test::new(name, move || case.runs_when_frozen(mode))));
    }
    tests
}

fn compile_for(module: &Frozen, target: Target) -> nytrix::Build {
    let mut options = verifying();
    options.target = target;
    Compiler::new().compile_frozen(module, &options)
}

fn one_module_compiles_for_every_target() {
    let module =
        freeze("use std.os.time\nprint(now() > 0, \"a secret\".len) ;; a remark", &verifying());
    assert_eq!(module.targets(), Target::ALL);
    for &target in Target::ALL {
        let build = compile_for(&module, target);
        let start: &[u8] = match target.name() {
            name if name.starts_with("wasm") => b"\0asm",
            name if name.ends_with("linux") => b"\x7fELF",
            name if name.ends_with("macos") => b"\xcf\xfa\xed\xfe",
            _ => b"\x64\x86",
        };
        assert!(bytes_of(&build).starts_with(start), "{target:?}");
    }
    assert!(!String::from_utf8_lossy(&module.to_bytes()).contains("a remark"));
}

fn a_target_that_contradicts_the_source_is_refused() {
    let mut on_linux = verifying();
    on_linux.target = Target::X86_64Linux;
    let linux = [Target::X86_64Linux, Target::Aarch64Linux];
    let cases = [
        ("#linux { print(1) }", "`linux` being `true`, not `false`"),
        ("use std.os\nprint(OS)", "`os` being `linux`, not `wasm`"),
        ("print(comptime { os() })", "`os` being `linux`, not `wasm`"),
    ];
    for (source, reason) in cases {
        let module = freeze(source, &on_linux);
        assert_eq!(module.targets(), linux, "{source}");
        assert_refused(&compile_for(&module, Target::Wasm32), reason);
    }
    let calls_c = freeze("extern \"c\" { fn abs(i32 x) i32 }\nabs(-1)", &on_linux);
    assert_refused(&compile_for(&calls_c, Target::Wasm32), "wasm32: main.ny:2:");
}

fn options_of_the_front_end_come_too_late() {
    let mut strict = verifying();
    strict.strict_types = true;
    let (lax, checked) = (freeze("print(1)", &verifying()), freeze("print(1)", &strict));
    let mut compiler = Compiler::new();
    assert_refused(&compiler.compile_frozen(&lax, &strict), "`strict-types` needs the source");
    assert_refused(&compiler.compile_frozen(&lax, &binding(&[])), "bindings needs the source");
    assert!(compiler.compile_frozen(&checked, &strict).program.is_some());
}

fn small_file() -> Vec<u8> {
    freeze("#wasm { print(len([1]) * 2) }", &verifying()).to_bytes()
}

fn damaged_cut_and_newer_files_are_refused() {
    let bytes = small_file();
    let places = (0..HEADER_BYTES + 5).chain((0..bytes.len()).step_by(bytes.len() / 50));
    for place in places {
        assert_fails(Frozen::from_bytes(&bytes[..place]), "it is cut short");
        let mut changed = bytes.clone();
        changed[place] ^= 1;
        assert_fails(Frozen::from_bytes(&changed), "cannot read the module");
    }
    assert_fails(Frozen::from_bytes(&[&bytes[..], b"\n"].concat()), "it is damaged");
    assert_fails(Frozen::from_bytes(b"print(1)"), "it is not a frozen module");
    assert_fails(
        Frozen::from_bytes(String::from_utf8_lossy(&bytes).as_bytes()),
        "as if it were text",
    );
    let mut newer = bytes.clone();
    newer[8] = 2;
    assert_fails(Frozen::from_bytes(&newer), "format version 2");
}

fn a_true_checksum_over_false_contents_is_survived() {
    let (bytes, mut refused) = (small_file(), 0);
    for seed in seeds(0..150) {
        let (mut random, mut changed) = (Random::new(seed), bytes.clone());
        let body = &mut changed[HEADER_BYTES..];
        body[random.below(body.len())] = body[random.below(body.len())];
        let checksum = crc32fast::hash(body);
        changed[HEADER_BYTES - 4..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
        let Ok(module) = Frozen::from_bytes(&changed) else { continue };
        let build = Compiler::new().compile_frozen(&module, &at(LEVELS[seed as usize % 2]));
        assert_eq!(build.program.is_none(), build.has_errors());
        refused += usize::from(rendered(&build).contains("the module is not valid"));
    }
    assert!(refused > 0, "the verifier saw none of them");
}

/// `tests/frozen/README.md` says how the file was made. It never changes.
fn a_formula_of_version_1_is_specialized_and_runs() {
    let module = Frozen::from_bytes(&fs::read("tests/frozen/v1/formula.nym").unwrap()).unwrap();
    let mut assumptions = Assumptions::default();
    assumptions.types.push(("qty".into(), "int".into()));
    let module = module.specialize(&assumptions).unwrap();
    for level in LEVELS {
        let mut session = start(&Compiler::new().compile_frozen(&module, &at(level)));
        assert_eq!(session.run(&[("price", 2.5.into()), ("qty", 4.into())]), Ok(15.0.into()));
        assert_fails(session.run(&[("price", 1.0.into()), ("qty", 1.0.into())]), "`qty` must be");
        assert_fails(session.run(&[("tax", 0.0.into())]), "`tax` must be the value");
    }
}
