//! The cache saves time and changes nothing else.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use super::{Finished, Project, finish};
use crate::random::{Random, seeds};
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![
        all_that_a_build_learnt_is_in_the_key,
        programs_share_the_work_on_a_module,
        warnings_and_libraries_come_back,
        an_embedded_pipe_is_read_once,
        a_damaged_entry_is_replaced,
        a_folder_that_cannot_be_written_only_costs_time,
        the_size_is_bounded_and_cleaning_spares_other_files,
        cleaning_bears_with_a_build_that_is_writing,
        edits_races_and_kills_leave_the_bytes_of_a_cold_build,
    ]
}

impl Project {
    fn caching(&self, line: &str) -> Command {
        let mut command = self.command(line);
        command.env("NYTRIX_CACHE_DIR", self.path("cache"));
        command
    }

    /// Gives the words that the trace has for the whole program, and the run without them.
    fn traced(&self, line: &str) -> (String, Finished) {
        let mut finished = finish(self.caching(line).env("NYTRIX_TRACE_CACHE", "1"));
        let lines = finished.stderr.split_inclusive('\n');
        let (trace, rest): (Vec<_>, Vec<_>) = lines
            .partition(|it| it.starts_with("module cache ") || it.starts_with("function cache"));
        let entry = format!(": {}\n", line.rsplit(' ').next().unwrap());
        let event = |line: &&str| {
            Some(line.strip_prefix("module cache ")?.strip_suffix(&entry)?.to_owned())
        };
        let events: Vec<_> = trace.iter().filter_map(event).collect();
        let events = events.join(" ");
        finished.stderr = rest.concat();
        (events, finished)
    }

    #[track_caller]
    fn builds_once(&self, line: &str, output: &str) {
        for expected in ["miss saved", "hit"] {
            let (events, finished) = self.traced(line);
            assert_eq!((events.as_str(), finished.succeeds().as_str()), (expected, output));
        }
    }

    fn entries(&self) -> Vec<PathBuf> {
        let shelves = fs::read_dir(self.path("cache/nytrix-builds")).into_iter().flatten();
        let entries = shelves.flat_map(|shelf| fs::read_dir(shelf.unwrap().path()).unwrap());
        entries.map(|entry| entry.unwrap().path()).collect()
    }
}

fn all_that_a_build_learnt_is_in_the_key() {
    let project = Project::with(&[
        ("main.ny", "use shapes (name)\nprint(name(), embed(\"data.txt\"))"),
        ("ny_modules/shapes.ny", "use \"./inner.ny\" (WORD)\nfn name() { WORD }"),
        ("ny_modules/inner.ny", "def WORD = \"a\""),
        ("data.txt", "1"),
    ]);
    project.builds_once("main.ny", "a 1\n");
    project.write("ny_modules/inner.ny", "def WORD = \"b\"");
    project.builds_once("main.ny", "b 1\n");
    project.write("data.txt", "2");
    project.builds_once("main.ny", "b 2\n");
    project.write("shapes.ny", "fn name() { \"nearer\" }");
    project.builds_once("main.ny", "nearer 2\n");
    project.builds_once("-O1 main.ny", "nearer 2\n");
    project.builds_once("--target wasm32 main.ny", "nearer 2\n");
    project.write("unrelated.ny", "(");
    assert_eq!(project.traced("main.ny").0, "hit");
    assert_eq!(project.traced("--no-cache main.ny").0, "");
    assert_eq!(project.traced("-o data.txt --target wasm32 main.ny").1.status, Some(2));
    project.write("shapes.ny", "(");
    assert_eq!(project.traced("main.ny").0, "miss");
}

fn programs_share_the_work_on_a_module() {
    let project = Project::with(&[
        ("a.ny", "use \"lib.ny\" (f)\nprint(f(1))"),
        ("b.ny", "use \"lib.ny\" (f)\nprint(f(2))"),
        ("lib.ny", "fn f(int n) int { n + 1 }"),
    ]);
    let says_of_module = |line: &str, event: &str, output: &str| {
        let finished = finish(project.caching(line).env("NYTRIX_TRACE_CACHE", "1"));
        let said: Vec<_> = finished.stderr.lines().filter(|it| it.ends_with("lib.ny")).collect();
        assert_eq!(said, [format!("module cache {event}: lib.ny")]);
        assert_eq!(finished.stdout, output);
    };
    says_of_module("a.ny", "saved", "2\n");
    says_of_module("b.ny", "hit", "3\n");
    project.entries().iter().for_each(|entry| fs::write(entry, "damaged").unwrap());
    says_of_module("b.ny", "saved", "3\n");
    project.write("lib.ny", "fn f(int n) int { n + 5 }");
    says_of_module("a.ny", "saved", "6\n");
}

fn cleaning_bears_with_a_build_that_is_writing() {
    let project = Project::with(&[]);
    let shelf = |number: usize| project.path(&format!("cache/nytrix-builds/{:x}", number % 16));
    let add = |number: usize, name: &str| {
        fs::create_dir_all(shelf(number)).and_then(|()| fs::write(shelf(number).join(name), ""))
    };
    for _ in 0..20 {
        (0..16).for_each(|number| add(number, "old").unwrap());
        let mut cleaning = project.caching("--clean-cache").spawn().unwrap();
        let mut written = 0;
        while cleaning.try_wait().unwrap().is_none() {
            let _ = add(written, &format!("new-{written}"));
            written += 1;
        }
        assert!(cleaning.wait().unwrap().success());
        assert!(!project.entries().iter().any(|entry| entry.ends_with("old")));
    }
}

