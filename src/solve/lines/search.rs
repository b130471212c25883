//! A depth-first search of webs. Only positions with the attacker to move go into the table.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::atlas::Atlas;
use super::bits::Bits;
use super::pairing::Pairing;
use super::survey::Survey;
use super::twins::drop_twins;
use super::web::{self, Line, POTENTIAL_UNIT, Spot, Tactic, Web};
use crate::solve::key::Key;
use crate::solve::queue::Queue;
use crate::solve::worker::{Paused, Worker};

/// What the table may know of a web.
const HELD: u64 = 0;
const WON: u64 = 1;
const UNPAIRED: u64 = 2;

/// How many moves of a defender who blocks get a glance before any is searched. One who fights has half.
const PREVIEWED: usize = 10;

/// A search that would keep more lines than fit here, as on a huge open board, gives up its turn.
const MOST_WAITING_BYTES: usize = 1 << 20;

enum Glance {
    Settled { wins: bool },
    Open(Key),
}

/// The buffers of one ply.
#[derive(Default)]
pub struct Frame<const W: usize> {
    pub web: Web<W>,
    moves: Vec<Spot>,
}

pub struct Search<const W: usize> {
    pub atlas: Arc<Atlas<W>>,
    pub survey: Survey<W>,
    pub pairing: Pairing<W>,
    spare: Vec<Frame<W>>,
    /// The lines in the webs that wait for an answer from a deeper one.
    waiting_lines: usize,
}

impl<const W: usize> Search<W> {
    pub fn new(atlas: Arc<Atlas<W>>) -> Self {
        Self {
            atlas,
            survey: Survey::new(),
            pairing: Pairing::new(),
            spare: Vec::new(),
            waiting_lines: 0,
        }
    }

    pub fn with_frame<T>(&mut self, work: impl FnOnce(&mut Self, &mut Frame<W>) -> T) -> T {
        let mut frame = self.spare.pop().unwrap_or_default();
        let result = work(self, &mut frame);
        self.spare.push(frame);
        result
    }

    /// Whether the attacker wins. `web` may be left as a simpler one of the same value.
    pub fn wins(&mut self, web: &mut Web<W>, worker: &mut Worker) -> Result<bool, Paused> {
        worker.tick()?;
        if web.attack.is_empty() {
            return Ok(false);
        }
        match web.tactic() {
            Tactic::Completes(_) | Tactic::Forks(_) => Ok(web.attacker_moves),
            Tactic::Blocks(spot) => self.with_frame(|search, next| {
                next.web.follow(web, spot);
                search.wins(&mut next.web, worker)
            }),
            Tactic::Chooses(allowed) if allowed.is_empty() => Ok(!web.attacker_moves),
            Tactic::Chooses(allowed) if web.attacker_moves => self.attack(web, allowed, worker),
            Tactic::Chooses(allowed) => Ok(self.choose(web, allowed, None, worker)?.is_none()),
        }
    }

    /// A move by which the side to move reaches its goal, as it is known to; `None` if no line is left.
    pub fn good_move(
        &mut self,
        web: &mut Web<W>,
        worker: &mut Worker,
    ) -> Result<Option<Spot>, Paused> {
        match web.tactic() {
            Tactic::Completes(spot) | Tactic::Forks(spot) | Tactic::Blocks(spot) => Ok(Some(spot)),
            Tactic::Chooses(allowed) => {
                if web.attacker_moves && web.defence.is_empty() {
                    drop_twins(&mut web.attack, drop);
                    self.keep_winning_group(web, worker)?;
                }
                self.choose(web, allowed, None, worker)
            }
        }
    }

    /// Leaves of `web`, which the attacker wins against a defender who blocks, one group that wins alone.
    pub fn keep_winning_group(
        &mut self,
        web: &mut Web<W>,
        worker: &mut Worker,
    ) -> Result<(), Paused> {
        while let Some(group) = web.separate_group() {
            let wins = self.group_wins(web, group, worker)?;
            web::remove(&mut web.attack, if wins { Bits::ALL - group } else { group });
        }
        Ok(())
    }

