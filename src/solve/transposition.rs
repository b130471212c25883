//! The solver's Zobrist keys and its lock-free transposition table. The table starts small and
//! grows in place, so a large `hash` does not slow down an easy question.
//!
//! Checkpoints store keys and entries, so any change to how either is computed needs a new version
//! of that format.

use std::iter;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::platform::memory::{OutOfMemory, ensure_room};

/// 128 bits, because a collision would make a proof false, and long runs see billions of positions.
pub type Key = u128;

/// The independent streams of random numbers that keys are made from. Each variant's position is
/// its seed, so do not reorder them.
#[derive(Clone, Copy)]
pub enum KeyStream {
    Stones,
    Questions,
    Edges,
    NullMove,
    Hints,
}

impl KeyStream {
    pub fn key(self, index: usize) -> Key {
        self.keys().nth(index).expect("the stream is infinite")
    }

    pub fn keys(self) -> impl Iterator<Item = Key> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self as u64);
        iter::repeat_with(move || Key::from(random.next_u64()) << 64 | Key::from(random.next_u64()))
    }
}

/// Folds a key to 64 bits. These are uniform even if the key is the minimum of several, whose high
/// bits are biased.
pub fn fold_key(key: Key) -> u64 {
    (key >> 64) as u64 ^ key as u64
}

const SLOTS: usize = 5;
const WORK_BITS: u32 = 6;

/// Data whose meaning is up to each search, above [`WORK_BITS`] bits for the logarithm of the
/// subtree's size. Never zero, which marks an empty slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry(pub u64);

impl Entry {
    pub const DATA_BITS: u32 = u64::BITS - WORK_BITS;

    pub fn new(data: u64, nodes: u64) -> Self {
        Self(data << WORK_BITS | u64::from((nodes | 1).ilog2().min(62) + 1))
    }

    pub fn data(self) -> u64 {
        self.0 >> WORK_BITS
    }

    /// The size of the subtree, to within a factor of two.
    pub fn nodes(self) -> u64 {
        1 << (self.0 % (1 << WORK_BITS)) >> 1
    }
}

/// What storing an entry did to its slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stored {
    Updated,
    Added,
    Evicted,
}

/// Lockless hashing: the entry, and each half of the key XORed with the entry. If two writes
/// interleave, the slot matches neither key.
#[derive(Default)]
struct Slot([AtomicU64; 3]);

impl Slot {
    fn read(&self) -> (Key, Entry) {
        let [entry, high, low] = self.0.each_ref().map(|word| word.load(Relaxed));
        (Key::from(high ^ entry) << 64 | Key::from(low ^ entry), Entry(entry))
    }

    fn write(&self, key: Key, Entry(entry): Entry) {
        let words = [entry, (key >> 64) as u64 ^ entry, key as u64 ^ entry];
        self.0.iter().zip(words).for_each(|(word, value)| word.store(value, Relaxed));
    }
}

#[derive(Default)]
#[repr(align(128))]
struct Bucket([Slot; SLOTS]);

impl Bucket {
    fn entries(&self) -> impl Iterator<Item = (Key, Entry)> {
        self.0.iter().map(Slot::read).filter(|(_, entry)| entry.0 != 0)
    }
}

pub struct TranspositionTable {
    buckets: Vec<Bucket>,
    max_buckets: usize,
}

impl TranspositionTable {
    pub fn new(max_bytes: usize) -> Result<Self, OutOfMemory> {
        let max_buckets = (max_bytes / size_of::<Bucket>()).max(1);
        let mut buckets = Vec::new();
        ensure_room(max_bytes)?;
        buckets.reserve_exact(max_buckets);
        buckets.push(Bucket::default());
        Ok(Self { buckets, max_buckets })
    }

    /// How many entries it holds when fully grown.
    pub fn capacity(&self) -> u64 {
        (self.max_buckets * SLOTS) as u64
    }

    /// Grows to hold `entries`, up to its capacity.
    pub fn reserve(&mut self, entries: u64) {
        let (old, wanted) = (self.buckets.len(), entries.min(self.capacity()) as usize / SLOTS);
        if wanted <= old {
            return;
        }
        self.buckets.resize_with(wanted.max(2 * old).min(self.max_buckets), Bucket::default);
        // Entries only move to higher buckets, so going downwards never moves one twice.
        for index in (0..old).rev() {
            let moved: ArrayVec<_, SLOTS> = self.buckets[index].entries().collect();
            self.buckets[index] = Bucket::default();
            for (key, entry) in moved {
                self.put(key, entry);
            }
        }
    }

    pub fn get(&self, key: Key) -> Option<Entry> {
        self.bucket(key).entries().find(|&(found, _)| found == key).map(|(_, entry)| entry)
    }

    /// Overwrites the entry with the same key, or else the bucket's entry with the smallest
    /// subtree.
    pub fn put(&self, key: Key, entry: Entry) -> Stored {
        let slots = self.bucket(key).0.iter().map(|slot| (slot, slot.read()));
        let (slot, (old_key, old)) = slots
            .min_by_key(|&(_, (old_key, old))| (old_key != key, old.nodes()))
            .expect("a bucket has slots");
        slot.write(key, entry);
        match old {
            Entry(0) => Stored::Added,
            _ if old_key == key => Stored::Updated,
            _ => Stored::Evicted,
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (Key, Entry)> {
        self.buckets.iter().flat_map(Bucket::entries)
    }

    fn bucket(&self, key: Key) -> &Bucket {
        &self.buckets[((u128::from(fold_key(key)) * self.buckets.len() as u128) >> 64) as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growing_keeps_the_entries() {
        let mut tt = TranspositionTable::new(3 << 20).unwrap();
        tt.reserve(4000);
        let entries = || KeyStream::Edges.keys().zip((0..300).map(|data| Entry::new(data, 9)));
        entries().for_each(|(key, entry)| assert_eq!(tt.put(key, entry), Stored::Added));
        for room in [9000, 30_000, u64::MAX] {
            tt.reserve(room);
            assert!(entries().all(|(key, entry)| tt.get(key) == Some(entry)));
            assert_eq!(tt.entries().count(), 300);
        }
    }

    #[test]
    fn a_full_bucket_evicts_the_smallest_subtree() {
        let tt = TranspositionTable::new(0).unwrap();
        for (key, nodes) in [(1, 900), (2, 70), (3, 2), (4, 1 << 40), (5, 16)] {
            tt.put(key, Entry::new(0, nodes));
        }
        assert_eq!(tt.put(6, Entry::new(0, 1)), Stored::Evicted);
        assert_eq!((tt.get(3), tt.get(2).map(Entry::nodes)), (None, Some(64)));
    }
}
