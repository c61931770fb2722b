//! The bytes of a `.nym` file, as `docs/frozen-modules.md` gives them. Every text is stored once,
//! which makes a second target cost little: most of its lines of NYIR are the first one's.

use nytrix_base::FROZEN_MARK;
use nytrix_lower::description::{Description, Signature, Slot};
use rustc_hash::FxHashMap;

use super::{Form, Frozen};
use crate::Library;

/// What follows the mark, so that a transfer as text is noticed.
const LINE_ENDS: &[u8] = b"\r\n\x1a\n";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 20;
/// A short file could otherwise name one long text without end.
const MOST_TEXT_BYTES: usize = 1 << 30;

pub(super) fn write(frozen: &Frozen) -> Vec<u8> {
    let mut writer = Writer::default();
    writer.list(&frozen.settings, |writer, setting| writer.text(setting));
    writer.list(&frozen.forms, |writer, (target, form)| {
        writer.text(target);
        writer.text(form.as_ref().err().map_or("", String::as_str));
        writer.list(form.as_ref().ok().as_slice(), |writer, form| writer.form(form));
    });
    let mut body = Vec::new();
    push_number(&mut body, writer.texts.len());
    for text in &writer.texts {
        push_number(&mut body, text.len());
        body.extend(text.as_bytes());
    }
    body.extend(writer.bytes);
    let words = [VERSION, body.len() as u32, crc32(&body)].map(u32::to_le_bytes);
    [FROZEN_MARK, LINE_ENDS, words.as_flattened(), &body].concat()
}

pub(super) fn read(bytes: &[u8]) -> Result<Frozen, String> {
    const CUT_SHORT: &str = "it is cut short";
    let start = [FROZEN_MARK, LINE_ENDS].concat();
    if !bytes.starts_with(&start) && !start.starts_with(bytes) {
        let was_text =
            bytes.starts_with(FROZEN_MARK) || bytes.starts_with("\u{fffd}NYM".as_bytes());
        let reason = if was_text {
            "it was changed as if it were text"
        } else {
            "it is not a frozen module"
        };
        return Err(reason.to_owned());
    }
    let word = |index: usize| {
        let word = bytes.get(start.len() + 4 * index..).and_then(<[u8]>::first_chunk);
        word.copied().map(u32::from_le_bytes).ok_or(CUT_SHORT)
    };
    let version = word(0)?;
    if version > VERSION {
        return Err(format!(
            "it has format version {version}, and this compiler reads only up to {VERSION}; \
             use a newer Nytrix"
        ));
    }
    let (size, checksum) = (word(1)? as usize, word(2)?);
    let body = &bytes[HEADER_BYTES..];
    if body.len() < size {
        return Err(CUT_SHORT.to_owned());
    }
    let is_intact = version == VERSION && body.len() == size && crc32(body) == checksum;
    let mut reader = Reader { rest: body, texts: Vec::new(), room: MOST_TEXT_BYTES };
    is_intact.then(|| reader.frozen()).flatten().ok_or_else(|| "it is damaged".to_owned())
}

/// That of zip and PNG. A table would be a kilobyte of the compiler's download.
fn crc32(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| crc >> 1 ^ (0xedb8_8320 * (crc & 1));
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}

fn push_number(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[derive(Default)]
struct Writer<'a> {
    bytes: Vec<u8>,
    texts: Vec<&'a str>,
    numbers: FxHashMap<&'a str, u32>,
}

impl<'a> Writer<'a> {
    fn text(&mut self, text: &'a str) {
        let number = *self.numbers.entry(text).or_insert_with(|| {
            self.texts.push(text);
            self.texts.len() as u32 - 1
        });
        push_number(&mut self.bytes, number as usize);
    }

    fn list<'i, T>(&mut self, items: &'i [T], write: impl Fn(&mut Self, &'i T)) {
        push_number(&mut self.bytes, items.len());
        items.iter().for_each(|item| write(self, item));
    }

