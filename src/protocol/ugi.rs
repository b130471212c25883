//! UGI, the generalisation of chess's UCI to other games.

use std::fmt::Write;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use nom::branch::alt;
use nom::combinator::{opt, rest, value, verify};
use nom::multi::{many_m_n, many0};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::engine::{Engine, Variant};
use crate::game::notation::{self, Diagram, parse_cute_chess_fen, parse_fen_color, parse_fen_rows};
use crate::game::{CELL_COUNT, Color, Game, MAX_SIDE, Move, Outcome, Position, Rule, Rules};
use crate::protocol::axes::spaced;
use crate::protocol::connection::{Connection, Inbox, Session};
use crate::protocol::options;
use crate::search::time::{self, milliseconds};
use crate::search::{Info, Limits, Observer, Score};
use crate::text::lines::Line;
use crate::text::words::{self, count, integer, keyword, split_name, whole, word};
use crate::text::{escaped, quoted};

enum Command {
    /// `ugi` or `uci`, with the line that ends the reply.
    Hello(&'static str),
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    /// The empty board if there is no FEN.
    Position(Option<Fen>, Vec<String>),
    /// A malformed `go` must still be answered with `bestmove`.
    Go(Result<GoArgs>),
    Query(Question),
    Stop,
    Quit,
}

#[derive(Clone, Copy)]
enum Question {
    FirstPlayersTurn,
    GameOver,
    Result,
}

/// The arguments of `go`, not yet applied to a game.
#[derive(Default)]
struct GoArgs {
    limits: Limits,
    remaining: [Option<Duration>; 2],
    increments: [Duration; 2],
}

impl GoArgs {
    fn limits(&self, turn: Color) -> Limits {
        let clock = self.remaining[turn].map(|left| time::safe_clock(left, self.increments[turn]));
        Limits { clock, ..self.limits.clone() }
    }

