//! The dialects of front ends, tested from outside. Their golden transcripts are in
//! `tests/transcripts`.

mod any_input;
mod choosing;
mod database;
mod faults;
mod gomocup;
mod gtp;
mod logging;
#[allow(dead_code)]
#[path = "../suite/program.rs"]
mod program;
mod speech;
mod traffic;
