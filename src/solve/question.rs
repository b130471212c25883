//! "Does this side win?", and the searches that take turns at it.

use super::Verdict;
use super::lines::{Defence, Outlook, Siege};
use super::numbers::{Quest, Scope, Search, Tools};
use super::pen::{Pen, Unwritten};
use super::supervisor::Halt;
use super::team::{Kit, Team};
use super::worker::{Paused, Worker};
use crate::certificate::Step;
use crate::game::{Color, Position, Rule};

/// A shorter round is over before the playing search has been set up.
const LEAST_GUIDED_ROUND: u64 = 4000;
/// With more moves than this, proof numbers take several times as long for a node as the rest.
const WIDE_CELLS: usize = 128;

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
        let outlook = team.kit().lines.outlook(self.siege(Defence::Blocks));
        for method in self.methods.clone() {
            let is_due = method != Method::Guided
                || nodes >= LEAST_GUIDED_ROUND && team.kit().adviser.is_wanted();
            if self.verdict.is_some() || !is_due {
                continue;
            }
            let nodes = nodes / 256 * self.share(method, outlook);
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

    /// In 256ths of a round. A node of the playing search is by far the cheapest, and blocking is
    /// the quickest way to a draw until it has failed.
    fn share(&self, method: Method, outlook: Outlook) -> u64 {
        let is_open = |defence| self.methods.contains(&Method::Lines(defence));
        let is_wide = || self.position.empty_cells().count() > WIDE_CELLS;
        match (outlook, method) {
            _ if self.methods.len() == 1 => 256,
            (Outlook::Drawn, Method::Lines(Defence::Blocks)) => 256,
            (Outlook::Drawn, _) if is_open(Defence::Blocks) => 8,
            (Outlook::Drawn, Method::Lines(_)) => 256,
            (Outlook::Drawn, Method::Numbers) if !is_open(Defence::Fights) => 256,
            (Outlook::Drawn, _) => 96,
            (_, Method::Guided) => 256,
            (Outlook::Unclear, _) => 24,
            (Outlook::Open, Method::Numbers) if !is_wide() => 4,
            (Outlook::Open, _) => 1,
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
            // Unless the first player wins, none of its moves loses either, by the same argument.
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
