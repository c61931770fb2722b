//! Everything that the library offers to programs. `std/README.md` has the rules of what a module
//! exports, and a test holds the outcome to the compiler's.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use nytrix_syntax::ast::ImportTail;

use super::source::{Declaration, Kind, Method, Source};

/// What a file sees with no `use`.
pub(super) const PRELUDE: &str = "std.prelude";

/// The compiler supplies these, so they have no source.
const BUILT_IN: [(&str, &str); 2] = [
    ("ok", "A `Result` that holds the value of a success."),
    ("err", "A `Result` that holds the reason for a failure."),
];

pub struct Catalog {
    pub(super) modules: BTreeMap<String, Module>,
    pub(super) entries: Vec<Entry>,
}

pub(super) struct Module {
    pub overview: String,
    /// Each name, and the index of its entry.
    pub exports: Vec<(String, usize)>,
}

/// A declaration is described once, however many modules pass it on.
pub(super) struct Entry {
    /// The module that declares it, or that takes it from an internal one.
    pub home: String,
    /// Absent for what is only a method.
    pub name: Option<String>,
    pub declaration: Declaration,
}

/// A declaration, as one module exports it.
#[derive(Clone)]
struct Export<'a> {
    name: &'a str,
    /// The declaring module, and the position there.
    origin: (&'a str, usize),
    /// The public module nearest to the origin, and the name there.
    home: Option<(&'a str, &'a str)>,
}

impl Catalog {
    pub fn of_library() -> Self {
        let files = nytrix_std::files().into_iter();
        let sources =
            files.map(|(path, bytes)| Source::read(path, &String::from_utf8_lossy(bytes)));
        let sources = Sources(sources.map(|source| (source.module.clone(), source)).collect());
        let mut builder = Builder {
            sources: &sources,
            catalog: Self { modules: BTreeMap::new(), entries: Vec::new() },
            entry_of: HashMap::new(),
        };
        // Of two modules that take a name from an internal one, the more specific is its home.
        let mut public: Vec<_> = sources.0.values().filter(|it| !it.is_internal()).collect();
        public.sort_by_key(|it| (it.module != PRELUDE, Reverse(it.module.matches('.').count())));
        public.iter().for_each(|source| builder.add_module(source));
        public.iter().for_each(|source| builder.add_methods(source));
        builder.add_built_ins();
        builder.catalog
    }

    /// Each module that a program can import, with the names that it exports.
    pub fn exports(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        let importable = self.modules.iter().filter(|(name, _)| *name != PRELUDE);
        importable.map(|(name, module)| {
            (name.as_str(), module.exports.iter().map(|(name, _)| name.as_str()).collect())
        })
    }

    /// The modules and the names that nothing describes.
    pub fn undocumented(&self) -> Vec<String> {
        let modules = self.modules.iter().filter(|(_, module)| module.overview.is_empty());
        let entries = self.entries.iter().filter(|entry| entry.declaration.docs.is_empty());
        let entries = entries.map(|entry| format!("{} in {}", entry.title(), entry.home));
        modules.map(|(name, _)| name.clone()).chain(entries).collect()
    }

    pub(super) fn entries_of<'a>(&'a self, module: &'a str) -> impl Iterator<Item = &'a Entry> {
        self.entries.iter().filter(move |entry| entry.home == module)
    }

    pub(super) fn export(&self, module: &str, name: &str) -> Option<&Entry> {
        let exports = &self.modules.get(module)?.exports;
        exports.iter().find(|(other, _)| other == name).map(|&(_, entry)| &self.entries[entry])
    }
}

impl Entry {
    /// `find`, or `.find` for what is only a method.
    pub fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!(".{}", self.declaration.methods[0].name))
    }

    pub fn signature(&self) -> String {
        format!("{} {}{}", self.declaration.head, self.title(), self.declaration.tail)
    }

    /// The docstring, and a sentence on its methods.
    pub fn description(&self) -> String {
        let Declaration { docs, methods, .. } = &self.declaration;
        let owners = |method: &Method| format!("`{}`", method.owners.join("`, `"));
        let listed: Vec<_> =
            methods.iter().map(|it| format!("`.{}` of {}", it.name, owners(it))).collect();
        match (&self.name, &methods[..]) {
            (_, []) => docs.clone(),
            (None, [only]) => format!("{docs} A method of {}.", owners(only)),
            _ => format!("{docs} As a method: {}.", listed.join("; ")),
        }
    }
}

struct Sources(BTreeMap<String, Source>);

impl Sources {
    /// Its declarations come first, then its item imports, and then what `*` brings.
    fn exports<'a>(&'a self, source: &'a Source) -> Vec<Export<'a>> {
        let mut names: Vec<&str> = Vec::new();
        for part in self.with_included(source) {
            let declared = part.declarations.iter().filter(|it| it.kind != Kind::Member);
            names.extend(declared.map(|declaration| declaration.name.as_str()));
        }
        for part in self.with_included(source) {
            names.extend(items(part).map(|(_, _, here)| here));
        }
        let mut seen = std::collections::HashSet::new();
        names.retain(|name| !name.starts_with('_') && seen.insert(*name));
        names.into_iter().filter_map(|name| self.resolve(source, name)).collect()
    }

