//! Runs a program that may crash, hang or print without end.

use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use crate::capture::MOST_BYTES;
use crate::test::{Test, from_functions};

/// Less than a test has, so that the process is killed before the test is given up.
const DEADLINE: Duration = Duration::from_secs(80);

pub fn run(command: &mut Command, input: &[u8]) -> Result<Output, String> {
    run_within(DEADLINE, command, input).map_err(|error| format!("{command:?}: {error}"))
}

pub fn run_within(time: Duration, command: &mut Command, input: &[u8]) -> io::Result<Output> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    let mut child = command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    finish(&mut child, Instant::now() + time).ok_or_else(|| {
        let _ = child.kill();
        let _ = child.wait();
        io::Error::other(format!("no end in {time:?}"))
    })
}

fn finish(child: &mut Child, deadline: Instant) -> Option<Output> {
    let streams = [collect(child.stdout.take()?), collect(child.stderr.take()?)];
    let left = || deadline.saturating_duration_since(Instant::now());
    let [stdout, stderr] = streams.map(|stream| stream.recv_timeout(left()).ok());
    let (stdout, stderr) = (stdout?, stderr?);
    while !left().is_zero() {
        match child.try_wait().ok()? {
            Some(status) => return Some(Output { status, stdout, stderr }),
            None => thread::sleep(Duration::from_millis(1)),
        }
    }
    None
}

fn collect(stream: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = stream.take(MOST_BYTES as u64).read_to_end(&mut bytes);
        sender.send(bytes).is_ok()
    });
    receiver
}

pub fn self_tests() -> Vec<Test> {
    if cfg!(unix) { from_functions![a_program_that_hangs_is_killed] } else { Vec::new() }
}

fn a_program_that_hangs_is_killed() {
    let hang = run_within(Duration::from_millis(50), Command::new("sleep").arg("600"), b"");
    assert!(hang.unwrap_err().to_string().contains("no end"));
}
