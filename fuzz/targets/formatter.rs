#![no_main]

mod mutation;

libfuzzer_sys::fuzz_target!(|input: &[u8]| nytrix_fuzz::formatter(input));
