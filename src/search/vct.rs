//! VCT (victory by continuous threats): the search for a win in which each move threatens a VCF.
//! It finds the wins whose moves the main search prunes or misjudges.
//!
//! Each iteration raises a budget rather than a depth. Every move of the attacker uses up some of
//! the budget, and an unlikely move uses more. Every defence is searched, so a win is a proof.

use super::limits::Stopped;
use super::move_picker::{MovePicker, PickedMove};
use super::params::{self, PLY};
use super::score::{self, MAX_EVAL, Value};
use super::transposition::{Bound, Entry, LeafData};
use super::vcf::VcfLimits;
use super::worker::{MAX_PLY, Worker};
use crate::eval::POLICY_DOUBLING;
use crate::game::{CELL_COUNT, Cell, Color};
use crate::threat::Shape;

/// A move costs its negative log policy, plus a base cost that is higher for weaker threats.
pub type Budget = i32;
/// What each iteration adds.
const BUDGET_STEP: Budget = 2 * POLICY_DOUBLING;
/// Stored for a position in which no budget would find a win.
const MAX_BUDGET: Budget = MAX_EVAL;
const FOUR_COST: Budget = POLICY_DOUBLING;
/// The node limit of each VCF search.
const VCF_NODES: u64 = 100;
/// The VCT search starts after this many nodes of the main search, and then gets 1/`SHARE` of all
/// nodes.
const START_NODES: u64 = 2000;
const SHARE: u64 = 4;

/// The value of a win for the attacker, if one was found.
type VctResult = Result<Option<Value>, Stopped>;

/// One VCT search. Its proofs go into the transposition table for the main search to use. Its
/// failures go there too, under separate keys.
pub struct Vct {
    attacker: Color,
    /// Whether it shares the nodes with the main search.
    shares: bool,
    /// The budget of the current iteration.
    budget: Budget,
    /// The nodes that it has used.
    nodes: u64,
    /// The worker's node count at which the main search takes over again.
    node_limit: u64,
    /// Killer moves: for each cell of the attacker's last threat, the move that last won after it.
    killers: Vec<Option<Cell>>,
}

impl Vct {
    pub fn new(attacker: Color) -> Self {
        Self {
            attacker,
            shares: true,
            budget: 2 * BUDGET_STEP,
            nodes: 0,
            node_limit: 0,
            killers: vec![None; CELL_COUNT],
        }
    }

    pub fn alone(attacker: Color) -> Self {
        Self { shares: false, ..Self::new(attacker) }
    }

    /// Runs `iteration` with growing budgets until it returns `true`, or the share of nodes is used.
    pub fn resume(
        &mut self,
        worker: &mut Worker,
        mut iteration: impl FnMut(&mut Worker, &mut Self, Budget) -> Result<bool, Stopped>,
    ) -> Result<(), Stopped> {
        let before = worker.nodes;
        self.node_limit = match before {
            _ if !self.shares => u64::MAX,
            ..START_NODES => return Ok(()),
            _ => before + ((before - self.nodes) / (SHARE - 1)).saturating_sub(self.nodes),
        };
        while self.budget < MAX_BUDGET
            && worker.nodes < self.node_limit
            && !iteration(worker, self, self.budget)?
        {
            // An iteration that was cut short is repeated; its failures so far are stored.
            if worker.nodes < self.node_limit {
                self.budget += BUDGET_STEP;
            }
        }
        self.nodes += worker.nodes - before;
        Ok(())
    }

    fn failure_key(&self, key: u64) -> u64 {
        key ^ [0x9e37_79b9_7f4a_7c15, 0x3c6e_f372_fe94_f82a][self.attacker]
    }
}

