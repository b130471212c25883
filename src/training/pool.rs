//! The teacher's games, many at once: self-play, or a match against the engine.

use std::cell::RefCell;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::features::{TEACHER_FIELDS, describe_for_teacher, place};
use super::gate::{self, half_points};
use super::gumbel::{Tree, Verdict};
use super::sample::Sample;
use super::tactics::{board_of, built_in_model, search, searcher_for, vcf};
use crate::engine::{Engine, Rng};
use crate::eval::WeightSource;
use crate::game::{Cell, Color, Game, Move, Outcome, Rules};
use crate::search::Searcher;
use crate::threat::Board;
use crate::tools::openings::{self, Balance};
use crate::tools::selfplay::{engine_for, in_rotation};
use crate::tools::train::targets::candidates;

/// A game with this many stones is called a draw.
const MAX_STONES: usize = 140;
const ROOT_VCF_FOURS: u32 = 400;
/// The λ of TD(λ): the weight of the next position's target against this position's own value.
const TD_LAMBDA: f32 = 0.85;
/// In self-play, one move in N is drawn at random from the best few.
const EXPLORATION_ODDS: u64 = 50;
const EXPLORATION_WIDTH: usize = 16;
/// A self-play game is resigned at a value this near to 0 or 1. One game in `PLAY_OUT_ODDS` is
/// played out, so that the network still sees such positions.
const RESIGNATION: f32 = 0.015;
const PLAY_OUT_ODDS: u64 = 3;
/// Openings are balanced roughly, since the other games wait meanwhile.
const BALANCE: Balance = Balance { nodes: 200, margin: 200 };

/// The teacher's opponent.
#[derive(Clone, Copy)]
pub enum Opponent {
    /// Self-play. Each finished game yields its samples and is replaced by a new one.
    Itself,
    /// The built-in network, with this many nodes a move. Two games share each opening.
    Engine(u32),
}

/// Games on one size of board.
pub struct Pool {
    tables: Vec<Table>,
    cell_count: usize,
}

impl Pool {
    /// `simulations` is the teacher's budget for each move.
    pub fn new(
        rotation: &[Rules],
        games: usize,
        simulations: u32,
        opponent: Opponent,
        seed: u64,
    ) -> Result<Self> {
        let size = |rules: &Rules| (rules.rows(), rules.cols());
        ensure!(
            rotation.iter().all(|it| size(it) == size(&rotation[0])),
            "a pool has one board size"
        );
        let table = |number: usize| {
            let mut rng = Rng::for_job(seed, number as u64);
            let (game, rival) = match opponent {
                Opponent::Itself => {
                    (new_opening(in_rotation(rotation, number as u64), &mut rng)?, None)
                }
                Opponent::Engine(nodes) => {
                    let pair = number as u64 / 2;
                    let opening = with_engine(|it| gate::opening(it, rotation, nodes, seed, pair))?;
                    let (color, searcher) = (Color::BOTH[number % 2], searcher_for(nodes));
                    (opening, Some(Rival { color, nodes, searcher }))
                }
            };
            Ok(Table::new(game, rng, simulations, rival))
        };
        let tables = (0..games).into_par_iter().map(table).collect::<Result<_>>()?;
        Ok(Self { tables, cell_count: rotation[0].cell_count() })
    }

