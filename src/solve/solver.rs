//! The solver's entry points.

use std::io;
use std::path::Path;

use super::case::Case;
use super::checkpoint::Checkpoint;
use super::numbers::{Keys, Quest, Scope, Search, Tools};
use super::pen::{Pen, Unwritten};
use super::supervisor::{Halt, Means, Watch};
use super::team::Team;
use super::worker::Paused;
use super::{Answer, Error, Task, Unknown};
use crate::certificate::{Claim, Goal, Writer};
use crate::eval::Weights;
use crate::files::Draft;
use crate::game::{Cell, Color, Outcome, Position};
use crate::threat::Patterns;

/// The nodes for each question in the first round.
const FIRST_ROUND: u64 = 256;

/// Solves one position, in which the game must be open.
pub struct Solver<'a> {
    tools: Tools<'a>,
    team: Team<'a>,
}

impl<'a> Solver<'a> {
    pub fn new(
        root: &'a Position,
        (patterns, weights): &'a (Patterns, Weights),
        means: Means,
        watch: &'a mut Watch<'a>,
    ) -> Result<Self, Error> {
        let horizon = means.depth.filter(|&plies| plies < root.empty_cells().count());
        Ok(Self {
            tools: Tools {
                root,
                patterns,
                tables: &weights.tables,
                keys: Keys::new(root),
                horizon,
            },
            team: Team::new(root, means, watch)?,
        })
    }

    pub fn nodes(&self) -> u64 {
        self.team.nodes()
    }

    pub fn solve(&mut self, task: &Task) -> Result<Answer, Error> {
        let root = self.tools.root;
        if let Some(path) = &task.proof {
            if task.checkpoint == task.proof {
                let cause = io::Error::other("the proof and the checkpoint need a file each");
                return Err(Error::at(path)(cause));
            }
            // A file that cannot be written shows now, and not after hours.
            Draft::new(path).map_err(Error::at(path))?;
        }
        if let Some(path) = &task.checkpoint {
            let checkpoint = Checkpoint::open(path, root, &mut self.team.shared.table)?;
            self.team.supervisor.checkpoint = Some(checkpoint);
        }

        let cells: Vec<Cell> = root.playable_cells().filter(|_| task.every_move).collect();
        let attackers = if task.scope == Scope::All { &Color::BOTH[..] } else { &[root.turn()] };
        let firsts = [None].into_iter().chain(cells.iter().copied().map(Some));
        let mut cases: Vec<Case> =
            firsts.map(|first| Case::new(&self.tools, first, task.scope, attackers)).collect();
        let reason = given_up(self.settle(&mut cases))?.err().unwrap_or(Unknown::Limit);
        let value = |case: &Case| case.value().unwrap_or(Err(reason));

        let mut answer = Answer {
            value: value(&cases[0]),
            best: None,
            line: Vec::new(),
            moves: cells.into_iter().zip(cases[1..].iter().map(value)).collect(),
        };
        if let Ok(outcome) = answer.value {
            match given_up(self.show(&cases[0], outcome, task))? {
                Ok(line) => {
                    (answer.best, answer.line) = (line.first().copied().or(cases[0].best()), line)
                }
                Err(reason) => answer.value = Err(reason),
            }
        }
        if let Some(checkpoint) = &mut self.team.supervisor.checkpoint {
            checkpoint.save(&self.team.shared.table)?;
        }
        Ok(answer)
    }

    /// The best move as far as the means show, `proposal` if that is as good as any, and the value
    /// of the position if they show that too.
    pub fn improve(&mut self, proposal: Cell) -> (Cell, Option<Outcome>) {
        let (me, rival) = (self.tools.root.turn(), !self.tools.root.turn());
        let case = |first, attacker| Case::new(&self.tools, first, Scope::All, &[attacker]);
        let (mut attack, mut defence) = (case(None, me), case(Some(proposal), rival));
        let (won, lost) = (Some(Ok(Outcome::Win(me))), Some(Ok(Outcome::Win(rival))));
        let mut is_refuted = false;
        for nodes in rounds() {
            if !is_refuted && defence.value() == lost {
                (is_refuted, defence) = (true, case(None, rival));
            }
            let is_open = attack.value().is_none() || defence.value().is_none();
            let mut work = |case: &mut Case| case.work(&self.tools, &mut self.team, nodes).is_ok();
            if attack.value() == won || !is_open || !work(&mut attack) || !work(&mut defence) {
                break;
            }
        }
        let safe = defence.best().filter(|_| is_refuted).unwrap_or(proposal);
        match (attack.value(), defence.value()) {
            (attacked, _) if attacked == won => {
                (attack.best().unwrap_or(safe), Some(Outcome::Win(me)))
            }
            (_, defended) if defended == lost => (safe, is_refuted.then_some(Outcome::Win(rival))),
            (Some(_), Some(_)) => (safe, Some(Outcome::Draw)),
            _ => (safe, None),
        }
    }

