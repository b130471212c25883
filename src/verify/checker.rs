//! Checking one proof, step by step. Proofs by relevance zones are in [`zones`](super::zones).

use std::collections::HashSet;

use super::fingerprint::{Fingerprint, Fingerprinter};
use super::flaw::Flaw;
use super::lines::Lines;
use super::stones;
use crate::certificate::{Goal, PartBytes, Reader, Step};
use crate::game::{CELL_COUNT, Cell, Color, Position, Rule};
use crate::platform::memory::ensure_room;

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
}

impl<'a, 'r> Checker<'a, 'r> {
    pub fn new(
        reader: &'a mut Reader<'r>,
        start: &'a Position,
        goal: Goal,
        moves: Vec<Cell>,
        defer: &'a dyn Fn(Part<'r>),
    ) -> Self {
        let fingerprinter = Fingerprinter::new(start.rules());
        Self { reader, start, goal, moves, defer, fingerprinter, proven: HashSet::new() }
    }

    /// Reads one proof, and checks that it reaches the goal from `state`.
    ///
    /// Each step has its own method, which keeps this frame small enough for [`MAX_DEPTH`] levels
    /// of recursion even in an unoptimised build.
    pub fn proof(&mut self, state: State, depth: usize) -> Result<(), Flaw> {
        require(depth < MAX_DEPTH, Flaw::TooDeep(MAX_DEPTH))?;
        let (is_first, depth) = (depth == 0, depth + 1);
        match self.reader.step()? {
            Step::Move(cell) => {
                require(state.turn() == self.goal.prover(), Flaw::WrongTurn(state.turn()))?;
                self.follow(&state, cell, depth)
            }
            Step::Replies(cells) => {
                self.check_cover(&state, &cells)?;
                cells.into_iter().try_for_each(|cell| self.follow(&state, cell, depth))
            }
            Step::Remember => {
                let fingerprint = self.fingerprint(&state);
                self.proof(state, depth)?;
                self.remember(fingerprint)
            }
            Step::Seen => require(self.proven.contains(&self.fingerprint(&state)), Flaw::Unseen),
            Step::Forget => {
                self.proven.clear();
                self.proof(state, depth)
            }
            Step::Part(number) => self.defer(number, state),
            Step::Stuck => self.stuck(&state),
            Step::Pass => self.pass(state, depth),
            Step::Steal => require(is_first && self.can_steal(), Flaw::Unsound("stealing")),
            Step::Block => self.block(state, depth),
            Step::Potential => self.potential(state),
            Step::Pairs(pairs) => self.pairs(state, &pairs, depth),
            Step::Split(cell) => self.split(state, cell, depth),
            Step::Lines
            | Step::Win
            | Step::Four
            | Step::Reply(_)
            | Step::Next
            | Step::Cover
            | Step::End => Err(Flaw::Misplaced),
        }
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

    fn pass(&mut self, mut state: State, depth: usize) -> Result<(), Flaw> {
        let State::Stones(position) = &mut state else { return Err(Flaw::Misplaced) };
        require(position.must_pass(), Flaw::Unsound("passing"))?;
        position.pass();
        self.proof(state, depth)
    }

    fn block(&mut self, state: State, depth: usize) -> Result<(), Flaw> {
        let Goal { attacker, wins } = self.goal;
        let mut lines = match state {
            State::Stones(position) => Lines::of(&position),
            State::Lines(lines) => lines,
        };
        // In renju the blocking move could be a foul for black.
        let has_fouls = self.start.rules().rule().restricts(!attacker);
        let can_block = !has_fouls || !lines.has_any(attacker);
        require(!wins && can_block, Flaw::Unsound("blocking"))?;
        lines.drop_lines_of(!attacker);
        self.proof(State::Lines(lines), depth)
    }

    fn potential(&self, state: State) -> Result<(), Flaw> {
        require(!self.goal.wins, Flaw::Unsound("potential"))?;
        let lines = state.into_lines("potential")?;
        require(lines.has_low_potential(self.goal.attacker), Flaw::Potential)
    }

    fn pairs(&mut self, state: State, pairs: &[[Cell; 2]], depth: usize) -> Result<(), Flaw> {
        let mut lines = self.for_blocking(state, "pairs")?;
        lines.pair_off(self.goal.attacker, pairs)?;
        self.proof(State::Lines(lines), depth)
    }

    /// The defender's strategy is to answer in the component where the attacker has just played, so
    /// the attacker must be to move.
    fn split(&mut self, state: State, cell: Cell, depth: usize) -> Result<(), Flaw> {
        let Goal { attacker, wins } = self.goal;
        require(state.turn() == attacker, Flaw::WrongTurn(state.turn()))?;
        let mut component = self.for_blocking(state, "splitting")?;
        let rest = component.split_off(attacker, cell);
        self.proof(State::Lines(component), depth)?;
        if wins { Ok(()) } else { self.proof(State::Lines(rest), depth) }
    }

    /// Queues part `number`, which must reach the goal from `state`.
    pub fn defer(&mut self, number: usize, state: State) -> Result<(), Flaw> {
        let bytes = self.reader.take_part(number)?;
        (self.defer)(Part { bytes, goal: self.goal, state, moves: self.moves.clone() });
        Ok(())
    }

    fn remember(&mut self, fingerprint: Fingerprint) -> Result<(), Flaw> {
        require(self.proven.len() < MAX_REMEMBERED, Flaw::TooLarge(MAX_REMEMBERED))?;
        if self.proven.len() == self.proven.capacity() {
            // The set is about to double its capacity, and allocates a quarter more as slack.
            let bytes = 5 * self.proven.len() * size_of::<Fingerprint>() / 2;
            ensure_room(bytes).map_err(|_| Flaw::OutOfMemory)?;
        }
        self.proven.insert(fingerprint);
        Ok(())
    }

    /// Plays `cell`, and checks the proof that follows unless the move wins.
    fn follow(&mut self, state: &State, cell: Cell, depth: usize) -> Result<(), Flaw> {
        let (mover, mut state) = (state.turn(), state.clone());
        if state.play(cell)? {
            return require(mover == self.goal.prover(), Flaw::WinningReply(cell));
        }
        self.moves.push(cell);
        self.proof(state, depth)?;
        self.moves.pop();
        Ok(())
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

    /// The lines for a Maker-Breaker argument. Such an argument uses up every defending move, so a
    /// proof that the attacker cannot win drops the defender's lines. A proof of a win keeps them,
    /// because the attacker must still answer their threats.
    fn for_blocking(&self, state: State, argument: &'static str) -> Result<Lines, Flaw> {
        let mut lines = state.into_lines(argument)?;
        if !self.goal.wins {
            lines.drop_lines_of(!self.goal.attacker);
        }
        Ok(lines)
    }

    /// Strategy stealing: if the second player could win, the first could play the same way with a
    /// stone to spare.
    fn can_steal(&self) -> bool {
        matches!(self.start.rules().rule(), Rule::Freestyle | Rule::Caro)
            && Color::BOTH.iter().all(|&color| self.start.stones(color).is_empty())
            && self.goal == Goal { attacker: !self.start.turn(), wins: false }
    }

    fn fingerprint(&self, state: &State) -> Fingerprint {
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

/// A position, in one of the two representations that proofs use.
#[derive(Clone)]
pub enum State {
    Stones(Position),
    Lines(Lines),
}

impl State {
    fn turn(&self) -> Color {
        match self {
            Self::Stones(position) => position.turn(),
            Self::Lines(lines) => lines.turn(),
        }
    }

    /// Plays a move, and says whether it wins.
    fn play(&mut self, cell: Cell) -> Result<bool, Flaw> {
        match self {
            Self::Stones(position) => stones::play(position, cell),
            Self::Lines(lines) => lines.play(cell),
        }
    }

    fn into_lines(self, argument: &'static str) -> Result<Lines, Flaw> {
        match self {
            Self::Stones(_) => Err(Flaw::Unsound(argument)),
            Self::Lines(lines) => Ok(lines),
        }
    }
}

/// A part that has yet to be checked: the proof in `bytes` must reach `goal` from `state`.
pub struct Part<'a> {
    pub bytes: PartBytes<'a>,
    pub goal: Goal,
    pub state: State,
    /// The moves from the certificate's position to `state`.
    pub moves: Vec<Cell>,
}
