//! Which rows, or which values of a page, are wanted.

use std::borrow::Cow;
use std::ops::Range;

/// Never empty. Rows rise, a page's values may also repeat, and the entries of a dictionary come in any order.
#[derive(Clone, Debug)]
pub(super) enum Picks<'a> {
    Span(Range<u32>),
    Listed(Cow<'a, [u32]>),
}

impl Picks<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Span(span) => span.len(),
            Self::Listed(list) => list.len(),
        }
    }

    /// From the first to the last.
    pub fn span(&self) -> Range<u32> {
        match self {
            Self::Span(span) => span.clone(),
            Self::Listed(list) => list[0]..list[list.len() - 1] + 1,
        }
    }

    #[inline]
    pub fn map<T>(&self, mut convert: impl FnMut(u32) -> T) -> Vec<T> {
        match self {
            Self::Span(span) => span.clone().map(convert).collect(),
            Self::Listed(list) => list.iter().map(|&at| convert(at)).collect(),
        }
    }

    #[inline]
    pub fn take<V: Copy, T>(&self, values: &[V], convert: impl Fn(V) -> T) -> Vec<T> {
        match self {
            Self::Span(span) => values[span.start as usize..span.end as usize].iter().map(|&it| convert(it)).collect(),
            Self::Listed(list) => list.iter().map(|&at| convert(values[at as usize])).collect(),
        }
    }

    /// The first that is not before `row`.
    pub fn first_from(&self, row: u32) -> Option<u32> {
        match self {
            Self::Span(span) => (row < span.end).then(|| row.max(span.start)),
            Self::Listed(list) => list.get(list.partition_point(|&at| at < row)).copied(),
        }
    }

    /// Those within `page`, counted from its start.
    pub fn within(&self, page: Range<u32>) -> Picks<'static> {
        match self {
            Self::Span(span) => {
                Picks::Span(span.start.max(page.start) - page.start..span.end.min(page.end) - page.start)
            }
            Self::Listed(list) => {
                let [from, to] = [page.start, page.end].map(|bound| list.partition_point(|&at| at < bound));
                Picks::Listed(list[from..to].iter().map(|at| at - page.start).collect())
            }
        }
    }

    /// Those whose verdict is true, if any.
    #[inline]
    pub fn kept(&self, verdicts: impl Iterator<Item = bool>) -> Option<Picks<'static>> {
        let (mut rows, mut count) = (vec![0; self.len()], 0);
        // Without a branch, since verdicts cannot be predicted.
        let keep = |(row, is_kept): (u32, bool)| {
            rows[count] = row;
            count += usize::from(is_kept);
        };
        match self {
            Self::Span(span) => span.clone().zip(verdicts).for_each(keep),
            Self::Listed(list) => list.iter().copied().zip(verdicts).for_each(keep),
        }
        rows.truncate(count);
        Picks::of(rows)
    }

    pub fn of(rows: Vec<u32>) -> Option<Picks<'static>> {
        let span = *rows.first()?..rows.last()? + 1;
        Some(if span.len() == rows.len() { Picks::Span(span) } else { Picks::Listed(rows.into()) })
    }
}
