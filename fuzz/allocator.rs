//! libFuzzer's `-malloc_limit_mb` needs a sanitizer, and `-rss_limit_mb` misses memory that is never touched.

use std::alloc::{GlobalAlloc, Layout, System};

/// The most that `sql::limits` lets one function make is 100 million elements of 16 bytes.
const MOST_BYTES: usize = 2 << 30;

#[global_allocator]
static ALLOCATOR: Bounded = Bounded;

/// Fails a larger allocation, which aborts the process.
struct Bounded;

// SAFETY: each call either goes to the system's allocator as it is, or reports a failure.
unsafe impl GlobalAlloc for Bounded {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > MOST_BYTES { std::ptr::null_mut() } else { unsafe { System.alloc(layout) } }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if size > MOST_BYTES { std::ptr::null_mut() } else { unsafe { System.realloc(pointer, layout, size) } }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}
