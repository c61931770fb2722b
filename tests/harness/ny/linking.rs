//! C libraries that a program uses, libraries that it becomes, and what may be missing.

use std::process::Command;

use super::{Project, finish};
use crate::test::{Test, from_functions};
use crate::tools::{Tool, needing, output_of};

pub fn tests() -> Vec<Test> {
    let by_cc = from_functions![
        a_static_library_has_to_be_linked,
        a_library_is_found_by_its_version_alone,
        a_missing_tool_is_named,
        a_failed_link_leaves_the_output_alone,
        odd_names_stay_names,
        an_object_is_linked_by_hand,
        a_header_that_is_not_ours_is_kept,
        our_own_library_is_used_by_its_path,
        a_library_is_called_on_other_stacks_and_stays_loaded,
    ];
    let on_each_route = from_functions![
        a_shared_library_is_found_on_each_route,
        a_missing_library_is_named,
        a_missing_symbol_is_named,
        c_calls_each_kind_of_library,
    ];
    let groups = [
        needing(&[Tool::Cc], by_cc),
        needing(&[Tool::Cc, Tool::Clang, Tool::Lli], on_each_route),
        needing(
            &[Tool::Clang, Tool::Lld],
            from_functions![lld_is_understood_too, bitcode_is_archived],
        ),
        needing(&[Tool::Aarch64Cc, Tool::QemuAarch64], from_functions![a_cross_library_is_called]),
    ];
    groups.into_iter().flatten().collect()
}

const ROUTES: [&str; 4] = ["", "-run", "--native-backend llvm", "--native-backend llvm --jit"];

const USES_TWICE: &str = "extern fn twice(i32 n) i32\nprint(twice(21))";

const PRICING: &str = "module pricing(total)\nfn total(int count) int { sum([count, 100]) }";

const USES_PRICING: &str = r#"
#include <stdio.h>
#include "libpricing.h"
int main(void) { printf("%d\n", (int)total(23)); }
"#;

/// With `a.ny`, and what `cc` makes at `output` of the function that it calls.
fn project_with_twice(flag: &str, output: &str) -> Project {
    let c = "int twice(int n) { return 2 * n; }";
    let project = Project::with(&[("a.ny", USES_TWICE), ("twice.c", c)]);
    project.write(output, "");
    run(&project, Tool::Cc.command().args([flag, "-fPIC", "twice.c", "-o", output]));
    project
}

#[track_caller]
fn run(project: &Project, command: &mut Command) -> String {
    output_of(command.current_dir(project.path("."))).unwrap_or_else(|fault| panic!("{fault}"))
}

fn a_shared_library_is_found_on_each_route() {
    let project = project_with_twice("-shared", "vendor/libtwice.so");
    project.write("src/b.ny", format!("#link \"../vendor/libtwice.so\"\n{USES_TWICE}"));
    for route in ROUTES {
        project.ny(&format!("{route} -Lvendor -ltwice -lm a.ny")).prints("42\n");
    }
    let lines = ["-L vendor -l libtwice.so a.ny", "-l vendor/libtwice.so a.ny", "src/b.ny"];
    for line in lines {
        project.ny(line).prints("42\n");
        project.ny(&format!("-run {line}")).prints("42\n");
    }
}

fn a_static_library_has_to_be_linked() {
    let project = project_with_twice("-c", "twice.o");
    run(&project, Command::new("ar").args(["rcs", "libtwice.a", "twice.o"]));
    for flags in ["-L. -ltwice", "-l twice.o"] {
        project.ny(&format!("{flags} a.ny")).fails(1, "not a shared library");
        project.ny(&format!("-run {flags} a.ny")).prints("42\n");
    }
}

/// As `libm.so` and `libm.so.6` are.
fn a_library_is_found_by_its_version_alone() {
    let project = project_with_twice("-shared", "libtwice.so.10");
    project.write("libtwice.so.9", "an old one");
    project.write("libtwice.so", "INPUT(libtwice.so.10)");
    project.ny("-L. -ltwice a.ny").prints("42\n");
    project.ny("-l ./libtwice.so.9 a.ny").fails(1, "libtwice.so.9");
}

