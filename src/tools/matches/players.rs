//! The client side of the protocols: running an engine and asking it for moves.

use std::thread;
use std::time::{Duration, Instant};

use nom::Parser;

use super::settings::{EngineConfig, Protocol, TimeControl};
use crate::engine::Seed;
use crate::game::notation::coords::{self, Coords, WrittenCell};
use crate::game::notation::{self, WrittenAction};
use crate::game::{Action, Cell, Color, DEFAULT_K, Game, Move, MoveError, OpeningRule, Rules};
use crate::text;
use crate::text::words::{self, keyword};
use crate::tools::child::{Child, ReadError};

/// Some Gomocup engines drop input that arrives just after they print a move.
const GOMOCUP_PAUSE: Duration = Duration::from_millis(20);

/// How long an engine gets to exit before it is killed.
const EXIT_GRACE: Duration = Duration::from_millis(500);

pub enum Fault {
    /// The engine loses this game.
    Forfeit(String),
    /// The engine cannot start, or refuses the game or an option, so the match is aborted.
    Unusable(String),
}

impl Fault {
    fn refusal(line: &str) -> Self {
        Self::Unusable(format!("it refused to set up the game: {line}"))
    }

    fn no_move(line: &str) -> Self {
        Self::Forfeit(format!("answered {} instead of a move", text::quoted(line)))
    }
}

fn stone(cell: WrittenCell) -> WrittenAction {
    WrittenAction::Move(Some(cell))
}

/// A running engine.
pub struct Player<'a> {
    config: &'a EngineConfig,
    control: TimeControl,
    child: Child,
    /// The deadline of the reply being awaited.
    deadline: Instant,
    /// When the engine can be sent its next command.
    listens_from: Instant,
    /// How many actions of the current game the engine knows of.
    known_actions: usize,
}

impl<'a> Player<'a> {
    pub fn start(config: &'a EngineConfig, control: TimeControl) -> Result<Self, Fault> {
        let child = Child::start(&mut config.command())
            .map_err(|error| Fault::Unusable(format!("{error:#}")))?;
        let now = Instant::now();
        let mut player =
            Self { config, control, child, deadline: now, listens_from: now, known_actions: 0 };
        player.allow(None);
        match config.protocol {
            Protocol::Native => native_greet(&mut player)?,
            Protocol::Gomocup => {}
            Protocol::Ugi => ugi_greet(&mut player)?,
        }
        Ok(player)
    }

    /// With a `seed`, the engine is asked to use it to vary its opening.
    pub fn begin(&mut self, game: &Game, seed: Option<Seed>) -> Result<(), Fault> {
        self.known_actions = 0;
        self.allow(None);
        let seed = seed.filter(|_| {
            !self.config.options.iter().any(|(name, _)| name.eq_ignore_ascii_case("seed"))
        });
        match (self.config.protocol, game.opening_rule()) {
            (Protocol::Native, _) => native_begin(self, game, seed),
            (Protocol::Gomocup, None | Some(OpeningRule::Swap2)) => {
                gomocup_begin(self, game.rules(), seed)
            }
            (Protocol::Ugi, None) => ugi_begin(self, game.rules()),
            (_, Some(rule)) => {
                Err(Fault::Unusable(format!("its protocol does not support {rule}")))
            }
        }
    }

    /// Asks the engine to move, plays its actions in `game`, and returns the time it took.
    pub fn play(
        &mut self,
        game: &mut Game,
        clocks: Option<[Duration; 2]>,
    ) -> Result<Duration, Fault> {
        let (answer, spent) = self.choose(game, clocks)?;
        for written in answer {
            let action = written.locate(|cell| {
                let point = Coords::Zero.read(cell).expect("numbers and names are both read");
                let cause = MoveError::OffBoard;
                point
                    .on(game.rules())
                    .ok_or(format!("row {}, column {}: {cause}", point.row, point.col))
            });
            let taken = action.and_then(|action| {
                let name =
                    action.stone().map_or_else(|| action.to_string(), |cell| cell.to_string());
                game.act(&action).map_err(|cause| format!("{name}: {cause}"))
            });
            taken.map_err(|cause| Fault::Forfeit(format!("illegal move, {cause}")))?;
        }
        Ok(spent)
    }

