//! Follows one proof through a game, move by move.
//!
//! A proof lists few of the opponent's moves. For the others, the follower does what the checker's
//! argument says: it goes on with a cover, pretends that a better move was played, answers in the
//! same pair or component, or blocks the most potential.

use crate::certificate::{Goal, Version};
use crate::game::{Cell, Move, Position, Symmetry};
use crate::verify::State;
use crate::verify::graph::{Graph, Kind, Node, NodeId};

/// What the proof wants the prover to play.
#[derive(Clone, Copy)]
pub enum Answer {
    /// This move, after which a win takes at most this many plies, counting the move. If the cell
    /// is taken, any move will do.
    Play(Move, u16),
    Any,
    /// The opponent's last move loses to a short VCF, and the proof ends there.
    ShortVcf,
}

/// A part of the game that has a proof of its own. There is only one until a proof splits it.
#[derive(Clone)]
struct Component {
    state: State,
    node: NodeId,
    /// Maps the node's cells to the state's.
    symmetry: Symmetry,
    /// The cells whose roles have been exchanged, oldest first. They map the game's cells to the
    /// state's.
    swaps: Vec<[Cell; 2]>,
}

#[derive(Clone)]
pub struct Follower<'a> {
    graph: &'a Graph,
    goal: Goal,
    components: Vec<Component>,
    /// The pairs of a pairing strategy, in the game's cells.
    pairs: Vec<[Cell; 2]>,
    /// The answer to the last reply, unless a component gives it.
    pending: Option<Answer>,
}

impl<'a> Follower<'a> {
    /// Follows the proof of `goals[index]` from `start`, which is the image of the certificate's
    /// position under `symmetry`. `None`, here and below, means that the proof does not apply.
    pub fn new(
        graph: &'a Graph,
        version: Version,
        start: &Position,
        symmetry: Symmetry,
        goals: &[Goal],
        mut index: usize,
    ) -> Option<Self> {
        if graph.node(*graph.roots.get(index)?)?.kind == Kind::Steal {
            // Make any first move, and then play the second player's strategy.
            index ^= 1;
        }
        let (goal, node) = (*goals.get(index)?, *graph.roots.get(index)?);
        let state = State::first(start, goal, version);
        let mut follower =
            Self { graph, goal, components: Vec::new(), pairs: Vec::new(), pending: None };
        follower.settle(Component { state, node, symmetry, swaps: Vec::new() })?;
        Some(follower)
    }

    pub fn wins(&self) -> bool {
        self.goal.wins
    }

    /// Tells apart most followers that have reached one position in different ways.
    pub fn place(&self) -> Option<NodeId> {
        self.components.last().map(|component| component.node)
    }

    /// The prover's next move, which is then taken as played.
    pub fn answer(&mut self) -> Option<Answer> {
        let is_due = |it: &Component| it.state.turn() == self.goal.prover();
        let Some(index) = self.components.iter().position(is_due) else {
            return Some(self.pending.take().unwrap_or(Answer::Any));
        };
        let mut component = self.components.swap_remove(index);
        let Node { kind, plies, cells, children } = self.graph.node(component.node)?;
        let cell = match (kind, &component.state) {
            (Kind::Move, _) => Some(component.symmetry.image(*cells.first()?)),
            (Kind::Pass, _) => None,
            (Kind::Potential | Kind::Stuck, State::Lines(lines)) => {
                lines.best_block(self.goal.attacker)
            }
            _ => return None,
        };
        // After a transposition, a cell on no line may be taken already.
        if cell.is_none_or(|cell| component.state.play(cell).is_err()) {
            component.state.pass();
        }
        let answer = match cell {
            Some(cell) => Answer::Play(Move::Stone(component.to_game(cell)), plies),
            None if kind == Kind::Pass => Answer::Play(Move::Pass, plies),
            None => Answer::Any,
        };
        match (kind, children.first()) {
            (Kind::Move, None) => {}
            (_, child) => {
                self.settle(Component { node: *child.unwrap_or(&component.node), ..component })?
            }
        }
        Some(answer)
    }

