//! Turns a `ParsedGame` into a `Record`: determines the rules, plays the moves, and checks the
//! result.

use super::contents::{Record, Selection};
use super::diagnostics::{Note, RecordError, RecordErrorKind};
use super::parsed::{LineKind, ParseError, ParsedGame, ParsedMove, Result, Step, Stone, excerpt};
use super::result::{Ending, GameResult};
use super::tree::{GameTree, NodeKind, ROOT};
use crate::game::notation::Point;
use crate::game::{Action, Game, MoveError, Position, Rule, Rules};

/// Piskvork's `0,0`, which means that an engine did not answer. It may be written for either side.
const NO_ANSWER: Point = Point { row: -1, col: -1 };

/// A parsed game, played up to its first illegal move.
pub struct Replay<'a> {
    pub game: Game,
    /// Why the next move cannot be played, if there is one.
    pub refusal: Option<ParseError<'a>>,
}

impl<'a> ParsedGame<'a> {
    /// `locate` finds the line of an error.
    pub fn into_record(
        mut self,
        selection: Selection,
        locate: impl Fn(ParseError) -> RecordError,
    ) -> Result<'a, Record> {
        let rules = self.rules(selection)?;
        let has_unknown_rule = self.rule.or(selection.rule).is_none()
            && (selection.default_rules.is_none() || selection.assumes_rule);
        if has_unknown_rule {
            self.notes.push(Note::guess(format!(
                "the file gives no rule, so the game is read as {rules}"
            )));
        }
        self.orient(rules);

        let Replay { game: whole, refusal } = self.replay(rules)?;
        let played = whole.actions().count();
        let current = self.current.unwrap_or(usize::MAX).min(self.moves.len());
        let ends_line = refusal.as_ref().is_some_and(|error| self.ends_at(played, &error.kind));
        let falls_short = match selection.moves {
            Some(count) => whole.history().len() < count,
            None => played < current && !ends_line,
        };
        if falls_short {
            let count = whole.history().len();
            return Err(refusal.unwrap_or(RecordErrorKind::TooFewMoves { count }.into()));
        }

        let ends_game = ends_line && self.line_kind != LineKind::Variation;
        if self.line_kind != LineKind::Variation {
            self.settle_result(&whole, refusal.as_ref().filter(|_| ends_game));
        }
        if let Some(error) = refusal.filter(|_| ends_line) {
            let note = self.note_on_refusal(played, locate(error));
            self.notes.push(note);
        }
        if ends_game {
            self.moves.truncate(played + 1);
        }

