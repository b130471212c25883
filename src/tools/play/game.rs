//! One game, from the empty board to the result.

use std::path::Path;

use anyhow::Result;

use super::action::{self, Action};
use super::app::App;
use super::console::Left;
use super::view;
use crate::engine::{Level, Rng};
use crate::game::{Cell, Color, Outcome};
use crate::record::Record;
use crate::search::{FirstMoves, Info, Limits, Score};
use crate::storage;

const COMMANDS: &str = "  hint       suggest a move
  undo       take back your last move
  resign     give up this game
  save FILE  write the game to a .sgf, .psq or .txt file
  quit       leave the program";

/// How many first moves the top level picks among, and how far below the best they may score.
const OPENING_CHOICES: usize = 5;
const OPENING_MARGIN: i32 = 20;

impl App {
    pub(super) fn play_game(&mut self) -> Result<()> {
        self.engine.new_game(self.rules);
        self.names = Color::BOTH.map(|color| Some(self.seats.name(color).to_owned()));
        let [black, white] = Color::BOTH.map(|color| self.player(color));
        self.console.say(format_args!("\n{black} against {white}: {}", self.rules))?;
        if self.seats.people() > 0 {
            let advice = action::how_to_move(self.engine.game()?, self.style.coords);
            self.console.say(format_args!("{advice}; or hint, undo, resign, save FILE, help."))?;
        }
        let outcome = self.take_turns()?;
        self.scoreboard.add(&self.seats, outcome);
        self.console.say(self.seats.announcement(outcome))?;
        self.console.say(format_args!("\n{}", self.scoreboard.table()))
    }

    /// The name, and the symbol of the stones.
    pub(super) fn player(&self, color: Color) -> String {
        format!("{} ({})", self.seats.name(color), self.style.stones.symbols()[color])
    }

    fn take_turns(&mut self) -> Result<Outcome> {
        loop {
            let game = self.engine.game()?;
            let board = view::board(game, self.style, self.console.screen());
            self.console.say(format_args!("\n{board}\n"))?;
            let turn = game.position().turn();
            if let Some(outcome) = game.outcome() {
                return Ok(outcome);
            } else if !self.seats.0[turn].is_person() {
                self.computers_turn(turn)?;
            } else if let Some(outcome) = self.persons_turn(turn)? {
                return Ok(outcome);
            }
        }
    }

    fn computers_turn(&mut self, turn: Color) -> Result<()> {
        let mut limits = Limits::default();
        // Unlike the other levels, this one leaves nothing to chance, and would repeat its games.
        if self.engine.level() == Level::Max && self.engine.game()?.moves().len() < 2 {
            limits.first_moves = FirstMoves::Only(vec![self.varied_opening()?]);
        }
        let cell = self.style.coords.spaced(self.engine.go(&limits, &mut ())?);
        self.console.say(format_args!("{} {cell}.", self.seats.sentence(turn, "play")))
    }

    fn varied_opening(&mut self) -> Result<Cell> {
        let mut lines: Vec<Info> = Vec::new();
        let limits = Limits { multipv: Some(OPENING_CHOICES), ..Limits::default() };
        let best = self.engine.analyze(&limits, &mut |line: &Info| {
            lines.truncate(line.rank - 1);
            lines.push(line.clone());
        })?;
        let is_as_good = |line: &&Info| match (best.score, line.score) {
            (Score::Cp(best), Score::Cp(other)) => best - other <= OPENING_MARGIN,
            (best, other) => best == other,
        };
        let cells: Vec<Cell> = lines.iter().filter(is_as_good).map(|line| line.pv[0]).collect();
        Ok(Rng::new(self.engine.seed()).pick(&cells))
    }

    /// Asks until the board has changed, or the person has ended the game.
    fn persons_turn(&mut self, turn: Color) -> Result<Option<Outcome>> {
        let (question, coords) = (format!("{} to move", self.player(turn)), self.style.coords);
        loop {
            let game = self.engine.game()?;
            // Against the computer, its reply is taken back too.
            let undone = if self.seats.people() == 2 { 1 } else { 2 };
            match self.console.ask_for(&question, |line| Action::parse(line, game, coords))? {
                Action::Move(cell) => self.engine.play(&[cell])?,
                Action::Undo if game.moves().len() >= undone => self.engine.undo(undone)?,
                Action::Resign => {
                    self.console.say(self.seats.sentence(turn, "resign") + ".")?;
                    return Ok(Some(Outcome::Win(!turn)));
                }
                Action::Quit => return Err(Left.into()),
                aside => {
                    self.answer(aside)?;
                    continue;
                }
            }
            return Ok(None);
        }
    }

    /// Replies to an action that leaves the game as it is.
    fn answer(&mut self, action: Action) -> Result<()> {
        let reply = match action {
            Action::Undo => "There is nothing to undo.".to_owned(),
            Action::Hint => self.hint()?,
            Action::Save(path) => self.save(&path),
            Action::Help => {
                let advice = action::how_to_move(self.engine.game()?, self.style.coords);
                format!("{advice}. The first with {} in a row wins.\n{COMMANDS}", self.rules.k())
            }
            _ => return Ok(()),
        };
        self.console.say(reply)
    }

    fn hint(&mut self) -> Result<String> {
        let best = self.engine.analyze(&Limits::default(), &mut ())?;
        let outlook = match best.score {
            Score::Win(_) => ", which wins with the right play",
            Score::Loss(_) => ", though best play beats every move",
            Score::Cp(_) => "",
        };
        Ok(format!("Hint: {}{outlook}.", self.style.coords.spaced(best.pv[0])))
    }

    /// Saves the game in progress, or else the last one, and says how that went.
    pub(super) fn save(&self, path: &str) -> String {
        let game = self.engine.game().ok().filter(|_| self.names[Color::Black].is_some());
        let record =
            game.map(|game| Record { names: self.names.clone(), ..Record::new(game.clone()) });
        match record.map(|record| storage::save_record(Path::new(path), &record)) {
            None => "There is no game to save yet.".to_owned(),
            Some(Ok(())) => format!("Saved to {path}."),
            Some(Err(error)) => format!("Cannot save {error}."),
        }
    }
}
