//! `ny fmt`: which files it touches, and how. What it writes is tested in `crate::formatter`.

use super::Project;
use crate::test::{Test, from_functions};

const UNTIDY: &str = "print( 6*7 )";
const TIDY: &str = "print(6 * 7)\n";

pub fn tests() -> Vec<Test> {
    from_functions![
        folders_are_searched_for_own_sources,
        check_only_reports,
        a_bad_file_is_left_alone_and_stops_no_other,
        standard_input_goes_to_standard_output,
        modes_and_links_are_respected,
    ]
}

fn folders_are_searched_for_own_sources() {
    let (own, others) = (["a.ny", "src/deep/b.ny"], ["a.txt", ".git/c.ny", "ny_modules/d.ny"]);
    let files: Vec<_> = own.iter().chain(&others).map(|&name| (name, UNTIDY)).collect();
    let project = Project::with(&files);
    project.ny("fmt .").prints("");
    assert!(own.iter().all(|name| project.read(name) == TIDY.as_bytes()));
    assert!(others.iter().all(|name| project.read(name) == UNTIDY.as_bytes()));
    assert_eq!(project.listing(), [".git", "a.ny", "a.txt", "ny_modules", "src"]);
    project.ny("fmt").fails(2, "PATH");
}

fn check_only_reports() {
    let project = Project::with(&[("a.ny", UNTIDY), ("b.ny", TIDY)]);
    let finished = project.ny("fmt a.ny b.ny --check");
    assert_eq!((finished.status, finished.stdout.as_str()), (Some(1), "a.ny\n"));
    assert_eq!(project.read("a.ny"), UNTIDY.as_bytes());
    project.ny("fmt --check b.ny").prints("");
}

fn a_bad_file_is_left_alone_and_stops_no_other() {
    let project = Project::with(&[("broken.ny", "def a=1\nprint( (a"), ("good.ny", UNTIDY)]);
    project.write("latin.ny", b"print( \"caf\xe9\" )");
    let errors = project.ny("fmt broken.ny latin.ny absent.ny good.ny").fails(1, "broken.ny:2");
    assert!(errors.contains("`latin.ny` is not UTF-8") && errors.contains("read `absent.ny`"));
    assert_eq!(project.read("broken.ny"), b"def a=1\nprint( (a");
    assert_eq!(project.read("latin.ny"), b"print( \"caf\xe9\" )");
    assert_eq!(project.read("good.ny"), TIDY.as_bytes());
}

fn standard_input_goes_to_standard_output() {
    let project = Project::with(&[]);
    project.ny_with_input("fmt -", UNTIDY.as_bytes()).prints(TIDY);
    project.ny_with_input("fmt -", TIDY.as_bytes()).prints(TIDY);
    project.ny_with_input("fmt -", b"print(").fails(1, "<stdin>:1");
}

fn modes_and_links_are_respected() {
    let project = Project::with(&[("script", UNTIDY), ("locked.ny", UNTIDY)]);
    let mut permissions = project.path("locked.ny").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.path("locked.ny"), permissions).unwrap();
    project.ny("fmt locked.ny").fails(1, "read-only");
    assert_eq!(project.read("locked.ny"), UNTIDY.as_bytes());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{PermissionsExt, symlink};
        std::fs::set_permissions(project.path("script"), PermissionsExt::from_mode(0o750)).unwrap();
        symlink("script", project.path("link.ny")).unwrap();
        project.ny("fmt link.ny").prints("");
        assert!(project.path("link.ny").is_symlink());
        assert_eq!(project.read("script"), TIDY.as_bytes());
        assert_eq!(project.path("script").metadata().unwrap().permissions().mode() & 0o777, 0o750);
    }
}
