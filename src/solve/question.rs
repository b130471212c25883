//! "Does this side win?", and the searches that take turns at it.

use super::Verdict;
use super::lines::{Defence, Siege};
use super::numbers::{Quest, Scope, Search, Tools};
use super::pen::{Pen, Unwritten};
use super::supervisor::Halt;
use super::team::{Kit, Team};
use super::worker::{Paused, Worker};
use crate::certificate::Step;
use crate::game::{Color, Position, Rule};

/// A shorter round is over before the playing search has been set up.
const LEAST_GUIDED_ROUND: u64 = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    Stealing,
    Lines(Defence),
    Numbers,
    /// Finds only wins.
    Guided,
}

pub struct Question {
    quest: Quest,
    position: Position,
    /// Those that may still answer it; once one has, that one.
    methods: Vec<Method>,
    pub verdict: Option<Verdict>,
}

impl Question {
    pub fn new(tools: &Tools, quest: Quest) -> Self {
        let mut position = tools.root.clone();
        quest.first.into_iter().for_each(|cell| position.make(cell));
        let rule = position.rules().rule();
        let can_steal = matches!(rule, Rule::Freestyle | Rule::Caro)
            && position.turn() != quest.attacker
            && Color::BOTH.iter().all(|&color| position.stones(color).is_empty());
        let mut methods = vec![Method::Numbers];
        if can_steal {
            methods = vec![Method::Stealing];
        } else if quest.scope == Scope::All && tools.horizon.is_none() {
            methods.extend([Defence::Blocks, Defence::best(rule)].map(Method::Lines));
            methods.dedup();
            methods.push(Method::Guided);
        }
        Self { quest, position, methods, verdict: None }
    }

    /// Gives each method its share of about `nodes`, until one answers.
    pub fn work(&mut self, tools: &Tools, team: &mut Team, nodes: u64) -> Result<(), Halt> {
        if self.verdict.is_some() {
            return Ok(());
        }
        let looks_drawn = team.kit().lines.looks_drawn(self.siege(Defence::Blocks));
        for method in self.methods.clone() {
            let is_due = method != Method::Guided
                || nodes >= LEAST_GUIDED_ROUND && team.kit().adviser.is_wanted();
            if self.verdict.is_some() || !is_due {
                continue;
            }
            let nodes = nodes / 16 * self.share(method, looks_drawn);
            match team.race(nodes, |kit, worker| self.ask(method, tools, kit, worker))? {
                Some(None) => self.methods.retain(|&it| it != method),
                Some(verdict) => (self.methods, self.verdict) = (vec![method], verdict),
                None => {}
            }
        }
        Ok(())
    }

    /// Writes the proof of the verdict.
    pub fn write(
        &self,
        tools: &Tools,
        kit: &mut Kit,
        worker: &mut Worker,
        pen: &mut Pen,
    ) -> Result<(), Unwritten> {
        match self.methods[0] {
            Method::Stealing => pen.step(Step::Steal),
            Method::Lines(defence) => kit.lines.write(self.siege(defence), worker, pen),
            Method::Numbers | Method::Guided => {
                Search::new(tools, self.quest, kit, worker).write(pen)
            }
        }
    }

    /// In sixteenths of a round. Blocking is the quickest way to a draw, until it has failed.
    fn share(&self, method: Method, looks_drawn: bool) -> u64 {
        let is_open = |defence| self.methods.contains(&Method::Lines(defence));
        let may_block = looks_drawn && is_open(Defence::Blocks);
        match method {
            Method::Lines(Defence::Blocks) if looks_drawn => 16,
            _ if may_block => 1,
            Method::Lines(_) if looks_drawn => 16,
            Method::Guided if looks_drawn => 6,
            Method::Guided => 16,
            Method::Numbers if self.methods.len() == 1 => 16,
            Method::Numbers if looks_drawn => {
                if is_open(Defence::Fights) {
                    6
                } else {
                    16
                }
            }
            _ => 1,
        }
    }

    fn ask(
        &self,
        method: Method,
        tools: &Tools,
        kit: &mut Kit,
        worker: &mut Worker,
    ) -> Result<Option<Verdict>, Paused> {
        match method {
            // No stone hurts its owner, so no first move loses either.
            Method::Stealing => {
                Ok(Some(Verdict { wins: false, best: Some(self.position.rules().centre()) }))
            }
            Method::Lines(defence) => kit.lines.verdict(self.siege(defence), worker),
            Method::Numbers => Search::new(tools, self.quest, kit, worker).verdict().map(Some),
            Method::Guided => Search::new(tools, self.quest, kit, worker).guided_verdict(),
        }
    }

    fn siege(&self, defence: Defence) -> Siege<'_> {
        Siege { position: &self.position, attacker: self.quest.attacker, defence }
    }
}