fn a_missing_library_is_named() {
    let project =
        Project::with(&[("a.ny", "print(1)"), ("b.ny", "#link \"unheard-of\"\nprint(1)")]);
    let advice = "the library `unheard-of`; install it, or give its folder with `-L`";
    for route in ROUTES {
        project.ny(&format!("{route} -lunheard-of a.ny")).fails(1, advice);
    }
    for route in ["", "-run"] {
        project.ny(&format!("{route} b.ny")).fails(1, advice);
        project.ny(&format!("{route} -l libgone.so a.ny")).fails(1, "library `libgone.so`");
        project.ny(&format!("{route} -l no/libgone.so a.ny")).fails(1, "`no/libgone.so`");
    }
}

fn a_missing_symbol_is_named() {
    let project = Project::with(&[("a.ny", USES_TWICE)]);
    let advice = "the symbol `twice`; name the library that defines it with `-l` or `#link`";
    for route in &ROUTES[..3] {
        project.ny(&format!("{route} a.ny")).fails(1, advice);
    }
    project.ny("--native-backend llvm --jit a.ny").fails(1, "twice");
}

fn lld_is_understood_too() {
    let project = Project::with(&[("a.ny", USES_TWICE)]);
    let cc = format!("{} -fuse-ld=lld", Tool::Clang.find().unwrap().display());
    finish(project.command("-run a.ny").env("CC", &cc)).fails(1, "the symbol `twice`;");
    finish(project.command("-run -lgone a.ny").env("CC", &cc)).fails(1, "the library `gone`;");
}

fn a_missing_tool_is_named() {
    let project = Project::with(&[("a.ny", PRICING)]);
    let needs = [
        ("-run", "`cc`; install it, or set CC"),
        ("--target x86_64-windows -o a.exe", "`x86_64-w64-mingw32-gcc`; install it, or set CC"),
        ("--emit=staticlib -o a.a", "`ar`; install it, or set AR"),
        ("--native-backend llvm", "`clang`; install it, or set CLANG"),
        ("--native-backend llvm --jit", "`lli`; install it, or set LLI"),
    ];
    for (flags, advice) in needs {
        finish(project.command(&format!("{flags} a.ny")).env("PATH", "")).fails(1, advice);
    }
    finish(project.command("-run a.ny").env("CC", "my-cc -v")).fails(1, "`my-cc`");
    assert_eq!(project.listing(), ["a.ny"]);
}

fn a_failed_link_leaves_the_output_alone() {
    let project = Project::with(&[("a.ny", USES_TWICE), ("b.ny", "print(1)"), ("app", "old")]);
    project.ny("-o app a.ny").fails(1, "`twice`");
    let mut command = project.command("-o app b.ny");
    finish(command.env("CC", "cc --no-such-flag")).fails(1, "--no-such-flag");
    project.ny("-o nowhere/app b.ny").fails(1, "cannot write `nowhere/app`");
    project.ny("-o a.ny b.ny").fails(2, "source file");
    assert_eq!(project.read("app"), b"old");
    assert_eq!(project.listing(), ["a.ny", "app", "b.ny"]);
}

fn odd_names_stay_names() {
    let folder = "@my libs,v2; é";
    let project = project_with_twice("-shared", "libtwice.so");
    project.write(&format!("{folder}/libtwice.so"), project.read("libtwice.so"));
    let flags = ["-run", "-L", folder, "-ltwice", "-o", "@my app", "a.ny"];
    finish(project.command("").args(flags)).prints("42\n");
    assert_eq!(run(&project, &mut Command::new(project.path("@my app"))), "42\n");
}

fn an_object_is_linked_by_hand() {
    let project = project_with_twice("-c", "twice.o");
    project.ny("--emit=obj -o a.o a.ny").prints("");
    run(&project, Tool::Cc.command().args(["-pie", "a.o", "twice.o", "-lm", "-pthread"]));
    assert_eq!(run(&project, &mut Command::new(project.path("a.out"))), "42\n");
}

