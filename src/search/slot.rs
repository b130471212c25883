//! A word under a key, which threads share without a lock.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The word, and the key xor the word: a slot that two threads wrote at once matches neither key.
#[derive(Default)]
#[repr(C)]
pub struct Slot {
    check: AtomicU64,
    word: AtomicU64,
}

impl Slot {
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
