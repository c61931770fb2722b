//! What is published has its licence and its metadata. `cargo xtask check-install` installs it.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::read_text;
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![every_published_crate_is_described, so_is_the_npm_package]
}

#[track_caller]
fn assert_described(package: &Value, folder: &Path, fields: &[&str]) {
    let name = &package["name"];
    assert_eq!(package["license"], "MIT", "{name}");
    assert_eq!(package["version"], nytrix::VERSION, "{name}");
    assert_eq!(read_text(folder.join("LICENSE")), read_text("LICENSE"), "{name}");
    for &field in fields {
        let first = package[field].get(0).unwrap_or(&package[field]);
        assert!(first.as_str().is_some_and(|text| !text.is_empty()), "{name} has no {field}");
    }
}

fn every_published_crate_is_described() {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version", "1"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let published: Vec<_> = packages.iter().filter(|it| it["publish"].is_null()).collect();
    assert!(published.iter().any(|package| package["name"] == "nytrix-cli"));
    for package in published {
        let folder = Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap();
        let fields = ["description", "authors", "readme", "keywords", "categories", "rust_version"];
        assert_described(package, folder, &fields);
    }
}

fn so_is_the_npm_package() {
    let package = serde_json::from_str(&read_text("web/package.json")).unwrap();
    assert_described(&package, Path::new("web"), &["description", "author", "keywords"]);
    assert!(!Path::new("web/LICENSE").is_symlink(), "npm leaves a link out of its tarball");
}
