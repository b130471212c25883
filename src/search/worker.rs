//! What one thread searches with.

use super::claims::Member;
use super::history::History;
use super::params;
use super::score::{MAX_ESTIMATE, Value};
use super::table::Table;
use crate::eval::{Evaluator, Weights};
use crate::game::{Cell, Color};
use crate::threat::{Board, Threat};

/// No line is searched further; the longest known chain of fours has 147 plies.
pub const MAX_PLY: usize = 250;

/// The search was told to end. The board is left wherever it was.
#[derive(Debug)]
pub struct Stopped;

/// Decides when a worker stops.
pub trait Supervisor {
    /// Given the worker's node count: the count at which to ask again.
    fn check(&mut self, nodes: u64) -> Result<u64, Stopped>;
}

/// What is remembered of each ply on the current line.
#[derive(Clone, Default)]
pub struct Frame {
    pub pv: Vec<Cell>,
    /// The evaluator's value, and the estimate made of it; `None` when facing a four.
    pub value: Option<Value>,
    pub estimate: Option<Value>,
}

pub struct Worker<'a> {
    pub board: Board<'a>,
    pub evaluator: Evaluator<'a>,
    pub table: &'a Table,
    pub history: &'a History,
    /// `None` if no other thread searches.
    pub member: Option<Member<'a>>,
    pub frames: Vec<Frame>,
    /// The move lists of all nodes on the current line, end to end.
    pub move_stack: Vec<i32>,
    /// Room for the cells of a list in the making.
    pub listed: Vec<Cell>,
    /// The game's last two moves before the root, the later first.
    before_root: [Option<Cell>; 2],
    supervisor: &'a mut dyn Supervisor,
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
        table: &'a Table,
        history: &'a History,
        supervisor: &'a mut dyn Supervisor,
    ) -> Self {
        Self {
            evaluator: Evaluator::new(weights, &board),
            board,
            table,
            history,
            member: None,
            frames: vec![Frame::default(); MAX_PLY + 4],
            move_stack: Vec::new(),
            listed: Vec::new(),
            before_root,
            supervisor,
            root_depth: 0,
            nodes: 0,
            next_check: 0,
        }
    }

    /// Makes a move, which is what counts as a node.
    #[inline]
    pub fn make(&mut self, cell: Cell) -> Result<(), Stopped> {
        if self.nodes >= self.next_check {
            self.next_check = self.supervisor.check(self.nodes)?;
        }
        self.nodes += 1;
        self.board.make(cell);
        Ok(())
    }

    #[inline]
    pub fn undo(&mut self) {
        self.board.undo();
        self.evaluator.undone(&self.board);
    }

    /// Takes back whatever a stopped search left on the board.
    pub fn return_to_root(&mut self) {
        (0..self.board.ply()).for_each(|_| self.undo());
        self.move_stack.clear();
    }

    /// The value without a search.
    pub fn estimate(&mut self) -> Value {
        const LIMIT: Value = MAX_ESTIMATE - 500;
        let value = self.evaluator.value(&self.board) + late_fouls(&self.board);
        self.frame().value = Some(value);
        let before = self.board.ply().checked_sub(1).and_then(|ply| self.frames[ply].value);
        let trend = before.map_or(0, |before| (value + before) * params::momentum() / 16);
        let estimate =
            (value + trend + self.history.correction(self.board.turn(), self.last_move()))
                .clamp(-LIMIT, LIMIT);
        self.frame().estimate = Some(estimate);
        estimate
    }

    /// The last move, or any cell if there was none.
    pub fn last_move(&self) -> Cell {
        self.recent_moves()[0].unwrap_or(Cell::from_index(0))
    }

    /// The last two moves, the later first.
    pub fn recent_moves(&self) -> [Option<Cell>; 2] {
        match self.board.recent_moves() {
            [None, _] => self.before_root,
            [last, earlier] => [last, earlier.or(self.before_root[0])],
        }
    }

    pub fn frame(&mut self) -> &mut Frame {
        &mut self.frames[self.board.ply()]
    }

    /// Makes this ply's line `cell`, followed by the line just found after it.
    pub fn extend_pv(&mut self, cell: Cell) {
        let ply = self.board.ply();
        let [this, next] = &mut self.frames[ply..ply + 2] else {
            unreachable!("the range has two frames");
        };
        this.pv.clear();
        this.pv.push(cell);
        this.pv.extend(&next.pv);
    }
}

/// What renju's lasting fouls are worth to the side to move once the board fills. Black left with
/// nothing else has a draw by the rules, but Gomocup managers make it play one and lose.
fn late_fouls(board: &Board) -> Value {
    const EACH: Value = 100;
    let (fouls, rules) =
        (board.threats(Color::Black).count(Threat::Foul), board.position().rules());
    if fouls == 0 || 3 * board.empty_count() > 2 * rules.rows() * rules.cols() {
        return 0;
    }
    fouls as Value * [-EACH, EACH][board.turn()]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, Rules, notation};
    use crate::threat::Patterns;

    #[test]
    fn a_foul_counts_against_black_only_on_a_crowded_renju_board() {
        let worth = |row: &str, rule, turn| {
            let rules = Rules::new(1, row.len(), 5, rule).unwrap();
            let position = notation::parse_diagram(row).unwrap().1.position(rules, Some(turn));
            late_fouls(&Board::new(&Patterns::new(rules), &position.unwrap())).signum()
        };
        assert_eq!(worth("xxx.xxo..", Rule::Renju, Color::Black), -1);
        assert_eq!(worth("xxx.xxo..", Rule::Renju, Color::White), 1);
        assert_eq!(worth("xxx.xxo..", Rule::Standard, Color::Black), 0);
        assert_eq!(worth("xxx.xxo..............", Rule::Renju, Color::Black), 0);
    }
}
