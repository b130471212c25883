//! Writing down why a web has its value, by the steps that the search took.

use super::bits::Bits;
use super::search::Search;
use super::twins::drop_twins;
use super::web::{self, Spot, Tactic, Web};
use crate::certificate::Step;
use crate::solve::pen::{Pen, Unwritten};
use crate::solve::worker::Worker;

pub struct Scribe<'a, 'w, 'p, 'f, const W: usize> {
    pub search: &'a mut Search<W>,
    pub worker: &'a mut Worker<'w>,
    pub pen: &'a mut Pen<'p, 'f>,
}

impl<const W: usize> Scribe<'_, '_, '_, '_, W> {
    pub fn write(&mut self, web: &mut Web<W>) -> Result<(), Unwritten> {
        self.worker.tick()?;
        if web.attack.is_empty() {
            return self.pen.step(Step::Potential);
        }
        match web.tactic() {
            Tactic::Completes(spot) => self.pen.step(Step::Move(self.search.atlas.cell(spot))),
            Tactic::Forks(spot) => self.play(web, spot),
            Tactic::Blocks(spot) if self.proves(web) => self.play(web, spot),
            Tactic::Blocks(spot) => self.answer(web, Bits::of(spot)),
            Tactic::Chooses(allowed) if web.attacker_moves && !allowed.is_empty() => {
                self.attack(web, allowed)
            }
            Tactic::Chooses(allowed) => self.branch(web, allowed),
        }
    }

    fn attack(&mut self, web: &mut Web<W>, allowed: Bits<W>) -> Result<(), Unwritten> {
        if web.has_low_potential() {
            return self.pen.step(Step::Potential);
        }
        if web.defence.is_empty() {
            let mut twins = Vec::new();
            drop_twins(&mut web.attack, |pair| twins.push(pair));
            self.pair(twins)?;
            if web.has_low_potential() {
                return self.pen.step(Step::Potential);
            }
        }
        let Some(paragraph) = self.pen.begin(self.search.atlas.key(web), self.worker)? else {
            return Ok(());
        };
        if !self.pen.goal.wins && self.search.pairing.find(&web.attack, self.worker)? {
            self.pair(self.search.pairing.pairs().collect())?;
            self.pen.step(Step::Potential)?;
        } else if web.defence.is_empty()
            && let Some(group) = web.separate_group()
        {
            self.split(web, group)?;
        } else {
            self.branch(web, allowed)?;
        }
        self.pen.end(paragraph, self.worker);
        Ok(())
    }

    fn split(&mut self, web: &mut Web<W>, group: Bits<W>) -> Result<(), Unwritten> {
        let mut rest = web.clone();
        if self.pen.goal.wins {
            self.search.keep_winning_group(web, self.worker)?;
        } else {
            web::remove(&mut web.attack, Bits::ALL - group);
            web::remove(&mut rest.attack, group);
        }
        let [spot, _] = web.attack[0].spots.ends();
        self.pen.step(Step::Split(self.search.atlas.cell(spot)))?;
        self.write(web)?;
        if self.pen.goal.wins { Ok(()) } else { self.write(&mut rest) }
    }

    fn branch(&mut self, web: &Web<W>, allowed: Bits<W>) -> Result<(), Unwritten> {
        if !self.proves(web) {
            return self.answer(web, allowed);
        }
        let spot = self.search.choose(web, allowed, None, self.worker)?;
        self.play(web, spot.expect("the search has found a move here before"))
    }

    fn play(&mut self, web: &Web<W>, spot: Spot) -> Result<(), Unwritten> {
        self.pen.step(Step::Move(self.search.atlas.cell(spot)))?;
        self.follow(web, spot)
    }

    fn answer(&mut self, web: &Web<W>, allowed: Bits<W>) -> Result<(), Unwritten> {
        let mut moves = Vec::new();
        self.search.survey.moves(web, allowed, &mut moves);
        self.pen
            .step(Step::Replies(moves.iter().map(|&it| self.search.atlas.cell(it)).collect()))?;
        moves.into_iter().try_for_each(|spot| self.follow(web, spot))
    }

    fn follow(&mut self, web: &Web<W>, spot: Spot) -> Result<(), Unwritten> {
        let mut next = Web::default();
        next.follow(web, spot);
        self.write(&mut next)
    }

    fn pair(&mut self, pairs: Vec<[Spot; 2]>) -> Result<(), Unwritten> {
        if pairs.is_empty() {
            return Ok(());
        }
        let cells = pairs.into_iter().map(|pair| pair.map(|spot| self.search.atlas.cell(spot)));
        self.pen.step(Step::Pairs(cells.collect()))
    }

    /// Whether the side to move is the one whose strategy is being written.
    fn proves(&self, web: &Web<W>) -> bool {
        web.attacker_moves == self.pen.goal.wins
    }
}
