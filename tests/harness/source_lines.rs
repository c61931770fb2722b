//! Dumps of NYIR that name the source line of each instruction.

use nytrix::{Build, Compiler, Files, MemoryFiles, OptLevel, Options};

use crate::case::Case;
use crate::folders;
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![instructions_name_their_file_and_line, the_module_stays_the_same]
}

fn build(entry: &str, files: &dyn Files, opt_level: OptLevel, source_lines: bool) -> Build {
    let mut options = Options::default();
    options.opt_level = opt_level;
    options.dumps.raw_nyir = source_lines;
    options.dumps.nyir = source_lines;
    options.dumps.source_lines = source_lines;
    Compiler::new().compile(entry, files, &options)
}

fn instructions_name_their_file_and_line() {
    let mut files = MemoryFiles::new();
    files.insert("main.ny", "use \"./lib.ny\"\nprint(mix(argc()) - 1234567)");
    files.insert("lib.ny", "fn mix(int n) int {\n   print(n)\n   n * 7654321\n}");
    let dumps = build("main.ny", &files, OptLevel::O0, true).dumps;
    for dump in [dumps.raw_nyir.unwrap(), dumps.nyir.unwrap()] {
        let line_with = |text| dump.lines().find(|line| line.contains(text)).unwrap();
        assert!(line_with("1234567:i64").ends_with(" ; main.ny:2"), "{dump}");
        assert!(line_with("7654321:i64").ends_with(" ; lib.ny:3"), "{dump}");
    }
}

fn the_module_stays_the_same() {
    let examples = folders::files_under("examples", "out");
    assert!(!examples.is_empty());
    for output in examples {
        let case = Case::on_disk(&output.with_extension("ny"));
        let [plain, traced] = [false, true].map(|source_lines| {
            build(&case.entry, &*case.files, OptLevel::O2, source_lines).program.unwrap()
        });
        assert!(plain.bytes() == traced.bytes(), "{}", case.entry);
    }
}
