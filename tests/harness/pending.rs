//! Known failures. A pinned test still runs, and must still fail.

use crate::test::{Test, from_functions};

pub const PATH: &str = "tests/cases/pending.txt";

/// Each name, and why it fails.
pub struct Pending(Vec<(String, String)>);

impl Pending {
    pub fn parse(text: &str) -> Self {
        let entries = text.lines().map(|line| line.split_once('#').unwrap_or((line, "")));
        let trimmed = entries.map(|(name, why)| (name.trim().to_owned(), why.trim().to_owned()));
        Self(trimmed.filter(|(name, _)| !name.is_empty()).collect())
    }

    /// Pins the tests that are named, and adds a failing test for each line that is amiss.
    pub fn apply(self, mut tests: Vec<Test>) -> Vec<Test> {
        let mut complaints = Vec::new();
        for (name, why) in self.0 {
            let mut is_used = false;
            for test in tests.iter_mut().filter(|test| !test.skipped && covers(&name, &test.name)) {
                test.pinned = Some(why.clone());
                is_used = true;
            }
            let complaint = match (is_used, why.is_empty()) {
                (false, _) => "no test that runs has this name",
                (true, true) => "the line does not say why the test fails",
                (true, false) => continue,
            };
            complaints.push(Test::new(format!("{PATH}: {name}"), || Err(complaint.to_owned())));
        }
        tests.extend(complaints);
        tests
    }
}

/// A case's name covers all its modes.
fn covers(entry: &str, test: &str) -> bool {
    test.strip_prefix(entry).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

pub fn self_tests() -> Vec<Test> {
    from_functions![a_pinned_test_must_still_fail, a_stale_or_unexplained_line_fails]
}

/// The names of the tests that fail when `a.ny` fails at O0 and passes at O1.
fn failures_given(pending: &str) -> Vec<String> {
    let tests =
        vec![Test::new("a.ny::O0", || Err("wrong".to_owned())), Test::new("a.ny::O1", || Ok(()))];
    let name_if_failed = |test: Test| {
        let name = test.name.clone();
        test.run().is_err().then_some(name)
    };
    Pending::parse(pending).apply(tests).into_iter().filter_map(name_if_failed).collect()
}

fn a_pinned_test_must_still_fail() {
    assert_eq!(failures_given("# nothing"), ["a.ny::O0"]);
    assert_eq!(failures_given("a.ny::O0  # a bug"), [""; 0]);
    assert_eq!(failures_given("a.ny  # a bug"), ["a.ny::O1"]);
}

fn a_stale_or_unexplained_line_fails() {
    assert_eq!(failures_given("a.ny::O0 # a bug\na.n # gone"), [format!("{PATH}: a.n")]);
    assert_eq!(failures_given("a.ny::O0"), [format!("{PATH}: a.ny::O0")]);
}
