//! The steps of a proof of a win while they are still in memory. Subproofs that serve in several
//! places are shared, so the whole is a directed acyclic graph.

use std::collections::HashMap;
use std::sync::Arc;

use crate::certificate::{MAX_SLOTS, Step};
use crate::game::{Cell, Color, Position};
use crate::solve::proof_writer::{ProofWriter, WriteError};
use crate::solve::transposition::Key;

/// A [`Step`], in less memory.
pub enum Token {
    Move(Cell),
    Win,
    Four,
    Pass,
    Reply(Cell),
    Next,
    Cover,
    End,
    /// A whole subproof: the hypergraph search has proven its position.
    Lines,
    Link {
        proof: Arc<Subproof>,
        /// Whether the current position is the one that the subproof was made for.
        is_at_origin: bool,
    },
}

pub struct Subproof {
    /// The black and the white stones of the position that it was made for.
    origin: [Box<[Cell]>; 2],
    origin_key: Key,
    tokens: Box<[Token]>,
}

/// A subproof, and its number of steps if nothing were shared.
#[derive(Clone)]
pub struct Sealed {
    /// `None` if no certificate is wanted.
    proof: Option<Arc<Subproof>>,
    pub size: u64,
}

/// A point in a [`Draft`] to return to.
#[derive(Clone, Copy)]
pub struct Mark {
    len: usize,
    size: u64,
}

/// The steps of the unfinished proofs on the current line.
#[derive(Default)]
pub struct Draft {
    tokens: Vec<Token>,
    size: u64,
}

impl Draft {
    pub fn push(&mut self, token: Token) {
        self.tokens.push(token);
        self.size += 1;
    }

    /// Appends `sealed`, as the proof of the position with `key`.
    pub fn link(&mut self, sealed: Sealed, key: Key) {
        // Sharing lets sizes grow exponentially, and a sum of them must not overflow.
        self.size += sealed.size.min(u32::MAX.into());
        let link =
            |proof: Arc<Subproof>| Token::Link { is_at_origin: proof.origin_key == key, proof };
        self.tokens.extend(sealed.proof.map(link));
    }

    pub fn mark(&self) -> Mark {
        Mark { len: self.tokens.len(), size: self.size }
    }

    /// The move with which the steps since `mark` begin, if they do.
    pub fn first_move(&self, mark: Mark) -> Option<Cell> {
        if let Some(&Token::Move(cell)) = self.tokens.get(mark.len) { Some(cell) } else { None }
    }

    fn size_since(&self, mark: Mark) -> u64 {
        self.size - mark.size
    }

    pub fn truncate(&mut self, mark: Mark) {
        self.tokens.truncate(mark.len);
        self.size = mark.size;
    }

    /// Cuts off the steps since `mark`. They are kept if `origin` gives their position and its key.
    pub fn seal(&mut self, mark: Mark, origin: Option<(&Position, Key)>) -> Sealed {
        let proof = origin.map(|(position, origin_key)| {
            let origin = Color::BOTH.map(|color| position.stones(color).iter().collect());
            Arc::new(Subproof {
                origin,
                origin_key,
                tokens: self.tokens.drain(mark.len..).collect(),
            })
        });
        let size = self.size_since(mark);
        self.truncate(mark);
        Sealed { proof, size }
    }

    /// Writes the finished proof. `write_lines` writes that of a position with the given stones.
    pub fn write(
        &self,
        writer: &mut ProofWriter,
        write_lines: &mut WriteLines,
    ) -> Result<(), WriteError> {
        let mut walk = Walk {
            writer,
            write_lines,
            uses: HashMap::new(),
            free_slots: Vec::new(),
            slot_count: 0,
        };
        walk.count_uses(&self.tokens);
        walk.write(&self.tokens, &Default::default())
    }
}

type WriteLines<'a> = dyn FnMut(&[Box<[Cell]>; 2], &mut ProofWriter) -> Result<(), WriteError> + 'a;

#[derive(Default)]
struct Uses {
    left: u32,
    /// The checker's slot that holds the subproof's zone.
    slot: Option<usize>,
}

struct Walk<'a, 'l, 'p, 'f> {
    writer: &'a mut ProofWriter<'p, 'f>,
    write_lines: &'a mut WriteLines<'l>,
    uses: HashMap<*const Subproof, Uses>,
    free_slots: Vec<usize>,
    slot_count: usize,
}

impl Walk<'_, '_, '_, '_> {
    fn count_uses(&mut self, tokens: &[Token]) {
        for token in tokens {
            if let Token::Link { proof, .. } = token {
                let uses = self.uses.entry(Arc::as_ptr(proof)).or_default();
                uses.left += 1;
                if uses.left == 1 {
                    self.count_uses(&proof.tokens);
                }
            }
        }
    }

    fn write(&mut self, tokens: &[Token], origin: &[Box<[Cell]>; 2]) -> Result<(), WriteError> {
        tokens.iter().try_for_each(|token| {
            let step = match *token {
                Token::Move(cell) => Step::Move(cell),
                Token::Win => Step::Win,
                Token::Four => Step::Four,
                Token::Pass => Step::Pass,
                Token::Reply(cell) => Step::Reply(cell),
                Token::Next => Step::Next,
                Token::Cover => Step::Cover,
                Token::End => Step::End,
                Token::Lines => return (self.write_lines)(origin, self.writer),
                Token::Link { ref proof, is_at_origin } => {
                    return self.write_link(proof, is_at_origin);
                }
            };
            self.writer.step(step)
        })
    }

    /// Writes a subproof where it is first used, and refers back to it afterwards. If the slots run
    /// out, it is written each time.
    fn write_link(&mut self, proof: &Arc<Subproof>, is_at_origin: bool) -> Result<(), WriteError> {
        let uses = self.uses.get_mut(&Arc::as_ptr(proof)).expect("all uses have been counted");
        uses.left = uses.left.saturating_sub(1);
        if let Some(slot) = uses.slot {
            self.free_slots.extend(uses.slot.take_if(|_| uses.left == 0));
            return self.writer.step(Step::Use(slot));
        }
        if uses.left > 0 && self.free_slots.is_empty() && self.slot_count < MAX_SLOTS {
            self.free_slots.push(self.slot_count);
            self.slot_count += 1;
        }
        uses.slot = self.free_slots.pop_if(|_| uses.left > 0);
        if let Some(slot) = uses.slot {
            self.writer.step(Step::Keep(slot))?;
        }
        if !is_at_origin {
            self.writer.step(Step::Setup(proof.origin.each_ref().map(|it| it.to_vec())))?;
        }
        self.write(&proof.tokens, &proof.origin)
    }
}
