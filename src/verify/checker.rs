//! Checking one proof, step by step. Proofs by relevance zones are in [`wins`](super::wins).

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use super::fingerprint::{Fingerprint, Fingerprinter, Images};
use super::flaw::Flaw;
use super::graph::{GraphBuilder, Kind, NodeId};
use super::lines::Lines;
use super::state::State;
use super::stones;
use crate::certificate::{Goal, PartBytes, Reader, Step};
use crate::game::{CELL_COUNT, Cell, Color, Position, Rule, Symmetry};
use crate::platform::memory::ensure_room;
use crate::platform::threads::lock;

/// The limit on nested steps. The solver's proofs nest at most four steps per cell.
pub const MAX_DEPTH: usize = 8 * CELL_COUNT;
/// The limit on remembered positions, which then take 600 MB.
const MAX_REMEMBERED: usize = 29_000_000;

pub struct Checker<'a, 'r> {
    pub reader: &'a mut Reader<'r>,
    start: &'a Position,
    pub goal: Goal,
    /// The moves that lead to the current step.
    pub moves: Vec<Cell>,
    /// Queues a part that the proof refers to, to be checked separately.
    defer: &'a dyn Fn(Part<'r>),
    fingerprinter: Fingerprinter,
    proven: HashSet<Fingerprint>,
    /// Receives the strategy that the proof gives, if that is wanted.
    graph: Option<&'a Mutex<GraphBuilder>>,
    /// With a graph: the node of each proven position, and the hash of the image that it is for.
    nodes: HashMap<Fingerprint, (NodeId, u128)>,
}

