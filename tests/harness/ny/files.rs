//! What a program can reach of the disk.

use std::fs;
use std::os::unix::fs::symlink;

use super::{Project, finish};
use crate::native_mode;
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![
        without_a_grant_nothing_is_reached,
        nothing_outside_a_granted_folder_is_reached,
        a_path_means_what_it_does_to_ny,
        a_tree_is_walked_alike_on_every_target,
        an_oracle_changes_a_file_once,
        a_grant_that_cannot_hold_is_an_error,
        paths_for_windows_have_drives_and_two_separators,
    ]
}

const SANDBOXES: [&str; 2] = ["--target wasm32 -O0", "--target wasm32-wasi -O0"];

/// Tries all that can be done to each path that it is given.
const PROBE: &str = r#"use std.os
    for path in args()[1:] {
       print(file_exists(path), list_dir(path), file_read(path), file_append(path, "!"), end=" ")
       print(file_rename(path, "data/taken"), file_rename("data/own", path), file_remove(path))
    }"#;
const DENIED: &str = "false [] err(-13) err(-13) err(-13) err(-13) err(-13)\n";

fn project_with(program: &str) -> Project {
    Project::with(&[
        ("a.ny", program),
        ("data/own", "own"),
        ("data/inner/deep", "deep"),
        ("data-too/key", "key"),
        ("private/key", "key"),
    ])
}

fn without_a_grant_nothing_is_reached() {
    let project = project_with(PROBE);
    for sandbox in SANDBOXES {
        let mut command = project.command(&format!("{sandbox} a.ny . / data/own new"));
        finish(command.arg(project.path("data/own"))).prints(&DENIED.repeat(5));
    }
    assert_eq!(project.read("data/own"), b"own");
    assert_eq!(project.listing(), ["a.ny", "data", "data-too", "private"]);
}

fn nothing_outside_a_granted_folder_is_reached() {
    let project = project_with(PROBE);
    symlink("../private", project.path("data/up")).unwrap();
    symlink(project.path("private"), project.path("data/absolute")).unwrap();
    let paths = [
        "private/key",
        "data-too/key",
        "data/../private/key",
        "data/inner/../../private/new",
        "data/up/key",
        "data/up/new",
        "data/absolute/key",
    ];
    for sandbox in SANDBOXES {
        let mut command = project.command(&format!("{sandbox} --dir data a.ny"));
        command.args(paths).args(paths.map(|path| project.path(path)));
        finish(&mut command).prints(&DENIED.repeat(2 * paths.len()));
    }

    // A link that leads out is itself inside: it can be seen and removed, but not followed.
    let program = r#"use std.os
        print(file_read("data/out"), file_write("data/out", ""), file_write("data/dangling", ""))
        print(list_dir("data/up"), list_dir("data/.."), is_dir("data/up"), file_remove("data/out"))"#;
    project.write("a.ny", program);
    symlink("../private/new", project.path("data/dangling")).unwrap();
    for sandbox in SANDBOXES {
        symlink("../private/key", project.path("data/out")).unwrap();
        let expected = "err(-13) err(-13) err(-13)\n[] [] false ok(0)\n";
        project.ny(&format!("{sandbox} --dir data a.ny")).prints(expected);
    }
    assert_eq!(project.read("private/key"), b"key");
    assert_eq!(fs::read_dir(project.path("private")).unwrap().count(), 1);
}

