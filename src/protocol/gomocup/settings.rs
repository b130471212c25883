//! What `INFO` sets.

use std::collections::BTreeMap;
use std::mem;

use anyhow::{Result, bail};

use super::budget::Budget;
use crate::engine::{Engine, Resources, Variant};
use crate::game::Rule;
use crate::protocol::axes::Axes;
use crate::protocol::options::{self, count};
use crate::protocol::words::{integer, quoted, whole};

/// The keys' values, which outlive `START`.
pub struct Settings {
    pub budget: Budget,
    pub pondering: bool,
    /// The value of `show_detail`.
    pub detail: usize,
    axes: Axes,
    resources: Resources,
    /// It may not fit the board, or itself, until more keys or another `START` have come.
    wanted: Variant,
    /// The last one that did fit.
    accepted: Variant,
    /// What is wrong with the latest `rule` and `k`.
    complaints: BTreeMap<&'static str, String>,
}

impl Settings {
    pub fn new(engine: &Engine, axes: Axes) -> Self {
        let variant = engine.game().map(|game| Variant::of(game.rules())).unwrap_or_default();
        Self {
            budget: Budget::default(),
            pondering: false,
            detail: 0,
            axes,
            resources: Resources { threads: engine.threads(), hash: engine.hash(), memory: None },
            wanted: variant,
            accepted: variant,
            complaints: BTreeMap::new(),
        }
    }

    /// Cannot fail, as nobody reads a reply to `INFO`.
    pub fn set(&mut self, key: &str, value: &str, engine: &mut Engine) {
        match (key, whole(integer, value)) {
            ("level" | "seed", _) => _ = options::set(engine, key, value),
            ("rule", number) => {
                let rule = number.and_then(|mask| self.rule(mask));
                self.wanted.rule = rule.unwrap_or(self.wanted.rule);
                self.note("rule", value, rule.is_some(), "0, 1, 4, 8 or 9");
                _ = self.apply_variant(engine);
            }
            ("k", number) => {
                self.wanted.k = number.map(count).or(self.wanted.k);
                self.note("k", value, number.is_some(), "a number");
                _ = self.apply_variant(engine);
            }
            (_, Some(number)) => self.set_number(key, number, engine),
            (_, None) => {}
        }
    }

    /// Starts a game on a board of this size.
    pub fn start(&mut self, rows: usize, cols: usize, engine: &mut Engine) -> Result<()> {
        engine.new_game(Variant::default().on(rows, cols)?);
        self.budget.start_game();
        _ = self.apply_variant(engine);
        Ok(())
    }

    /// Reports an unusable `rule` or `k`, once, and goes back to what was usable.
    pub fn check(&mut self, engine: &mut Engine) -> Result<()> {
        engine.game()?;
        let complaints = mem::take(&mut self.complaints);
        let applied = self.apply_variant(engine);
        if applied.is_err() {
            self.wanted = self.accepted;
            if self.apply_variant(engine).is_err() {
                self.wanted.k = None;
                self.apply_variant(engine)?;
            }
        }
        match complaints.into_values().next() {
            Some(complaint) => bail!(complaint),
            None => applied,
        }
    }

    fn set_number(&mut self, key: &str, number: i128, engine: &mut Engine) {
        let before = self.resources;
        match key {
            "max_memory" => self.resources.memory = Some(count(number)).filter(|&bytes| bytes > 0),
            "hash_size" => self.resources.hash = count(number) / 1024,
            "thread_num" => self.resources.threads = count(number),
            "pondering" => self.pondering = number > 0,
            "show_detail" => self.detail = count(number),
            _ => self.budget.set(key, number),
        }
        if self.resources != before {
            engine.allot(self.resources);
        }
    }

    fn rule(&self, mask: i128) -> Option<Rule> {
        match mask {
            0 => Some(Rule::Freestyle),
            1 => Some(Rule::Standard),
            2 if self.axes == Axes::RowFirst => Some(Rule::Renju),
            4 | 5 => Some(Rule::Renju),
            8 => Some(Rule::Caro),
            9 => Some(Rule::CaroExact),
            _ => None,
        }
    }

    fn note(&mut self, key: &'static str, value: &str, is_usable: bool, expected: &str) {
        if is_usable {
            self.complaints.remove(key);
        } else {
            let complaint = format!("{key} must be {expected}, not {}", quoted(value.trim()));
            self.complaints.insert(key, complaint);
        }
    }

    fn apply_variant(&mut self, engine: &mut Engine) -> Result<()> {
        engine.set_variant(self.wanted)?;
        self.accepted = self.wanted;
        Ok(())
    }
}