    /// Ignores unknown words.
    fn parse(mut text: &str) -> Result<Self> {
        let mut args = Self::default();
        while let Ok((rest, name)) = word(text) {
            let number = || integer(rest).ok().context(format!("{name} takes a number"));
            let time = || number().map(|(_, count)| milliseconds(count));
            let count = |most: u64| number().map(|(_, count)| count.clamp(1, most.into()) as u64);
            // As in chess, `w` is whoever moves first.
            match name.as_str() {
                "p1time" | "wtime" => args.remaining[Color::Black] = Some(time()?),
                "p2time" | "btime" => args.remaining[Color::White] = Some(time()?),
                "p1inc" | "winc" => args.increments[Color::Black] = time()?,
                "p2inc" | "binc" => args.increments[Color::White] = time()?,
                "movetime" => args.limits.movetime = Some(time::safe_movetime(time()?)),
                "depth" => args.limits.depth = Some(count(Limits::MAX_DEPTH.into())? as u32),
                "nodes" => args.limits.nodes = Some(count(u64::MAX)?),
                "infinite" => args.limits.infinite = true,
                _ => {}
            }
            text = rest;
        }
        Ok(args)
    }
}

/// `None` for an unknown command.
fn parse(text: &str) -> Option<Result<Command>> {
    let (name, rest) = split_name(text);
    Some(match name.as_str() {
        "ugi" => Ok(Command::Hello("ugiok")),
        "uci" => Ok(Command::Hello("uciok")),
        "isready" => Ok(Command::IsReady),
        "uginewgame" | "ucinewgame" => Ok(Command::NewGame),
        "go" => Ok(Command::Go(GoArgs::parse(rest))),
        "stop" => Ok(Command::Stop),
        "quit" => Ok(Command::Quit),
        "setoption" => whole(option, rest).context("usage: setoption name NAME value VALUE"),
        "position" => whole(position, rest)
            .context("usage: position startpos|fen ROWS COLS K BOARD x|o [NUMBER] [moves CELL...]"),
        "query" => whole(question, rest).context("usage: query p1turn|gameover|result"),
        _ => return None,
    })
}

pub fn is_command(text: &str) -> bool {
    parse(text).is_some()
}

fn is_stop(text: &str) -> bool {
    split_name(words::without_comment(text)).0 == "stop"
}

fn is_ready_check(text: &str) -> bool {
    split_name(words::without_comment(text)).0 == "isready"
}

fn option(input: &str) -> IResult<&str, Command> {
    let parts = (preceded(keyword("name"), word), preceded(keyword("value"), rest));
    let command = |(name, value): (_, &str)| Command::SetOption { name, value: value.to_owned() };
    parts.map(command).parse(input)
}

fn position(input: &str) -> IResult<&str, Command> {
    let start = alt((keyword("startpos").map(|()| None), preceded(keyword("fen"), fen).map(Some)));
    let moves = opt(preceded(keyword("moves"), many0(word))).map(Option::unwrap_or_default);
    (start, moves).map(|(start, moves)| Command::Position(start, moves)).parse(input)
}

fn question(input: &str) -> IResult<&str, Command> {
    let questions = (
        value(Question::FirstPlayersTurn, keyword("p1turn")),
        value(Question::GameOver, keyword("gameover")),
        value(Question::Result, keyword("result")),
    );
    alt(questions).map(Command::Query).parse(input)
}

/// A position on one line, as in `3 4 2 4/O3/X3 x 2`, or Cute Chess's `3/1P1/3[PPPPpppp] b - - 0 1`.
struct Fen {
    /// Rows, columns and k, if they are stated.
    sizes: Option<[usize; 3]>,
    diagram: Diagram,
    turn: Color,
}

impl Fen {
    fn game(&self, variant: Variant) -> Result<Game> {
        let rules = match self.sizes {
            Some([rows, cols, k]) => Rules::new(rows, cols, k, variant.rule)?,
            None => variant.on(self.diagram.0.len(), self.diagram.0[0].len())?,
        };
        let position = self.diagram.position(rules, Some(self.turn))?;
        Ok(Game::from_position(position)?)
    }
}

fn fen(input: &str) -> IResult<&str, Fen> {
    alt((sized, with_reserve)).parse(input)
}

/// Cute Chess's FEN, whose last four fields are ignored.
fn with_reserve(input: &str) -> IResult<&str, Fen> {
    let unused = many_m_n(0, 4, verify(word, |word: &str| word != "moves"));
    (parse_cute_chess_fen, unused)
        .map(|((diagram, turn), _)| Fen { sizes: None, diagram, turn })
        .parse(input)
}

/// The sizes, the rows from the top, the side to move, and a move number that is not used.
fn sized(input: &str) -> IResult<&str, Fen> {
    let sizes = (integer, integer, integer).map(|sizes| <[i128; 3]>::from(sizes).map(count));
    let diagram = word.map_opt(|text| whole(parse_fen_rows, &text));
    let turn = word.map_opt(|text| whole(parse_fen_color, &text));
    let parts = (sizes, diagram, turn, opt(integer));
    parts.map(|(sizes, diagram, turn, _)| Fen { sizes: Some(sizes), diagram, turn }).parse(input)
}

/// Cute Chess's names for the games.
const VARIANTS: [(&str, Rules); 3] = [
    ("gomokufreestyle", Rules::gomoku(Rule::Freestyle)),
    ("gomoku", Rules::gomoku(Rule::Standard)),
    ("tictactoe", Rules::TIC_TAC_TOE),
];

/// Cute Chess writes a move as a pawn dropped from the reserve.
const DROP: &str = "P@";

/// How moves are written on one board.
#[derive(Clone, Copy)]
struct MoveStyle {
    rows: usize,
    has_drops: bool,
}

impl MoveStyle {
    fn write(self, played: Move) -> String {
        let Move::Stone(cell) = played else { return played.to_string() };
        format!(
            "{}{}",
            if self.has_drops { DROP } else { "" },
            notation::name_from_bottom(cell, self.rows)
        )
    }
}

/// One conversation in UGI.
pub struct UgiSession {
    engine: Engine,
    /// The rules of the next game. They are set one by one, so they may be inconsistent for a
    /// while.
    rows: usize,
    cols: usize,
    variant: Variant,
    line_count: usize,
    /// Whether the front end is Cute Chess, or writes moves as it does.
    has_drops: bool,
}

impl Session for UgiSession {
    fn engine(&mut self) -> &mut Engine {
        &mut self.engine
    }

    fn respond(&mut self, line: &Line, connection: &mut Connection) {
        let Some(text) = line.command() else { return };
        let command = text.map_or_else(|error| Some(Err(error.into())), parse);
        if let Some(Err(error)) = command.map(|command| self.execute(command?, connection)) {
            refuse(&error, connection);
        }
    }
}

impl UgiSession {
    pub fn new(mut engine: Engine, inbox: &mut Inbox) -> Self {
        inbox.watch_for(is_stop);
        inbox.watch_for_urgent(is_ready_check);
        let rules = engine.game().map_or(Rules::gomoku(Rule::Freestyle), Game::rules);
        engine.new_game(rules);
        let (rows, cols, variant) = (rules.rows(), rules.cols(), Variant::of(rules));
        Self { engine, rows, cols, variant, line_count: 1, has_drops: false }
    }

