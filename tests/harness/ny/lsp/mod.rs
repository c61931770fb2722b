//! `ny lsp`, over its real protocol. In a place that a test names, `$` is the cursor.

mod client;
mod renaming;

use client::Editor;
use serde_json::{Value, json};

use crate::test::{Test, from_functions};

/// Saved as on Windows, with wide characters before its names.
const SHAPES: &str = "\u{feff};{ 😀 }; struct Point { f64 x, f64 y }\r\n\
    enum Shape { Dot(Point at), Empty }\r\n\
    impl Point { fn moved(self p, f64 dx, f64 dy) Point { Point(p.x + dx, p.y + dy) } }\r\n\
    fn scale(int n, by = \"é😀\".len) int {\r\n   \"Multiplies.\"\r\n   n * by\r\n}\r\n";

const MAIN: &str = "use shapes\n\
    def p = Point(1.0, y = 2.0)\n\
    print(\"😀é\", scale(2, by = 3), f\"😀{p.y}\")\n\
    match Shape.Dot(p) { Shape.Dot(at) -> print(at.y) Empty -> 0 }\n";

pub fn tests() -> Vec<Test> {
    let own = from_functions![
        diagnostics_follow_unsaved_buffers,
        flags_decide_what_is_an_error,
        hover_and_definition_count_utf16,
        references_reach_files_that_are_not_open,
        completion_works_on_half_typed_code,
        signature_help_follows_the_arguments,
        symbols_survive_an_open_block,
        semantic_tokens_cover_names_and_the_rest,
        formatting_gives_an_edit_or_nothing,
        every_prefix_of_a_program_gets_answers,
        odd_documents_and_requests_end_nothing,
        the_exit_status_tells_how_the_session_ended,
    ];
    own.into_iter().chain(renaming::tests()).collect()
}

fn shapes(main: &str) -> Editor {
    let mut editor = Editor::new(&[("shapes.ny", SHAPES), ("main.ny", "the saved text is stale")]);
    editor.set("main.ny", main);
    editor
}

fn strings(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
}

fn diagnostics_follow_unsaved_buffers() {
    let mut editor = shapes("use shapes\nprint(\"😀\", scal(1))");
    let found = editor.expect_marks("main.ny", &["scal"]);
    assert_eq!((&found[0]["severity"], &found[0]["code"]), (&json!(1), &json!("E0201")));
    assert!(found[0]["message"].as_str().unwrap().contains("`scale`"));
    editor.set("shapes.ny", "fn scal(n) { \"é\" + gone }");
    editor.expect_marks("main.ny", &[]);
    editor.expect_marks("shapes.ny", &["gone"]);
    editor.project.write("shapes.ny", "\u{feff}fn scal(n) { \"😀\" + lost }");
    editor.close("shapes.ny");
    editor.expect_marks("shapes.ny", &["lost"]);
    editor.close("main.ny");
    editor.expect_marks("shapes.ny", &[]);
}

fn flags_decide_what_is_an_error() {
    let mut editor = Editor::start("lsp --stdio --target wasm32", &[]);
    editor.set("main.ny", "#wasm { print(here) } #else { print(there) }");
    editor.expect_marks("main.ny", &["here"]);
}

fn hover_and_definition_count_utf16() {
    let mut editor = shapes(MAIN);
    let hover = editor.ask("hover", "main.ny", "$scale(");
    let expected = "```nytrix\nfn scale(int n, by = \"é😀\".len) int\n```\n\nMultiplies.";
    assert_eq!(hover["contents"]["value"], expected);
    assert_eq!(editor.text_in("main.ny", &hover["range"]), "scale");
    assert_eq!(editor.ask("hover", "main.ny", "\"$😀é"), Value::Null);
    for (cursor, declaration) in [
        ("{p.y$}", "shapes.ny:1 y"),
        ("$y = 2", "shapes.ny:1 y"),
        ("b$y = 3", "shapes.ny:4 by"),
        ("Shape.$Dot(at)", "shapes.ny:2 Dot"),
        ("print($at", "main.ny:4 at"),
        ("use $shapes", "shapes.ny:1 "),
    ] {
        let found = editor.ask("definition", "main.ny", cursor);
        assert_eq!(editor.places(&found), [declaration], "{cursor}");
    }
    assert_eq!(editor.ask("definition", "main.ny", "$print"), json!([]));
    editor.set("main.ny", "print([later(1\nfn later(n) { n }");
    let found = editor.ask("definition", "main.ny", "[$later");
    assert_eq!(editor.places(&found), ["main.ny:2 later"]);
}

