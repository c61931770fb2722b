//! The numbered nodes at the end of the text, and what they tell LLVM's optimizer.

use nytrix_nyir::Alias;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Metadata {
    numbers: FxHashMap<String, usize>,
    pub definitions: Vec<String>,
}

impl Metadata {
    /// The name of the node that has this text.
    pub fn node(&mut self, text: String) -> String {
        let next = self.numbers.len();
        let number = self.numbers.entry(text).or_insert_with_key(|text| {
            self.definitions.push(format!("!{next} = {text}"));
            next
        });
        format!("!{number}")
    }

    /// The tag of an access. Raw memory covers every other class, as `char` does in C. NYIR's passes
    /// assume more, but they are over before the allocator, which writes headers raw, is inlined.
    pub fn alias_tag(&mut self, alias: Alias) -> String {
        let raw = self.top_class("raw");
        let class = match alias {
            Alias::RAW => raw,
            // An emptied list takes numbers where it had values, and LLVM may move a load down.
            Alias::VALUES | Alias::NUMBERS => self.class("item", &raw),
            _ => self.class(&format!("field {}", alias.index()), &raw),
        };
        self.tag(&class)
    }

    /// A global's address is never taken, so no access to memory overlaps it.
    pub fn global_tag(&mut self) -> String {
        let class = self.top_class("global");
        self.tag(&class)
    }

    fn top_class(&mut self, name: &str) -> String {
        let root = self.node("!{!\"Nytrix\"}".to_owned());
        self.class(name, &root)
    }

    fn class(&mut self, name: &str, parent: &str) -> String {
        self.node(format!("!{{!\"{name}\", {parent}, i64 0}}"))
    }

    fn tag(&mut self, class: &str) -> String {
        self.node(format!("!{{{class}, {class}, i64 0}}"))
    }

    /// The odds of a branch of which one side is cold, as C's `__builtin_expect` has them.
    pub fn branch_weights(&mut self, is_cold: [bool; 2]) -> String {
        let [yes, no] = is_cold.map(|is_cold| if is_cold { 1 } else { 2000 });
        self.node(format!("!{{!\"branch_weights\", i32 {yes}, i32 {no}}}"))
    }
}
