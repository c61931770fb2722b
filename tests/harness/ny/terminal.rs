//! `std.core.term` and the prompt, on a pseudo-terminal.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, Winsize};

use super::{Project, finish};
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![
        keys_arrive_one_by_one_and_unechoed,
        the_canvas_loop_follows_the_size_of_the_terminal,
        every_ending_restores_the_terminal,
        a_signal_restores_the_terminal,
        the_prompt_edits_completes_and_remembers,
        ctrl_c_stops_an_input_and_keeps_the_session,
        without_a_terminal_the_environment_gives_the_size,
    ]
}

const PRELUDE: &str = "use std.core\nuse std.core.term\nuse std.os\n";
const LEAVE_SCREEN: &str = "\x1b[?25h\x1b[?7h\x1b[?1049l";
/// Only a test that is failing waits this long.
const PATIENCE: Timespec = Timespec { tv_sec: 60, tv_nsec: 0 };

/// `ny`, with all three streams on a terminal of 40 by 12.
struct Session {
    keyboard: File,
    terminal: File,
    child: Child,
    unread: String,
    project: Project,
}

impl Session {
    fn start(flags: &str, program: &str) -> Self {
        let project = Project::with(&[("a.ny", &format!("{PRELUDE}{program}"))]);
        Self::open(&format!("{flags} a.ny"), project)
    }

    fn open(line: &str, project: Project) -> Self {
        let keyboard = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&keyboard).and_then(|()| pty::unlockpt(&keyboard)).unwrap();
        let name = pty::ptsname(&keyboard, []).unwrap();
        let access = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let path = OsStr::from_bytes(name.as_bytes());
        let terminal = File::from(rustix::fs::open(path, access, Mode::empty()).unwrap());
        resize(&terminal, 40, 12);

        let stream = || terminal.try_clone().unwrap();
        let mut command = project.command(line);
        command.env("TERM", "xterm");
        let child = command.stdin(stream()).stdout(stream()).stderr(stream()).spawn().unwrap();
        let keyboard = keyboard.into();
        Self { keyboard, terminal, child, unread: String::new(), project }
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Waits for `text`, and gives what came before it.
    #[track_caller]
    fn expect(&mut self, text: &str) -> String {
        loop {
            if let Some((before, after)) = self.unread.clone().split_once(text) {
                self.unread = after.to_owned();
                return before.to_owned();
            }
            let ready = poll(&mut [PollFd::new(&self.keyboard, PollFlags::IN)], Some(&PATIENCE));
            assert_eq!(ready, Ok(1), "wanted {text:?} in {:?}", self.unread);
            let mut buffer = [0; 4096];
            let count = self.keyboard.read(&mut buffer).unwrap();
            self.unread += &String::from_utf8_lossy(&buffer[..count]);
        }
    }

    /// The editor asks for bracketed paste each time that it starts to read.
    fn await_prompt(&mut self) {
        self.expect("\x1b[?2004h");
        self.expect("ny> ");
    }

    fn is_cooked(&self) -> bool {
        let cooked = LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG;
        termios::tcgetattr(&self.terminal).unwrap().local_modes.contains(cooked)
    }

