//! The language server: the protocol around `nytrix-ide`, which works in paths and bytes.
//!
//! It keeps the text of open documents and nothing that it has worked out. Each request checks the
//! program afresh, so no answer can be stale.

mod diagnostics;
mod editing;
mod navigation;
mod requests;
mod server;
mod snapshot;
mod symbols;
mod text;
mod tokens;
mod uri;

use lsp_server::Connection;
use nytrix::{Files, Options};

/// Gives the files as they are saved.
pub type OpenDisk = fn() -> Box<dyn Files>;

/// Serves one editor on standard input and output, until it says to exit.
pub fn serve(options: Options, open_disk: OpenDisk) -> Result<(), String> {
    let (connection, threads) = Connection::stdio();
    let outcome = server::run(connection, options, open_disk);
    match outcome {
        // The reader has stopped, perhaps at a message that was not one.
        Ok(ending) => threads.join().map_err(|error| error.to_string()).and(ending.into_result()),
        Err(error) => Err(error),
    }
}
