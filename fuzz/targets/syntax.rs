#![no_main]

mod latest;

libfuzzer_sys::fuzz_target!(|input: &[u8]| nytrix_fuzz::syntax(latest::keep(input)));
