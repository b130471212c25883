//! Which moves hold. Each has searches of its own, from the opponent's side, so that the wins by fours
//! and by threats are sought against every one.

use std::cmp::Reverse;

use super::deadline::Deadline;
use super::error::Error;
use super::state::{Engine, candidates};
use crate::book::BookValue;
use crate::game::{Cell, Game, Outcome};
use crate::search::{Limits, Observer, Score};

/// Each move's nodes in the first round. Most moves that lose are refuted within these.
const FIRST_NODES: u64 = 200;
/// Each round has this many times the nodes of the one before.
const GROWTH: u64 = 4;

/// The legal moves, by whether they are proven to lose.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Defence {
    /// Those that are not, with their scores, best first.
    pub holds: Vec<(Cell, Score)>,
    /// Those that are, in row-major order.
    pub loses: Vec<Cell>,
}

struct Candidate {
    cell: Cell,
    value: Option<BookValue>,
    /// Whether more nodes would change nothing.
    is_done: bool,
}

impl Engine {
    /// Finds the moves that are not proven to lose, and plays nothing. All moves share `limits`.
    /// `observer` is asked only when to stop.
    ///
    /// ```
    /// use inarow::{Engine, Limits, Rules};
    ///
    /// let mut engine = Engine::new();
    /// engine.new_game(Rules::TIC_TAC_TOE);
    /// engine.play(&["a1".parse()?])?;
    /// let defence = engine.defend(&Limits::default(), &mut ())?;
    /// assert_eq!((defence.holds[0].0.to_string(), defence.loses.len()), ("b2".to_owned(), 7));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn defend(
        &mut self,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Defence, Error> {
        let (game, cells) = match candidates(self.game.as_ref(), limits) {
            Err(Error::MustPass) => return Ok(Defence::default()),
            found => found?,
        };
        let (game, known) = (game.clone(), self.knowledge()?);
        let mut moves = Vec::from_iter(cells.into_iter().map(|cell| {
            let value = known.moves.iter().find(|it| it.cell == cell).and_then(|it| it.value);
            let proof = value.filter(|value| value.is_proof());
            Candidate { cell, value: proof, is_done: proof.is_some() }
        }));
        let searched = self.search_each(&game, &mut moves, limits, &mut limits.watch(observer));
        self.set_game(game);
        searched?;

        let values = moves.iter().filter_map(|it| Some((it.cell, it.value?)));
        let (loses, mut holds): (Vec<_>, Vec<_>) = values.partition(|(_, value)| value.is_loss());
        holds.sort_by_key(|(_, value)| Reverse(value.rank()));
        Ok(Defence {
            holds: holds.into_iter().map(|(cell, value)| (cell, value.score())).collect(),
            loses: loses.into_iter().map(|(cell, _)| cell).collect(),
        })
    }

    /// Works in ever longer rounds, so that the nodes go to the moves that are hard to refute.
    fn search_each(
        &mut self,
        game: &Game,
        moves: &mut [Candidate],
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        let time = limits.time_budget(game.position().empty_cells().count());
        let observer = &mut Deadline::new(time, observer);
        let (mut left, mut last_share) = (limits.node_budget(game.rules()).unwrap_or(u64::MAX), 0);
        let depth = limits.depth.map(|depth| depth.saturating_sub(1).max(1));
        while let open @ 1.. = moves.iter().filter(|it| !it.is_done).count() as u64 {
            let (most, wanted) = (left / open, GROWTH.saturating_mul(last_share).max(FIRST_NODES));
            // The last round takes all that is left.
            let share =
                if most / 2 < wanted && last_share > 0 { most } else { wanted.min(most).max(1) };
            if share <= last_share {
                break;
            }
            for candidate in moves.iter_mut().filter(|it| !it.is_done) {
                // Every move gets a first score, however early the stop.
                let nodes = match (observer.should_stop(), candidate.value) {
                    (false, _) => share,
                    (true, None) => 1,
                    (true, Some(_)) => return Ok(()),
                };
                let limits = Limits { nodes: Some(nodes), depth, ..Limits::default() };
                let (value, nodes) = self.value_of(game, candidate.cell, &limits, observer)?;
                let is_cut = observer.should_stop() && !value.is_proof();
                candidate.value = candidate.value.filter(|_| is_cut).or(Some(value));
                candidate.is_done = value.is_proof() || nodes < share && !is_cut;
                left = left.saturating_sub(nodes);
            }
            last_share = share;
        }
        Ok(())
    }

    /// The value of the move on `cell`, and the nodes that it took.
    fn value_of(
        &mut self,
        game: &Game,
        cell: Cell,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<(BookValue, u64), Error> {
        self.set_game(game.without_opening());
        self.play(&[cell])?;
        Ok(match self.game()?.outcome() {
            Some(Outcome::Draw) => (BookValue::Draw, 0),
            Some(Outcome::Win(_)) => (BookValue::Win(1), 0),
            None => {
                let reply = match self.game()?.must_pass() {
                    true => self.analyze_lines(limits, observer)?.0,
                    false => self.search(limits, observer)?,
                };
                (
                    BookValue::of_search(reply.score, reply.nodes, reply.depth).of_move_here(),
                    reply.nodes,
                )
            }
        })
    }
}
