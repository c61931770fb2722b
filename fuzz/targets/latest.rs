//! Keeps the input that is running in a file, since a stack overflow gives libFuzzer no chance to.

use std::env;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::sync::LazyLock;

static FILE: LazyLock<Option<File>> = LazyLock::new(|| {
    let path = env::var_os("NYTRIX_FUZZ_LATEST")?;
    Some(File::create(path).expect("the file for the latest input can be made"))
});

pub fn keep(input: &[u8]) -> &[u8] {
    if let Some(file) = &*FILE {
        overwrite(file, input).expect("the latest input can be written");
    }
    input
}

fn overwrite(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)
}
