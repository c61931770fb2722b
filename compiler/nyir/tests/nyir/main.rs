//! NYIR, tested through its text form.

mod interpreter;
mod text;
mod verifier;

#[track_caller]
fn parse(text: &str) -> nytrix_nyir::Module {
    nytrix_nyir::text::parse(text).unwrap()
}
