//! The types of arrays, maps and structs, and of what is read from them.

use datafusion::arrow::datatypes::DataType::{self, Int32, List, Struct};

use super::coercion::parts;
use super::{Rules, Typed};
use crate::error::{Result, bail};
use crate::sql::data_type::{map_parts, struct_of};
use crate::sql::kernels::{Kernel, Run, nested};
use crate::sql::limits;
use crate::values::types::array_of;

pub fn structure(names: Vec<String>, values: Vec<Typed>) -> Result<Typed> {
    let data_type = struct_of(names.into_iter().zip(values.iter().map(|value| value.data_type.clone())));
    if values.is_empty() {
        bail!(Unsupported, "A struct without fields is not supported.");
    }
    check_size(&data_type)?;
    Ok(Typed::kernel("struct", data_type, values, nested::structure))
}

/// A type can double with each level of a query, as in `struct(s, s)`.
pub fn check_size(data_type: &DataType) -> Result<()> {
    let (mut level, mut depth, mut total) = (parts(data_type), 1, 0);
    while !level.is_empty() {
        (depth, total) = (depth + 1, total + level.len());
        limits::TYPE_DEPTH.check(depth)?;
        limits::TYPE_PARTS.check(total)?;
        level = level.into_iter().flat_map(parts).collect();
    }
    Ok(())
}

impl Rules {
    /// `value.name`: a struct's field, that field of each struct in an array, or a map's value.
    pub fn field(self, value: Typed, name: &str) -> Result<Typed> {
        let (holder, is_array) = match &value.data_type {
            List(element) => (element.data_type(), true),
            other if map_parts(other).is_some() => return self.subscript(value, Typed::string(name)),
            other => (other, false),
        };
        let Struct(fields) = holder else {
            bail!(TypeMismatch, "A value of the type {} has no field {name}.", value.type_name());
        };
        let wanted = name.to_lowercase();
        let mut found = fields.iter().enumerate().filter(|(_, field)| field.name().to_lowercase() == wanted);
        let (position, data_type) = match (found.next(), found.next()) {
            (Some((position, field)), None) => (position as i32, field.data_type().clone()),
            (None, _) => bail!(ColumnNotFound, "There is no field {name} in {}.", value.type_name()),
            _ => bail!(AmbiguousName, "There is more than one field {name} in {}.", value.type_name()),
        };
        let output = if is_array { array_of(data_type) } else { data_type };
        Ok(Typed::kernel("field", output, [value, Typed::constant(position)], nested::field))
    }

    /// `value[index]`.
    pub fn subscript(self, value: Typed, index: Typed) -> Result<Typed> {
        match (&value.data_type, index.as_text()) {
            (Struct(_), Some(name)) => self.field(value, name),
            (List(_), _) if !index.data_type.is_integer() && !index.data_type.is_null() => {
                bail!(TypeMismatch, "An array's index must be an integer, not {}.", index.type_name())
            }
            _ => self.element(value, index, "subscript", nested::element::<0, true>),
        }
    }

    /// A map's value, or the element of an array that the kernel `name` picks.
    pub fn element(self, value: Typed, index: Typed, name: &'static str, pick: Run) -> Result<Typed> {
        if let List(element) = &value.data_type {
            let kernel = Kernel::new(name, element.data_type().clone(), pick).rejecting_values();
            return Ok(Typed::apply(kernel, [value, self.coerce(index, &Int32, "An array's index")?]));
        }
        let Some((key_type, value_type)) = map_parts(&value.data_type) else {
            bail!(TypeMismatch, "A value of the type {} has no elements.", value.type_name());
        };
        if index.data_type.is_numeric()
            && !key_type.is_string()
            && !index.data_type.is_integer()
            && index.data_type != *key_type
        {
            bail!(TypeMismatch, "A key of {} cannot be a {}.", value.type_name(), index.type_name());
        }
        let (key, output) = (self.coerce(index, key_type, "A map's key")?, value_type.clone());
        Ok(Typed::kernel("map_value", output, [value, key], nested::map_value))
    }
}
