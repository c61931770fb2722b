//! The reference in `docs/reference`: an index, and a page for each module.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::catalog::{Catalog, Entry, PRELUDE};
use super::query::first_sentence;
use super::source::Kind;

const NOTICE: &str = "<!-- Generated from the docstrings in std/modules. Edit those. -->";

impl Catalog {
    /// The name and the Markdown of each page.
    pub fn pages(&self) -> BTreeMap<String, String> {
        let mut pages: BTreeMap<_, _> =
            self.modules.keys().map(|name| (file_name(name), self.page(name))).collect();
        pages.insert("README.md".to_owned(), self.index());
        pages
    }

    fn index(&self) -> String {
        let mut text = format!("{NOTICE}\n# Library reference\n\n");
        text += "[The guide](../std.md) says what all the modules have in common.\n\n";
        text += "| module | holds |\n| --- | --- |\n";
        let mut modules: Vec<_> = self.modules.iter().collect();
        modules.sort_by_key(|(name, _)| *name != PRELUDE);
        for (name, module) in modules {
            text += &row(&link(name), first_sentence(&module.overview));
        }
        text
    }

    fn page(&self, name: &str) -> String {
        let mut text = format!("{NOTICE}\n# {}\n\n{}\n", title(name), self.modules[name].overview);
        let (named, methods): (Vec<_>, Vec<_>) =
            self.entries_of(name).partition(|entry| entry.name.is_some());
        text += &table("", "name", &named);
        text += &table("\n## Methods\n", "method", &methods);
        text + &self.other_names(name)
    }

    /// The exports that are described on another page, or under another name.
    fn other_names(&self, module: &str) -> String {
        let mut by_home: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for (name, entry) in &self.modules[module].exports {
            let entry = &self.entries[*entry];
            let written = if entry.title() != *name {
                format!("`{name}` (`{}`)", entry.title())
            } else if entry.home != module {
                format!("`{name}`")
            } else {
                continue;
            };
            by_home.entry(&entry.home).or_default().push(written);
        }
        if by_home.is_empty() {
            return String::new();
        }
        let mut text = "\n## Other names\n\n| described in | names |\n| --- | --- |\n".to_owned();
        for (home, names) in by_home {
            let place = if home == module { "this page".to_owned() } else { link(home) };
            text += &row(&place, &names.join(", "));
        }
        text
    }
}

fn table(heading: &str, column: &str, entries: &[&Entry]) -> String {
    if entries.is_empty() {
        return String::new();
    }
    let mut text = String::new();
    let _ = write!(text, "{heading}\n| {column} | meaning |\n| --- | --- |\n");
    let share_a_comment = |a: &&Entry, b: &&Entry| {
        a.declaration.kind == Kind::Constant && a.declaration.docs == b.declaration.docs
    };
    for group in entries.chunk_by(share_a_comment) {
        let signatures: Vec<_> = group.iter().map(|entry| short_signature(entry)).collect();
        text += &row(&signatures.join(", "), &group[0].description());
    }
    text
}

fn short_signature(entry: &Entry) -> String {
    format!("`{}`", entry.signature().trim_start_matches("fn ").trim_start_matches("def "))
}

fn row(first: &str, second: &str) -> String {
    let cell = |text: &str| text.replace('|', "\\|").replace("\n\n", " ");
    format!("| {} | {} |\n", cell(first), cell(second))
}

fn title(module: &str) -> String {
    if module == PRELUDE { "With no `use`".to_owned() } else { format!("`{module}`") }
}

fn file_name(module: &str) -> String {
    format!("{}.md", module.strip_prefix("std.").unwrap_or(module))
}

fn link(module: &str) -> String {
    format!("[{}]({})", title(module), file_name(module))
}
