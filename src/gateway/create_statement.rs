//! The answer to `SHOW CREATE TABLE`: Spark's text, where running that would make the same table.

use std::collections::BTreeMap;

use datafusion::arrow::datatypes::DataType;

use crate::catalog::{Column, Format, Kind, TableDefinition};
use crate::settings::mask_value;
use crate::sql::CATALOG;
use crate::values::types::{map_parts, type_name};

pub(super) fn create_statement(table: &TableDefinition) -> String {
    let name = format!("{}.{}", identifier(&table.name.database), identifier(&table.name.table));
    let comment = table.comment.as_ref().map(|comment| format!("COMMENT {}", quoted(comment)));
    let properties = pairs("TBLPROPERTIES", &table.properties);
    let lines = if let Kind::View(view) = &table.kind {
        let columns = block(table.columns.iter().map(|column| identifier(&column.name) + &remark(column)));
        let query = format!("WITH SCHEMA COMPENSATION\nAS {}", view.text);
        vec![Some(format!("CREATE VIEW {name} {columns}")), comment, properties, Some(query)]
    } else {
        let columns = block(table.columns.iter().map(|it| {
            format!(
                "{} {}{}",
                identifier(&it.name),
                it.length.map_or_else(|| declared(&it.data_type), |length| collated(&length.to_string())),
                remark(it)
            )
        }));
        let (format, options) = match table.format {
            Format::Text => {
                let serde = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'";
                let options =
                    pairs("WITH SERDEPROPERTIES", &table.options).map(|options| format!("{serde}\n{options}"));
                ("STORED AS TEXTFILE".into(), options)
            }
            _ if table.is_hive => ("STORED AS PARQUET".into(), None),
            other => (format!("USING {}", other.name()), pairs("OPTIONS", &table.options)),
        };
        let keys = Vec::from_iter(table.partition_columns.iter().map(|key| identifier(key)));
        let keys = (!keys.is_empty()).then(|| format!("PARTITIONED BY ({})", keys.join(", ")));
        let location = (table.kind == Kind::External).then(|| format!("LOCATION {}", quoted(&table.location)));
        vec![
            Some(format!("CREATE TABLE {CATALOG}.{name} {columns}")),
            Some(format),
            options,
            keys,
            comment,
            location,
            properties,
        ]
    };
    lines.into_iter().flatten().map(|line| line + "\n").collect()
}

fn collated(name: &str) -> String {
    name.to_uppercase() + " COLLATE UTF8_BINARY"
}

fn declared(data_type: &DataType) -> String {
    match (data_type, map_parts(data_type)) {
        (_, Some((key, value))) => format!("MAP<{}, {}>", declared(key), declared(value)),
        (DataType::List(element), _) => format!("ARRAY<{}>", declared(element.data_type())),
        (DataType::Struct(fields), _) => {
            let fields =
                fields.iter().map(|field| format!("{}: {}", identifier(field.name()), declared(field.data_type())));
            format!("STRUCT<{}>", Vec::from_iter(fields).join(", "))
        }
        _ if data_type.is_string() => collated("string"),
        _ => type_name(data_type).to_uppercase(),
    }
}

fn remark(column: &Column) -> String {
    column.comment.as_ref().map(|comment| format!(" COMMENT {}", quoted(comment))).unwrap_or_default()
}

fn block(items: impl Iterator<Item = String>) -> String {
    format!("(\n  {})", Vec::from_iter(items).join(",\n  "))
}

fn pairs(clause: &str, pairs: &BTreeMap<String, String>) -> Option<String> {
    let items = pairs.iter().map(|(key, value)| format!("{} = {}", quoted(key), quoted(&mask_value(key, value))));
    (!pairs.is_empty()).then(|| format!("{clause} {}", block(items)))
}

fn identifier(name: &str) -> String {
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_word && name.starts_with(|first: char| !first.is_ascii_digit()) {
        name.to_owned()
    } else {
        format!("`{}`", name.replace('`', "``"))
    }
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
}
