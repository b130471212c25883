//! The transposition table (TT), shared by all threads without locks.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::params::{Depth, PLY};
use super::score::{self, Value};
use crate::game::Cell;
use crate::platform::memory::{OutOfMemory, ZeroedSlice};

/// How a stored value relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

/// What a search of a position found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub best: Option<Cell>,
    pub value: Value,
    pub bound: Bound,
    pub depth: Depth,
}

impl Entry {
    /// Whether the bound is enough to tell if the true value reaches `threshold`.
    pub fn cuts_at(&self, threshold: Value) -> bool {
        self.bound != if self.value >= threshold { Bound::Upper } else { Bound::Lower }
    }

    /// Whether the value is a proven win or loss, which holds at any depth.
    pub fn is_proof(&self) -> bool {
        score::is_decisive(self.value) && self.cuts_at(score::DRAW)
    }
}

/// What the quiescence search has found in a position. It is stored even for leaves, because half
/// of all evaluations are repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LeafData {
    /// The evaluator's value, within ±[`MAX_EVAL`](score::MAX_EVAL).
    pub value: Value,
    /// Whether a VCF search has failed.
    pub lacks_vcf: bool,
}

impl LeafData {
    fn pack(self) -> u16 {
        (self.value << 1) as u16 | u16::from(self.lacks_vcf)
    }

    fn unpack(tag: u16) -> Self {
        Self { value: Value::from(tag as i16) >> 1, lacks_vcf: tag & 1 != 0 }
    }
}

/// All that the table holds of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub leaf: LeafData,
    /// `None` if its moves have not been searched.
    pub entry: Option<Entry>,
}

/// An optional [`Entry`] with its epoch and generation. From the low bits: value 16, epoch 16,
/// depth 12, move 11 (the top bit says that there is one), bound 2 (0 if there is no entry),
/// generation 7.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    const GENERATION_MASK: u8 = 0x7f;

    fn new(entry: Option<Entry>, epoch: u16, generation: u8) -> Self {
        let entry = entry.map_or(0, |entry| {
            let best = entry.best.map_or(0, |cell| cell.index() as u64 | 1 << 10);
            u64::from(entry.value as u16)
                | (entry.depth.clamp(0, 0xfff) as u64) << 32
                | best << 44
                | (entry.bound as u64) << 55
        });
        Self(entry | u64::from(epoch) << 16 | u64::from(generation) << 57)
    }

    fn entry(self) -> Option<Entry> {
        let bounds = [None, Some(Bound::Upper), Some(Bound::Lower), Some(Bound::Exact)];
        Some(Entry {
            bound: bounds[(self.0 >> 55 & 3) as usize]?,
            best: (self.0 >> 54 & 1 != 0).then(|| Cell::from_index((self.0 >> 44) as usize)),
            value: (self.0 as i16).into(),
            depth: self.depth(),
        })
    }

    fn depth(self) -> Depth {
        (self.0 >> 32 & 0xfff) as Depth
    }

    fn epoch(self) -> u16 {
        (self.0 >> 16) as u16
    }

    fn age(self, generation: u8) -> u8 {
        generation.wrapping_sub((self.0 >> 57) as u8) & Self::GENERATION_MASK
    }
}

/// Only the low bits of a key are checked, which leaves 16 bits for a tag. The key's high bits
/// choose the bucket.
const CHECKED_BITS: u32 = 48;

/// Lockless hashing, after Hyatt and Mann. A slot holds a data word, and the key XOR that word. If
/// two threads write at once, the torn slot matches neither key.
#[derive(Default)]
#[repr(C)]
struct LocklessSlot {
    check: AtomicU64,
    word: AtomicU64,
}

// SAFETY: it holds only atomic integers, for which zero is valid.
unsafe impl bytemuck::Zeroable for LocklessSlot {}

impl LocklessSlot {
    /// The word and the tag that were written for `key`.
    #[inline]
    fn read(&self, key: u64) -> Option<(u64, u16)> {
        let (word, check) = (self.peek(), self.check.load(Relaxed));
        let tag = (check >> CHECKED_BITS) as u16;
        (check == check_for(key, word, tag)).then_some((word, tag))
    }

    /// The word, whatever its key.
    #[inline]
    fn peek(&self) -> u64 {
        self.word.load(Relaxed)
    }

    #[inline]
    fn write(&self, key: u64, word: u64, tag: u16) {
        self.word.store(word, Relaxed);
        self.check.store(check_for(key, word, tag), Relaxed);
    }
}

#[inline]
fn check_for(key: u64, word: u64, tag: u16) -> u64 {
    (key ^ word ^ word >> CHECKED_BITS) & ((1 << CHECKED_BITS) - 1) | u64::from(tag) << CHECKED_BITS
}

/// One cache line.
type Bucket = [LocklessSlot; 4];

pub struct TranspositionTable {
    buckets: ZeroedSlice<Bucket>,
    /// Entries of another epoch count as empty, which makes clearing free. Never 0.
    epoch: u16,
    generation: u8,
}

