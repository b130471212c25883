//! Carrying out commands, one after another.

use anyhow::{Context, Result, ensure};

use super::board;
use super::clock::GoClock;
use super::command::{self, Command, NAMES};
use crate::engine::{Engine, Variant};
use crate::game::notation::Point;
use crate::game::{Color, Game, Outcome, Rule, Rules};
use crate::platform::Instant;
use crate::protocol::axes::{cell_from_bottom, spaced};
use crate::protocol::connection::{Connection, Session};
use crate::protocol::inbox::Inbox;
use crate::search::Observer;
use crate::text::lines::Line;

/// One conversation in GTP.
pub struct GtpSession<'e> {
    engine: &'e mut Engine,
    /// The game that the engine was started with.
    given: Rules,
    /// Whether GoGui is told of the square that encloses the board.
    square: bool,
    clocks: [GoClock; 2],
}

impl Session for GtpSession<'_> {
    fn respond(&mut self, line: &Line, connection: &mut Connection) {
        let Some(text) = line.command() else { return };
        // Here a comment may start inside a word.
        let uncommented = text.unwrap_or_default().split('#').next().unwrap_or_default();
        let (id, rest) = command::split_id(uncommented);
        let command = text.map_err(Into::into).and_then(|_| command::parse(rest));
        let quits = matches!(command, Ok(Command::Quit));
        match command.and_then(|command| self.execute(command, connection)) {
            Ok(reply) if reply.is_empty() || reply.starts_with('\n') => {
                connection.outbox.send(format_args!("={id}{reply}\n"));
            }
            Ok(reply) => connection.outbox.send(format_args!("={id} {reply}\n")),
            Err(error) => connection.outbox.refuse(format_args!("?{id} {error}\n")),
        }
        if quits {
            connection.outbox.close();
        }
    }
}

impl<'e> GtpSession<'e> {
    pub fn new(engine: &'e mut Engine, square: bool, inbox: &mut Inbox) -> Self {
        inbox.watch_for(command::is_interrupt);
        let given = engine.game().map_or(Rules::gomoku(Rule::Freestyle), Game::rules);
        engine.new_game(given);
        Self { engine, given, square, clocks: Default::default() }
    }

    fn execute(&mut self, command: Command, connection: &mut Connection) -> Result<String> {
        let game = self.engine.game()?;
        let (rules, position) = (game.rules(), game.position());
        let (width, height) = self.frame(rules);
        match command {
            Command::Quit => {}
            Command::BoardSize { width, height } => self.resize(width, height)?,
            Command::Clear => self.start(rules),
            Command::Play(color, point) => self.play(color, point).context("illegal move")?,
            Command::Undo => self.engine.undo(1).context("cannot undo")?,
            Command::TimeSettings { main, period, stones } => {
                self.clocks = [GoClock::new(main, period, stones); 2];
            }
            Command::TimeLeft { color, time, stones } => self.clocks[color].set_left(time, stones),
            Command::Generate { color, plays } => return self.generate(color, plays, connection),
            Command::Constant(reply) => return Ok(reply.to_owned()),
            Command::IsKnown(name) => return Ok(NAMES.contains(&name.as_str()).to_string()),
            Command::List => return Ok(NAMES.join("\n")),
            Command::Show => return Ok(format!("\n{}", board::drawing(position).join("\n"))),
            Command::FinalScore => return final_score(game),
            Command::Size => return Ok(format!("{width} {height}")),
            Command::Stones => return Ok(board::stones(position, width, height).join("\n")),
            Command::Shading => return Ok(board::shading(rules, width, height)),
            Command::LegalMoves => {
                return Ok(spaced(&game.legal_moves(), |cell| board::name(cell, rules)));
            }
            Command::SideToMove => return Ok(position.turn().to_string()),
            Command::FinalResult => return Ok(final_result(game).to_owned()),
        }
        Ok(String::new())
    }

    /// The width and the height that GoGui is told of.
    fn frame(&self, rules: Rules) -> (usize, usize) {
        let side = rules.rows().max(rules.cols());
        if self.square { (side, side) } else { (rules.cols(), rules.rows()) }
    }

    fn resize(&mut self, width: usize, height: Option<usize>) -> Result<()> {
        let rules = match height {
            // GoGui gives only the width, also of a rectangle.
            None if width == self.frame(self.given).0 => Ok(self.given),
            _ => Variant::of(self.given).on(height.unwrap_or(width), width),
        };
        self.start(rules.context("unacceptable size")?);
        Ok(())
    }

    fn start(&mut self, rules: Rules) {
        self.engine.new_game(rules);
        self.clocks.iter_mut().for_each(GoClock::restart);
    }

    fn play(&mut self, color: Color, point: Option<Point>) -> Option<()> {
        let game = self.engine.game().ok().filter(|game| game.position().turn() == color)?;
        self.engine.play(&[cell_from_bottom(point?, game.rules())?]).ok()
    }

    fn generate(
        &mut self,
        color: Color,
        plays: bool,
        connection: &mut Connection,
    ) -> Result<String> {
        let (started, game) = (Instant::now(), self.engine.game()?);
        let (rules, turn) = (game.rules(), game.position().turn());
        ensure!(color == turn || game.outcome().is_some(), "{turn} is to move");
        let limits = self.clocks[color].limits();
        let cell = self.engine.choose(&limits, &mut UntilInterrupt(&mut connection.inbox))?;
        if plays {
            self.engine.play(&[cell])?;
            self.clocks[color].charge(started.elapsed());
        }
        Ok(board::name(cell, rules))
    }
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

/// GoGui shows it to the user.
fn final_result(game: &Game) -> &'static str {
    match game.outcome() {
        Some(Outcome::Win(winner)) => ["Black wins.", "White wins."][winner],
        Some(Outcome::Draw) => "Draw.",
        None => "The game is not over.",
    }
}
