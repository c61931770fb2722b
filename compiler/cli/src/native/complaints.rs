//! Says what is missing in the same words, whichever linker or loader found it out.

/// What stands before and after the name of a library that GNU ld, lld or Apple's ld cannot find.
const NO_LIBRARY: [(&str, &str); 6] = [
    ("cannot find -l:", ":"),
    ("cannot find -l", ":"),
    ("unable to find library -l:", "\n"),
    ("unable to find library -l", "\n"),
    ("library not found for -l", "\n"),
    ("library '", "' not found"),
];

/// The same for a symbol.
const NO_SYMBOL: [(&str, &str); 3] =
    [("undefined reference to `", "'"), ("undefined symbol: ", "\n"), ("\"_", "\", referenced")];

pub(super) fn explain_link(said: &str) -> Option<String> {
    if let Some(library) = names_in(said, &NO_LIBRARY).first() {
        return Some(no_library(library));
    }
    let symbols = names_in(said, &NO_SYMBOL);
    (!symbols.is_empty()).then(|| no_symbols(&symbols))
}

pub(super) fn no_library(name: &str) -> String {
    format!("cannot find the library `{name}`; install it, or give its folder with `-L`")
}

pub(super) fn no_symbols(names: &[&str]) -> String {
    let (noun, pronoun) = if names.len() == 1 { ("symbol", "it") } else { ("symbols", "them") };
    let names = names.join("`, `");
    format!(
        "cannot find the {noun} `{names}`; name the library that defines {pronoun} with `-l` or \
         `#link`"
    )
}

/// Sorted, and each once.
fn names_in<'a>(said: &'a str, patterns: &[(&str, &str)]) -> Vec<&'a str> {
    let name_in = |line: &'a str| {
        patterns.iter().find_map(|(before, after)| {
            let (name, _) = line.split_once(before)?.1.split_once(after)?;
            Some(name.trim_end())
        })
    };
    let mut names: Vec<_> = said.split_inclusive('\n').filter_map(name_in).collect();
    names.sort_unstable();
    names.dedup();
    names
}