        let mut tree = self.tree.take().unwrap_or_else(|| self.line_as_tree(&whole));
        if ends_game {
            tree.end_main_line_after(played);
        }
        let stated_end = Some(tree.end());
        let mut game = whole.clone();
        (current..played).for_each(|_| _ = game.take_back());
        tree.follow(&game, true);
        let (names, result, notes) = (self.names, self.result, self.notes);
        let mut record = Record {
            names,
            result,
            notes,
            has_unknown_rule,
            stated_end,
            ..Record::with_tree(game, tree)
        };
        if let Some(count) = selection.moves {
            record.follow(&first_moves(whole, count), true);
        }
        Ok(record)
    }

    /// The size, k and rule that the file states, with defaults from `selection`.
    pub fn rules(&self, selection: Selection) -> Result<'a, Rules> {
        let default = selection.default_rules.unwrap_or(Rules::gomoku(Rule::Freestyle));
        let (rows, cols, k) = match self.size {
            Some((rows, cols)) => (rows, cols, self.k.unwrap_or(Rules::default_k(rows, cols))),
            None => (default.rows(), default.cols(), default.k()),
        };
        let rule = selection.rule.or(self.rule).unwrap_or(default.rule());
        Rules::new(rows, cols, k, rule)
            .map_err(|cause| self.in_header(RecordErrorKind::Rules(cause)))
    }

    pub fn replay(&self, rules: Rules) -> Result<'a, Replay<'a>> {
        let mut game = self.start(rules)?;
        let played = self
            .moves
            .iter()
            .try_for_each(|parsed| play(&mut game, parsed.as_ref().map_err(Clone::clone)?));
        let playable_moves = Some(game.history().len());
        Ok(Replay {
            game,
            refusal: played.err().map(|error| ParseError { playable_moves, ..error }),
        })
    }

    fn in_header(&self, kind: RecordErrorKind) -> ParseError<'a> {
        ParseError { place: self.header, ..kind.into() }
    }

    /// Converts the moves' rows to count from the top, now that the board's height is known.
    fn orient(&mut self, rules: Rules) {
        if std::mem::take(&mut self.rows_from_bottom) {
            for parsed in self.moves.iter_mut().flatten() {
                if let Step::Stone(point) = &mut parsed.step {
                    *point = point.flipped(rules.rows());
                }
            }
        }
    }

    fn start(&self, rules: Rules) -> Result<'a, Game> {
        if let Some(opening) = self.opening.filter(|_| self.setup.is_empty()) {
            let game = Game::with_opening(rules, opening);
            return game.map_err(|cause| self.in_header(RecordErrorKind::Rules(cause)));
        }
        let mut position = Position::new(rules);
        for Stone { text, point, color } in &self.setup {
            let off_board =
                || ParseError::at(text, RecordErrorKind::StoneOffBoard { text: excerpt(text) });
            position.set_stone(point.on(rules).ok_or_else(off_board)?, *color);
        }

        let first_mover = self.moves.first().and_then(|stone| stone.as_ref().ok()?.color);
        position.set_turn(first_mover.or(self.turn).unwrap_or(position.turn_by_count()));
        let place = self.setup.last().map(|stone| stone.text);
        Game::from_position(position)
            .map_err(|cause| ParseError { place, ..RecordErrorKind::Setup(cause).into() })
    }

    /// Whether the illegal move at `index` just ends the line, instead of being an error.
    fn ends_at(&self, index: usize, refusal: &RecordErrorKind) -> bool {
        let is_after_end = match refusal {
            RecordErrorKind::IllegalMove { cause, .. } => matches!(cause, MoveError::GameOver(_)),
            RecordErrorKind::OutOfTurn { .. } => false,
            _ => return false,
        };
        // A single word that looks like a cell is not enough evidence of a game.
        let is_last = index + 1 == self.moves.len() && (index > 0 || self.size.is_some());
        match self.line_kind {
            LineKind::Game => is_last,
            // Many moves after the end suggest the wrong rule.
            LineKind::Log => is_last || !is_after_end,
            LineKind::Variation => true,
        }
    }

    /// Completes the stated result from the moves of `game`, and notes any contradiction.
    fn settle_result(&mut self, game: &Game, refusal: Option<&ParseError>) {
        let by_refusal = refusal.and_then(|error| self.result_of_refusal(game, &error.kind));
        let shown = game.outcome().map(GameResult::on_board).or(by_refusal);
        match (&mut self.result, shown) {
            (Some(stated), Some(shown)) if stated.outcome != shown.outcome => {
                let text = format!("the file states '{stated}', but the board shows '{shown}'");
                self.notes.push(Note::conflict(text));
            }
            // Few formats distinguish a foul from other forfeits.
            (Some(stated), Some(shown)) if shown.ending == Some(Ending::Foul) => *stated = shown,
            (Some(stated), Some(shown)) => stated.ending = stated.ending.or(shown.ending),
            (Some(_), None) => {}
            (None, None) if self.has_unnamed_winner => {
                self.notes.push(Note::skip(
                    "the file says that the game was won, but not by which colour",
                ));
            }
            (None, _) => self.result = by_refusal,
        }
    }

    /// The side to move loses by its illegal move, unless the cause may be a damaged file.
    fn result_of_refusal(&self, game: &Game, refusal: &RecordErrorKind) -> Option<GameResult> {
        let RecordErrorKind::IllegalMove { cause, .. } = refusal else { return None };
        let step = &self.moves.get(game.actions().count())?.as_ref().ok()?.step;
        let ending = match (cause, step) {
            (MoveError::Forbidden(_), Step::Stone(_)) => Ending::Foul,
            (MoveError::Occupied(_), Step::Stone(_)) => Ending::Forfeit,
            (MoveError::OffBoard, Step::Stone(point))
                if *point != NO_ANSWER && self.size.is_some() =>
            {
                Ending::Forfeit
            }
            _ => return None,
        };
        Some(GameResult::win(!game.position().turn(), ending))
    }

    fn note_on_refusal(&self, index: usize, error: RecordError) -> Note {
        let later = match self.moves.len() - index - 1 {
            _ if self.line_kind == LineKind::Variation => {
                return Note::conflict(format!("{error}; the line is loaded up to that move"));
            }
            0 => String::new(),
            1 => " and the move that follows".to_owned(),
            count => format!(" and the {count} moves that follow"),
        };
        let result = self.result.map(|result| format!(": {result}")).unwrap_or_default();
        Note::conflict(format!("{error}; the game ends before it{later}{result}"))
    }

    /// Builds a tree with a single line, for a format without variations.
    fn line_as_tree(&self, game: &Game) -> GameTree {
        let mut tree = GameTree::default();
        let moves = self.moves.iter().map_while(|parsed| parsed.as_ref().ok());
        let actions = moves.clone().map_while(|parsed| parsed.on(game.rules()));
        let mut nodes = vec![ROOT];
        for kind in NodeKind::of(actions, game.start().turn()) {
            nodes.push(tree.add(nodes[nodes.len() - 1], kind));
        }
        let remarks = [&self.remarks].into_iter().chain(moves.map(|parsed| &parsed.remarks));
        for (id, remarks) in nodes.into_iter().zip(remarks) {
            tree.node_mut(id).add_properties(&remarks.properties);
            if !remarks.comment.is_empty() {
                tree.node_mut(id).set_comment(&remarks.comment);
            }
        }
        tree
    }
}

/// The first `count` moves of `game`, without any decision that follows them.
fn first_moves(mut game: Game, count: usize) -> Game {
    let ends_in_decision =
        |game: &Game| game.actions().last().is_some_and(|last| last.played().is_none());
    while game.history().len() > count || ends_in_decision(&game) {
        game.take_back();
    }
    game
}

fn play<'a>(game: &mut Game, stone: &ParsedMove<'a>) -> Result<'a, ()> {
    let (rules, turn, number) = (game.rules(), game.position().turn(), game.history().len() + 1);
    let (place, action) = (stone.text, stone.on(rules));
    let text = || match action.as_ref().and_then(Action::stone) {
        Some(cell) if place.is_empty() => cell.to_string(),
        _ => excerpt(place),
    };
    if stone.color == Some(!turn) {
        return Err(ParseError::at(
            place,
            RecordErrorKind::OutOfTurn { number, text: text(), rules, turn },
        ));
    }
    let action = action
        .clone()
        .map(|action| action.played().map_or(action, |played| game.action_for(played)));
    action.ok_or(MoveError::OffBoard).and_then(|action| game.act(&action)).map_err(|cause| {
        ParseError::at(place, RecordErrorKind::IllegalMove { number, text: text(), rules, cause })
    })
}
