//! How each column's type is declared to the client.

use std::collections::BTreeMap;

use datafusion::arrow::datatypes::Schema;

use super::arrow_set::ArrowSet;
use super::wire::{
    TColumnDesc, TPrimitiveTypeEntry, TProtocolVersion, TTableSchema, TTypeDesc, TTypeEntry, TTypeId,
    TTypeQualifierValue, TTypeQualifiers,
};
use crate::gateway::HiveType;
use crate::values::TimeZone;
use crate::values::types::TIMESTAMP_NTZ;

pub(super) const ZONE_QUALIFIER: &str = "session.timeZone";

pub(super) fn table_schema(schema: &Schema, version: TProtocolVersion, arrow: Option<ArrowSet>) -> TTableSchema {
    let columns = schema.fields().iter().zip(1..).map(|(field, position)| {
        let HiveType { id, digits, characters, .. } = HiveType::of(field);
        let entry = match (TTypeId(id), digits, characters) {
            // Kyuubi's driver has no Arrow type for CHAR or VARCHAR.
            (_, _, Some(_)) if arrow.is_some() => TPrimitiveTypeEntry::new(TTypeId::STRING_TYPE, None),
            (id @ TTypeId::TIMESTAMP_TYPE, ..) if arrow.is_some() => {
                let zone = arrow.filter(|_| *field.data_type() != TIMESTAMP_NTZ).map_or(TimeZone::UTC, |it| it.zone);
                let zone = (ZONE_QUALIFIER.to_owned(), TTypeQualifierValue::StringValue(zone.to_string()));
                TPrimitiveTypeEntry::new(id, TTypeQualifiers::new(BTreeMap::from([zone])))
            }
            (id, _, Some(length)) => TPrimitiveTypeEntry::new(id, qualifiers([("characterMaximumLength", length)])),
            (id, Some((precision, scale)), _) => {
                TPrimitiveTypeEntry::new(id, qualifiers([("precision", precision), ("scale", scale)]))
            }
            // impyla, which speaks V6, crashes on the interval types that V8 brought.
            (TTypeId::INTERVAL_YEAR_MONTH_TYPE | TTypeId::INTERVAL_DAY_TIME_TYPE, ..)
                if version < TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V8 =>
            {
                TPrimitiveTypeEntry::new(TTypeId::STRING_TYPE, None)
            }
            (id, ..) => TPrimitiveTypeEntry::new(id, None),
        };
        // One primitive entry, for arrays, maps and structs too: a nested entry crashes JDBC, impyla and gohive.
        TColumnDesc::new(field.name().clone(), TTypeDesc::new(vec![TTypeEntry::PrimitiveEntry(entry)]), position, None)
    });
    TTableSchema::new(columns.collect())
}

fn qualifiers<const N: usize>(qualifiers: [(&str, i32); N]) -> TTypeQualifiers {
    let qualifiers = qualifiers.map(|(name, value)| (name.to_owned(), TTypeQualifierValue::I32Value(value)));
    TTypeQualifiers::new(BTreeMap::from(qualifiers))
}
