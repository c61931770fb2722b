//! What a library promises besides its calling convention.

use nytrix::{Backend, OptLevel};

use super::{Route, Workshop, expect};
use crate::test::{Test, Verdict};
use crate::tools::{Tool, output_of};

const STRICT: [&str; 5] = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"];

pub fn tests() -> Vec<Test> {
    let mut tests = Vec::new();
    for route in Route::all(&[OptLevel::O2]) {
        tests.push(route.test("threads_and_errors", threads_and_errors));
        tests.push(route.test("failed_start", failed_start));
        tests.push(route.test("shared", shared));
    }
    tests
}

fn threads_and_errors(route: Route) -> Verdict {
    let shop = Workshop::new(route.target);
    shop.library(include_str!("../../interop/pricing.ny"), route)?;
    if route.backend == Backend::Llvm {
        let as_cpp = ["-x", "c++", "-ffreestanding", "-fsyntax-only", "-Werror", "library.h"];
        output_of(shop.command(Tool::Clang).args(as_cpp))?;
    }
    shop.write("main.c", include_str!("../../interop/pricing.c"));
    shop.link(&[&STRICT[..], &["-D_POSIX_C_SOURCE=200809", "main.c", "library.o"]].concat())?;
    expect(&shop.run(&[])?, include_str!("../../interop/pricing.out"))?;

    let overflowed = shop.program().arg("overflow").output().map_err(|error| error.to_string())?;
    let ending =
        format!("{:?} {}", overflowed.status.code(), String::from_utf8_lossy(&overflowed.stderr));
    expect(&ending, "Some(1) error: stack overflow\n")
}

/// It allocates nothing, and has a name that C cannot spell.
fn shared(route: Route) -> Verdict {
    const LIBRARY: &str = "module geo.tools(add)\nfn add(i8 a, u8 b) int { int(a) + int(b) }\n";
    const MAIN: &str = r#"#include "library.h"
        #include <stdio.h>
        int main(void) { printf("%d %d\n", (int)add(-1, 255), !geo_tools_take_error()); }"#;
    let shop = Workshop::new(route.target);
    shop.library(LIBRARY, route)?;
    shop.write("main.c", MAIN);
    output_of(shop.cc().args(["-shared", "-Wl,-z,text", "library.o", "-o", "libgeo.so"]))?;
    shop.link(&["main.c", "libgeo.so", "-Wl,-rpath,$ORIGIN"])?;
    expect(&shop.run(&[])?, "254 1\n")
}

fn failed_start(route: Route) -> Verdict {
    const LIBRARY: &str = "module broken(first)\n\
        print(\"once\")\n\
        panic([1, 2])\n\
        def list<int> items = [7]\n\
        fn first() int { items[0] }\n";
    const MAIN: &str = r#"#include "library.h"
        #include <stdio.h>
        int main(void) {
            for (int call = 0; call < 2; call++) {
                int result = (int)first();
                printf("%d %s\n", result, broken_take_error());
            }
        }"#;
    let shop = Workshop::new(route.target);
    shop.library(LIBRARY, route)?;
    shop.write("main.c", MAIN);
    shop.link(&[&STRICT[..], &["main.c", "library.o"]].concat())?;
    expect(&shop.run(&[])?, &format!("once\n{}", "0 source/library.ny:3:1: [1, 2]\n".repeat(2)))
}