    fn execute(&mut self, command: Command, connection: &mut Connection) -> Result<()> {
        match command {
            Command::Hello(closing) => {
                self.introduction().iter().for_each(|line| connection.outbox.send(line));
                if closing == "uciok" {
                    let names: String =
                        VARIANTS.iter().map(|(name, _)| format!(" var {name}")).collect();
                    connection.outbox.send(format_args!(
                        "option name UCI_Variant type combo default {}{names}",
                        VARIANTS[0].0
                    ));
                }
                connection.outbox.send(closing);
            }
            Command::IsReady => connection.outbox.send("readyok"),
            Command::SetOption { name, value } => self.set_option(&name, value.trim())?,
            Command::NewGame => self.engine.new_game(self.variant.on(self.rows, self.cols)?),
            Command::Position(fen, moves) => self.set_position(fen.as_ref(), &moves)?,
            Command::Go(args) => {
                let name = args.and_then(|args| self.search(&args, connection));
                let name = name.inspect_err(|error| refuse(error, connection));
                connection
                    .outbox
                    .send(format_args!("bestmove {}", name.as_deref().unwrap_or("none")));
            }
            Command::Query(question) => {
                connection
                    .outbox
                    .send(format_args!("response {}", answer(question, self.engine.game()?)));
            }
            Command::Stop => {}
            Command::Quit => connection.outbox.close(),
        }
        Ok(())
    }

    fn introduction(&self) -> Vec<String> {
        let spin = |name, value: usize, most: usize| {
            format!("option name {name} type spin default {value} min 1 max {most}")
        };
        let Self { engine, variant, .. } = self;
        let k = variant.k.or(variant.on(self.rows, self.cols).ok().map(Rules::k));
        let rules: String = Rule::ALL.iter().map(|rule| format!(" var {rule}")).collect();
        vec![
            format!("id name inarow {}", env!("CARGO_PKG_VERSION")),
            "id author the inarow project".to_owned(),
            spin("Rows", self.rows, MAX_SIDE),
            spin("Cols", self.cols, MAX_SIDE),
            spin("K", k.unwrap_or(1), MAX_SIDE),
            format!("option name Rule type combo default {}{rules}", variant.rule),
            spin("Hash", engine.hash(), *Engine::HASH.end()),
            spin("Threads", engine.threads(), *Engine::THREADS.end()),
            spin("MultiPV", self.line_count, CELL_COUNT),
            format!("option name Level type string default {}", engine.level()),
            format!("option name Seed type string default {}", engine.seed()),
        ]
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let up_to = |most: usize| {
            let number = whole(integer, value).map(count).filter(|it| (1..=most).contains(it));
            number.with_context(|| format!("{name} must be 1 to {most}, not {}", quoted(value)))
        };
        match name {
            "rows" => self.rows = up_to(MAX_SIDE)?,
            "cols" => self.cols = up_to(MAX_SIDE)?,
            "k" => self.variant.k = Some(up_to(MAX_SIDE)?),
            "rule" => self.variant.rule = value.parse()?,
            "uci_variant" => {
                let found = VARIANTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(value));
                let &(_, rules) =
                    found.with_context(|| format!("{} is not a variant", quoted(value)))?;
                (self.rows, self.cols, self.variant, self.has_drops) =
                    (rules.rows(), rules.cols(), Variant::of(rules), true);
                self.engine.new_game(rules);
            }
            "multipv" => self.line_count = up_to(CELL_COUNT)?,
            "hash" | "threads" | "level" | "seed" => options::set(&mut self.engine, name, value)?,
            _ => bail!("{} is not an option", quoted(name)),
        }
        Ok(())
    }

