//! The teacher's search: Gumbel tree search (Danihelka et al., 2022), which improves on a policy
//! with only a few dozen simulations. It pauses at each leaf, so that one call of the network can
//! serve many games. Values are the expected score of the side to move.

use super::tactics::vcf;
use crate::game::Cell;
use crate::threat::Board;
use crate::tools::train::targets::candidates;

/// A node keeps only this many of its likeliest moves.
const MAX_EDGES: usize = 48;
/// Sequential halving starts with this many moves, and ends with two.
const ROOT_WIDTH: usize = 8;
const LEAF_VCF_FOURS: u32 = 40;
/// A move's improved logit is `logit + VALUE_WEIGHT * (VISITS_OFFSET + most visits) * value`.
const VALUE_WEIGHT: f32 = 0.5;
const VISITS_OFFSET: f32 = 50.0;
/// An unvisited move is assumed to be this much worse than its node's value.
const FIRST_PLAY_PENALTY: f32 = 0.02;

#[derive(Clone, Copy)]
struct Edge {
    cell: Cell,
    logit: f32,
    visits: u32,
    /// The child's index; 0 before the first visit.
    child: usize,
    value: f32,
    is_proven: bool,
}

impl Edge {
    fn new(cell: Cell, logit: f32) -> Self {
        Self { cell, logit, visits: 0, child: 0, value: 0.0, is_proven: false }
    }

    fn is_lost(&self) -> bool {
        self.is_proven && self.value == 0.0
    }

    fn is_won(&self) -> bool {
        self.is_proven && self.value == 1.0
    }
}

#[derive(Default)]
struct Node {
    edges: Vec<Edge>,
    /// The network's value; `None` where the node only blocks a four.
    estimate: Option<f32>,
    value: f32,
    is_proven: bool,
}

impl Node {
    fn open_edges(&self) -> impl Iterator<Item = (usize, &Edge)> {
        self.edges.iter().enumerate().filter(|(_, edge)| !edge.is_lost())
    }

    fn update(&mut self) {
        let is_won = self.edges.iter().any(Edge::is_won);
        self.is_proven = is_won || self.open_edges().next().is_none();
        let start = self.estimate.map_or((0.0, 0.0), |value| (value, 1.0));
        let (sum, weight) = self.open_edges().fold(start, |(sum, weight), (_, edge)| {
            (sum + edge.visits as f32 * edge.value, weight + edge.visits as f32)
        });
        self.value = match self.is_proven {
            true => f32::from(is_won),
            // In caro one block may be lost before the others have had a visit.
            false if weight == 0.0 => 0.5,
            false => sum / weight,
        };
    }

    fn improved_logits(&self) -> Vec<f32> {
        let most_visits = self.open_edges().map(|(_, edge)| edge.visits).max().unwrap_or(0);
        let scale = VALUE_WEIGHT * (VISITS_OFFSET + most_visits as f32);
        let completed = |edge: &Edge| match edge.visits {
            0 => self.value - FIRST_PLAY_PENALTY,
            // A proof outweighs any logit.
            _ if edge.is_won() => 4.0,
            _ if edge.is_lost() => -4.0,
            _ => edge.value,
        };
        self.edges.iter().map(|edge| edge.logit + scale * completed(edge)).collect()
    }

    fn improved_policy(&self) -> Vec<f32> {
        let logits = self.improved_logits();
        let top = logits.iter().copied().fold(f32::MIN, f32::max);
        // The floor avoids slow denormal numbers.
        let odds = Vec::from_iter(logits.iter().map(|logit| (logit - top).max(-40.0).exp()));
        let total: f32 = odds.iter().sum();
        odds.into_iter().map(|odds| odds / total).collect()
    }

