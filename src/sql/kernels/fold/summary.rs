//! Approximate percentiles, from the summary of Greenwald and Khanna.
//!
//! Values are inserted and the summary is thinned at the moments when Spark does so, which gives its
//! answers for an input that both read in one piece.

use datafusion::arrow::array::{ArrayRef, AsArray};
use datafusion::arrow::datatypes::{DataType, Float64Type};

use super::percentile::Wanted;
use super::{Fold, Saved, save_doubles, save_integer};
use crate::error::Result;
use crate::sql::kernels::arithmetic::one_nan;

const MOST_PENDING: usize = 50_000;
const MOST_ENTRIES: usize = 10_000;

#[derive(Clone, Debug)]
pub struct ApproximatePercentile {
    pub wanted: Wanted,
    /// How far off a result's rank may be, as a share of the count.
    pub error: f64,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    value: f64,
    /// Its lowest possible rank, less that of the entry before.
    step: i64,
    /// How much higher its rank may be.
    doubt: i64,
}

#[derive(Debug, Default)]
pub struct Summary {
    /// In ascending order. They stand for `count` values.
    entries: Vec<Entry>,
    count: i64,
    pending: Vec<f64>,
}

impl ApproximatePercentile {
    /// The most that an entry's step and doubt may add up to.
    fn slack(&self, count: i64) -> f64 {
        2.0 * self.error * count as f64
    }

    fn insert_pending(&self, summary: &mut Summary) {
        summary.pending.sort_unstable_by(f64::total_cmp);
        let total = summary.count + summary.pending.len() as i64;
        let mut old = std::mem::take(&mut summary.entries).into_iter().peekable();
        summary.entries.reserve(old.len() + summary.pending.len());
        for value in summary.pending.drain(..) {
            summary.entries.extend(std::iter::from_fn(|| old.next_if(|entry| entry.value <= value)));
            summary.count += 1;
            let is_extreme = summary.entries.is_empty() || old.len() == 0 && summary.count == total;
            summary.entries.push(Entry {
                value,
                step: 1,
                doubt: if is_extreme { 0 } else { self.slack(summary.count) as i64 },
            });
        }
        summary.entries.extend(old);
    }

    /// From the top down, drops each entry that the next can stand for. The two extremes stay.
    fn thin(&self, summary: &mut Summary) {
        let (slack, entries) = (self.slack(summary.count), &mut summary.entries);
        let Some(mut kept) = entries.len().checked_sub(1).filter(|&last| last > 0) else { return };
        for at in (1..kept).rev() {
            if ((entries[at].step + entries[kept].step + entries[kept].doubt) as f64) < slack {
                entries[kept].step += entries[at].step;
            } else {
                kept -= 1;
                entries[kept] = entries[at];
            }
        }
        entries.drain(1..kept);
    }

    fn settle(&self, summary: &mut Summary) {
        if !summary.pending.is_empty() {
            self.insert_pending(summary);
            self.thin(summary);
        }
    }

    fn find(&self, Summary { entries, count, .. }: &Summary, out: &mut Vec<f64>) {
        let (Some(&Entry { value: first, .. }), Some(&Entry { value: last, .. })) = (entries.first(), entries.last())
        else {
            return;
        };
        let tolerance = entries.iter().map(|entry| entry.step + entry.doubt).max().unwrap_or(0) / 2;
        out.extend(self.wanted.fractions.iter().map(|&fraction| {
            let (rank, mut lowest) = ((fraction * *count as f64).ceil() as i64, 0);
            let is_close = |entry: &&Entry| {
                lowest += entry.step;
                (lowest + entry.doubt - tolerance..=lowest + tolerance).contains(&rank)
            };
            match fraction {
                _ if fraction <= self.error => first,
                _ if fraction >= 1.0 - self.error => last,
                _ => entries.iter().find(is_close).map_or(last, |entry| entry.value),
            }
        }));
    }
}

impl Fold for ApproximatePercentile {
    type State = Summary;

    fn output(&self) -> DataType {
        self.wanted.shaped(&self.wanted.data_type)
    }

    fn adder(&self, arguments: &[ArrayRef]) -> Result<impl Fn(&mut Summary, usize)> {
        let values = arguments[0].as_primitive::<Float64Type>();
        Ok(|summary: &mut Summary, row| {
            summary.pending.push(one_nan(values.value(row)));
            if summary.pending.len() >= MOST_PENDING {
                self.insert_pending(summary);
                if summary.entries.len() >= MOST_ENTRIES {
                    self.thin(summary);
                }
            }
        })
    }

    fn save(&self, summary: &mut Summary, out: &mut Vec<u8>) {
        self.settle(summary);
        for entry in &summary.entries {
            save_doubles(out, &[entry.value]);
            save_integer(out, entry.step);
            save_integer(out, entry.doubt);
        }
    }

    fn merge(&self, summary: &mut Summary, mut saved: Saved) {
        let read = || {
            (!saved.is_empty()).then(|| Entry { value: saved.double(), step: saved.integer(), doubt: saved.integer() })
        };
        let others = Vec::from_iter(std::iter::from_fn(read));
        let other_count: i64 = others.iter().map(|entry| entry.step).sum();
        // A summary that is still exact is taken as plain values, so that many small merges stay cheap.
        if summary.count > 0 && self.slack(other_count) < 1.0 {
            summary.pending.extend(others.iter().map(|entry| entry.value));
            if summary.pending.len() >= MOST_PENDING {
                self.settle(summary);
            }
            return;
        }
        self.settle(summary);
        let (sides, mut taken) = ([std::mem::take(&mut summary.entries), others], [0, 0]);
        let doubts = [self.slack(other_count) as i64, self.slack(summary.count) as i64];
        while let (Some(own), Some(other)) = (sides[0].get(taken[0]), sides[1].get(taken[1])) {
            let side = usize::from(own.value.total_cmp(&other.value).is_ge());
            // An entry that falls among the other side's may be off by as much as those may.
            let more = if taken[1 - side] > 0 { doubts[side] } else { 0 };
            let entry = *[own, other][side];
            summary.entries.push(Entry { doubt: entry.doubt + more, ..entry });
            taken[side] += 1;
        }
        summary.entries.extend(sides[0][taken[0]..].iter().chain(&sides[1][taken[1]..]));
        summary.count += other_count;
        self.thin(summary);
    }

    fn finish(&self, summaries: &mut [Summary]) -> Result<ArrayRef> {
        self.wanted.results(summaries, |summary, out| {
            self.settle(summary);
            self.find(summary, out);
            Ok(())
        })
    }

    fn heap_bytes(summary: &Summary) -> usize {
        summary.entries.capacity() * size_of::<Entry>() + summary.pending.capacity() * size_of::<f64>()
    }
}
