//! The score of a match, and what it says about the engines.

use std::collections::HashMap;
use std::fmt;

use super::results::GameResult;
use super::settings::Settings;
use crate::text;
use crate::tools::statistics::{Pairs, Sprt};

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
