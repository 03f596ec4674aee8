#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| flipjudge::fuzz_targets::statement(bytes));