impl<'a, 'r> Checker<'a, 'r> {
    pub fn new(
        reader: &'a mut Reader<'r>,
        start: &'a Position,
        goal: Goal,
        moves: Vec<Cell>,
        defer: &'a dyn Fn(Part<'r>),
        graph: Option<&'a Mutex<GraphBuilder>>,
    ) -> Self {
        let fingerprinter = Fingerprinter::new(start.rules());
        let (proven, nodes) = Default::default();
        Self { reader, start, goal, moves, defer, fingerprinter, proven, graph, nodes }
    }

    /// Reads one proof, and checks that it reaches the goal from `state`.
    ///
    /// Each step has its own method, which keeps this frame small enough for [`MAX_DEPTH`] levels
    /// of recursion even in an unoptimised build.
    pub fn proof(&mut self, state: State, depth: usize) -> Result<NodeId, Flaw> {
        require(depth < MAX_DEPTH, Flaw::TooDeep(MAX_DEPTH))?;
        let (is_first, depth) = (depth == 0, depth + 1);
        match self.reader.step()? {
            Step::Move(cell) => {
                require(state.turn() == self.goal.prover(), Flaw::WrongTurn(state.turn()))?;
                let next = self.follow(&state, cell, depth)?;
                self.node(Kind::Move, &[cell], next.as_slice())
            }
            Step::Replies(cells) => self.replies(&state, &cells, depth),
            Step::Remember => self.remember(state, depth),
            Step::Seen => self.seen(&state),
            Step::Forget => {
                self.proven.clear();
                self.nodes.clear();
                self.proof(state, depth)
            }
            Step::Part(number) => self.defer(number, state),
            Step::Stuck => self.stuck(&state).and_then(|()| self.node(Kind::Stuck, &[], &[])),
            Step::Pass => self.pass(state, depth),
            Step::Steal => {
                require(is_first && self.can_steal(), Flaw::Unsound("stealing"))?;
                self.node(Kind::Steal, &[], &[])
            }
            Step::Block => self.block(state, depth),
            Step::Potential => self.potential(state),
            Step::Pairs(pairs) => self.pairs(state, &pairs, depth),
            Step::Split(cell) => self.split(state, cell, depth),
            _ => Err(Flaw::Misplaced),
        }
    }

    /// Adds a node to the strategy's graph, if there is one.
    pub fn node(&self, kind: Kind, cells: &[Cell], children: &[NodeId]) -> Result<NodeId, Flaw> {
        let Some(graph) = self.graph else { return Ok(0) };
        lock(graph).add(kind, cells, children).ok_or(Flaw::OutOfMemory)
    }

    fn replies(&mut self, state: &State, cells: &[Cell], depth: usize) -> Result<NodeId, Flaw> {
        self.check_cover(state, cells)?;
        let mut children = Vec::new();
        for &cell in cells {
            children.extend(self.follow(state, cell, depth)?);
        }
        self.node(Kind::Replies, cells, &children)
    }

    fn stuck(&self, state: &State) -> Result<(), Flaw> {
        let Goal { attacker, wins } = self.goal;
        let is_full = match state {
            State::Stones(position) if position.must_pass() => {
                let is_harmless = || {
                    !Lines::of(position).has_any(attacker) || stones::cannot_win(position, attacker)
                };
                return require(!wins && is_harmless(), Flaw::UncoveredPass);
            }
            State::Stones(position) => position.is_full(),
            State::Lines(lines) => lines.is_board_full(),
        };
        require(is_full, Flaw::NotStuck).and(require(!wins, Flaw::Drawn))
    }

    fn pass(&mut self, mut state: State, depth: usize) -> Result<NodeId, Flaw> {
        let State::Stones(position) = &mut state else { return Err(Flaw::Misplaced) };
        require(position.must_pass(), Flaw::Unsound("passing"))?;
        position.pass();
        let next = self.proof(state, depth)?;
        self.node(Kind::Pass, &[], &[next])
    }

    fn block(&mut self, state: State, depth: usize) -> Result<NodeId, Flaw> {
        let Goal { attacker, wins } = self.goal;
        let lines = state.for_blocking(self.goal);
        // In renju the blocking move could be a foul for black.
        let has_fouls = self.start.rules().rule().restricts(!attacker);
        let can_block = !has_fouls || !lines.has_any(attacker);
        require(!wins && can_block, Flaw::Unsound("blocking"))?;
        let next = self.proof(State::Lines(lines), depth)?;
        self.node(Kind::Block, &[], &[next])
    }

    fn potential(&self, state: State) -> Result<NodeId, Flaw> {
        require(!self.goal.wins, Flaw::Unsound("potential"))?;
        let lines = state.on_lines("potential")?.lines();
        require(lines.has_low_potential(self.goal.attacker), Flaw::Potential)?;
        self.node(Kind::Potential, &[], &[])
    }

    fn pairs(&mut self, state: State, pairs: &[[Cell; 2]], depth: usize) -> Result<NodeId, Flaw> {
        let mut lines = state.on_lines("pairs")?.for_blocking(self.goal);
        lines.pair_off(self.goal.attacker, pairs)?;
        let next = self.proof(State::Lines(lines), depth)?;
        self.node(Kind::Pairs, pairs.as_flattened(), &[next])
    }

    /// The defender's strategy is to answer in the component where the attacker has just played, so
    /// the attacker must be to move.
    fn split(&mut self, state: State, cell: Cell, depth: usize) -> Result<NodeId, Flaw> {
        let Goal { attacker, wins } = self.goal;
        require(state.turn() == attacker, Flaw::WrongTurn(state.turn()))?;
        let mut component = state.on_lines("splitting")?.for_blocking(self.goal);
        let rest = component.split_off(attacker, cell);
        let mut children = vec![self.proof(State::Lines(component), depth)?];
        if !wins {
            children.push(self.proof(State::Lines(rest), depth)?);
        }
        self.node(Kind::Split, &[cell], &children)
    }

    /// Queues part `number`, which must reach the goal from `state`.
    pub fn defer(&mut self, number: usize, state: State) -> Result<NodeId, Flaw> {
        let bytes = self.reader.take_part(number)?;
        (self.defer)(Part { number, bytes, goal: self.goal, state, moves: self.moves.clone() });
        self.node(Kind::Part(number), &[], &[])
    }

    fn seen(&self, state: &State) -> Result<NodeId, Flaw> {
        let (fingerprint, images) = self.fingerprint(state);
        require(self.proven.contains(&fingerprint), Flaw::Unseen)?;
        let Some(&(node, proven)) = self.nodes.get(&fingerprint) else { return Ok(0) };
        let mut symmetries = Symmetry::all(self.start.rules()).zip(images);
        let (to_proven, _) = symmetries.find(|&(_, image)| image == proven).ok_or(Flaw::Unseen)?;
        self.node(Kind::Mirror(to_proven.inverse().index()), &[], &[node])
    }

    fn remember(&mut self, state: State, depth: usize) -> Result<NodeId, Flaw> {
        let (fingerprint, [image, ..]) = self.fingerprint(&state);
        let node = self.proof(state, depth)?;
        require(self.proven.len() < MAX_REMEMBERED, Flaw::TooLarge(MAX_REMEMBERED))?;
        if self.proven.len() == self.proven.capacity() {
            // The set is about to double its capacity, and allocates a quarter more as slack.
            let bytes = 5 * self.proven.len() * size_of::<Fingerprint>() / 2;
            ensure_room(bytes).map_err(|_| Flaw::OutOfMemory)?;
        }
        self.proven.insert(fingerprint);
        if self.graph.is_some() {
            self.nodes.insert(fingerprint, (node, image));
        }
        Ok(node)
    }

    /// Plays `cell`, and checks the proof that follows. There is none if the move wins.
    fn follow(&mut self, state: &State, cell: Cell, depth: usize) -> Result<Option<NodeId>, Flaw> {
        let (mover, mut state) = (state.turn(), state.clone());
        if state.play(cell)? {
            return require(mover == self.goal.prover(), Flaw::WinningReply(cell)).map(|()| None);
        }
        self.moves.push(cell);
        let node = self.proof(state, depth)?;
        self.moves.pop();
        Ok(Some(node))
    }

    /// Checks that the opponent is to move, and that `listed` includes every reply that matters.
    fn check_cover(&self, state: &State, listed: &[Cell]) -> Result<(), Flaw> {
        require(state.turn() != self.goal.prover(), Flaw::WrongTurn(state.turn()))?;
        let (is_drawn, uncovered) = match state {
            State::Stones(it) if it.must_pass() => {
                return require(stones::pass_loses(it), Flaw::UncoveredPass);
            }
            State::Stones(it) => (it.is_full(), stones::uncovered(it, listed)),
            State::Lines(it) => (!it.has_any(self.goal.attacker), it.uncovered(listed)),
        };
        require(!(is_drawn && self.goal.wins), Flaw::Drawn)?;
        uncovered.map_or(Ok(()), |cell| Err(Flaw::Uncovered(cell)))
    }

    /// Strategy stealing: if the second player could win, the first could play the same way with a
    /// stone to spare.
    fn can_steal(&self) -> bool {
        matches!(self.start.rules().rule(), Rule::Freestyle | Rule::Caro)
            && Color::BOTH.iter().all(|&color| self.start.stones(color).is_empty())
            && self.goal == Goal { attacker: !self.start.turn(), wins: false }
    }

    fn fingerprint(&self, state: &State) -> (Fingerprint, Images) {
        match state {
            State::Stones(position) => {
                let stones = Color::BOTH.map(|color| (color, position.stones(color).iter()));
                self.fingerprinter.of(stones.into_iter(), false, state.turn())
            }
            State::Lines(lines) => {
                let groups = lines.all().map(|(color, line)| (color, line.cells()));
                self.fingerprinter.of(groups, true, state.turn())
            }
        }
    }
}

pub fn require(holds: bool, otherwise: Flaw) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// A part that has yet to be checked: the proof in `bytes` must reach `goal` from `state`.
pub struct Part<'a> {
    pub number: usize,
    pub bytes: PartBytes<'a>,
    pub goal: Goal,
    pub state: State,
    /// The moves from the certificate's position to `state`.
    pub moves: Vec<Cell>,
}
