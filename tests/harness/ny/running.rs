//! Where a program comes from, what it is given, and how it ends.

use std::io::{self, BufRead, BufReader, Read};
use std::process::Stdio;

use super::{Project, finish};
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![
        a_program_comes_from_a_file_a_flag_or_standard_input,
        everything_after_the_file_is_the_programs,
        a_program_reads_standard_input,
        a_program_reads_its_environment,
        main_gives_the_exit_status,
        a_panic_follows_the_output_and_names_its_line,
        ten_thousand_calls_fit_and_endless_ones_are_reported,
        a_closed_pipe_ends_the_run_quietly,
        long_flags_take_one_dash_or_two,
        a_wrong_command_line_exits_with_2,
        help_and_version,
        the_manual_and_help_list_the_same_flags,
    ]
}

/// The first is native code in memory, where this machine can do that.
const ENGINES: [&str; 5] = [
    "",
    "--target wasm32",
    "--nyir-run",
    "--target wasm32-wasi",
    "--target wasm32-wasi --nyir-run",
];

fn a_program_comes_from_a_file_a_flag_or_standard_input() {
    let source = "use tools\nprint(answer())";
    let project = Project::with(&[("tools.ny", "fn answer() int { 42 }"), ("a.ny", source)]);
    project.ny("a.ny").prints("42\n");
    finish(project.command("-c").arg(source)).prints("42\n");
    project.ny_with_input("-", source.as_bytes()).prints("42\n");
    for name in ["check", "-odd"] {
        project.write(name, source);
        project.ny(&format!("-- {name}")).prints("42\n");
    }
}

fn everything_after_the_file_is_the_programs() {
    let source = "for i in range(argc()) { print(argv(i), end=\"|\") }";
    let project = Project::with(&[("a.ny", source)]);
    for engine in ENGINES {
        let line = format!("{engine} a.ny -O9 --help -- é");
        finish(project.command(&line).args(["", "a b"])).prints("a.ny|-O9|--help|--|é||a b|");
    }
    finish(project.command("-c").args([source, "-O1", "check", "-x"])).prints("<code>|check|-x|");
    finish(project.command("-c").args([source, "--", "-x"])).prints("<code>|-x|");
}

fn a_program_reads_standard_input() {
    let project = Project::with(&[("a.ny", "print(input(\"? \"), read_stdin().len)")]);
    let input = format!("first\r\n{}", "x".repeat(300_000));
    for engine in ENGINES {
        let line = format!("{engine} a.ny");
        project.ny_with_input(&line, input.as_bytes()).prints("? first 300000\n");
    }
}

fn a_program_reads_its_environment() {
    let source = r#"use std.os
        print(repr([env("AÑO"), env("EMPTY"), env("A"), env("AÑO=a")]))
        print(environ().contains("AÑO=a=é"))"#;
    let project = Project::with(&[("a.ny", source)]);
    for engine in ENGINES {
        let mut command = project.command(&format!("{engine} a.ny"));
        command.env("AÑO", "a=é").env("EMPTY", "").env_remove("A");
        finish(&mut command).prints("[\"a=é\", \"\", nil, nil]\ntrue\n");
    }
}

fn main_gives_the_exit_status() {
    let project = Project::with(&[("a.ny", "fn main() int { 7 }")]);
    for engine in ENGINES {
        assert_eq!(project.ny(&format!("{engine} a.ny")).status, Some(7));
    }
}

fn a_panic_follows_the_output_and_names_its_line() {
    let source = "print(\"one\")\neprint(\"two\")\nprint(\"three\")\npanic(\"four\")";
    let project = Project::with(&[("a.ny", source)]);
    for engine in ENGINES {
        let (mut reader, writer) = io::pipe().unwrap();
        let mut command = project.command(&format!("{engine} a.ny"));
        let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        drop(command);
        let mut both = String::new();
        reader.read_to_string(&mut both).unwrap();

        let report = both.strip_prefix("one\ntwo\nthree\n").unwrap_or_default();
        assert!(report.contains("four") && report.contains("a.ny:4:1"), "{both}");
        assert_eq!(status.code(), Some(1));
    }
}

