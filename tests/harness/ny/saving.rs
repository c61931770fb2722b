//! Source and data as people save them give the clean file's result, or a message with the cause.

use super::{Project, finish};
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    let tests = from_functions![
        saved_source_means_the_same,
        an_empty_file_is_a_program_and_a_module,
        paths_may_have_accents_and_spaces,
        what_spoils_source_is_named,
        embedded_and_read_files_keep_their_bytes,
        saved_data_reads_the_same,
        what_spoils_data_is_named,
    ];
    #[cfg(target_os = "linux")]
    let tests =
        tests.into_iter().chain(from_functions![a_folder_may_be_named_in_latin_1]).collect();
    tests
}

const NY: &str = "--no-cache -O0 --nyir-run";
const MARK: &str = "\u{feff}";

const SOURCE: &str = r#";; Un café.
fn greeting() {
   def text = """olá,
Zoë""" ; the line break is one byte
   f"""{text} {1 +
1=}"""
}
"#;
const GREETING: &str = "olá,\nZoë 1 +\n1=2\n";

/// The text as it is, and as editors save it.
fn saved(text: &str) -> [String; 5] {
    let windows = text.replace('\n', "\r\n");
    let notepad = format!("{MARK}{}", windows.trim_end());
    [text.to_owned(), text.trim_end().to_owned(), text.replace("   ", "\t"), windows, notepad]
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// In both orders of bytes, first with a mark and then without.
fn every_utf16(text: &str) -> [Vec<u8>; 4] {
    let (marked, little, big) = (format!("{MARK}{text}"), u16::to_le_bytes, u16::to_be_bytes);
    [utf16(&marked, little), utf16(&marked, big), utf16(text, little), utf16(text, big)]
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|character| u8::try_from(character).unwrap()).collect()
}

fn saved_source_means_the_same() {
    let project = Project::with(&[("importer.ny", "use saved\nprint(greeting())")]);
    let script = format!("#!/usr/bin/env ny\n{SOURCE}");
    for module in saved(&script) {
        project.write("saved.ny", module);
        project.ny(&format!("{NY} importer.ny")).prints(GREETING);
    }
    for entry in saved(&format!("{script}print(greeting()) ;; the end\n")) {
        project.write("saved.ny", &entry);
        project.ny(&format!("{NY} saved.ny")).prints(GREETING);
        project.ny_with_input(&format!("{NY} -"), entry.as_bytes()).prints(GREETING);
    }
}

fn an_empty_file_is_a_program_and_a_module() {
    let project = Project::with(&[("importer.ny", "use empty\nprint(1)")]);
    for empty in ["", MARK, "\r\n", "#!/usr/bin/env ny"] {
        project.write("empty.ny", empty);
        project.ny(&format!("{NY} empty.ny")).prints("");
        project.ny(&format!("{NY} importer.ny")).prints("1\n");
    }
}

fn paths_may_have_accents_and_spaces() {
    let program = r#"use std.os
        use "./bibliothèque/été 1.ny"
        print(greeting(), embed("pièce.txt"), file_read("déjà vu/pièce.txt"))"#;
    let project = Project::with(&[
        ("déjà vu/entrée.ny", program),
        ("déjà vu/bibliothèque/été 1.ny", "fn greeting() { 1 }"),
        ("déjà vu/pièce.txt", "é"),
        ("déjà vu/erroné.ny", "print(gone)"),
    ]);
    let mut granted = project.command("--no-cache -O0 --dir");
    finish(granted.args(["déjà vu", "déjà vu/entrée.ny"])).prints("1 é ok(\"é\")\n");
    finish(project.command(NY).arg("déjà vu/erroné.ny")).fails(1, "déjà vu/erroné.ny:1:7");
}

/// Other systems refuse such a name.
#[cfg(target_os = "linux")]
fn a_folder_may_be_named_in_latin_1() {
    use std::ffi::OsStr;
    use std::fs;
    use std::os::unix::ffi::OsStrExt;

    let main = "use \"./lib.ny\"\nprint(f())";
    let project = Project::with(&[("a/main.ny", main), ("a/lib.ny", "fn f() { 1 }")]);
    let named = |bytes| project.path("").join(OsStr::from_bytes(bytes));
    fs::rename(project.path("a"), named(b"caf\xe9")).unwrap();
    let run = |flags| finish(project.command(flags).arg(named(b"caf\xe9/main.ny")));
    run(NY).prints("1\n");
    fs::create_dir(named(b"caf\xe8")).unwrap();
    run(NY).fails(1, "is not UTF-8");
}

