//! The Nytrix in the README and in `docs/` does what the page says it does.

use std::fs;
use std::path::{Path, PathBuf};

use nytrix::MemoryFiles;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::case::{Case, ERROR_MARK};
use crate::test::Test;
use crate::{folders, mode, native_mode, read_text};

/// A fenced block of a page.
pub struct Block {
    pub line: usize,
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
    let mut files = Vec::new();
    let mut blocks = fenced_blocks(&read_text(page)).into_iter().peekable();
    while let Some(block) = blocks.next() {
        let name = format!("{}:{}", folders::name_of(page), block.line);
        let mut complain = |problem: &'static str| {
            tests.push(Test::new(&name, || Err(problem.to_owned())));
        };
        match block.label.split_whitespace().collect::<Vec<_>>()[..] {
            ["ny"] if block.text.contains(ERROR_MARK) => {
                // A page may show what only WebAssembly refuses.
                let case = case_of(&name, &block.text, &files);
                tests.extend(case.reject_tests(&name).into_iter().take(1));
            }
            ["ny"] => {
                let mut case = case_of(&name, &block.text, &files);
                let output = blocks.next_if(|next| next.label == "output");
                case.output = output.map(|output| output.text.into_bytes());
                tests.extend(case.run_tests(&name, &[mode::O2]));
                if !case.is_for_wasm() {
                    tests.extend(case.native_tests(&name, &[native_mode::O2, native_mode::LLVM]));
                }
            }
            [_, option] if let Some(path) = option.strip_prefix("file=") => {
                files.push((path.to_owned(), block.text.clone()));
            }
            ["ny", "fragment"] => {}
            ["ny", ..] => complain("`ny` may be followed only by `file=PATH` or `fragment`"),
            ["output"] => complain("this output follows no program that runs"),
            _ => {}
        }
    }
    tests
}

/// A native program is compiled by another process, so its files are written out.
fn case_of(name: &str, text: &str, files: &[(String, String)]) -> Case {
    let mut in_memory = MemoryFiles::new();
    files.iter().for_each(|(path, text)| in_memory.insert(path, text.as_str()));
    let case = Case::in_memory(text, in_memory);
    if case.is_for_wasm() {
        return case;
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name.replace(':', "-"));
    let _ = fs::remove_dir_all(&folder);
    let files = files.iter().map(|(path, text)| (path.as_str(), text.as_str()));
    for (path, text) in files.chain([("main.ny", text)]) {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, text)).unwrap();
    }
    Case::on_disk(&folder.join("main.ny"))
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
