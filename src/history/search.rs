//! Lists the statements that match a filter, newest first.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use memchr::memmem::Finder;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::index::{Row, SegmentIndex, fingerprint, folded, searched_text};
use super::record::LISTED_SQL_BYTES;
use super::{History, StatementState, Summary, unreadable_index};
use crate::error::Result;
use crate::ids::{OperationId, SessionId};

#[derive(Default)]
pub struct Filter {
    /// A part of the SQL or of the error, in any letter case; or a statement's or a session's id.
    pub search: String,
    pub user: Option<String>,
    /// None means all.
    pub states: Vec<StatementState>,
    /// Only those that came before this one.
    pub before: Option<OperationId>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Page {
    pub statements: Vec<Summary>,
    /// If there are more: the value of `before` that gives them.
    #[schema(value_type = Option<String>, format = "uuid")]
    pub next: Option<OperationId>,
}

enum Hit {
    Live(Box<Summary>),
    Archived(Arc<SegmentIndex>, Row),
}

/// The newest hits so far: a page, and one more to tell whether another follows.
struct Newest {
    hits: BTreeMap<OperationId, Hit>,
    limit: usize,
}

impl Newest {
    fn would_take(&self, id: OperationId) -> bool {
        self.hits.len() <= self.limit || self.hits.first_key_value().is_some_and(|(oldest, _)| id > *oldest)
    }

    fn add(&mut self, id: OperationId, hit: Hit) {
        self.hits.entry(id).or_insert(hit);
        if self.hits.len() > self.limit + 1 {
            self.hits.pop_first();
        }
    }
}

/// A filter, made ready for a million rows.
struct Test<'a> {
    filter: &'a Filter,
    user: Option<u64>,
    text: Option<Finder<'static>>,
    /// The id that is searched for, as a statement's and as a session's fingerprint.
    id: Option<(OperationId, u64)>,
}

impl<'a> Test<'a> {
    fn new(filter: &'a Filter) -> Self {
        let text = folded(&filter.search);
        Self {
            filter,
            user: filter.user.as_ref().map(fingerprint),
            id: Uuid::try_parse(&text).ok().map(|id| (id.into(), fingerprint(SessionId::from(id)))),
            text: (!text.is_empty()).then(|| Finder::new(&text).into_owned()),
        }
    }

    fn admits(&self, id: OperationId, state: StatementState, user: u64) -> bool {
        self.filter.before.is_none_or(|before| id < before)
            && (self.filter.states.is_empty() || self.filter.states.contains(&state))
            && self.user.is_none_or(|wanted| wanted == user)
    }

    fn finds<T: AsRef<[u8]>>(&self, id: OperationId, session: u64, text: impl FnOnce() -> T) -> bool {
        self.id.is_some_and(|wanted| wanted.0 == id || wanted.1 == session)
            || self.text.as_ref().is_none_or(|finder| finder.find(text().as_ref()).is_some())
    }
}

impl History {
    pub fn search(&self, filter: &Filter, limit: usize) -> Result<Page> {
        let (test, mut newest) = (Test::new(filter), Newest { hits: BTreeMap::new(), limit });
        for statement in self.recent() {
            let (id, summary) = (statement.id(), statement.standing());
            if newest.would_take(id)
                && test.admits(id, summary.state, fingerprint(&summary.user))
                && test.finds(id, fingerprint(summary.session_id), || searched_text(statement.sql(), &summary))
            {
                newest.add(id, Hit::Live(summary.with_sql(statement.sql(), LISTED_SQL_BYTES).into()));
            }
        }
        if filter.states.is_empty() || filter.states.iter().any(|state| state.has_ended()) {
            self.search_archives(&test, &mut newest).map_err(unreadable_index)?;
        }
        let has_more = newest.hits.len() > limit;
        let summaries = newest.hits.into_values().rev().take(limit).map(|hit| match hit {
            Hit::Live(summary) => Ok(*summary),
            Hit::Archived(segment, row) => segment.summary(&row),
        });
        let statements = summaries.collect::<io::Result<Vec<_>>>().map_err(unreadable_index)?;
        Ok(Page { next: statements.last().filter(|_| has_more).map(|last| last.id), statements })
    }

    fn search_archives(&self, test: &Test<'_>, newest: &mut Newest) -> io::Result<()> {
        let (mut blocks, mut text) = (self.blocks(), Vec::new());
        blocks.retain(|(_, block)| test.filter.before.is_none_or(|before| block.oldest < before));
        blocks.sort_by_key(|(_, block)| Reverse(block.newest));
        for (segment, block) in blocks {
            if !newest.would_take(block.newest) {
                break;
            }
            let rows = segment.rows(&block)?;
            let is_admitted = |row: &Row| test.admits(row.id, row.state, row.user);
            if test.text.is_some() && rows.iter().any(is_admitted) {
                segment.text(&block, &mut text)?;
            }
            let mut end = 0;
            for row in rows {
                let start = end;
                end += row.text_length as usize;
                if is_admitted(&row)
                    && newest.would_take(row.id)
                    && test.finds(row.id, row.session, || &text[start..end])
                {
                    newest.add(row.id, Hit::Archived(Arc::clone(&segment), row));
                }
            }
        }
        Ok(())
    }
}
