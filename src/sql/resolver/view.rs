//! Views: their queries, resolved afresh, and held to the columns that they were made with.

use super::Resolver;
use super::scope::{Column, Environment, Relation};
use super::sources::Namespace;
use super::table::qualified;
use crate::catalog::{Kind, TableDefinition};
use crate::error::{Result, bail};
use crate::sql::CATALOG;
use crate::sql::typed::Rules;
use crate::values::types::same_name;

impl Resolver<'_> {
    pub(super) fn view(&self, view: &TableDefinition, names: Namespace) -> Result<Relation> {
        let (Kind::View(query), name) = (&view.kind, &view.name) else {
            bail!(Internal, "{} is not a view.", view.name)
        };
        if self.open_views.borrow().contains(name) {
            let path = Vec::from_iter(self.open_views.borrow().iter().map(|open| open.table.clone())).join(" -> ");
            bail!(InvalidStatement, "The view {0} reads itself: {path} -> {0}.", name.table);
        }
        self.open_views.borrow_mut().push(name.clone());
        let outer_rules = self.rules.replace(Rules { zone: query.time_zone.parse()?, ansi: query.ansi });
        let parsed = self.sources.queries[name].as_ref().map_err(Clone::clone)?;
        let mut relation = self.query(&parsed.query, Environment::new(names.inside(view)))?;
        if !query.labels.is_empty() {
            relation = self.as_made(relation, view, &query.labels)?;
        }
        self.rules.set(outer_rules);
        self.open_views.borrow_mut().pop();
        let full_name = [CATALOG, &name.database, &name.table];
        Ok(qualified(relation, if name.database.is_empty() { &full_name[2..] } else { &full_name }))
    }

    /// The tables under a view may have gained columns since, or changed their types.
    fn as_made(
        &self,
        Relation { plan, mut columns }: Relation,
        view: &TableDefinition,
        labels: &[String],
    ) -> Result<Relation> {
        columns.retain(|column| !column.is_hidden);
        let (rules, is_unchanged) =
            (Rules { ansi: true, ..self.rules.get() }, columns.iter().map(|it| &it.name).eq(labels));
        let kept = view.columns.iter().zip(labels).enumerate().map(|(at, (made, label))| {
            let by_name = || {
                let earlier = labels[..at].iter().filter(|other| same_name(other, label)).count();
                columns.iter().filter(|column| same_name(&column.name, label)).nth(earlier)
            };
            // The label of an expression is ours, and a later version may spell it differently.
            let by_position = || columns.get(at).filter(|_| label.contains('(') && columns.len() == labels.len());
            match if is_unchanged { columns.get(at) } else { by_name().or_else(by_position) } {
                Some(column) => Ok(Column::new(&made.name, rules.cast(column.value.clone(), &made.data_type)?)),
                None => bail!(
                    ColumnNotFound,
                    "The query of the view {} no longer gives {label}. Create it again.",
                    view.name.table
                ),
            }
        });
        let kept = kept.collect::<Result<Vec<_>>>()?;
        let is_plain = kept.iter().all(|column| column.value.expr.try_as_col().is_some());
        if is_plain { Ok(Relation { plan, columns: kept }) } else { self.project(plan, kept) }
    }
}
