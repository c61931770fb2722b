//! `ny new`: a project that runs and has a test.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Parser;

use crate::{Error, output};

const TEMPLATE: [(&str, &str); 4] = [
    ("README.md", include_str!("../template/README.md")),
    ("main.ny", include_str!("../template/main.ny")),
    ("greeting.ny", include_str!("../template/greeting.ny")),
    ("tests/greeting_test.ny", include_str!("../template/tests/greeting_test.ny")),
];

/// Makes a project that runs and has a test.
#[derive(Debug, Parser)]
#[command(name = "ny new", override_usage = "ny new NAME")]
pub(crate) struct NewFlags {
    /// A folder that is empty, or does not exist yet
    #[arg(value_name = "NAME")]
    folder: PathBuf,
}

pub(crate) fn new(NewFlags { folder }: &NewFlags) -> Result<i32, Error> {
    let name = folder.display();
    let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    if folder.symlink_metadata().is_ok() && !is_empty {
        return Err(Error::Failed(format!("`{name}` already exists; choose another name")));
    }
    fill(folder).map_err(|error| Error::Failed(format!("cannot make `{name}`: {error}")))?;
    output::print(&format!("Made `{name}`. In that folder, try `ny main.ny` and `ny test`.\n"))?;
    Ok(0)
}

fn fill(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder.join("tests"))?;
    TEMPLATE.iter().try_for_each(|(path, text)| fs::write(folder.join(path), text))
}
