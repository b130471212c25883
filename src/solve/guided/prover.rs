//! A depth-first proof of a win. It refutes a null move first, and then only the replies that leave
//! that proof's relevance zone. The attacker's moves come from, in this order:
//!
//! 1. a short VCF search;
//! 2. a lemma whose zone contains the position, which ends the proof;
//! 3. *simulation* (Kawano): the moves of the lemmas that fit best;
//! 4. the oracle, which finds deep wins far sooner than df-pn does.

use std::iter;
use std::sync::{PoisonError, RwLock};

use super::hints::Hint;
use super::vcf::short_vcf;
use crate::game::{Cell, CellSet, Position};
use crate::solve::dfpn::{Expansion, Reason, Search};
use crate::solve::hypergraph::{Convention, Subproblem};
use crate::solve::lemma::{
    Advice, Draft, Lemma, Library, Mark, RelevanceZone, Sealed, Stones, Token,
};
use crate::solve::oracle::Budget;
use crate::solve::proof_writer::{ProofWriter, WriteError};
use crate::solve::task::{Answer, SolveScope};
use crate::solve::worker::{Interrupted, MoveQueue};
use crate::threat::ThreatLevel;

/// The node limit of simulation. If replaying takes longer, the oracle probably knows a shorter win.
const SIMULATION_NODES: u64 = 50;
/// 1/N of each time slice is spent on checking whether the attacker is behind.
const PROBE_DIVISOR: u64 = 32;
/// Skipping replies by symmetry, or because another reply's proof covers them, shrinks the zone.
/// That pays only with more replies than this.
const MANY_REPLIES: usize = 24;
/// The nodes of df-pn's first attempt to find a win again. Each retry gets four times as many.
const FIRST_SLICE: u64 = 256;
/// The guided search gets this many times df-pn's nodes, as its nodes are cheaper.
const GUIDED_FACTOR: u64 = 8;

/// How hard to look for the attacker's moves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effort {
    /// The oracle gets at most this budget.
    Oracle(Budget),
    /// The position is known to be won, so the search goes on until it has the proof.
    Certain,
}

/// The zone of the attacker's win, if one was found. Its steps are then at the end of the draft.
type Found = Result<Option<RelevanceZone>, Interrupted>;

pub struct Prover<'a, 'w> {
    search: Search<'a, 'w>,
    library: &'a RwLock<Library>,
    keeps_proofs: bool,
    stones: Stones,
    draft: Draft,
    /// The null moves on the current line. Below one, the zone matters as much as the win.
    null_moves: usize,
    /// The attacker's last move that was not forced.
    last_attack: Option<Cell>,
}

impl<'a, 'w> Prover<'a, 'w> {
    pub fn new(search: Search<'a, 'w>) -> Self {
        let library = &search.context.library;
        let stones = Stones::new(search.board.position(), search.attacker);
        let keeps_proofs = library.read().unwrap_or_else(PoisonError::into_inner).keeps_proofs;
        Self {
            search,
            library,
            keeps_proofs,
            stones,
            draft: Draft::default(),
            null_moves: 0,
            last_attack: None,
        }
    }

    /// Proves the attacker's win, or returns `None` if the oracle has no more moves to suggest. If
    /// the attacker seems to be behind, it gives up the rest of the time slice.
    pub fn answer(&mut self) -> Result<Option<Answer>, Interrupted> {
        let Search { board, data, worker, attacker, scope, .. } = &mut self.search;
        let nodes = worker.nodes_left() / PROBE_DIVISOR;
        if *scope == SolveScope::All
            && data.oracle.is_behind(*attacker, board.position(), nodes, worker)?
        {
            return Err(Interrupted);
        }
        if self.prove(Effort::Oracle(Budget::UNLIMITED))?.is_none() {
            return Ok(None);
        }
        let best = if self.search.attacks() { self.winning_move()? } else { None };
        Ok(Some(Answer { wins: true, best }))
    }

    /// Writes the proof of the current position, which must be known to be won.
    pub fn write(&mut self, writer: &mut ProofWriter) -> Result<(), WriteError> {
        self.prove(Effort::Certain)?.expect("the position is won");
        let Search { data, worker, attacker, context, .. } = &mut self.search;
        self.draft.write(writer, &mut |stones, writer| {
            let position = Position::with_stones(context.root.rules(), stones, *attacker);
            let convention = Convention::MakerMaker;
            let subproblem = Subproblem { position: &position, attacker: *attacker, convention };
            data.hypergraph.write(subproblem, worker, writer)
        })
    }

