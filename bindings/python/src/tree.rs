//! Game trees and files of games: everything that needs no search.

use std::path::PathBuf;
use std::sync::Mutex;

use inarow::files::{self, Origin};
use inarow::{Action, Color, Error, Move, MoveError, Position, Record, Rules, Selection};
use pyo3::prelude::*;

use crate::errors::{Result, code_of, lock, refusal};
use crate::game::Game;
use crate::values::{self, Pair, PlainAction, PlainMove, names, pair, pairs, plain_action};

/// The result, and the winning line.
pub type PlainEnding = Option<(String, Vec<Pair>)>;
/// The rule, the seat to act, what it may do, the number of offers, and those made.
type PlainOpening = (String, String, Vec<String>, Option<usize>, Vec<Pair>);
type PlainStatus =
    ((usize, usize, usize), String, String, Vec<PlainMove>, String, Option<PlainOpening>, String);
type PlainRecord = (
    [Option<String>; 2],
    Vec<PlainAction>,
    Vec<PlainAction>,
    Vec<(Pair, String)>,
    bool,
    Option<(String, Option<String>)>,
    Vec<String>,
);

#[derive(Clone, Default)]
pub struct State {
    record: Option<Record>,
    origin: Option<Origin>,
    keeps_branches: bool,
}

impl State {
    pub fn record(&self) -> Result<&Record> {
        Ok(self.record.as_ref().ok_or(Error::NoGame)?)
    }

    fn record_mut(&mut self) -> Result<&mut Record> {
        Ok(self.record.as_mut().ok_or(Error::NoGame)?)
    }

    pub fn game(&self) -> Result<&inarow::Game> {
        Ok(&self.record()?.game)
    }

    fn start(&mut self, game: inarow::Game) {
        (self.record, self.origin) = (Some(Record::new(game)), None);
    }

    /// Takes all of `actions`, or none.
    pub fn act(&mut self, actions: &[Action]) -> Result<PlainEnding> {
        let mut game = self.game()?.clone();
        for action in actions {
            game.act(action).map_err(|cause| match action.stone() {
                Some(cell) => refusal(code_of(cause), format_args!("{cell}: {cause}")),
                None => cause.into(),
            })?;
        }
        self.follow(&game)?;
        Ok(ending(&game).filter(|_| !actions.is_empty()))
    }

    fn follow(&mut self, game: &inarow::Game) -> Result<()> {
        let keeps_branches = self.keeps_branches;
        self.record_mut().map(|record| record.follow(game, keeps_branches))
    }
}

fn ending(game: &inarow::Game) -> PlainEnding {
    Some((game.outcome()?.to_string(), pairs(&game.winning_line())))
}

/// The native half of `GameTree`.
#[pyclass(frozen, module = "inarow._native")]
#[derive(Default)]
pub struct Tree(pub Mutex<State>);

impl Tree {
    pub fn loaded(record: Record, origin: Option<Origin>) -> Self {
        Self(Mutex::new(State { record: Some(record), origin, keeps_branches: false }))
    }

    fn act(&self, actions: &[Action]) -> Result<PlainEnding> {
        lock(&self.0)?.act(actions)
    }

    fn look<T>(&self, look: impl FnOnce(&Record) -> T) -> Result<T> {
        lock(&self.0)?.record().map(look)
    }
}

#[pymethods]
impl Tree {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn copy(&self) -> Result<Self> {
        Ok(Self(Mutex::new(lock(&self.0)?.clone())))
    }

    fn keeps_branches(&self) -> Result<bool> {
        Ok(lock(&self.0)?.keeps_branches)
    }

    fn keep_branches(&self, keeps: bool) -> Result<()> {
        lock(&self.0).map(|mut state| state.keeps_branches = keeps)
    }

    /// `name` is a rule if there is a `size`, and otherwise a whole game, such as `tictactoe`.
    fn start(
        &self,
        size: Option<(usize, usize, usize)>,
        name: &str,
        opening: Option<&str>,
    ) -> Result<()> {
        let mut game = match size {
            Some((rows, cols, k)) => inarow::Game::new(Rules::new(rows, cols, k, name.parse()?)?),
            None => name.parse()?,
        };
        if let Some(opening) = opening {
            game = inarow::Game::with_opening(game.rules(), opening.parse()?)?;
        }
        lock(&self.0).map(|mut state| state.start(game))
    }

