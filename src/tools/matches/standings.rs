//! The score of a match, and what it says about the engines.
//!
//! An opening favours one colour, so the two games of a pair are not independent: the error bars
//! and the SPRT use the pentanomial model of whole pairs.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::character::complete::{char, space0};
use nom::combinator::all_consuming;
use nom::number::complete::double;
use nom::sequence::separated_pair;

use super::results::GameResult;
use super::settings::Settings;
use crate::text;

/// Standard deviations that hold 95% of a normal distribution.
const Z95: f64 = 1.96;

/// A sequential probability ratio test (SPRT) of whether the first engine's lead is `low` Elo or
/// `high`, with α = β = 5%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    low: f64,
    high: f64,
}

impl Sprt {
    /// ln(0.95 / 0.05)
    const BOUND: f64 = 2.944;

    fn log_likelihood_ratio(self, pairs: Pairs) -> f64 {
        // A prior of half a pair for each result keeps the variance of a few equal results from
        // being 0.
        let (mean, variance) = Pairs(pairs.0.map(|count| count + 0.5)).mean_and_variance();
        let (low, high) = (expected_score(self.low), expected_score(self.high));
        pairs.count() * (high - low) * (2.0 * mean - low - high) / (2.0 * variance)
    }
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed: nom::IResult<_, _> =
            all_consuming(separated_pair(double, (char(','), space0), double)).parse(text.trim());
        match parsed {
            Ok((_, (low, high))) if -1000.0 <= low && low < high && high <= 1000.0 => {
                Ok(Self { low, high })
            }
            _ => Err(
                "expected two Elo differences from -1000 to 1000, the lower first, such as 0,15",
            ),
        }
    }
}

/// Pentanomial counts: how many pairs gave the first engine 0, 1/2, 1, 3/2 and 2 points.
#[derive(Clone, Copy, Default)]
struct Pairs([f64; 5]);

impl Pairs {
    fn count(self) -> f64 {
        self.0.iter().sum()
    }

    /// The mean and the variance of a pair's score, which is from 0 to 1.
    fn mean_and_variance(self) -> (f64, f64) {
        let average = |of: &dyn Fn(f64) -> f64| {
            (0..5).map(|halves| self.0[halves] * of(halves as f64 / 4.0)).sum::<f64>()
                / self.count()
        };
        let mean = average(&|score| score);
        (mean, average(&|score| (score - mean).powi(2)))
    }

    /// The first engine's lead and half the width of its 95% interval, if the pairs can tell.
    fn elo(self) -> Option<(f64, f64)> {
        let (mean, variance) = self.mean_and_variance();
        let error = Z95 * (variance / self.count()).sqrt();
        let slope = 400.0 / std::f64::consts::LN_10 / (mean * (1.0 - mean));
        (variance > 0.0).then(|| (400.0 * (mean / (1.0 - mean)).log10(), slope * error))
    }
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

pub struct Standings {
    names: [String; 2],
    sprt: Option<Sprt>,
    losses: [u64; 2],
    draws: u64,
    forfeits: [u64; 2],
    pairs: Pairs,
    /// The first engine's half points in each pair that lacks its other game.
    unpaired: HashMap<u64, usize>,
}

impl Standings {
    pub fn new(settings: &Settings, sprt: Option<Sprt>) -> Self {
        let names = settings.engines.each_ref().map(|engine| text::escaped(&engine.name));
        Self {
            names,
            sprt,
            losses: [0; 2],
            draws: 0,
            forfeits: [0; 2],
            pairs: Pairs::default(),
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
        let halves = game.loser().map_or(1, |loser| 2 * loser);
        match self.unpaired.remove(&(game.number / 2)) {
            Some(other) => self.pairs.0[halves + other] += 1.0,
            None => self.unpaired.extend([(game.number / 2, halves)]),
        }
    }

    /// Whether the SPRT has its answer.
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
            self.elo(),
            ratio.unwrap_or_default()
        )
    }

    fn elo(&self) -> String {
        self.pairs
            .elo()
            .map_or("elo unknown".to_owned(), |(elo, error)| format!("elo {elo:+.1} +- {error:.1}"))
    }
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([first, second], [losses, wins], draws) = (&self.names, self.losses, self.draws);
        let games = wins + draws + losses;
        let score = (100 * wins + 50 * draws) as f64 / games.max(1) as f64;
        writeln!(f, "{first} against {second}")?;
        writeln!(f, "games {games} wins {wins} draws {draws} losses {losses} score {score:.1}%")?;
        writeln!(f, "pairs {}", self.pairs.0.map(|count| count.to_string()).join(" "))?;
        writeln!(f, "{}", self.elo())?;
        writeln!(f, "forfeits {} {}", self.forfeits[0], self.forfeits[1])?;
        if let Some(sprt) = self.sprt {
            let ratio = sprt.log_likelihood_ratio(self.pairs);
            let verdict = match self.is_settled() {
                true if ratio > 0.0 => "passed",
                true => "failed",
                false => "undecided",
            };
            writeln!(f, "sprt {} {} llr {ratio:.2} {verdict}", sprt.low, sprt.high)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn elo_and_its_error_come_from_the_pairs() {
        // A mean of 0.6 and a variance of 0.09: the error is 1.96 * 0.03 * 400 / ln 10 / 0.24.
        let (elo, error) = Pairs([10.0, 0.0, 60.0, 0.0, 30.0]).elo().unwrap();
        assert!((elo - 70.44).abs() < 0.01 && (error - 42.56).abs() < 0.01, "{elo} {error}");
        assert_eq!(Pairs([0.0, 0.0, 0.0, 0.0, 9.0]).elo(), None);
        assert_eq!(Pairs::default().elo(), None);
    }

    #[test]
    fn the_sprt_is_seldom_wrong() {
        let sprt = Sprt { low: 0.0, high: 40.0 };
        let mut rng = crate::engine::Rng::for_job(0, 0);
        for (elo, should_pass) in [(sprt.low, false), (sprt.high, true)] {
            let mut passes = || {
                let mut pairs = Pairs::default();
                while sprt.log_likelihood_ratio(pairs).abs() < Sprt::BOUND {
                    let wins = (0..2)
                        .filter(|_| (rng.below(1000) as f64) < 1000.0 * expected_score(elo))
                        .count();
                    pairs.0[2 * wins] += 1.0;
                }
                sprt.log_likelihood_ratio(pairs) > 0.0
            };
            let wrong = (0..1000).filter(|_| passes() != should_pass).count();
            assert!((20..70).contains(&wrong), "{wrong} wrong of 1000 at {elo} Elo");
        }
    }
}
