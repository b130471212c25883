//! Following a proof of a win by relevance zones. The file holds no zone: each is derived here.

use std::collections::HashMap;

use super::checker::{Checker, MAX_DEPTH, require};
use super::flaw::Flaw;
use super::lines::Lines;
use super::part::State;
use super::relevance::{RelevanceZone, Windows};
use crate::certificate::{MAX_ZONES, Step};
use crate::game::{Cell, CellSet, Color, Position, Rule, Symmetry};

/// Reads one proof, and checks that the attacker wins `position`.
pub fn check(checker: &mut Checker, position: Position) -> Result<(), Flaw> {
    let attacker = checker.goal.attacker;
    let board = Windows::new(position);
    ZoneChecker { checker, attacker, board, proven: HashMap::new() }.proof(0).map(drop)
}

struct ZoneChecker<'c, 'a, 'r> {
    checker: &'c mut Checker<'a, 'r>,
    attacker: Color,
    board: Windows,
    proven: HashMap<Position, RelevanceZone>,
}

impl ZoneChecker<'_, '_, '_> {
    fn proof(&mut self, depth: usize) -> Result<RelevanceZone, Flaw> {
        require(depth < MAX_DEPTH, Flaw::TooDeep(MAX_DEPTH))?;
        let (turn, depth) = (self.position().turn(), depth + 1);
        match self.checker.reader.step()? {
            Step::Move(cell) => {
                require(turn == self.attacker, Flaw::WrongTurn(turn))?;
                self.attack(cell, depth)
            }
            Step::Win => {
                require(turn == self.attacker, Flaw::WrongTurn(turn))?;
                let cell = self.board.first_win(turn).ok_or(Flaw::Unsound("a win at once"))?;
                self.attack(cell, depth)
            }
            Step::Four => {
                require(turn != self.attacker, Flaw::WrongTurn(turn))?;
                let cell = self.board.first_win(!turn).ok_or(Flaw::Unsound("a four"))?;
                self.four(cell, depth)
            }
            step @ (Step::Pass | Step::Reply(_) | Step::Next) => {
                require(turn != self.attacker, Flaw::WrongTurn(turn))?;
                self.defences(step, depth)
            }
            Step::Remember => {
                let zone = self.proof(depth)?;
                self.proven.insert(self.position().clone(), zone.clone());
                require(self.proven.len() <= MAX_ZONES, Flaw::TooLarge(MAX_ZONES)).map(|()| zone)
            }
            Step::Seen => self.proven.get(self.position()).cloned().ok_or(Flaw::Unseen),
            Step::Forget => {
                self.proven.clear();
                self.proof(depth)
            }
            Step::Part(number) => {
                self.checker.defer(number, State::Stones(self.position().clone()))?;
                Ok(RelevanceZone::whole_board(self.position()))
            }
            Step::Lines => {
                require(self.is_freestyle(), Flaw::Unsound("lines"))?;
                self.checker.proof(State::Lines(Lines::of(self.position())), depth)?;
                Ok(RelevanceZone::whole_board(self.position()))
            }
            _ => Err(Flaw::Misplaced),
        }
    }

    fn attack(&mut self, cell: Cell, depth: usize) -> Result<RelevanceZone, Flaw> {
        let mut zone = match self.board.play(cell)? {
            true => self.board.zone_of_win(self.attacker),
            false => self.proof_after(cell, depth)?,
        };
        self.board.take_back(cell);
        zone.insert(cell);
        Ok(zone)
    }

    fn reply(&mut self, cell: Cell, depth: usize) -> Result<RelevanceZone, Flaw> {
        require(!self.board.play(cell)?, Flaw::WinningReply(cell))?;
        let zone = self.proof_after(cell, depth)?;
        self.board.take_back(cell);
        Ok(zone)
    }

    fn proof_after(&mut self, cell: Cell, depth: usize) -> Result<RelevanceZone, Flaw> {
        self.checker.moves.push(cell);
        let zone = self.proof(depth)?;
        self.checker.moves.pop();
        Ok(zone)
    }

    /// Short for a pass that loses to the winning `cell`, and the one reply in its zone.
    fn four(&mut self, cell: Cell, depth: usize) -> Result<RelevanceZone, Flaw> {
        self.board.pass();
        self.board.play(cell)?;
        let threat = self.board.zone_of_win(self.attacker);
        if let Some(other) = self.position().empty_cells().find(|&it| threat.holds(it)) {
            return Err(Flaw::Uncovered(other));
        }
        self.board.take_back(cell);
        self.board.pass();

        let mut zone = self.reply(cell, depth)?;
        zone.unite_cover(&threat);
        zone.insert(cell);
        Ok(zone)
    }

    /// The steps from `step` to their `End`, which must cover every move of the defender's.
    fn defences(&mut self, mut step: Step, depth: usize) -> Result<RelevanceZone, Flaw> {
        let mut open: Vec<Cell> = self.position().empty_cells().collect();
        let mut zone = RelevanceZone::empty(self.position());
        let mut last_reply = None;
        loop {
            if step == Step::Next {
                step = Step::Reply(*open.first().ok_or(Flaw::Misplaced)?);
            }
            let cover = match (step, last_reply.take()) {
                (Step::Pass, _) => {
                    self.board.pass();
                    let cover = self.proof(depth)?;
                    self.board.pass();
                    Some(cover)
                }
                (Step::Reply(cell), _) => {
                    open.retain(|&it| it != cell);
                    zone.unite(last_reply.insert(self.reply(cell, depth)?));
                    None
                }
                (Step::Cover, Some(cover)) => {
                    // It takes the reply's stone away, which could make five of an overline.
                    require(self.is_freestyle(), Flaw::Unsound("covering"))?;
                    Some(cover)
                }
                (Step::End, _) if open.is_empty() => return Ok(zone),
                (Step::End, _) => return self.by_symmetry(&open.into_iter().collect()),
                _ => return Err(Flaw::Misplaced),
            };
            if let Some(cover) = cover {
                open.retain(|&cell| cover.holds(cell));
                zone.unite_cover(&cover);
            }
            step = self.checker.reader.step()?;
        }
    }

    /// Each of the `open` replies must be the mirror image of a covered one. An extra stone would
    /// break the symmetry.
    fn by_symmetry(&self, open: &CellSet) -> Result<RelevanceZone, Flaw> {
        let symmetries: Vec<Symmetry> = Symmetry::of(self.position()).collect();
        let is_uncovered = |&cell: &Cell| symmetries.iter().all(|it| open.contains(it.image(cell)));
        match open.iter().find(is_uncovered) {
            Some(cell) => Err(Flaw::Uncovered(cell)),
            None => Ok(RelevanceZone::whole_board(self.position())),
        }
    }

    fn position(&self) -> &Position {
        &self.board.position
    }

    fn is_freestyle(&self) -> bool {
        self.position().rules().rule() == Rule::Freestyle
    }
}
