//! The search of one node below the root: principal-variation search (PVS) with its pruning,
//! reductions and extensions. Start at [`Worker::search`].

use arrayvec::ArrayVec;

use super::history::HistoryKey;
use super::limits::Stopped;
use super::move_picker::{MovePicker, PickedMove, log2_sixteenths};
use super::params::{self, Depth, EXACT_CELLS, PLY};
use super::score::{self, DRAW, INFINITY, UNPROVEN_LOSS, Value, Window};
use super::transposition::{Bound, Entry, LeafData};
use super::vcf::VcfLimits;
use super::worker::{MAX_PLY, Worker};
use crate::game::{Cell, CellSet};
use crate::threat::{Board, Shape, ThreatLevel};

/// The node limit of the VCF search at a leaf.
const LEAF_VCF_NODES: u64 = 200;

impl Worker<'_> {
    /// The fail-soft value of the position. `PV` nodes have an open window, and store their
    /// principal variation in their stack entry.
    pub(super) fn search<const PV: bool>(&mut self, window: Window) -> Result<Value, Stopped> {
        let ply = self.board.ply();
        if PV {
            self.stack_entry().pv.clear();
        }
        if let Some(value) = self.quick_win::<PV>() {
            Ok(value)
        } else if !self.board.has_legal_move() {
            self.without_legal_move::<PV>(window)
        } else if ply >= MAX_PLY {
            let leaf = self.leaf_data(None);
            Ok(self.static_eval(leaf))
        } else if self.board.faces_four() {
            self.block_four::<PV>(window)
        } else if window.depth <= 0 {
            self.quiescence::<PV>(window)
        } else if window.alpha >= score::win_at(ply + 3) {
            // Mate-distance pruning.
            Ok(window.alpha)
        } else if window.beta <= score::loss_at(ply + 4) {
            Ok(window.beta)
        } else {
            self.interior_node::<PV>(window)
        }
    }

    /// The board is full, or black has only fouls left and must pass. A pass costs no depth, so
    /// that a search as deep as the number of empty cells still reaches the end of the game.
    #[cold]
    fn without_legal_move<const PV: bool>(&mut self, window: Window) -> Result<Value, Stopped> {
        let ply = self.board.ply();
        if self.board.empty_count() == 0 {
            return Ok(DRAW);
        } else if !self.allows_pass {
            return Ok(score::loss_at(ply + 2));
        }
        self.stack_entry().static_eval = None;
        self.board.pass();
        let value = -self.search::<PV>(window.negated(window.depth, !PV && !window.cut_node))?;
        self.undo();
        if PV {
            self.stack[ply].pv = self.stack[ply + 1].pv.clone();
        }
        Ok(value)
    }

    /// The four extension: a forced block costs no depth.
    fn block_four<const PV: bool>(&mut self, mut window: Window) -> Result<Value, Stopped> {
        let mut best = score::loss_at(self.board.ply() + 2);
        self.stack_entry().static_eval = None;
        for block in self.board.blocks() {
            self.tt.prefetch(self.board.key_after(block));
            self.make(block)?;
            let value =
                -self.search::<PV>(window.negated(window.depth, !PV && !window.cut_node))?;
            self.undo();
            best = best.max(value);
            if PV && value > window.alpha {
                self.extend_pv(block);
                window.alpha = value;
            }
            if value >= window.beta {
                break;
            }
        }
        Ok(best)
    }

    /// A node with depth left and a choice of moves.
    fn interior_node<const PV: bool>(&mut self, mut window: Window) -> Result<Value, Stopped> {
        let (key, ply) = (self.board.key(), self.board.ply());
        let exact = self.board.empty_count() <= EXACT_CELLS;
        if exact {
            window.depth = window.depth.min(self.board.empty_count() as Depth * PLY);
        }
        // Step 1. Transposition table cut-off.
        let hit = self.tt.probe(key, ply);
        let entry = hit.and_then(|hit| hit.entry);
        let answers = |entry: &Entry| {
            (entry.depth >= window.depth || entry.is_proof()) && entry.cuts_at(window.beta)
        };
        if !PV && let Some(entry) = entry.filter(answers) {
            if let Some(best) = entry.best.filter(|_| entry.value >= window.beta) {
                let key = self.history_key(self.board.forced_replies().is_some());
                self.history.update(key, best, &[], window.depth / 2);
            }
            return Ok(entry.value);
        }

        // Step 2. Static evaluation.
        let leaf = self.leaf_data(hit);
        let static_eval = self.static_eval(leaf);
        let earlier = ply.checked_sub(2).and_then(|ply| self.stack[ply].static_eval);
        let improving = earlier.is_none_or(|earlier| static_eval > earlier);
        // Step 3. Static pruning, on the TT value where that is a better bound.
        if !PV && !exact {
            let refines =
                |entry: &Entry| !score::is_decisive(entry.value) && entry.cuts_at(static_eval);
            let eval = entry.filter(refines).map_or(static_eval, |entry| entry.value);
            if let Some(value) = self.static_pruning(window, leaf, eval, improving)? {
                return Ok(value);
            }
        }
        // Step 4. Internal iterative reduction (IIR): a node without a TT move is badly ordered,
        // and probably unimportant.
        if !exact && window.depth >= 3 * PLY && entry.is_none_or(|entry| entry.best.is_none()) {
            window.depth -= params::iir_reduction();
        }

        // Step 5. The move loop.
        let surplus = if PV { 0 } else { static_eval - window.beta };
        let defences = self.board.forced_replies();
        let node = Node { entry, static_eval, improving, surplus, exact, defences };
        let (value, best) = self.try_moves::<PV>(window, &node, None)?;

        // Step 6. Update the transposition table and the histories.
        let bound = match best {
            // There may be no best move: even the loss from ignoring a threat can reach beta.
            _ if value >= window.beta => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        };
        let found = Entry { best, value, bound, depth: window.depth };
        self.tt.store(key, ply, leaf, found);
        // An expected cut node has failed low, so the opponent's last move was better than expected.
        if bound == Bound::Upper
            && window.cut_node
            && ply >= 3
            && let [Some(last), Some(previous)] = self.board.recent_moves()
        {
            let key = HistoryKey { turn: !self.board.turn(), is_defending: false, previous };
            self.history.update(key, last, &[], window.depth);
        }
        if !score::is_decisive(value) && found.cuts_at(static_eval) {
            let key = self.correction_key();
            self.history.correction.update(&key, value - static_eval, window.depth);
        }
        Ok(value)
    }

    /// Reverse futility pruning and razoring: a value to return without a move loop, if `eval` is
    /// far outside the window.
    fn static_pruning(
        &mut self,
        window: Window,
        leaf: LeafData,
        eval: Value,
        improving: bool,
    ) -> Result<Option<Value>, Stopped> {
        if score::is_decisive(window.beta) {
            return Ok(None);
        }
        let is_threatened =
            self.board.threats(!self.board.turn()).has_at_least(ThreatLevel::FourThree);
        let futility = params::rfp_base() + params::rfp_per_ply() * window.depth / PLY
            - params::rfp_improving() * i32::from(improving)
            + params::rfp_threatened() * i32::from(is_threatened);
        if eval - futility.max(0) >= window.beta {
            return Ok(Some(eval));
        }
        // Razoring: only a VCF can save the position.
        let razor = params::razor_base()
            + params::razor_per_ply() * window.depth * (window.depth + 4 * PLY) / (5 * PLY * PLY);
        if eval + razor.max(0) <= window.alpha {
            return Ok(Some(self.leaf_vcf::<false>(leaf)?.unwrap_or(eval)));
        }
        Ok(None)
    }

    /// The move loop: the best value of the moves other than `excluded`, and its move if that beats
    /// `alpha`.
    fn try_moves<const PV: bool>(
        &mut self,
        mut window: Window,
        node: &Node,
        excluded: Option<Cell>,
    ) -> Result<(Value, Option<Cell>), Stopped> {
        let mut move_loop = MoveLoop::new(self, node, window.depth, excluded);
        let loss_by_threat =
            node.defences.as_ref().map(|(plies, _)| score::loss_at(self.board.ply() + plies));
        let (mut best_value, mut best) = (loss_by_threat.unwrap_or(-INFINITY), None);
        let mut failed = ArrayVec::<Cell, 24>::new();

        while best_value < window.beta
            && let Some(pick) = move_loop.next(self, window, score::is_loss(best_value))
        {
            let value = self.try_move::<PV>(window, node, pick, move_loop.count)?;

            best_value = best_value.max(value);
            if value >= window.beta {
                let key = self.history_key(node.defences.is_some());
                self.history.update(key, pick.cell, &failed, window.depth);
            }
            if value > window.alpha {
                (best, window.alpha) = (Some(pick.cell), value);
                if PV {
                    self.extend_pv(pick.cell);
                }
                if PV && !node.exact && window.depth > 3 * PLY && !score::is_decisive(value) {
                    window.depth -= params::alpha_raise_reduction();
                }
            }
            // If the list is full, the later moves get no history malus.
            let _ = failed.try_push(pick.cell);
        }
        if move_loop.has_unproven_loss {
            best_value = best_value.max(UNPROVEN_LOSS);
        }
        move_loop.release(self);
        Ok((best_value, best))
    }

    /// Searches a move after the first, which is already on the board: reduced with a null window,
    /// then at full depth, then with the full window. Each step runs only if the previous one beat
    /// `alpha`.
    pub(super) fn search_later_move<const PV: bool>(
        &mut self,
        window: Window,
        mut depth: Depth,
        reduction: Depth,
    ) -> Result<Value, Stopped> {
        let reduced = (depth - reduction).clamp(depth.min(1), depth);
        let null_window = window.null_window();
        let mut value = -self
            .search::<false>(null_window.negated(reduced, reduced < depth || !window.cut_node))?;
        if reduced < depth && value > window.alpha + params::deeper_margin() {
            depth += params::deeper_extension();
        }
        if value > window.alpha && reduced < depth && !score::is_win(value) {
            value = -self.search::<false>(null_window.negated(depth, !window.cut_node))?;
        }
        if PV && value > window.alpha {
            value = -self.search::<true>(window.negated(depth, false))?;
        }
        Ok(value)
    }

    /// Makes and searches the `count`th move of a node, counting from 1.
    fn try_move<const PV: bool>(
        &mut self,
        window: Window,
        node: &Node,
        pick: PickedMove,
        count: usize,
    ) -> Result<Value, Stopped> {
        let kind = MoveKind::of(&self.board, pick.cell);
        let mut depth = window.depth - node.cost(kind);
        if count == 1 {
            match self.singularity::<PV>(window, node, pick.cell)? {
                Singularity::Extension(extension) => {
                    depth += extension - node.first_move_reduction(pick.neg_log_policy)
                }
                Singularity::MultiCut(value) => return Ok(value),
            }
        } else if !PV && node.is_futile(window, pick.neg_log_policy, kind) {
            return Ok(node.static_eval.min(window.alpha));
        }
        self.tt.prefetch(self.board.key_after(pick.cell));
        self.make(pick.cell)?;
        let value = if count == 1 {
            -self.search::<PV>(window.negated(depth, !PV && !window.cut_node))?
        } else {
            self.search_later_move::<PV>(
                window,
                depth,
                node.reduction::<PV>(window, count, pick.neg_log_policy, kind),
            )?
        };
        self.undo();
        Ok(value)
    }

    /// The singular search. If `cell` is the TT move, tests whether all other moves are much worse,
    /// with a shallow search against a bound below the TT value.
    fn singularity<const PV: bool>(
        &mut self,
        window: Window,
        node: &Node,
        cell: Cell,
    ) -> Result<Singularity, Stopped> {
        let is_due = !node.exact
            && window.depth >= params::singular_depth()
            && self.board.ply() < 2 * self.root_depth;
        let trusted = node.entry.filter(|entry| {
            entry.best == Some(cell)
                && entry.bound != Bound::Upper
                && entry.depth >= window.depth - 3 * PLY
                && !score::is_decisive(entry.value)
        });
        let Some(entry) = trusted.filter(|_| is_due) else { return Ok(Singularity::Extension(0)) };
        let beta =
            (entry.value - params::singular_margin() * window.depth / PLY).max(UNPROVEN_LOSS + 1);
        let others = Window { alpha: beta - 1, beta, depth: window.depth / 2, ..window };
        let (value, _) = self.try_moves::<false>(others, node, Some(cell))?;
        Ok(if !PV && value < beta - params::double_extension_margin() {
            Singularity::Extension(params::singular_extension() + params::double_extension())
        } else if value < beta {
            Singularity::Extension(params::singular_extension())
        } else if !PV && value >= window.beta && !score::is_decisive(value) {
            Singularity::MultiCut(value)
        } else if entry.value >= window.beta {
            Singularity::Extension(-params::negative_extension())
        } else {
            Singularity::Extension(0)
        })
    }

    /// The search at a leaf: stands pat on the static evaluation, unless the side to move has a
    /// VCF. Using the transposition table's bounds here is worth about 5 Elo.
    fn quiescence<const PV: bool>(&mut self, window: Window) -> Result<Value, Stopped> {
        let hit = self.tt.probe(self.board.key(), self.board.ply());
        let answers = |entry: &Entry| entry.is_proof() || !PV && entry.cuts_at(window.beta);
        if let Some(entry) = hit.and_then(|hit| hit.entry).filter(answers) {
            return Ok(entry.value);
        }
        let leaf = self.leaf_data(hit);
        let static_eval = self.static_eval(leaf);
        if static_eval >= window.beta {
            Ok(static_eval)
        } else {
            Ok(self.leaf_vcf::<PV>(leaf)?.unwrap_or(static_eval))
        }
    }

    /// A short VCF search, whose result is stored so that it is not repeated.
    fn leaf_vcf<const PV: bool>(&mut self, leaf: LeafData) -> Result<Option<Value>, Stopped> {
        if leaf.lacks_vcf
            || !self.board.threats(self.board.turn()).has_at_least(ThreatLevel::MaybeFoulFour)
        {
            return Ok(None);
        }
        let mut limits =
            VcfLimits::connected(self, params::leaf_vcf_fours() as usize, LEAF_VCF_NODES);
        let win = self.vcf_attack::<PV>(&mut limits, None)?;
        let (key, ply) = (self.board.key(), self.board.ply());
        match win {
            Some(value) => self.tt.store(
                key,
                ply,
                leaf,
                Entry { best: None, value, bound: Bound::Lower, depth: 0 },
            ),
            None => self.tt.store_leaf(key, LeafData { lacks_vcf: true, ..leaf }),
        }
        Ok(win)
    }
}

