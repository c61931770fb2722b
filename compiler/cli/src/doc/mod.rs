//! `ny doc`, and the reference in `docs/`. Both come from the library's own source.

mod catalog;
mod pages;
mod query;
mod source;

use clap::{Parser, Subcommand};

pub use self::catalog::Catalog;
use crate::{Error, output};

/// Look up the standard library.
#[derive(Parser)]
#[command(name = "ny doc", bin_name = "ny doc")]
pub(crate) struct DocFlags {
    #[command(subcommand)]
    question: Question,
}

#[derive(Subcommand)]
enum Question {
    /// List the modules and names whose name or description has all these words
    Search {
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Describe a name (`split`, `regex.split`), a method (`.split`, `str.split`) or a module
    Get { name: String },
}

pub(crate) fn doc(flags: &DocFlags) -> Result<i32, Error> {
    let catalog = Catalog::of_library();
    let answer = match &flags.question {
        Question::Search { text } => query::search(&catalog, text)
            .ok_or_else(|| format!("nothing in the library mentions `{}`", text.join(" "))),
        Question::Get { name } => query::get(&catalog, name).ok_or_else(|| {
            let hint = query::closest(&catalog, name)
                .map_or("try `ny doc search`".to_owned(), |near| format!("try `{near}`"));
            format!("the library has no `{name}`; {hint}")
        }),
    };
    output::print(&answer.map_err(Error::Failed)?)?;
    Ok(0)
}
