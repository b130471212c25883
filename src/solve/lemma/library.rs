//! The library of *lemmas*: proven wins, each of which serves for every position in its relevance
//! zone. A lemma that almost fits a position suggests a move for it.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::draft::Sealed;
use super::zone::{RelevanceZone, Stones};
use crate::game::{Cell, CellSet, Position};
use crate::solve::task::SolveScope;

/// The memory that a lemma takes besides its zone.
const LEMMA_OVERHEAD: usize = 400;
/// How many moves of similar lemmas are suggested.
const SUGGESTIONS: usize = 2;
/// A search looks at only this many of the newest lemmas on each shelf. More would find little.
const NEWEST: usize = 64;

/// A win with the defender to move.
pub struct Lemma {
    /// The attacker's move that led to the position.
    pub cell: Cell,
    pub zone: RelevanceZone,
    pub proof: Sealed,
}

/// What the library has for a position with the attacker to move.
pub enum Advice {
    /// The lemma's move wins.
    Fits(Arc<Lemma>),
    /// The moves of the lemmas that fit best.
    Resembles(ArrayVec<Cell, SUGGESTIONS>),
}

/// The cells of a 16x16 square in the middle of the board. It rules out most lemmas without a visit
/// to their memory.
#[derive(Clone, Copy)]
struct Sketch([u64; 4]);

impl Sketch {
    const SIDE: usize = 16;

    fn of(cells: &CellSet, position: &Position) -> Self {
        let rules = position.rules();
        let [top, left] = [rules.rows(), rules.cols()].map(|it| it.saturating_sub(Self::SIDE) / 2);
        let rows: [u16; Self::SIDE] =
            std::array::from_fn(|it| (cells.rows()[top + it] >> left) as u16);
        Self(bytemuck::cast(rows))
    }

    /// Whether the two have exactly one cell in common.
    fn shares_one(&self, other: &Self) -> bool {
        let mut common = (0..4).map(|it| self.0[it] & other.0[it]).filter(|&bits| bits != 0);
        common.next().is_some_and(u64::is_power_of_two) && common.next().is_none()
    }

    fn is_disjoint(&self, other: &Self) -> bool {
        (0..4).fold(0, |common, it| common | self.0[it] & other.0[it]) == 0
    }
}

struct Entry {
    without_defender: Sketch,
    size: u64,
    lemma: Arc<Lemma>,
}

/// The lemmas that need the same attacker's stones, and the same next move if there is one.
struct Shelf {
    cell: Option<Cell>,
    entries: Vec<Entry>,
}

/// A trie on the attacker's stones that the lemmas need, in row-major order.
#[derive(Default)]
struct Trie {
    children: Vec<(Cell, Trie)>,
    shelves: Vec<Shelf>,
}

impl Trie {
    fn insert(&mut self, stones: &CellSet, cell: Option<Cell>, entry: Entry) {
        let node = stones.iter().fold(self, |node, stone| {
            let index =
                node.children.iter().position(|&(it, _)| it == stone).unwrap_or_else(|| {
                    node.children.push((stone, Self::default()));
                    node.children.len() - 1
                });
            &mut node.children[index].1
        });
        match node.shelves.iter_mut().find(|shelf| shelf.cell == cell) {
            Some(shelf) => shelf.entries.push(entry),
            None => node.shelves.push(Shelf { cell, entries: vec![entry] }),
        }
    }

    /// Visits each shelf whose stones are among `stones` and include `needed`, with their number.
    fn visit<'a>(
        &'a self,
        stones: &CellSet,
        needed: Option<Cell>,
        depth: u32,
        visit: &mut impl FnMut(&'a Shelf, u32),
    ) {
        if needed.is_none() {
            self.shelves.iter().for_each(|shelf| visit(shelf, depth));
        }
        for (stone, child) in &self.children {
            if stones.contains(*stone) && needed.is_none_or(|needed| *stone <= needed) {
                child.visit(stones, needed.filter(|it| it != stone), depth + 1, visit);
            }
        }
    }

    fn retain(&mut self, keeps: &mut impl FnMut(&Entry) -> bool) {
        self.shelves.retain_mut(|shelf| {
            shelf.entries.retain(&mut *keeps);
            !shelf.entries.is_empty()
        });
        self.children.retain_mut(|(_, child)| {
            child.retain(keeps);
            !child.shelves.is_empty() || !child.children.is_empty()
        });
    }
}

pub struct Library {
    /// By attacker and scope: the lemmas for positions with the attacker to move, and with the
    /// defender to move. Each lemma is in both.
    tries: [[[Trie; 2]; 3]; 2],
    /// The size of each lemma's proof.
    sizes: Vec<u64>,
    max_bytes: usize,
    /// Whether lemmas keep their steps, for a certificate.
    pub keeps_proofs: bool,
}

