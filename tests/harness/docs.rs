//! The Nytrix in the README and in `docs/` does what the page says it does.

use std::path::{Path, PathBuf};

use nytrix::MemoryFiles;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::case::{Case, ERROR_MARK};
use crate::test::Test;
use crate::{folders, mode, read_text};

/// A fenced block of a page.
pub struct Block {
    line: usize,
    /// What follows the opening fence, such as `ny` or `ny file=units.ny`.
    pub label: String,
    pub text: String,
}

pub fn tests() -> Vec<Test> {
    let mut pages = folders::files_under("docs", "md");
    pages.push(PathBuf::from("README.md"));
    pages.iter().filter(|page| page.exists()).flat_map(|page| tests_of_page(page)).collect()
}

fn tests_of_page(page: &Path) -> Vec<Test> {
    let mut tests = Vec::new();
    let mut files = MemoryFiles::new();
    let mut blocks = fenced_blocks(&read_text(page)).into_iter().peekable();
    while let Some(block) = blocks.next() {
        let name = format!("{}:{}", folders::name_of(page), block.line);
        let mut complain = |problem: &'static str| {
            tests.push(Test::new(&name, || Err(problem.to_owned())));
        };
        match block.label.split_whitespace().collect::<Vec<_>>()[..] {
            ["ny"] if block.text.contains(ERROR_MARK) => {
                tests.push(Case::in_memory(&block.text, files.clone()).reject_test(&name));
            }
            ["ny"] => {
                let mut case = Case::in_memory(&block.text, files.clone());
                let output = blocks.next_if(|next| next.label == "output");
                case.output = output.map(|output| output.text.into_bytes());
                tests.extend(case.run_tests(&name, &[mode::O2]));
            }
            [_, option] if let Some(path) = option.strip_prefix("file=") => {
                files.insert(path, block.text.as_str());
            }
            ["ny", "fragment"] => {}
            ["ny", ..] => complain("`ny` may be followed only by `file=PATH` or `fragment`"),
            ["output"] => complain("this output follows no program that runs"),
            _ => {}
        }
    }
    tests
}

pub fn fenced_blocks(markdown: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut open: Option<Block> = None;
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))), _) => {
                let line = 1 + markdown[..range.start].matches('\n').count();
                open = Some(Block { line, label: label.to_string(), text: String::new() });
            }
            (Event::Text(text), Some(block)) => block.text.push_str(&text),
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}
