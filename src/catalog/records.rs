//! Definitions as the store keeps them. Column types are written in Spark's JSON form, which outlives Arrow's versions.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use datafusion::arrow::datatypes::DataType;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::definition::{Column, Database, Format, Kind, TableDefinition, TableName, View};
use super::{Catalog, columns};
use crate::error::{Error, ErrorKind, Result, bail};
use crate::store::{DatabaseRecord, TableRecord};
use crate::values::types::{self, Length, array_of, map_of};

impl From<&Database> for DatabaseRecord {
    fn from(database: &Database) -> Self {
        Self {
            name: database.name.clone(),
            owner: database.owner.clone(),
            comment: database.comment.clone(),
            properties: json!(database.properties).to_string(),
        }
    }
}

impl TryFrom<DatabaseRecord> for Database {
    type Error = Error;

    fn try_from(record: DatabaseRecord) -> Result<Self> {
        Ok(Self {
            properties: parse(&record.properties)?,
            name: record.name,
            owner: record.owner,
            comment: record.comment,
        })
    }
}

/// The column `details` of a table's record.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Details {
    is_hive: bool,
    dropped_partitions: Vec<String>,
    view: Option<View>,
}

impl Catalog {
    pub(super) fn record(&self, table: &TableDefinition) -> Result<TableRecord> {
        let (kind, location, view) = match &table.kind {
            Kind::View(view) => ("view", String::new(), Some(view.clone())),
            Kind::Managed => ("managed", self.ledger.stored(Path::new(&table.location)), None),
            Kind::External => ("external", self.ledger.stored(Path::new(&table.location)), None),
        };
        let details = Details { is_hive: table.is_hive, dropped_partitions: table.dropped_partitions.clone(), view };
        let columns = struct_to_json(&table.columns)?.to_string();
        // The JSON reader stops at 128 levels, and a struct takes three.
        if parse_columns(&columns).is_err() {
            bail!(LimitExceeded, "A column of {} is nested too deeply to be stored. Keep it to 40 levels.", table.name);
        }
        Ok(TableRecord {
            id: table.id,
            database_name: table.name.database.clone(),
            name: table.name.table.clone(),
            kind: kind.into(),
            owner: table.owner.clone(),
            comment: table.comment.clone(),
            format: table.format.name().to_owned(),
            location,
            columns,
            partition_columns: json!(table.partition_columns).to_string(),
            options: json!(table.options).to_string(),
            properties: json!(table.properties).to_string(),
            details: json!(details).to_string(),
        })
    }

    pub(super) fn definition_of(&self, record: &TableRecord) -> Result<TableDefinition> {
        let Details { is_hive, dropped_partitions, view } = parse(&record.details)?;
        let kind = match (record.kind.as_str(), view) {
            ("managed", _) => Kind::Managed,
            ("external", _) => Kind::External,
            (_, view) => Kind::View(view.ok_or_else(|| damaged(&record.kind))?),
        };
        let format =
            Format::from_name(&record.format).or((record.format == Format::Text.name()).then_some(Format::Text));
        Ok(TableDefinition {
            id: record.id,
            name: TableName::new(&record.database_name, &record.name),
            kind,
            is_hive,
            format: format.ok_or_else(|| damaged(&record.format))?,
            location: self.paths.warehouse().join(&record.location).to_string_lossy().into_owned(),
            columns: parse_columns(&record.columns)?,
            partition_columns: parse(&record.partition_columns)?,
            dropped_partitions,
            options: parse(&record.options)?,
            properties: parse(&record.properties)?,
            comment: record.comment.clone(),
            owner: record.owner.clone(),
        })
    }
}

pub(super) fn parse_columns(json: &str) -> Result<Vec<Column>> {
    parse::<StoredStruct>(json)?.columns().ok_or_else(|| damaged(json))
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|_| damaged(json))
}

fn damaged(text: &str) -> Error {
    ErrorKind::Internal.error(format!("The catalog holds an entry that cannot be read: {text}"))
}

/// The types that have no parameters, under their stored names.
static SIMPLE_TYPES: LazyLock<[(&str, DataType); 16]> = LazyLock::new(|| {
    [
        ("void", DataType::Null),
        ("boolean", DataType::Boolean),
        ("byte", DataType::Int8),
        ("short", DataType::Int16),
        ("integer", DataType::Int32),
        ("long", DataType::Int64),
        ("float", DataType::Float32),
        ("double", DataType::Float64),
        ("string", types::STRING),
        ("binary", DataType::Binary),
        ("date", DataType::Date32),
        ("timestamp", types::timestamp()),
        ("timestamp_ntz", types::TIMESTAMP_NTZ),
        ("interval year to month", types::YEAR_MONTH_INTERVAL),
        ("interval day to second", types::DAY_TIME_INTERVAL),
        ("interval", types::CALENDAR_INTERVAL),
    ]
});