    fn start_at(&self, game: PyRef<Game>) -> Result<()> {
        lock(&self.0).map(|mut state| state.start(game.0.clone()))
    }

    fn set_up(
        &self,
        diagram: Option<&str>,
        stones: [Vec<Pair>; 2],
        turn: Option<&str>,
    ) -> Result<()> {
        let (mut state, turn) = (lock(&self.0)?, turn.map(values::color).transpose()?);
        let rules = state.game()?.rules();
        let mut position = match diagram {
            Some(diagram) => Position::from_diagram(rules, diagram)
                .map_err(|cause| refusal("bad-position", cause))?,
            None => Position::new(rules),
        };
        if stones[0].len() > stones[1].len() {
            position.set_turn(Color::White);
        }
        for (color, stones) in [Color::Black, Color::White].into_iter().zip(stones) {
            for cell in values::cells(stones)? {
                if !rules.contains(cell) {
                    return Err(MoveError::OffBoard.into());
                } else if position.stone(cell).is_some() {
                    return Err(refusal("bad-position", format_args!("{cell} is listed twice")));
                }
                position.set_stone(cell, Some(color));
            }
        }
        position.set_turn(turn.unwrap_or(position.turn()));
        state.start(
            inarow::Game::from_position(position)
                .map_err(|cause| refusal("bad-position", cause))?,
        );
        Ok(())
    }

    fn play(&self, moves: Vec<PlainMove>) -> Result<PlainEnding> {
        let action = |played: PlainMove| {
            Ok(played.map(values::cell).transpose()?.map_or(Action::Move(Move::Pass), Action::from))
        };
        self.act(&moves.into_iter().map(action).collect::<Result<Vec<_>>>()?)
    }

    fn choose(&self, color: &str) -> Result<PlainEnding> {
        self.act(&[Action::Choose(values::color(color)?)])
    }

    fn declare(&self, count: usize) -> Result<PlainEnding> {
        self.act(&[Action::Declare(count)])
    }

    fn offer(&self, offers: Vec<Pair>) -> Result<PlainEnding> {
        self.act(&[Action::Offer(values::cells(offers)?)])
    }

    fn select(&self, cell: Pair) -> Result<PlainEnding> {
        self.act(&[Action::Select(values::cell(cell)?)])
    }

    fn undo(&self, count: usize) -> Result<()> {
        let mut state = lock(&self.0)?;
        let mut game = state.game()?.clone();
        for played in 0..count {
            game.take_back().ok_or(Error::NothingToUndo { played })?;
        }
        state.follow(&game)
    }

    fn redo(&self, count: usize) -> Result<PlainEnding> {
        let actions = self.look(|record| record.continuation(count))?;
        match actions.len() {
            known if known == count => self.act(&actions),
            known => {
                Err(refusal("nothing-to-redo", format_args!("the line ends after {known} more")))
            }
        }
    }

    fn variations(&self) -> Result<Vec<PlainAction>> {
        self.look(|record| record.variations().iter().map(plain_action).collect())
    }

    /// Takes the variation with this index, and returns whether there is one.
    fn enter(&self, index: usize) -> Result<bool> {
        let action = self.look(|record| record.variations().into_iter().nth(index))?;
        Ok(action.map(|action| self.act(&[action])).transpose()?.is_some())
    }

    /// Goes back to the start.
    fn rewind(&self) -> Result<()> {
        self.undo(self.look(|record| record.game.actions().count())?)
    }

    fn comment(&self) -> Result<String> {
        self.look(Record::comment)
    }

    fn set_comment(&self, text: &str) -> Result<()> {
        lock(&self.0)?.record_mut().map(|record| record.set_comment(text))
    }

    fn set_names(&self, names: [Option<String>; 2]) -> Result<()> {
        lock(&self.0)?.record_mut().map(|record| record.names = names)
    }

    fn ending(&self) -> Result<PlainEnding> {
        self.look(|record| ending(&record.game))
    }

    fn status(&self) -> Result<PlainStatus> {
        self.look(|Record { game, .. }| {
            let (rules, position) = (game.rules(), game.position());
            let opening = game.opening_rule().zip(game.stage()).map(|(rule, stage)| {
                (
                    rule.to_string(),
                    stage.seat.to_string(),
                    names(stage.may),
                    stage.offer_count,
                    pairs(stage.offers),
                )
            });
            (
                (rules.rows(), rules.cols(), rules.k()),
                rules.rule().to_string(),
                position.diagram(),
                game.history().iter().copied().map(values::plain_move).collect(),
                position.turn().to_string(),
                opening,
                game.seat_of(Color::Black).to_string(),
            )
        })
    }