    /// The principal variation of a proven VCF or VCT, without passes, up to the winning move.
    pub fn pv(&mut self) -> Result<Vec<Cell>, Interrupted> {
        if self.search.board.must_pass() {
            return self.after_pass(Self::pv);
        }
        let cell =
            if self.search.attacks() { self.winning_move()? } else { self.natural_defence() };
        let cell = cell.expect("an unfinished win has a next move");
        if self.search.makes_five(cell) {
            return Ok(vec![cell]);
        }
        Ok([vec![cell], self.after(cell, Self::pv)?].concat())
    }

    /// The move of the attacker, who is to move and known to win. `None` if it must pass.
    fn winning_move(&mut self) -> Result<Option<Cell>, Interrupted> {
        if !self.search.can_be_guided() || self.search.board.must_pass() {
            return Ok(self.search.answer()?.best);
        } else if let Some(cell) = self.first_five().or_else(|| self.search.stored_win()) {
            return Ok(Some(cell));
        }
        let mark = self.draft.mark();
        self.attack(Effort::Certain)?;
        match self.draft.first_move(mark) {
            Some(cell) => Ok(Some(cell)),
            None => Ok(self.search.answer()?.best),
        }
    }

    /// The likeliest reply to a threat. A four only delays the loss, so it is the last choice.
    fn natural_defence(&self) -> Option<Cell> {
        let board = &self.search.board;
        let replies = match self.search.expand_statically() {
            Expansion::Moves(cells) if !board.faces_four() => self.search.best_first(&cells),
            _ => Vec::new(),
        };
        let is_four = |cell: &Cell| board.makes_four(*cell, board.turn());
        replies.into_iter().min_by_key(is_four).or_else(|| board.last_resort())
    }

    fn prove(&mut self, effort: Effort) -> Found {
        if self.search.attacks() { self.attack(effort) } else { self.defend(effort) }
    }

    // The attacker's turn.

    fn attack(&mut self, effort: Effort) -> Found {
        self.search.worker.count_node()?;
        if let Some(five) = self.first_five() {
            self.draft.push(Token::Win);
            return Ok(Some(self.zone_of_win(five)));
        }
        let cells = match self.search.expand_statically() {
            Expansion::Wins(cell) => return self.play(cell, |it| it.defend(Effort::Certain)),
            Expansion::Full | Expansion::Abandoned => return Ok(None),
            Expansion::Pass => {
                self.draft.push(Token::Pass);
                let found = self.after_pass(|it| it.defend(effort))?;
                return Ok(found.map(|_| RelevanceZone::exact(&self.stones)));
            }
            Expansion::Moves(cells) => cells,
        };
        if self.search.board.faces_four() && cells.len() <= 1 {
            return cells
                .iter()
                .next()
                .map_or(Ok(None), |cell| self.play_into_lemma(cell, effort, false));
        } else if self.search.context.max_plies.is_none()
            && let Some(cell) = short_vcf(&mut self.search.board)
        {
            return self.play(cell, |it| it.defend(Effort::Certain));
        }

        let library = self.library.read().unwrap_or_else(PoisonError::into_inner);
        let advice = library.advise(
            self.search.board.position(),
            &mut self.stones,
            self.search.scope,
            &cells,
            self.last_attack,
        );
        drop(library);
        let moves = match advice {
            Advice::Fits(lemma) => return self.play(lemma.cell, |it| Ok(Some(it.apply(&lemma)))),
            Advice::Resembles(moves) => moves,
        };
        match (self.search.known_result(), effort) {
            (Some(false), _) => Ok(None),
            (Some(true), Effort::Oracle(_)) if !self.keeps_proofs && self.null_moves == 0 => {
                Ok(Some(RelevanceZone::exact(&self.stones)))
            }
            (Some(true), _) | (_, Effort::Certain) => self.find_again(&cells, &moves),
            (None, Effort::Oracle(budget)) => self.find_win(&cells, &moves, budget),
        }
    }

    /// Plays `cell`, after which a lemma is likely to fit: it is a forced block, which leaves the
    /// attack as it was, or it has won here before.
    fn play_into_lemma(&mut self, cell: Cell, effort: Effort, has_won: bool) -> Found {
        self.play(cell, |it| {
            let library = it.library.read().unwrap_or_else(PoisonError::into_inner);
            let found = library.find(
                it.search.board.position(),
                &it.stones,
                it.search.scope,
                it.last_attack.filter(|_| !has_won),
            );
            drop(library);
            match found {
                Some(lemma) => Ok(Some(it.apply(&lemma))),
                None => it.prove_lemma(cell, effort),
            }
        })
    }