    fn set_position(&mut self, fen: Option<&Fen>, moves: &[String]) -> Result<()> {
        let mut game = match fen {
            Some(fen) => fen.game(self.variant)?,
            None => Game::new(self.variant.on(self.rows, self.cols)?),
        };
        let drop = DROP.to_lowercase();
        for name in moves {
            if matches!(name.as_str(), "pass" | "0000") {
                game.make(Move::Pass).with_context(|| format!("{name} cannot be played"))?;
                continue;
            }
            let point = whole(notation::parse_name, name.strip_prefix(&drop).unwrap_or(name));
            let cell = point.and_then(|point| point.flipped(game.rules().rows()).on(game.rules()));
            let cell =
                cell.with_context(|| format!("{} is not a cell on the board", quoted(name)))?;
            game.play(cell).with_context(|| format!("{name} cannot be played"))?;
        }
        self.has_drops |= moves.iter().any(|name| name.starts_with(&drop));
        self.engine.set_game(game);
        Ok(())
    }

    /// Searches, and returns the name of the chosen move.
    fn search(&mut self, args: &GoArgs, connection: &mut Connection) -> Result<String> {
        let game = self.engine.game()?;
        let multipv = Some(self.line_count).filter(|&count| count > 1);
        let limits = Limits { multipv, ..args.limits(game.position().turn()) };
        let style = MoveStyle { rows: game.rules().rows(), has_drops: self.has_drops };
        let root = game.position().clone();
        let mut observer = SearchObserver { connection, root, style, limits: &limits };
        let played = self.engine.choose_move(&limits, &mut observer)?;
        observer.await_end();
        Ok(style.write(played))
    }
}

fn answer(question: Question, game: &Game) -> &'static str {
    let truth = |holds| if holds { "true" } else { "false" };
    match (question, game.outcome()) {
        (Question::FirstPlayersTurn, _) => truth(game.position().turn() == Color::Black),
        (Question::GameOver, outcome) => truth(outcome.is_some()),
        (Question::Result, Some(Outcome::Win(winner))) => ["p1win", "p2win"][winner],
        (Question::Result, Some(Outcome::Draw)) => "draw",
        (Question::Result, None) => "none",
    }
}

/// The protocol has no error reply, but every client displays or ignores an `info string`.
fn refuse(error: &anyhow::Error, connection: &mut Connection) {
    connection.outbox.refuse(format_args!("info string error: {}", escaped(&format!("{error:#}"))));
}

/// Prints a search's progress, answers `isready`, and looks ahead in the input for a reason to
/// stop.
struct SearchObserver<'a, 'w> {
    connection: &'a mut Connection<'w>,
    root: Position,
    style: MoveStyle,
    limits: &'a Limits,
}

impl SearchObserver<'_, '_> {
    /// Waits for the next command after an infinite search has ended by itself.
    fn await_end(&mut self) {
        let other_limits = Limits { infinite: false, ..self.limits.clone() };
        while self.limits.infinite && other_limits.is_unset() && !self.should_stop() {
            self.connection.inbox.wait();
        }
    }

    /// Answers `isready`, drops unknown input, and returns whether another command is waiting.
    fn meets_command(&mut self) -> bool {
        let Connection { inbox, outbox } = self.connection;
        while !outbox.is_closed()
            && let Some(line) = inbox.peek()
        {
            match line.command().map(|text| text.map(parse)) {
                None | Some(Ok(None)) => {}
                Some(Ok(Some(Ok(Command::IsReady)))) => outbox.send("readyok"),
                Some(_) => return true,
            }
            inbox.take();
        }
        false
    }
}

impl Observer for SearchObserver<'_, '_> {
    fn report(&mut self, info: &Info) {
        let mut line = format!("info depth {}", info.depth);
        if self.limits.multipv.is_some() {
            let _ = write!(line, " multipv {}", info.rank);
        }
        // As in chess, a mate is counted in moves of one side.
        let _ = match info.score {
            Score::Cp(centipawns) => write!(line, " score cp {centipawns}"),
            Score::Win(plies) => write!(line, " score mate {}", plies.div_ceil(2)),
            Score::Loss(plies) => write!(line, " score mate -{}", plies.div_ceil(2)),
        };
        let _ = write!(line, " nodes {}", info.nodes);
        if self.limits.is_timed() {
            let _ = write!(line, " time {} nps {}", info.time.as_millis(), info.nodes_per_second());
        }
        let pv = spaced(&info.moves(&self.root), |played| self.style.write(played));
        self.connection.outbox.send(format_args!("{line} pv {pv}"));
    }

    fn should_stop(&mut self) -> bool {
        let meets_command = self.meets_command();
        let Connection { inbox, outbox } = self.connection;
        if inbox.take_overdue().is_some() {
            outbox.send("readyok");
        }
        outbox.is_closed()
            || inbox.holds_stop()
            || self.limits.infinite && (meets_command || inbox.is_exhausted())
    }
}
