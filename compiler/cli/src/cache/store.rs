//! The cache's folder. An entry appears whole or not at all, and ends in a checksum of its key and
//! its contents. Entries lie on sixteen shelves, so that making room looks at few files.

use std::collections::HashMap;
use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{cmp, env};

use nytrix_base::cache::{Digest, digest};

use crate::Error;
use crate::files::read_file;

pub(super) struct Store {
    folder: PathBuf,
    /// Goes into every key.
    context: Digest,
    /// What is left on each shelf that has been written to, so that it is not listed each time.
    room: HashMap<PathBuf, Room>,
}

#[derive(Clone, Copy, Default)]
struct Room {
    bytes: u64,
    entries: usize,
}

impl Room {
    const OF_A_SHELF: Room = Room { bytes: 16 << 20, entries: 256 };

    fn without_entry(self, bytes: u64) -> Option<Room> {
        Some(Room { bytes: self.bytes.checked_sub(bytes)?, entries: self.entries.checked_sub(1)? })
    }
}

/// Only a folder of its own is ever written or cleaned, whatever the variables name.
fn folder() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
    let of_user = variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    let root = variable("NYTRIX_CACHE_DIR").or_else(|| Some(of_user?.join("nytrix")))?;
    Some(root.join("nytrix-builds"))
}

impl Store {
    pub fn open(context: Digest) -> Option<Self> {
        Some(Self { folder: folder()?, context, room: HashMap::new() })
    }

    fn path(&self, key: &Digest) -> PathBuf {
        let name: String = key.iter().map(|byte| format!("{byte:02x}")).collect();
        self.folder.join(&name[..1]).join(name)
    }

    pub fn read(&self, key: &Digest) -> Option<Vec<u8>> {
        let key = &digest(&[&self.context, key]);
        let file = File::open(self.path(key)).ok()?;
        let mut bytes = read_file(&file).ok()?;
        let (contents, seal) = bytes.split_last_chunk()?;
        (seal_of(key, contents) == *seal).then_some(())?;
        bytes.truncate(contents.len());
        // What was used last is dropped last.
        let _ = file.set_modified(SystemTime::now());
        Some(bytes)
    }

    pub fn write(&mut self, key: &Digest, contents: &[u8]) -> io::Result<()> {
        let key = &digest(&[&self.context, key]);
        let (path, seal) = (self.path(key), seal_of(key, contents));
        let shelf = path.parent().ok_or(ErrorKind::NotFound)?;
        self.make_room(shelf, (contents.len() + seal.len()) as u64)?;
        let mut draft = tempfile::Builder::new().prefix("draft-").tempfile_in(shelf)?;
        draft.write_all(contents).and_then(|()| draft.write_all(&seal))?;
        draft.persist(&path)?;
        Ok(())
    }

    fn make_room(&mut self, shelf: &Path, bytes: u64) -> io::Result<()> {
        let room = self.room.entry(shelf.to_owned()).or_default();
        if let Some(left) = room.without_entry(bytes) {
            *room = left;
            return Ok(());
        }
        let for_others = Room::OF_A_SHELF.without_entry(bytes).ok_or(ErrorKind::FileTooLarge)?;
        let mut folders = DirBuilder::new();
        // Entries are code that `ny` will run.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        folders.recursive(true).create(shelf)?;
        *room = drop_oldest(shelf, for_others)?;
        Ok(())
    }
}

fn seal_of(key: &Digest, contents: &[u8]) -> [u8; 8] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(key);
    hasher.update(contents);
    ((contents.len() as u64) << 32 | u64::from(hasher.finalize())).to_le_bytes()
}

/// Keeps what fits in `room`, and gives what is left of that. The draft of a process that was killed
/// goes as any other file does.
fn drop_oldest(shelf: &Path, mut room: Room) -> io::Result<Room> {
    let described = fs::read_dir(shelf)?.filter_map(|entry| {
        let entry = entry.ok()?;
        let metadata = entry.metadata().ok()?;
        Some((cmp::Reverse(metadata.modified().ok()?), metadata.len(), entry.path()))
    });
    let mut newest_first: Vec<_> = described.collect();
    newest_first.sort();
    for (_, size, path) in newest_first {
        match room.without_entry(size) {
            Some(left) => room = left,
            // Another `ny` may have removed it already.
            None => _ = fs::remove_file(path),
        }
    }
    Ok(room)
}

pub(crate) fn clean() -> Result<(), Error> {
    let Some(folder) = folder() else { return Ok(()) };
    // Another build may be adding to a shelf, which then stays, and must not stop the rest from going.
    (0..16).try_for_each(|shelf| remove(&folder.join(format!("{shelf:x}"))))?;
    remove(&folder)
}

fn remove(folder: &Path) -> Result<(), Error> {
    use ErrorKind::{DirectoryNotEmpty, NotADirectory, NotFound};
    match fs::remove_dir_all(folder) {
        Err(error) if !matches!(error.kind(), NotFound | NotADirectory | DirectoryNotEmpty) => {
            Err(Error::Failed(format!("cannot remove `{}`: {error}", folder.display())))
        }
        _ => Ok(()),
    }
}
