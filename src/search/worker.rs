//! The state of one search thread.

use super::history::{CorrectionKey, History, HistoryKey};
use super::limits::Stopped;
use super::score::{self, MAX_EVAL, Value};
use super::transposition::{Hit, LeafData, TranspositionTable};
use crate::eval::{Evaluator, Weights};
use crate::game::Cell;
use crate::threat::Board;

/// No line is searched further; the longest known VCF has 147 plies.
pub const MAX_PLY: usize = 250;

/// The nodes between two checks of the clock and the observer.
pub const CHECK_INTERVAL: u64 = 128;

/// Decides when a worker stops.
pub trait StopCheck {
    /// Takes the worker's node count, and returns the count at which to check again.
    fn check(&mut self, nodes: u64) -> Result<u64, Stopped>;
}

/// The search stack's entry for one ply.
#[derive(Clone, Default)]
pub struct StackEntry {
    pub pv: Vec<Cell>,
    /// `None` when facing a four.
    pub static_eval: Option<Value>,
}

pub struct Worker<'a> {
    pub board: Board<'a>,
    pub evaluator: Evaluator<'a>,
    pub tt: &'a TranspositionTable,
    pub history: &'a mut History,
    /// Whether black passes when it has only fouls left, rather than losing.
    pub allows_pass: bool,
    pub stack: Vec<StackEntry>,
    /// The move lists of all nodes on the current line, end to end.
    pub move_stack: Vec<i32>,
    /// A scratch buffer for move generation.
    pub listed: Vec<Cell>,
    /// The game's last two moves before the root, the latest first.
    before_root: [Option<Cell>; 2],
    stop_check: &'a mut dyn StopCheck,
    /// The depth, in plies, of the current iteration.
    pub root_depth: usize,
    pub nodes: u64,
    next_check: u64,
}

impl<'a> Worker<'a> {
    pub fn new(
        board: Board<'a>,
        before_root: [Option<Cell>; 2],
        weights: &'a Weights,
        tt: &'a TranspositionTable,
        history: &'a mut History,
        stop_check: &'a mut dyn StopCheck,
    ) -> Self {
        Self {
            evaluator: Evaluator::new(weights, &board),
            board,
            tt,
            history,
            allows_pass: true,
            stack: vec![StackEntry::default(); MAX_PLY + 4],
            move_stack: Vec::new(),
            listed: Vec::new(),
            before_root,
            stop_check,
            root_depth: 0,
            nodes: 0,
            next_check: 0,
        }
    }

    /// Makes a move and counts it as a node.
    #[inline]
    pub fn make(&mut self, cell: Cell) -> Result<(), Stopped> {
        if self.nodes >= self.next_check {
            self.next_check = self.stop_check.check(self.nodes)?;
        }
        self.nodes += 1;
        self.board.make(cell);
        Ok(())
    }

    #[inline]
    pub fn undo(&mut self) {
        self.board.undo();
        self.evaluator.on_undo(&self.board);
    }

    /// Does `work` without counting its nodes, even if the search has been stopped.
    pub fn uncounted<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let counts = (self.nodes, std::mem::replace(&mut self.next_check, u64::MAX));
        let result = work(self);
        (self.nodes, self.next_check) = counts;
        result
    }

    /// Takes back whatever a stopped search left on the board.
    pub fn return_to_root(&mut self) {
        (0..self.board.ply()).for_each(|_| self.undo());
        self.move_stack.clear();
    }

    /// The position's leaf data, from `hit` or else evaluated and stored.
    #[inline]
    pub fn leaf_data(&mut self, hit: Option<Hit>) -> LeafData {
        hit.map(|hit| hit.leaf).unwrap_or_else(|| {
            let value = self.evaluator.value(&self.board).clamp(-MAX_EVAL, MAX_EVAL);
            let leaf = LeafData { value, lacks_vcf: false };
            self.tt.store_leaf(self.board.key(), leaf);
            leaf
        })
    }

    /// The static evaluation: the evaluator's value, plus the correction history.
    pub fn static_eval(&mut self, leaf: LeafData) -> Value {
        const LIMIT: Value = MAX_EVAL - 500;
        let correction = self.history.correction.get(&self.correction_key());
        let static_eval = (leaf.value + correction).clamp(-LIMIT, LIMIT);
        self.stack_entry().static_eval = Some(static_eval);
        static_eval
    }

    /// The value of a win that the board's threats show without a search.
    pub fn quick_win<const PV: bool>(&mut self) -> Option<Value> {
        let win = self.board.quick_win()?;
        if PV {
            self.stack_entry().pv = vec![win.cell];
        }
        Some(score::win_at(self.board.ply() + win.plies))
    }

    pub fn correction_key(&self) -> CorrectionKey {
        CorrectionKey::new(
            &self.board,
            self.recent_moves().map(|cell| cell.unwrap_or(Cell::from_index(0))),
        )
    }

    pub fn history_key(&self, is_defending: bool) -> HistoryKey {
        let previous = self.recent_moves()[0].unwrap_or(Cell::from_index(0));
        HistoryKey { turn: self.board.turn(), is_defending, previous }
    }

    /// The last two moves, the latest first.
    pub fn recent_moves(&self) -> [Option<Cell>; 2] {
        match (self.board.ply(), self.board.recent_moves()) {
            (0, _) => self.before_root,
            (1, [last, _]) => [last, self.before_root[0]],
            (_, recent) => recent,
        }
    }

    pub fn stack_entry(&mut self) -> &mut StackEntry {
        &mut self.stack[self.board.ply()]
    }

    /// Sets this ply's principal variation to `cell`, followed by the child's.
    pub fn extend_pv(&mut self, cell: Cell) {
        let ply = self.board.ply();
        let [this, next] = &mut self.stack[ply..ply + 2] else {
            unreachable!("the range has two entries");
        };
        this.pv.clear();
        this.pv.push(cell);
        this.pv.extend(&next.pv);
    }
}
