//! mimalloc, with each block counted for the statement that made it.
//!
//! A block carries its owner's tag, because another thread often frees it: a result's rows go on a socket's thread,
//! and a file's bytes come from a reader's.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::{AtomicIsize, AtomicU16, Ordering::Relaxed};

use mimalloc::MiMalloc;

pub(super) type Tag = u16;
/// The server's own blocks, which are not counted.
pub(super) const NOBODY: Tag = 0;

/// A thread keeps this much to itself before it touches the shared counts.
const BATCH_BYTES: usize = 64 << 10;
/// A tag follows its block's last byte, except at these sizes. They are those of columns, mostly powers of two, which
/// two more bytes would move up to a size class that is a quarter larger.
const TABLED_SIZES: Range<usize> = 16 << 10..1 << 20;

/// The tags of such blocks, by address. It spans 256 GiB, and only the pages that are touched cost memory.
static TABLE: [AtomicU16; 1 << 24] = [const { AtomicU16::new(NOBODY) }; _];
static HELD: [AtomicIsize; 1 << Tag::BITS] = [const { AtomicIsize::new(0) }; _];
static TOTAL: AtomicIsize = AtomicIsize::new(0);

struct Tally {
    owner: Cell<Tag>,
    unposted: Cell<isize>,
}

thread_local! {
    // With no destructor, it neither allocates nor goes before the thread's last free.
    static TALLY: Tally = const { Tally { owner: Cell::new(NOBODY), unposted: Cell::new(0) } };
}

/// The bytes that statements have allocated and that are not freed, with the results of those that have ended.
pub fn total() -> usize {
    TOTAL.load(Relaxed).max(0) as usize
}

pub(super) fn held(tag: Tag) -> usize {
    HELD[usize::from(tag)].load(Relaxed).max(0) as usize
}

/// What the tag's last owner left, in a cache say, stays in the total.
pub(super) fn reset(tag: Tag) {
    HELD[usize::from(tag)].store(0, Relaxed);
}

/// From now on, this thread's new blocks belong to `owner`.
pub(super) fn work_for(owner: Tag) {
    TALLY.with(|tally| post(tally.owner.replace(owner), tally.unposted.take()));
}

fn post(owner: Tag, bytes: isize) {
    if bytes != 0 {
        HELD[usize::from(owner)].fetch_add(bytes, Relaxed);
        TOTAL.fetch_add(bytes, Relaxed);
    }
}

impl Tally {
    #[inline]
    fn count(&self, owner: Tag, bytes: isize) {
        if owner == NOBODY {
            return;
        }
        if owner != self.owner.get() {
            return post(owner, bytes);
        }
        self.unposted.set(self.unposted.get() + bytes);
        if self.unposted.get().unsigned_abs() > BATCH_BYTES {
            post(owner, self.unposted.take());
        }
    }
}

#[inline]
fn with_room_for_tag(size: usize) -> usize {
    if TABLED_SIZES.contains(&size) { size } else { size + size_of::<Tag>() }
}

#[inline]
fn padded(layout: Layout) -> Layout {
    // SAFETY: the alignment is a layout's, and mimalloc refuses a size near `isize::MAX` with a null.
    unsafe { Layout::from_size_align_unchecked(with_room_for_tag(layout.size()), layout.align()) }
}

#[inline]
fn table_entry(block: *mut u8) -> &'static AtomicU16 {
    &TABLE[block.addr() / TABLED_SIZES.start % TABLE.len()]
}

/// # Safety
/// `block` is null, or has `with_room_for_tag(size)` bytes.
#[inline]
unsafe fn claim(block: *mut u8, size: usize) -> *mut u8 {
    if !block.is_null() {
        TALLY.with(|tally| {
            let owner = tally.owner.get();
            if TABLED_SIZES.contains(&size) {
                table_entry(block).store(owner, Relaxed);
            } else {
                // SAFETY: at this size, the block has room for a tag after its last byte.
                unsafe { block.add(size).cast::<Tag>().write_unaligned(owner) };
            }
            tally.count(owner, size as isize);
        });
    }
    block
}

/// # Safety
/// `block` was claimed with this size, and has not been freed.
#[inline]
unsafe fn owner_of(block: *mut u8, size: usize) -> Tag {
    if TABLED_SIZES.contains(&size) {
        return table_entry(block).load(Relaxed);
    }
    // SAFETY: `claim` wrote it there.
    unsafe { block.add(size).cast::<Tag>().read_unaligned() }
}

/// The binary's global allocator. Without it every count stays zero, and only what is asked for is refused.
pub struct Allocator;

// SAFETY: each call is mimalloc's own, on a block that is padded alike from its allocation to its release.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { claim(MiMalloc.alloc(padded(layout)), layout.size()) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { claim(MiMalloc.alloc_zeroed(padded(layout)), layout.size()) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let owner = unsafe { owner_of(block, layout.size()) };
        TALLY.with(|tally| tally.count(owner, -(layout.size() as isize)));
        unsafe { MiMalloc.dealloc(block, padded(layout)) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let owner = unsafe { owner_of(block, layout.size()) };
        let moved = unsafe { MiMalloc.realloc(block, padded(layout), with_room_for_tag(size)) };
        if !moved.is_null() {
            TALLY.with(|tally| tally.count(owner, -(layout.size() as isize)));
        }
        unsafe { claim(moved, size) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_counts_for_its_maker_whoever_frees_it() {
        let (maker, other) = (Tag::MAX, Tag::MAX - 1);
        let sizes = [1, 100, TABLED_SIZES.start - 1, TABLED_SIZES.start, TABLED_SIZES.end - 1, TABLED_SIZES.end];
        let layout = |size| Layout::from_size_align(size, 64).unwrap();
        for (first, second) in sizes.into_iter().flat_map(|first| sizes.map(|second| (first, second))) {
            work_for(maker);
            // SAFETY: the block is used within its size, and freed once with its layout.
            unsafe {
                let block = Allocator.alloc(layout(first));
                block.write_bytes(7, first);
                let block = Allocator.realloc(block, layout(first), second);
                assert_eq!(*block.add(first.min(second) - 1), 7);
                block.write_bytes(9, second);
                work_for(other);
                assert_eq!(held(maker), second);
                Allocator.dealloc(block, layout(second));
            }
            work_for(NOBODY);
            assert_eq!([maker, other].map(|tag| HELD[usize::from(tag)].load(Relaxed)), [0, 0]);
        }
    }
}
