//! Finds the source files of a project.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::Error;

/// The `.ny` files and the folders in `folder`, sorted. It leaves out what is hidden or belongs to
/// others, and links, which may lead anywhere or in a circle.
pub(crate) fn and_folders_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    list(folder).map_err(|error| Error::unreadable(folder.display(), &error))
}

fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, kind) = (entry.file_name(), entry.file_type()?);
        let name = name.to_string_lossy();
        let is_source = kind.is_file() && name.ends_with(".ny");
        let is_own_folder = kind.is_dir() && !matches!(&*name, "ny_modules" | "node_modules");
        if (is_source || is_own_folder) && !name.starts_with('.') {
            found.push(entry.path());
        }
    }
    found.sort();
    Ok(found)
}
