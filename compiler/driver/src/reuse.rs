//! What a build takes over from earlier ones, and what it leaves for later ones.

// Only `ny`'s cache starts such a build.
#![cfg_attr(not(feature = "cache"), allow(dead_code))]

use nytrix_base::cache::{Digest, Memo, digest};
use nytrix_nyir::Module;
use nytrix_sema::reuse::{Fetch, UnitWork};

/// With fewer instructions, a program is optimized and emitted faster than its work is saved.
const WORTH_A_MEMO: usize = 4000;

pub(crate) struct Reuse<'a> {
    pub fetch: Fetch<'a>,
    pub units: Vec<UnitWork>,
    /// The work after linking. It is that of one program, since every function may take part in it.
    pub memo: Option<Memo>,
    pub address_of_memo: Digest,
}

impl<'a> Reuse<'a> {
    pub fn new(entry: &str, fetch: Fetch<'a>) -> Self {
        let address_of_memo = digest(&[b"functions", entry.as_bytes()]);
        Self { fetch, units: Vec::new(), memo: None, address_of_memo }
    }

    pub fn open_memo(&mut self, linked: &Module) {
        if linked.functions.values().map(|function| function.size()).sum::<usize>() >= WORTH_A_MEMO
        {
            self.memo = Some(Memo::new((self.fetch)(&self.address_of_memo).unwrap_or_default()));
        }
    }
}
