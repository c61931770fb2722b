//! Functions so large that the compiler treats them differently, with every check on.
//! `ny::limits` runs each shape at its full size.

pub mod shapes;

use nytrix::MemoryFiles;

use crate::case::Case;
use crate::mode;
use crate::test::{Test, from_functions};
use shapes::Shape;

/// Its values live in a frame of its own, which a loop, a panic and a recursion must leave whole.
pub const CROWDED: &str = r#"
struct Pair { int number, str text }
fn work(int x, int depth) int {
«   mut text$I = str(x + $P)
   def number$I = x * $I
   def pair$I = Pair(x, text$I)
   def share$I = f64(x) / $I
»   mut total = 0
   for round in range(2) {
      def first = text1
      text1 = text2
      text2 = first
      try { if depth > 0 { work(x + round + 7, depth - 1) } } catch error { total += error.len }
   }
   if x == 8 { panic("four") }
«   if text$I == str(number$I) && text$I == pair$I.text && share$I * $I > 0.5 { total += 1 }
»   total
}
print(work(argc(), 1) - 4)
"#;

/// More edges lead to the end of the `case`, to the handler and back to the loop than a block keeps.
pub const MERGING: &str = r#"
fn work(int x) int {
   mut total = 0
   mut at = 0
   while at < $N {
      at += 1
      try {
         def step = case at { «$I -> at % 3 == x ? [][$I] : 1
         » _ -> 0 }
«         if at == $I && at % 2 == x { total += step continue }
»         total += step
      } catch error { total += 1 }
   }
   total
}
print(work(argc()))
"#;

pub fn tests() -> Vec<Test> {
    let mut tests = from_functions![a_crowded_function_grows_in_proportion];
    tests.extend(in_modes("crowded", 200, CROWDED));
    tests.extend(in_modes("merging", 300, MERGING));
    tests
}

fn case(size: usize, template: &'static str) -> Case {
    let shape = Shape { name: "", size, is_fixed: false, template };
    let mut case = Case::in_memory(&shape.files()[0].1, MemoryFiles::new());
    case.output = Some(format!("{size}\n").into());
    case
}

fn in_modes(name: &str, size: usize, template: &'static str) -> Vec<Test> {
    case(size, template).run_tests(&format!("big_input::{name}"), &[mode::O0, mode::GC_STRESS])
}

fn a_crowded_function_grows_in_proportion() {
    let bytes = |size| case(size, CROWDED).compile(mode::O0).unwrap().bytes().len();
    let (small, large) = (bytes(200), bytes(800));
    assert!(large < small * 5, "{small} bytes became {large}");
}
