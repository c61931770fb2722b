//! A host that knows only `docs/wasm-interface.md` can call a module and be called by it.

use nytrix::MemoryFiles;
use nytrix_host_imports::SECTION;
use serde_json::{Value, json};
use wasmparser::{Parser, Payload};
use wasmtime::{
    AsContextMut, Caller, Engine, Instance, Linker, Module, Store, WasmParams, WasmResults,
};

use crate::case::Case;
use crate::mode::{self, Mode};
use crate::test::{Test, from_functions};

pub fn tests() -> Vec<Test> {
    from_functions![values_and_errors_cross_both_ways, the_section_describes_the_interface]
}

const SOURCE: &str = r#"module pricing(total, quote)
extern "host" { fn rate(str currency) f64 }
struct Quote { str currency, int number }
mut int quotes = 100
fn total(list<f64> prices, str currency) f64 { sum(prices) * rate(currency) }
fn quote(str currency, bool counts) Quote {
   if counts { quotes += 1 }
   Quote(currency, quotes)
}"#;

fn words(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[9, text.len() as u64]), text.as_bytes()].concat()
}

fn compile(mode: Mode) -> Vec<u8> {
    let program = Case::in_memory(SOURCE, MemoryFiles::new()).compile(mode);
    program.unwrap_or_else(|problem| panic!("{problem}")).bytes().to_vec()
}

fn description(wasm: &[u8]) -> Value {
    let json = Parser::new(0).parse_all(wasm).find_map(|payload| match payload.unwrap() {
        Payload::CustomSection(section) if section.name() == SECTION => Some(section.data()),
        _ => None,
    });
    serde_json::from_slice(json.unwrap()).unwrap()
}

/// The module, from outside it or from within a host function.
struct Guest<S>(S);

impl<S: AsContextMut<Data = Option<Instance>>> Guest<S> {
    fn instance(&self) -> Instance {
        self.0.as_context().data().unwrap()
    }

    fn call<P: WasmParams, R: WasmResults>(&mut self, name: &str, arguments: P) -> R {
        let function = self.instance().get_typed_func(&mut self.0, name).unwrap();
        function.call(&mut self.0, arguments).unwrap()
    }

    fn give(&mut self, encoding: &[u8]) -> u32 {
        let block: u32 = self.call("nytrix:allocate", encoding.len() as i64);
        let memory = self.instance().get_memory(&mut self.0, "memory").unwrap();
        memory.write(&mut self.0, block as usize, encoding).unwrap();
        block
    }

    /// The first `size` bytes of a block, which is freed.
    fn take(&mut self, block: u32, size: usize) -> Vec<u8> {
        let mut bytes = vec![0; size];
        let memory = self.instance().get_memory(&mut self.0, "memory").unwrap();
        memory.read(&self.0, block as usize, &mut bytes).unwrap();
        self.call::<_, ()>("nytrix:free", block);
        bytes
    }

    /// The result of `total`, and the error block.
    fn total(&mut self, currency: &str) -> (f64, u32) {
        let prices = self.give(&words(&[11, 2, 2, 1.5_f64.to_bits(), 2, 2.5_f64.to_bits()]));
        let currency = self.give(&string(currency));
        (self.call("export:total", (prices, currency)), self.call("nytrix:take_error", ()))
    }
}

fn rate(caller: Caller<'_, Option<Instance>>, currency: u32) -> f64 {
    let mut guest = Guest(caller);
    if guest.take(currency, string("EUR").len()) == string("EUR") {
        return 0.5;
    }
    let error = guest.give(&string("no such currency"));
    guest.call::<_, ()>("nytrix:throw", error);
    0.0
}

fn instantiate(wasm: &[u8]) -> Guest<Store<Option<Instance>>> {
    let engine = Engine::default();
    let module = Module::from_binary(&engine, wasm).unwrap();
    let mut linker = Linker::new(&engine);
    linker.func_wrap("host", "rate", rate).unwrap();
    linker.define_unknown_imports_as_traps(&module).unwrap();
    let mut store = Store::new(&engine, None);
    *store.data_mut() = Some(linker.instantiate(&mut store, &module).unwrap());
    Guest(store)
}

fn values_and_errors_cross_both_ways() {
    for mode in [mode::O0, mode::O2, mode::GC_STRESS] {
        let wasm = compile(mode);
        let mut guest = instantiate(&wasm);
        assert_eq!(guest.call::<_, i32>("main", ()), 0);
        assert_eq!(guest.total("EUR"), (2.0, 0));

        let (_, error) = guest.total("XXX");
        let place = [string("main.ny"), words(&[1, 5, 1, 62])].concat();
        let report = [words(&[7, 4]), string("no such currency"), place].concat();
        assert_eq!(guest.take(error, report.len()), report);
        assert_eq!(guest.total("EUR"), (2.0, 0), "the module outlives a panic");

        let records = description(&wasm)["records"].take();
        let record = records.as_array().unwrap().iter().find(|it| it["type"] == "Quote");
        let kind = record.unwrap()["kind"].as_u64().unwrap();
        let currency = guest.give(&string("é"));
        let block = guest.call("export:quote", (currency, 1));
        let quote = [words(&[kind, 2]), string("é"), words(&[1, 101])].concat();
        assert_eq!(guest.take(block, quote.len()), quote);
    }
}

fn the_section_describes_the_interface() {
    let found = description(&compile(mode::O2));
    let currency = json!({ "name": "currency", "type": "str" });
    let prices = json!({ "name": "prices", "type": { "name": "list", "arguments": ["f64"] } });
    let total = json!({ "name": "total", "parameters": [prices, currency], "result": "f64" });
    assert_eq!(found["functions"][0], total);
    assert_eq!(
        found["host"],
        json!([{ "name": "rate", "parameters": [currency], "result": "f64" }])
    );
}