/// What a move threatens.
#[derive(Clone, Copy)]
struct MoveKind {
    threat: ThreatLevel,
    /// Whether it makes an open three or better.
    is_forcing: bool,
}

impl MoveKind {
    fn of(board: &Board, cell: Cell) -> Self {
        Self {
            threat: board.threat(cell, board.turn()),
            is_forcing: board.best_shape(cell) >= Shape::OpenThree,
        }
    }
}

/// An interior node.
struct Node {
    entry: Option<Entry>,
    static_eval: Value,
    /// Whether the static evaluation is higher than two plies ago.
    improving: bool,
    /// How far the static evaluation is above beta; 0 at a PV node.
    surplus: Value,
    /// Whether so few cells are left that nothing is pruned or reduced.
    exact: bool,
    /// If the opponent has a threat: the number of plies in which ignoring it loses, and the only
    /// moves that may stop it.
    defences: Option<(usize, CellSet)>,
}

impl Node {
    /// Late-move pruning (LMP): how many moves are searched, once one of them does not lose.
    fn move_limit(&self, depth: Depth) -> usize {
        if self.exact {
            return usize::MAX / 2;
        }
        let sixteenths = params::lmp_base()
            + params::lmp_per_ply() * depth / PLY
            + params::lmp_improving() * i32::from(self.improving)
            + depth * depth / (8 * PLY);
        (sixteenths / 16).max(1) as usize
    }