    /// One of the `allowed` moves by which the side to move reaches its goal. Threads share out the
    /// moves of a position that has a `key`.
    pub fn choose(
        &mut self,
        web: &Web<W>,
        allowed: Bits<W>,
        key: Option<Key>,
        worker: &mut Worker,
    ) -> Result<Option<Spot>, Paused> {
        if self.waiting_lines * size_of::<Line<W>>() > MOST_WAITING_BYTES {
            return Err(Paused);
        }
        let lines = web.attack.len() + web.defence.len();
        self.waiting_lines += lines;
        let chosen = self.with_frame(|search, frame| {
            search.survey.moves(web, allowed, &mut frame.moves);
            if !web.attacker_moves
                && let Some(spot) = search.preview(web, frame, worker)?
            {
                return Ok(Some(spot));
            }
            let mut queue = Queue::new(frame.moves.len(), key);
            while let Some(index) = queue.next(worker) {
                frame.web.follow(web, frame.moves[index]);
                let wins = search.wins(&mut frame.web, worker);
                queue.done(worker);
                if wins? == web.attacker_moves {
                    return Ok(Some(frame.moves[index]));
                }
            }
            Ok(None)
        });
        self.waiting_lines -= lines;
        chosen
    }

    fn attack(
        &mut self,
        web: &mut Web<W>,
        allowed: Bits<W>,
        worker: &mut Worker,
    ) -> Result<bool, Paused> {
        let started = worker.nodes();
        let key = match self.glance(web, worker)? {
            Glance::Settled { wins } => return Ok(wins),
            Glance::Open(key) => key,
        };
        let wins = if web.defence.is_empty()
            && let Some(group) = web.separate_group()
        {
            self.group_wins(web, group, worker)?
                || self.group_wins(web, Bits::ALL - group, worker)?
        } else {
            self.choose(web, allowed, Some(key), worker)?.is_some()
        };
        worker.put(key, if wins { WON } else { HELD }, worker.nodes() - started);
        Ok(wins)
    }

    /// What can be said without a move, with the attacker to play and no four on the board.
    fn glance(&mut self, web: &mut Web<W>, worker: &mut Worker) -> Result<Glance, Paused> {
        if web.defence.is_empty() {
            drop_twins(&mut web.attack, drop);
        }
        if web.has_low_potential() {
            return Ok(Glance::Settled { wins: false });
        }
        let key = self.atlas.key(web);
        let known = match worker.get(key) {
            Some(entry) => entry.data(),
            None => {
                let found = if self.pairing.find(&web.attack, worker)? { HELD } else { UNPAIRED };
                worker.put(key, found, 1);
                found
            }
        };
        Ok(if known == UNPAIRED {
            Glance::Open(key)
        } else {
            Glance::Settled { wins: known == WON }
        })
    }

    /// Glances at the defender's first few moves, and returns one that holds. Failing that, it puts
    /// the most hopeful first. This makes a proof by blocking some thirty times smaller.
    fn preview(
        &mut self,
        web: &Web<W>,
        Frame { web: next, moves }: &mut Frame<W>,
        worker: &mut Worker,
    ) -> Result<Option<Spot>, Paused> {
        let only_blocks = web.defence.is_empty();
        let mut ranked = ArrayVec::<_, PREVIEWED>::new();
        for &spot in moves.iter().take(if only_blocks { PREVIEWED } else { PREVIEWED / 2 }) {
            worker.tick()?;
            next.follow(web, spot);
            let is_quiet = only_blocks || matches!(next.tactic(), Tactic::Chooses(_));
            let danger = match is_quiet.then(|| self.glance(next, worker)).transpose()? {
                Some(Glance::Settled { wins: false }) => return Ok(Some(spot)),
                Some(Glance::Settled { wins: true }) => i64::MAX,
                _ if only_blocks => danger(next),
                _ => 0,
            };
            ranked.push((danger, spot));
        }
        ranked.sort_by_key(|&(danger, _)| danger);
        moves.iter_mut().zip(ranked).for_each(|(slot, (_, spot))| *slot = spot);
        Ok(None)
    }

    fn group_wins(
        &mut self,
        web: &Web<W>,
        group: Bits<W>,
        worker: &mut Worker,
    ) -> Result<bool, Paused> {
        self.with_frame(|search, part| {
            part.web.clone_from(web);
            web::remove(&mut part.web.attack, Bits::ALL - group);
            search.wins(&mut part.web, worker)
        })
    }
}

/// How hard `web` looks to block: many short lines are bad, and spots to pair them with are good.
fn danger<const W: usize>(web: &Web<W>) -> i64 {
    let spots = web.attack.iter().fold(Bits::NONE, |spots, line| spots | line.spots);
    let potential = web.potential() / (POTENTIAL_UNIT >> 10);
    potential as i64 + 60 * web.attack.len() as i64 - 45 * spots.len() as i64
}
