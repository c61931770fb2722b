//! `ny lsp`.

use clap::Parser;

use crate::flags::LanguageFlags;
use crate::{DiskFiles, Error, plan};

/// Serves an editor with the Language Server Protocol, on standard input and output.
#[derive(Debug, Parser)]
#[command(name = "ny lsp", override_usage = "ny lsp [FLAGS]", args_override_self = true)]
pub(crate) struct LspFlags {
    #[command(flatten)]
    language: LanguageFlags,
    /// Some editors add this to the command of every server.
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(crate) fn lsp(flags: &LspFlags) -> Result<i32, Error> {
    let target = flags.language.target.unwrap_or_else(plan::default_target);
    let outcome = nytrix_lsp::serve(flags.language.options(target), || Box::<DiskFiles>::default());
    outcome.map(|()| 0).map_err(Error::Failed)
}