    fn form(&mut self, form: &'a Form) {
        push_number(&mut self.bytes, form.nyir.lines().count());
        form.nyir.lines().for_each(|line| self.text(line));
        self.list(&form.spares, |writer, name| writer.text(name));
        self.list(&form.file_names, |writer, name| writer.text(name));
        self.list(&form.libraries, |writer, library| {
            let (kind, name) = match library {
                Library::Named(name) => ("name", name),
                Library::File(path) => ("file", path),
            };
            writer.text(kind);
            writer.text(name);
        });
        self.list(form.c_header.as_slice(), |writer, header| writer.text(header));
        self.list(&form.description.functions, Self::signature);
        self.list(form.description.formula.as_slice(), Self::signature);
        self.text(&form.description.tables);
    }

    fn signature(&mut self, signature: &'a Signature) {
        self.text(&signature.name);
        self.list(&signature.parameters, Self::slot);
        self.list(&signature.constants, Self::slot);
        self.text(&signature.result);
    }

    fn slot(&mut self, slot: &'a Slot) {
        for text in [&slot.name, &slot.ty, &slot.spelling, &slot.value] {
            self.text(text);
        }
    }
}

struct Reader<'a> {
    rest: &'a [u8],
    texts: Vec<&'a str>,
    /// How many more bytes of text may be given out.
    room: usize,
}

impl<'a> Reader<'a> {
    fn number(&mut self) -> Option<usize> {
        let mut number = 0;
        for shift in (0..32).step_by(7) {
            let byte = *self.rest.split_off_first()?;
            number |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    fn borrowed_text(&mut self) -> Option<&'a str> {
        let number = self.number()?;
        let text = *self.texts.get(number)?;
        self.room = self.room.checked_sub(text.len())?;
        Some(text)
    }

    fn text(&mut self) -> Option<String> {
        self.borrowed_text().map(str::to_owned)
    }

    /// Each item takes a byte at least, so a false count soon runs out.
    fn list<T>(&mut self, read: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..self.number()? {
            items.push(read(self)?);
        }
        Some(items)
    }

    fn frozen(&mut self) -> Option<Frozen> {
        self.texts = self.list(|reader| {
            let size = reader.number()?;
            str::from_utf8(reader.rest.split_off(..size)?).ok()
        })?;
        let settings = self.list(Self::text)?;
        let forms = self.list(|reader| {
            let (target, reason) = (reader.text()?, reader.text()?);
            Some((target, reader.list(Self::form)?.pop().ok_or(reason)))
        })?;
        self.rest.is_empty().then_some(Frozen { settings, forms })
    }

    fn form(&mut self) -> Option<Form> {
        Some(Form {
            nyir: self.list(Self::borrowed_text)?.join("\n") + "\n",
            spares: self.list(|reader| reader.borrowed_text().map(Into::into))?,
            file_names: self.list(Self::text)?,
            libraries: self.list(Self::library)?,
            c_header: self.list(Self::text)?.pop(),
            description: Description {
                functions: self.list(Self::signature)?,
                formula: self.list(Self::signature)?.pop(),
                tables: self.text()?,
            },
        })
    }

    fn library(&mut self) -> Option<Library> {
        // It goes on a linker's command line, where these would be flags. Source may not say so either.
        match (self.borrowed_text()?, self.text()?) {
            (_, name) if name.starts_with(['-', '@']) => None,
            ("name", name) => Some(Library::Named(name)),
            ("file", path) => Some(Library::File(path)),
            _ => None,
        }
    }

    fn signature(&mut self) -> Option<Signature> {
        Some(Signature {
            name: self.text()?,
            parameters: self.list(Self::slot)?,
            constants: self.list(Self::slot)?,
            result: self.text()?,
        })
    }

    fn slot(&mut self) -> Option<Slot> {
        Some(Slot {
            name: self.text()?,
            ty: self.text()?,
            spelling: self.text()?,
            value: self.text()?,
        })
    }
}
