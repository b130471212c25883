//! The settings that `INFO` changes, including the time control.

use std::collections::BTreeMap;
use std::mem;
use std::time::Duration;

use anyhow::{Result, bail};

use crate::engine::{Engine, Resources, Variant, setup};
use crate::game::Rule;
use crate::protocol::axes::Flavour;
use crate::protocol::host::Storage;
use crate::protocol::options;
use crate::protocol::yixin::Database;
use crate::search::Limits;
use crate::search::time::{self, milliseconds};
use crate::text::quoted;
use crate::text::words::{count, integer, whole};

/// The values of the `INFO` keys. `START` does not reset them.
pub struct Settings {
    pub time_control: TimeControl,
    pub pondering: bool,
    /// The value of `show_detail`.
    pub detail: usize,
    pub database: Database,
    flavour: Flavour,
    resources: Resources,
    /// The requested variant. It may be invalid until further keys or another `START` arrive.
    wanted: Variant,
    /// The last variant that was valid.
    accepted: Variant,
    /// The errors in the latest `rule` and `k`, to be reported with the next request for a move.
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

    /// Never fails, because managers do not read a reply to `INFO`.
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

    /// Reports an invalid `rule` or `k` once, and falls back to the last valid variant.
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
        engine.set_game(setup::with_variant(engine.game()?, self.wanted)?);
        self.accepted = self.wanted;
        Ok(())
    }
}

/// The `time_left` that stands for no limit.
const UNLIMITED: i128 = i32::MAX as i128;

/// The limits that `INFO` has set.
#[derive(Default)]
pub struct TimeControl {
    turn: Option<Duration>,
    whole_match: Option<Duration>,
    /// The last `time_left`, if any was sent; the inner `None` is no limit.
    left: Option<Option<Duration>>,
    /// The time used since the last `time_left`, which some managers send only once.
    spent: Duration,
    increment: Duration,
    nodes: Option<u64>,
    depth: Option<u32>,
}

impl TimeControl {
    /// Ignores a key that is not a limit.
    pub fn set(&mut self, key: &str, number: i128) {
        let positive = Some(number).filter(|&number| number > 0);
        match key {
            "timeout_turn" => self.turn = Some(milliseconds(number)),
            "timeout_match" => {
                self.whole_match = positive.map(milliseconds);
                self.left = self.left.filter(|_| positive.is_some());
            }
            "time_left" => {
                self.left = Some((number < UNLIMITED).then(|| milliseconds(number)));
                self.spent = Duration::ZERO;
            }
            "time_increment" => self.increment = milliseconds(number),
            "max_node" => self.nodes = positive.and_then(|nodes| nodes.try_into().ok()),
            "max_depth" => {
                self.depth = positive.map(|depth| depth.min(Limits::MAX_DEPTH.into()) as u32);
            }
            _ => {}
        }
    }

    pub fn start_game(&mut self) {
        self.spent = Duration::ZERO;
    }

    pub fn charge(&mut self, time: Duration) {
        self.spent = (self.spent + time).saturating_sub(self.increment);
    }

    /// The approximate time available for a move.
    pub fn move_time(&self) -> Duration {
        let clock = self.whole_match.or(self.left.flatten());
        let share = clock.map(|time| time / time::MOVES_A_GAME + self.increment);
        [self.turn, share].into_iter().flatten().min().unwrap_or(Duration::MAX)
    }

    pub fn limits(&self) -> Limits {
        let left = self.left.unwrap_or(self.whole_match);
        Limits {
            nodes: self.nodes,
            depth: self.depth,
            movetime: self.turn.map(time::safe_movetime),
            clock: left
                .map(|left| time::safe_clock(left.saturating_sub(self.spent), self.increment)),
            ..Limits::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_grows_with_the_move_time_up_to_max_memory() {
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

    fn time_control(keys: &[(&str, i128)]) -> TimeControl {
        let mut time_control = TimeControl::default();
        keys.iter().for_each(|&(key, number)| time_control.set(key, number));
        time_control
    }

    #[test]
    fn the_values_that_mean_unlimited_set_no_limit() {
        let keys = [("time_left", 5), ("timeout_match", 0), ("max_node", -1), ("max_depth", 0)];
        assert!(time_control(&keys).limits().is_unset());
        assert!(
            time_control(&[("timeout_match", 5), ("time_left", UNLIMITED)]).limits().is_unset()
        );
    }

    #[test]
    fn a_search_ends_before_the_turn_does() {
        let movetime = |turn| time_control(&[("timeout_turn", turn)]).limits().movetime.unwrap();
        assert_eq!(movetime(0), Duration::ZERO);
        for turn in [1, 50, 1000, 30_000] {
            assert!((milliseconds(turn) / 2..milliseconds(turn)).contains(&movetime(turn)));
        }
    }

    #[test]
    fn a_move_may_take_its_share_of_the_clock_and_the_increment() {
        let mut time_control = time_control(&[("timeout_match", 2000), ("time_increment", 5000)]);
        assert_eq!(time_control.move_time(), milliseconds(5100));
        time_control.set("timeout_turn", 3000);
        assert_eq!(time_control.move_time(), milliseconds(3000));
    }

    #[test]
    fn the_clock_runs_down_until_the_manager_sets_it() {
        let remaining = |time_control: &TimeControl| time_control.limits().clock.unwrap().remaining;
        let mut time_control = time_control(&[("timeout_match", 9000)]);
        let at_first = remaining(&time_control);
        time_control.charge(milliseconds(4000));
        assert_eq!(
            remaining(&time_control),
            time::safe_clock(milliseconds(5000), Duration::ZERO).remaining
        );
        time_control.set("time_left", 9000);
        assert_eq!(remaining(&time_control), at_first);
        time_control.set("time_left", -50);
        assert_eq!(remaining(&time_control), Duration::ZERO);
    }
}
