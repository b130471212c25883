//! The score of a match, with its Elo estimate and SPRT.

use std::collections::HashMap;

use super::results::GameResult;
use super::settings::Settings;
use crate::protocol::Style;
use crate::protocol::native::reply::{Field, Reply, Value, bare, field};
use crate::tools::statistics::{Pairs, Sprt};

pub struct Standings {
    names: [String; 2],
    sprt: Option<Sprt>,
    losses: [u64; 2],
    draws: u64,
    forfeits: [u64; 2],
    pairs: Pairs,
    /// The wins of each seat, in a match under an opening rule.
    seat_wins: Option<[u64; 2]>,
    /// The first engine's half points in each pair of which only one game has finished.
    unpaired: HashMap<u64, usize>,
}

impl Standings {
    pub fn new(settings: &Settings, sprt: Option<Sprt>) -> Self {
        let names = settings.engines.each_ref().map(|engine| engine.name.clone());
        Self {
            names,
            sprt,
            losses: [0; 2],
            draws: 0,
            forfeits: [0; 2],
            pairs: Pairs::default(),
            seat_wins: settings.has_opening_rule().then_some([0; 2]),
            unpaired: HashMap::new(),
        }
    }

    pub fn add(&mut self, game: &GameResult) {
        match game.loser() {
            Some(loser) => {
                self.losses[loser] += 1;
                self.forfeits[loser] += u64::from(game.forfeit.is_some());
            }
            None => self.draws += 1,
        }
        if let Some((wins, loser)) = self.seat_wins.as_mut().zip(game.losing_seat()) {
            wins[!loser] += 1;
        }
        let halves = game.loser().map_or(1, |loser| 2 * loser);
        match self.unpaired.remove(&(game.number / 2)) {
            Some(other) => self.pairs.0[halves + other] += 1.0,
            None => self.unpaired.extend([(game.number / 2, halves)]),
        }
    }

    /// Whether the SPRT has reached a decision.
    pub fn is_settled(&self) -> bool {
        self.sprt.is_some_and(|sprt| sprt.log_likelihood_ratio(self.pairs).abs() >= Sprt::BOUND)
    }

    pub fn headline(&self) -> String {
        let ratio =
            self.sprt.map(|sprt| format!(" llr {:.2}", sprt.log_likelihood_ratio(self.pairs)));
        format!(
            "+{} ={} -{} {}{}",
            self.losses[1],
            self.draws,
            self.losses[0],
            self.elo().progress(Style::default()),
            ratio.unwrap_or_default()
        )
    }

    fn elo(&self) -> Field {
        let bound = |key, words: &str, elo: f64| {
            Value::object([field(key, Value::Decimal(elo, 1))])
                .written(format!("{words} {elo:+.1}"))
        };
        field(
            "elo",
            match (self.pairs.elo(), self.pairs.one_sided_elo()) {
                (Some((elo, error)), _) => {
                    let numbers = [
                        field("value", Value::Decimal(elo, 1)),
                        field("error", Value::Decimal(error, 1)),
                    ];
                    Value::object(numbers).written(format!("{elo:+.1} +- {error:.1}"))
                }
                (None, Some(lead)) if self.pairs.0[4] > 0.0 => bound("min", "at least", lead),
                (None, Some(lead)) => bound("max", "at most", -lead),
                (None, None) => Value::object([]).written("unknown"),
            },
        )
    }

    pub fn reply(&self) -> Reply {
        let ([first, second], [losses, wins], draws) = (&self.names, self.losses, self.draws);
        let games = wins + draws + losses;
        let score = (100 * wins + 50 * draws) as f64 / games.max(1) as f64;
        let engines = Value::list([first, second].map(Value::text))
            .written(format!("{first} against {second}"));
        let score = Value::Decimal(score, 1).written(format!("{score:.1}%"));
        Reply::default()
            .with_line([bare("engines", engines)])
            .with_line([
                field("games", games),
                field("wins", wins),
                field("draws", draws),
                field("losses", losses),
                field("score", score),
            ])
            .with("pairs", Value::list(self.pairs.0.map(|count| count as u64)))
            .with_line([self.elo()])
            .with("forfeits", Value::list(self.forfeits))
            .with_some("seat-wins", self.seat_wins.map(Value::list))
            .with_some("sprt", self.sprt.map(|sprt| self.verdict(sprt)))
    }

    fn verdict(&self, sprt: Sprt) -> Value {
        let ratio = sprt.log_likelihood_ratio(self.pairs);
        let verdict = match self.is_settled() {
            true if ratio > 0.0 => "passed",
            true => "failed",
            false => "undecided",
        };
        let [low, high] = [sprt.low, sprt.high].map(|elo| Value::Decimal(elo, 3).written(elo));
        Value::object([
            bare("low", low),
            bare("high", high),
            field("llr", Value::Decimal(ratio, 2)),
            bare("verdict", Value::text(verdict)),
        ])
    }
}
