//! `nytrix_request`: what to build, gathered call by call.

use compiler::{Assumptions, MemoryFiles, OptLevel, Options, Ownership, Target};

use crate::foreign::{Text, slice};
use crate::value::CValue;

#[derive(Default)]
pub struct Request {
    pub entry: Option<String>,
    pub files: MemoryFiles,
    pub module: Option<Vec<u8>>,
    pub options: Options,
    pub assumptions: Assumptions,
    /// The first call that was wrong.
    pub mistake: Option<String>,
}

fn change(request: Option<&mut Request>, work: impl FnOnce(&mut Request) -> Result<(), String>) {
    if let Some(request) = request
        && let Err(mistake) = work(request)
    {
        request.mistake.get_or_insert(mistake);
    }
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_request_new() -> Box<Request> {
    Box::default()
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_request_free(_: Option<Box<Request>>) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn nytrix_request_add_file(
    request: Option<&mut Request>,
    path: Text,
    data: *const u8,
    size: usize,
) {
    change(request, |request| {
        let path = path.read("the path of a file")?;
        // SAFETY: the header has `data` lead to `size` bytes.
        request.files.insert(path, unsafe { slice(data, size, "the data of a file") }?);
        request.entry.get_or_insert(path.to_owned());
        Ok(())
    });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nytrix_request_set_module(
    request: Option<&mut Request>,
    data: *const u8,
    size: usize,
) {
    change(request, |request| {
        // SAFETY: the header has `data` lead to `size` bytes.
        request.module = Some(unsafe { slice(data, size, "the module") }?.to_vec());
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_request_set_option(request: Option<&mut Request>, name: Text, value: Text) {
    change(request, |request| {
        let (name, value) = (name.read("the name of an option")?, value.read("an option's value")?);
        set_option(&mut request.options, name, value)
            .ok_or_else(|| format!("there is no option `{name}` with the value `{value}`"))
    });
}

/// The names are those of the npm package.
fn set_option(options: &mut Options, name: &str, value: &str) -> Option<()> {
    const LEVELS: [OptLevel; 4] = [OptLevel::O0, OptLevel::O1, OptLevel::O2, OptLevel::O3];
    match (name, value) {
        ("target", _) => options.target = Target::named(value)?,
        ("optLevel", _) => options.opt_level = *LEVELS.get(value.parse::<usize>().ok()?)?,
        ("strictTypes", _) => options.strict_types = value.parse().ok()?,
        ("safeMode", _) => options.safe_mode = value.parse().ok()?,
        ("interruptible", _) => options.interruptible = value.parse().ok()?,
        ("formula", "true") => _ = options.bindings.get_or_insert_default(),
        ("ownership", "off") => options.ownership = Ownership::Off,
        ("ownership", "warn") => options.ownership = Ownership::Warn,
        ("ownership", "deny") => options.ownership = Ownership::Deny,
        _ => return None,
    }
    Some(())
}

fn typed_name(name: Text, ty: Text) -> Result<(String, String), String> {
    Ok((name.read("a name")?.to_owned(), ty.read("a type")?.to_owned()))
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_request_bind(request: Option<&mut Request>, name: Text, ty: Text) {
    change(request, |request| {
        request.options.bindings.get_or_insert_default().push(typed_name(name, ty)?);
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_request_assume_type(request: Option<&mut Request>, name: Text, ty: Text) {
    change(request, |request| {
        request.assumptions.types.push(typed_name(name, ty)?);
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_request_assume_value(
    request: Option<&mut Request>,
    name: Text,
    value: CValue,
) {
    change(request, |request| {
        let name = name.read("a name")?;
        request.assumptions.values.push((name.to_owned(), value.read(name)?));
        Ok(())
    });
}