    /// Plays every game on to its next leaf, and returns the teacher's inputs for those leaves.
    /// `answers` are the teacher's outputs for the previous step's leaves: for each game, each
    /// cell's logit and then the value.
    pub fn step(&mut self, answers: &[f32]) -> Result<Vec<i16>> {
        let (games, width) = (self.tables.len(), self.cell_count + 1);
        let is_awaited = self.tables.iter().any(|table| table.leaf.is_some());
        ensure!(!is_awaited || answers.len() == games * width, "each game needs an answer");
        ensure!(answers.iter().all(|it| it.is_finite()), "the teacher's training has diverged");
        let mut leaves = vec![[0; TEACHER_FIELDS]; games * self.cell_count];
        let tables = self.tables.par_iter_mut().zip(leaves.par_chunks_mut(self.cell_count));
        tables.enumerate().try_for_each(|(number, (table, cells))| {
            if let Some(moves) = table.leaf.take() {
                let (answer, rules) = (&answers[number * width..][..width], table.game.rules());
                let logits = moves.into_iter().map(|cell| (cell, answer[place(rules, cell)]));
                let tree = table.tree.as_mut().expect("a leaf is in a tree");
                tree.expand(&mut table.board, logits, answer[width - 1]);
            }
            table.advance()?;
            table.leaf.iter().for_each(|moves| describe_for_teacher(&table.board, moves, cells));
            anyhow::Ok(())
        })?;
        Ok(leaves.into_flattened())
    }

    /// How many games of self-play have ended since their samples were last taken.
    pub fn finished_games(&self) -> usize {
        self.tables.iter().map(|table| table.finished.len()).sum()
    }

    /// The samples of those games.
    pub fn take_samples(&mut self) -> Vec<Sample> {
        self.tables.iter_mut().flat_map(|table| table.finished.drain(..).flatten()).collect()
    }

    /// The teacher's half points from each pair of games, once the match is over.
    pub fn result(&self) -> Option<Vec<usize>> {
        let points =
            |table: &Table| Some(half_points(table.outcome?, !table.rival.as_ref()?.color));
        self.tables.chunks(2).map(|pair| pair.iter().map(points).sum()).collect()
    }
}

/// The engine, as the teacher's opponent.
struct Rival {
    color: Color,
    nodes: u32,
    searcher: Searcher,
}

/// One place in the pool, which plays one game at a time.
struct Table {
    game: Game,
    board: Board<'static>,
    rng: Rng,
    simulations: u32,
    rival: Option<Rival>,
    /// The teacher's search for the current move, and the moves of the leaf that awaits the network.
    tree: Option<Tree>,
    leaf: Option<Vec<Cell>>,
    may_resign: bool,
    /// This game's samples, each with whether the search's own move followed.
    trace: Vec<(Sample, bool)>,
    /// The samples of each earlier game of self-play.
    finished: Vec<Vec<Sample>>,
    /// The result, once a match game is over.
    outcome: Option<Outcome>,
}

impl Table {
    fn new(game: Game, mut rng: Rng, simulations: u32, rival: Option<Rival>) -> Self {
        Self {
            board: board_of(game.position()),
            may_resign: rng.below(PLAY_OUT_ODDS) > 0,
            game,
            rng,
            simulations,
            rival,
            tree: None,
            leaf: None,
            trace: Vec::new(),
            finished: Vec::new(),
            outcome: None,
        }
    }

    /// Plays on until the network is needed, or a match's game is over. It also returns after two
    /// games of self-play, since on a tiny board the network may never be needed.
    fn advance(&mut self) -> Result<()> {
        let games = self.finished.len();
        while self.outcome.is_none() && self.leaf.is_none() && self.finished.len() < games + 2 {
            if let Some(tree) = &mut self.tree {
                self.leaf = tree.next_leaf(&mut self.board);
                if self.leaf.is_none() {
                    let verdict = tree.verdict();
                    self.follow(verdict)?;
                }
            } else {
                self.begin_move()?;
            }
        }
        Ok(())
    }

