//! The other end of the protocols: asking an engine for moves.

mod gomocup;
mod native;
mod ugi;

use std::thread;
use std::time::{Duration, Instant};

use super::{Control, Entrant, Protocol};
use crate::game::notation::Point;
use crate::game::{Game, Rules};
use crate::protocol::words;
use crate::tools::child::{Child, Silence};

/// How long an engine gets to leave by itself.
const FAREWELL: Duration = Duration::from_millis(500);

/// Some Gomocup engines drop what arrives in the instant after they have printed a move.
const GOMOCUP_PAUSE: Duration = Duration::from_millis(20);

pub enum Fault {
    /// It loses this game.
    Forfeit(String),
    /// It cannot be started, or refuses the game or an option, so that no game would mean anything.
    Unfit(String),
}

impl Fault {
    fn refusal(line: &str) -> Self {
        Self::Unfit(format!("it refused to set up the game: {line}"))
    }

    fn no_move(line: &str) -> Self {
        Self::Forfeit(format!("answered {} instead of a move", words::quoted(line)))
    }
}

/// A running engine.
pub struct Player<'a> {
    entrant: &'a Entrant,
    control: Control,
    child: Child,
    /// When the answer now awaited is too late.
    deadline: Instant,
    /// When the engine can be sent its next command.
    listens_from: Instant,
    /// How many moves of the current game the engine knows of.
    known_moves: usize,
}

impl<'a> Player<'a> {
    pub fn start(entrant: &'a Entrant, control: Control) -> Result<Self, Fault> {
        let child = Child::start(&mut entrant.command())
            .map_err(|error| Fault::Unfit(format!("{error:#}")))?;
        let mut player = Self {
            entrant,
            control,
            child,
            deadline: Instant::now(),
            listens_from: Instant::now(),
            known_moves: 0,
        };
        player.allow(None);
        match entrant.protocol {
            Protocol::Native => native::greet(&mut player)?,
            Protocol::Gomocup => {}
            Protocol::Ugi => ugi::greet(&mut player)?,
        }
        Ok(player)
    }

    pub fn begin(&mut self, rules: Rules) -> Result<(), Fault> {
        self.known_moves = 0;
        self.allow(None);
        match self.entrant.protocol {
            Protocol::Native => native::begin(self, rules),
            Protocol::Gomocup => gomocup::begin(self, rules),
            Protocol::Ugi => ugi::begin(self, rules),
        }
    }

    /// The engine's move, which may be illegal, and the time it took. `clocks` are black's and white's.
    pub fn choose(
        &mut self,
        game: &Game,
        clocks: Option<[Duration; 2]>,
    ) -> Result<(Point, Duration), Fault> {
        let limits = [
            clocks.map(|clocks| clocks[game.position().turn()]),
            self.control.movetime.map(Duration::from_millis),
        ];
        self.allow(limits.into_iter().flatten().min());
        let started = Instant::now();
        let clocks = clocks.map(|clocks| clocks.map(|clock| clock.as_millis()));
        let point = match self.entrant.protocol {
            Protocol::Native => native::choose(self, game, clocks),
            Protocol::Gomocup => gomocup::choose(self, game, clocks),
            Protocol::Ugi => ugi::choose(self, game, clocks),
        };
        self.known_moves = game.moves().len() + 1;
        if self.entrant.protocol == Protocol::Gomocup {
            self.listens_from = Instant::now() + GOMOCUP_PAUSE;
        }
        Ok((point?, started.elapsed()))
    }

    /// Begins an exchange that may take `time`.
    fn allow(&mut self, time: Option<Duration>) {
        thread::sleep(self.listens_from.saturating_duration_since(Instant::now()));
        let [grace, timeout] =
            [self.control.grace, self.control.timeout].map(Duration::from_millis);
        self.deadline = Instant::now() + time.map_or(timeout, |time| time + grace);
    }

    fn send(&mut self, line: impl AsRef<str>) {
        self.child.send(line.as_ref());
    }

    /// Skips lines until `read` makes something of one, given its first word and the rest.
    fn await_line<T>(
        &mut self,
        mut read: impl FnMut(&str, &str) -> Option<Result<T, Fault>>,
    ) -> Result<T, Fault> {
        loop {
            let line =
                self.child.line(self.deadline).map_err(|silence| self.forfeit_by(silence))?;
            let text = line.text.unwrap_or_default();
            let (first, rest) =
                text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
            if let Some(result) = read(first, rest) {
                return result;
            }
        }
    }

    fn forfeit_by(&mut self, silence: Silence) -> Fault {
        Fault::Forfeit(match silence {
            Silence::Late => "no answer in time".to_owned(),
            Silence::Ended => match self.child.wait(Instant::now() + FAREWELL) {
                Some(status) => format!("ended with {status}"),
                None => "closed its output".to_owned(),
            },
        })
    }
}

impl Drop for Player<'_> {
    fn drop(&mut self) {
        self.send(if self.entrant.protocol == Protocol::Gomocup { "END" } else { "quit" });
        self.child.close_input();
        self.child.wait(Instant::now() + FAREWELL);
    }
}
