//! Runs the front end once for each target that a frozen module may be compiled for.

use nytrix_base::{ReadError, SmolStr};

use super::{Form, Frozen, refusal, settings};
use crate::linked::Linked;
use crate::pipeline::{Goal, Job};
use crate::remembered::Remembered;
use crate::{DumpRequest, Files, OptLevel, Options, Severity, Target};

struct Source<'a> {
    entry: &'a str,
    contents: &'a Result<Vec<u8>, ReadError>,
    files: &'a dyn Files,
}

impl Job<'_> {
    pub fn freeze(
        &mut self,
        entry: &str,
        contents: &Result<Vec<u8>, ReadError>,
        files: &dyn Files,
    ) -> Option<Frozen> {
        let source = Source { entry, contents, files: &Remembered::new(files) };
        let own_target = self.options.target;
        let (linked, build) = self.lower_for(own_target, &source);
        self.build = build;
        let mut linked = linked?;
        let questions = std::mem::take(&mut linked.questions);

        self.begin("freeze");
        let own = Form::of(linked);
        if !survives(&own, own_target) {
            self.end(false);
            self.report(&refusal(UNWRITABLE.to_owned()));
            return None;
        }
        let mut forms = vec![(own_target.name().to_owned(), Ok(own))];
        let has_backend = |target: &Target| cfg!(feature = "native") || !target.is_native();
        for &other in Target::ALL.iter().filter(|it| **it != own_target && has_backend(it)) {
            forms.push((other.name().to_owned(), self.other_form(other, &questions, &source)));
        }
        self.end(true);
        Some(Frozen { settings: settings(self.options).map(str::to_owned).collect(), forms })
    }

    fn other_form(
        &self,
        target: Target,
        questions: &[SmolStr],
        source: &Source,
    ) -> Result<Form, String> {
        let own = self.options.target;
        if let Some(question) = questions.iter().find(|it| own.answer(it) != target.answer(it)) {
            let (was, is) = (own.answer(question), target.answer(question));
            return Err(format!("its source relies on `{question}` being `{was}`, not `{is}`"));
        }
        let (linked, build) = self.lower_for(target, source);
        match build.diagnostics.iter().find(|found| found.severity == Severity::Error) {
            Some(error) => Err(match &error.location {
                Some(at) => format!("{}:{}: {}", at.file, at.line, error.message),
                None => error.message.clone(),
            }),
            None => linked.map(Form::of).ok_or_else(|| UNWRITABLE.to_owned()),
        }
    }

    /// Keeps what any later choice of options needs: source lines, and all that O2 may call.
    fn lower_for(&self, target: Target, source: &Source) -> (Option<Linked>, crate::Build) {
        let is_own = target == self.options.target;
        let options = Options {
            target,
            opt_level: OptLevel::O2,
            debug_info: true,
            dumps: if is_own { self.options.dumps } else { DumpRequest::default() },
            ..self.options.clone()
        };
        let mut job = Job::new(self.library, self.extensions, &options);
        job.is_observed = is_own;
        let linked =
            job.front_end(source.entry, source.contents.clone(), source.files, Goal::Freeze);
        (linked, job.build)
    }
}

const UNWRITABLE: &str = "the name of an export or an extern function cannot be written in NYIR";

/// Templates and `as` can make names of any text, and the text form has no quoting.
fn survives(form: &Form, target: Target) -> bool {
    form.linked(target).is_ok_and(|mut linked| linked.nyir() == form.nyir)
}
