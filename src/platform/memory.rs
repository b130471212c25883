//! Large allocations that return an error instead of aborting, and leave room for small ones.

use std::marker::PhantomData;
use std::ops::Deref;

use bytemuck::Zeroable;

/// The memory that must stay free after a large allocation, because a failed small allocation ends
/// the process.
const HEADROOM: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot allocate {} MB of memory", bytes.div_ceil(1 << 20))]
pub struct OutOfMemory {
    pub bytes: usize,
}

/// Checks that `bytes` could be allocated now, with headroom to spare.
pub fn ensure_room(bytes: usize) -> Result<(), OutOfMemory> {
    Pages::new(bytes.saturating_add(HEADROOM)).map(drop).ok_or(OutOfMemory { bytes })
}

/// The memory of a hash table: zeroed, and not touched until it is used.
pub struct ZeroedSlice<T> {
    pages: Pages,
    len: usize,
    items: PhantomData<T>,
}

impl<T: Zeroable> ZeroedSlice<T> {
    pub fn new(len: usize) -> Result<Self, OutOfMemory> {
        const { assert!(align_of::<T>() <= 64) };
        let bytes = len.saturating_mul(size_of::<T>());
        ensure_room(bytes)?;
        let pages = Pages::new(bytes).ok_or(OutOfMemory { bytes })?;
        pages.prefer_huge();
        Ok(Self { pages, len, items: PhantomData })
    }
}

impl<T> Deref for ZeroedSlice<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the pages are writable, aligned to 64 bytes, long enough for `len` items, and
        // live as long as `self`. They started as zeros, which are a valid `T`, and are reached in
        // no other way.
        unsafe { std::slice::from_raw_parts(self.pages.as_ptr().cast(), self.len) }
    }
}

#[cfg(not(target_family = "wasm"))]
struct Pages(memmap2::MmapRaw);

#[cfg(not(target_family = "wasm"))]
impl Pages {
    fn new(bytes: usize) -> Option<Self> {
        memmap2::MmapMut::map_anon(bytes).ok().map(|map| Self(map.into()))
    }

    /// Huge pages avoid a TLB miss on most probes. They are only an optimisation, so errors are
    /// ignored.
    fn prefer_huge(&self) {
        #[cfg(target_os = "linux")]
        let _ = self.0.advise(memmap2::Advice::HugePage);
    }

    fn as_ptr(&self) -> *const u8 {
        self.0.as_mut_ptr()
    }
}

#[cfg(target_family = "wasm")]
struct Pages(Vec<CacheLine>);

/// Atomic, so that a shared reference may write to it.
#[cfg(target_family = "wasm")]
#[derive(Default)]
#[repr(C, align(64))]
struct CacheLine([std::sync::atomic::AtomicU64; 8]);

#[cfg(target_family = "wasm")]
impl Pages {
    fn new(bytes: usize) -> Option<Self> {
        let (mut lines, len) = (Vec::new(), bytes.div_ceil(size_of::<CacheLine>()));
        lines.try_reserve_exact(len).ok()?;
        lines.resize_with(len, CacheLine::default);
        Some(Self(lines))
    }

    fn prefer_huge(&self) {}

    fn as_ptr(&self) -> *const u8 {
        self.0.as_ptr().cast()
    }
}
