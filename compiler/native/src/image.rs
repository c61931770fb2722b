//! A whole program in machine code, before it has an address or a file format.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use nytrix_base::cache::Blob;
use nytrix_base::{Arch, SmolStr, Target};
use nytrix_nyir::object::HEADER_BYTES;
use nytrix_nyir::{DataId, FuncId, GlobalId, Module};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::code::Code;
use crate::emit::Encoded;
use crate::field::Field;

/// Any part of the image is within a 32-bit distance of any other.
const LARGEST_SECTION: usize = 1 << 29;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Symbol(u32);
entity_impl!(Symbol, "symbol");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Section {
    Text,
    Constants,
    Data,
    Zeros,
}

impl Section {
    pub const ALL: [Section; 4] = [Self::Text, Self::Constants, Self::Data, Self::Zeros];
    /// No symbol needs more.
    pub const ALIGNMENT: usize = 64;
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Extent {
    pub section: Section,
    pub offset: usize,
    pub size: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SymbolData {
    pub name: SmolStr,
    /// An import has none.
    pub extent: Option<Extent>,
    pub is_public: bool,
}

/// How a reference gets to a symbol that may lie in another library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Route {
    Direct,
    /// Through a stub that jumps there.
    Call,
    /// The reference is to a word that holds the address.
    Slot,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Relocation {
    pub offset: usize,
    pub field: Field,
    pub route: Route,
    pub symbol: Symbol,
    pub addend: i64,
}

/// A function's place in the text, and what is known of it. Its bytes have moved to the image.
#[derive(Debug)]
pub struct Routine {
    pub symbol: Symbol,
    pub extent: Extent,
    pub code: Code,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Image {
    #[serde(with = "by_name")]
    pub(crate) target: Target,
    pub(crate) symbols: PrimaryMap<Symbol, SymbolData>,
    #[serde(skip)]
    pub(crate) routines: Vec<Routine>,
    pub(crate) relocations: Vec<(Section, Relocation)>,
    /// C's `main`, unless this is a library.
    pub(crate) main: Option<Symbol>,
    /// The source files that lines refer to.
    pub(crate) files: Vec<String>,
    /// `Zeros` has a size and no bytes.
    contents: [Blob; 4],
    sizes: [usize; 4],
    #[serde(skip)]
    functions: PrimaryMap<FuncId, Symbol>,
    #[serde(skip)]
    globals: PrimaryMap<GlobalId, Symbol>,
    #[serde(skip)]
    data: PrimaryMap<DataId, Symbol>,
    #[serde(skip)]
    imports: FxHashMap<SmolStr, Symbol>,
    #[serde(skip)]
    constants: FxHashMap<u128, Symbol>,
    /// Those since the caller last took them.
    #[serde(skip)]
    pub(crate) requests: Vec<(Request, Symbol)>,
}

/// A symbol that selecting a function's instructions has asked for.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    Import(SmolStr),
    Constant(u128),
    /// Room for so many 32-bit offsets.
    Table(usize),
}

mod by_name {
    use nytrix_base::Target;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(target: &Target, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(target.name())
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Target, D::Error> {
        Target::named(&String::deserialize(deserializer)?).ok_or(Error::custom("no such target"))
    }
}

impl Image {
    /// Has the module's globals and data, and a symbol for each function.
    pub(crate) fn with_statics(module: &Module, target: Target) -> Result<Self, Error> {
        let mut image = Self::empty(target);
        image.files.clone_from(&module.traced_files);
        for function in module.functions.values() {
            let symbol = match &function.import {
                Some(import) if import.module != Module::ROUTINES => image.import(&import.name),
                _ => image.declare(function.name.clone(), None),
            };
            image.functions.push(symbol);
        }
        for global in module.globals.values() {
            let extent = image.append(Section::Data, &global.initial.to_le_bytes(), 8, 8);
            let symbol = image.declare(global.name.clone(), Some(extent));
            image.globals.push(symbol);
        }
        if module.data.values().map(|data| u64::from(data.size)).sum::<u64>()
            > LARGEST_SECTION as u64
        {
            return Err(Error::TooLarge);
        }
        module.data.iter().for_each(|(id, data)| image.add_data(id, data));
        Ok(image)
    }

    pub(crate) fn empty(target: Target) -> Self {
        Self {
            target,
            symbols: PrimaryMap::new(),
            routines: Vec::new(),
            relocations: Vec::new(),
            main: None,
            files: Vec::new(),
            contents: Default::default(),
            sizes: [0; 4],
            functions: PrimaryMap::new(),
            globals: PrimaryMap::new(),
            data: PrimaryMap::new(),
            imports: FxHashMap::default(),
            constants: FxHashMap::default(),
            requests: Vec::new(),
        }
    }

    fn add_data(&mut self, id: DataId, data: &nytrix_nyir::Data) {
        let section = if data.bytes.is_empty() { Section::Zeros } else { Section::Data };
        // The runtime reads whole words, so data ends on one.
        let extent = self.append(section, &data.bytes, data.size.next_multiple_of(8) as usize, 16);
        let symbol = self.declare(format!("data.{}", id.index()).into(), Some(extent));
        self.data.push(symbol);
        if let Some(function) = data.code {
            let (offset, symbol) = (extent.offset + HEADER_BYTES as usize, self.function(function));
            let (field, route) = (Field::Absolute64, Route::Direct);
            self.relocations
                .push((section, Relocation { offset, field, route, symbol, addend: 0 }));
        }
    }

    fn declare(&mut self, name: SmolStr, extent: Option<Extent>) -> Symbol {
        self.symbols.push(SymbolData { name, extent, is_public: false })
    }

    /// Zeros follow `bytes`, up to `size`.
    fn append(&mut self, section: Section, bytes: &[u8], size: usize, alignment: usize) -> Extent {
        let offset = self.size(section).next_multiple_of(alignment);
        self.sizes[section as usize] = offset + size;
        if section != Section::Zeros {
            // Between functions lie instructions that trap.
            let is_x86_text = section == Section::Text && self.target.arch() == Arch::X86_64;
            let contents = &mut self.contents[section as usize].0;
            contents.resize(offset, if is_x86_text { 0xcc } else { 0 });
            contents.extend(bytes);
            contents.resize(offset + size, 0);
        }
        Extent { section, offset, size }
    }

    pub(crate) fn contents(&self, section: Section) -> &[u8] {
        &self.contents[section as usize].0
    }

    pub(crate) fn size(&self, section: Section) -> usize {
        self.sizes[section as usize]
    }

    pub(crate) fn function(&self, id: FuncId) -> Symbol {
        self.functions[id]
    }

    pub(crate) fn global(&self, id: GlobalId) -> Symbol {
        self.globals[id]
    }

    pub(crate) fn data(&self, id: DataId) -> Symbol {
        self.data[id]
    }

    pub(crate) fn request(&mut self, request: Request) -> Symbol {
        let symbol = match request {
            Request::Import(ref name) => self.import(name),
            Request::Constant(bits) => self.constant(bits),
            Request::Table(entries) => self.table(entries),
        };
        self.requests.push((request, symbol));
        symbol
    }

    fn import(&mut self, name: &str) -> Symbol {
        let import = SymbolData { name: name.into(), extent: None, is_public: true };
        *self.imports.entry(name.into()).or_insert_with(|| self.symbols.push(import))
    }

    /// Read-only, and aligned for any vector instruction.
    fn constant(&mut self, bits: u128) -> Symbol {
        if let Some(&symbol) = self.constants.get(&bits) {
            return symbol;
        }
        let extent = self.append(Section::Constants, &bits.to_le_bytes(), 16, 16);
        let symbol = self.declare(format!("constant.{bits:x}").into(), Some(extent));
        self.constants.insert(bits, symbol);
        symbol
    }

    fn table(&mut self, entries: usize) -> Symbol {
        let extent = self.append(Section::Constants, &[], entries * 4, 4);
        self.declare(format!("table.{}", self.symbols.len()).into(), Some(extent))
    }

    pub(crate) fn place(&mut self, function: FuncId, encoded: Encoded) {
        for (table, offsets) in encoded.tables {
            self.fill_table(table, offsets.into_iter());
        }
        self.define(self.function(function), encoded.code, encoded.alignment);
    }

    fn fill_table(&mut self, table: Symbol, offsets: impl Iterator<Item = usize>) {
        let start = self.symbols[table].extent.map_or(0, |extent| extent.offset);
        let (entries, _) = self.contents[Section::Constants as usize].0[start..].as_chunks_mut();
        offsets.zip(entries).for_each(|(offset, entry)| *entry = (offset as u32).to_le_bytes());
    }

    pub(crate) fn define(&mut self, symbol: Symbol, mut code: Code, alignment: usize) {
        let bytes = std::mem::take(&mut code.bytes);
        let extent = self.append(Section::Text, &bytes, bytes.len(), alignment);
        self.symbols[symbol].extent = Some(extent);
        self.routines.push(Routine { symbol, extent, code });
    }

    /// Gives the functions that C calls their C names, and joins the calls within the text.
    pub(crate) fn finish(&mut self, module: &Module) -> Result<(), Error> {
        if self.sizes.iter().any(|&size| size > LARGEST_SECTION) {
            return Err(Error::TooLarge);
        }
        self.main = module.has_main().then(|| self.publish("main", module.entry));
        for (name, function) in &module.exports {
            self.publish(name, *function);
        }
        let text = &mut self.contents[Section::Text as usize].0;
        for routine in &self.routines {
            for relocation in &routine.code.relocations {
                let offset = routine.extent.offset + relocation.offset;
                match self.symbols[relocation.symbol].extent {
                    Some(callee) if relocation.route == Route::Call => {
                        let target = callee.offset as i64 + relocation.addend;
                        let filled =
                            relocation.field.fill(&mut text[offset..], offset as i64, target);
                        filled.ok_or(Error::TooLarge)?;
                    }
                    _ => {
                        self.relocations.push((Section::Text, Relocation { offset, ..*relocation }))
                    }
                }
            }
        }
        Ok(())
    }

    fn publish(&mut self, name: &str, function: FuncId) -> Symbol {
        let extent = self.symbols[self.function(function)].extent;
        self.symbols.push(SymbolData { name: name.into(), extent, is_public: true })
    }
}
