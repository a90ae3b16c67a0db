//! How large a statement may be.
//!
//! A stack overflow ends the process, and planning takes memory that no pool counts, so a statement that would
//! exhaust either is refused first. Each limit is well above what people and tools write.

use std::cell::Cell;

use crate::error::{Error, ErrorKind, Result};
use crate::memory;

pub struct Limit {
    pub most: usize,
    what: &'static str,
}

pub const TOKENS: Limit = Limit { most: 4_000_000, what: "tokens" };
pub const DEPTH: Limit = Limit { most: 1_000, what: "levels of nested expressions, subqueries and views" };
/// DataFusion's planning time grows faster than these two depths do.
pub const CALL_DEPTH: Limit = Limit { most: 300, what: "levels of nested function calls" };
pub const SUBQUERY_DEPTH: Limit = Limit { most: 8, what: "levels of subqueries inside expressions" };
pub const CHAIN: Limit = Limit { most: 200_000, what: "terms in one chain of AND, OR, || or set operators" };
pub const OPERATORS: Limit = Limit { most: 10_000, what: "operators that each take the result of the one before" };
pub const PLAN_DEPTH: Limit = Limit { most: 5_000, what: "steps of a plan that each read the one before" };
pub const COLUMNS: Limit = Limit { most: 20_000, what: "columns in one select list" };
pub const TYPE_DEPTH: Limit = Limit { most: 100, what: "levels in one nested type" };
pub const TYPE_PARTS: Limit = Limit { most: 10_000, what: "fields in one computed type" };
pub const RELATIONS: Limit =
    Limit { most: 20_000, what: "query blocks, counting a view or a WITH query each time it is used" };
pub const JOINS: Limit = Limit { most: 500, what: "joins, counting a view or a WITH query each time it is used" };
pub const EXPRESSIONS: Limit =
    Limit { most: 2_000_000, what: "expressions and columns, counting a view or a WITH query each time it is used" };
pub const REPEATED_TERMS: Limit = Limit { most: 50_000, what: "terms in an expression that is evaluated twice" };
pub const COPIES: Limit = Limit { most: 5_000_000, what: "terms in all the expressions that are evaluated twice" };
pub const PATTERN_STEPS: Limit =
    Limit { most: 10_000_000, what: "steps of backtracking in one search for a regular expression" };
pub const CHARACTER_PAIRS: Limit = Limit { most: 1 << 30, what: "pairs of characters to compare in two texts" };
pub const GROUPING_SETS: Limit = Limit { most: 4_096, what: "grouping sets" };

/// A limit on a value's size, which must also fit in the statement's memory.
pub struct SizeLimit {
    pub limit: Limit,
    bytes_each: usize,
}

pub const ELEMENTS: SizeLimit = SizeLimit {
    limit: Limit { most: 100_000_000, what: "array elements from one function call on one batch of rows" },
    bytes_each: 16,
};
pub const JSON_FIELDS: SizeLimit = SizeLimit {
    limit: Limit { most: 50_000_000, what: "fields in the arrays and maps that from_json makes of one batch of rows" },
    bytes_each: 16,
};
pub const VALUE_BYTES: SizeLimit = SizeLimit {
    limit: Limit { most: 256 << 20, what: "bytes of text from one function call on one batch of rows" },
    bytes_each: 1,
};

impl SizeLimit {
    #[inline]
    pub fn check(&self, count: usize) -> Result<()> {
        memory::expect(count.saturating_mul(self.bytes_each))?;
        self.limit.check(count)
    }
}

impl Limit {
    pub fn check(&self, count: usize) -> Result<()> {
        if count > self.most { Err(self.exceeded()) } else { Ok(()) }
    }

    pub fn exceeded(&self) -> Error {
        ErrorKind::LimitExceeded.error(format!("The statement has more than {} {}.", self.most, self.what))
    }
}

thread_local! {
    /// Copies are made all over `typed`, which has no state. The resolver never yields, so its thread can keep count.
    static COPIED_TERMS: Cell<usize> = const { Cell::new(0) };
}

/// Gives `resolve` an allowance of [`COPIES`].
pub fn counting_copies<T>(resolve: impl FnOnce() -> T) -> T {
    COPIED_TERMS.set(0);
    let resolved = resolve();
    COPIED_TERMS.set(0);
    resolved
}

pub fn count_copy(terms: usize) -> Result<()> {
    COPIED_TERMS.set(COPIED_TERMS.get() + terms);
    COPIES.check(COPIED_TERMS.get())
}
