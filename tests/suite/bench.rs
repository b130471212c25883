//! `inarow bench`, whose node counts change whenever the search tree does.

use crate::program::replies;

#[test]
fn bench_searches_the_pinned_trees() {
    let output = replies(&["bench"], "");
    let (pinned, _speed) = output.split_once(" nps ").unwrap();
    assert_eq!(pinned, include_str!("bench.txt").trim_end());
}
