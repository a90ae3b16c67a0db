//! The parts that several commands share.

use std::collections::BTreeMap;

use super::Name;
use crate::error::{Result, bail};
use crate::sql::resolver::plan_query;
use crate::sql::syntax::tree::Dotted;
use crate::sql::syntax::{Cursor, Token};
use crate::sql::{Context, Query, check_catalog};

/// The first words of Spark's other statements.
const UNSUPPORTED_VERBS: &[&str] = &[
    "ADD", "ALTER", "ANALYZE", "BEGIN", "CACHE", "CALL", "CLEAR", "COMMENT", "COMMIT", "COPY", "CREATE", "DECLARE",
    "DELETE", "DROP", "EXECUTE", "GRANT", "INSERT", "LIST", "LOAD", "MERGE", "MSCK", "REFRESH", "REPAIR", "REPLACE",
    "REVOKE", "ROLLBACK", "TRUNCATE", "UNCACHE", "UPDATE",
];

impl Cursor<'_> {
    /// Takes one of the words only if it is not itself the name that must follow it.
    pub(super) fn take_before_name(&mut self, choices: &[&'static str]) -> bool {
        self.sees_name(1) && self.take_one_of(choices).is_some()
    }

    pub(super) fn identifier(&mut self) -> Result<String> {
        Ok(self.name()?.text)
    }

    /// Up to `most` parts, after the catalog's name if that comes first.
    fn qualified(&mut self, most: usize) -> Result<Vec<String>> {
        let mut parts = self.dotted()?;
        if parts.len() > most + 1 {
            bail!(Syntax, "The name {} has too many parts.", Dotted(&parts));
        }
        if parts.len() > most {
            check_catalog(&parts.remove(0).text)?;
        }
        Ok(parts.into_iter().map(|part| part.text).collect())
    }

    pub(super) fn database_name(&mut self) -> Result<String> {
        Ok(self.qualified(1)?.remove(0))
    }

    pub(super) fn table_name(&mut self) -> Result<Name> {
        let mut parts = self.qualified(2)?;
        let name = parts.pop().expect("a name has a part");
        Ok(Name { database: parts.pop(), name })
    }

    /// `(key = 'value', 'other.key' 1)`
    pub(super) fn properties(&mut self) -> Result<BTreeMap<String, String>> {
        let pairs = self.list(|cursor| {
            let key = cursor.take_string().map_or_else(|| cursor.dotted().map(|key| Dotted(&key).to_string()), Ok)?;
            cursor.take("=");
            let value = cursor.take_as(|token| match token {
                Token::Text(value) => Some(value.clone()),
                Token::Number(value) => Some((*value).to_owned()),
                Token::Word(word) => Some(word.to_lowercase()).filter(|word| word == "true" || word == "false"),
                _ => None,
            });
            Ok((key, value.ok_or_else(|| cursor.expected("a value"))?))
        })?;
        Ok(pairs.into_iter().collect())
    }

    /// The rest of the statement, as a query.
    pub(super) async fn planned_query(&mut self, context: &Context<'_>) -> Result<Query> {
        if self.sees_one_of(0, UNSUPPORTED_VERBS) {
            return Err(self.unsupported());
        }
        plan_query(self.whole_query()?, context).await
    }
}