    /// The move whose share of the visits is furthest below its improved policy.
    fn select(&self) -> usize {
        let visits = 1 + self.open_edges().map(|(_, edge)| edge.visits).sum::<u32>();
        let policy = self.improved_policy();
        let need =
            |&(index, edge): &(usize, &Edge)| policy[index] - edge.visits as f32 / visits as f32;
        let neediest = self.open_edges().max_by(|one, other| need(one).total_cmp(&need(other)));
        neediest.expect("an unproven node has a move that is not lost").0
    }
}

/// What a search has found.
pub struct Verdict {
    /// The move to play, and then the others that are not lost. It is empty only if all are.
    pub moves: Vec<Cell>,
    pub policy: Vec<(Cell, f32)>,
    pub value: f32,
    pub is_proven: bool,
}

/// The tree of one move.
pub struct Tree {
    nodes: Vec<Node>,
    /// The nodes and their edges down to the current leaf, whose moves are made on the board.
    path: Vec<(usize, usize)>,
    /// Gumbel noise for each of the root's moves, or zeros.
    noise: [f32; MAX_EDGES],
    simulations: u32,
    spent: u32,
}

impl Tree {
    pub fn new(simulations: u32, mut noise: impl FnMut() -> f32) -> Self {
        let noise = std::array::from_fn(|_| noise());
        Self { nodes: Vec::new(), path: Vec::new(), noise, simulations, spent: 0 }
    }

    /// Searches to the next leaf that the network must evaluate, leaves `board` there, and returns
    /// the leaf's moves. When the search is over, returns `None` with the board back at the root.
    /// The root must have a candidate.
    pub fn next_leaf(&mut self, board: &mut Board) -> Option<Vec<Cell>> {
        if self.nodes.is_empty() {
            return Some(candidates(board));
        }
        while self.spent < self.simulations && !self.nodes[0].is_proven {
            if let Some(moves) = self.descend(board) {
                return Some(moves);
            }
        }
        None
    }

    /// Takes the network's logit for each of the leaf's moves, and its value.
    pub fn expand(
        &mut self,
        board: &mut Board,
        logits: impl Iterator<Item = (Cell, f32)>,
        value: f32,
    ) {
        let mut edges = Vec::from_iter(logits.map(|(cell, logit)| Edge::new(cell, logit)));
        edges.sort_unstable_by(|one, other| other.logit.total_cmp(&one.logit));
        edges.truncate(MAX_EDGES);
        self.nodes.push(Node { edges, estimate: Some(value), value, is_proven: false });
        self.spent += 1;
        self.back_up(board, self.nodes.len() - 1);
    }

    pub fn verdict(&self) -> Verdict {
        let root = &self.nodes[0];
        let mut ranked = Vec::from_iter(self.ranked().into_iter().map(|index| &root.edges[index]));
        // Prefer the moves that survived the halving, since the others have too few visits.
        let most_visits = ranked.iter().map(|edge| edge.visits).max().unwrap_or(0);
        ranked.sort_by_key(|edge| (!edge.is_won(), 2 * edge.visits < most_visits));

        let shares = root.improved_policy();
        let visited = || root.open_edges().filter(|(_, edge)| edge.visits > 0);
        let weight: f32 = visited().map(|(index, _)| shares[index]).sum();
        let sum: f32 = visited().map(|(index, edge)| shares[index] * edge.value).sum();
        Verdict {
            moves: ranked.iter().map(|edge| edge.cell).collect(),
            policy: root.open_edges().map(|(index, edge)| (edge.cell, shares[index])).collect(),
            value: if root.is_proven || weight == 0.0 { root.value } else { sum / weight },
            is_proven: root.is_proven,
        }
    }