    /// The network first rates only the moves whose table policy is within this margin of the best.
    fn policy_margin(&self, depth: Depth) -> Option<i32> {
        (!self.exact).then(|| params::POLICY_MARGIN + params::POLICY_MARGIN_PER_PLY * depth / PLY)
    }

    /// Policy pruning: whether a move is too unlikely to try, once another does not lose.
    fn is_policy_pruned(&self, neg_log_policy: i32, depth: Depth) -> bool {
        !self.exact
            && neg_log_policy
                > params::policy_pruning_base() + params::policy_pruning_per_ply() * depth / PLY
    }

    /// Futility pruning: near the leaves, a quiet move is skipped if the static evaluation is too far
    /// below the window. The less likely the move, the smaller the margin.
    fn is_futile(&self, window: Window, neg_log_policy: i32, kind: MoveKind) -> bool {
        let margin = params::futility_base() + params::futility_per_ply() * window.depth / PLY
            - neg_log_policy / 2;
        !self.exact
            && !kind.is_forcing
            && self.defences.is_none()
            && window.depth <= 4 * PLY
            && !score::is_decisive(window.alpha)
            && self.static_eval + margin <= window.alpha
    }

    /// The depth that a move uses up. Threats are extended by costing less than a ply.
    fn cost(&self, kind: MoveKind) -> Depth {
        if self.exact {
            PLY
        } else if kind.threat >= ThreatLevel::MaybeFoulFour {
            params::four_cost()
        } else if self.defences.is_some() {
            params::defence_cost()
        } else if kind.is_forcing {
            params::three_cost()
        } else {
            PLY
        }
    }