fn ten_thousand_calls_fit_and_endless_ones_are_reported() {
    let nest = "fn nest(n) {\n if n == 0 { return [] }\n def own = [n]\n own.append(nest(n - 1)) }";
    let project = Project::with(&[
        ("deep.ny", &format!("{nest}\nprint(nest(10000)[0])")),
        ("endless.ny", &format!("{nest}\nprint(nest(-1)[0])")),
    ]);
    for flags in ["-O0", "-O2", "-O0 --target wasm32", "-O2 --target wasm32", "--nyir-run"] {
        project.ny(&format!("{flags} deep.ny")).prints("10000\n");
        project.ny(&format!("{flags} endless.ny")).fails(1, "stack overflow");
    }
}

fn a_closed_pipe_ends_the_run_quietly() {
    let project = Project::with(&[("yes.ny", "while true { print(\"y\") }")]);
    for engine in ENGINES {
        let mut command = project.command(&format!("{engine} yes.ny"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
        assert_eq!(first.unwrap().unwrap(), "y");
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(141), Vec::new()));
    }
}

fn long_flags_take_one_dash_or_two() {
    let project = Project::with(&[("a.ny", "print(1)")]);
    for dashes in ["-", "--"] {
        project.ny(&format!("{dashes}emit-only a.ny")).prints("");
        project.ny(&format!("{dashes}target wasm32 {dashes}color=never a.ny")).prints("1\n");
        project.ny(&format!("{dashes}ownership {dashes}nyir-verify a.ny")).prints("1\n");
    }
    project.ny("-gc -no-gc --heap=arena -O0 -O3 -O 1 a.ny").prints("1\n");
    assert_eq!(project.listing(), ["a.ny"]);
}

fn a_wrong_command_line_exits_with_2() {
    let project = Project::with(&[("a.ny", "print(1)")]);
    let mistakes = [
        ("-o a.wasm", "no program"),
        ("-i --emit-wat a.ny", "no `-i`"),
        ("--emit-onyl a.ny", "--emit-only"),
        ("-optimize a.ny", "optimize"),
        ("-O4 a.ny", "'4'"),
        ("--target z80 a.ny", "wasm32"),
        ("--max-errors few a.ny", "few"),
        ("-o", "PATH"),
        ("--nyir-run -o a.wasm a.ny", "cannot be used with"),
        ("check", "FILE"),
        ("check -o a.wasm a.ny", "-o"),
    ];
    for (line, text) in mistakes {
        project.ny(line).fails(2, text);
    }
    assert_eq!(project.listing(), ["a.ny"]);
}

fn help_and_version() {
    let project = Project::with(&[]);
    for flag in ["--version", "-version", "-V"] {
        project.ny(flag).prints(&format!("ny {}\n", nytrix::VERSION));
    }
    let help = project.ny("-help").succeeds();
    for heading in ["Building:", "Checking:", "Diagnostics:", "ny check"] {
        assert!(help.contains(heading), "{help}");
    }
    assert!(project.ny("check --help").succeeds().contains("--diag-json"));
}

fn the_manual_and_help_list_the_same_flags() {
    fn long_flags(text: &str) -> Vec<&str> {
        let words = text.split(|it: char| !it.is_ascii_lowercase() && it != '-');
        let mut flags: Vec<_> = words.filter(|it| it.starts_with("--") && it.len() > 3).collect();
        flags.sort_unstable();
        flags.dedup();
        flags
    }
    let manual = crate::read_text("docs/cli.md");
    let rows = manual.lines().filter(|line| line.starts_with("| `-"));
    let first_cells: String = rows.filter_map(|row| row.split('|').nth(1)).collect();
    assert_eq!(long_flags(&first_cells), long_flags(&Project::with(&[]).ny("--help").succeeds()));
}
