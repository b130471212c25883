//! A [`Problem`] asks for the value of one position. It consists of a [`Question`] for each side,
//! and each question divides its nodes among the methods that may answer it.

use super::dfpn::{Context, Objective, Search};
use super::guided::Prover;
use super::hypergraph::{Convention, DrawProspect, Subproblem};
use super::proof_writer::{ProofWriter, Start, WriteError};
use super::task::{Answer, GameValue, SolveScope, Unsolved};
use super::threads::{Abort, ThreadData, Threads};
use super::worker::{Interrupted, Worker};
use crate::certificate::Step;
use crate::game::{Cell, Color, Game, Move, Outcome, Position, Rule};

/// A position to solve: the root, or the position after some moves from it.
pub struct Problem {
    /// By colour: the question whether that side wins, if it is asked.
    pub questions: [Option<Question>; 2],
    /// The side to move at the root.
    player: Color,
    /// The value if no question finds a win. If the game is already over, this is its outcome.
    otherwise: GameValue,
}

impl Problem {
    pub fn new(context: &Context, line: &[Move], scope: SolveScope, attackers: &[Color]) -> Self {
        let mut game =
            Game::from_position(context.root.clone()).expect("the game is not over at the root");
        line.iter().for_each(|&played| game.make(played).expect("the move is legal"));
        let question = |attacker| {
            let is_asked = game.outcome().is_none() && attackers.contains(&attacker);
            let objective = Objective { line: line.to_vec(), attacker, scope };
            is_asked.then(|| Question::new(context, objective, game.position().clone()))
        };
        let otherwise = match game.outcome() {
            Some(outcome) => Ok(outcome),
            None if scope == SolveScope::All && context.max_plies.is_none() => Ok(Outcome::Draw),
            None => Err(Unsolved::Exhausted),
        };
        Self { questions: Color::BOTH.map(question), player: context.root.turn(), otherwise }
    }

    /// `None` while a question that matters is unanswered.
    pub fn value(&self) -> Option<GameValue> {
        let answer = |color: Color| self.questions[color].as_ref().map(|it| it.answer);
        let wins = |&color: &Color| answer(color).flatten().is_some_and(|it| it.wins);
        match Color::BOTH.into_iter().find(wins) {
            Some(winner) => Some(Ok(Outcome::Win(winner))),
            None if Color::BOTH.into_iter().any(|color| answer(color) == Some(None)) => None,
            None => Some(self.otherwise),
        }
    }

    /// For the root: a winning move, or else one that keeps the opponent from winning.
    pub fn best(&self) -> Option<Cell> {
        let best = |color: Color| self.questions[color].as_ref()?.answer?.best;
        best(self.player).or_else(|| best(!self.player))
    }

    /// Spends about `nodes` on each open question.
    pub fn work(
        &mut self,
        context: &Context,
        threads: &mut Threads,
        nodes: u64,
    ) -> Result<(), Abort> {
        for color in [self.player, !self.player] {
            if self.value().is_none()
                && let Some(question) = &mut self.questions[color]
            {
                question.work(context, threads, nodes)?;
            }
        }
        Ok(())
    }
}

/// The guided search skips shorter rounds, which would end before the oracle is set up.
const MIN_GUIDED_ROUND: u64 = 4000;
/// With more empty cells than this, a df-pn node costs several times as much as another method's.
const WIDE_CELLS: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    /// Strategy stealing.
    Stealing,
    Hypergraph(Convention),
    Dfpn,
    /// The search that follows the oracle. It proves only wins.
    Guided,
}

/// Whether one side wins one position.
pub struct Question {
    objective: Objective,
    position: Position,
    /// The methods that may still answer it. Once one has, only that one is left.
    methods: Vec<Method>,
    answer: Option<Answer>,
}

impl Question {
    fn new(context: &Context, objective: Objective, position: Position) -> Self {
        let rule = position.rules().rule();
        let mut methods = vec![Method::Dfpn];
        if objective.scope == SolveScope::All && context.max_plies.is_none() {
            methods
                .extend([Convention::MakerBreaker, Convention::best(rule)].map(Method::Hypergraph));
            methods.dedup();
        }
        methods.extend(context.can_be_guided(objective.scope).then_some(Method::Guided));
        if Self::can_steal(&position, objective.attacker) {
            methods = vec![Method::Stealing];
        }
        Self { objective, position, methods, answer: None }
    }

