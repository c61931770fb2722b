//! What is read from C headers. The C compiler itself is the judge of every number.

mod judge;
mod random;
mod reading;

use std::fs;
use std::process::Command;

use nytrix::{Files, ReadError, Target};
use nytrix_headers::{Header, Item, Macro, Request, Spelling};
use tempfile::TempDir;

use crate::native_mode;
use crate::test::Test;
use crate::tools::{Tool, output_of};

const SYSTEM_HEADERS: &str = "
    aio arpa/inet assert complex ctype dirent dlfcn elf errno fcntl fenv float fnmatch glob grp
    inttypes limits link locale math netdb net/if netinet/in netinet/ip netinet/tcp poll pthread pwd
    regex sched semaphore setjmp signal spawn stdarg stdatomic stdbool stddef stdint stdio stdlib
    string sys/epoll sys/ioctl sys/mman sys/resource sys/select sys/socket sys/stat sys/statvfs
    sys/time sys/timex sys/types sys/uio sys/un sys/utsname sys/wait syslog termios threads time
    ucontext unistd utmp wchar wctype";

/// Of each kind, some that need more than the simplest reading.
const MUST_BE_IMPORTED: &str = "
    printf sscanf qsort div strtoull pow frexpf localtime_r stat sigqueue bind pthread_create
    struct_stat struct_sigaction FILE dirent epoll_event fd_set ip pthread_mutex_t siginfo_t
    sockaddr_in6 termios timex ucontext_t utmp max_align_t Elf64_Ehdr
    EOF EAGAIN INT64_MIN UINT64_MAX INADDR_NONE O_TMPFILE S_IRWXU SOCK_STREAM TIOCGPTN _ISalpha";

pub fn tests() -> Vec<Test> {
    let gcc = native_mode::host().map(|target| CCompiler { tool: Tool::Cc, target });
    let cross = CCompiler { tool: Tool::Aarch64Cc, target: Target::Aarch64Linux };
    let clang = |target| CCompiler { tool: Tool::Clang, target };
    let with_glibc = gcc.into_iter().chain([cross]).chain(native_mode::host().map(clang));
    let native_targets = Target::ALL.iter().copied().filter(|target| target.is_native());
    let all = gcc.into_iter().chain([cross]).chain(native_targets.map(clang));

    let mut tests: Vec<_> = with_glibc.map(|cc| cc.test("system", system_headers)).collect();
    for cc in all {
        tests.push(cc.test("awkward", awkward_header));
        tests.push(cc.test("random", random_header));
    }
    tests.extend(reading::tests());
    tests
}

fn system_headers(cc: CCompiler) {
    let includes = SYSTEM_HEADERS.split_whitespace().map(|name| format!("#include <{name}.h>\n"));
    let text = format!("#define _GNU_SOURCE\n{}", includes.collect::<String>());
    let mut header = cc.read(&text);
    for name in MUST_BE_IMPORTED.split_whitespace() {
        let item = header.item(name);
        assert!(!matches!(item, None | Some(Item::Skipped(_))), "{name}: {item:?}");
    }
    let counts = judge::agrees(cc, &text, &mut header);
    assert!(
        counts.constants > 5000 && counts.functions > 1500 && counts.layouts > 200,
        "{counts:?}"
    );
}

/// Its names that start with `ok_` must be imported.
fn awkward_header(cc: CCompiler) {
    let text = crate::read_text("tests/programs/awkward.h");
    let mut header = cc.read(&text);
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    for name in words.filter(|word| word.len() > 3 && word.starts_with("ok_")) {
        let item = header.item(name);
        assert!(!matches!(item, None | Some(Item::Skipped(_))), "{name}: {item:?}");
    }
    judge::agrees(cc, &text, &mut header);
}

fn random_header(cc: CCompiler) {
    for seed in crate::random::seeds(0..1) {
        let text = random::header(seed);
        let counts = judge::agrees(cc, &text, &mut cc.read(&text));
        assert!(
            counts.constants > random::EACH / 2 && counts.layouts > random::EACH / 2,
            "{counts:?}"
        );
    }
}

#[derive(Clone, Copy)]
struct CCompiler {
    tool: Tool,
    target: Target,
}

impl CCompiler {
    fn test(self, what: &str, body: fn(CCompiler)) -> Test {
        let family = if self.tool == Tool::Clang { "clang" } else { "cc" };
        let name = format!("headers::{what}::{family}-{}", self.target.name());
        let run = move || {
            body(self);
            Ok(())
        };
        Test::new(name, run).needing(&[self.tool])
    }

    fn run(self, flags: &[&str], source: &str) -> Result<String, String> {
        let folder = TempDir::new().unwrap();
        let file = folder.path().join("source.c");
        fs::write(&file, source).unwrap();
        output_of(self.command().args(flags).arg(file))
    }

    fn command(self) -> Command {
        let mut command = self.tool.command();
        if self.tool == Tool::Clang {
            command.arg(format!("--target={}", self.target.triple()));
        }
        command.arg("-w");
        command
    }

    /// The header with this text.
    fn read(self, text: &str) -> Header {
        let folder = TempDir::new().unwrap();
        let file = folder.path().join("header.h");
        fs::write(&file, text).unwrap();
        let header = Spelling::system(&self, &file.to_string_lossy()).unwrap();
        let macros: &[Macro] = &[];
        let request = Request { target: self.target, macros, earlier: &[], header: &header };
        nytrix_headers::include(&self, &request).unwrap()
    }
}

impl Files for CCompiler {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        fs::read(path).map_err(|_| ReadError::NotFound)
    }

    fn preprocess(&self, source: &str, _: Target) -> Result<Vec<u8>, String> {
        self.run(&["-E", "-dD"], source).map(String::into_bytes)
    }
}
