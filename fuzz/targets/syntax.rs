#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| nytrix_fuzz::syntax(input));
