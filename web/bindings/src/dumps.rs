//! The stages of a build that JavaScript may ask to see.

use nytrix::{Build, DumpRequest};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum DumpName {
    Tokens,
    Ast,
    RawNyir,
    Passes,
    Nyir,
    Cfg,
    Wat,
}

impl DumpName {
    pub fn add_to(self, request: &mut DumpRequest) {
        match self {
            Self::Tokens => request.tokens = true,
            Self::Ast => request.ast = true,
            Self::RawNyir => request.raw_nyir = true,
            Self::Passes => request.nyir_per_pass = true,
            Self::Nyir => request.nyir = true,
            Self::Cfg => request.cfg = true,
            Self::Wat => request.wat = true,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Dumps<'a> {
    tokens: Option<&'a str>,
    ast: Option<&'a str>,
    raw_nyir: Option<&'a str>,
    passes: Option<Vec<Pass<'a>>>,
    nyir: Option<&'a str>,
    cfg: Option<&'a str>,
    wat: Option<&'a str>,
}

#[derive(Serialize)]
struct Pass<'a> {
    name: &'static str,
    before: Counts,
    after: Counts,
    nyir: &'a str,
}

#[derive(Serialize)]
struct Counts {
    instructions: usize,
    values: usize,
    blocks: usize,
}

impl<'a> Dumps<'a> {
    pub fn new(build: &'a Build) -> Self {
        let passes: Vec<_> = build.passes.iter().filter_map(Pass::new).collect();
        let dumps = &build.dumps;
        Self {
            tokens: dumps.tokens.as_deref(),
            ast: dumps.ast.as_deref(),
            raw_nyir: dumps.raw_nyir.as_deref(),
            passes: (!passes.is_empty()).then_some(passes),
            nyir: dumps.nyir.as_deref(),
            cfg: dumps.cfg.as_deref(),
            wat: dumps.wat.as_deref(),
        }
    }
}

impl<'a> Pass<'a> {
    fn new(report: &'a nytrix::PassReport) -> Option<Self> {
        let counts = |nytrix::Counts { instructions, values, blocks, .. }| Counts {
            instructions,
            values,
            blocks,
        };
        let nyir = report.nyir.as_deref()?;
        Some(Self {
            name: report.name,
            before: counts(report.before),
            after: counts(report.after),
            nyir,
        })
    }
}
