//! An editor for tests. It shares no code with the server, and counts positions for itself.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::ny::Project;

pub(super) struct Editor {
    pub project: Project,
    server: Child,
    replies: BufReader<ChildStdout>,
    last_id: u32,
    /// The text and the version of each open file.
    buffers: BTreeMap<String, (String, u32)>,
    /// The latest for each URI.
    diagnostics: BTreeMap<String, Value>,
}

impl Editor {
    /// Starts `ny lsp` in a folder with these saved files.
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::start("lsp", files)
    }

    pub fn start(command: &str, files: &[(&str, &str)]) -> Self {
        let project = Project::with(files);
        let mut command = project.command(command);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = command.spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let (buffers, diagnostics) = Default::default();
        let mut editor = Self { project, server, replies, last_id: 0, buffers, diagnostics };
        let start = json!({ "rootUri": editor.uri(""), "capabilities": {} });
        editor.request("initialize", start).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        if name.starts_with("untitled:") {
            return name.to_owned();
        }
        let path = crate::folders::name_of(&self.project.path(name));
        let escape = |byte: u8| match byte {
            b'/' | b'.' | b'-' | b'_' | b':' => char::from(byte).to_string(),
            _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        format!("file:///{}", path.trim_start_matches('/').bytes().map(escape).collect::<String>())
    }

    fn name(&self, uri: &str) -> String {
        let names = self.buffers.keys().cloned().chain(self.project.listing());
        let inside = uri.strip_prefix(&self.uri("")).unwrap_or(uri);
        names.into_iter().find(|name| self.uri(name) == uri).unwrap_or(inside.to_owned())
    }

    /// As an editor holds it: without a byte order mark.
    pub fn text(&self, name: &str) -> String {
        let saved = || String::from_utf8(self.project.read(name)).unwrap().replace('\u{feff}', "");
        self.buffers.get(name).map_or_else(saved, |(text, _)| text.clone())
    }

    pub fn send(&mut self, message: &str) {
        let input = self.server.stdin.as_mut().unwrap();
        write!(input, "Content-Length: {}\r\n\r\n{message}", message.len()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(self.replies.read_line(&mut header).unwrap() > 0, "the server has gone");
        }
        let mut body = vec![0; header["Content-Length:".len()..].trim().parse().unwrap()];
        self.replies.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        if message["method"] == "textDocument/publishDiagnostics" {
            let name = self.name(message["params"]["uri"].as_str().unwrap());
            self.diagnostics.insert(name, message["params"].clone());
        }
        message
    }

    /// The result, or the error.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.last_id += 1;
        let id = self.last_id;
        let request = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        self.send(&request.to_string());
        let reply = std::iter::repeat_with(|| self.receive()).find(|it| it["id"] == id).unwrap();
        reply.get("result").cloned().ok_or(reply["error"].clone())
    }

    /// Opens the file with this text, or replaces all of its text.
    pub fn set(&mut self, name: &str, text: &str) {
        if self.buffers.contains_key(name) {
            return self.change(name, json!([{ "text": text }]), text.to_owned());
        }
        self.buffers.insert(name.to_owned(), (text.to_owned(), 1));
        let document =
            json!({ "uri": self.uri(name), "languageId": "", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn change(&mut self, name: &str, changes: Value, text: String) {
        let version = self.buffers[name].1 + 1;
        self.buffers.insert(name.to_owned(), (text, version));
        let document = json!({ "uri": self.uri(name), "version": version });
        let params = json!({ "textDocument": document, "contentChanges": changes });
        self.notify("textDocument/didChange", params);
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// Applies edits that do not overlap, and tells the server of each as a change of a range.
    pub fn apply(&mut self, name: &str, edits: &Value) {
        let mut text = self.text(name);
        self.set(name, &text);
        let mut changes = Vec::new();
        for edit in edits.as_array().unwrap().iter().rev() {
            let bytes =
                offset(&text, &edit["range"]["start"])..offset(&text, &edit["range"]["end"]);
            text.replace_range(bytes, edit["newText"].as_str().unwrap());
            changes.push(json!({ "range": edit["range"], "text": edit["newText"] }));
        }
        self.change(name, changes.into(), text);
    }

    /// The document, and the position of the `$` in the first text that is otherwise `around`.
    pub fn at(&self, name: &str, around: &str) -> Value {
        let text = self.text(name);
        let start = text.find(&around.replace('$', "")).unwrap_or_else(|| panic!("no {around}"));
        let position = position(&text, start + around.find('$').unwrap());
        json!({ "textDocument": { "uri": self.uri(name) }, "position": position })
    }

    pub fn ask(&mut self, method: &str, name: &str, around: &str) -> Value {
        let mut params = self.at(name, around);
        params["context"] = match method {
            "references" => json!({ "includeDeclaration": true }),
            _ => Value::Null,
        };
        params["options"] = json!({ "tabSize": 8, "insertSpaces": false });
        self.request(&format!("textDocument/{method}"), params).unwrap()
    }

    /// Applies the edits, or gives the reason for the refusal.
    pub fn rename(&mut self, mut place: Value, new: &str) -> Result<(), String> {
        place["newName"] = new.into();
        let edit = self.request("textDocument/rename", place);
        let edit = edit.map_err(|error| error["message"].as_str().unwrap().to_owned())?;
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            self.apply(&self.name(uri), edits);
        }
        Ok(())
    }

    /// Each as `file:line text`.
    pub fn places(&self, locations: &Value) -> Vec<String> {
        let describe = |location: &Value| {
            let name = self.name(location["uri"].as_str().unwrap());
            let line = location["range"]["start"]["line"].as_u64().unwrap() + 1;
            format!("{name}:{line} {}", self.text_in(&name, &location["range"]))
        };
        locations.as_array().unwrap().iter().map(describe).collect()
    }

    pub fn text_in(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        text[offset(&text, &range["start"])..offset(&text, &range["end"])].to_owned()
    }

    /// Waits for diagnostics of the present text that mark just these stretches, and gives them.
    pub fn expect_marks(&mut self, name: &str, marks: &[&str]) -> Value {
        loop {
            let version = self.buffers.get(name).map(|(_, version)| *version);
            if let Some(latest) =
                self.diagnostics.get(name).filter(|it| it["version"] == json!(version))
            {
                let all = latest["diagnostics"].as_array().unwrap();
                if all.iter().map(|it| self.text_in(name, &it["range"])).eq(marks.iter().copied()) {
                    return latest["diagnostics"].clone();
                }
            }
            self.receive();
        }
    }

    pub fn exit_status(mut self) -> Option<i32> {
        drop(self.server.stdin.take());
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

pub(super) fn position(text: &str, offset: usize) -> Value {
    let before: Vec<_> = text[..offset].split('\n').collect();
    json!({ "line": before.len() - 1, "character": before[before.len() - 1].encode_utf16().count() })
}

fn offset(text: &str, position: &Value) -> usize {
    let [line, character] = ["line", "character"].map(|it| position[it].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let units: Vec<_> = text[start..].encode_utf16().take(character).collect();
    start + String::from_utf16(&units).unwrap().len()
}
