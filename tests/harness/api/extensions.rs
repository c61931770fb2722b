//! Hooks change the program, are checked, and see each stage.

use std::cell::RefCell;
use std::rc::Rc;

use nytrix::{Build, Compiler, Event, Extension, Node, Replacement};

use super::{assert_refused, binding, freeze, only, start, verifying};
use crate::folders;
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![
        text_hooks_run_in_order_and_skip_embedded_files,
        a_replaced_expression_stays_one_node,
        every_node_lies_within_its_parent,
        nyir_is_changed_and_verified,
        the_observer_sees_each_stage,
    ]
}

enum Hook {
    Text(&'static str, &'static str),
    Syntax(fn(Node) -> Result<Vec<Replacement>, String>),
    Nyir(&'static str, &'static str),
    Observer(Rc<RefCell<Vec<String>>>),
}

impl Extension for Hook {
    fn name(&self) -> &str {
        "hook"
    }

    fn source(&self, _: &str, text: &mut String) -> Result<(), String> {
        if let Self::Text(old, new) = self {
            *text = text.replace(old, new);
        }
        Ok(())
    }

    fn syntax(&self, _: &str, file: Node) -> Result<Vec<Replacement>, String> {
        if let Self::Syntax(hook) = self { hook(file) } else { Ok(Vec::new()) }
    }

    fn nyir(&self, text: &mut String) -> Result<(), String> {
        if let Self::Nyir(old, new) = self {
            *text = text.replace(old, new);
        }
        Ok(())
    }

    fn observe(&self, event: Event) {
        let Self::Observer(log) = self else { return };
        log.borrow_mut().push(match event {
            Event::Started { stage } => format!("<{stage}"),
            Event::Finished { succeeded: true, .. } => ">".to_owned(),
            _ => "!".to_owned(),
        });
    }
}

fn extended(hooks: impl IntoIterator<Item = Hook>) -> Compiler {
    let mut compiler = Compiler::new();
    hooks.into_iter().for_each(|hook| compiler.extend(hook));
    compiler
}

fn formula(hook: Hook, source: &str) -> Build {
    extended([hook]).compile("main.ny", &only(source), &binding(&[]))
}

fn text_hooks_run_in_order_and_skip_embedded_files() {
    let mut files = only("use \"lib.ny\" (word)\nword() + embed(\"data.txt\")");
    files.insert("lib.ny", "fn word() { \"one\" }");
    files.insert("data.txt", "one");
    let mut compiler = extended([Hook::Text("one", "two"), Hook::Text("two", "three")]);
    let build = compiler.compile("main.ny", &files, &binding(&[]));
    assert_eq!(start(&build).run(&[]), Ok("threeone".into()));
    assert_refused(&formula(Hook::Text("1", "("), "1"), "main.ny:1:");
}

fn replacing(file: Node, old: &str, new: &str) -> Result<Vec<Replacement>, String> {
    Ok(file.descendants().filter(|it| it.text() == old).map(|it| it.replace_with(new)).collect())
}

fn a_replaced_expression_stays_one_node() {
    let sum = Hook::Syntax(|file| replacing(file, "X", "1 + 2 ;; a remark"));
    assert_eq!(start(&formula(sum, "f\"{X * 3} X\" + to_str(-X)")).run(&[]), Ok("9 X-3".into()));

    let refused = |hook, text| assert_refused(&formula(Hook::Syntax(hook), "def a = X\na"), text);
    refused(|file| replacing(file, "X", "1\nprint(2)"), "is not one");
    refused(|file| replacing(file, "X", "1 +"), "has a syntax error");
    refused(|file| replacing(file, "def a = X", "def {"), "leave a syntax error");
    refused(|file| Ok(file.descendants().map(|it| it.replace_with("a")).collect()), "overlap");
    refused(|_| Err("no".into()), "error[E0007]: the extension `hook` failed on `main.ny`: no");
}

fn every_node_lies_within_its_parent() {
    fn check(file: Node) -> Result<Vec<Replacement>, String> {
        let span = |node: Node| node.text().as_bytes().as_ptr_range();
        for node in file.descendants() {
            let mut free = span(node);
            for child in node.children() {
                if span(child).start < free.start || span(child).end > free.end {
                    return Err(format!(
                        "{} {:?} in {:?}",
                        child.kind(),
                        child.text(),
                        node.text()
                    ));
                }
                free.start = span(child).end;
            }
        }
        // It stops the build, which would only take time.
        Err("all is well".to_owned())
    }
    let mut compiler = extended([Hook::Syntax(check)]);
    for path in folders::files_under("tests/cases/run", "ny") {
        let build = compiler.check("main.ny", &only(&crate::read_text(&path)), &verifying());
        assert_refused(&build, "all is well");
    }
}

fn nyir_is_changed_and_verified() {
    let changed = formula(Hook::Nyir("12345:i64", "54321:i64"), "12345");
    assert_eq!(start(&changed).run(&[]), Ok(54321.into()));
    assert_refused(&formula(Hook::Nyir("12345:i64", "1.5:f64"), "12345"), "has the wrong type");
    assert_refused(&formula(Hook::Nyir("return", "retire"), "1"), "cannot read `retire");
    assert_refused(
        &formula(Hook::Nyir("rt:allocate", "rt:other"), "[1]"),
        "the runtime's `allocate`",
    );
}

fn the_observer_sees_each_stage() {
    let log = Rc::new(RefCell::new(Vec::new()));
    let mut compiler = extended([Hook::Observer(log.clone())]);
    let seen = || log.take().concat();
    compiler.compile("main.ny", &only("1"), &verifying());
    assert_eq!(seen(), "<parse><check><lower><optimize><emit>");
    compiler.compile("main.ny", &only("gone"), &verifying());
    assert_eq!(seen(), "<parse><check!");
    compiler.frontend("main.ny", &only("1"), &verifying());
    assert_eq!(seen(), "<parse><check><lower><freeze>");
    compiler.compile_frozen(&freeze("1", &verifying()), &verifying());
    assert_eq!(seen(), "<verify><optimize><emit>");
}