fn an_embedded_pipe_is_read_once() {
    let project = Project::with(&[("main.ny", "print(embed(\"/dev/stdin\"))")]);
    for word in ["one", "two"] {
        let output = crate::child::run_within(
            Duration::from_secs(60),
            &mut project.caching("main.ny"),
            word.as_bytes(),
        );
        assert_eq!(String::from_utf8_lossy(&output.unwrap().stdout), format!("{word}\n"));
    }
}

fn warnings_and_libraries_come_back() {
    let project = Project::with(&[("a.ny", "fn f() { def unused = 1 }\nprint(2)")]);
    let [(_, cold), (events, warm)] = [(); 2].map(|()| project.traced("--diag-json a.ny"));
    assert!(events == "hit" && cold.stderr.contains("W0001"));
    assert_eq!((cold.stdout, cold.stderr), (warm.stdout, warm.stderr));

    if crate::native_mode::host().is_some() {
        project.write("b.ny", "#link \"nowhere\"\n#include \"n.h\"\nprint(N)");
        project.write("n.h", "#define N 1");
        for expected in ["miss saved", "hit"] {
            let (events, finished) = project.traced("b.ny");
            assert_eq!(events, expected);
            finished.fails(1, "nowhere");
        }
        project.write("n.h", "#define N 2");
        assert_eq!(project.traced("b.ny").0, "miss saved");
    }
}

fn a_damaged_entry_is_replaced() {
    let project = Project::with(&[("a.ny", "print(1)")]);
    project.builds_once("a.ny", "1\n");
    let [entry] = &project.entries()[..] else { panic!("{:?}", project.entries()) };
    let whole = fs::read(entry).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&flipped, &whole[..whole.len() - 1], &[]] {
        fs::write(entry, damaged).unwrap();
        project.builds_once("a.ny", "1\n");
    }
}

fn a_folder_that_cannot_be_written_only_costs_time() {
    let project = Project::with(&[("a.ny", "print(1)"), ("cache", "a file is in the way")]);
    let (events, finished) = project.traced("--clean-cache a.ny");
    assert_eq!(events, "miss");
    finished.prints("1\n");
}

fn the_size_is_bounded_and_cleaning_spares_other_files() {
    let project = Project::with(&[("a.ny", "print(1)"), ("cache/own.txt", "")]);
    project.builds_once("a.ny", "1\n");
    let entry = project.entries().remove(0);
    for (count, size) in [(300, 1), (5, 5 << 20)] {
        for number in 0..count {
            let old = File::create(entry.with_file_name(format!("draft-{size}-{number}"))).unwrap();
            old.set_len(size).and_then(|()| old.set_modified(SystemTime::UNIX_EPOCH)).unwrap();
        }
        fs::remove_file(&entry).unwrap();
        project.builds_once("a.ny", "1\n");
        let sizes: Vec<_> =
            project.entries().iter().map(|it| it.metadata().unwrap().len()).collect();
        assert!(sizes.len() <= 256 && sizes.iter().sum::<u64>() <= 16 << 20, "{sizes:?}");
    }
    finish(&mut project.caching("--clean-cache")).prints("");
    assert_eq!(project.listing_of("cache"), ["own.txt"]);
}

fn edits_races_and_kills_leave_the_bytes_of_a_cold_build() {
    const FILES: usize = 4;
    for seed in seeds(0..2) {
        let (project, mut random) = (Project::with(&[("data.txt", "")]), Random::new(seed));
        let edit = |file: usize, random: &mut Random| {
            let next = file + 1 + random.below(2);
            let (import, term) = match next < FILES {
                true => (format!("use \"m{next}.ny\" (f{next})"), format!("f{next}()")),
                false => (String::new(), "embed(\"data.txt\").len".to_owned()),
            };
            let body = format!("fn f{file}() {{ {term} + {} }}\nprint(f{file}())", random.below(3));
            project.write(&format!("m{file}.ny"), format!("{import}\n{body}"));
        };
        (0..FILES).for_each(|file| edit(file, &mut random));
        for _ in 0..8 {
            let flags = random.pick(&["--target wasm32", "--target x86_64-linux --emit=obj -O1"]);
            let line = |output: &str| format!("{flags} -o {output} m0.ny");
            let start =
                |output| project.caching(&line(output)).stderr(Stdio::null()).spawn().unwrap();
            let (mut killed, mut racing) = (start("killed"), start("racing"));
            std::thread::sleep(Duration::from_millis(random.below(30) as u64));
            killed.kill().unwrap();
            match random.below(FILES + 1) {
                FILES => project.write("data.txt", "x".repeat(random.below(3))),
                file => edit(file, &mut random),
            }
            finish(&mut project.caching(&format!("--parallel=modules {}", line("first"))))
                .prints("");
            // It may have read half of an edit, and failed.
            let _ = (killed.wait(), racing.wait());
            finish(&mut project.caching(&line("second"))).prints("");
            project.ny(&format!("--no-cache {}", line("cold"))).prints("");
            assert!(["first", "second"].iter().all(|it| project.read(it) == project.read("cold")));
        }
    }
}
