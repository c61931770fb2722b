//! Reads `tests/programs/big-input.txt`, which describes its own format. `xtask` has this file too.

const SHAPES: &str = include_str!("../../programs/big-input.txt");

/// A program that can be written at any size, and prints that size.
#[derive(Clone, Copy)]
pub struct Shape {
    pub name: &'static str,
    pub size: usize,
    /// A limit keeps it from being much larger.
    #[allow(dead_code, reason = "only the benchmark changes sizes")]
    pub is_fixed: bool,
    pub template: &'static str,
}

pub fn all() -> Vec<Shape> {
    let shape = |text: &'static str| {
        let (heading, template) = text.split_once('\n').expect("a shape has a program");
        let words: Vec<_> = heading.split(' ').collect();
        let size = words[1].parse().expect("a shape has a size");
        Shape { name: words[0], size, is_fixed: words.contains(&"fixed"), template }
    };
    SHAPES.split("\n## ").skip(1).map(shape).collect()
}

impl Shape {
    /// The name and the text of each file. The first is `main.ny`.
    pub fn files(&self) -> Vec<(String, String)> {
        let text = format!("main.ny\n{}", self.expanded());
        let files = text.split("\n=== ").filter_map(|file| file.split_once('\n'));
        files.map(|(name, text)| (name.to_owned(), text.to_owned())).collect()
    }

    fn expanded(&self) -> String {
        let mut text = String::new();
        let template = self.template.replace("$N", &self.size.to_string());
        for (part, is_repeated) in template.split(['«', '»']).zip([false, true].iter().cycle()) {
            for index in 1..=if *is_repeated { self.size } else { 1 } {
                let numbered = part.replace("$I", &index.to_string());
                text += &numbered.replace("$P", &(index - 1).to_string());
            }
        }
        text
    }
}
