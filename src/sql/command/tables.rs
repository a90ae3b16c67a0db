//! `CREATE TABLE`, in Spark's form and in Hive's.

use tracing::warn;

use super::{Change, Command, Rows};
use crate::catalog::{Column, Format, IfExists, Kind, TableDefinition};
use crate::error::{ErrorKind, Result, bail};
use crate::sql::Context;
use crate::sql::syntax::Cursor;
use crate::values::types::same_name;

const TEXT_SERDE: &str = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";

#[rustfmt::skip]
const CLAUSES: &[&str] = &[
    "USING", "STORED AS", "ROW FORMAT", "OPTIONS", "PARTITIONED BY", "CLUSTERED BY", "LOCATION", "COMMENT", "TBLPROPERTIES",
];

/// The clauses of `ROW FORMAT DELIMITED`, and Hive's keys for them.
const DELIMITERS: &[(&str, &str)] = &[
    ("FIELDS TERMINATED BY", "field.delim"),
    ("ESCAPED BY", "escape.delim"),
    ("COLLECTION ITEMS TERMINATED BY", "collection.delim"),
    ("MAP KEYS TERMINATED BY", "mapkey.delim"),
    ("LINES TERMINATED BY", "line.delim"),
    ("NULL DEFINED AS", "serialization.null.format"),
];

pub(super) fn create(cursor: &mut Cursor<'_>, context: &Context<'_>, if_exists: IfExists) -> Result<Command> {
    let (if_exists, name) = (cursor.if_not_exists(if_exists)?, cursor.table_name()?.in_database(context.database));
    let mut table = TableDefinition {
        owner: context.user.to_owned(),
        ..TableDefinition::new(name, Format::Parquet, String::new())
    };
    let like = cursor.after("LIKE", Cursor::table_name)?;
    if !cursor.sees_query(1) {
        table.columns = cursor.optional_list(Cursor::column)?;
    }
    let mut given = Vec::new();
    while let Some(clause) = cursor.take_one_of(CLAUSES) {
        if given.contains(&clause) {
            return Err(cursor.invalid(&format!("The table has {clause} twice.")));
        }
        given.push(clause);
        read_clause(cursor, clause, &mut table)?;
    }
    if cursor.sees("CLUSTER BY") {
        return Err(cursor.lacking("CLUSTER BY in a table's definition"));
    }
    if given.contains(&"USING") && table.is_hive && table.format != Format::Text
        || given.contains(&"ROW FORMAT") && table.format != Format::Text
    {
        bail!(InvalidStatement, "ROW FORMAT goes only with STORED AS TEXTFILE, and neither goes with USING.");
    }
    settle_options(&mut table)?;
    if let Some(like) = like {
        let has_format = given.iter().any(|clause| CLAUSES[..3].contains(clause));
        return Ok(Change::CreateLike { definition: table, has_format, like, if_exists }.into());
    }
    if !cursor.take("AS") && (cursor.is_at_end() || cursor.sees(";")) {
        if table.columns.is_empty() && table.kind == Kind::Managed {
            bail!(
                InvalidStatement,
                "The table {} needs columns, a query after AS, or a LOCATION with files.",
                table.name
            );
        }
        put_keys_last(&mut table, false)?;
        return Ok(Change::Create(table, if_exists).into());
    }
    if !table.columns.is_empty() {
        bail!(InvalidStatement, "A table that a query fills takes its columns from the query. Name them there.");
    }
    Ok(Command::CreateTableAs(table.into(), if_exists, Rows(cursor.whole_query()?).into()))
}

