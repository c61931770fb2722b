//! The answers of `ny doc`, as text for a terminal.

use std::fmt::Write;

use super::catalog::{Catalog, Entry, PRELUDE};

const WIDTH: usize = 80;
const INDENT: &str = "    ";

/// What `name` means: `split`, `regex.split`, `str.split`, `.split`, or a module.
pub(super) fn get(catalog: &Catalog, name: &str) -> Option<String> {
    let mut answers: Vec<_> =
        entries_called(catalog, name).into_iter().map(|it| entry(catalog, it)).collect();
    if answers.is_empty() || catalog.modules.contains_key(name) {
        let modules = catalog.modules.keys().filter(|module| is_called(module, name));
        answers.splice(..0, modules.map(|it| module(catalog, it)));
    }
    (!answers.is_empty()).then(|| answers.join("\n"))
}

/// A line for each module and name that has all the words, those with them in the name first.
pub(super) fn search(catalog: &Catalog, words: &[String]) -> Option<String> {
    let words: Vec<_> = words.iter().flat_map(|it| it.split_whitespace()).collect();
    let words: Vec<_> = words.into_iter().map(str::to_lowercase).collect();
    let has_all = |text: &str| words.iter().all(|word| text.to_lowercase().contains(word));
    let modules = catalog.modules.iter().filter(|(name, _)| *name != PRELUDE);
    let modules = modules.map(|(name, it)| (name.clone(), vec![last_part(name)], &it.overview));
    let entries =
        catalog.entries.iter().map(|it| (path(it), names(catalog, it), &it.declaration.docs));

    let mut found = Vec::new();
    for (path, names, docs) in modules.chain(entries) {
        let is_exact = names.iter().any(|name| words == [name.to_lowercase()]);
        let names = names.join(" ");
        if has_all(&format!("{path} {names} {docs}")) {
            found.push(((!is_exact, !has_all(&names)), path, first_sentence(docs)));
        }
    }
    found.sort_by_key(|&(rank, ..)| rank);
    let width = found.iter().map(|(_, path, _)| path.len()).max()?;
    let lines = found.iter().map(|(_, path, summary)| format!("{path:width$}  {summary}\n"));
    Some(lines.collect())
}

/// The name that a misspelt one may have meant.
pub(super) fn closest<'a>(catalog: &'a Catalog, name: &str) -> Option<&'a str> {
    let modules = catalog.exports().map(|(module, _)| module);
    let exports = catalog.modules.values().flat_map(|module| &module.exports);
    nytrix_base::closest(name, modules)
        .or_else(|| nytrix_base::closest(last_part(name), exports.map(|(name, _)| name.as_str())))
}

pub(super) fn first_sentence(docs: &str) -> &str {
    let paragraph = docs.lines().next().unwrap_or_default();
    paragraph.find(". ").map_or(paragraph, |end| &paragraph[..=end])
}

fn last_part(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}

fn is_called(module: &str, name: &str) -> bool {
    module == name || module.ends_with(&format!(".{name}"))
}

fn entries_called<'a>(catalog: &'a Catalog, dotted: &str) -> Vec<&'a Entry> {
    let name = last_part(dotted);
    let qualifier = dotted.rsplit_once('.').map(|(qualifier, _)| qualifier);
    let is_meant = |entry: &&Entry| {
        let is_export = catalog.modules.keys().any(|module| {
            qualifier.is_none_or(|qualifier| is_called(module, qualifier))
                && catalog.export(module, name).is_some_and(|it| std::ptr::eq(it, *entry))
        });
        let mut methods = entry.declaration.methods.iter().filter(|method| method.name == name);
        is_export
            || methods.any(|method| match qualifier {
                None | Some("") => true,
                Some(qualifier) => {
                    method.owners.iter().any(|owner| owner == qualifier)
                        || is_called(&entry.home, qualifier)
                }
            })
    };
    catalog.entries.iter().filter(is_meant).collect()
}

/// Every name that it has, as an export or as a method.
fn names<'a>(catalog: &'a Catalog, entry: &'a Entry) -> Vec<&'a str> {
    let exports = catalog.modules.values().flat_map(|module| &module.exports);
    let own = exports.filter(|&&(_, index)| std::ptr::eq(&catalog.entries[index], entry));
    let methods = entry.declaration.methods.iter().map(|method| method.name.as_str());
    let mut names: Vec<_> = own.map(|(name, _)| name.as_str()).chain(methods).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// What to give `ny doc get` for it.
fn path(entry: &Entry) -> String {
    match (&entry.name, entry.declaration.methods.first()) {
        (None, Some(method)) => format!("{}.{}", method.owners[0], method.name),
        _ if entry.home == PRELUDE => entry.title(),
        _ => format!("{}.{}", entry.home, entry.title()),
    }
}

fn entry(catalog: &Catalog, entry: &Entry) -> String {
    let mut text = format!("{}\n{}", entry.signature(), wrapped(&entry.description()));
    let exports = &catalog.modules[&entry.home].exports;
    let aliases = exports.iter().filter(|(name, index)| {
        std::ptr::eq(&catalog.entries[*index], entry) && entry.name.as_ref() != Some(name)
    });
    let aliases: Vec<_> = aliases.map(|(name, _)| name.as_str()).collect();
    if !aliases.is_empty() {
        text += &wrapped(&format!("Also called `{}`.", aliases.join("`, `")));
    }
    text + &wrapped(&how_to_reach(catalog, entry))
}

fn how_to_reach(catalog: &Catalog, entry: &Entry) -> String {
    let (home, name) = (&entry.home, entry.title());
    match catalog.export(PRELUDE, &name) {
        _ if home == PRELUDE => "Needs no `use`.".to_owned(),
        Some(usual) if std::ptr::eq(usual, entry) => format!("From `{home}`; needs no `use`."),
        Some(_) => {
            let alias = last_part(home);
            format!("Needs `use {home}`. Write `{alias}.{name}`, since `{name}` alone is another.")
        }
        None => format!("Needs `use {home}`."),
    }
}

fn module(catalog: &Catalog, name: &str) -> String {
    let module = &catalog.modules[name];
    let mut text = format!("{name}\n{}\n", wrapped(&module.overview));
    for entry in catalog.entries_of(name) {
        let _ = writeln!(text, "{INDENT}{}", entry.signature());
    }
    let others = module.exports.iter().filter(|(export, entry)| {
        let entry = &catalog.entries[*entry];
        entry.home != name || entry.name.as_ref() != Some(export)
    });
    let others: Vec<_> = others.map(|(export, _)| export.as_str()).collect();
    if !others.is_empty() {
        text += &wrapped(&format!("Also: {}.", others.join(", ")));
    }
    text
}

fn wrapped(docs: &str) -> String {
    let mut text = String::new();
    for paragraph in docs.lines() {
        let mut line = String::new();
        for word in paragraph.split_whitespace() {
            if !line.is_empty() && line.len() + 1 + word.len() > WIDTH {
                let _ = writeln!(text, "{}", std::mem::take(&mut line));
            }
            line += if line.is_empty() { INDENT } else { " " };
            line += word;
        }
        let _ = writeln!(text, "{line}");
    }
    text
}