    /// The engine's actions, which may be illegal, and the time it took. `clocks` is indexed by
    /// colour. Cells are numbered from 0.
    fn choose(
        &mut self,
        game: &Game,
        clocks: Option<[Duration; 2]>,
    ) -> Result<(Vec<WrittenAction>, Duration), Fault> {
        let limits = [
            clocks.map(|clocks| clocks[game.actor()]),
            self.control.movetime.map(Duration::from_millis),
        ];
        self.allow(limits.into_iter().flatten().min());
        let started = Instant::now();
        let clocks = clocks.map(|clocks| clocks.map(|clock| clock.as_millis()));
        let answer = match self.config.protocol {
            Protocol::Native => native_choose(self, game, clocks).map(|action| vec![action]),
            Protocol::Gomocup if game.stage().is_some() => gomocup_open(self, game, clocks),
            Protocol::Gomocup => gomocup_choose(self, game, clocks).map(|cell| vec![stone(cell)]),
            Protocol::Ugi => ugi_choose(self, game, clocks).map(|action| vec![action]),
        };
        // After a Gomocup opening, resend the whole board: engines differ in what they remember.
        let forgets = self.config.protocol == Protocol::Gomocup && game.stage().is_some();
        self.known_actions = if forgets { 0 } else { game.actions().count() + 1 };
        if self.config.protocol == Protocol::Gomocup {
            self.listens_from = Instant::now() + GOMOCUP_PAUSE;
        }
        Ok((answer?, started.elapsed()))
    }

    /// Starts the clock for an exchange that may take `time`, or the general timeout if that is
    /// `None`.
    fn allow(&mut self, time: Option<Duration>) {
        thread::sleep(self.listens_from.saturating_duration_since(Instant::now()));
        let [grace, timeout] =
            [self.control.grace, self.control.timeout].map(Duration::from_millis);
        self.deadline = Instant::now() + time.map_or(timeout, |time| time + grace);
    }

    fn send(&mut self, line: impl AsRef<str>) {
        match self.config.protocol {
            Protocol::Gomocup => self.child.send(line.as_ref().replace('\n', "\r\n") + "\r"),
            Protocol::Native | Protocol::Ugi => self.child.send(line.as_ref()),
        }
    }

