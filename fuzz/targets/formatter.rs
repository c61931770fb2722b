#![no_main]

mod latest;
mod mutation;

libfuzzer_sys::fuzz_target!(|input: &[u8]| nytrix_fuzz::formatter(latest::keep(input)));
