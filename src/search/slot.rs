//! Lockless hashing, after Hyatt and Mann.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Only the low bits of a key are checked, which leaves room for a tag. The high ones choose the bucket.
const CHECKED_BITS: u32 = 48;

/// A data word, and the key XOR that word: a slot torn by two writers matches neither key.
#[derive(Default)]
#[repr(C)]
pub struct LocklessSlot {
    check: AtomicU64,
    word: AtomicU64,
}

// SAFETY: it holds only atomic integers, for which zero is valid.
unsafe impl bytemuck::Zeroable for LocklessSlot {}

impl LocklessSlot {
    /// The word and the tag that were written for `key`.
    #[inline]
    pub fn read(&self, key: u64) -> Option<(u64, u16)> {
        let (word, check) = (self.peek(), self.check.load(Relaxed));
        let tag = (check >> CHECKED_BITS) as u16;
        (check == check_for(key, word, tag)).then_some((word, tag))
    }

    /// The word, whatever its key.
    #[inline]
    pub fn peek(&self) -> u64 {
        self.word.load(Relaxed)
    }

    #[inline]
    pub fn write(&self, key: u64, word: u64, tag: u16) {
        self.word.store(word, Relaxed);
        self.check.store(check_for(key, word, tag), Relaxed);
    }
}

#[inline]
fn check_for(key: u64, word: u64, tag: u16) -> u64 {
    (key ^ word ^ word >> CHECKED_BITS) & ((1 << CHECKED_BITS) - 1) | u64::from(tag) << CHECKED_BITS
}