    /// Even the first move is reduced, the more so the less likely the policy finds it.
    fn first_move_reduction(&self, neg_log_policy: i32) -> Depth {
        if self.exact { 0 } else { neg_log_policy * params::first_move_policy() / 256 }
    }

    /// The late-move reduction (LMR) of the `count`th move.
    fn reduction<const PV: bool>(
        &self,
        window: Window,
        count: usize,
        neg_log_policy: i32,
        kind: MoveKind,
    ) -> Depth {
        if self.exact {
            return 0;
        }
        late_move_reduction(window.depth, count, neg_log_policy)
            + params::lmr_cut_node() * Depth::from(window.cut_node)
            + params::lmr_bare_four() * Depth::from(kind.threat == ThreatLevel::Four)
            + params::lmr_surplus() * self.surplus.clamp(-200, 200) / 100
            - params::lmr_pv_node() * Depth::from(PV)
            - params::lmr_forcing() * Depth::from(kind.is_forcing)
            - params::lmr_tt_move()
                * Depth::from(self.entry.is_some_and(|entry| entry.best.is_some()))
            - params::lmr_improving() * Depth::from(self.improving)
    }
}

/// The base LMR, which grows with the logarithms of the depth and the move count, and with the
/// negative log policy.
pub fn late_move_reduction(depth: Depth, count: usize, neg_log_policy: i32) -> Depth {
    let plies = log2_sixteenths((depth + PLY) as u64) - log2_sixteenths(PLY as u64);
    let lateness = log2_sixteenths(count as u64) * params::lmr_move_count()
        + neg_log_policy * params::lmr_policy() / 4;
    params::lmr_base() + plies * lateness / 4096
}

