//! `inarow bench`, whose node counts change whenever the search tree does.

use crate::program::replies;

/// With the network of version 1, so that the counts hold whichever network is built in.
#[test]
fn bench_searches_the_pinned_trees() {
    let output = replies(&["bench", "--weights=tests/formats/network-1-built-in.bin"], "");
    let (pinned, _speed) = output.split_once(" nps ").unwrap();
    assert_eq!(pinned, include_str!("bench.txt").trim_end());
}