    /// Works on the cases by turns, in ever longer rounds, so that no hard one starves the rest.
    fn settle(&mut self, cases: &mut [Case]) -> Result<(), Halt> {
        for nodes in rounds() {
            if cases.iter().all(|case| case.value().is_some()) {
                break;
            }
            cases.iter_mut().try_for_each(|case| case.work(&self.tools, &mut self.team, nodes))?;
        }
        Ok(())
    }

    /// Writes the certificate if one is wanted, and returns the line of a win by fours.
    fn show(&mut self, root: &Case, value: Outcome, task: &Task) -> Result<Vec<Cell>, Halt> {
        let mut line = Vec::new();
        if task.scope == Scope::Fours {
            let quest = Quest { first: None, attacker: self.tools.root.turn(), scope: task.scope };
            line = self
                .team
                .alone(|kit, worker| Search::new(&self.tools, quest, kit, worker).line())?;
        }
        if let Some(path) = &task.proof {
            self.certify(root, value, path)?;
        }
        Ok(line)
    }

    fn certify(&mut self, root: &Case, value: Outcome, path: &Path) -> Result<(), Halt> {
        let failure = Error::at(path);
        let mut draft = Draft::new(path).map_err(&failure)?;
        let claim = Claim { position: self.tools.root.clone(), value };
        let mut writer = Writer::new(draft.file(), &claim).map_err(&failure)?;
        for goal in Goal::of(value) {
            let question = root.questions[goal.attacker].as_ref().expect("the value rests on it");
            let mut pen = Pen::new(&mut writer, goal);
            let written = self.team.alone(|kit, worker| {
                match question.write(&self.tools, kit, worker, &mut pen) {
                    Ok(()) => Ok(Ok(())),
                    Err(Unwritten::Io(error)) => Ok(Err(error)),
                    Err(Unwritten::Paused) => Err(Paused),
                }
            });
            written?.map_err(&failure)?;
        }
        Ok(writer.finish().and_then(|()| draft.commit()).map_err(&failure)?)
    }
}

/// The nodes for each question in each round.
fn rounds() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(FIRST_ROUND), |nodes| Some(nodes + nodes / 2))
}

/// Tells giving up, which is an answer, from failing.
fn given_up<T>(result: Result<T, Halt>) -> Result<Result<T, Unknown>, Error> {
    match result {
        Ok(found) => Ok(Ok(found)),
        Err(Halt::GivesUp(reason)) => Ok(Err(reason)),
        Err(Halt::Fails(error)) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::WeightSource;
    use crate::game::{Rule, Rules};

    /// The answer for the empty 9x9 board, and the nodes that it took.
    fn attempt(table_bytes: usize, nodes: Option<u64>) -> (Answer, u64) {
        let rules = Rules::new(9, 9, 5, Rule::Freestyle).unwrap();
        let (root, mut watch) = (Position::new(rules), |_| true);
        let knowledge = (Patterns::new(rules), WeightSource::BuiltIn.weights(rules));
        let means =
            Means { table_bytes, threads: 1, nodes, time: None, depth: None, takes_advice: true };
        let mut solver = Solver::new(&root, &knowledge, means, &mut watch).unwrap();
        (solver.solve(&Task::default()).unwrap(), solver.nodes())
    }

    #[test]
    fn a_table_far_too_small_ends_the_run() {
        assert_eq!(attempt(4096, None).0.value, Err(Unknown::Memory));
    }

    #[test]
    fn a_limit_on_nodes_is_met_exactly() {
        for limit in [1, 127, 128, 5000, 70_001] {
            let (answer, nodes) = attempt(1 << 20, Some(limit));
            assert_eq!((answer.value, nodes), (Err(Unknown::Limit), limit));
        }
    }
}