fn references_reach_files_that_are_not_open() {
    let mut editor = shapes(MAIN);
    editor.project.write("sub/other.ny", "use \"../shapes.ny\" (scale as grow)\ngrow(1)");
    editor.project.write("apart.ny", "fn scale() {}\nscale()");
    let found = editor.ask("references", "main.ny", "$scale(");
    let in_other = ["sub/other.ny:1 scale", "sub/other.ny:1 grow", "sub/other.ny:2 grow"];
    assert_eq!(
        editor.places(&found),
        [&["main.ny:3 scale", "shapes.ny:4 scale"][..], &in_other].concat()
    );
    let mut params = editor.at("main.ny", "at.$y");
    params["context"] = json!({ "includeDeclaration": false });
    let found = editor.request("textDocument/references", params).unwrap();
    assert_eq!(
        editor.places(&found),
        ["main.ny:2 y", "main.ny:3 y", "main.ny:4 y", "shapes.ny:3 y"]
    );
}

fn completion_works_on_half_typed_code() {
    let mut editor = shapes("use shapes\nfn f(Point own) {\n   print(\"😀\", [own.\nfn g() {}");
    let members = editor.ask("completion", "main.ny", "own.$");
    assert_eq!(strings(&members, "label")[..2], ["x", "y"]);
    assert_eq!((&members[0]["detail"], &members[0]["kind"]), (&json!("f64 Point.x"), &json!(5)));
    assert!(strings(&members, "label").contains(&"moved".to_owned()));
    editor.set("main.ny", "use shapes\nfn f(own) {\n   if sc");
    let names = strings(&editor.ask("completion", "main.ny", "if sc$"), "label");
    assert!(["own", "scale", "print"].iter().all(|name| names.contains(&name.to_string())));
    editor.set("main.ny", "use shapes\nfn f(s) {\n   match s {\n      Shape.\n   }\n}");
    assert_eq!(
        strings(&editor.ask("completion", "main.ny", "Shape.$"), "label")[..2],
        ["Dot", "Empty"]
    );
    editor.set("main.ny", "print(1) ;; a note");
    assert_eq!(editor.ask("completion", "main.ny", "a note$"), json!([]));
}

fn signature_help_follows_the_arguments() {
    let mut editor = shapes("");
    let mut active = |typed: &str| {
        editor.set(
            "main.ny",
            &format!("use shapes\ndef p = Point(1, 2)\n{}", typed.replace('$', "")),
        );
        let help = editor.ask("signatureHelp", "main.ny", typed);
        let label: Vec<_> = help["signatures"][0]["label"].as_str()?.encode_utf16().collect();
        let active =
            &help["signatures"][0]["parameters"][help["activeParameter"].as_u64()? as usize];
        let [start, end] = [0, 1].map(|at| active["label"][at].as_u64().unwrap() as usize);
        String::from_utf16(&label[start..end]).ok()
    };
    for (typed, parameter) in [
        ("scale($", Some("int n")),
        ("scale([1, 2].len, $\nprint(1)", Some("by = \"é😀\".len")),
        ("scale(by = 1 + $", Some("by = \"é😀\".len")),
        ("fn f() { if scale(scale(1, 2)$", Some("int n")),
        ("scale(Point(3, 4$", Some("f64 y")),
        ("p.moved($)", Some("f64 dx")),
        ("Point.moved(p, $", Some("f64 dx")),
        ("shapes.scale($", Some("int n")),
        ("2 |> scale($", Some("by = \"é😀\".len")),
        ("Shape.Dot($", Some("Point at")),
        ("scale(1)$", None),
        ("scale(fn() { $", None),
    ] {
        assert_eq!(active(typed).as_deref(), parameter, "{typed}");
    }
}

fn symbols_survive_an_open_block() {
    let mut editor =
        shapes("def é = 1\ndef limit = 1\nstruct Box { int side }\nfn open() {\n   if true {");
    let outline = editor.ask("documentSymbol", "main.ny", "$");
    assert_eq!(strings(&outline, "name"), ["limit", "Box", "open"]);
    assert_eq!(strings(&outline[1]["children"], "name"), ["side"]);
    assert_eq!(editor.text_in("main.ny", &outline[1]["range"]), "struct Box { int side }");
    assert_eq!(editor.text_in("main.ny", &outline[2]["selectionRange"]), "open");
    let found = editor.request("workspace/symbol", json!({ "query": "MVd" })).unwrap();
    assert_eq!(editor.places(&json!([found[0]["location"]])), ["shapes.ny:3 moved"]);
    assert_eq!(strings(&found, "containerName"), ["Point"]);
}

