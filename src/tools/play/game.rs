//! One game, from the empty board or a saved position to the result.

use anyhow::Result;

use super::action::{self, Action};
use super::app::App;
use super::console::Left;
use super::view;
use crate::game::{Color, Outcome};
use crate::record::Record;
use crate::search::{Limits, Score};

const COMMANDS: &str = "  hint       suggest a move
  undo       take back your last move
  resign     give up this game
  save FILE  write the game to a .sgf, .psq or .txt file
  quit       leave the program";

/// How far below the best, in centipawns, the first move of level `max` may score.
const OPENING_VARIETY: u32 = 20;

impl App {
    pub(super) fn play_game(&mut self, mut record: Record) -> Result<()> {
        self.engine.new_game(self.rules);
        self.engine.set_game(record.game.clone());
        for color in Color::BOTH {
            record.names[color].get_or_insert_with(|| self.seats.name(color).to_owned());
        }
        let was_over = record.game.outcome().is_some();
        self.record = Some(record);
        let [black, white] = Color::BOTH.map(|color| self.player(color));
        self.console.say(format_args!("\n{black} against {white}: {}", self.rules))?;
        if self.seats.people() > 0 {
            let advice = action::how_to_move(self.engine.game()?, self.style.coords);
            self.console.say(format_args!("{advice}; or hint, undo, resign, save FILE, help."))?;
        }
        let outcome = self.take_turns()?;
        if was_over {
            self.console.say(format_args!("The game is over: {outcome}."))?;
        } else {
            self.scoreboard.add(&self.seats, outcome);
            self.console.say(self.seats.announcement(outcome))?;
            self.console.say(format_args!("\n{}", self.scoreboard.table()))?;
        }
        self.console.say("Type review to see where the game was decided.")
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
        let variety = self.engine.variety();
        // Unlike the other levels, `max` leaves nothing to chance, and would repeat its games.
        if self.engine.game()?.moves().len() < 2 {
            self.engine.set_variety(variety.max(OPENING_VARIETY))?;
        }
        let cell = self.style.coords.spaced(self.engine.go(&Limits::default(), &mut ())?);
        self.engine.set_variety(variety)?;
        self.console.say(format_args!("{} {cell}.", self.seats.sentence(turn, "play")))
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
                Action::Undo if game.history().len() >= undone => self.engine.undo(undone)?,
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
}
