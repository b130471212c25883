//! A running engine, whatever its protocol.

use std::thread;
use std::time::{Duration, Instant};

use crate::game::notation::WrittenAction;
use crate::game::notation::coords::WrittenCell;
use crate::text;
use crate::tools::child::{Child, ReadError};
use crate::tools::matches::settings::{EngineConfig, Protocol, TimeControl};

/// How long an engine gets to exit before it is killed.
const EXIT_GRACE: Duration = Duration::from_millis(500);

pub enum Fault {
    /// The engine loses this game.
    Forfeit(String),
    /// The engine cannot start, or refuses the game or an option, so the match is aborted.
    Unusable(String),
}

impl Fault {
    pub(super) fn refusal(line: &str) -> Self {
        Self::Unusable(format!("it refused to set up the game: {line}"))
    }

    pub(super) fn no_move(line: &str) -> Self {
        Self::Forfeit(format!("answered {} instead of a move", text::quoted(line)))
    }
}

pub fn stone(cell: WrittenCell) -> WrittenAction {
    WrittenAction::Move(Some(cell))
}

/// A running engine.
pub struct Player<'a> {
    pub(super) config: &'a EngineConfig,
    pub(super) control: TimeControl,
    child: Child,
    /// The deadline of the reply being awaited.
    deadline: Instant,
    /// When the engine can be sent its next command.
    pub(super) listens_from: Instant,
    /// How many actions of the current game the engine knows of.
    pub(super) known_actions: usize,
}

impl<'a> Player<'a> {
    pub(super) fn spawn(config: &'a EngineConfig, control: TimeControl) -> Result<Self, Fault> {
        let child = Child::start(&mut config.command())
            .map_err(|error| Fault::Unusable(format!("{error:#}")))?;
        let mut player = Self {
            config,
            control,
            child,
            deadline: Instant::now(),
            listens_from: Instant::now(),
            known_actions: 0,
        };
        player.allow(None);

        Ok(player)
    }

    /// Starts the clock for an exchange that may take `time`, or the general timeout if that is
    /// `None`.
    pub(super) fn allow(&mut self, time: Option<Duration>) {
        thread::sleep(self.listens_from.saturating_duration_since(Instant::now()));
        let [grace, timeout] =
            [self.control.grace, self.control.timeout].map(Duration::from_millis);
        self.deadline = Instant::now() + time.map_or(timeout, |time| time + grace);
    }

    pub(super) fn send(&mut self, line: impl AsRef<str>) {
        match self.config.protocol {
            Protocol::Gomocup => self.child.send(line.as_ref().replace('\n', "\r\n") + "\r"),
            Protocol::Native | Protocol::Ugi => self.child.send(line.as_ref()),
        }
    }

    /// Reads lines until `read`, given the first word and the rest, returns a result.
    pub(super) fn await_line<T>(
        &mut self,
        mut read: impl FnMut(&str, &str) -> Option<Result<T, Fault>>,
    ) -> Result<T, Fault> {
        loop {
            let line = self.child.line(self.deadline).map_err(|error| self.forfeit_by(error))?;
            let text = line.text.unwrap_or_default();
            let (first, rest) =
                text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
            if let Some(result) = read(first, rest) {
                return result;
            }
        }
    }

    fn forfeit_by(&mut self, error: ReadError) -> Fault {
        Fault::Forfeit(match error {
            ReadError::TimedOut => {
                "no answer in time; does it flush its output after each line?".to_owned()
            }
            ReadError::Ended => match self.child.wait(Instant::now() + EXIT_GRACE) {
                Some(status) => format!("ended with {status}"),
                None => "closed its output".to_owned(),
            },
        })
    }
}

impl Drop for Player<'_> {
    fn drop(&mut self) {
        self.send(if self.config.protocol == Protocol::Gomocup { "END" } else { "quit" });
        self.child.close_input();
        self.child.wait(Instant::now() + EXIT_GRACE);
    }
}
