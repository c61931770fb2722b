//! Recalls the machine code that the last build made of a function. That depends only on the
//! function, and on how each of its callees is called.

use cranelift_entity::EntityRef;
use nytrix_base::cache::{Digest, Memo, append, decode, digest, encode};
use nytrix_nyir::portable::{self, Reference, References};
use nytrix_nyir::{FuncId, Function, Module};
use rustc_hash::FxHashMap;

use crate::emit::Encoded;
use crate::image::{Image, Request, Symbol};

/// The place of one function in a memo.
pub struct Entry<'a> {
    memo: &'a Memo,
    key: Digest,
    /// Kept code names a symbol by its position here, or after these by that of its request.
    symbols: Vec<Symbol>,
}

impl<'a> Entry<'a> {
    pub fn new(memo: &'a Memo, module: &Module, id: FuncId, image: &Image) -> Self {
        let mut references = References::default();
        let mut input = portable::encode(&module.functions[id], &mut references);
        let mut symbols = vec![image.function(id)];
        for reference in references.list {
            symbols.push(match reference {
                Reference::Function(callee) => {
                    let Function { hints, convention, import, .. } = &module.functions[callee];
                    append(&mut input, &(callee == id, hints, convention, import));
                    image.function(callee)
                }
                Reference::Global(global) => image.global(global),
                Reference::Data(data) => image.data(data),
            });
        }
        Self { memo, key: digest(&[b"code", &input]), symbols }
    }

    /// Asks of the image what selecting the instructions would have.
    pub fn recall(&self, image: &mut Image) -> Option<Encoded> {
        let (requests, mut encoded): (Vec<Request>, Encoded) =
            decode(self.memo.recall(&self.key)?)?;
        let mut symbols = self.symbols.clone();
        symbols.extend(requests.into_iter().map(|request| image.request(request)));
        for symbol in symbols_in(&mut encoded) {
            *symbol = *symbols.get(symbol.index())?;
        }
        Some(encoded)
    }

    pub fn remember(mut self, requests: Vec<(Request, Symbol)>, encoded: &Encoded) {
        let (requests, answers): (Vec<_>, Vec<_>) = requests.into_iter().unzip();
        self.symbols.extend(answers);
        let positions: FxHashMap<Symbol, usize> = self.symbols.into_iter().zip(0..).collect();
        let mut encoded = encoded.clone();
        for symbol in symbols_in(&mut encoded) {
            let Some(&position) = positions.get(symbol) else { return };
            *symbol = Symbol::new(position);
        }
        self.memo.remember(self.key, encode(&(requests, encoded)));
    }
}

fn symbols_in(encoded: &mut Encoded) -> impl Iterator<Item = &mut Symbol> {
    let referred = encoded.code.relocations.iter_mut().map(|relocation| &mut relocation.symbol);
    referred.chain(encoded.tables.iter_mut().map(|(table, _)| table))
}
