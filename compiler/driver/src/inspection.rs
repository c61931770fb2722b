//! What an editor shows for one place in a program.

use nytrix_base::SourceMap;

use crate::Location;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inspection {
    /// Absent unless a name there means something.
    pub hover: Option<Hover>,
    /// Where that name is declared, unless that is in the library.
    pub definition: Option<Location>,
    /// The names that could stand there, nearest first, whatever has been typed so far.
    pub completions: Vec<Completion>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hover {
    /// Of the name.
    pub location: Location,
    /// The declaration, with its inferred types.
    pub signature: String,
    /// Empty if it has no docstring.
    pub docs: String,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completion {
    pub name: String,
    /// As [`Hover::signature`].
    pub detail: String,
}

impl Inspection {
    pub(crate) fn new(answer: nytrix_ide::Answer, sources: &SourceMap) -> Self {
        let hover = |found: nytrix_ide::Hover| Hover {
            location: Location::new(found.span, sources),
            signature: found.signature,
            docs: found.docs,
        };
        Self {
            hover: answer.hover.map(hover),
            definition: answer.definition.map(|span| Location::new(span, sources)),
            completions: answer
                .completions
                .into_iter()
                .map(|(name, detail)| Completion { name, detail })
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Inspection;
    use crate::{Compiler, MemoryFiles};

    const SHAPES: &str = "struct Point { f64 x, f64 y }\nenum Shape { Dot(Point at), Empty }\n\
                          fn twice(int n, by = 2) {\n\"Doubles.\"\nn * 2 }\n";

    /// Inspects `main.ny` at its `$`.
    fn at(source: &str) -> Inspection {
        let mut files = MemoryFiles::new();
        files.insert("shapes.ny", SHAPES);
        let source = format!("use shapes\n{source}");
        files.insert("main.ny", source.replace('$', ""));
        Compiler::new().inspect("main.ny", &files, "main.ny", source.find('$').unwrap())
    }

    fn signature(source: &str) -> String {
        at(source).hover.unwrap().signature
    }

    fn completes(source: &str, name: &str) -> bool {
        at(source).completions.iter().any(|completion| completion.name == name)
    }

    #[test]
    fn hover_shows_inferred_types() {
        assert_eq!(signature("fn f() { mut n = twice(1) print($n) }"), "mut int n");
        assert_eq!(signature("fn f() { def $half = 0.5 }"), "def f64 half");
        assert_eq!(signature("def $name = \"a\""), "def str name");
        assert_eq!(signature("print(tw$ice(1))"), "fn twice(int n, by = 2) int");
        assert_eq!(signature("print(Point(1, 2).$y)"), "f64 Point.y");
        assert_eq!(signature("print(Shape.D$ot(Point(1, 2)))"), "Shape.Dot(Point at)");
        assert_eq!(signature("fn f(Sh$ape s) {}"), "enum Shape { Dot(Point at), Empty }");
        assert_eq!(at("print(tw$ice(1))").hover.unwrap().docs, "Doubles.");
        assert!(at("print(\"a\".up$per)").hover.unwrap().docs.contains("case"));
    }

    #[test]
    fn definitions_are_in_the_users_files() {
        let field = at("print(Point(1, 2).$y)").definition.unwrap();
        assert_eq!((field.path.as_str(), &SHAPES[field.bytes]), ("shapes.ny", "y"));
        assert_eq!(at("fn f(n) {\n{ def n = 1\nprint($n) } }").definition.unwrap().line, 3);
        assert!(at("pri$nt(1)").definition.is_none());
    }

    #[test]
    fn completion_follows_scopes_and_types() {
        let source = "fn f(own) {\n{ def gone = 1 }\n$\n}";
        assert!(
            completes(source, "own") && completes(source, "twice") && completes(source, "print")
        );
        assert!(!completes(source, "gone") && !completes(source, "cos"));
        assert!(completes("def p = Point(1, 2)\nprint(p.$)", "x"));
        assert!(
            completes("print(\"a\".$)", "upper") && !completes("print(Point(1, 2).$)", "upper")
        );
        assert!(completes("print(shapes.$)", "twice") && completes("print(Shape.$)", "Empty"));
    }

    #[test]
    fn completion_works_inside_unclosed_brackets() {
        for unfinished in [
            "print(p.$",
            "print(p.$ ;; a comment\nprint(2)",
            "print(twice(1), [2, p.$",
            "print(twice(p.$)",
            "print(p.$, twice(",
            "print({\"a\": p.$",
            "print(f\"{twice(p.$}\")",
            "fn f() { print(p.$ }",
            "fn f() {\nif true {\nprint(p.$\n}\nfn g() {}",
            "fn f() {\nwhile twice([p.$\n}",
            "if p.$",
            "fn f() { for n in p.$ }",
            "print(1\nprint(p.$",
            "print(1,\ntwice(2) +\np.$",
            "print([1].map(fn(n) {\nprint(n)\np.$",
        ] {
            assert!(completes(&format!("def p = Point(1, 2)\n{unfinished}"), "x"), "{unfinished}");
        }
        assert!(completes("fn f(own) {\nprint(ow$", "own"));
        assert!(at(&format!("{}$", "(".repeat(100_000))).completions.is_empty());
    }

    #[test]
    fn an_unclosed_bracket_moves_no_definition() {
        assert_eq!(at("def n = 1\nprint($n").definition.unwrap().line, 2);
        let later = at("print(la$ter()\nfn later() { 1 }");
        assert!(later.hover.is_some() && later.definition.is_none());
    }

    #[test]
    fn broken_source_still_answers() {
        assert_eq!(signature("def = 3\nuse nowhere\ndef n = 1\nprint($n)"), "def int n");
        assert!(at("print(1) ;; no$te").hover.is_none());
        let nothing = Compiler::new().inspect("main.ny", &MemoryFiles::new(), "main.ny", 99);
        assert!(nothing.completions.is_empty());
    }
}