    /// Takes the opponent's move.
    pub fn reply(&mut self, reply: Move) -> Option<()> {
        let holds_reply = |pair: &[Cell; 2]| reply.cell().is_some_and(|cell| pair.contains(&cell));
        if let Some(index) = self.pairs.iter().position(holds_reply) {
            let partner =
                self.pairs.swap_remove(index).into_iter().find(|&it| Some(it) != reply.cell())?;
            self.pending = Some(Answer::Play(Move::Stone(partner), 0));
            return Some(());
        }
        let is_concerned = |component: &Component| match (&component.state, reply) {
            (State::Lines(lines), Move::Stone(cell)) => {
                self.goal.wins || lines.live_cells().contains(component.to_state(cell))
            }
            (State::Lines(_), Move::Pass) => false,
            (State::Stones(_), _) => true,
        };
        // A move that concerns no component gives the prover a free move.
        let Some(index) = self.components.iter().position(is_concerned) else {
            return (!self.goal.wins).then_some(());
        };
        let mut component = self.components.swap_remove(index);
        let Node { kind, cells, children, .. } = self.graph.node(component.node)?;
        let listed = Vec::from_iter(cells.iter().map(|&cell| component.symmetry.image(cell)));
        let cell = reply.cell().map(|cell| component.stand_in(cell, &listed));
        let child = listed.iter().position(|&it| Some(it) == cell).and_then(|it| children.get(it));
        component.node = match (kind, child, &component.state) {
            (Kind::Replies, None, _) => {
                self.pending = Some(Answer::ShortVcf);
                return Some(());
            }
            (Kind::Replies | Kind::Defences, Some(&child), _) => child,
            (Kind::Defences | Kind::Pass, None, _) => *children.get(cells.len())?,
            (Kind::Potential, ..) => component.node,
            _ => return None,
        };
        match cell {
            Some(cell) => drop(component.state.play(cell).ok()?),
            None => component.state.pass(),
        }
        self.settle(component)
    }

    /// Takes `component` through the nodes that involve no move, and adds it to the others.
    fn settle(&mut self, component: Component) -> Option<()> {
        let (Goal { attacker, wins }, mut unsettled) = (self.goal, vec![component]);
        while let Some(Component { mut state, node, mut symmetry, swaps }) = unsettled.pop() {
            let Node { kind, cells, children, .. } = self.graph.node(node)?;
            let cells = Vec::from_iter(cells.iter().map(|&cell| symmetry.image(cell)));
            let mut next = children.first();
            match kind {
                Kind::Mirror(index) => symmetry = symmetry.sibling(index)?.then(symmetry),
                Kind::Part(number) => next = self.graph.parts.get(number),
                Kind::Lines => state = State::Lines(state.lines()),
                Kind::Block => state = State::Lines(state.for_blocking(self.goal)),
                Kind::Pairs => {
                    let mut lines = state.for_blocking(self.goal);
                    let (pairs, live) = (cells.as_chunks().0, lines.live_cells());
                    let needed = pairs
                        .iter()
                        .filter(|pair| !wins && pair.iter().all(|&it| live.contains(it)));
                    self.pairs.extend(
                        needed.map(|pair| pair.map(|cell| swapped(cell, swaps.iter().rev()))),
                    );
                    lines.pair_off(attacker, pairs).ok()?;
                    state = State::Lines(lines);
                }
                Kind::Split => {
                    let mut lines = state.for_blocking(self.goal);
                    let rest = State::Lines(lines.split_off(attacker, *cells.first()?));
                    let rest =
                        |&node| Component { state: rest, node, symmetry, swaps: swaps.clone() };
                    unsettled.extend(children.get(1).map(rest));
                    state = State::Lines(lines);
                }
                _ => {
                    // The potential takes every move of the defender, who gives up its own lines.
                    if kind == Kind::Potential {
                        state = State::Lines(state.for_blocking(self.goal));
                    }
                    self.components.push(Component { state, node, symmetry, swaps });
                    continue;
                }
            }
            unsettled.push(Component { state, node: *next?, symmetry, swaps });
        }
        Some(())
    }
}

impl Component {
    fn to_state(&self, cell: Cell) -> Cell {
        swapped(cell, self.swaps.iter())
    }

    fn to_game(&self, cell: Cell) -> Cell {
        swapped(cell, self.swaps.iter().rev())
    }

    /// The state's cell for the opponent's `reply`. If a `listed` cell dominates it, the two
    /// exchange their roles from now on. Every cell dominates one that lies on no line.
    fn stand_in(&mut self, reply: Cell, listed: &[Cell]) -> Cell {
        let cell = self.to_state(reply);
        let State::Lines(lines) = &self.state else { return cell };
        let live = lines.live_cells();
        let better = match live.contains(cell) {
            true if listed.contains(&cell) => None,
            true => lines.dominators(cell).find(|it| listed.contains(it)),
            false => listed.iter().copied().find(|&it| live.contains(it)),
        };
        self.swaps.extend(better.map(|better| [cell, better]));
        better.unwrap_or(cell)
    }
}

fn swapped<'a>(cell: Cell, swaps: impl Iterator<Item = &'a [Cell; 2]>) -> Cell {
    swaps.fold(cell, |cell, &[a, b]| match cell {
        _ if cell == a => b,
        _ if cell == b => a,
        _ => cell,
    })
}
