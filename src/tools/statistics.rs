//! Elo and the SPRT from pairs of games.
//!
//! An opening favours one colour, so the two games of a pair are not independent: the error bars and
//! the SPRT use the pentanomial model of whole pairs.

use std::str::FromStr;

use nom::Parser;
use nom::character::complete::{char, space0};
use nom::combinator::all_consuming;
use nom::number::complete::double;
use nom::sequence::separated_pair;

/// A 95% interval of a normal distribution extends this many standard deviations each way.
const Z95: f64 = 1.96;

/// A sequential probability ratio test (SPRT) of whether the first engine's lead is `low` Elo or
/// `high`, with α = β = 5%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub low: f64,
    pub high: f64,
}

impl Sprt {
    /// ln(0.95 / 0.05)
    pub const BOUND: f64 = 2.944;

    pub fn log_likelihood_ratio(self, pairs: Pairs) -> f64 {
        // A prior of half a pair for each outcome keeps the variance above 0 when the first results
        // are all equal.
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
pub struct Pairs(pub [f64; 5]);

impl Pairs {
    pub fn count(self) -> f64 {
        self.0.iter().sum()
    }

    /// The mean and the variance of a pair's score, which is from 0 to 1.
    pub fn mean_and_variance(self) -> (f64, f64) {
        let average = |of: &dyn Fn(f64) -> f64| {
            (0..5).map(|halves| self.0[halves] * of(halves as f64 / 4.0)).sum::<f64>()
                / self.count()
        };
        let mean = average(&|score| score);
        (mean, average(&|score| (score - mean).powi(2)))
    }

    /// The first engine's lead and the half-width of its 95% interval. `None` if the variance is 0.
    pub fn elo(self) -> Option<(f64, f64)> {
        let (mean, variance) = self.mean_and_variance();
        let error = Z95 * (variance / self.count()).sqrt();
        let slope = 400.0 / std::f64::consts::LN_10 / (mean * (1.0 - mean));
        (variance > 0.0).then(|| (400.0 * (mean / (1.0 - mean)).log10(), slope * error))
    }

    /// If one engine won every game, a 95% lower bound on its lead: the Elo at which such a sweep
    /// has a 5% chance. `None` if there are too few pairs to show a lead.
    pub fn one_sided_elo(self) -> Option<f64> {
        let score = 0.05f64.powf(1.0 / self.count());
        let is_sweep = self.count() > 0.0 && [self.0[0], self.0[4]].contains(&self.count());
        (is_sweep && score > 0.5).then(|| 400.0 * (score / (1.0 - score)).log10())
    }
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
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
    fn a_sweep_has_a_one_sided_bound() {
        // 0.741 to the 10th is 0.05.
        for sweep in [[0.0, 0.0, 0.0, 0.0, 10.0], [10.0, 0.0, 0.0, 0.0, 0.0]] {
            assert!((Pairs(sweep).one_sided_elo().unwrap() - 182.7).abs() < 0.1);
        }
        // In this model, equal engines sweep four pairs more than 5% of the time.
        assert_eq!(Pairs([4.0, 0.0, 0.0, 0.0, 0.0]).one_sided_elo(), None);
        assert!(Pairs([0.0, 0.0, 0.0, 0.0, 5.0]).one_sided_elo().unwrap() > 0.0);
        assert_eq!(Pairs([0.0, 0.0, 10.0, 0.0, 0.0]).one_sided_elo(), None);
        assert_eq!(Pairs::default().one_sided_elo(), None);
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
