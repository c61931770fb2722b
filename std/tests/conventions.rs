//! Conventions of the library's source that the compiler does not enforce.

use std::collections::BTreeSet;

/// Every compile reads these, so their size is a cost to every program.
const ALWAYS_READ: [&str; 5] = [
    "prelude.ny",
    "core.ny",
    "internal/containers.ny",
    "internal/sequences.ny",
    "internal/methods.ny",
];

fn sources() -> impl Iterator<Item = (&'static str, &'static str)> {
    let as_text = |(path, bytes)| (path, str::from_utf8(bytes).expect("the source is UTF-8"));
    nytrix_std::files().into_iter().map(as_text)
}

fn source(path: &str) -> &'static str {
    sources().find(|file| file.0 == path).expect("the module exists").1
}

fn words(text: &str) -> BTreeSet<&str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect()
}

/// The name of each top-level function that is not private.
fn public_functions(source: &str) -> impl Iterator<Item = &str> {
    let declarations = source.split("\nfn ").skip(1);
    declarations
        .filter_map(|text| Some(text.split_once('(')?.0))
        .filter(|name| !name.starts_with('_'))
}

/// The `use` lines of a module, with their item lists.
fn imports(source: &str) -> String {
    let paragraphs = source.split("\n\n").filter(|paragraph| paragraph.starts_with("use "));
    paragraphs.collect::<Vec<_>>().join("\n")
}

#[test]
fn core_lists_every_function_of_the_modules_that_it_passes_on() {
    let lists = imports(source("prelude.ny")) + "\n" + &imports(source("core.ny"));
    let listed = words(&lists);
    let modules = [
        "core/str.ny",
        "internal/ascii.ny",
        "core/iter.ny",
        "core/reflect.ny",
        "core/collections.ny",
    ];
    let missing: Vec<&str> = modules
        .into_iter()
        .flat_map(|path| public_functions(source(path)))
        .filter(|name| !listed.contains(name))
        .collect();
    assert_eq!(missing, Vec::<&str>::new());
}

#[test]
fn what_every_compile_reads_stays_small() {
    for path in ALWAYS_READ {
        for import in source(path).lines().filter_map(|line| line.strip_suffix(" *")) {
            let imported = import.trim_start_matches("use std.").replace('.', "/") + ".ny";
            assert!(ALWAYS_READ.contains(&imported.as_str()), "{path} also pulls in {imported}");
        }
    }
    let size: usize = ALWAYS_READ.into_iter().map(|path| source(path).len()).sum();
    assert!(size < 24 * 1024, "{size} bytes");
}
