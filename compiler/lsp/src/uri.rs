//! Between the protocol's URIs and the compiler's paths, which have `/` on every system.

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');

/// A document that is not a file, such as a new one, gets a name that no file has.
pub(crate) fn to_path(uri: &Uri) -> String {
    if !uri.scheme().is_some_and(|scheme| scheme.eq_lowercase("file")) {
        return format!("<{}>", uri.as_str().replace('/', "%2F"));
    }
    let path = percent_decode_str(uri.path().as_str()).decode_utf8_lossy();
    match path.strip_prefix('/') {
        Some(with_drive) if cfg!(windows) => with_drive.to_owned(),
        _ => path.into_owned(),
    }
}

pub(crate) fn from_path(path: &str) -> Option<Uri> {
    let absolute = with_slashes(std::path::absolute(path).ok()?.to_str()?);
    let escaped = utf8_percent_encode(absolute.trim_start_matches('/'), ESCAPED);
    format!("file:///{escaped}").parse().ok()
}

pub(crate) fn with_slashes(path: &str) -> String {
    path.replace(std::path::MAIN_SEPARATOR, "/")
}