    fn record(&self) -> Result<PlainRecord> {
        self.look(|record| {
            (
                record.names.clone(),
                record.game.actions().map(|action| plain_action(&action)).collect(),
                record.continuation(usize::MAX).iter().map(plain_action).collect(),
                record.labels().into_iter().map(|(cell, text)| (pair(cell), text)).collect(),
                record.has_next,
                record.result.map(|result| {
                    (result.outcome.to_string(), result.ending.map(|it| it.to_string()))
                }),
                names(&record.notes),
            )
        })
    }

    fn show(&self, is_compact: bool, has_letters: bool) -> Result<String> {
        self.look(|record| inarow::show(&record.game, is_compact, has_letters))
    }

    fn legal(&self) -> Result<Vec<Pair>> {
        self.look(|record| pairs(&record.game.legal_moves()))
    }

    fn forbidden(&self) -> Result<Vec<Pair>> {
        self.look(|record| pairs(&record.game.forbidden_moves()))
    }

    /// Returns the reader's notes.
    fn load(&self, py: Python, path: PathBuf, reading: Reading) -> Result<Vec<String>> {
        py.detach(|| {
            let mut state = lock(&self.0)?;
            let selection = reading.selection()?;
            let selection =
                state.record.as_ref().map_or(selection, |current| selection.after(current));
            let (record, origin) = files::load_record(&path, selection)?;
            let notes = names(&record.notes);
            (state.record, state.origin) = (Some(record), Some(origin));
            Ok(notes)
        })
    }

    /// Returns what the format leaves out.
    fn save(&self, py: Python, path: PathBuf, chess: bool) -> Result<Vec<String>> {
        py.detach(|| {
            let State { record, origin, .. } = &mut *lock(&self.0)?;
            let record = record.as_ref().ok_or(Error::NoGame)?;
            Ok(names(files::save_record(&path, record, chess, origin.as_mut())?))
        })
    }

    fn to_bytes(&self, format: &str, chess: bool) -> Result<Vec<u8>> {
        let format = values::format(format, chess)?;
        self.look(|record| record.to_bytes(format))?.map_err(|limit| refusal("file", limit))
    }
}

/// How to read a file.
#[derive(FromPyObject)]
pub struct Reading {
    rule: Option<String>,
    number: Option<usize>,
    moves: Option<usize>,
    chess: bool,
    encoding: Option<String>,
}

impl Reading {
    pub fn selection(&self) -> Result<Selection> {
        let mut selection = Selection::default();
        selection.rule = self.rule.as_deref().map(str::parse).transpose()?;
        let encoding = self.encoding.as_deref().map(str::parse).transpose();
        selection.encoding = encoding.map_err(|cause| refusal("bad-option", cause))?;
        (selection.game, selection.moves, selection.rows_from_bottom) =
            (self.number, self.moves, self.chess);
        Ok(selection)
    }
}

/// The native half of `Collection`.
#[pyclass(frozen, module = "inarow._native")]
pub struct File(Origin);

#[pymethods]
impl File {
    /// Reads `path`, unless its `contents` are given.
    #[new]
    fn new(py: Python, path: PathBuf, contents: Option<&[u8]>, reading: Reading) -> Result<Self> {
        let selection = reading.selection()?;
        let open = || match contents {
            Some(bytes) => Origin::decode(&path, bytes, selection),
            None => Origin::open(&path, selection),
        };
        Ok(Self(py.detach(open)?))
    }

    fn __len__(&self) -> usize {
        self.0.game_count()
    }

    /// The game with this number, from 1.
    fn game(&self, number: usize) -> Result<Tree> {
        let (record, origin) = self.0.read(number)?;
        Ok(Tree::loaded(record, Some(origin)))
    }
}

/// Writes a file of these games, and returns what its format leaves out.
#[pyfunction]
pub fn write(path: PathBuf, trees: Vec<PyRef<Tree>>, chess: bool) -> Result<Vec<String>> {
    let record = |tree: &PyRef<Tree>| lock(&tree.0)?.record().cloned();
    let records = trees.iter().map(record).collect::<Result<Vec<Record>>>()?;
    Ok(names(files::save_records(&path, &records, chess)?))
}
