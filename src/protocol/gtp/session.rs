//! Executing GTP commands.

use anyhow::{Context, Result, ensure};

use super::analysis::{LINES, Reporter};
use super::board;
use super::clock::GoClock;
use super::command::{self, Analysis, Command, NAMES};
use crate::engine::{Engine, Variant};
use crate::game::notation::Point;
use crate::game::{Cell, Color, Game, Move, Outcome, Rule, Rules};
use crate::platform::Instant;
use crate::protocol::axes::spaced;
use crate::protocol::connection::{Connection, Inbox, Session};
use crate::search::{FirstMoves, Limits, Observer};
use crate::text::lines::Line;

/// One conversation in GTP.
pub struct GtpSession {
    engine: Engine,
    /// The rules that the engine was started with.
    given: Rules,
    /// Whether to report the board to GoGui as the square that encloses it.
    square: bool,
    clocks: [GoClock; 2],
    /// The game before each move, for `undo`. A stone played out of turn erases the game's own
    /// history.
    earlier: Vec<Game>,
    /// Whether the front end has turned out to be a Go client, which does not know our rules.
    is_go: bool,
}

impl Session for GtpSession {
    fn engine(&mut self) -> &mut Engine {
        &mut self.engine
    }

    fn respond(&mut self, line: &Line, connection: &mut Connection) {
        let Some(text) = line.command() else { return };
        // In GTP, a comment may start inside a word.
        let uncommented = text.unwrap_or_default().split('#').next().unwrap_or_default();
        let (id, rest) = command::split_id(uncommented);
        let command = text.map_err(Into::into).and_then(|_| command::parse(rest));
        let quits = matches!(command, Ok(Command::Quit));
        match command.and_then(|command| self.execute(command, &id, connection)) {
            Ok(None) => {}
            Ok(Some(reply)) if reply.is_empty() || reply.starts_with('\n') => {
                connection.outbox.send(format_args!("={id}{reply}\n"));
            }
            Ok(Some(reply)) => connection.outbox.send(format_args!("={id} {reply}\n")),
            Err(error) => connection.outbox.refuse(format_args!("?{id} {error}\n")),
        }
        if quits {
            connection.outbox.close();
        }
    }
}

impl GtpSession {
    pub fn new(mut engine: Engine, square: bool, inbox: &mut Inbox) -> Self {
        inbox.watch_for(command::is_interrupt);
        let given = engine.game().map_or(Rules::gomoku(Rule::Freestyle), Game::rules);
        engine.new_game(given);
        Self {
            engine,
            given,
            square,
            clocks: Default::default(),
            earlier: Vec::new(),
            is_go: false,
        }
    }

    /// Returns the reply, or `None` if it has already been streamed.
    fn execute(
        &mut self,
        command: Command,
        id: &str,
        connection: &mut Connection,
    ) -> Result<Option<String>> {
        match command {
            Command::Analyze(analysis) => {
                self.analyze(&analysis, false, id, connection).map(|()| None)
            }
            Command::GenerateAnalyzed(analysis) => {
                self.analyze(&analysis, true, id, connection).map(|()| None)
            }
            command => self.answer(command, connection).map(Some),
        }
    }

    fn answer(&mut self, command: Command, connection: &mut Connection) -> Result<String> {
        let game = self.engine.game()?;
        let (rules, position) = (game.rules(), game.position());
        let (width, height) = self.frame(rules);
        match command {
            Command::Quit | Command::Analyze(_) | Command::GenerateAnalyzed(_) => {}
            Command::Komi => self.is_go = true,
            Command::BoardSize { width, height } => self.resize(width, height)?,
            Command::Clear => self.start(rules),
            Command::Play(color, point) => self.play(color, point).context("illegal move")?,
            Command::Undo => self.engine.set_game(self.earlier.pop().context("cannot undo")?),
            Command::TimeSettings { main, period, stones } => {
                self.clocks = [GoClock::new(main, period, stones); 2];
            }
            Command::TimeLeft { color, time, stones } => self.clocks[color].set_left(time, stones),
            Command::Generate { color, plays } => {
                ensure!(
                    self.is_go || color == position.turn() || game.outcome().is_some(),
                    "{} is to move",
                    position.turn()
                );
                let limits = self.clocks[color].limits();
                return self.generate(
                    color,
                    plays,
                    &limits,
                    &mut UntilInterrupt(&mut connection.inbox),
                );
            }
            Command::Constant(reply) => return Ok(reply.to_owned()),
            Command::IsKnown(name) => return Ok(NAMES.contains(&name.as_str()).to_string()),
            Command::List => return Ok(NAMES.join("\n")),
            Command::Show => return Ok(format!("\n{}", board::drawing(position).join("\n"))),
            Command::FinalScore => return final_score(game),
            Command::Size => return Ok(format!("{width} {height}")),
            Command::Stones => return Ok(board::stones(position, width, height).join("\n")),
            Command::Shading => return Ok(board::shading(rules, width, height)),
            Command::LegalMoves if game.must_pass() => return Ok(Move::Pass.to_string()),
            Command::LegalMoves => {
                return Ok(spaced(&game.legal_moves(), |cell| board::name(cell, rules)));
            }
            Command::SideToMove => return Ok(position.turn().to_string()),
            Command::FinalResult => return Ok(final_result(game).to_owned()),
        }
        Ok(String::new())
    }

    /// The width and height reported to GoGui.
    fn frame(&self, rules: Rules) -> (usize, usize) {
        let side = rules.rows().max(rules.cols());
        if self.square { (side, side) } else { (rules.cols(), rules.rows()) }
    }