fn struct_to_json(columns: &[Column]) -> Result<Value> {
    let fields = columns.iter().map(|column| {
        let facts = [("comment", column.comment.clone()), (Length::KEY, column.length.map(|length| length.to_string()))];
        let metadata = Value::from_iter(facts.into_iter().filter_map(|(key, fact)| Some((key, fact?))));
        Ok(json!({ "name": column.name, "type": type_to_json(&column.data_type)?, "nullable": true, "metadata": metadata }))
    });
    Ok(json!({ "type": "struct", "fields": fields.collect::<Result<Vec<_>>>()? }))
}

fn type_to_json(data_type: &DataType) -> Result<Value> {
    Ok(match data_type {
        DataType::Decimal128(precision, scale) => json!(format!("decimal({precision},{scale})")),
        DataType::List(element) => {
            json!({ "type": "array", "elementType": type_to_json(element.data_type())?, "containsNull": true })
        }
        DataType::Map(entries, _) => {
            let (key, value) = columns::key_and_value(entries);
            let (key, value) = (type_to_json(key)?, type_to_json(value)?);
            json!({ "type": "map", "keyType": key, "valueType": value, "valueContainsNull": true })
        }
        DataType::Struct(fields) => struct_to_json(&Vec::from_iter(
            fields.iter().map(|field| Column::new(field.name(), field.data_type().clone())),
        ))?,
        // Compared by Spark's name, under which the layouts of one type meet.
        _ => match SIMPLE_TYPES.iter().find(|(_, simple)| types::type_name(simple) == types::type_name(data_type)) {
            Some((name, _)) => json!(name),
            None => bail!(Unsupported, "A table cannot have a column of type {}.", types::type_name(data_type)),
        },
    })
}

#[derive(Deserialize)]
struct StoredStruct {
    fields: Vec<StoredField>,
}

#[derive(Deserialize)]
struct StoredField {
    name: String,
    r#type: Value,
    metadata: BTreeMap<String, String>,
}

impl StoredStruct {
    fn columns(self) -> Option<Vec<Column>> {
        let column = |StoredField { name, r#type, mut metadata }| {
            let length = metadata.get(Length::KEY).and_then(|length| Length::parse(length));
            Some(Column { name, data_type: type_from_json(&r#type)?, length, comment: metadata.remove("comment") })
        };
        self.fields.into_iter().map(column).collect()
    }
}

fn type_from_json(json: &Value) -> Option<DataType> {
    Some(match json.as_str().or_else(|| json["type"].as_str())? {
        "array" => array_of(type_from_json(&json["elementType"])?),
        "map" => map_of(type_from_json(&json["keyType"])?, type_from_json(&json["valueType"])?),
        "struct" => DataType::Struct(columns::to_fields(&StoredStruct::deserialize(json).ok()?.columns()?)),
        name => match name.strip_prefix("decimal(") {
            Some(parameters) => {
                let (precision, scale) = parameters.strip_suffix(')')?.split_once(',')?;
                DataType::Decimal128(precision.parse().ok()?, scale.parse().ok()?)
            }
            None => SIMPLE_TYPES.iter().find(|(simple, _)| *simple == name)?.1.clone(),
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Catalogs in the field hold this text, so it must stay readable whatever is written later.
    #[test]
    fn the_stored_form_of_columns_stays_readable() {
        let stored = json!({"type": "struct", "fields": [
            {"name": "Id", "type": "long", "nullable": true, "metadata": {"comment": "key"}},
            {"name": "m", "nullable": true, "metadata": {}, "type": {
                "type": "map", "keyType": "string", "valueContainsNull": true,
                "valueType": {"type": "array", "elementType": "decimal(9,2)", "containsNull": true}}}]});
        let map = map_of(types::STRING, array_of(DataType::Decimal128(9, 2)));
        let id = Column { comment: Some("key".into()), ..columns::column("Id", DataType::Int64) };
        assert_eq!(parse_columns(&stored.to_string()), Ok(vec![id, columns::column("m", map)]));
    }

    #[test]
    fn every_type_comes_back_as_it_went() {
        let simple = SIMPLE_TYPES.clone().map(|(name, data_type)| columns::column(name, data_type));
        let nested = map_of(DataType::Decimal128(38, 0), DataType::Struct(columns::to_fields(&simple)));
        let data_type = array_of(nested);
        assert_eq!(type_from_json(&type_to_json(&data_type).unwrap()), Some(data_type));
        assert_eq!(type_to_json(&DataType::Utf8), Ok(json!("string")));
        assert_eq!(type_to_json(&DataType::UInt8).unwrap_err().kind(), ErrorKind::Unsupported);
    }
}
