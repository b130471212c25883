//! Checking a proof of a win by relevance zones. The file stores no zones: the checker derives one
//! for each subproof, which then stands for every position in its zone.

use std::collections::HashMap;

use super::checker::{Checker, MAX_DEPTH, require};
use super::flaw::Flaw;
use super::graph::{Kind, NodeId};
use super::lines::Lines;
use super::state::State;
use super::windows::Windows;
use super::zone::RelevanceZone;
use crate::certificate::{MAX_ZONES, Step, Version};
use crate::game::{Cell, CellSet, Color, Position, Rule, Symmetry};
use crate::platform::memory::ensure_room;

/// The free memory is checked each time that this many more slots are in use.
const SLOTS_PER_CHECK: usize = 1024;

/// Reads one proof, and checks that the attacker wins from `position`.
pub fn check(checker: &mut Checker, position: Position) -> Result<NodeId, Flaw> {
    let mut board = Windows::new(&position, checker.goal.attacker);
    let has_lemmas = checker.reader.version() >= Version::Four;
    if !has_lemmas {
        board.add_whole_board();
    }
    let (remembered, slots) = Default::default();
    WinChecker { checker, board, has_lemmas, remembered, slots }.proof(0).map(|win| win.node)
}

/// A checked subproof.
#[derive(Clone)]
struct Proven {
    zone: RelevanceZone,
    node: NodeId,
}

type Checked = Result<Box<Proven>, Flaw>;

struct WinChecker<'c, 'a, 'r> {
    checker: &'c mut Checker<'a, 'r>,
    board: Windows,
    /// Without lemmas, a zone only ever has to allow extra stones of the defender.
    has_lemmas: bool,
    remembered: HashMap<Position, Box<Proven>>,
    /// The lemmas, each with its side to move.
    slots: HashMap<usize, (Color, Box<Proven>)>,
}

/// The progress through the defender's options in one position.
struct Defences {
    /// The replies that are neither listed nor covered yet.
    open: CellSet,
    zone: RelevanceZone,
    /// The replies that the first cover does not answer, and the node for each.
    cells: Vec<Cell>,
    nodes: Vec<NodeId>,
    first_cover: Option<NodeId>,
}