impl Library {
    pub fn new(max_bytes: usize) -> Self {
        Self { tries: Default::default(), sizes: Vec::new(), max_bytes, keeps_proofs: false }
    }

    /// Adds a lemma that was proven for `position`.
    pub fn add(&mut self, lemma: Lemma, position: &Position, scope: SolveScope) {
        if self.sizes.len() * (lemma.zone.bytes() + LEMMA_OVERHEAD) > self.max_bytes {
            self.evict();
        }
        let (lemma, attacker) = (Arc::new(lemma), !position.turn());
        let without_defender = Sketch::of(&lemma.zone.cells_without_defender(), position);
        let entry = || Entry { without_defender, size: lemma.proof.size, lemma: lemma.clone() };
        let [before_move, after_move] = &mut self.tries[attacker][scope as usize];
        let mut stones = lemma.zone.attacker_stones();
        after_move.insert(&stones, None, entry());
        stones.set(lemma.cell, false);
        before_move.insert(&stones, Some(lemma.cell), entry());
        self.sizes.push(lemma.proof.size);
    }

    /// Drops at least the half of the lemmas with the smaller proofs.
    fn evict(&mut self) {
        let middle = self.sizes.len() / 2;
        let median = *self.sizes.select_nth_unstable(middle).1;
        self.sizes.retain(|&size| size > median);
        for trie in self.tries.as_flattened_mut().as_flattened_mut() {
            trie.retain(&mut |entry| entry.size > median);
        }
    }

    /// The smallest lemma whose zone contains `position`, in which the defender is to move. With
    /// the attacker's `last` move, it tries only the newest of the lemmas that need that stone.
    pub fn find(
        &self,
        position: &Position,
        stones: &Stones,
        scope: SolveScope,
        last: Option<Cell>,
    ) -> Option<Arc<Lemma>> {
        let attacker = stones.attacker();
        let defenders = Sketch::of(position.stones(!attacker), position);
        let mut best: Option<&Entry> = None;
        let [_, after_move] = &self.tries[attacker][scope as usize];
        after_move.visit(position.stones(attacker), last, 0, &mut |shelf, _| {
            for entry in
                shelf.entries.iter().rev().take(if last.is_none() { usize::MAX } else { NEWEST })
            {
                if best.is_none_or(|best| entry.size < best.size)
                    && entry.without_defender.is_disjoint(&defenders)
                    && entry.lemma.zone.contains(stones)
                {
                    best = Some(entry);
                }
            }
        });
        best.map(|entry| entry.lemma.clone())
    }

    /// Looks for a move among `cells` for the attacker, who is to move. It skips the many lemmas that
    /// do not need the attacker's `last` move: one that fits would have fitted before that move.
    pub fn advise(
        &self,
        position: &Position,
        stones: &mut Stones,
        scope: SolveScope,
        cells: &CellSet,
        last: Option<Cell>,
    ) -> Advice {
        let attacker = stones.attacker();
        let defenders = Sketch::of(position.stones(!attacker), position);
        let (mut best, mut similar): (Option<&Entry>, _) = (None, Vec::new());
        let [before_move, _] = &self.tries[attacker][scope as usize];
        before_move.visit(position.stones(attacker), last, 0, &mut |shelf, shared_stones| {
            let Some(cell) = shelf.cell.filter(|&cell| cells.contains(cell)) else { return };
            let mut least: Option<u32> = None;
            for entry in shelf.entries.iter().rev().take(NEWEST) {
                // A lemma that a defender's stone is in the way of serves only as a last resort.
                let is_worth_a_look = entry.without_defender.is_disjoint(&defenders)
                    || best.is_none()
                        && least.is_none()
                        && entry.without_defender.shares_one(&defenders);
                if !is_worth_a_look || best.is_some_and(|best| entry.size >= best.size) {
                    continue;
                }
                if least.is_none() {
                    stones.toggle(cell, attacker);
                }
                let misfit = entry.lemma.zone.misfit(stones);
                best = if misfit == 0 { Some(entry) } else { best };
                least = Some(least.map_or(misfit, |least| least.min(misfit)));
            }
            if let Some(least) = least {
                stones.toggle(cell, attacker);
                // The more of the attacker's stones a lemma needs, the more alike the positions are.
                similar.push((i64::from(least) - 2 * i64::from(shared_stones), cell));
            }
        });
        if let Some(entry) = best {
            return Advice::Fits(entry.lemma.clone());
        }
        similar.sort_unstable();
        let mut moves = ArrayVec::new();
        for (_, cell) in similar {
            if !moves.is_full() && !moves.contains(&cell) {
                moves.push(cell);
            }
        }
        Advice::Resembles(moves)
    }
}
