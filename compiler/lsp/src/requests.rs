//! The requests that the server answers, and how it announces them.

use lsp_server::ErrorCode;
use lsp_types::request::{self, Request};
use lsp_types::{
    CompletionOptions, OneOf, SemanticTokensFullOptions, SemanticTokensOptions, ServerCapabilities,
    SignatureHelpOptions, TextDocumentSyncKind, TextDocumentSyncOptions,
};
use serde_json::Value;

use crate::snapshot::Snapshot;
use crate::{editing, navigation, symbols, tokens};

pub(crate) struct Failure(pub ErrorCode, pub String);

pub(crate) fn capabilities() -> ServerCapabilities {
    let characters = |all: &str| Some(all.chars().map(String::from).collect());
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let tokens = SemanticTokensOptions {
        legend: tokens::legend(),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: characters("."),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: characters("(,"),
            ..Default::default()
        }),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(tokens.into()),
        ..Default::default()
    }
}

pub(crate) fn answer(snapshot: &Snapshot, method: &str, params: Value) -> Result<Value, Failure> {
    use request::*;
    let asked = Asked { snapshot, params };
    match method {
        HoverRequest::METHOD => asked.answer::<HoverRequest>(navigation::hover),
        GotoDefinition::METHOD => asked.answer::<GotoDefinition>(navigation::definition),
        References::METHOD => asked.answer::<References>(navigation::references),
        Completion::METHOD => asked.answer::<Completion>(editing::completion),
        SignatureHelpRequest::METHOD => asked.answer::<SignatureHelpRequest>(editing::signature),
        Rename::METHOD => asked.attempt::<Rename>(editing::rename),
        Formatting::METHOD => asked.answer::<Formatting>(editing::format),
        DocumentSymbolRequest::METHOD => {
            asked.answer::<DocumentSymbolRequest>(symbols::of_document)
        }
        WorkspaceSymbolRequest::METHOD => asked.answer::<WorkspaceSymbolRequest>(symbols::search),
        SemanticTokensFullRequest::METHOD => asked.answer::<SemanticTokensFullRequest>(tokens::all),
        _ => Err(Failure(ErrorCode::MethodNotFound, format!("ny does not answer `{method}`"))),
    }
}

struct Asked<'a> {
    snapshot: &'a Snapshot<'a>,
    params: Value,
}

impl Asked<'_> {
    fn answer<R: Request>(
        self,
        handler: fn(&Snapshot, R::Params) -> R::Result,
    ) -> Result<Value, Failure> {
        self.attempt::<R>(|snapshot, params| Ok(handler(snapshot, params)))
    }

    fn attempt<R: Request>(
        self,
        handler: impl FnOnce(&Snapshot, R::Params) -> Result<R::Result, String>,
    ) -> Result<Value, Failure> {
        let params = serde_json::from_value(self.params)
            .map_err(|error| Failure(ErrorCode::InvalidParams, error.to_string()))?;
        let result = handler(self.snapshot, params)
            .map_err(|reason| Failure(ErrorCode::RequestFailed, reason))?;
        serde_json::to_value(result).map_err(|it| Failure(ErrorCode::InternalError, it.to_string()))
    }
}