    /// Whether strategy stealing shows that `attacker` does not win.
    pub fn can_steal(position: &Position, attacker: Color) -> bool {
        matches!(position.rules().rule(), Rule::Freestyle | Rule::Caro)
            && position.turn() != attacker
            && Color::BOTH.iter().all(|&color| position.stones(color).is_empty())
    }

    /// Runs each method for its share of about `nodes`, until one answers.
    fn work(&mut self, context: &Context, threads: &mut Threads, nodes: u64) -> Result<(), Abort> {
        if self.answer.is_some() {
            return Ok(());
        }
        let draw_prospect =
            threads.data().hypergraph.draw_prospect(&self.position, self.objective.attacker);
        for method in self.methods.clone() {
            let is_due = method != Method::Guided
                || nodes >= MIN_GUIDED_ROUND && threads.data().oracle.is_enabled();
            if self.answer.is_some() || !is_due {
                continue;
            }
            let nodes = nodes / 256 * self.share(method, draw_prospect);
            match threads.race(nodes, |data, worker| self.ask(method, context, data, worker))? {
                Some(None) => self.methods.retain(|&it| it != method),
                Some(answer) => (self.methods, self.answer) = (vec![method], answer),
                None => {}
            }
        }
        Ok(())
    }

    /// Writes the proof of the answer, beginning at `start`.
    pub fn write(
        &self,
        context: &Context,
        start: Start,
        data: &mut ThreadData,
        worker: &mut Worker,
        writer: &mut ProofWriter,
    ) -> Result<(), WriteError> {
        match (start, self.methods[0]) {
            (Start::Hypergraph(graph), _) => data.hypergraph.write_part(graph, worker, writer),
            (_, Method::Stealing) => writer.step(Step::Steal),
            (_, Method::Hypergraph(convention)) => {
                data.hypergraph.write(self.subproblem(convention), worker, writer)
            }
            (Start::Moves(line), Method::Dfpn | Method::Guided) => {
                let objective = Objective { line, ..self.objective };
                let mut search = Search::new(context, &objective, data, worker);
                if writer.goal.wins {
                    Prover::new(search).write(writer)
                } else {
                    search.write(writer)
                }
            }
        }
    }

    /// A method's share of a round, in 256ths. The oracle's nodes are by far the cheapest, and
    /// Maker-Breaker is the quickest way to prove a draw until it has failed.
    fn share(&self, method: Method, draw_prospect: DrawProspect) -> u64 {
        let is_open = |convention| self.methods.contains(&Method::Hypergraph(convention));
        let is_wide = || self.position.empty_cells().count() > WIDE_CELLS;
        let is_vct = self.objective.scope == SolveScope::Threats;
        match (draw_prospect, method) {
            _ if self.methods.len() == 1 => 256,
            (_, Method::Dfpn) if is_vct && is_wide() => 32,
            _ if is_vct => 256,
            (DrawProspect::Likely, Method::Hypergraph(Convention::MakerBreaker)) => 256,
            (DrawProspect::Likely, _) if is_open(Convention::MakerBreaker) => 8,
            (DrawProspect::Likely, Method::Hypergraph(_)) => 256,
            (DrawProspect::Likely, Method::Dfpn) if !is_open(Convention::MakerMaker) => 256,
            (DrawProspect::Likely, _) => 96,
            (_, Method::Guided) => 256,
            (DrawProspect::Unclear, _) => 24,
            (DrawProspect::Unlikely, Method::Dfpn) if !is_wide() => 4,
            (DrawProspect::Unlikely, _) => 1,
        }
    }

    /// Runs one method. `None` means that it can never answer this question.
    fn ask(
        &self,
        method: Method,
        context: &Context,
        data: &mut ThreadData,
        worker: &mut Worker,
    ) -> Result<Option<Answer>, Interrupted> {
        match method {
            // If the first player cannot win, the same argument shows that no first move loses. If
            // it can, the other question supplies the move.
            Method::Stealing => {
                Ok(Some(Answer { wins: false, best: Some(self.position.rules().centre()) }))
            }
            Method::Hypergraph(convention) => {
                data.hypergraph.answer(self.subproblem(convention), worker)
            }
            Method::Dfpn => Search::new(context, &self.objective, data, worker).answer().map(Some),
            Method::Guided => {
                Prover::new(Search::new(context, &self.objective, data, worker)).answer()
            }
        }
    }

    fn subproblem(&self, convention: Convention) -> Subproblem<'_> {
        Subproblem { position: &self.position, attacker: self.objective.attacker, convention }
    }
}