    #[track_caller]
    fn ends_restored(mut self) -> ExitStatus {
        let status = self.child.wait().unwrap();
        assert!(self.is_cooked());
        status
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn resize(terminal: &File, ws_col: u16, ws_row: u16) {
    termios::tcsetwinsize(terminal, Winsize { ws_col, ws_row, ws_xpixel: 0, ws_ypixel: 0 })
        .unwrap();
}

fn the_prompt_edits_completes_and_remembers() {
    let project = Project::with(&[(".nytrix/history", "#V2\n\"from \" + \"before\"\n")]);
    let mut session = Session::open("", project);
    let (up, left) = ("\x1b[A", "\x1b[D");
    for (keys, answer) in [
        (format!("{up}\r"), "\"from before\""),
        ("fn quadruple(n) {\rn * 4 }\r".to_owned(), "\n"),
        (format!("quadr\t(25){left}{left}1\r"), "\n860"),
        ("\"abc\".upp\t\r".to_owned(), "\"ABC\""),
        ("100 + 1\r200 + 2\r".to_owned(), "\n202"),
    ] {
        session.await_prompt();
        session.press(&keys);
        session.expect(answer);
    }
    session.await_prompt();
    assert!(
        String::from_utf8(session.project.read(".nytrix/history"))
            .unwrap()
            .contains("quadruple(215)")
    );
    session.press("\x04");
    assert_eq!(session.ends_restored().code(), Some(0));
}

fn ctrl_c_stops_an_input_and_keeps_the_session() {
    let mut session = Session::open("", Project::with(&[]));
    session.await_prompt();
    session.press("mut n = 41\r");
    session.await_prompt();
    session.press("use std.os use std.core.term tui_begin() tui_end()\r");
    session.await_prompt();
    for endless in ["while true { n += 1 }", "sleep(1000)", "input()"] {
        session.press(&format!("print(n * 100) n = 0 {endless}\r"));
        session.expect("4100");
        kill_process(Pid::from_child(&session.child), Signal::INT).unwrap();
        session.expect("error: interrupted");
        session.await_prompt();
    }
    session.press("dropped(\x03");
    session.await_prompt();
    session.press("n + 1\r");
    session.expect("\n42");
}

fn keys_arrive_one_by_one_and_unechoed() {
    let program = r#"
        tui_begin()
        print("none yet:", poll_key())
        mut key = 0
        while !is_quit_key(key) {
           key = poll_key()
           if key == 0 { msleep(1) } else { print("key", key) }
        }
        tui_end()
        print("line:", input())"#;
    for engine in ["", "--target wasm32", "--nyir-run"] {
        let mut session = Session::start(engine, program);
        session.expect("none yet: 0\r\n");
        assert!(!session.is_cooked());
        session.press("q");
        assert_eq!(session.expect("key 113\r\n"), "");
        session.press("\r\x03");
        assert_eq!(session.expect("key 3\r\n"), "key 13\r\n");
        session.expect(LEAVE_SCREEN);
        session.press("typed\n");
        session.expect("line: typed");
        assert!(session.ends_restored().success());
    }
}

fn the_canvas_loop_follows_the_size_of_the_terminal() {
    let mut session = Session::start("", "tui_canvas_loop(fn(c, z, w, h) { print(w, h, z.len) })");
    session.expect("40 11 440\r\n");
    resize(&session.terminal, 10, 5);
    session.expect("10 4 40\r\n");
    session.press("\x1b");
    session.expect(LEAVE_SCREEN);
    assert!(session.ends_restored().success());
}

fn every_ending_restores_the_terminal() {
    let endings = [
        ("", 0, ""),
        ("exit(3)", 3, ""),
        ("panic(\"lost\")", 1, "panic: lost"),
        ("fn down(n) { print(down(n + 1)) }\ndown(0)", 1, "error: stack overflow"),
    ];
    let end = |flags, ending, message| {
        let mut session = Session::start(flags, &format!("tui_begin()\n{ending}\n0"));
        // On the alternate screen, the message would vanish with it.
        session.expect(LEAVE_SCREEN);
        session.expect(message);
        session.ends_restored()
    };
    for flags in ["", "--target wasm32"] {
        for (ending, status, message) in endings {
            assert_eq!(end(flags, ending, message).code(), Some(status), "{flags} {ending}");
        }
    }
    let wild = "print(load8(ptr_add(malloc(1), 0x7000_0000)))";
    assert_eq!(end("--target wasm32", wild, "error: the program trapped").code(), Some(1));
    if crate::native_mode::host().is_some() {
        assert_eq!(end("", wild, "").signal(), Some(Signal::SEGV.as_raw()));
    }
}

fn a_signal_restores_the_terminal() {
    let mut session = Session::start("", "tui_begin()\nprint(\"ready\")\nwhile true { }");
    session.expect("ready");
    kill_process(Pid::from_child(&session.child), Signal::TERM).unwrap();
    session.expect(LEAVE_SCREEN);
    assert_eq!(session.ends_restored().signal(), Some(Signal::TERM.as_raw()));
}

fn without_a_terminal_the_environment_gives_the_size() {
    let project = Project::with(&[("a.ny", &format!("{PRELUDE}print(get_terminal_size())"))]);
    for (lines, size) in [("30", "[100, 30]\n"), ("0", "[80, 24]\n"), ("many", "[80, 24]\n")] {
        finish(project.command("a.ny").env("COLUMNS", "100").env("LINES", lines)).prints(size);
    }
}