    /// Starts a search, unless the game is over or the move can be chosen without the teacher.
    fn begin_move(&mut self) -> Result<()> {
        let (mover, moves) = (self.board.turn(), candidates(&self.board));
        if let Some(outcome) = self.game.outcome() {
            self.finish(outcome)
        } else if self.game.moves().len() >= MAX_STONES {
            self.finish(Outcome::Draw)
        } else if self.game.must_pass() {
            self.play(Move::Pass)
        } else if vcf(&mut self.board, ROOT_VCF_FOURS).is_some() {
            self.finish(Outcome::Win(mover))
        } else if moves.is_empty() {
            let is_lost = self.board.forced_replies().is_some();
            self.finish(if is_lost { Outcome::Win(!mover) } else { Outcome::Draw })
        } else if self.board.faces_four() && moves.len() == 1 {
            self.play(Move::Stone(moves[0]))
        } else if let Some(rival) = self.rival.as_mut().filter(|rival| rival.color == mover) {
            let model = built_in_model(self.game.rules());
            let best = search(&mut rival.searcher, model, &self.game, rival.nodes)?;
            self.play(Move::Stone(best.expect("there is a candidate").pv[0]))
        } else {
            let (rng, is_noisy) = (&mut self.rng, self.rival.is_none());
            let noise = || if is_noisy { gumbel_noise(rng) } else { 0.0 };
            self.tree = Some(Tree::new(self.simulations, noise));
            Ok(())
        }
    }

    fn follow(&mut self, Verdict { moves, policy, value, is_proven }: Verdict) -> Result<()> {
        if self.rival.is_some() {
            // The tree holds only the likeliest moves, so its loss is not a proof. Play on, and let
            // the engine demonstrate the win.
            let cell = moves.first().copied().or(self.board.last_resort());
            return self.play(Move::Stone(cell.expect("the root had a legal move")));
        }
        let explores = !is_proven && self.rng.below(EXPLORATION_ODDS) == 0;
        let unlabelled = Sample::unlabelled(self.game.position(), self.game.recent_moves());
        self.trace.push((Sample { value: Some(value), policy, ..unlabelled }, !explores));
        if explores {
            let cell = self.rng.pick(&moves[..moves.len().min(EXPLORATION_WIDTH)]);
            self.play(Move::Stone(cell))
        } else if is_proven || self.may_resign && value.min(1.0 - value) < RESIGNATION {
            let mover = self.board.turn();
            self.finish(Outcome::Win(if value > 0.5 { mover } else { !mover }))
        } else {
            self.play(Move::Stone(moves[0]))
        }
    }

    fn play(&mut self, played: Move) -> Result<()> {
        self.game.make(played)?;
        (self.board, self.tree) = (board_of(self.game.position()), None);
        Ok(())
    }

    /// In self-play, gives each sample its TD(λ) return, and starts a new game.
    fn finish(&mut self, outcome: Outcome) -> Result<()> {
        if self.rival.is_some() {
            self.outcome = Some(outcome);
            return Ok(());
        }
        let mut later = Color::BOTH.map(|color| half_points(outcome, color) as f32 / 2.0);
        for (sample, is_traced) in self.trace.iter_mut().rev() {
            let mover = sample.position.turn();
            let value = sample.value.as_mut().expect("the search gave a value");
            *value += TD_LAMBDA * (later[mover] - *value) * f32::from(*is_traced);
            (later[mover], later[!mover]) = (*value, 1.0 - *value);
        }
        self.finished.push(self.trace.drain(..).map(|(sample, _)| sample).collect());
        self.game = new_opening(self.game.rules(), &mut self.rng)?;
        (self.board, self.tree) = (board_of(self.game.position()), None);
        self.may_resign = self.rng.below(PLAY_OUT_ODDS) > 0;
        Ok(())
    }
}

fn gumbel_noise(rng: &mut Rng) -> f32 {
    const STEPS: u64 = 1 << 20;
    let uniform = (rng.below(STEPS) as f32 + 0.5) / STEPS as f32;
    -(-uniform.ln()).ln()
}

fn new_opening(rules: Rules, rng: &mut Rng) -> Result<Game> {
    with_engine(|engine| openings::generate(engine, rules, BALANCE, rng))
}

/// Calls `work` with this thread's engine, which is too slow to make for each opening.
fn with_engine(work: impl FnOnce(&mut Engine) -> Result<Game>) -> Result<Game> {
    thread_local!(static ENGINE: RefCell<Option<Engine>> = const { RefCell::new(None) });
    ENGINE.with_borrow_mut(|engine| match engine {
        Some(engine) => work(engine),
        None => work(engine.insert(engine_for(0, &WeightSource::BuiltIn)?)),
    })
}
