//! Lockless hashing, after Hyatt and Mann.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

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
    #[inline]
    pub fn read(&self, key: u64) -> Option<u64> {
        let word = self.peek();
        (self.check.load(Relaxed) ^ word == key).then_some(word)
    }

    /// The word, whatever its key.
    #[inline]
    pub fn peek(&self) -> u64 {
        self.word.load(Relaxed)
    }

    #[inline]
    pub fn write(&self, key: u64, word: u64) {
        self.word.store(word, Relaxed);
        self.check.store(key ^ word, Relaxed);
    }
}
