//! The commands in the `console` blocks of the manual print what those show.

use super::{Project, finish};
use crate::docs::fenced_blocks;
use crate::test::{Test, from_functions};
use crate::{folders, read_text};

const GAP: &str = "…";

pub fn tests() -> Vec<Test> {
    let mut tests = from_functions![an_excerpt_is_held_to_its_order_and_its_ends];
    for page in folders::files_under("docs", "md") {
        let blocks = fenced_blocks(&read_text(&page));
        let file = |label: &str| Some(label.strip_prefix("ny file=")?.to_owned());
        let files: Vec<_> =
            blocks.iter().filter_map(|it| Some((file(&it.label)?, it.text.clone()))).collect();
        for block in blocks.into_iter().filter(|block| block.label == "console") {
            let (name, files) =
                (format!("{}:{}", folders::name_of(&page), block.line), files.clone());
            tests.push(Test::new(name, move || {
                let project = Project::with(&[]);
                files.iter().for_each(|(path, text)| project.write(path, text));
                format!("\n{}", block.text)
                    .split("\n$ ")
                    .skip(1)
                    .try_for_each(|it| run(&project, it))
            }));
        }
    }
    tests
}

/// `exchange` is a command, and below it what it prints.
fn run(project: &Project, exchange: &str) -> Result<(), String> {
    let (line, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
    let line = line.strip_prefix("ny ").ok_or(format!("only `ny` can be run, not `{line}`"))?;
    let (words, quoted) =
        line.split_once('\'').map_or((line, None), |(a, b)| (a, b.strip_suffix('\'')));
    let finished = finish(project.command(words).args(quoted));
    let printed = finished.stdout + &finished.stderr;
    let fails_as_shown = (finished.status == Some(0)) != shown.contains("error[");
    match fails_as_shown && is_excerpt(shown, &printed) {
        true => Ok(()),
        false => {
            Err(format!("`ny {line}` ends with {:?}, and prints:\n{printed}", finished.status))
        }
    }
}

/// Indentation does not count.
fn is_excerpt(shown: &str, printed: &str) -> bool {
    let [shown, printed] =
        [shown, printed].map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
    let (mut rest, mut may_skip) = (&printed[..], false);
    for run in shown.split(|line| *line == GAP) {
        let last_start = if may_skip { rest.len() } else { 0 };
        let Some(start) = (0..=last_start).find(|&start| rest[start..].starts_with(run)) else {
            return false;
        };
        (rest, may_skip) = (&rest[start + run.len()..], true);
    }
    rest.is_empty() || shown.last() == Some(&GAP)
}

fn an_excerpt_is_held_to_its_order_and_its_ends() {
    for shown in ["a\nb\nc", "…\nb\n…", "a\n…\nc"] {
        assert!(is_excerpt(shown, "a\n  b\nc\n"), "{shown}");
    }
    for shown in ["", "b\n…", "…\nb", "…\na\nc", "…\nc\n…\na\n…"] {
        assert!(!is_excerpt(shown, "a\n  b\nc\n"), "{shown}");
    }
}