    /// Tries the `similar` moves, and then the oracle's.
    fn find_win(&mut self, cells: &CellSet, similar: &[Cell], budget: Budget) -> Found {
        // If there is a hint, simulation has already failed here.
        if self.search.hint().is_none() {
            for &cell in similar {
                let effort = Effort::Oracle(Budget::NONE);
                if let Some(Some(zone)) =
                    self.attempt(SIMULATION_NODES, |it| it.try_move(cell, effort))?
                {
                    return Ok(Some(zone));
                }
            }
        }
        self.win_by_oracle(cells, budget)
    }

    /// Asks the oracle with growing budgets, up to `max_budget`, and tries to prove each
    /// suggestion. A proof that grows large is suspended, and resumes only if the next budget
    /// suggests the same move.
    fn win_by_oracle(&mut self, cells: &CellSet, max_budget: Budget) -> Found {
        let mut hint = self.search.merge_hint(Hint::NONE);
        while hint.budget <= max_budget {
            let budget = hint.budget;
            if let Some(cell) = hint.cell.filter(|&cell| cells.contains(cell)) {
                let later = Effort::Oracle(max_budget.min(budget.for_later_moves()));
                let may_ask_again = self.search.scope == SolveScope::All && budget < max_budget;
                let nodes = if may_ask_again { budget.proof_nodes() } else { u64::MAX };
                match self.attempt(nodes, |it| it.try_move(cell, later))? {
                    Some(None) => self.search.mark_failed(hint),
                    Some(found) => return Ok(found),
                    None => {}
                }
            }
            let Some(budget) = budget.next().filter(|&next| next <= max_budget) else { break };
            hint = self.search.ask_oracle(budget)?;
        }
        Ok(None)
    }

    /// Finds out again how the attacker wins. Another method may have proven it, or its lemma may
    /// be gone.
    fn find_again(&mut self, cells: &CellSet, similar: &[Cell]) -> Found {
        if let Some(cell) = self.search.stored_win() {
            return self.play_into_lemma(cell, Effort::Certain, true);
        }
        for nodes in iter::successors(Some(FIRST_SLICE), |nodes| nodes.checked_mul(4)) {
            match self.attempt(nodes, |it| it.search.solve())? {
                Some((true, Reason::Move(cell))) => return self.try_move(cell, Effort::Certain),
                Some((true, Reason::Fours)) => {
                    return self.in_scope(SolveScope::Fours, |it| it.attack(Effort::Certain));
                }
                Some((true, Reason::Hypergraph)) => return Ok(Some(self.by_lines())),
                Some(_) => return Ok(None),
                None if self.search.can_be_guided() => {
                    let guided = |it: &mut Self| it.find_win(cells, similar, Budget::UNLIMITED);
                    if let Some(Some(zone)) = self.attempt(GUIDED_FACTOR * nodes, guided)? {
                        return Ok(Some(zone));
                    }
                }
                None => {}
            }
        }
        Err(Interrupted)
    }

    /// Leaves the proof of this position to the hypergraph search.
    fn by_lines(&mut self) -> RelevanceZone {
        let mark = self.draft.mark();
        self.draft.push(Token::Lines);
        self.seal(mark);
        RelevanceZone::exact(&self.stones)
    }

    /// Tries to win by `cell`, and stores the result for later.
    fn try_move(&mut self, cell: Cell, effort: Effort) -> Found {
        let started = self.search.worker.nodes();
        let found = self.play(cell, |it| it.prove_lemma(cell, effort))?;
        Ok(found.inspect(|_| self.search.store_win(cell, started)))
    }

    /// Refutes the defences to the attacker's last move, on `cell`, and adds that to the library.
    fn prove_lemma(&mut self, cell: Cell, effort: Effort) -> Found {
        let (mark, started) = (self.draft.mark(), self.search.worker.nodes());
        let Some(zone) = self.defend(effort)? else { return Ok(None) };
        self.search.store_loss(started);
        let lemma = Lemma { cell, zone: zone.clone(), proof: self.seal(mark) };
        let mut library = self.library.write().unwrap_or_else(PoisonError::into_inner);
        library.add(lemma, self.search.board.position(), self.search.scope);
        Ok(Some(zone))
    }