    /// Reads lines until `read`, given the first word and the rest, returns a result.
    fn await_line<T>(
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

// The native protocol.

fn native_greet(player: &mut Player) -> Result<(), Fault> {
    let config = player.config;
    config.options.iter().try_for_each(|(name, value)| {
        expect_ok(player, format!("set {name} {value}"), Fault::refusal)
    })
}

fn native_begin(player: &mut Player, game: &Game, seed: Option<Seed>) -> Result<(), Fault> {
    if let Some(seed) = seed {
        // Ignore an error, since an engine need not have this option.
        player.send(format!("set seed {seed}"));
        player.await_line(|first, _| matches!(first, "ok" | "error").then_some(Ok(())))?;
    }
    expect_ok(player, format!("newgame {}", game.arguments()), Fault::refusal)
}

fn native_choose(
    player: &mut Player,
    game: &Game,
    clocks: Option<[u128; 2]>,
) -> Result<WrittenAction, Fault> {
    for action in game.actions().skip(player.known_actions) {
        expect_ok(player, action.command(Coords::Zero).replace(',', " "), Fault::no_move)?;
    }
    let increment = player.control.increment;
    let clocks = clocks.map(|[black, white]| {
        format!(" btime {black} wtime {white} binc {increment} winc {increment}")
    });
    player.send(format!("go{}{}", clocks.unwrap_or_default(), player.control.fixed_limits()));
    let mut answer = String::from("ok");
    let mut action = None;
    let wanted = if game.stage().is_some() { "action" } else { "bestmove" };
    player.await_line(|first, rest| {
        if first == wanted || first == "error" {
            answer = format!("{first} {rest}");
            action = match first {
                "action" => words::whole(WrittenAction::parse, rest),
                _ => words::whole(WrittenAction::parse, &format!("move {rest}")),
            };
        }
        matches!(first, "ok" | "error")
            .then(|| action.take().ok_or_else(|| Fault::no_move(&answer)))
    })
}

/// Sends a command that must succeed.
fn expect_ok(player: &mut Player, command: String, fault: fn(&str) -> Fault) -> Result<(), Fault> {
    player.send(command);
    player.await_line(|first, rest| match first {
        "ok" => Some(Ok(())),
        "error" => Some(Err(fault(&format!("{first} {rest}")))),
        _ => None,
    })
}

// UGI, where a cell is a name with row 1 at the bottom.

fn ugi_greet(player: &mut Player) -> Result<(), Fault> {
    player.send("ugi");
    player.await_line(|first, _| (first == "ugiok").then_some(Ok(())))?;
    let config = player.config;
    config.options.iter().for_each(|(name, value)| ugi_set(player, name, value));
    Ok(())
}

fn ugi_begin(player: &mut Player, rules: Rules) -> Result<(), Fault> {
    for (name, value) in [("Rows", rules.rows()), ("Cols", rules.cols()), ("K", rules.k())] {
        ugi_set(player, name, value);
    }
    ugi_set(player, "Rule", rules.rule());
    player.send("uginewgame\nisready");
    player.await_line(|first, _| (first == "readyok").then_some(Ok(())))
}

fn ugi_choose(
    player: &mut Player,
    game: &Game,
    clocks: Option<[u128; 2]>,
) -> Result<WrittenAction, Fault> {
    let rows = game.rules().rows();
    let names = game.history().iter().map(|played| match played {
        Move::Stone(cell) => format!(" {}", notation::name_from_bottom(*cell, rows)),
        Move::Pass => " pass".to_owned(),
    });
    let label = if game.history().is_empty() { "" } else { " moves" };
    player.send(format!("position startpos{label}{}", names.collect::<String>()));
    let increment = player.control.increment;
    let clocks = clocks.map(|[black, white]| {
        format!(" p1time {black} p2time {white} p1inc {increment} p2inc {increment}")
    });
    player.send(format!("go{}{}", clocks.unwrap_or_default(), player.control.fixed_limits()));
    player.await_line(|first, rest| {
        (first == "bestmove").then(|| match notation::parse_name(rest.trim()) {
            Ok((_, point)) => Ok(stone(WrittenCell::Name(point.flipped(rows)))),
            Err(_) if matches!(rest.trim(), "pass" | "0000") => Ok(WrittenAction::Move(None)),
            Err(_) => Err(Fault::no_move(&format!("{first} {rest}"))),
        })
    })
}

fn ugi_set(player: &mut Player, name: &str, value: impl std::fmt::Display) {
    player.send(format!("setoption name {name} value {value}"));
}

// The Gomocup protocol, where a cell is its column and then its row.

/// The value that Gomocup managers send for unlimited time.
const UNLIMITED: u64 = i32::MAX as u64;

fn gomocup_begin(player: &mut Player, rules: Rules, seed: Option<Seed>) -> Result<(), Fault> {
    let (rows, cols, control) = (rules.rows(), rules.cols(), player.control);
    player.send(if rows == cols {
        format!("START {rows}")
    } else {
        format!("RECTSTART {cols},{rows}")
    });
    player.await_line(|first, rest| match first.to_ascii_uppercase().as_str() {
        "OK" => Some(Ok(())),
        "ERROR" | "UNKNOWN" => Some(Err(Fault::refusal(&format!("{first} {rest}")))),
        _ => None,
    })?;

    let numbers = [
        ("rule", Some(rules.rule().gomocup_number().into())),
        ("k", (rules.k() != DEFAULT_K).then_some(rules.k() as u64)),
        ("timeout_turn", control.movetime.or(control.clock).or(Some(UNLIMITED))),
        ("timeout_match", control.clock.or(Some(0))),
        ("time_increment", Some(control.increment).filter(|&increment| increment > 0)),
        ("max_node", control.nodes),
        ("max_depth", control.depth.map(u64::from)),
    ];
    let numbers =
        numbers.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?.to_string())));
    for (key, value) in numbers
        .chain(seed.map(|seed| ("seed".to_owned(), seed.to_string())))
        .chain(player.config.options.iter().cloned())
    {
        player.send(format!("INFO {key} {value}"));
    }
    Ok(())
}

