//! Every name in the files of a program, with what it stands for.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::rc::Rc;

use nytrix_base::{Code, FileId, Files};
use nytrix_sema::{Meaning, Sema};

use super::symbol::{Describer, Symbol};

/// A range of bytes in the file with this [identity](Files::identity).
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: String,
    pub start: usize,
    pub end: usize,
}

impl Place {
    pub fn bytes(&self) -> Range<usize> {
        self.start..self.end
    }
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub place: Place,
    pub symbol: Rc<Symbol>,
}

impl Mention {
    pub fn is_declaration(&self) -> bool {
        self.symbol.declaration.as_ref() == Some(&self.place)
    }
}

#[derive(Default)]
pub(super) struct Survey {
    /// In the order of their places. Of those at one place, the most telling is first.
    pub mentions: Vec<Mention>,
    pub files: BTreeSet<String>,
    /// The messages of errors, and of the warning that is one for whoever renames.
    pub errors: Vec<String>,
}

impl Survey {
    /// The places are those in `written`, to which the files that `sema` reads may have added text.
    pub fn new(sema: &mut Sema, entry: &str, written: &dyn Files) -> Self {
        let names = sema.survey(entry);
        let files = (0..sema.sources.next_id().index()).map(FileId::program);
        let originals: Vec<_> = files.map(|file| Original::new(sema, file, written)).collect();
        let describer = Describer::new(sema);
        let mut symbols: HashMap<Meaning, Rc<Symbol>> = HashMap::new();
        let mut mentions = Vec::new();
        for (span, meaning) in names {
            let symbol = symbols.entry(meaning).or_insert_with(|| {
                let mut symbol = describer.describe(sema, meaning);
                if let Some(place) = symbol.declaration.as_mut().filter(|_| !symbol.in_library)
                    && let Some(original) = originals.iter().find(|it| it.name == place.file)
                {
                    *place = original.place(place.bytes());
                }
                Rc::new(symbol)
            });
            let place = originals[span.file.index()].place(span.range());
            mentions.push(Mention { place, symbol: symbol.clone() });
        }
        let errors = sema.diagnostics().into_iter();
        let errors = errors.filter(|it| it.is_error() || it.code == Code::ReplacedFunction);
        let files = originals.into_iter().map(|original| original.identity).collect();
        Self::merge([Self { mentions, files, errors: errors.map(|it| it.message).collect() }])
    }

    pub fn merge(surveys: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for survey in surveys {
            all.mentions.extend(survey.mentions);
            all.files.extend(survey.files);
            all.errors.extend(survey.errors);
        }
        all.mentions.sort_by(|a, b| order(a).cmp(&order(b)));
        all.mentions.dedup_by(|a, b| order(a) == order(b));
        all
    }

    /// Those of the name that touches `offset`.
    pub fn at(&self, file: &str, offset: usize) -> impl Iterator<Item = &Mention> {
        let is_before = |it: &Mention| (it.place.file.as_str(), it.place.end) < (file, offset);
        let rest = &self.mentions[self.mentions.partition_point(is_before)..];
        let place = rest.first().map(|first| &first.place);
        let place = place.filter(|place| place.file == file && place.start <= offset);
        rest.iter().take_while(move |mention| Some(&mention.place) == place)
    }
}

fn order(mention: &Mention) -> impl Ord + '_ {
    let Symbol { declaration, in_library, signature, .. } = &*mention.symbol;
    let is_unhelpful = (!mention.is_declaration(), signature.is_empty(), *in_library);
    (&mention.place, is_unhelpful, declaration)
}

/// Leads from a file as it was checked back to the file as it is written.
struct Original {
    name: String,
    identity: String,
    /// The offsets of the bytes that were added.
    added: Vec<usize>,
}

impl Original {
    fn new(sema: &Sema, file: FileId, written: &dyn Files) -> Self {
        let checked = sema.sources.file(file);
        let mut kept = written.read(&checked.name).unwrap_or_default().into_iter().peekable();
        let added = checked.text.bytes().enumerate();
        let added = added.filter(|(_, byte)| kept.next_if_eq(byte).is_none()).map(|(at, _)| at);
        let identity = written.identity(&checked.name);
        Self { name: checked.name.clone(), identity, added: added.collect() }
    }

    fn place(&self, bytes: Range<usize>) -> Place {
        let original = |offset| offset - self.added.partition_point(|&added| added < offset);
        Place {
            file: self.identity.clone(),
            start: original(bytes.start),
            end: original(bytes.end),
        }
    }
}