    /// Makes the steps since `mark` a subproof of their own.
    fn seal(&mut self, mark: Mark) -> Sealed {
        let (position, key) = (self.search.board.position(), self.search.exact_key());
        let sealed = self.draft.seal(mark, self.keeps_proofs.then_some((position, key)));
        self.draft.link(sealed.clone(), key);
        sealed
    }

    fn apply(&mut self, lemma: &Lemma) -> RelevanceZone {
        self.draft.link(lemma.proof.clone(), self.search.exact_key());
        lemma.zone.clone()
    }

    /// Plays the attacker's move, which does not end the game, and runs `refute` after it.
    fn play(&mut self, cell: Cell, refute: impl FnOnce(&mut Self) -> Found) -> Found {
        let mark = self.draft.mark();
        self.draft.push(Token::Move(cell));
        let earlier = self.last_attack;
        self.last_attack = if self.search.board.faces_four() { earlier } else { Some(cell) };
        let found = self.after(cell, refute);
        self.last_attack = earlier;
        let Ok(Some(mut zone)) = found else {
            self.draft.truncate(mark);
            return found;
        };
        zone.undo_attack(&self.stones, cell);
        let position = self.search.board.position();
        if position.rules().rule().restricts(position.turn()) {
            zone.keep_legal(&self.stones, position, cell);
        }
        Ok(Some(zone))
    }

    // The defender's turn.

    fn defend(&mut self, effort: Effort) -> Found {
        self.search.worker.count_node()?;
        if !matches!(self.search.expand()?, Expansion::Moves(_) | Expansion::Pass) {
            return Ok(None);
        }
        if let Some(five) = self.first_five()
            && let mut threat = self.zone_of_win(five)
            && let relevant = threat.relevant_cells(&self.stones)
            && relevant.iter().eq([five])
            && self.search.board.allows(five)
        {
            self.draft.push(Token::Four);
            let Some(mut zone) = self.after(five, |it| it.attack(effort))? else { return Ok(None) };
            threat.lower(&self.stones, &relevant);
            zone.undo_reply(&self.stones, five);
            zone.intersect(&threat);
            return Ok(Some(zone));
        }

        let mut defences = Defences {
            open: self.search.board.empty_cells(),
            zone: RelevanceZone::unrestricted(&self.stones),
            has_cover: false,
        };
        let null_move_effort = Effort::Oracle(Budget::NULL_MOVE);
        match self.refute_null_move(effort)? {
            Some(cover) => defences.add_cover(&self.stones, cover),
            // If the whole effort does not refute a null move, a real move is harder still.
            None if effort <= null_move_effort || self.search.board.must_pass() => return Ok(None),
            None => {}
        }
        self.refute_replies(defences, effort)
    }

    fn refute_null_move(&mut self, effort: Effort) -> Found {
        let Search { scope, board, .. } = &self.search;
        let must_pass = board.must_pass();
        let (scope, effort) = match scope {
            _ if must_pass => (*scope, effort),
            // Every move of a VCT threatens a VCF, and so the zone of a VCT holds only VCTs.
            SolveScope::Fours | SolveScope::Threats => (SolveScope::Fours, Effort::Certain),
            _ if self.search.can_be_guided() => {
                (*scope, effort.min(Effort::Oracle(Budget::NULL_MOVE)))
            }
            _ => (*scope, Effort::Oracle(Budget::NONE)),
        };
        let mark = self.draft.mark();
        self.draft.push(Token::Pass);
        self.null_moves += 1;
        let refute = |it: &mut Self| it.in_scope(scope, |it| it.attack(effort));
        let found = if must_pass { self.after_pass(refute) } else { self.after_null_move(refute) };
        self.null_moves -= 1;
        if !matches!(found, Ok(Some(_))) {
            self.draft.truncate(mark);
        }
        found
    }

    fn refute_replies(&mut self, mut defences: Defences, effort: Effort) -> Found {
        let has_many = defences.open.len() > MANY_REPLIES;
        let replies = self.replies(&defences.open, has_many, effort);
        let mut queue = MoveQueue::new(replies.len(), Some(self.search.key()));
        while let Some(index) = queue.next(self.search.worker) {
            let cell = replies[index];
            let found = match defences.open.contains(cell) {
                true => self.refute_reply(cell, &mut defences, has_many, effort),
                false => Ok(true),
            };
            queue.done(self.search.worker);
            if !found? {
                return Ok(None);
            }
        }
        self.draft.push(Token::End);

        let Defences { open, mut zone, has_cover } = defences;
        let board = &self.search.board;
        if !has_cover || open.iter().any(|cell| board.allows(cell)) {
            return Ok(Some(RelevanceZone::exact(&self.stones)));
        }
        open.iter().for_each(|foul| zone.keep_foul_test(&self.stones, board.position(), foul));
        Ok(Some(zone))
    }

