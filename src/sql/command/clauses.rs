//! The parts that several commands share.

use std::collections::BTreeMap;

use super::Name;
use crate::catalog::{Column, IfExists};
use crate::error::{Result, bail};
use crate::sql::assignment::PartitionClause;
use crate::sql::resolver::plan_query;
use crate::sql::syntax::tree::{self, Body, Dotted, Form, Literal, Parsed, WithQuery};
use crate::sql::syntax::{Cursor, Token};
use crate::sql::{Context, Query, check_catalog};

/// The first words of statements that are not queries.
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

    pub(super) fn comment(&mut self) -> Result<Option<String>> {
        self.after("COMMENT", Self::string)
    }

    pub(super) fn if_not_exists(&mut self, otherwise: IfExists) -> Result<IfExists> {
        match (self.take("IF NOT EXISTS"), otherwise) {
            (true, IfExists::Replace) => Err(self.invalid("OR REPLACE and IF NOT EXISTS cannot go together.")),
            (true, _) => Ok(IfExists::Skip),
            (false, _) => Ok(otherwise),
        }
    }

    pub(super) fn column_name(&mut self) -> Result<String> {
        let name = self.identifier()?;
        if self.sees(".") { Err(self.lacking("A field of a struct in place of a column")) } else { Ok(name) }
    }

    pub(super) fn column(&mut self) -> Result<Column> {
        let (name, declared) = (self.column_name()?, self.data_type()?);
        if declared.has_inner_length {
            return Err(self.lacking("CHAR or VARCHAR inside an array, a map or a struct of a table"));
        }
        // As in Spark, the columns of files are nullable whatever is declared.
        self.take("NOT NULL");
        let comment = self.comment()?;
        self.take("NOT NULL");
        match ["DEFAULT", "GENERATED", "FIRST", "AFTER", "PRIMARY KEY"].into_iter().find(|words| self.sees(words)) {
            Some(words) => Err(self.lacking(&format!("{words} on a column"))),
            None => Ok(Column { name, data_type: declared.data_type, length: declared.length, comment }),
        }
    }

    /// Empty if none comes next.
    pub(super) fn partition_clause(&mut self) -> Result<PartitionClause> {
        if !self.sees("PARTITION (") {
            return Ok(Vec::new());
        }
        self.expect("PARTITION")?;
        self.list(|cursor| Ok((cursor.identifier()?, cursor.after("=", Self::partition_value)?)))
    }

    fn partition_value(&mut self) -> Result<Option<String>> {
        match self.expression()?.form {
            Form::Literal(Literal::Null) => Ok(None),
            Form::Literal(Literal::Text(text) | Literal::Typed(_, text)) => Ok(Some(text)),
            Form::Literal(other) => Ok(Some(other.to_string())),
            _ => Err(self.invalid("A partition's value must be a literal.")),
        }
    }

    pub(super) fn property_key(&mut self) -> Result<String> {
        self.take_string().map_or_else(|| self.dotted().map(|key| Dotted(&key).to_string()), Ok)
    }

    /// `(key = 'value', 'other.key' 1)`
    pub(super) fn properties(&mut self) -> Result<BTreeMap<String, String>> {
        let pairs = self.list(|cursor| {
            if let Some(pair) = cursor.take_string_pair() {
                return Ok(pair);
            }
            let key = cursor.property_key()?;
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

    /// The rest of the statement, as a query that follows `with`.
    pub(super) fn query_under(&mut self, with: Vec<WithQuery>) -> Result<Parsed> {
        if self.sees_one_of(0, UNSUPPORTED_VERBS) {
            // These mean nothing without their next word.
            self.take_one_of(&["ANALYZE", "COMMENT ON", "EXECUTE", "LOAD"]);
            return Err(self.unsupported());
        }
        let Parsed { mut query, sources } = self.whole_query()?;
        if !with.is_empty() {
            query = tree::Query { with, ..Body::Nested(query.into()).into() };
        }
        Ok(Parsed { query, sources })
    }

    pub(super) async fn planned_query(&mut self, context: &Context<'_>) -> Result<Query> {
        plan_query(&self.query_under(Vec::new())?, context).await
    }
}
