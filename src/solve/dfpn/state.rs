//! The state of one df-pn search: its board, its keys, its table entries, and the moves that a
//! proof must consider.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::RwLock;

use arrayvec::ArrayVec;

use super::proof_numbers::{Child, ProofNumbers};
use crate::eval::tables::Tables;
use crate::game::{Cell, CellSet, Color, MAX_SIDE, Move, Position, Symmetry};
use crate::solve::hypergraph::{Convention, Subproblem};
use crate::solve::lemma::Library;
use crate::solve::task::SolveScope;
use crate::solve::threads::ThreadData;
use crate::solve::transposition::{Entry, Key, KeyStream};
use crate::solve::worker::Worker;
use crate::threat::{Board, ShapeTables, ThreatLevel};

/// For each scope, the index of its salt. Index 1 stays unused: it belonged to a narrower
/// definition of VCT, whose disproofs an old checkpoint may still hold.
const SALT_INDICES: [usize; 3] = [0, 3, 2];

/// What all searches from one root share.
pub struct Context<'a> {
    pub root: &'a Position,
    pub shape_tables: &'a ShapeTables,
    pub tables: &'a Tables,
    pub keys: Keys,
    pub library: RwLock<Library>,
    /// The most plies from the root that a win may take.
    pub max_plies: Option<usize>,
}

impl Context<'_> {
    /// Whether the guided search applies. The oracle cannot be restricted to fours or to a number
    /// of plies.
    pub fn can_be_guided(&self, scope: SolveScope) -> bool {
        scope != SolveScope::Fours && self.max_plies.is_none()
    }
}

/// What a search decides: whether `attacker` wins within `scope` after the moves of `line` from the
/// root.
#[derive(Clone, Debug)]
pub struct Objective {
    pub line: Vec<Move>,
    pub attacker: Color,
    pub scope: SolveScope,
}

pub struct Search<'a, 'w> {
    pub context: &'a Context<'a>,
    pub board: Board<'a>,
    images: Images,
    pub attacker: Color,
    pub scope: SolveScope,
    /// For each scope, a value XORed into the keys. It also depends on the attacker and the limit
    /// on plies, so that different questions never share an entry.
    salts: [Key; 3],
    hint_salt: Key,
    /// A null move is hypothetical; a pass is black's real move in renju. Their keys differ because
    /// only a pass uses up a ply.
    null_move_key: Key,
    pass_key: Key,
    /// A stack of the children of every node on the current path.
    pub(super) children: Vec<Child>,
    pub data: &'a mut ThreadData,
    pub worker: &'a mut Worker<'w>,
}

impl<'a, 'w> Search<'a, 'w> {
    pub fn new(
        context: &'a Context<'a>,
        objective: &Objective,
        data: &'a mut ThreadData,
        worker: &'a mut Worker<'w>,
    ) -> Self {
        let &Objective { ref line, attacker, scope } = objective;
        let board = Board::new(context.shape_tables, context.root);
        let max_plies = context.max_plies.map_or(1, |plies| 2 * plies as Key + 3);
        let salt =
            |scope| KeyStream::Questions.key(2 * scope + attacker as usize).wrapping_mul(max_plies);
        let mut search = Self {
            context,
            board,
            images: context.keys.of_root(),
            attacker,
            scope,
            salts: SALT_INDICES.map(salt),
            hint_salt: KeyStream::Hints.key(0),
            null_move_key: KeyStream::NullMove.key(0),
            pass_key: KeyStream::NullMove.key(1),
            children: Vec::new(),
            data,
            worker,
        };
        for &played in line {
            match played {
                Move::Stone(cell) => search.make(cell),
                Move::Pass => search.pass(),
            }
        }
        search
    }

    pub(super) fn in_scope<T>(
        &mut self,
        scope: SolveScope,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    /// Runs `work` with an additional limit of `nodes`.
    pub(super) fn within<T>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.worker.restrict(nodes);
        let result = work(self);
        self.worker.release(outer);
        result
    }

    pub(super) fn after<T>(&mut self, cell: Cell, work: impl FnOnce(&mut Self) -> T) -> T {
        self.make(cell);
        let result = work(self);
        self.unmake(cell);
        result
    }