    fn refute_reply(
        &mut self,
        cell: Cell,
        defences: &mut Defences,
        has_many: bool,
        effort: Effort,
    ) -> Result<bool, Interrupted> {
        let is_next = defences.open.iter().next() == Some(cell);
        self.draft.push(if is_next { Token::Next } else { Token::Reply(cell) });
        defences.open.set(cell, false);
        let Some(mut zone) = self.after(cell, |it| it.attack(effort))? else { return Ok(false) };
        if (has_many || !defences.has_cover) && zone.contains(&self.stones) {
            let covered = defences.open.difference(&zone.relevant_cells(&self.stones)).len();
            if covered > 1 || !defences.has_cover {
                self.draft.push(Token::Cover);
                defences.add_cover(&self.stones, zone.clone());
            }
        }
        zone.undo_reply(&self.stones, cell);
        defences.zone.intersect(&zone);
        Ok(true)
    }

    /// The legal replies among `open`, in the order in which to refute them.
    fn replies(&self, open: &CellSet, has_many: bool, effort: Effort) -> Vec<Cell> {
        let board = &self.search.board;
        let mut cells: Vec<Cell> = open.iter().filter(|&cell| board.allows(cell)).collect();
        if has_many && self.null_moves == 0 && self.search.is_symmetric() {
            cells = board.position().distinct(&cells);
        }
        if effort > Effort::Oracle(Budget::NONE) {
            // The best defence is the likeliest to disprove the win.
            let policy = self.search.policy();
            cells.sort_by_cached_key(|&cell| -policy(cell));
            if cells.len() == board.empty_count() {
                // Without a cover, try the worst first: its simple win then seeds the library.
                cells.rotate_right(1);
            }
        }
        // After a four and its block, the lemmas of the other replies often fit.
        cells.sort_by_key(|&cell| board.makes_four(cell, board.turn()));
        cells
    }

    // Moving through the tree.

    fn after<T>(&mut self, cell: Cell, work: impl FnOnce(&mut Self) -> T) -> T {
        let mover = self.search.board.turn();
        self.stones.toggle(cell, mover);
        self.search.make(cell);
        let result = work(self);
        self.search.unmake(cell);
        self.stones.toggle(cell, mover);
        result
    }

    fn after_pass<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.search.pass();
        let result = work(self);
        self.search.undo_pass();
        result
    }

    fn after_null_move<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.search.null_move();
        let result = work(self);
        self.search.null_move();
        result
    }

    fn in_scope<T>(&mut self, scope: SolveScope, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.search.scope, scope);
        let result = work(self);
        self.search.scope = outer;
        result
    }

    /// Runs `work` for at most `nodes`, and returns `None` if they ran out. It is interrupted only
    /// by an outer limit.
    fn attempt<T>(
        &mut self,
        nodes: u64,
        work: impl FnOnce(&mut Self) -> Result<T, Interrupted>,
    ) -> Result<Option<T>, Interrupted> {
        let outer = self.search.worker.restrict(nodes);
        let result = work(self);
        self.search.worker.release(outer);
        match result {
            Ok(found) => Ok(Some(found)),
            Err(Interrupted) => self.search.worker.count_node().map(|()| None),
        }
    }

    fn first_five(&self) -> Option<Cell> {
        self.search.board.cells_with(self.search.attacker, ThreatLevel::Five).next()
    }

    fn zone_of_win(&self, cell: Cell) -> RelevanceZone {
        RelevanceZone::of_win(&self.stones, self.search.board.position(), cell)
    }
}

/// The progress through the defender's options in one position.
struct Defences {
    /// The replies that are neither refuted nor covered yet.
    open: CellSet,
    zone: RelevanceZone,
    has_cover: bool,
}

impl Defences {
    /// Lets a win whose zone contains the position answer every reply that stays in that zone.
    fn add_cover(&mut self, stones: &Stones, mut cover: RelevanceZone) {
        let relevant = cover.relevant_cells(stones);
        self.open = self.open.intersection(&relevant);
        cover.lower(stones, &relevant);
        self.zone.intersect(&cover);
        self.has_cover = true;
    }
}