impl WinChecker<'_, '_, '_> {
    /// Checks one proof from the current position.
    fn proof(&mut self, depth: usize) -> Checked {
        require(depth < MAX_DEPTH, Flaw::TooDeep(MAX_DEPTH))?;
        let (turn, depth) = (self.position().turn(), depth + 1);
        let attacks = turn == self.board.attacker;
        match self.checker.reader.step()? {
            Step::Move(cell) if attacks => self.attack(cell, depth),
            Step::Win if attacks => {
                self.attack(self.board.first_win().ok_or(Flaw::Unsound("a win at once"))?, depth)
            }
            Step::Pass if attacks && self.position().must_pass() => self.forced_pass(depth),
            Step::Four if !attacks => self.four(depth),
            step @ (Step::Pass | Step::Reply(_) | Step::Next) if !attacks => {
                self.defences(step, depth)
            }
            Step::Move(_) | Step::Win | Step::Four | Step::Pass | Step::Reply(_) | Step::Next => {
                Err(Flaw::WrongTurn(turn))
            }
            Step::Keep(slot) => self.keep(slot, depth),
            Step::Use(slot) => {
                let kept = self.slots.get(&slot).filter(|(mover, _)| *mover == turn);
                self.applied(kept.ok_or(Flaw::Unseen)?.1.clone())
            }
            Step::Setup(stones) => self.setup(&stones, depth),
            Step::Remember => self.remember(depth),
            Step::Seen => self.remembered.get(self.position()).cloned().ok_or(Flaw::Unseen),
            Step::Forget => {
                self.remembered.clear();
                self.proof(depth)
            }
            Step::Part(number) => self.part(number),
            Step::Lines => self.lines(depth),
            _ => Err(Flaw::Misplaced),
        }
    }

    fn attack(&mut self, cell: Cell, depth: usize) -> Checked {
        let wins = self.board.play(cell)?;
        let mut win = match wins {
            true => Box::new(Proven { zone: RelevanceZone::of_win(&self.board, cell), node: 0 }),
            false => self.proof_after(cell, depth)?,
        };
        self.board.take_back(cell);
        win.zone.undo_attack(&self.board, cell);
        if !wins && self.rule().restricts(self.board.attacker) {
            win.zone.keep_legal(self.position(), cell);
        }
        win.node =
            self.checker.node(Kind::Move, &[cell], (!wins).then_some(win.node).as_slice())?;
        Ok(win)
    }

    /// Returns the proof after the reply, with the reply taken back on the board only.
    fn reply(&mut self, cell: Cell, depth: usize) -> Checked {
        require(!self.board.play(cell)?, Flaw::WinningReply(cell))?;
        let win = self.proof_after(cell, depth)?;
        self.board.take_back(cell);
        Ok(win)
    }

    fn proof_after(&mut self, cell: Cell, depth: usize) -> Checked {
        self.checker.moves.push(cell);
        let win = self.proof(depth)?;
        self.checker.moves.pop();
        Ok(win)
    }

    fn after_pass(&mut self, proof: impl FnOnce(&mut Self) -> Checked) -> Checked {
        self.board.position.pass();
        let win = proof(self)?;
        self.board.position.pass();
        Ok(win)
    }

    fn forced_pass(&mut self, depth: usize) -> Checked {
        let next = self.after_pass(|it| it.proof(depth))?.node;
        Ok(self.exact(self.checker.node(Kind::Pass, &[], &[next])?))
    }

    /// Checks a `Four` step. It abbreviates a pass that loses to the first winning cell, followed
    /// by the block on that cell, which must be the only relevant reply.
    fn four(&mut self, depth: usize) -> Checked {
        let cell = self.board.first_win().ok_or(Flaw::Unsound("a four"))?;
        let mut threat = self.after_pass(|it| it.attack(cell, depth))?;
        let relevant = threat.zone.relevant_cells(&self.board);
        if let Some(other) = relevant.iter().find(|&it| it != cell) {
            return Err(Flaw::Uncovered(other));
        }
        threat.zone.lower(&self.board, &relevant);

        let mut win = self.reply(cell, depth)?;
        win.zone.undo_reply(&self.board, cell);
        win.zone.intersect(&threat.zone);
        win.node = self.checker.node(Kind::Defences, &[cell], &[win.node, threat.node])?;
        Ok(win)
    }

    /// Checks the steps from `step` up to the matching `End`. Together they must answer every move
    /// of the defender.
    fn defences(&mut self, mut step: Step, depth: usize) -> Checked {
        let mut defences = Defences::new(&self.board);
        // The last reply's proof, until it is known whether it serves as a cover too.
        let mut last: Option<(Cell, Box<Proven>)> = None;
        loop {
            if let Some((cell, mut win)) = last.take() {
                if step == Step::Cover && self.has_lemmas {
                    defences.add_cover(&self.board, self.applied(win.clone())?);
                }
                win.zone.undo_reply(&self.board, cell);
                defences.zone.intersect(&win.zone);
                if step == Step::Cover && !self.has_lemmas {
                    // A cover removes the reply's stone. Under `standard` that could turn the
                    // defender's overline into a five.
                    require(self.rule() == Rule::Freestyle, Flaw::Unsound("covering"))?;
                    defences.add_cover(&self.board, win);
                }
                if step == Step::Cover {
                    step = self.checker.reader.step()?;
                }
            }
            if step == Step::Next {
                step = Step::Reply(defences.open.iter().next().ok_or(Flaw::Misplaced)?);
            }
            match step {
                Step::Pass => {
                    let cover = self.after_pass(|it| it.proof(depth))?;
                    defences.add_cover(&self.board, cover);
                }
                Step::Reply(cell) => {
                    let win = self.reply(cell, depth)?;
                    defences.answer(cell, win.node);
                    last = Some((cell, win));
                }
                Step::End => return self.end(defences),
                _ => return Err(Flaw::Misplaced),
            }
            step = self.checker.reader.step()?;
        }
    }

    /// Checks that each open reply is a foul, or the mirror image of an answered one.
    fn end(&self, mut defences: Box<Defences>) -> Checked {
        // A cover also answers the replies on cells that are empty only elsewhere in the zone.
        let mut is_exact = self.has_lemmas && defences.first_cover.is_none();
        let others = defences.first_cover.or(defences.nodes.first().copied()).unwrap_or_default();
        let open = defences.open;
        for cell in open.iter() {
            if self.position().foul(cell).is_some() {
                defences.zone.keep_foul_test(self.position(), cell);
                continue;
            }
            let symmetry = Symmetry::of(self.position()).find(|it| !open.contains(it.image(cell)));
            let symmetry = symmetry.ok_or(Flaw::Uncovered(cell))?;
            let listed = defences.cells.iter().position(|&it| it == symmetry.image(cell));
            let image = listed.map_or(others, |index| defences.nodes[index]);
            let mirror = Kind::Mirror(symmetry.inverse().index());
            defences.answer(cell, self.checker.node(mirror, &[], &[image])?);
            is_exact = true;
        }
        // In freestyle, any reply's proof also wins without that reply.
        let has_others = defences.first_cover.is_some() || self.rule() == Rule::Freestyle;
        defences.nodes.extend(has_others.then_some(others));
        let node = self.checker.node(Kind::Defences, &defences.cells, &defences.nodes)?;
        Ok(if is_exact { self.exact(node) } else { Box::new(Proven { zone: defences.zone, node }) })
    }

    fn keep(&mut self, slot: usize, depth: usize) -> Checked {
        let lemma = self.proof(depth)?;
        let is_new = self.slots.insert(slot, (self.position().turn(), lemma.clone())).is_none();
        if is_new && self.slots.len().is_multiple_of(SLOTS_PER_CHECK) {
            let bytes = size_of::<Proven>() + self.board.loads.len();
            ensure_room(SLOTS_PER_CHECK * bytes).map_err(|_| Flaw::OutOfMemory)?;
        }
        Ok(lemma)
    }

    fn setup(&mut self, stones: &[Vec<Cell>; 2], depth: usize) -> Checked {
        let outer = Box::new(self.position().clone());
        let inner = Box::new(Position::with_stones(outer.rules(), stones, outer.turn()));
        require(!Color::BOTH.iter().any(|&color| inner.has_won(color)), Flaw::GameOver)?;
        self.board.set_up(&inner);
        let lemma = self.proof(depth)?;
        self.board.set_up(&outer);
        self.applied(lemma)
    }

    /// Checks that the current position lies in the zone of `lemma`.
    fn applied(&self, lemma: Box<Proven>) -> Checked {
        require(lemma.zone.contains(&self.board), Flaw::OutsideZone).map(|()| lemma)
    }

    fn remember(&mut self, depth: usize) -> Checked {
        let win = self.proof(depth)?;
        self.remembered.insert(self.position().clone(), win.clone());
        require(self.remembered.len() <= MAX_ZONES, Flaw::TooLarge(MAX_ZONES)).map(|()| win)
    }

    fn part(&mut self, number: usize) -> Checked {
        let node = self.checker.defer(number, State::Stones(self.position().clone()))?;
        Ok(self.exact(node))
    }

    fn lines(&mut self, depth: usize) -> Checked {
        require(self.rule() == Rule::Freestyle, Flaw::Unsound("lines"))?;
        let next = self.checker.proof(State::Lines(Lines::of(self.position())), depth)?;
        Ok(self.exact(self.checker.node(Kind::Lines, &[], &[next])?))
    }

    /// A proof that holds for the current position only.
    fn exact(&self, node: NodeId) -> Box<Proven> {
        Box::new(Proven { zone: RelevanceZone::exact(&self.board), node })
    }

    fn position(&self) -> &Position {
        &self.board.position
    }

    fn rule(&self) -> Rule {
        self.position().rules().rule()
    }
}

impl Defences {
    /// Boxed, to keep the frames of a deep proof small.
    fn new(board: &Windows) -> Box<Self> {
        let (open, zone) = (board.empty_cells(), RelevanceZone::unrestricted(board));
        Box::new(Self { open, zone, cells: Vec::new(), nodes: Vec::new(), first_cover: None })
    }

    fn answer(&mut self, cell: Cell, node: NodeId) {
        if self.open.contains(cell) || self.nodes.is_empty() {
            self.open.set(cell, false);
            self.cells.push(cell);
            self.nodes.push(node);
        }
    }

    /// Lets `cover`, whose zone contains the position, answer every reply that stays in that zone.
    fn add_cover(&mut self, board: &Windows, mut cover: Box<Proven>) {
        let relevant = cover.zone.relevant_cells(board);
        if *self.first_cover.get_or_insert(cover.node) != cover.node {
            self.open.difference(&relevant).iter().for_each(|cell| self.answer(cell, cover.node));
        }
        self.open = self.open.intersection(&relevant);
        cover.zone.lower(board, &relevant);
        self.zone.intersect(&cover.zone);
    }
}