    fn resize(&mut self, width: usize, height: Option<usize>) -> Result<()> {
        let rules = match height {
            // GoGui sends only the width, even for a rectangle.
            None if width == self.frame(self.given).0 => Ok(self.given),
            _ => Variant::of(self.given).on(height.unwrap_or(width), width),
        };
        self.start(rules.context("unacceptable size")?);
        Ok(())
    }

    fn start(&mut self, rules: Rules) {
        self.engine.new_game(rules);
        self.earlier.clear();
        self.clocks.iter_mut().for_each(GoClock::restart);
    }

    /// The game with `color` to move, unless it has ended.
    fn game_for(&self, color: Color) -> Result<Game> {
        let game = self.engine.game()?;
        if game.position().turn() == color || game.outcome().is_some() {
            return Ok(game.clone());
        }
        let mut position = game.position().clone();
        position.set_turn(color);
        Ok(Game::from_position(position)?)
    }

    fn play(&mut self, color: Color, point: Option<Point>) -> Option<()> {
        let before = self.game_for(color).ok()?;
        let game = match point {
            Some(point) => {
                let (mut game, cell) = (before.clone(), locate(point, before.rules())?);
                match game.play(cell) {
                    Ok(()) => game,
                    Err(_) if self.is_go => with_stone(game, cell, color)?,
                    Err(_) => return None,
                }
            }
            None => self.game_for(!color).ok().filter(|_| self.is_go || before.must_pass())?,
        };
        self.earlier.push(before);
        self.engine.set_game(game);
        Some(())
    }

    /// Runs `work` with `color` to move, and then restores the game.
    fn with_turn<T>(&mut self, color: Color, work: impl FnOnce(&mut Engine) -> T) -> Result<T> {
        let game = self.engine.game()?.clone();
        self.engine.set_game(self.game_for(color)?);
        let result = work(&mut self.engine);
        self.engine.set_game(game);
        Ok(result)
    }

    fn generate(
        &mut self,
        color: Color,
        plays: bool,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<String> {
        let (started, rules) = (Instant::now(), self.engine.game()?.rules());
        // A Go client does not notice that the game has ended, and would hang after an error.
        if let Some(outcome) = self.engine.game()?.outcome().filter(|_| self.is_go) {
            self.earlier.extend(
                self.engine
                    .game()
                    .ok()
                    .filter(|_| plays && outcome != Outcome::Win(!color))
                    .cloned(),
            );
            return Ok(if outcome == Outcome::Win(!color) { "resign" } else { "pass" }.to_owned());
        }
        let played = self.with_turn(color, |engine| engine.choose_move(limits, observer))??;
        if plays {
            let point = |cell: Cell| Point { row: cell.row() as i64, col: cell.col() as i64 };
            let point = played.cell().map(|cell| point(cell).flipped(rules.rows()));
            self.play(color, point).context("illegal move")?;
            self.clocks[color].charge(started.elapsed());
        }
        Ok(board::move_name(played, rules))
    }

    fn analyze(
        &mut self,
        analysis: &Analysis,
        plays: bool,
        id: &str,
        connection: &mut Connection,
    ) -> Result<()> {
        self.is_go = true;
        let game = self.engine.game()?;
        let (rules, color) = (game.rules(), analysis.color.unwrap_or(game.position().turn()));
        let permits = |&cell: &Cell| {
            let mut own = analysis.restrictions.iter().filter(|(_, whose, _)| *whose == color);
            own.all(|(allows, _, points)| {
                *allows == points.iter().flatten().any(|&point| locate(point, rules) == Some(cell))
            })
        };
        let first_moves = FirstMoves::Only(rules.cells().filter(permits).collect());
        let root = self.game_for(color)?.position().clone();
        connection.outbox.send(format_args!("={id}"));
        let mut reporter = Reporter::new(connection, root, analysis.interval, !plays);
        // The reply has already begun, so a position without moves gets a pass or an empty analysis
        // instead of an error.
        let ending = if plays {
            let name = self.generate(
                color,
                true,
                &Limits { first_moves, ..self.clocks[color].limits() },
                &mut reporter,
            );
            format!("play {}\n", name.as_deref().unwrap_or("pass"))
        } else {
            let limits =
                Limits { first_moves, infinite: true, multipv: Some(LINES), ..Limits::default() };
            let _ = self.with_turn(color, |engine| engine.search(&limits, &mut reporter));
            String::new()
        };
        reporter.finish();
        connection.outbox.send(ending);
        Ok(())
    }
}

/// Places an illegal stone, because a Go client keeps it on its own board anyway. The stone is
/// dropped if it would create a second winner.
fn with_stone(game: Game, cell: Cell, color: Color) -> Option<Game> {
    let mut position = Some(game.position().clone()).filter(|position| position.is_empty(cell))?;
    position.set_stone(cell, Some(color));
    position.set_turn(!color);
    Some(Game::from_position(position).unwrap_or(game))
}

/// The cell of a point whose row is counted from the bottom.
fn locate(point: Point, rules: Rules) -> Option<Cell> {
    point.flipped(rules.rows()).on(rules)
}

struct UntilInterrupt<'a>(&'a mut Inbox);

impl Observer for UntilInterrupt<'_> {
    fn should_stop(&mut self) -> bool {
        self.0.holds_stop()
    }
}

fn final_score(game: &Game) -> Result<String> {
    Ok(match game.outcome().context("cannot score")? {
        Outcome::Win(winner) => ["B+1", "W+1"][winner].to_owned(),
        Outcome::Draw => "0".to_owned(),
    })
}

/// The result as GoGui shows it to the user.
fn final_result(game: &Game) -> &'static str {
    match game.outcome() {
        Some(Outcome::Win(winner)) => ["Black wins.", "White wins."][winner],
        Some(Outcome::Draw) => "Draw.",
        None => "The game is not over.",
    }
}
