//! From what a native backend made to a file or a running program, with the system's tools.

mod complaints;
mod header;
mod libraries;
pub(crate) mod memory;
mod process;
pub(crate) mod tools;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use nytrix::{Backend, Loaded, OptLevel, Options, Program, Target};
use tempfile::TempDir;

use crate::flags::{Artifact, NativeFlags};
use crate::output::{self, Kind};
use crate::{DiskFiles, Error};
use libraries::Libraries;
use tools::Tool;

/// A program, and a temporary folder for the files that are made of it.
pub(crate) struct Workshop<'a> {
    program: &'a Program,
    options: &'a Options,
    flags: &'a NativeFlags,
    /// If so, the executable finds its libraries where the linker did.
    will_run: bool,
    /// Made when a tool first needs it.
    folder: Option<TempDir>,
    executable: Option<PathBuf>,
}

impl<'a> Workshop<'a> {
    pub(crate) fn new(
        program: &'a Program,
        options: &'a Options,
        flags: &'a NativeFlags,
        will_run: bool,
    ) -> Self {
        Self { program, options, flags, will_run, folder: None, executable: None }
    }

    /// The tools never write to `destination` themselves, so it is replaced whole or not at all.
    pub(crate) fn write(
        &mut self,
        artifact: Artifact,
        destination: Option<&Path>,
        sources: &DiskFiles,
    ) -> Result<(), Error> {
        let name = destination.and_then(Path::file_name).unwrap_or("program".as_ref());
        let file = destination.filter(|&path| path != "-" && (path.is_file() || !path.exists()));
        let header = match self.program.c_header().zip(file) {
            Some((text, library)) => Some((text, header::path_beside(library)?)),
            None => None,
        };
        let (made, kind) = match artifact {
            Artifact::Exe => (self.executable()?, Kind::Executable),
            Artifact::Obj => (self.object()?, Kind::Data),
            Artifact::Staticlib => (self.static_library()?, Kind::Data),
            Artifact::Dylib => (self.shared_library(name)?, Kind::Executable),
        };
        output::write_as(kind, destination, &fs::read(made).map_err(no_room)?, sources)?;
        header.map_or(Ok(()), |(text, path)| output::write(Some(&path), text.as_bytes(), sources))
    }

    pub(crate) fn load(&self) -> Result<Loaded, Error> {
        memory::load(self.program, &self.libraries()?.for_loader()?)
    }

    /// What clang makes of the LLVM IR.
    pub(crate) fn llvm_assembly(&mut self) -> Result<Vec<u8>, Error> {
        // With `-flto` it would only be LLVM IR again.
        fs::read(self.compile_llvm(&["-S", "-fno-lto"], "program.s")?).map_err(no_room)
    }

    /// Gives the exit status.
    pub(crate) fn run_executable(
        mut self,
        name: &str,
        arguments: &[OsString],
    ) -> Result<i32, Error> {
        let executable = self.executable()?;
        if let Some(runner) = Tool::runner().filter(|_| Target::host() != Some(self.options.target))
        {
            let child = runner.command().arg(executable).args(arguments).spawn();
            return process::wait(child.map_err(|error| runner.cannot_start(&error))?);
        }
        let child = process::start(&executable, name, arguments).map_err(|error| {
            let folder = std::env::temp_dir();
            let advice = "set TMPDIR to a folder that programs may run from";
            Error::Failed(format!(
                "cannot run a program in `{}`: {error}; {advice}",
                folder.display()
            ))
        })?;
        // Unix lets a running program's file go, so that Ctrl-C leaves nothing behind.
        if cfg!(unix) {
            drop(self);
        }
        process::wait(child)
    }

    /// Gives the exit status.
    pub(crate) fn run_in_lli(mut self, arguments: &[OsString]) -> Result<i32, Error> {
        let lli = Tool::lli();
        let mut command = lli.command();
        command.arg(self.level());
        for library in self.libraries()?.for_loader()? {
            command.arg(joined("--dlopen=", library));
        }
        let child = command.arg(self.input()?).args(arguments).spawn();
        process::wait(child.map_err(|error| lli.cannot_start(&error))?)
    }

    pub(crate) fn executable(&mut self) -> Result<PathBuf, Error> {
        if let Some(linked) = &self.executable {
            return Ok(linked.clone());
        }
        let mut flags: Vec<OsString> = Vec::new();
        if self.will_run && !self.is_for_windows() {
            for folder in self.libraries()?.folders_at_run_time() {
                flags.extend([
                    "-Xlinker".into(),
                    "-rpath".into(),
                    "-Xlinker".into(),
                    folder.into(),
                ]);
            }
        }
        // MinGW adds this extension to a name that has none.
        let name = if self.is_for_windows() { "program.exe" } else { "program" };
        let output = self.path(name)?;
        let linked = self.link(flags, output)?;
        Ok(self.executable.insert(linked).clone())
    }

