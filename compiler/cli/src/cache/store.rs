//! The cache's folder. An entry appears whole or not at all, and ends in a digest of its key and
//! its contents. Entries lie on sixteen shelves, so that making room looks at few files.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{cmp, env};

use super::{Digest, digest};
use crate::Error;
use crate::files::read_all;

const SHELF_BYTES: u64 = 16 << 20;
const SHELF_ENTRIES: usize = 256;

pub(super) struct Store {
    folder: PathBuf,
}

impl Store {
    /// Only a folder of its own is ever written or cleaned, whatever the variables name.
    pub fn open() -> Option<Self> {
        let variable = |name| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        let of_user = variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        let root = variable("NYTRIX_CACHE_DIR").or_else(|| Some(of_user?.join("nytrix")))?;
        Some(Self { folder: root.join("nytrix-builds") })
    }

    fn path(&self, key: &Digest) -> PathBuf {
        let name: String = key.iter().map(|byte| format!("{byte:02x}")).collect();
        self.folder.join(&name[..1]).join(name)
    }

    pub fn read(&self, key: &Digest) -> Option<Vec<u8>> {
        let file = File::open(self.path(key)).ok()?;
        let mut bytes = read_all(&file).ok()?;
        let (contents, seal) = bytes.split_last_chunk()?;
        (digest(&[key, contents]) == *seal).then_some(())?;
        bytes.truncate(contents.len());
        // What was used last is dropped last.
        let _ = file.set_modified(SystemTime::now());
        Some(bytes)
    }

    pub fn write(&self, key: &Digest, contents: &[u8]) -> io::Result<()> {
        let (path, seal) = (self.path(key), digest(&[key, contents]));
        let shelf = path.parent().unwrap_or(&self.folder);
        let room = SHELF_BYTES.checked_sub((contents.len() + seal.len()) as u64);
        let room = room.ok_or(ErrorKind::FileTooLarge)?;
        let mut folders = DirBuilder::new();
        // Entries are code that `ny` will run.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        folders.recursive(true).create(shelf)?;
        drop_oldest(shelf, room)?;
        let mut draft = tempfile::Builder::new().prefix("draft-").tempfile_in(shelf)?;
        draft.write_all(contents).and_then(|()| draft.write_all(&seal))?;
        draft.persist(&path)?;
        Ok(())
    }
}

/// Leaves at most `room` bytes, and a place for one more entry. The draft of a process that was
/// killed goes as any other file does.
fn drop_oldest(shelf: &Path, room: u64) -> io::Result<()> {
    let described = fs::read_dir(shelf)?.filter_map(|entry| {
        let entry = entry.ok()?;
        let metadata = entry.metadata().ok()?;
        Some((cmp::Reverse(metadata.modified().ok()?), metadata.len(), entry.path()))
    });
    let mut newest_first: Vec<_> = described.collect();
    newest_first.sort();
    let mut total = 0;
    for (count, (_, size, path)) in (1..).zip(newest_first) {
        total += size;
        if total > room || count >= SHELF_ENTRIES {
            // Another `ny` may have removed it already.
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

pub(crate) fn clean() -> Result<(), Error> {
    let Some(Store { folder }) = Store::open() else { return Ok(()) };
    match fs::remove_dir_all(&folder) {
        Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Err(Error::Failed(format!("cannot remove `{}`: {error}", folder.display())))
        }
        _ => Ok(()),
    }
}