/// The result of the singular search.
enum Singularity {
    /// Search the TT move this much deeper, or shallower if negative.
    Extension(Depth),
    /// Another move fails high too, so cut without searching the TT move. Worth about 10 Elo.
    MultiCut(Value),
}

/// Yields the move picker's moves until late-move or policy pruning ends the loop.
struct MoveLoop<'a> {
    node: &'a Node,
    picker: MovePicker<'a>,
    excluded: Option<Cell>,
    move_limit: usize,
    /// How many moves have been yielded.
    count: usize,
    /// Whether moves were pruned although all those searched lose, so that the loss is unproven.
    has_unproven_loss: bool,
}

impl<'a> MoveLoop<'a> {
    fn new(worker: &Worker, node: &'a Node, depth: Depth, excluded: Option<Cell>) -> Self {
        Self {
            node,
            picker: MovePicker::new(
                worker,
                node.entry.and_then(|entry| entry.best),
                node.defences.as_ref(),
                node.policy_margin(depth),
            ),
            excluded,
            move_limit: node.move_limit(depth),
            count: 0,
            has_unproven_loss: false,
        }
    }

    fn release(self, worker: &mut Worker) {
        self.picker.release(worker);
    }

    /// `losing` says that every move so far loses.
    #[inline]
    fn next(&mut self, worker: &mut Worker, window: Window, losing: bool) -> Option<PickedMove> {
        if !losing && self.count >= self.move_limit {
            return None;
        }
        let pick = std::iter::from_fn(|| self.picker.next(worker, losing))
            .find(|pick| Some(pick.cell) != self.excluded)
            .filter(|&pick| {
                losing || !self.node.is_policy_pruned(pick.neg_log_policy, window.depth)
            })?;
        // To prove a loss we would have to search every remaining move. We do that only when the
        // window tells a proven loss from an unproven one.
        self.has_unproven_loss = window.alpha >= UNPROVEN_LOSS
            && self.count >= self.move_limit + params::lmp_losing() as usize;
        self.count += 1;
        (!self.has_unproven_loss).then_some(pick)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::WeightSource;
    use crate::game::{Rule, Rules, notation};
    use crate::search::history::History;
    use crate::search::transposition::TranspositionTable;
    use crate::search::worker::StopCheck;
    use crate::threat::{Board, ShapeTables};

    struct NeverStop;

    impl StopCheck for NeverStop {
        fn check(&mut self, _: u64) -> Result<u64, Stopped> {
            Ok(u64::MAX)
        }
    }

    /// Windows among the loss scores arise below a node that has found a win and seeks a shorter
    /// one.
    #[test]
    fn a_window_among_the_losses_leaves_no_false_proof() {
        let rules = Rules::gomoku(Rule::Freestyle);
        let (shape_tables, weights) =
            (ShapeTables::new(rules), WeightSource::BuiltIn.weights(rules));
        // White can stop an open three, and a four-three.
        for moves in ["h8a1i8a15j8", "h8g8i8a1j8a15k9o1k10"] {
            let game = notation::parse_game(rules, moves).unwrap();
            for beta in (2..10).map(score::loss_at) {
                let (tt, mut history) = (TranspositionTable::new(1 << 16).unwrap(), History::new());
                let (board, mut stop) = (Board::new(&shape_tables, game.position()), NeverStop);
                let mut worker =
                    Worker::new(board, [None; 2], &weights, &tt, &mut history, &mut stop);
                let mut search = |beta| {
                    let window = Window { alpha: beta - 1, beta, depth: PLY, cut_node: false };
                    worker.search::<false>(window).ok().unwrap()
                };
                assert!(search(beta) >= beta);
                assert!(search(UNPROVEN_LOSS) > score::loss_at(6), "{moves} {beta}");
            }
        }
    }
}
