//! One game in the console: playing it to its result, and saving, loading and reviewing it.

use std::path::Path;

use anyhow::Result;

use super::console::{Input, Left, how_to_move};
use super::players::{Player, Seats};
use super::{App, view};
use crate::engine::Level;
use crate::game::notation::coords::Coords;
use crate::game::{Action, Color, Game, Move, Outcome, Rule};
use crate::record::{Ending, GameResult, Note, NoteKind, Omission, Record, Selection};
use crate::review::{MoveReview, SideSummary};
use crate::search::{Limits, Score};
use crate::storage::{self, FileError, Origin};
use crate::text::escaped;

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
        let is_unbeatable = self.is_unbeatable(&record.game);
        self.record = Some(record);
        let [black, white] = Color::BOTH.map(|color| self.player(&seats, color));
        self.console.say(format_args!("\n{black} against {white}: {}", self.title()))?;
        if is_unbeatable {
            self.console.say("The computer follows a proof, and cannot be beaten.")?;
        }
        if self.seats.people() > 0 {
            let advice = how_to_move(self.engine.game()?, self.style.coords);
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
        match (&self.start, self.opening) {
            (Some(_), _) => format!("{}, from the certificate's position", self.rules),
            (None, Some(opening)) => format!("{}, opening {opening}", self.rules),
            (None, None) => self.rules.to_string(),
        }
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
            let (verb, object) = view::describe(action, self.style.coords);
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
                format!("{} to {}", seats.name(turn), view::task(&game, stage, coords))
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
                let advice = how_to_move(self.engine.game()?, self.style.coords);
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
            let (verb, object) = view::describe(&action?, self.style.coords);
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

    /// The record of the game in progress, or else of the last one.
    fn follow_game(&mut self) -> Option<&mut Record> {
        let (game, record) = (self.engine.game().ok()?, self.record.as_mut()?);
        record.follow(game, false);
        Some(record)
    }

    /// Records the result, unless the game is in a variation of a loaded record.
    pub(super) fn record_loss(&mut self, loser: Color, ending: Ending) {
        if let Some(record) = self.follow_game().filter(|record| record.tree.is_at_end()) {
            record.result = Some(GameResult::win(!loser, ending));
        }
    }

    /// Saves the current or last game, and returns a message for the user.
    pub(super) fn save(&mut self, path: &str) -> String {
        self.follow_game();
        self.record.as_ref().map_or("There is no game to save yet.".to_owned(), |record| {
            save(path, record, self.style.coords, self.origin.as_mut())
        })
    }

    /// Loads the file as the next game. The players are taken from the file if one of them is the
    /// computer, or if two people are playing.
    pub(super) fn load(&mut self, path: &Path) -> Result<Record, FileError> {
        let load = |default_rules| {
            let rows_from_bottom = self.style.coords.counts_from_bottom();
            let selection = Selection {
                default_rules,
                rows_from_bottom,
                encoding: self.encoding,
                assumes_rule: self.rules.rule() == Rule::default(),
                ..Selection::default()
            };
            storage::load_record(path, selection)
        };
        // A move string does not state its game. Try the selected game first, and then gomoku.
        let fits = |(record, _): &(Record, _)| {
            record.notes.iter().all(|note| note.kind() != NoteKind::Conflict)
        };
        let (record, origin) = match load(Some(self.rules)) {
            Ok(chosen) if fits(&chosen) => chosen,
            chosen => match load(None) {
                Ok(gomoku) if fits(&gomoku) => gomoku,
                gomoku => chosen.or(gomoku)?,
            },
        };
        self.origin = Some(origin);
        (self.rules, self.opening) = (record.game.rules(), record.game.opening_rule());
        self.start = None;
        if let [Some(black), Some(white)] =
            record.names.each_ref().map(|name| Player::parse(name.as_deref()?).ok())
            && (!black.is_person() || !white.is_person() || self.seats.people() == 2)
            && let Ok(seats) = Seats::new([black, white])
        {
            self.seats = seats.in_game(&record.game);
        }
        Ok(record)
    }

    /// Prints the reader's notes about the game just loaded.
    pub(super) fn say_notes(&mut self, record: &Record) -> Result<()> {
        let count = self.origin.as_ref().map(Origin::game_count).filter(|&count| count > 1);
        let others = count.map(|count| format!("this is the first of {count} games in the file"));
        let mut notes = others.into_iter().chain(record.notes.iter().map(Note::to_string));
        notes.try_for_each(|note| self.console.say(escaped(&format!("Note: {note}."))))
    }

    /// Lists the graded and marked moves of the last game.
    pub(super) fn review(&mut self) -> Result<()> {
        let Some(names) = self.follow_game().map(|record| record.names.clone()) else {
            return self.console.say("There is no game to review yet.");
        };
        self.console.say("\nReviewing the game...")?;
        let reviews = self.engine.review(&Limits::default(), &mut ())?;
        let names = Vec::from_iter(
            names
                .iter()
                .zip(["Black", "White"])
                .map(|(name, color)| escaped(name.as_deref().unwrap_or(color))),
        );
        let faults = Vec::from_iter(
            reviews.iter().filter_map(|review| self.fault(review, &names[review.color as usize])),
        );
        faults.iter().try_for_each(|fault| self.console.say(fault))?;
        for (color, name) in Color::BOTH.into_iter().zip(names) {
            let [inaccuracies, mistakes, blunders] = SideSummary::of(&reviews, color).errors;
            self.console.say(format_args!(
                "{name}: inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}."
            ))?;
        }
        Ok(())
    }

    fn fault(&self, review: &MoveReview, name: &str) -> Option<String> {
        let grade = review
            .severity()
            .map(|severity| severity.to_string())
            .or(review.mark().map(|mark| mark.to_string()))?;
        let [played, best] = [review.played, review.best].map(|it| {
            format!("{} ({:.0}%)", self.style.coords.spaced(it.cell), 100.0 * it.score.winrate())
        });
        Some(format!("Move {}, {name}: {grade} {played}; better was {best}.", review.number))
    }
}

/// Saves the record, and returns a message for the user.
pub fn save(path: &str, record: &Record, coords: Coords, origin: Option<&mut Origin>) -> String {
    match storage::save_record(Path::new(path), record, coords.counts_from_bottom(), origin) {
        Ok(omissions) if omissions.is_empty() => format!("Saved to {path}."),
        Ok(omissions) => {
            format!("Saved to {path}, which cannot hold: {}.", Omission::list(&omissions))
        }
        Err(error) => format!("Cannot save {error}."),
    }
}
