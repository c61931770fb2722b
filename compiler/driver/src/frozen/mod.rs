//! A program that has left the front end for good. `docs/frozen-modules.md` describes it.

mod assumed_type;
mod file;
mod freeze;
mod specialize;

use nytrix_base::{Code, Diagnostic as Error, SmolStr};
use nytrix_lower::description::Description;
use nytrix_nyir::Assembly;
pub use specialize::Assumptions;

use crate::linked::Linked;
use crate::{Backend, Diagnostic, Library, Options, Ownership, Target};

type Result<T> = std::result::Result<T, Box<Error>>;

/// A checked program, lowered and linked for each target that agrees with what its source asked
/// about the first. It is plain data, and holds no source.
#[derive(Clone, Debug)]
pub struct Frozen {
    /// Those of [`settings`] that the front end had.
    settings: Vec<String>,
    /// By the name of a target: its form of the program, or why there is none.
    forms: Vec<(String, std::result::Result<Form, String>)>,
}

/// A [`Linked`] with its module as text.
#[derive(Clone, Debug)]
struct Form {
    nyir: String,
    spares: Vec<SmolStr>,
    description: Description,
    file_names: Vec<String>,
    libraries: Vec<Library>,
    c_header: Option<String>,
}

const LIBRARY: &str = "library";
/// A module remembers this one, though it can also be asked for later.
const INTERRUPTIBLE: &str = "interruptible";

/// The options that only the front end can obey, by the names that a file gives them.
fn settings(options: &Options) -> impl Iterator<Item = &'static str> {
    let implied = crate::pipeline::settings(options);
    let all = [
        (LIBRARY, options.library),
        (INTERRUPTIBLE, options.interruptible),
        ("gc-stress", options.gc_stress),
        ("trace", options.trace),
        ("strict-types", implied.strict_types),
        ("ownership", implied.ownership != Ownership::Off),
        ("ownership-strict", implied.ownership == Ownership::Deny),
        ("safe-mode", options.safe_mode),
    ];
    all.into_iter().filter_map(|(name, is_set)| is_set.then_some(name))
}

fn refusal(message: String) -> Box<Error> {
    Box::new(Error::unplaced(Code::Frozen, message))
}

impl Frozen {
    /// The contents of a `.nym` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::write(self)
    }

    /// Refuses bytes that are damaged, cut short or from a later version of the format.
    pub fn from_bytes(bytes: &[u8]) -> std::result::Result<Self, Box<Diagnostic>> {
        Self::read(bytes, "the module").map_err(|error| Box::new(Diagnostic::unplaced(&error)))
    }

    /// Those that it can be compiled for.
    pub fn targets(&self) -> Vec<Target> {
        let with_form = self.forms.iter().filter(|(_, form)| form.is_ok());
        with_form.filter_map(|(name, _)| Target::named(name)).collect()
    }

    pub(crate) fn read(bytes: &[u8], name: &str) -> Result<Self> {
        file::read(bytes).map_err(|reason| refusal(format!("cannot read {name}: {reason}")))
    }

    /// The verified program for the target of `options`, if it can obey them all.
    pub(crate) fn thaw(&self, options: &Options) -> Result<Linked> {
        let too_late = |what: &str| {
            let message = format!("{what} needs the source, and this module is frozen");
            Err(Box::new(refusal(message).hint("freeze the source again, with that")))
        };
        let was_set = |name| self.settings.iter().any(|setting| setting == name);
        if let Some(name) = settings(options).find(|&name| name != INTERRUPTIBLE && !was_set(name))
        {
            return too_late(&format!("the option `{name}`"));
        }
        if options.target.is_native() && was_set(LIBRARY) && !options.library {
            return too_late("making a program of a library");
        }
        if options.bindings.is_some() {
            return too_late("declaring bindings");
        }
        if options.dumps.tokens || options.dumps.ast {
            return too_late("a dump of the syntax");
        }
        crate::pipeline::check_target(options)?;
        let mut linked = self.linked(options.target)?;
        linked.is_interruptible |= options.interruptible || was_set(INTERRUPTIBLE);
        let mut imports = linked.module.functions.values().filter_map(|it| it.import.as_ref());
        if options.backend != Backend::Llvm && imports.any(|it| Assembly::of(it).is_some()) {
            return Err(refusal("this module has `asm`, which needs the LLVM route".to_owned()));
        }
        if !(options.debug_info || options.dumps.source_lines) {
            linked.module.traced_files.clear();
        }
        Ok(linked)
    }

    fn linked(&self, target: Target) -> Result<Linked> {
        let found = self.forms.iter().find(|(name, _)| name == target.name());
        let reason = match found {
            Some((_, Ok(form))) => {
                let damaged = |fault| refusal(format!("the module is not valid: {fault}"));
                return form.linked(target).map_err(damaged);
            }
            Some((_, Err(reason))) => reason,
            None => "the compiler that froze it had no such backend",
        };
        let names: Vec<_> = self.targets().into_iter().map(Target::name).collect();
        let message = format!("the module cannot be compiled for {}: {reason}", target.name());
        Err(Box::new(refusal(message).hint(format!("its targets are {}", names.join(", ")))))
    }
}

impl Form {
    fn of(mut linked: Linked) -> Self {
        let (nyir, spares) = (linked.nyir(), linked.spares());
        let Linked { description, file_names, libraries, c_header, .. } = linked;
        Self { nyir, spares, description, file_names, libraries, c_header }
    }

    fn linked(&self, target: Target) -> std::result::Result<Linked, String> {
        let mut linked = Linked {
            target,
            module: Default::default(),
            description: self.description.clone(),
            is_interruptible: self.description.formula.is_some(),
            file_names: self.file_names.clone(),
            libraries: self.libraries.clone(),
            c_header: self.c_header.clone(),
            questions: Vec::new(),
        };
        linked.module.traced_files.clone_from(&self.file_names);
        linked.set_nyir(&self.nyir, &self.spares)?;
        Ok(linked)
    }
}
