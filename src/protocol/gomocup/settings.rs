//! What `INFO` sets.

use std::collections::BTreeMap;
use std::mem;

use anyhow::{Result, bail};

use super::time_control::TimeControl;
use crate::engine::{Engine, Resources, Variant};
use crate::game::Rule;
use crate::protocol::flavour::Flavour;
use crate::protocol::host::Storage;
use crate::protocol::options;
use crate::protocol::yixin::Database;
use crate::text::quoted;
use crate::text::words::{count, integer, whole};

/// The keys' values, which outlive `START`.
pub struct Settings {
    pub time_control: TimeControl,
    pub pondering: bool,
    /// The value of `show_detail`.
    pub detail: usize,
    pub database: Database,
    flavour: Flavour,
    resources: Resources,
    /// The variant asked for. It may be invalid until more keys or another `START` have come.
    wanted: Variant,
    /// The last variant that was valid.
    accepted: Variant,
    /// What is wrong with the latest `rule` and `k`.
    errors: BTreeMap<&'static str, String>,
}

impl Settings {
    pub fn new(engine: &Engine, flavour: Flavour, storage: Storage) -> Self {
        let variant = engine.game().map(|game| Variant::of(game.rules())).unwrap_or_default();
        Self {
            time_control: TimeControl::default(),
            pondering: false,
            detail: 0,
            database: Database::new(engine, storage),
            flavour,
            resources: engine.resources(),
            wanted: variant,
            accepted: variant,
            errors: BTreeMap::new(),
        }
    }

    /// Cannot fail, as nobody reads a reply to `INFO`.
    pub fn set(&mut self, key: &str, value: &str, engine: &mut Engine) {
        match (key, whole(integer, value)) {
            ("level" | "seed", _) => _ = options::set(engine, key, value),
            ("rule", number) => {
                let rule = number.and_then(|mask| self.rule(mask));
                self.wanted.rule = rule.unwrap_or(self.wanted.rule);
                let numbers = match self.flavour {
                    Flavour::Gomocup => "0, 1, 4, 5, 8 or 9",
                    Flavour::Yixin => "0, 1, 2, 4, 8 or 9",
                };
                self.record_error("rule", value, rule.is_some(), numbers);
                _ = self.apply_variant(engine);
            }
            ("k", number) => {
                self.wanted.k = number.map(count).or(self.wanted.k);
                self.record_error("k", value, number.is_some(), "a number");
                _ = self.apply_variant(engine);
            }
            (_, Some(number)) => self.set_number(key, number, engine),
            (_, None) => {}
        }
    }

    /// Starts a game on a board of this size.
    pub fn start(&mut self, rows: usize, cols: usize, engine: &mut Engine) -> Result<()> {
        engine.new_game(Variant::default().on(rows, cols)?);
        self.time_control.start_game();
        _ = self.apply_variant(engine);
        Ok(())
    }

    /// Reports an unusable `rule` or `k`, once, and goes back to what was usable.
    pub fn check(&mut self, engine: &mut Engine) -> Result<()> {
        engine.game()?;
        let errors = mem::take(&mut self.errors);
        let applied = self.apply_variant(engine);
        if applied.is_err() {
            self.wanted = self.accepted;
            if self.apply_variant(engine).is_err() {
                self.wanted.k = None;
                self.apply_variant(engine)?;
            }
        }
        match errors.into_values().next() {
            Some(error) => bail!(error),
            None => applied,
        }
    }

    /// Grows the transposition table if moves now have more time than ever before.
    pub fn fit_table_to_time(&mut self, engine: &mut Engine) {
        if self.time_control.move_time() > self.resources.move_time {
            self.resources.move_time = self.time_control.move_time();
            engine.set_resources(self.resources);
        }
    }

    fn set_number(&mut self, key: &str, number: i128, engine: &mut Engine) {
        let before = self.resources;
        match key {
            "max_memory" => self.resources.memory = Some(count(number)).filter(|&bytes| bytes > 0),
            "hash_size" => self.resources.hash = Some(count(number) / 1024),
            "thread_num" => self.resources.threads = count(number),
            "usedatabase" => self.database.switch(number > 0, engine),
            "database_readonly" => self.database.protect(number > 0, engine),
            "pondering" => self.pondering = number > 0,
            "show_detail" => self.detail = count(number),
            _ => self.time_control.set(key, number),
        }
        if self.resources != before {
            engine.set_resources(self.resources);
        }
    }

    fn rule(&self, mask: i128) -> Option<Rule> {
        match mask {
            2 if self.flavour == Flavour::Yixin => Some(Rule::Renju),
            // Some managers add the bit for "exactly five" to renju's. To Yixin-Board, 5 is
            // freestyle with a swap.
            5 if self.flavour == Flavour::Gomocup => Some(Rule::Renju),
            _ => Rule::from_gomocup_number(mask),
        }
    }

    fn record_error(&mut self, key: &'static str, value: &str, is_usable: bool, expected: &str) {
        if is_usable {
            self.errors.remove(key);
        } else {
            let error = format!("{key} must be {expected}, not {}", quoted(value.trim()));
            self.errors.insert(key, error);
        }
    }

    fn apply_variant(&mut self, engine: &mut Engine) -> Result<()> {
        engine.set_variant(self.wanted)?;
        self.accepted = self.wanted;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_takes_no_more_of_max_memory_than_the_time_warrants() {
        let mut engine = Engine::new();
        let mut settings = Settings::new(&engine, Flavour::Gomocup, Storage::Disk);
        let mut hash_after = |keys: &[(&str, &str)]| {
            keys.iter().for_each(|(key, value)| settings.set(key, value, &mut engine));
            settings.fit_table_to_time(&mut engine);
            engine.hash()
        };
        let blitz =
            [("max_memory", "367001600"), ("timeout_turn", "30000"), ("timeout_match", "5000")];
        assert_eq!(hash_after(&blitz), 32);
        assert_eq!(hash_after(&[("timeout_match", "32000")]), 100);
        assert_eq!(hash_after(&[("timeout_match", "180000")]), 262);
        assert_eq!(hash_after(&[("timeout_turn", "0")]), 262);
    }
}