impl TranspositionTable {
    pub fn new(bytes: usize) -> Result<Self, OutOfMemory> {
        let buckets = ZeroedSlice::new((bytes / size_of::<Bucket>()).max(1))?;
        Ok(Self { buckets, epoch: 1, generation: 0 })
    }

    /// Empties the table, in constant time unless the epoch wraps.
    pub fn clear(&mut self) {
        self.generation = 0;
        self.epoch = self.epoch.checked_add(1).unwrap_or_else(|| {
            // Only what was written is zeroed, so that untouched pages stay unmapped.
            let slots = self.buckets.as_flattened().iter();
            slots.filter(|slot| slot.peek() != 0).for_each(|slot| slot.write(0, 0, 0));
            1
        });
    }

    /// Starts a new generation, so that older entries are replaced first.
    pub fn begin_search(&mut self) {
        self.generation = (self.generation + 1) & Packed::GENERATION_MASK;
    }

    /// What is known of a position at `ply`, with a decisive value counted from the root.
    #[inline]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Hit> {
        let (_, packed, tag) = self.find(key)?;
        let shifted =
            |entry: Entry| Entry { value: score::shifted(entry.value, ply as i32), ..entry };
        Some(Hit { leaf: LeafData::unpack(tag), entry: packed.entry().map(shifted) })
    }

    /// Stores `leaf`, and keeps the position's entry.
    pub fn store_leaf(&self, key: u64, leaf: LeafData) {
        let (slot, packed) = match self.find(key) {
            Some((slot, packed, _)) => (slot, packed),
            None => (self.victim(key), Packed::new(None, self.epoch, self.generation)),
        };
        slot.write(key, packed.0, leaf.pack());
    }

    pub fn store(&self, key: u64, ply: usize, leaf: LeafData, mut entry: Entry) {
        entry.value = score::shifted(entry.value, -(ply as i32));
        let same = self.find(key);
        if let Some((_, packed, _)) = same
            && let Some(old) = packed.entry()
        {
            let is_deeper = packed.age(self.generation) == 0 && old.depth > entry.depth + 3 * PLY;
            if !entry.is_proof() && (old.is_proof() || is_deeper && entry.bound != Bound::Exact) {
                return;
            }
            entry.best = entry.best.or(old.best);
        }
        let slot = same.map_or_else(|| self.victim(key), |(slot, ..)| slot);
        slot.write(key, Packed::new(Some(entry), self.epoch, self.generation).0, leaf.pack());
    }

    /// Prefetches the bucket of `key`.
    #[inline]
    pub fn prefetch(&self, key: u64) {
        let _bucket = self.bucket(key);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch changes nothing that a program can see, and every x86-64 has SSE.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(_bucket.as_ptr().cast());
        }
    }

    #[inline]
    fn find(&self, key: u64) -> Option<(&LocklessSlot, Packed, u16)> {
        self.bucket(key).iter().find_map(|slot| {
            let (word, tag) = slot.read(key)?;
            (Packed(word).epoch() == self.epoch).then_some((slot, Packed(word), tag))
        })
    }

    fn victim(&self, key: u64) -> &LocklessSlot {
        let slots = self.bucket(key).iter();
        slots
            .min_by_key(|slot| self.replacement_priority(Packed(slot.peek())))
            .expect("a bucket has slots")
    }

    fn replacement_priority(&self, packed: Packed) -> Depth {
        if packed.epoch() != self.epoch {
            return Depth::MIN;
        }
        packed.depth() - 4 * PLY * Depth::from(packed.age(self.generation))
    }

    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[(((key >> 32) * self.buckets.len() as u64) >> 32) as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(value: Value) -> Entry {
        Entry { best: Cell::new(31, 31), value, bound: Bound::Lower, depth: 200 * PLY }
    }

    const LEAF: LeafData = LeafData { value: -score::MAX_EVAL, lacks_vcf: true };

    #[test]
    fn a_win_keeps_its_distance_from_the_position() {
        let tt = TranspositionTable::new(1024).unwrap();
        tt.store(7, 4, LEAF, entry(score::win_at(9)));
        assert_eq!(
            tt.probe(7, 10),
            Some(Hit { leaf: LEAF, entry: Some(entry(score::win_at(15))) })
        );
        assert_eq!(tt.probe(8, 10), None);
    }

    #[test]
    fn leaf_data_is_stored_alone_or_beside_an_entry() {
        let tt = TranspositionTable::new(1024).unwrap();
        tt.store_leaf(7, LEAF);
        assert_eq!(tt.probe(7, 0), Some(Hit { leaf: LEAF, entry: None }));
        tt.store(7, 0, LEAF, entry(-5));
        let leaf = LeafData { value: score::MAX_EVAL, lacks_vcf: false };
        tt.store_leaf(7, leaf);
        assert_eq!(tt.probe(7, 0), Some(Hit { leaf, entry: Some(entry(-5)) }));
    }

    #[test]
    fn an_entry_does_not_return_when_the_epoch_wraps() {
        let mut tt = TranspositionTable::new(1024).unwrap();
        tt.store(7, 0, LEAF, entry(-5));
        assert!(tt.probe(7, 0).is_some());
        for _ in 0..70_000 {
            tt.clear();
            assert_eq!(tt.probe(7, 0), None);
        }
    }
}
