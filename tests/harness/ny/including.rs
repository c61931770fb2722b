//! `#include`: where a header is found, which preprocessor reads it, and what goes wrong.

use nytrix::{Compiler, Library, Options};
use nytrix_cli::DiskFiles;

use super::{Finished, Project, finish};
use crate::native_mode;
use crate::test::{Test, from_functions};
use crate::tools::{Tool, needing};

pub fn tests() -> Vec<Test> {
    if native_mode::host().is_none() {
        return Vec::new();
    }
    let mut tests = needing(
        &[Tool::Cc],
        from_functions![
            a_header_is_beside_the_source_then_here_then_in_the_system,
            a_missing_header_is_the_only_error,
            a_missing_or_wrong_preprocessor_is_named,
            an_error_of_the_preprocessor_is_passed_on,
            names_and_values_stay_text,
            a_header_may_count_on_an_earlier_one,
            link_adds_the_library,
        ],
    );
    tests.extend(needing(&[Tool::Aarch64Cc], from_functions![a_cross_target_has_its_own_headers]));
    tests
}

impl Project {
    fn check_natively(&self, file: &str, variables: &[(&str, &str)]) -> Finished {
        let mut ny =
            self.command(&format!("check --target {}", native_mode::host().unwrap().name()));
        finish(ny.arg(file).env_remove("CC").envs(variables.iter().copied()))
    }
}

fn a_header_is_beside_the_source_then_here_then_in_the_system() {
    let main = r#"
        #include "both.h"
        #include "here.h"
        #include "errno.h"
        #include <extra.h>
        static_assert(BOTH == 1 && NESTED == 2 && HERE == 4 && ENOENT == 2 && EXTRA == 5)"#;
    let project = Project::with(&[
        ("src/main.ny", main),
        ("src/both.h", "#include \"inner/nested.h\"\n#define BOTH 1"),
        ("src/inner/nested.h", "#define NESTED 2"),
        ("both.h", "#define BOTH 3"),
        ("here.h", "#define HERE 4"),
        ("more/extra.h", "#define EXTRA 5"),
    ]);
    project.check_natively("src/main.ny", &[("CPATH", "more")]).succeeds();
}

fn a_missing_header_is_the_only_error() {
    for (header, hint) in [("<no/such.h>", "CPATH"), ("\"such.h\"", "beside this file")] {
        let project = Project::with(&[("main.ny", &format!("\n#include {header}\nsuch()"))]);
        let wanted =
            format!("main.ny:2:1: error[E0001]: cannot include {header}: there is no such");
        let stderr = project.check_natively("main.ny", &[]).fails(1, &wanted);
        assert!(stderr.contains(hint) && stderr.matches("error[").count() == 1, "{stderr}");
    }
}

fn a_missing_or_wrong_preprocessor_is_named() {
    let project = Project::with(&[("main.ny", "#include <stdio.h>")]);
    let answers = [
        ("no-such-cc", "cannot find the C compiler `no-such-cc`; install it, or set CC to another"),
        ("cc -U__linux__", "the C compiler is not one for"),
        ("true", "the preprocessor did not answer with C"),
        ("false", "the preprocessor `false` failed"),
    ];
    for (cc, answer) in answers {
        let wanted = format!("main.ny:1:1: error[E0001]: cannot include <stdio.h>: {answer}");
        project.check_natively("main.ny", &[("CC", cc)]).fails(1, &wanted);
    }
}

fn an_error_of_the_preprocessor_is_passed_on() {
    let headers = [
        ("#error set LAMP_MODEL first", "set LAMP_MODEL first"),
        ("#include <bulb.h>", "bulb.h"),
        ("#include \"lamp.h\"", "nested"),
    ];
    for (text, wanted) in headers {
        let project = Project::with(&[("main.ny", "#include \"lamp.h\""), ("lamp.h", text)]);
        let stderr = project.check_natively("main.ny", &[]).fails(1, "cannot include \"lamp.h\"");
        assert!(stderr.contains(wanted), "{stderr}");
    }
}

fn names_and_values_stay_text() {
    let project = Project::with(&[
        ("-o x; $(touch made) 'é.h", "#define ODD 1"),
        (
            "say \"hi\"/main.ny",
            "#include \"a.h\"\n#include \"-o x; $(touch made) 'é.h\"\nprint(A + ODD)",
        ),
        ("say \"hi\"/a.h", "#define A 2"),
    ]);
    let before = project.listing();
    project.check_natively("say \"hi\"/main.ny", &[]).succeeds();
    assert_eq!(project.listing(), before);

    let template = "comptime template set(value) { #define LEVEL x${value} }\n";
    let refused = [
        (r#"#include "a.h\"\n#include \"b.h""#.to_owned(), "C cannot name a file with '\"'"),
        (r#"#include "a.h\n""#.to_owned(), "C cannot name a file with '\\n'"),
        (r#"#include """#.to_owned(), "the name is empty"),
        (template.to_owned() + r#"comptime emit set("\n#include <a.h>")"#, "a name or a number"),
    ];
    for (source, reason) in refused {
        project.write("main.ny", source);
        project.check_natively("main.ny", &[]).fails(1, reason);
    }
}

fn a_header_may_count_on_an_earlier_one() {
    let main = "#include <stdio.h>\n#include \"log.h\" as c\nstatic_assert(sizeof(c.log) == 16)";
    let header = "struct log { FILE *file; size_t lines; };";
    Project::with(&[("main.ny", main), ("log.h", header)])
        .check_natively("main.ny", &[])
        .succeeds();
}

fn link_adds_the_library() {
    let main = "#include <math.h> as m link \"m\"\n#include <stddef.h> link \"lamp\"";
    let entry = Project::with(&[("main.ny", main)]);
    let mut options = Options::default();
    options.target = native_mode::host().unwrap();
    let path = entry.path("main.ny");
    let build = Compiler::new().compile(&path.to_string_lossy(), &DiskFiles::default(), &options);
    assert_eq!(
        build.program.unwrap().libraries(),
        ["m", "lamp"].map(|it| Library::Named(it.into()))
    );
}

fn a_cross_target_has_its_own_headers() {
    let main = "#include <sys/stat.h>\n#include <limits.h>\n\
        static_assert(sizeof(stat) == 128 && CHAR_MIN == 0)";
    let project = Project::with(&[("main.ny", main)]);
    finish(project.command("check --target aarch64-linux main.ny").env_remove("CC")).succeeds();
}
