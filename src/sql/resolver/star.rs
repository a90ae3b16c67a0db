//! `*`, and what can be left out of it.

use datafusion::arrow::datatypes::DataType;

use super::Resolver;
use super::scope::{Column, Scope, find};
use crate::error::{Result, bail};
use crate::sql::syntax::tree::{Dotted, Name, Star};
use crate::sql::typed::Typed;
use crate::sql::typed::nested::structure;
use crate::values::types::same_name;

impl Resolver<'_> {
    pub(super) fn star(&self, Star { prefix, except, replaced }: &Star, scope: &Scope) -> Result<Vec<Column>> {
        let mut columns = self.columns_under(prefix, scope)?;
        let position = |columns: &[Column], name: &[Name]| -> Result<_> {
            let (found, used) = find(columns, name)?.ok_or_else(|| scope.not_found(name))?;
            Ok((columns.iter().take_while(|column| !std::ptr::eq(*column, found)).count(), used))
        };
        for name in except {
            match position(&columns, name)? {
                (at, used) if used == name.len() => drop(columns.remove(at)),
                (at, used) => columns[at].value = self.without(columns[at].value.clone(), &name[used..])?,
            }
        }
        for (name, value) in replaced {
            let value = self.expression(value, &Scope { columns: &columns, ..*scope })?;
            let (at, _) = position(&columns, std::slice::from_ref(name))?;
            columns[at] = Column::new(&name.text, value);
        }
        Ok(columns)
    }

    /// The columns of a table, or the fields of a struct.
    fn columns_under(&self, prefix: &[Name], scope: &Scope) -> Result<Vec<Column>> {
        let under = scope.columns.iter().filter(|column| column.is_under(prefix));
        let columns: Vec<_> = under.map(|column| Column { is_hidden: false, ..column.clone() }).collect();
        if !columns.is_empty() || prefix.is_empty() {
            return Ok(columns);
        }
        self.fields(self.name(prefix, scope)?, prefix)
    }

    fn fields(&self, value: Typed, name: &[Name]) -> Result<Vec<Column>> {
        let DataType::Struct(fields) = &value.data_type else {
            bail!(TypeMismatch, "{} needs a table or a struct, not {}.", Dotted(name), value.type_name());
        };
        let field = |name: &String| Ok(Column::new(name, self.rules.get().field(value.repeat()?, name)?));
        fields.iter().map(|it| field(it.name())).collect()
    }

    /// The struct less the field that `path` leads to.
    fn without(&self, value: Typed, path: &[Name]) -> Result<Typed> {
        let rules = self.rules.get();
        let unwanted = rules.field(value.repeat()?, &path[0].text)?;
        let (mut names, mut values) = (Vec::new(), Vec::new());
        for Column { name, value, .. } in self.fields(value.repeat()?, path)? {
            match (same_name(&name, &path[0].text), &path[1..]) {
                (true, []) => continue,
                (true, rest) => values.push(self.without(unwanted.clone(), rest)?),
                (false, _) => values.push(value),
            }
            names.push(name);
        }
        structure(names, values)
    }
}