    fn resolve<'a>(&'a self, source: &'a Source, name: &'a str) -> Option<Export<'a>> {
        let is_it = |it: &Declaration| it.kind != Kind::Member && it.name == name;
        let found = if let Some(index) = source.declarations.iter().position(is_it) {
            Export { name, origin: (&source.module, index), home: None }
        } else if let Some((module, there, _)) = items(source).find(|item| item.2 == name) {
            self.resolve(self.0.get(module)?, there)?
        } else {
            source.included().find_map(|module| self.resolve(self.0.get(module)?, name))?
        };
        let here = (!source.is_internal()).then_some((source.module.as_str(), name));
        Some(Export { name, home: found.home.or(here), ..found })
    }

    /// `source` and all that it imports with `*`, which are the modules whose methods it brings.
    fn with_included<'a>(&'a self, source: &'a Source) -> Vec<&'a Source> {
        let included = source.included().filter_map(|module| self.0.get(module));
        [source].into_iter().chain(included.flat_map(|it| self.with_included(it))).collect()
    }

    /// A function that only passes its call on is described by the function that it calls.
    fn described(&self, source: &Source, index: usize) -> Declaration {
        let mut declaration = source.declarations[index].clone();
        if let Some((alias, name)) = &declaration.passes_to
            && let Some(module) = aliased(source, alias).and_then(|module| self.0.get(module))
            && let Some(Export { origin: (origin, index), .. }) = self.resolve(module, name)
        {
            declaration.docs = self.0[origin].declarations[index].docs.clone();
        }
        declaration
    }
}

/// Of each imported item: its module, its name there, and its name here.
fn items(source: &Source) -> impl Iterator<Item = (&str, &str, &str)> {
    source.imports.iter().flat_map(|import| {
        let listed = if let ImportTail::Items(items) = &import.tail { &items[..] } else { &[] };
        listed.iter().map(|(there, here)| (&*import.module.text, &*there.text, &*here.text))
    })
}

fn aliased<'a>(source: &'a Source, alias: &str) -> Option<&'a str> {
    source.imports.iter().find_map(|import| match &import.tail {
        ImportTail::Alias(name) if name.text == alias => Some(import.module.text.as_str()),
        _ => None,
    })
}

struct Builder<'a> {
    sources: &'a Sources,
    catalog: Catalog,
    entry_of: HashMap<(&'a str, usize), usize>,
}

impl<'a> Builder<'a> {
    fn add_module(&mut self, source: &'a Source) {
        let exports = self.sources.exports(source);
        let exports = exports.iter().map(|export| {
            let (home, name) = export.home.unwrap_or((&source.module, export.name));
            (export.name.to_owned(), self.entry(export.origin, home, Some(name)))
        });
        let module = Module { overview: source.overview.clone(), exports: exports.collect() };
        self.catalog.modules.insert(source.module.clone(), module);
    }

    fn entry(&mut self, origin: (&'a str, usize), home: &str, name: Option<&str>) -> usize {
        let entries = &mut self.catalog.entries;
        *self.entry_of.entry(origin).or_insert_with(|| {
            let declaration = self.sources.described(&self.sources.0[origin.0], origin.1);
            entries.push(Entry { home: home.into(), name: name.map(Into::into), declaration });
            entries.len() - 1
        })
    }

    /// The methods that are no exported function: those of the module, and those of its types.
    fn add_methods(&mut self, source: &'a Source) {
        let included = self.sources.with_included(source).into_iter();
        let mut parts: Vec<_> =
            included.filter(|part| part.is_internal() || part.module == source.module).collect();
        let types = self.entry_of.iter().filter(|&(_, &entry)| {
            let entry = &self.catalog.entries[entry];
            entry.home == source.module && entry.declaration.kind == Kind::Type
        });
        let declaring: BTreeMap<_, _> =
            types.map(|(at, _)| (at.0, &self.sources.0[at.0])).collect();
        parts.extend(declaring.into_values());
        for part in parts {
            for (index, declaration) in part.declarations.iter().enumerate() {
                if !declaration.methods.is_empty() {
                    self.entry((&part.module, index), &source.module, None);
                }
            }
        }
    }

    fn add_built_ins(&mut self) {
        let Catalog { modules, entries } = &mut self.catalog;
        for (name, docs) in BUILT_IN {
            let declaration = Declaration {
                kind: Kind::Function,
                name: name.to_owned(),
                head: "fn".to_owned(),
                tail: "(any payload) Result".to_owned(),
                docs: docs.to_owned(),
                methods: Vec::new(),
                passes_to: None,
            };
            if let Some(prelude) = modules.get_mut(PRELUDE) {
                prelude.exports.push((name.to_owned(), entries.len()));
            }
            entries.push(Entry { home: PRELUDE.into(), name: Some(name.into()), declaration });
        }
    }
}
