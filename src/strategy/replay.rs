//! Finds an order in which a game that follows a proof reaches a given position. The order that was
//! really played is tried first, but a transposition or a diagram is found too.

use std::collections::HashSet;

use super::follower::{Answer, Follower};
use crate::game::{Cell, Color, Game, Move, Position};
use crate::verify::short_vcf;

/// The most moves that the search for another order tries. That takes a few milliseconds.
const MAX_STEPS: usize = 3000;

/// A strategy's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Advice {
    pub cell: Cell,
    /// The most plies that the win takes. `None` if the move is only proven not to lose.
    pub wins_in: Option<u32>,
}

/// The advice for the position of `game`. Each of `starts` is a position, and a follower at it.
pub fn advise<'a>(
    game: &Game,
    starts: impl Iterator<Item = (Position, Follower<'a>)>,
) -> Option<Advice> {
    let target = game.position();
    let precedes = |start: &Position| {
        Color::BOTH.iter().all(|&it| start.stones(it).difference(target.stones(it)).is_empty())
    };
    let starts = Vec::from_iter(starts.filter(|(start, _)| precedes(start)));
    let order = Color::BOTH.map(|color| {
        let skipped = usize::from(color != game.start().turn());
        let played = game.history().iter().copied().skip(skipped).step_by(2);
        game.start().stones(color).iter().map(Move::Stone).chain(played).collect()
    });
    let mut replay = Replay { target, order, steps_left: MAX_STEPS, short_vcf: None };
    let mut search = |width| starts.iter().find_map(|start| replay.search(start.clone(), width));
    let advice = search(1).or_else(|| search(usize::MAX))?;
    // A proof may pass over a win at once, or know only that the position is not lost.
    let five = target.empty_cells().find(|&cell| target.wins_at(cell, target.turn()));
    five.map(|cell| Advice { cell, wins_in: Some(1) }).or(advice)
}

struct Replay<'t> {
    target: &'t Position,
    /// Each side's moves, in the order in which to try them.
    order: [Vec<Move>; 2],
    steps_left: usize,
    /// The target's short VCF, once it has been looked for.
    short_vcf: Option<Option<Advice>>,
}

impl Replay<'_> {
    /// Searches depth first, trying `width` moves in each position. The inner `None` means that the
    /// position is covered, and any move will do.
    fn search(&mut self, start: (Position, Follower), width: usize) -> Option<Option<Advice>> {
        let (mut next, mut stack, mut seen) = (Some(start), Vec::new(), HashSet::new());
        loop {
            if let Some((position, mut follower)) = next.take()
                && seen.insert((position.clone(), follower.place()))
            {
                let is_own = position.turn() == self.target.turn();
                let moves = match if is_own { follower.answer() } else { Some(Answer::Any) } {
                    Some(Answer::ShortVcf) if self.short_vcf().is_some() => return self.short_vcf,
                    Some(Answer::ShortVcf) | None => Vec::new(),
                    Some(answer) if position == *self.target => {
                        return Some(self.advice(answer, follower.wins()));
                    }
                    Some(answer) => self.moves(&position, answer, width),
                };
                stack.push((position, follower, moves.into_iter()));
            }

            let (position, follower, moves) = stack.last_mut()?;
            let Some(played) = moves.next() else {
                stack.pop();
                continue;
            };
            if width > 1 {
                self.steps_left = self.steps_left.checked_sub(1)?;
            }
            let (mut position, mut follower) = (position.clone(), follower.clone());
            if position.turn() == self.target.turn() || follower.reply(played).is_some() {
                match played {
                    Move::Stone(cell) => position.make(cell),
                    Move::Pass => position.pass(),
                }
                next = Some((position, follower));
            }
        }
    }

    /// At most `width` legal moves that agree with `answer` and lead towards the target.
    fn moves(&self, position: &Position, answer: Answer, width: usize) -> Vec<Move> {
        if position.must_pass() {
            return vec![Move::Pass];
        }
        let wanted = stone_of(answer, position);
        let is_possible = |&cell: &Cell| {
            wanted.is_none_or(|wanted| cell == wanted)
                && position.is_empty(cell)
                && position.foul(cell).is_none()
                && !position.wins_at(cell, position.turn())
        };
        // The opponent has passed if it has too few stones. Those are the last passes of the game.
        let left = |color| self.target.stones(color).len() - position.stones(color).len();
        let (mover, own) = (position.turn(), self.target.turn());
        let passes = if mover == own { 0 } else { (left(own) + 1).saturating_sub(left(mover)) };
        let order = &self.order[mover];
        let mut spent = order.iter().filter(|&&it| it == Move::Pass).count().saturating_sub(passes);
        let moves = order.iter().copied().chain([Move::Pass]).filter(|played| match played {
            Move::Stone(cell) => is_possible(cell),
            Move::Pass if spent > 0 => {
                spent -= 1;
                false
            }
            Move::Pass => passes > 0,
        });
        moves.take(width).collect()
    }

    fn advice(&self, answer: Answer, wins: bool) -> Option<Advice> {
        let cell = stone_of(answer, self.target);
        let (Answer::Play(_, plies), true) = (answer, wins) else {
            return cell.map(|cell| Advice { cell, wins_in: None });
        };
        // Only a forced pass is a ply that fills no cell.
        let has_passes = self.target.rules().rule().restricts(Color::Black);
        let most = self.target.empty_cells().count() << u32::from(has_passes);
        let wins_in = Some(usize::from(plies).min((most - 1) | 1) as u32);
        Some(Advice { cell: cell.or_else(|| self.target.playable_cells().next())?, wins_in })
    }

    fn short_vcf(&mut self) -> Option<Advice> {
        let advice = |(cell, fours)| Advice { cell, wins_in: Some(2 * fours as u32 + 1) };
        *self.short_vcf.get_or_insert_with(|| short_vcf(self.target).map(advice))
    }
}

/// The cell of `answer`, unless any move will do.
fn stone_of(answer: Answer, position: &Position) -> Option<Cell> {
    match answer {
        Answer::Play(Move::Stone(cell), _) if position.is_empty(cell) => Some(cell),
        _ => None,
    }
}
