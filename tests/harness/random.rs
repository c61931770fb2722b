//! Seeded numbers, for tests that write their own input.

use std::env;
use std::ops::Range;

/// Holds `FIRST..END`, for a longer search than every run can afford.
const SEEDS_VARIABLE: &str = "NYTRIX_SEEDS";

pub fn seeds(usual: Range<u64>) -> Range<u64> {
    let parse = |text: String| {
        let (first, end) = text.split_once("..")?;
        Some(first.parse().ok()?..end.parse().ok()?)
    };
    let seeds = env::var(SEEDS_VARIABLE).map_or(Some(usual), parse);
    seeds.unwrap_or_else(|| panic!("{SEEDS_VARIABLE} must be like 0..100"))
}

/// SplitMix64.
#[derive(Default)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) as usize % bound
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
