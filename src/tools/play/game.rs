//! One game, from the empty board or a saved position to the result.

use anyhow::Result;

use super::app::App;
use super::console::Left;
use super::input::{self, Input};
use super::players::Seats;
use super::{view, wording};
use crate::engine::Level;
use crate::game::{Action, Color, Game, Move, Outcome};
use crate::record::{Ending, Record};
use crate::search::{Limits, Score};

const COMMANDS: &str = "  hint       suggest a move
  undo       take back your last move
  resign     give up this game
  save FILE  write the game to a file, such as game.sgf
  quit       leave the program";

/// Level `max` picks its first move among those within this many centipawns of the best.
const OPENING_VARIETY: u32 = 20;

impl App<'_> {
    pub(super) fn play_game(&mut self, mut record: Record) -> Result<()> {
        self.engine.start_game(record.game.clone());
        self.style = self.style.on(self.rules);
        let seats = self.seated()?;
        for color in Color::BOTH {
            record.names[color].get_or_insert_with(|| seats.name(color).to_owned());
        }
        let was_over = record.game.outcome().is_some();
        self.record = Some(record);
        let [black, white] = Color::BOTH.map(|color| self.player(&seats, color));
        self.console.say(format_args!("\n{black} against {white}: {}", self.title()))?;
        if self.seats.people() > 0 {
            let advice = input::how_to_move(self.engine.game()?, self.style.coords);
            self.console.say(format_args!("{advice}; or hint, undo, resign, save FILE, help."))?;
        }
        let outcome = self.take_turns()?;
        if was_over {
            self.console.say(format_args!("The game is over: {outcome}."))?;
        } else {
            let seats = self.seated()?;
            self.scoreboard.add(&seats, outcome);
            self.console.say(seats.announcement(outcome))?;
            self.console.say(format_args!("\n{}", self.scoreboard.table()))?;
        }
        self.console.say("Type review to see where the game was decided.")
    }

    /// The next game's rules, in words.
    pub(super) fn title(&self) -> String {
        self.opening
            .map_or(self.rules.to_string(), |opening| format!("{}, opening {opening}", self.rules))
    }

    /// The name, and the symbol of the stones.
    pub(super) fn player(&self, seats: &Seats, color: Color) -> String {
        format!("{} ({})", seats.name(color), self.style.stones.symbols()[color])
    }

    fn seated(&self) -> Result<Seats> {
        Ok(self.seats.in_game(self.engine.game()?))
    }

    fn take_turns(&mut self) -> Result<Outcome> {
        loop {
            let game = self.engine.game()?;
            let board = view::board(game, self.style, self.console.screen());
            self.console.say(format_args!("\n{board}\n"))?;
            let turn = game.actor();
            if let Some(outcome) = game.outcome() {
                return Ok(outcome);
            } else if game.must_pass() {
                let player = self.player(&self.seated()?, turn);
                self.console.say(format_args!("Every cell is forbidden to {player}: pass."))?;
                self.engine.act(&[Action::Move(Move::Pass)])?;
            } else if !self.seated()?.0[turn].is_person() {
                if let Some(outcome) = self.computers_turn(turn)? {
                    return Ok(outcome);
                }
            } else if let Some(outcome) = self.persons_turn(turn)? {
                return Ok(outcome);
            }
        }
    }

    /// Returns the outcome if a bot forfeits.
    fn computers_turn(&mut self, turn: Color) -> Result<Option<Outcome>> {
        let decided = match &mut self.bot {
            Some(bot) => bot.decide(self.engine.game()?)?,
            None => Ok(vec![self.engines_action()?]),
        };
        let seats = self.seated()?;
        let actions = match decided {
            Ok(actions) => actions,
            Err(cause) => {
                self.console.say(format_args!("{}: {cause}.", seats.sentence(turn, "forfeit")))?;
                self.record_loss(turn, Ending::Forfeit);
                return Ok(Some(Outcome::Win(!turn)));
            }
        };
        for action in &actions {
            let (verb, object) = wording::describe(action, self.style.coords);
            self.console.say(format_args!("{} {object}.", seats.sentence(turn, verb)))?;
        }
        Ok(self.engine.act(&actions).map(|()| None)?)
    }

    fn engines_action(&mut self) -> Result<Action> {
        let variety = self.engine.variety();
        // Unlike the other levels, `max` is deterministic and would repeat its games.
        if self.engine.game()?.moves().len() < 2 {
            self.engine.set_variety(variety.max(OPENING_VARIETY))?;
        }
        let action = self.engine.decide(&Limits::default(), &mut ())?;
        self.engine.set_variety(variety)?;
        Ok(action)
    }

    /// Asks until the board has changed, or the person has ended the game.
    fn persons_turn(&mut self, turn: Color) -> Result<Option<Outcome>> {
        let (game, coords, seats) =
            (self.engine.game()?.clone(), self.style.coords, self.seated()?);
        let question = match game.stage() {
            Some(stage) => {
                format!("{} to {}", seats.name(turn), wording::task(&game, stage, coords))
            }
            None => format!("{} to move", self.player(&seats, turn)),
        };
        let undone = self.undo_count(game.clone());
        loop {
            match self.console.ask_for(&question, |line| Input::parse(line, &game, coords))? {
                Input::Act(action) => self.engine.act(&[action])?,
                Input::Undo if undone > 0 => self.engine.undo(undone)?,
                Input::Resign => {
                    self.console.say(seats.sentence(turn, "resign") + ".")?;
                    self.record_loss(turn, Ending::Resignation);
                    return Ok(Some(Outcome::Win(!turn)));
                }
                Input::Quit => return Err(Left.into()),
                aside => {
                    self.answer(aside)?;
                    continue;
                }
            }
            return Ok(None);
        }
    }

    /// The number of actions back to a person's last turn, or 0 if there was none.
    fn undo_count(&self, mut game: Game) -> usize {
        let is_persons = || {
            game.take_back()?;
            Some(self.seats.0[game.seat_of(game.actor())].is_person() && !game.must_pass())
        };
        std::iter::from_fn(is_persons)
            .position(|is_persons| is_persons)
            .map_or(0, |index| index + 1)
    }

    /// Replies to input that does not change the game.
    fn answer(&mut self, input: Input) -> Result<()> {
        let reply = match input {
            Input::Undo => "There is nothing to undo.".to_owned(),
            Input::Hint => self.hint()?,
            Input::Save(path) => self.save(&path),
            Input::Help => {
                let advice = input::how_to_move(self.engine.game()?, self.style.coords);
                format!("{advice}. The first with {} in a row wins.\n{COMMANDS}", self.rules.k())
            }
            _ => return Ok(()),
        };
        self.console.say(reply)
    }

    fn hint(&mut self) -> Result<String> {
        if self.engine.game()?.stage().is_some() {
            let level = self.engine.level();
            self.engine.set_level(Level::Max);
            let action = self.engine.decide(&Limits::default(), &mut ());
            self.engine.set_level(level);
            let (verb, object) = wording::describe(&action?, self.style.coords);
            return Ok(format!("Hint: {verb} {object}."));
        }
        let best = self.engine.analyze(&Limits::default(), &mut ())?;
        let outlook = match best.score {
            Score::Win(_) => ", which wins with the right play",
            Score::Loss(_) => ", though every move loses to best play",
            Score::Cp(_) => "",
        };
        Ok(format!("Hint: {}{outlook}.", self.style.coords.spaced(best.pv[0])))
    }
}