fn read_clause(cursor: &mut Cursor<'_>, clause: &str, table: &mut TableDefinition) -> Result<()> {
    match clause {
        "USING" | "STORED AS" => {
            let name = cursor.identifier()?;
            let format = match (clause, name.to_ascii_lowercase().as_str()) {
                ("USING", "hive") | ("STORED AS", "textfile") => Some(Format::Text),
                ("USING", name) | (_, name @ "parquet") => Format::from_name(name),
                _ => None,
            };
            let known = "USING parquet, csv and json, and STORED AS PARQUET and TEXTFILE";
            table.format = format.ok_or_else(|| {
                ErrorKind::Unsupported.error(format!("{clause} {name} is not supported. The formats are {known}."))
            })?;
            table.is_hive |= clause == "STORED AS" || table.format == Format::Text;
        }
        "ROW FORMAT" => {
            table.format = if table.is_hive { table.format } else { Format::Text };
            table.is_hive = true;
            if cursor.take("DELIMITED") {
                while let Some((_, key)) = DELIMITERS.iter().find(|(words, _)| cursor.take(words)) {
                    table.options.insert((*key).to_owned(), cursor.string()?);
                }
                return Ok(());
            }
            cursor.expect("SERDE")?;
            match cursor.string()? {
                serde if serde == TEXT_SERDE => {
                    table.options.extend(cursor.after("WITH SERDEPROPERTIES", Cursor::properties)?.unwrap_or_default())
                }
                serde => bail!(
                    Unsupported,
                    "The SerDe {serde} is not supported. Use ROW FORMAT DELIMITED, or USING csv or json."
                ),
            }
        }
        "OPTIONS" => {
            table.options.extend(cursor.properties()?.into_iter().map(|(key, value)| (key.to_lowercase(), value)))
        }
        // Either Hive's `name type`, which adds a column, or Spark's bare name, which moves one to the end.
        "PARTITIONED BY" => {
            table.partition_columns = cursor.list(|cursor| match cursor.sees_one_of(1, &[",", ")", "("]) {
                true if cursor.sees_at(1, "(") => Err(cursor.lacking("Partitioning by an expression")),
                true => cursor.identifier(),
                false => cursor.column().inspect(|column| table.columns.push(column.clone())).map(|column| column.name),
            })?;
        }
        "CLUSTERED BY" => {
            cursor.list(Cursor::identifier)?;
            cursor.after("SORTED BY", |cursor| {
                cursor.list(|it| it.identifier().map(|_| it.take_one_of(&["ASC", "DESC"])))
            })?;
            cursor.expect("INTO").and_then(|()| cursor.number::<u32>()).and_then(|_| cursor.expect("BUCKETS"))?;
            warn!("CLUSTERED BY has no effect: the table has the same rows, in files that are not buckets");
        }
        "LOCATION" => {
            table.location = Some(cursor.string()?)
                .filter(|it| !it.is_empty())
                .ok_or_else(|| cursor.invalid("The LOCATION is empty."))?
        }
        "COMMENT" => table.comment = Some(cursor.string()?),
        _ => table.properties = cursor.properties()?,
    }
    Ok(())
}

fn settle_options(table: &mut TableDefinition) -> Result<()> {
    match (table.options.remove("path"), table.location.is_empty()) {
        (Some(path), true) => table.location = path,
        (Some(_), false) => bail!(InvalidStatement, "The table has both a LOCATION and the option path. Give one."),
        (None, true) => table.kind = Kind::Managed,
        (None, false) => {}
    }
    // Hive reads these from the table's properties.
    for key in ["skip.header.line.count", "skip.footer.line.count", "serialization.null.format"] {
        let value = table.properties.get(key).filter(|_| table.format == Format::Text);
        table.options.extend(value.map(|value| (key.to_owned(), value.clone())));
    }
    Ok(())
}

/// Without `must_be_declared`, a table with no columns yet may find them in its files.
pub(super) fn put_keys_last(table: &mut TableDefinition, must_be_declared: bool) -> Result<()> {
    if table.columns.is_empty() && !must_be_declared {
        return Ok(());
    }
    let mut keys: Vec<Column> = Vec::new();
    for name in &mut table.partition_columns {
        let Some(position) = table.columns.iter().rposition(|column| same_name(&column.name, name)) else {
            bail!(ColumnNotFound, "The partition column {name} is not a column of the table, or is named twice.");
        };
        let key = table.columns.remove(position);
        if key.data_type.is_nested() || key.data_type.is_binary() || key.data_type.is_null() {
            bail!(TypeMismatch, "The column {name} is {}, and cannot partition a table.", key.type_name());
        }
        name.clone_from(&key.name);
        keys.push(key);
    }
    table.columns.extend(keys);
    Ok(())
}
