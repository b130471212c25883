//! `lz-analyze`, which goes on until the next command.

use crate::program::Live;

#[test]
fn reports_come_until_any_input_also_once_the_game_is_decided() {
    for (stones, best) in
        [("play B H8", None), ("play B A1\nplay B B1\nplay B C1\nplay B D1", Some("E1"))]
    {
        let mut live = Live::start(&[]);
        live.send(&format!("rectangular_boardsize 15 9\n{stones}\n7 lz-analyze 1"));
        live.until(|line| line == "=7");
        for line in [(); 3].map(|()| live.line().unwrap()) {
            for (order, candidate) in
                line.strip_prefix("info ").unwrap().split(" info ").enumerate()
            {
                let words = Vec::from_iter(candidate.split(' '));
                let [
                    "move",
                    cell,
                    "visits",
                    visits,
                    "winrate",
                    winrate,
                    "order",
                    rank,
                    "pv",
                    first,
                    ..,
                ] = words[..]
                else {
                    panic!("{line}")
                };
                assert!(
                    visits.parse::<u64>().unwrap() >= 10
                        && winrate.parse::<u32>().unwrap() <= 10_000,
                    "{line}"
                );
                assert!(
                    cell == first
                        && rank == order.to_string()
                        && (order > 0 || best.is_none_or(|best| best == cell)),
                    "{line}"
                );
            }
        }
        live.send("name");
        assert!(
            live.until(|line| line.starts_with('='))
                .ends_with(&[String::new(), "= inarow".to_owned()])
        );
    }
}
