//! The life of a session: its start, the stream of messages, and its end.

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{Request as _, Shutdown};
use nytrix::{Compiler, Options};
use serde_json::{Value, json};

use crate::diagnostics::Published;
use crate::requests::{self, Failure};
use crate::snapshot::{Document, Snapshot, Workspace};
use crate::{OpenDisk, uri};

/// How long typing must pause before the open documents are checked.
const PAUSE: Duration = Duration::from_millis(100);

/// How the editor's messages ended.
pub(crate) enum Ending {
    AfterShutdown,
    Abrupt,
}

impl Ending {
    pub fn into_result(self) -> Result<(), String> {
        match self {
            Self::AfterShutdown => Ok(()),
            Self::Abrupt => Err("the editor left without asking for a shutdown".to_owned()),
        }
    }
}

struct Server {
    connection: Connection,
    workspace: Workspace,
    published: Published,
    /// Whether something has changed since diagnostics were published.
    is_stale: bool,
    is_shut_down: bool,
}

pub(crate) fn run(
    connection: Connection,
    options: Options,
    disk: OpenDisk,
) -> Result<Ending, String> {
    let (id, client) = connection.initialize_start().map_err(|error| error.to_string())?;
    let about = json!({ "name": "ny", "version": nytrix::VERSION });
    let result = json!({ "capabilities": requests::capabilities(), "serverInfo": about });
    let workspace = Workspace {
        documents: Default::default(),
        folders: folders(&client),
        compiler: Compiler::new().into(),
        options,
        open_disk: disk,
    };
    let published = Published::default();
    let mut server =
        Server { connection, workspace, published, is_stale: false, is_shut_down: false };
    server.send(Response::new_ok(id, result));
    while let Some(message) = server.receive() {
        match message {
            Message::Request(request) => server.answer(request),
            Message::Notification(it) if it.method == notice::Exit::METHOD => break,
            Message::Notification(notification) => server.take_notice(notification),
            Message::Response(_) => {}
        }
    }
    Ok(if server.is_shut_down { Ending::AfterShutdown } else { Ending::Abrupt })
}

/// Reads the two fields by name, so that no other part of what a client sends can stop the start.
fn folders(client: &Value) -> Vec<String> {
    let listed = client["workspaceFolders"].as_array().into_iter().flatten().map(|it| &it["uri"]);
    let uris = listed.chain([&client["rootUri"]]).filter_map(|it| it.as_str()?.parse().ok());
    let mut folders: Vec<_> = uris.map(|it| uri::to_path(&it)).collect();
    folders.sort();
    folders.dedup();
    folders
}

impl Server {
    fn send(&self, message: impl Into<Message>) {
        // If the editor has gone, so has its input, and that ends the session.
        let _ = self.connection.sender.send(message.into());
    }

    fn receive(&mut self) -> Option<Message> {
        if self.is_stale && !self.is_shut_down {
            match self.connection.receiver.recv_timeout(PAUSE) {
                Ok(message) => return Some(message),
                Err(_) => self.publish_diagnostics(),
            }
        }
        self.connection.receiver.recv().ok()
    }

    fn publish_diagnostics(&mut self) {
        self.is_stale = false;
        let updates = guarded(&self.workspace, |snapshot| Ok(self.published.update(snapshot)));
        for update in updates.unwrap_or_default() {
            self.send(Notification::new(notice::PublishDiagnostics::METHOD.to_owned(), update));
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let outcome = if self.is_shut_down {
            Err(Failure(ErrorCode::InvalidRequest, "the server has been shut down".to_owned()))
        } else if method == Shutdown::METHOD {
            self.is_shut_down = true;
            Ok(Value::Null)
        } else {
            guarded(&self.workspace, |snapshot| requests::answer(snapshot, &method, params))
        };
        self.send(match outcome {
            Ok(result) => Response::new_ok(id, result),
            Err(Failure(code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn take_notice(&mut self, Notification { method, params }: Notification) {
        match self.apply(&method, params) {
            Ok(has_changed) => self.is_stale |= has_changed,
            Err(error) => {
                let message = format!("ny cannot read `{method}`: {error}");
                let log =
                    lsp_types::LogMessageParams { typ: lsp_types::MessageType::ERROR, message };
                self.send(Notification::new(notice::LogMessage::METHOD.to_owned(), log));
            }
        }
    }

    /// Tells whether any file may have changed.
    fn apply(&mut self, method: &str, params: Value) -> serde_json::Result<bool> {
        let documents = &mut self.workspace.documents;
        match method {
            notice::DidOpenTextDocument::METHOD => {
                let opened: lsp_types::DidOpenTextDocumentParams = serde_json::from_value(params)?;
                let lsp_types::TextDocumentItem { uri, version, text, .. } = opened.text_document;
                documents.insert(uri::to_path(&uri), Document::new(uri, version, text));
            }
            notice::DidChangeTextDocument::METHOD => {
                let edit: lsp_types::DidChangeTextDocumentParams = serde_json::from_value(params)?;
                if let Some(document) = documents.get_mut(&uri::to_path(&edit.text_document.uri)) {
                    document.version = edit.text_document.version;
                    edit.content_changes.into_iter().for_each(|change| document.change(change));
                }
            }
            notice::DidCloseTextDocument::METHOD => {
                let closed: lsp_types::DidCloseTextDocumentParams = serde_json::from_value(params)?;
                documents.remove(&uri::to_path(&closed.text_document.uri));
            }
            notice::DidSaveTextDocument::METHOD | notice::DidChangeWatchedFiles::METHOD => {}
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// A bug in the compiler costs one answer, and not the session.
fn guarded<T>(
    workspace: &Workspace,
    task: impl FnOnce(&Snapshot) -> Result<T, Failure>,
) -> Result<T, Failure> {
    panic::catch_unwind(AssertUnwindSafe(|| task(&Snapshot::new(workspace)))).unwrap_or_else(|_| {
        workspace.compiler.replace(Compiler::new());
        let message = "this is a bug in ny; please report it with the program";
        Err(Failure(ErrorCode::InternalError, message.to_owned()))
    })
}