fn semantic_tokens_cover_names_and_the_rest() {
    let mut editor =
        shapes("use shapes ;; é\r\nfn f(Point p) {\r\n\"😀\r\nb\" + p.x * 2\r\nprint(Empty");
    let legend = "comment keyword string number operator decorator namespace type struct enum \
        enumMember interface function method property parameter variable";
    let tokens = editor.ask("semanticTokens/full", "main.ny", "$");
    let data: Vec<u64> = serde_json::from_value(tokens["data"].clone()).unwrap();
    let (mut line, mut column, mut found) = (0, 0, Vec::new());
    for token in data.chunks(5) {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        let at = |character| json!({ "line": line, "character": character });
        let text = editor
            .text_in("main.ny", &json!({ "start": at(column), "end": at(column + token[2]) }));
        let kind = legend.split(' ').nth(token[3] as usize).unwrap();
        found.push(format!("{text}:{kind}{}", ["", "+declared", "+library"][token[4] as usize]));
    }
    let expected = "use:keyword shapes:namespace ;; é:comment fn:keyword f:function+declared \
        Point:struct p:parameter+declared \"😀:string b\":string +:operator p:parameter x:property \
        *:operator 2:number print:function+library Empty:enumMember";
    assert_eq!(found.join(" "), expected);
}

fn formatting_gives_an_edit_or_nothing() {
    let mut editor = shapes("print(1)\r\nif true{print( \"😀\" )\r\n}\r\nprint(2)\r\n");
    let edits = editor.ask("formatting", "main.ny", "$");
    editor.apply("main.ny", &edits);
    assert_eq!(
        editor.text("main.ny"),
        "print(1)\r\nif true {\r\n   print(\"😀\")\r\n}\r\nprint(2)\r\n"
    );
    assert_eq!(editor.ask("formatting", "main.ny", "$"), json!([]));
    editor.set("main.ny", "print( 1");
    assert_eq!(editor.ask("formatting", "main.ny", "$"), Value::Null);
}

fn every_prefix_of_a_program_gets_answers() {
    let mut editor = shapes("");
    let methods = ["hover", "completion", "signatureHelp", "references", "documentSymbol"];
    let methods = methods.iter().chain(&["semanticTokens/full", "definition"]).cycle();
    for ((end, _), method) in MAIN.char_indices().zip(methods) {
        editor.set("main.ny", &MAIN[..end]);
        editor.ask(method, "main.ny", &format!("{}$", &MAIN[..end]));
    }
}

fn odd_documents_and_requests_end_nothing() {
    let mut editor = Editor::new(&[("é #%.ny", "fn far() {}")]);
    assert_eq!(editor.request("no/such", json!({})).unwrap_err()["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!([])).unwrap_err()["code"], -32602);
    editor.notify("textDocument/didOpen", json!(3));
    editor.set("untitled:Untitled-1", "print(gone)");
    editor.expect_marks("untitled:Untitled-1", &["gone"]);
    editor.set("new ü.ny", "use \"./é #%.ny\"\nfar()");
    let found = editor.ask("definition", "new ü.ny", "$far");
    assert_eq!(editor.places(&found), ["é #%.ny:1 far"]);
    for (name, line) in [("new ü.ny", 99), ("absent.ny", 0)] {
        let position = json!({ "line": line, "character": 99 });
        let place = json!({ "textDocument": { "uri": editor.uri(name) }, "position": position });
        assert_eq!(editor.request("textDocument/hover", place), Ok(Value::Null));
    }
}

fn the_exit_status_tells_how_the_session_ended() {
    let mut polite = shapes(MAIN);
    assert_eq!(polite.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(polite.request("workspace/symbol", json!({})).unwrap_err()["code"], -32600);
    polite.notify("exit", Value::Null);
    assert_eq!(polite.exit_status(), Some(0));
    assert_eq!(shapes(MAIN).exit_status(), Some(1));
    let mut garbled = shapes(MAIN);
    garbled.send("{");
    assert_eq!(garbled.exit_status(), Some(1));
}