    pub(super) fn after_pass<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.pass();
        let result = work(self);
        self.undo_pass();
        result
    }

    pub(super) fn after_null_move<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.null_move();
        let result = work(self);
        self.null_move();
        result
    }

    /// The moves from the root.
    pub(super) fn line(&self) -> Vec<Move> {
        (0..self.board.ply()).map(|ply| self.board.move_at(ply)).collect()
    }

    /// Expands the position from the threats on the board alone, without a search.
    pub fn expand_statically(&self) -> Expansion {
        let plies =
            self.context.max_plies.map_or(usize::MAX, |it| it.saturating_sub(self.board.ply()));
        expand(&self.board, self.attacker, self.scope, plies)
    }

    /// The canonical key, which symmetric positions share.
    pub fn key(&self) -> Key {
        Keys::key(&self.images) ^ self.salts[self.scope as usize]
    }

    /// A key that symmetric positions do not share.
    pub fn exact_key(&self) -> Key {
        self.images[0]
    }

    pub fn is_symmetric(&self) -> bool {
        self.images[1..].contains(&self.images[0])
    }

    /// The key of this position's oracle hint. A hint names a cell, so symmetric positions cannot
    /// share it.
    pub fn hint_key(&self) -> Key {
        self.exact_key() ^ self.salts[self.scope as usize] ^ self.hint_salt
    }

    pub(super) fn key_after(&self, cell: Cell) -> Key {
        self.context.keys.key_after(&self.images, cell, self.board.turn())
            ^ self.salts[self.scope as usize]
    }

    /// The moves on `cells`, sorted by policy and without symmetric duplicates.
    pub fn best_first(&self, cells: &CellSet) -> Vec<Cell> {
        let (mut moves, policy): (Vec<Cell>, _) = (cells.iter().collect(), self.policy());
        moves.sort_by_cached_key(|&cell| Reverse(policy(cell)));
        if self.is_symmetric() {
            let mut seen = HashSet::new();
            moves.retain(|&cell| seen.insert(self.key_after(cell)));
        }
        moves
    }

    /// Whether the attacker is to move.
    pub fn attacks(&self) -> bool {
        self.board.turn() == self.attacker
    }

    pub fn makes_five(&self, cell: Cell) -> bool {
        self.board.threat(cell, self.board.turn()) == ThreatLevel::Five
    }

    pub(super) fn entry(&self) -> Option<Entry> {
        self.worker.get(self.key())
    }

    pub(super) fn probe(&self) -> Option<ProofNumbers> {
        self.entry().map(ProofNumbers::unpack)
    }

    /// Whether the side to move achieves its goal, if the table knows.
    pub fn known_result(&self) -> Option<bool> {
        self.probe()?.succeeds()
    }

    /// The move stored with the win. Symmetric positions share an entry, so the move may belong to
    /// a mirror image; it is used only if the table confirms that it wins here.
    pub fn stored_win(&self) -> Option<Cell> {
        let wins = |&cell: &Cell| {
            let reply = || self.worker.get(self.key_after(cell)).map(ProofNumbers::unpack);
            self.board.position().is_empty(cell)
                && self.board.allows(cell)
                && reply().and_then(ProofNumbers::succeeds) == Some(false)
        };
        ProofNumbers::winning_move(self.entry()?).filter(wins)
    }

    pub fn can_be_guided(&self) -> bool {
        self.context.can_be_guided(self.scope) && self.data.oracle.is_enabled()
    }

    pub fn policy(&self) -> impl Fn(Cell) -> i32 {
        self.context.tables.policy(&self.board, self.board.recent_moves())
    }

    /// Stores `numbers`. The nodes since `started` are added to the entry's subtree size.
    pub(super) fn store(&mut self, numbers: ProofNumbers, started: u64) {
        self.store_data(numbers.pack(), started);
    }

    /// Stores that the side to move achieves its goal by playing `cell`.
    pub fn store_win(&mut self, cell: Cell, started: u64) {
        self.store_data(ProofNumbers::pack_win(cell), started);
    }

    /// Stores that the side to move fails.
    pub fn store_loss(&mut self, started: u64) {
        self.store(ProofNumbers::solved(false), started);
    }

    fn store_data(&mut self, data: u64, started: u64) {
        let key = self.key();
        let old = self.worker.get(key);
        // Never overwrite a solved entry, which another thread may have stored meanwhile.
        if old.is_none_or(|entry| ProofNumbers::unpack(entry).succeeds().is_none()) {
            let nodes = self.worker.nodes() - started + old.map_or(0, Entry::nodes);
            self.worker.put(key, data, nodes);
        }
    }

    fn toggle_key(&mut self, key: Key) {
        self.images.iter_mut().for_each(|image| *image ^= key);
    }

    pub fn null_move(&mut self) {
        self.toggle_key(self.null_move_key);
        self.board.null_move();
    }

    pub fn pass(&mut self) {
        self.toggle_key(self.pass_key);
        self.board.pass();
    }

    pub fn undo_pass(&mut self) {
        self.board.undo();
        self.toggle_key(self.pass_key);
    }

    pub fn make(&mut self, cell: Cell) {
        self.context.keys.toggle(&mut self.images, cell, self.board.turn());
        self.board.make(cell);
    }

    pub fn unmake(&mut self, cell: Cell) {
        self.board.undo();
        self.context.keys.toggle(&mut self.images, cell, self.board.turn());
    }
}

