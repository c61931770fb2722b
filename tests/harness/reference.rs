//! The reference in `docs/reference` is complete, true, and made from today's docstrings.

use std::collections::BTreeMap;
use std::{env, fs};

use nytrix::{Compiler, MemoryFiles, Options};
use nytrix_cli::Catalog;

use crate::case::rendered;
use crate::test::{Test, from_functions};
use crate::{folders, read_text};

const FOLDER: &str = "docs/reference";
const UPDATE_VARIABLE: &str = "NYTRIX_UPDATE";

pub fn tests() -> Vec<Test> {
    from_functions![
        the_pages_are_up_to_date,
        every_public_name_is_described,
        every_listed_name_can_be_imported,
    ]
}

fn the_pages_are_up_to_date() {
    let pages = Catalog::of_library().pages();
    if env::var_os(UPDATE_VARIABLE).is_some() {
        folders::files_under(FOLDER, "md").iter().for_each(|old| fs::remove_file(old).unwrap());
        for (name, text) in &pages {
            fs::write(format!("{FOLDER}/{name}"), text).unwrap();
        }
    }
    let on_disk: BTreeMap<_, _> = folders::files_under(FOLDER, "md")
        .iter()
        .map(|path| (folders::name_of(path.strip_prefix(FOLDER).unwrap()), read_text(path)))
        .map(|(name, text)| (name, text.replace("\r\n", "\n")))
        .collect();
    let names = pages.keys().chain(on_disk.keys().filter(|name| !pages.contains_key(*name)));
    let stale: Vec<_> = names.filter(|&name| pages.get(name) != on_disk.get(name)).collect();
    let remedy = format!("{UPDATE_VARIABLE}=1 cargo test --test suite reference::");
    assert!(stale.is_empty(), "{stale:?} in {FOLDER} are stale; run `{remedy}`");
}

fn every_public_name_is_described() {
    let lacking = Catalog::of_library().undocumented();
    let rule = "a function needs a docstring, and a module, type or constant a comment above it";
    assert!(lacking.is_empty(), "{rule}: {lacking:#?}");
}

fn every_listed_name_can_be_imported() {
    let mut compiler = Compiler::new();
    for (module, names) in Catalog::of_library().exports() {
        let mut files = MemoryFiles::new();
        files.insert("main.ny", format!("use {module} ({})\n", names.join(", ")));
        let build = compiler.compile("main.ny", &files, &Options::default());
        assert!(!build.has_errors(), "{module}:\n{}", rendered(&build));
    }
}
