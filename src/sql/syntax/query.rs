//! The grammar of a query, outside its FROM clause and its expressions.

use super::Cursor;
use super::tree::{
    Alias, Body, Expr, GroupBy, Order, Parsed, Query, Select, SetOperator, SetStep, Sets, SortKey, Table, WithQuery,
};
use crate::error::Result;
use crate::sql::limits;
use crate::values::types::same_name;

/// Spark's limit on a recursive query, unless it sets its own.
const MOST_ROUNDS: usize = 100;

const SET_OPERATORS: &[&str] = &["UNION", "EXCEPT", "MINUS", "INTERSECT"];
const RESULT_CLAUSES: &[&str] = &["ORDER BY", "SORT BY", "CLUSTER BY", "DISTRIBUTE BY", "LIMIT", "OFFSET", "|>"];
const OTHER_CLAUSES: &[&str] =
    &["SELECT", "FROM", "LATERAL VIEW", "WHERE", "GROUP BY", "HAVING", "WINDOW", "QUALIFY", "FOR", "INSERT"];

impl Cursor<'_> {
    /// The rest of the statement, as one query.
    pub fn whole_query(&mut self) -> Result<Parsed> {
        let query = self.query()?;
        self.expect_end().map(|()| Parsed { query, sources: std::mem::take(&mut self.sources) })
    }

    /// Whether a query starts `ahead` and fills the parentheses that it is in.
    pub fn sees_query(&self, mut ahead: usize) -> bool {
        while self.sees_at(ahead, "(") {
            let after = self.after_parentheses(ahead);
            if ![&[")"], SET_OPERATORS, RESULT_CLAUSES].iter().any(|it| self.sees_one_of(after, it)) {
                return false;
            }
            ahead += 1;
        }
        self.sees_one_of(ahead, &["SELECT", "WITH", "FROM", "VALUES", "TABLE"])
            && !self.sees_one_of(ahead + 1, &[")", ",", ".", "[", "=", "IS", "AS"])
    }

    /// Whether the next word is a name given to what came before it.
    pub(super) fn sees_alias(&self) -> bool {
        let starts_clause = || [SET_OPERATORS, RESULT_CLAUSES, OTHER_CLAUSES].iter().any(|it| self.sees_one_of(0, it));
        self.sees_name(0)
            && (self.peek(1).is_none() || self.sees_one_of(1, &[",", ")", "FROM"]) || !starts_clause())
            && !self.sees_one_of(0, &["UNION FROM", "EXCEPT FROM", "INTERSECT FROM"])
    }

    pub(super) fn query(&mut self) -> Result<Query> {
        self.nested(|cursor| {
            let with = cursor.leading_with()?;
            let mut query = Query::from(cursor.set_operations()?);
            cursor.result_clauses(&mut query)?;
            while cursor.take("|>") {
                query = cursor.pipe_step(query)?;
                cursor.deepen()?;
            }
            Ok(Query { with, ..query })
        })
    }

    /// The queries of the WITH clause that comes next, if one does.
    pub fn leading_with(&mut self) -> Result<Vec<WithQuery>> {
        Ok(self.after("WITH", Self::with_clause)?.unwrap_or_default())
    }

    fn with_clause(&mut self) -> Result<Vec<WithQuery>> {
        let may_recurse = !self.sees_one_of(1, &["AS", "("]) && self.take("RECURSIVE");
        self.separated(|cursor| {
            let name = cursor.name()?;
            let columns = if cursor.sees_query(1) { Vec::new() } else { cursor.optional_list(Self::name)? };
            let rounds = cursor.after("MAX RECURSION LEVEL", Self::number)?.unwrap_or(MOST_ROUNDS);
            cursor.take("AS");
            let earlier = cursor.sources.len();
            let query = cursor.enclosed(Self::query)?;
            let mut read = cursor.sources[earlier..].iter();
            let is_recursive = may_recurse && read.any(|it| it.len() == 1 && same_name(&it[0].text, &name.text));
            Ok(WithQuery { alias: Alias { name, columns }, query, rounds: is_recursive.then_some(rounds) })
        })
    }

    fn set_operations(&mut self) -> Result<Body> {
        let intersections = |cursor: &mut Self| {
            let first = cursor.operand()?;
            cursor.set_steps(first, &["INTERSECT"], Self::operand)
        };
        let first = intersections(self)?;
        self.set_steps(first, &["UNION", "EXCEPT", "MINUS"], intersections)
    }

    pub(super) fn set_steps(
        &mut self,
        first: Body,
        words: &[&'static str],
        operand: fn(&mut Self) -> Result<Body>,
    ) -> Result<Body> {
        let mut steps = Vec::new();
        while let (place, Some(word)) = (self.place(), self.take_one_of(words)) {
            let operator = match word {
                "UNION" => SetOperator::Union,
                "INTERSECT" => SetOperator::Intersect,
                _ => SetOperator::Except,
            };
            let is_distinct = self.take_one_of(&["ALL", "DISTINCT"]) != Some("ALL");
            steps.push(SetStep { operator, is_distinct, operand: operand(self)?, place });
            limits::CHAIN.check(steps.len())?;
        }
        Ok(if steps.is_empty() { first } else { Body::SetOperations(first.into(), steps) })
    }

    pub(super) fn operand(&mut self) -> Result<Body> {
        let table = if self.sees("SELECT") {
            return Ok(Body::Select(self.select(None)?.into()));
        } else if self.sees("(") {
            return Ok(Body::Nested(self.enclosed(Self::query)?.into()));
        } else if self.take("TABLE") {
            self.named_table()?
        } else if self.sees("VALUES") {
            self.table()?
        } else if self.take("FROM") {
            match self.from()? {
                from if self.sees("SELECT") => return Ok(Body::Select(self.select(Some(from))?.into())),
                from => from,
            }
        } else {
            return Err(self.expected("a query"));
        };
        Ok(Body::Table(table.into()))
    }

    /// Up to the end of the select list.
    pub(super) fn select_list(&mut self) -> Result<Select> {
        self.expect("SELECT")?;
        if self.sees("TRANSFORM (") && self.sees_one_of(self.after_parentheses(1), &["USING", "ROW FORMAT"]) {
            return Err(self.lacking("TRANSFORM with a script"));
        }
        let is_quantifier = !self.sees_one_of(1, &[",", ".", "FROM"]);
        let is_distinct = is_quantifier && self.take_one_of(&["DISTINCT", "ALL"]) == Some("DISTINCT");
        Ok(Select { is_distinct, items: self.separated(Self::item)?, ..Select::default() })
    }

    fn select(&mut self, from: Option<Table>) -> Result<Select> {
        let list = self.select_list()?;
        let from = match from {
            None if self.sees("LATERAL VIEW") => {
                Some(Table::Subquery(Query::from(Body::Select(Box::default())).into()))
            }
            None => self.after("FROM", Self::from)?,
            given => given,
        };
        let mut select = Select {
            from: from.map(|from| self.lateral_views(from)).transpose()?,
            selection: self.after("WHERE", Self::expression)?,
            group_by: self.after("GROUP BY", Self::group_by)?,
            having: self.after("HAVING", Self::expression)?,
            ..list
        };
        self.window_clause(&mut select)?;
        select.qualify = self.after("QUALIFY", Self::expression)?;
        Ok(select)
    }

    pub(super) fn window_clause(&mut self, select: &mut Select) -> Result<()> {
        if self.take("WINDOW") {
            select.windows.extend(self.separated(|cursor| {
                let name = cursor.name()?;
                cursor.expect("AS")?;
                Ok((name, cursor.over()?))
            })?);
        }
        Ok(())
    }

    pub(super) fn result_clauses(&mut self, query: &mut Query) -> Result<()> {
        query.order = self.after("ORDER BY", Self::order)?;
        if query.order.is_none() {
            if self.take("CLUSTER BY") {
                let ascending = |value| SortKey { value, is_descending: false, has_nulls_first: true };
                query.order = Some(self.separated(|cursor| cursor.expression().map(ascending))?);
            } else {
                let keys = self.after("DISTRIBUTE BY", |cursor| cursor.separated(Self::expression))?;
                (query.distribute_by, query.order) = (keys.unwrap_or_default(), self.after("SORT BY", Self::order)?);
            }
        }
        if let Body::Select(select) = &mut query.body {
            self.window_clause(select)?;
        }
        if !self.take("LIMIT ALL") {
            query.limit = self.after("LIMIT", Self::expression)?;
        }
        query.offset = self.after("OFFSET", Self::expression)?;
        Ok(())
    }

    pub(super) fn order(&mut self) -> Result<Order> {
        self.separated(|cursor| {
            let value = cursor.expression()?;
            let is_descending = cursor.take_one_of(&["ASC", "DESC"]) == Some("DESC");
            let nulls = cursor.take_one_of(&["NULLS FIRST", "NULLS LAST"]);
            // NULL is the smallest value unless the query says otherwise.
            Ok(SortKey {
                value,
                is_descending,
                has_nulls_first: nulls.map_or(!is_descending, |it| it == "NULLS FIRST"),
            })
        })
    }

    fn group_by(&mut self) -> Result<GroupBy> {
        let items = self.separated(|cursor| match cursor.analytic_sets()? {
            Some(sets) => Ok(sets),
            None => Ok(Sets::One(vec![cursor.expression()?])),
        })?;
        if !items.iter().all(|item| matches!(item, Sets::One(_))) {
            return Ok(GroupBy::Sets(items));
        }
        let keys = items.into_iter().filter_map(|item| if let Sets::One(key) = item { Some(key) } else { None });
        Ok(match self.take_one_of(&["WITH ROLLUP", "WITH CUBE"]) {
            Some("WITH ROLLUP") => GroupBy::Sets(vec![Sets::Rollup(keys.collect())]),
            Some(_) => GroupBy::Sets(vec![Sets::Cube(keys.collect())]),
            None => match self.sees("GROUPING SETS").then(|| self.analytic_sets()).transpose()?.flatten() {
                Some(sets) => GroupBy::KeysAndSets(keys.flatten().collect(), sets),
                None => GroupBy::Keys(keys.flatten().collect()),
            },
        })
    }

    fn analytic_sets(&mut self) -> Result<Option<Sets>> {
        if self.take("GROUPING SETS") {
            let one = |cursor: &mut Self| cursor.analytic_sets()?.map_or_else(|| cursor.key_set().map(Sets::One), Ok);
            return Ok(Some(Sets::Several(self.list(one)?)));
        }
        let Some(word) = self.sees_at(1, "(").then(|| self.take_one_of(&["ROLLUP", "CUBE"])).flatten() else {
            return Ok(None);
        };
        let sets = self.list(Self::key_set)?;
        Ok(Some(if word == "ROLLUP" { Sets::Rollup(sets) } else { Sets::Cube(sets) }))
    }

    fn key_set(&mut self) -> Result<Vec<Expr>> {
        if self.take("( )") {
            return Ok(Vec::new());
        }
        let is_list = self.sees("(") && self.sees_one_of(self.after_parentheses(0), &[",", ")"]) && !self.sees_query(1);
        if is_list { self.list(Self::expression) } else { Ok(vec![self.expression()?]) }
    }
}