pub(super) fn subproblem<'a>(board: &'a Board, attacker: Color) -> Subproblem<'a> {
    let position = board.position();
    Subproblem { position, attacker, convention: Convention::best(position.rules().rule()) }
}

/// The stones played since the root, hashed once under each symmetry of the root.
type Images = ArrayVec<Key, { Symmetry::MAX_COUNT }>;

/// Canonical Zobrist keys. A position's key is the minimum of its [`Images`], so positions that a
/// symmetry of the root maps onto each other share it.
pub struct Keys {
    /// The images of a single stone, by cell and colour.
    stones: Vec<[Images; 2]>,
    count: usize,
}

impl Keys {
    pub fn new(root: &Position) -> Self {
        let (rules, symmetries) = (root.rules(), Symmetry::of(root).collect::<Vec<_>>());
        let plain: Vec<Key> = KeyStream::Stones.keys().take(2 * rules.cell_count()).collect();
        let key = |cell: Cell, color| {
            plain[2 * (cell.row() * rules.cols() + cell.col()) + color as usize]
        };
        let mut stones = vec![Default::default(); MAX_SIDE * rules.rows()];
        for cell in root.empty_cells() {
            let images = |color| symmetries.iter().map(|it| key(it.image(cell), color)).collect();
            stones[cell.index()] = Color::BOTH.map(images);
        }
        Self { stones, count: symmetries.len() }
    }

    fn of_root(&self) -> Images {
        (0..self.count).map(|_| 0).collect()
    }

    /// Adds or removes a stone.
    fn toggle(&self, images: &mut Images, cell: Cell, color: Color) {
        let stone = &self.stones[cell.index()][color];
        images.iter_mut().zip(stone).for_each(|(image, stone)| *image ^= stone);
    }

    fn key(images: &Images) -> Key {
        images.iter().copied().fold(Key::MAX, Key::min)
    }

    fn key_after(&self, images: &Images, cell: Cell, color: Color) -> Key {
        let stone = &self.stones[cell.index()][color];
        images.iter().zip(stone).map(|(image, stone)| image ^ stone).fold(Key::MAX, Key::min)
    }
}

/// The result of expanding a node.
pub enum Expansion {
    /// The side to move wins by this move, followed by a VCF of at most two fours.
    Wins(Cell),
    /// The board is full.
    Full,
    /// The side to move has only fouls left, and must pass.
    Pass,
    /// The attack has failed: it has left its scope or run out of plies.
    Abandoned,
    /// The moves to search. Every other move loses to a VCF of at most two fours, or is outside the
    /// scope.
    Moves(CellSet),
}

/// Expands `board` for an attacker who must win within `plies`. In a VCT the caller must still
/// check that the last move threatens a VCF, since that takes a search.
fn expand(board: &Board, attacker: Color, scope: SolveScope, plies: usize) -> Expansion {
    let attacks = board.turn() == attacker;
    let may_use = |cell| scope != SolveScope::Fours || board.makes_four(cell, attacker);
    let quick_win =
        board.quick_win().filter(|win| !attacks || win.plies <= plies && may_use(win.cell));
    if let Some(win) = quick_win {
        return Expansion::Wins(win.cell);
    } else if board.empty_count() == 0 {
        return Expansion::Full;
    }
    if plies < 2 || !attacks && scope == SolveScope::Fours && !board.faces_four() {
        return Expansion::Abandoned;
    } else if !board.has_legal_move() {
        // A pass threatens nothing, so it ends a VCF or a VCT.
        return if attacks && scope != SolveScope::All {
            Expansion::Abandoned
        } else {
            Expansion::Pass
        };
    }

    let forced = board.forced_replies().filter(|&(loss, _)| attacks || loss <= plies);
    let cells = match forced {
        Some((_, replies)) => replies,
        None if attacks && scope == SolveScope::Fours => *board.threats(attacker).cells(),
        None => board.empty_cells(),
    };
    let may_foul = board.threats(board.turn()).possible_fouls() > 0;
    if !may_foul && (!attacks || scope != SolveScope::Fours) {
        return Expansion::Moves(cells);
    }
    let is_playable = |&cell: &Cell| (!attacks || may_use(cell)) && board.allows(cell);
    Expansion::Moves(cells.iter().filter(is_playable).collect())
}