fn gomocup_choose(
    player: &mut Player,
    game: &Game,
    clocks: Option<[u128; 2]>,
) -> Result<WrittenCell, Fault> {
    send_time_left(player, game, clocks);
    match Vec::from_iter(game.actions().skip(player.known_actions))[..] {
        [] => player.send("BEGIN"),
        [Action::Move(Move::Stone(last))] => player.send(format!("TURN {}", gomocup_cell(last))),
        _ => {
            let owner =
                |cell| if game.position().stone(cell) == Some(game.actor()) { 1 } else { 2 };
            let stones = game
                .moves()
                .iter()
                .map(|&cell| format!("{},{}\n", gomocup_cell(cell), owner(cell)));
            player.send(format!("BOARD\n{}DONE", stones.collect::<String>()));
        }
    }
    let mut line = await_answer(player)?;
    // A suggestion is played only once the manager has confirmed it.
    let suggestion =
        keyword("suggest").parse(&line).ok().and_then(|(cell, ())| gomocup_cells(cell));
    if let Some(&[WrittenCell::Numbers(row, col)]) = suggestion.as_deref() {
        player.send(format!("PLAY {col},{row}"));
        line = await_answer(player)?;
    }
    match gomocup_cells(&line).as_deref() {
        Some(&[cell]) => Ok(cell),
        _ => Err(Fault::no_move(&line)),
    }
}

/// One turn of Swap2.
fn gomocup_open(
    player: &mut Player,
    game: &Game,
    clocks: Option<[u128; 2]>,
) -> Result<Vec<WrittenAction>, Fault> {
    send_time_left(player, game, clocks);
    player.send(format!(
        "SWAP2BOARD\n{}DONE",
        String::from_iter(game.moves().iter().map(|&cell| gomocup_cell(cell) + "\n"))
    ));
    let line = await_answer(player)?;
    match (game.moves().len(), gomocup_cells(&line).as_deref()) {
        (3 | 5, _) if line.eq_ignore_ascii_case("SWAP") => {
            Ok(vec![WrittenAction::Choose(Color::Black)])
        }
        (3 | 5, Some(&[cell])) => Ok(vec![WrittenAction::Choose(Color::White), stone(cell)]),
        (0, Some(cells @ [_, _, _])) | (3, Some(cells @ [_, _])) => {
            Ok(cells.iter().copied().map(stone).collect())
        }
        _ => Err(Fault::no_move(&line)),
    }
}

fn send_time_left(player: &mut Player, game: &Game, clocks: Option<[u128; 2]>) {
    player.send(format!(
        "INFO time_left {}",
        clocks.map_or(UNLIMITED.into(), |clocks| clocks[game.actor()])
    ));
}

/// The next line that is not commentary.
fn await_answer(player: &mut Player) -> Result<String, Fault> {
    player.await_line(|first, rest| {
        let is_commentary =
            matches!(first.to_ascii_uppercase().as_str(), "" | "MESSAGE" | "DEBUG" | "INFO");
        (!is_commentary).then(|| Ok(format!("{first} {rest}").trim().to_owned()))
    })
}

fn gomocup_cell(cell: Cell) -> String {
    format!("{},{}", cell.col(), cell.row())
}

/// The cells of a line that holds nothing else, with the row first.
fn gomocup_cells(line: &str) -> Option<Vec<WrittenCell>> {
    let row_first = |cell| match cell {
        WrittenCell::Numbers(col, row) => Some(WrittenCell::Numbers(row, col)),
        WrittenCell::Name(_) => None,
    };
    words::whole(coords::cell_list, line)?.into_iter().map(row_first).collect()
}