fn what_spoils_source_is_named() {
    let texts = [
        (SOURCE.replace('\n', "\r"), "CR alone"),
        (SOURCE.replace('\n', "\r") + "\n", "CR alone"),
        ("print(1)\n;; a comment\rprint(2)\n".into(), "CR alone"),
        ("print(“a”)".into(), "smart quote"),
        ("print(‘a’)".into(), "smart quote"),
        ("print(\"a”)".into(), "smart quote"),
        ("print(f\"a”)\nprint(1)\nprint(\"b\")\n".into(), "smart quote"),
        ("print(2 – 1)".into(), "a dash"),
        (SOURCE.replace("   ", "\u{a0}"), "non-breaking space"),
        ("print(1,\u{3000}2)".into(), "unusual space"),
        ("print(1)\u{200b}".into(), "invisible"),
        (format!("print(1)\n{MARK}print(2)"), "byte order mark"),
    ];
    let spoiled = (texts.map(|(text, cause)| (text.into_bytes(), cause)).into_iter())
        .chain(every_utf16(SOURCE).map(|bytes| (bytes, "UTF-16")))
        .chain([(latin1(SOURCE), "Latin-1")]);
    let project = Project::with(&[("importer.ny", "use saved")]);
    for (bytes, cause) in spoiled {
        project.write("saved.ny", bytes);
        for entry in ["saved.ny", "importer.ny"] {
            let errors = project.ny(&format!("check {entry}")).fails(1, cause);
            assert!(errors.starts_with("saved.ny:"), "{errors}");
        }
    }
}

/// They may be pictures as well as text.
fn embedded_and_read_files_keep_their_bytes() {
    let program = r#"use std.os
        def expected = "\xef\xbb\xbfa\r\n\xe9\0"
        print(embed("data") == expected, file_read("data") == ok(expected), read_stdin() == expected)"#;
    let (project, data) = (Project::with(&[("a.ny", program)]), b"\xef\xbb\xbfa\r\n\xe9\0");
    project.write("data", data);
    project.ny_with_input("--no-cache -O0 --dir . a.ny", data).prints("true true true\n");
}

const LINES: &str = r#"mut line = input()
    while line != nil {
       print(repr(line))
       line = input()
    }"#;
const CSV: &str = "use std.math.parse.data.csv as csv\nprint(repr(csv.decode(read_stdin())))";
const JSON: &str = r#"use std.math.parse.data.json
    print(repr(json_decode(read_stdin()) ?? panic(json_last_error())))"#;

const TABLE: &str = "name,n\nZoë,2\n";
const DOCUMENT: &str = "{\n   \"name\": \"Zoë\"\n}\n";

/// Runs the program on any input.
fn reader(program: &str) -> impl Fn(&[u8]) -> super::Finished {
    let project = Project::with(&[("reader.ny", program)]);
    move |input| project.ny_with_input(&format!("{NY} reader.ny"), input)
}

fn saved_data_reads_the_same() {
    let readings = [
        (LINES, TABLE, "\"name,n\"\n\"Zoë,2\"\n"),
        (CSV, TABLE, "[[\"name\", \"n\"], [\"Zoë\", \"2\"]]\n"),
        (JSON, DOCUMENT, "{\"name\": \"Zoë\"}\n"),
    ];
    for (program, data, expected) in readings {
        let read = reader(program);
        saved(data).iter().for_each(|data| read(data.as_bytes()).prints(expected));
    }
    reader(LINES)(b"").prints("");
    reader(CSV)(b"").prints("[]\n");
}

fn what_spoils_data_is_named() {
    let (lines, csv, json) = (reader(LINES), reader(CSV), reader(JSON));
    for marked in &every_utf16(TABLE)[..2] {
        lines(marked).fails(1, "standard input is UTF-16");
    }
    for (table, document) in every_utf16(TABLE).iter().zip(every_utf16(DOCUMENT)) {
        csv(table).fails(1, "UTF-16 in place of UTF-8");
        json(&document).fails(1, "UTF-16 in place of UTF-8");
    }
    let not_utf8 = "Latin-1 or another encoding in place of UTF-8";
    csv(&latin1(TABLE)).fails(1, &format!("{not_utf8} at line 2, column 3"));
    json(&latin1(DOCUMENT)).fails(1, &format!("{not_utf8} at line 2, column 15"));
    json("{“a”: 1}".as_bytes()).fails(1, "found a smart quote at line 1, column 2");
    json("[1,\u{a0}2]".as_bytes()).fails(1, "found a non-breaking space at line 1, column 4");
    json(b"").fails(1, "expected a value at line 1, column 1");
}
