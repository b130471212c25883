//! The tests that use the program and the library from outside. They are one binary, which builds
//! faster than many.

mod analysis;
mod any_input;
mod api_0_1;
mod bench;
mod book;
mod book_files;
mod book_safety;
mod certificates;
mod checker;
mod checking;
mod collections;
mod conversation;
mod converting;
mod forced_pass;
mod game_tree;
mod gomoku_proof;
mod library;
mod matches;
mod minimax;
mod opening_rules;
mod outputs;
mod outside_data;
mod perfect_play;
mod playing;
mod program;
mod proof_file;
mod reading;
mod records;
mod referee;
mod relevance_zones;
mod reviewing;
mod round_trips;
mod searching;
mod solving;
mod strategy;
#[cfg(target_os = "linux")]
mod system_limits;
mod training;
mod transcripts;
mod weights;

/// How many random cases a slow test runs: all of them if `INAROW_THOROUGH` is set, as it is in
/// `.ci/run`, and otherwise the first quarter.
fn cases(all: usize) -> usize {
    if std::env::var_os("INAROW_THOROUGH").is_some() { all } else { all.div_ceil(4) }
}