impl Worker<'_> {
    /// Plays the attacker's move, if `budget` covers it, and tries to refute every reply.
    pub(super) fn vct_try_threat(
        &mut self,
        vct: &mut Vct,
        pick: PickedMove,
        budget: Budget,
    ) -> VctResult {
        let quietness = match self.board.best_shape(pick.cell) {
            shape if shape >= Shape::Four => 0,
            shape if shape >= Shape::OpenThree => 1,
            shape if shape >= Shape::OpenTwo => 2,
            _ => 3,
        };
        match budget - (FOUR_COST << quietness) - pick.neg_log_policy {
            ..0 => Ok(None),
            left => self.vct_play(vct, pick.cell, pick.cell, left),
        }
    }

    /// Plays `cell` for the attacker, whose latest move other than a block is `threat`.
    fn vct_play(&mut self, vct: &mut Vct, cell: Cell, threat: Cell, budget: Budget) -> VctResult {
        let failure = self.vct_failure(vct, self.board.key_after(cell));
        if self.nodes >= vct.node_limit || failure.is_some_and(|failure| failure.value >= budget) {
            return Ok(None);
        }
        self.make(cell)?;
        let found =
            self.vct_defend(vct, threat, budget, failure.and_then(|failure| failure.best))?;
        self.undo();
        Ok(found)
    }

    /// `refutation` is the reply that held against a smaller budget.
    fn vct_defend(
        &mut self,
        vct: &mut Vct,
        threat: Cell,
        budget: Budget,
        refutation: Option<Cell>,
    ) -> VctResult {
        if let Some(value) = self.proven_value() {
            return Ok(score::is_loss(value).then_some(-value));
        }
        let defences = self.board.forced_replies();
        let is_threatened = self.board.has_legal_move()
            && (refutation.is_some() || defences.is_some() || self.loses_after_null_move()?);
        if !is_threatened {
            self.store_vct_failure(vct, MAX_BUDGET, None);
            return Ok(None);
        }
        let plies = defences.as_ref().map_or(2, |(plies, _)| *plies);
        let mut slowest = Some(score::win_at(self.board.ply() + plies));
        let mut picker = MovePicker::new(self, refutation, defences.as_ref(), None);
        while let Some(so_far) = slowest
            && let Some(PickedMove { cell, .. }) = picker.next(self, true)
        {
            self.make(cell)?;
            slowest = self.vct_attack(vct, threat, budget)?.map(|value| value.min(so_far));
            self.undo();
            if slowest.is_none() {
                self.store_vct_failure(vct, budget, Some(cell));
            }
        }
        picker.release(self);
        Ok(slowest.inspect(|value| self.store_proof(-value, Bound::Upper, None)))
    }

    fn vct_attack(&mut self, vct: &mut Vct, threat: Cell, budget: Budget) -> VctResult {
        if let Some(value) = self.proven_value() {
            return Ok(score::is_win(value).then_some(value));
        } else if self.nodes >= vct.node_limit || self.board.ply() >= MAX_PLY {
            return Ok(None);
        } else if self.board.faces_four() {
            for block in self.board.blocks() {
                if let Some(value) = self.vct_play(vct, block, threat, budget)? {
                    return Ok(Some(value));
                }
            }
            return Ok(None);
        }
        let failure = self.vct_failure(vct, self.board.key());
        if failure.is_some_and(|failure| failure.value >= budget) {
            return Ok(None);
        } else if failure.is_none()
            && let Some(value) = self.short_vcf()?
        {
            return Ok(Some(value));
        }
        let defences = self.board.forced_replies();
        let mut picker =
            MovePicker::new(self, vct.killers[threat.index()], defences.as_ref(), None);
        let mut found = None;
        while found.is_none()
            && budget >= FOUR_COST
            && let Some(pick) = picker.next(self, false)
            && pick.neg_log_policy <= budget - FOUR_COST
        {
            found = self.vct_try_threat(vct, pick, budget)?.map(|value| (pick.cell, value));
        }
        picker.release(self);
        let Some((cell, value)) = found else {
            self.store_vct_failure(vct, budget, None);
            return Ok(None);
        };
        vct.killers[threat.index()] = Some(cell);
        self.store_proof(value, Bound::Lower, Some(cell));
        Ok(Some(value))
    }

    /// Whether the opponent would have a VCF if the side to move passed.
    fn loses_after_null_move(&mut self) -> Result<bool, Stopped> {
        let ply = self.board.ply();
        self.board.null_move();
        let found = self.short_vcf();
        // A stopped search leaves moves on the board. Undo them now, to get at the null move.
        (ply..self.board.ply()).for_each(|_| self.undo());
        self.board.null_move();
        Ok(found?.is_some())
    }

    fn short_vcf(&mut self) -> VctResult {
        let mut limits = VcfLimits::connected(self, params::leaf_vcf_fours() as usize, VCF_NODES);
        self.vcf_attack::<false>(&mut limits, None)
    }

    /// A win or a loss of the side to move that the threats or the transposition table show.
    fn proven_value(&mut self) -> Option<Value> {
        self.quick_win::<false>().or_else(|| {
            let entry = self.tt.probe(self.board.key(), self.board.ply())?.entry?;
            entry.is_proof().then_some(entry.value)
        })
    }

    fn store_proof(&mut self, value: Value, bound: Bound, best: Option<Cell>) {
        let (key, ply) = (self.board.key(), self.board.ply());
        let leaf = self.leaf_data(self.tt.probe(key, ply));
        // The depth only keeps the entry from being replaced soon.
        self.tt.store(key, ply, leaf, Entry { best, value, bound, depth: 8 * PLY });
    }

    /// An earlier failure at this position. The entry's value is the greatest budget that failed,
    /// and its move is the refutation.
    fn vct_failure(&self, vct: &Vct, key: u64) -> Option<Entry> {
        self.tt.probe(vct.failure_key(key), 0)?.entry
    }

    fn store_vct_failure(&self, vct: &Vct, budget: Budget, refutation: Option<Cell>) {
        // A search that was cut short has not failed.
        if self.nodes < vct.node_limit {
            let entry = Entry { best: refutation, value: budget, bound: Bound::Upper, depth: PLY };
            self.tt.store(vct.failure_key(self.board.key()), 0, LeafData::default(), entry);
        }
    }
}
