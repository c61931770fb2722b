//! Paths as text, with `/` between their parts.

/// Removes each `.`, and each `..` that follows a name.
pub fn normalize(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    let root = if path.starts_with('/') { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

/// The folder that holds `path`: empty for a bare name.
pub fn folder(path: &str) -> &str {
    match path.rfind('/') {
        Some(0) => "/",
        Some(slash) => &path[..slash],
        None => "",
    }
}

/// `path` as seen from `folder`.
pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() || path.starts_with('/') {
        normalize(path)
    } else {
        normalize(&format!("{folder}/{path}"))
    }
}

/// The last part of `path`, without `.ny`.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.strip_suffix(".ny").unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_and_normalizes() {
        assert_eq!(join("a/b", "../c/./d.ny"), "a/c/d.ny");
        assert_eq!(join("", "../../d.ny"), "../../d.ny");
        assert_eq!(join("a", "/d.ny"), "/d.ny");
        assert_eq!((folder("/d.ny"), folder("d.ny"), stem("a/d.ny")), ("/", "", "d"));
    }
}