fn c_calls_each_kind_of_library() {
    for backend in ["own", "llvm"] {
        for (kind, file) in [("staticlib", "libpricing.a"), ("dylib", "libpricing.so")] {
            let project = Project::with(&[("pricing.ny", PRICING), ("main.c", USES_PRICING)]);
            let flags = format!("--native-backend {backend} --emit={kind} -o {file}");
            project.ny(&format!("{flags} pricing.ny")).prints("");
            run(&project, Tool::Cc.command().args(["main.c", "-L.", "-lpricing", "-lm"]));
            let mut program = Command::new(project.path("a.out"));
            assert_eq!(run(&project, program.env("LD_LIBRARY_PATH", ".")), "123\n", "{flags}");
        }
    }
}

fn a_cross_library_is_called() {
    let project = Project::with(&[("pricing.ny", PRICING), ("main.c", USES_PRICING)]);
    project.ny("--target aarch64-linux --emit=staticlib -o libpricing.a pricing.ny").prints("");
    run(&project, Tool::Aarch64Cc.command().args(["main.c", "libpricing.a", "-lm"]));
    assert_eq!(run(&project, Tool::QemuAarch64.command().arg("a.out")), "123\n");
}

fn a_header_that_is_not_ours_is_kept() {
    let project = Project::with(&[("pricing.ny", PRICING), ("mine.h", "int mine(void);\n")]);
    project.ny("--emit=staticlib -o mine.a pricing.ny").fails(1, "`mine.h`");
    assert_eq!(project.listing(), ["mine.h", "pricing.ny"]);
    assert_eq!(project.read("mine.h"), b"int mine(void);\n");

    project.ny("--emit=staticlib -o ours.a pricing.ny").prints("");
    project.write("pricing.ny", PRICING.replace("total", "amount"));
    project.ny("--emit=staticlib -o ours.a pricing.ny").prints("");
    assert!(String::from_utf8_lossy(&project.read("ours.h")).contains("amount("));
}

fn our_own_library_is_used_by_its_path() {
    let user = "#link \"./lib/libpricing.so\"\nextern fn total(int n) int\nprint(total(1))";
    let project = Project::with(&[("pricing.ny", PRICING), ("a.ny", user), ("lib/.keep", "")]);
    project.ny("--emit=dylib -o lib/libpricing.so pricing.ny").prints("");
    project.ny("a.ny").prints("101\n");
    project.ny("-run a.ny").prints("101\n");
}

/// The coroutine's stack lies below the thread's.
const CALLS_FROM_A_COROUTINE: &str = r#"
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
static long (*total)(long);
static void call(void) { printf("%ld ", total(1)); }
int main(void) {
    void *library = dlopen("./libpricing.so", RTLD_NOW);
    total = dlsym(library, "total");
    ucontext_t here, there;
    getcontext(&there);
    there.uc_stack = (stack_t){.ss_sp = malloc(1 << 20), .ss_size = 1 << 20};
    there.uc_link = &here;
    makecontext(&there, call, 0);
    swapcontext(&here, &there);
    call();
    dlclose(library);
    printf("%d", dlopen("./libpricing.so", RTLD_NOW | RTLD_NOLOAD) != NULL);
}
"#;

fn a_library_is_called_on_other_stacks_and_stays_loaded() {
    let project = Project::with(&[("pricing.ny", PRICING), ("main.c", CALLS_FROM_A_COROUTINE)]);
    project.ny("--emit=dylib -o libpricing.so pricing.ny").prints("");
    run(&project, Tool::Cc.command().args(["main.c", "-ldl"]));
    assert_eq!(run(&project, &mut Command::new(project.path("a.out"))), "101 101 1");
}

fn bitcode_is_archived() {
    let project = Project::with(&[("pricing.ny", PRICING), ("main.c", USES_PRICING)]);
    project
        .ny("--native-backend llvm -flto --emit=staticlib -o libpricing.a pricing.ny")
        .prints("");
    let flags = ["-flto", "-fuse-ld=lld", "main.c", "libpricing.a", "-lm"];
    run(&project, Tool::Clang.command().args(flags));
    assert_eq!(run(&project, &mut Command::new(project.path("a.out"))), "123\n");
}
