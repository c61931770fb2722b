//! Where `use` looks for a module on the disk.

use std::{env, fs};

use super::{Project, finish};
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    let tests = from_functions![the_nearest_module_wins];
    #[cfg(unix)]
    let tests = tests.into_iter().chain(from_functions![a_file_with_two_paths_is_one_module]);
    tests.into_iter().collect()
}

/// Puts a module in every place, then removes them one by one in the order of the search.
fn the_nearest_module_wins() {
    let places = [
        "work/app/kit/tool.ny",
        "work/app/kit/tool/mod.ny",
        "work/app/tool.ny",
        "work/app/tool/mod.ny",
        "work/app/ny_modules/kit/tool.ny",
        "work/app/vendor/ny_modules/kit/tool.ny",
        "work/app/.nytrix/venv/lib/kit/tool.ny",
        "work/ny_modules/tool/mod.ny",
        "ny_modules/kit/tool.ny",
        "first/kit/tool.ny",
        "second/kit/tool.ny",
        "packages/kit/tool.ny",
        ".nytrix/pkg/kit/tool.ny",
        "system/kit/tool.ny",
    ];
    let project = Project::with(&[("work/app/a.ny", "use kit.tool\nprint(PLACE)")]);
    for place in places {
        project.write(place, format!("def PLACE = \"{place}\""));
    }
    let mut command = project.command("-O0 a.ny");
    let search_path = env::join_paths([project.path("first"), project.path("second")]).unwrap();
    command
        .current_dir(project.path("work/app"))
        .env("NYTRIX_PKG_PATH", search_path)
        .env("NYTRIX_PKG_HOME", project.path("packages"))
        .env("NYTRIX_SYSTEM_PKG_HOME", project.path("system"));
    for place in places {
        finish(&mut command).prints(&format!("{place}\n"));
        fs::remove_file(project.path(place)).unwrap();
    }
    finish(&mut command).fails(1, "a.ny:1:");
}

#[cfg(unix)]
fn a_file_with_two_paths_is_one_module() {
    let source = "use \"real/m.ny\" as a\nuse \"link/m.ny\" as b\nprint(a.N + b.N)";
    let project = Project::with(&[("real/m.ny", "def N = 1\nprint(\"once\")"), ("a.ny", source)]);
    std::os::unix::fs::symlink("real", project.path("link")).unwrap();
    project.ny("a.ny").prints("once\n2\n");
}