fn a_path_means_what_it_does_to_ny() {
    let program = r#"use std.os
        fn shown(path) { match file_read(path) { ok(text) -> text, err(code) -> str(code) } }
        print(args()[1:].map(shown).join(" "))"#;
    let project = project_with(program);
    symlink("inner/deep", project.path("data/link")).unwrap();
    symlink("data", project.path("alias")).unwrap();
    let (own, root) = (project.path("data/own"), project.path(""));
    for sandbox in SANDBOXES {
        let line = format!("{sandbox} --dir alias a.ny ./data/own alias/inner/../link data/own/");
        finish(project.command(&line).arg(&own)).prints("own deep -20 own\n");

        let line = format!("{sandbox} --dir . --dir ../private ../a.ny own ../private/key ../a.ny");
        let mut inside = project.command(&line);
        finish(inside.current_dir(project.path("data"))).prints("own key -13\n");

        let mut nested = project.command(&format!("{sandbox} --dir data --dir"));
        finish(nested.arg(&root).args(["a.ny", "data/../private/key"])).prints("key\n");
    }
}

fn a_tree_is_walked_alike_on_every_target() {
    let program = r#"use std.os
        for depth in [-1, 1, 0] {
           walk("data", fn(path) { print(path, end=" ") }, depth)
           print()
        }
        walk("absent", print)
        walk("data/inner/loop", print, 0)
        print(file_rename("data/inner", "data/moved"), list_dir("data/moved"), is_dir("data/moved/loop"))
        print(file_rename("data/own", "data/moved"), file_remove("data/moved/loop"), is_dir("data"))"#;
    let expected = "data data/inner data/inner/deep data/inner/loop data/own \n\
                    data data/inner data/own \n\
                    data \n\
                    data/inner/loop\n\
                    ok(0) [deep, loop] true\n\
                    err(-21) ok(0) true\n";
    let sandboxes = SANDBOXES.map(|sandbox| format!("{sandbox} --dir data"));
    let native = native_mode::host().map(|_| "--native-only -O0".to_owned());
    for flags in sandboxes.into_iter().chain(native) {
        let project = project_with(program);
        symlink("..", project.path("data/inner/loop")).unwrap();
        project.ny(&format!("{flags} a.ny")).prints(expected);
    }
}

fn an_oracle_changes_a_file_once() {
    let program = "use std.os\nfile_append(\"data/own\", \"!\")\nprint(file_read(\"data/own\"))";
    for sandbox in SANDBOXES {
        let project = project_with(program);
        let run = project.ny(&format!("{sandbox} --native-result-oracle --dir data a.ny"));
        assert_eq!((run.status, run.stdout.as_str()), (Some(0), "ok(\"own!\")\n"), "{run:?}");
        assert_eq!(project.read("data/own"), b"own!");
    }
}

fn a_grant_that_cannot_hold_is_an_error() {
    let project = project_with("print(1)");
    project.ny("--dir absent a.ny").fails(1, "cannot grant `absent`");
    project.ny("--dir data/own a.ny").fails(1, "cannot grant `data/own`");
    project.ny("--dir data --target x86_64-linux a.ny").fails(2, "`--dir` is for WebAssembly");
    project.ny("--dir data -run a.ny").fails(2, "cannot be used with `--dir`");
}

/// No test runs on Windows, but `comptime` does as the target would.
fn paths_for_windows_have_drives_and_two_separators() {
    let expectations = [
        r#"normalize("C:/a/../../b//c\\") == "C:\\b\\c""#,
        r#"normalize("\\\\host\\share\\.\\a") == "\\\\host\\share\\a""#,
        r#"[dirname("C:\\a"), basename("C:/a/b.txt"), basename("C:/")] == ["C:\\", "b.txt", "C:\\"]"#,
        r#"[path.join("a", "D:\\b"), path.join("a/", "b")] == ["D:\\b", "a/b"]"#,
        r#"is_abs("C:/a") && !is_abs("C:a") && has_sep("a/b")"#,
    ];
    let assertions = expectations.map(|it| format!("static_assert(comptime {{ {it} }}, \"\")\n"));
    let program = format!("use std.os.path\nuse std.os.path as path\n{}", assertions.concat());
    let project = Project::with(&[("a.ny", &program)]);
    project.ny("check --target x86_64-windows a.ny").prints("");
    project.ny("check --target x86_64-linux a.ny").fails(1, "is false");
}