    fn object(&mut self) -> Result<PathBuf, Error> {
        if self.options.backend == Backend::Llvm {
            return self.compile_llvm(&["-c"], "program.o");
        }
        self.input()
    }

    fn static_library(&mut self) -> Result<PathBuf, Error> {
        let archive = self.path("program.a")?;
        let arguments = ["rcs".into(), archive.clone().into(), self.object()?.into()];
        let is_bitcode = self.options.backend == Backend::Llvm && self.options.whole_program;
        Tool::ar(self.options.target, is_bitcode).run(&arguments, |_| None)?;
        Ok(archive)
    }

    /// It records its name, so that a program that is linked to it does not record its path.
    fn shared_library(&mut self, name: &OsStr) -> Result<PathBuf, Error> {
        let flags = match self.options.target {
            Target::X86_64Windows => vec!["-shared".into()],
            Target::X86_64Macos | Target::Aarch64Macos => {
                let flags = ["-dynamiclib", "-undefined", "dynamic_lookup", "-install_name"];
                flags.into_iter().map(OsString::from).chain([joined("@rpath/", name)]).collect()
            }
            // Nothing frees the heap, so the library must not be unloaded.
            _ => {
                let flags = ["-shared", "-Wl,-z,nodelete", "-Xlinker"];
                flags.into_iter().map(OsString::from).chain([joined("-soname=", name)]).collect()
            }
        };
        let folder = self.path("shared")?;
        fs::create_dir(&folder).map_err(no_room)?;
        self.link(flags, folder.join(name))
    }

    fn link(&mut self, flags: Vec<OsString>, output: PathBuf) -> Result<PathBuf, Error> {
        let (linker, mut arguments) = if self.options.backend == Backend::Llvm {
            (Tool::clang(), self.clang_flags())
        } else {
            (Tool::cc(self.options.target), Vec::new())
        };
        arguments.extend(flags);
        arguments.extend(self.input_and(&output)?);
        arguments.extend(self.libraries()?.for_linker());
        if matches!(self.options.target, Target::X86_64Linux | Target::Aarch64Linux) {
            // What other systems keep in the C library itself.
            arguments.extend(["-lm".into(), "-pthread".into()]);
        }
        linker.run(&arguments, complaints::explain_link)?;
        Ok(output)
    }

    fn compile_llvm(&mut self, flags: &[&str], name: &str) -> Result<PathBuf, Error> {
        let output = self.path(name)?;
        let mut arguments = self.clang_flags();
        arguments.extend(flags.iter().map(OsString::from));
        arguments.extend(self.input_and(&output)?);
        Tool::clang().run(&arguments, |_| None)?;
        Ok(output)
    }

    fn clang_flags(&self) -> Vec<OsString> {
        let target = format!("--target={}", self.options.target.triple());
        let mut flags = vec![&target, self.level(), "-Wno-override-module"];
        flags.extend((!self.is_for_windows()).then_some("-fPIC"));
        flags.extend(self.options.whole_program.then_some("-flto"));
        if self.options.no_simd {
            flags.extend(["-fno-vectorize", "-fno-slp-vectorize"]);
        }
        flags.into_iter().map(OsString::from).collect()
    }

    fn level(&self) -> &'static str {
        match self.options.opt_level {
            _ if self.options.whole_program => "-O3",
            OptLevel::O0 => "-O0",
            OptLevel::O1 => "-O1",
            OptLevel::O2 => "-O2",
            OptLevel::O3 => "-O3",
        }
    }

    fn libraries(&self) -> Result<Libraries, Error> {
        Libraries::new(self.program.libraries(), self.flags)
    }

    fn input_and(&mut self, output: &Path) -> Result<[OsString; 3], Error> {
        Ok([self.input()?.into(), "-o".into(), output.into()])
    }

    /// Writes what the backend made: an object file, or LLVM IR.
    fn input(&mut self) -> Result<PathBuf, Error> {
        let is_llvm = self.options.backend == Backend::Llvm;
        let path = self.path(if is_llvm { "program.ll" } else { "program.o" })?;
        fs::write(&path, self.program.bytes()).map_err(no_room)?;
        Ok(path)
    }

    fn path(&mut self, name: &str) -> Result<PathBuf, Error> {
        let folder = match self.folder.take() {
            Some(folder) => folder,
            None => tempfile::Builder::new().prefix("ny-").tempdir().map_err(no_room)?,
        };
        Ok(self.folder.insert(folder).path().join(name))
    }

    fn is_for_windows(&self) -> bool {
        self.options.target == Target::X86_64Windows
    }
}

fn joined(flag: &str, value: impl AsRef<OsStr>) -> OsString {
    [OsStr::new(flag), value.as_ref()].into_iter().collect()
}

fn no_room(error: io::Error) -> Error {
    Error::Failed(format!("cannot use a temporary file: {error}; TMPDIR chooses their folder"))
}