    /// One simulation. Returns the leaf's moves if the network must evaluate it.
    fn descend(&mut self, board: &mut Board) -> Option<Vec<Cell>> {
        let mut at = 0;
        while !self.nodes[at].is_proven {
            let edge = if at == 0 { self.select_at_root() } else { self.nodes[at].select() };
            let Edge { cell, child, .. } = self.nodes[at].edges[edge];
            self.path.push((at, edge));
            board.make(cell);
            if child > 0 {
                at = child;
                continue;
            }
            let (moves, proven) =
                (candidates(board), |value| Node { value, is_proven: true, ..Node::default() });
            let node = if vcf(board, LEAF_VCF_FOURS).is_some() {
                proven(1.0)
            } else if moves.is_empty() {
                proven(if board.forced_replies().is_some() { 0.0 } else { 0.5 })
            } else if board.faces_four() {
                let edges = moves.into_iter().map(|block| Edge::new(block, 0.0)).collect();
                Node { edges, value: 0.5, ..Node::default() }
            } else {
                return Some(moves);
            };
            at = self.nodes.len();
            self.nodes.push(node);
            // A refuted move costs no evaluation, so it uses up no simulation.
            if self.nodes[at].is_proven {
                self.back_up(board, at);
                return None;
            }
        }
        self.spent += 1;
        self.back_up(board, at);
        None
    }

    /// Backs the leaf's value up to the root, undoing the moves on the way.
    fn back_up(&mut self, board: &mut Board, mut child: usize) {
        while let Some((parent, edge)) = self.path.pop() {
            board.undo();
            let Node { value, is_proven, .. } = self.nodes[child];
            let edge = &mut self.nodes[parent].edges[edge];
            *edge = Edge { visits: edge.visits + 1, child, value: 1.0 - value, is_proven, ..*edge };
            self.nodes[parent].update();
            child = parent;
        }
    }

    /// The root's moves that are not lost, the best first.
    fn ranked(&self) -> Vec<usize> {
        let logits = self.nodes[0].improved_logits();
        let mut open = Vec::from_iter(self.nodes[0].open_edges().map(|(index, _)| index));
        let merit = |&index: &usize| logits[index] + self.noise[index];
        open.sort_unstable_by(|one, other| merit(other).total_cmp(&merit(one)));
        open
    }

    /// Sequential halving: picks the least visited of the N best moves, where N halves at regular
    /// intervals.
    fn select_at_root(&self) -> usize {
        let halvings = ROOT_WIDTH.ilog2() * self.spent / self.simulations;
        let best = self.ranked().into_iter().take(ROOT_WIDTH >> halvings);
        let least_visited = best.min_by_key(|&index| self.nodes[0].edges[index].visits);
        least_visited.expect("an unproven root has a move that is not lost")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, Rules, notation};
    use crate::training::tactics::board_of;

    /// The verdict with a network that knows only `favourite`, and finds every position level.
    fn verdict(moves: &str, favourite: &str) -> Verdict {
        let game = notation::parse_game(Rules::gomoku(Rule::Freestyle), moves).unwrap();
        let favourite = notation::parse_game(game.rules(), favourite).unwrap().moves()[0];
        let (mut board, mut tree) = (board_of(game.position()), Tree::new(32, || 0.0));
        while let Some(moves) = tree.next_leaf(&mut board) {
            let logits = moves.into_iter().map(|cell| (cell, f32::from(cell == favourite)));
            tree.expand(&mut board, logits, 0.5);
        }
        assert_eq!(board.position(), game.position());
        tree.verdict()
    }

    #[test]
    fn the_policy_decides_where_the_values_are_level() {
        let Verdict { moves, policy, value, is_proven } = verdict("h8i9", "g9");
        assert_eq!(notation::move_string(&moves[..1]), "g9");
        assert!((policy.iter().map(|it| it.1).sum::<f32>() - 1.0).abs() < 1e-4);
        assert!((value - 0.5).abs() < 1e-4 && !is_proven);
    }

    #[test]
    fn a_position_in_which_every_defence_loses_is_proven() {
        // Black has an open three, and far from it a four-three on c6.
        let Verdict { moves, value, is_proven, .. } =
            verdict("h8a1i8a15j8o1c3c2c4o15c5a8d6o8e6", "g8");
        assert!(moves.is_empty() && value == 0.0 && is_proven);
    }
}
