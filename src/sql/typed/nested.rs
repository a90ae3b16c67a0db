//! The types of arrays, maps and structs, and of what is read from them.

use datafusion::arrow::datatypes::DataType::{self, Decimal128, Int32, List, Struct};

use super::coercion::parts;
use super::{Rules, Typed};
use crate::error::{Result, bail};
use crate::sql::kernels::{Kernel, map, nested};
use crate::sql::limits;
use crate::values::types::{array_of, map_parts, struct_of, type_name};

pub fn structure(names: Vec<String>, values: Vec<Typed>) -> Result<Typed> {
    let data_type = struct_of(names.into_iter().zip(values.iter().map(|value| value.data_type.clone())));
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
            (DataType::Null, _) => Ok(value),
            (List(_), _) if !index.data_type.is_integer() && !index.data_type.is_null() => {
                bail!(TypeMismatch, "An array's index must be an integer, not {}.", index.type_name())
            }
            (List(element), _) => {
                let kernel = Kernel::new("subscript", element.data_type().clone(), nested::element::<0>);
                Ok(Typed::apply(kernel.lenient_if(!self.ansi), [value, self.cast(index, &Int32)?]))
            }
            (other, _) => {
                let Some((key_type, value_type)) = map_parts(other) else {
                    bail!(TypeMismatch, "A value of the type {} has no elements.", value.type_name());
                };
                let key = match key_type.is_nested() && index.data_type.is_nested() {
                    true => self.cast(index, key_type)?,
                    false => self.coerce(index, key_type, "A map's key")?,
                };
                Ok(Typed::kernel("map_value", value_type.clone(), [value, key], map::value))
            }
        }
    }

    /// The type in which a collection's elements or keys meet another value. Strings meet only strings.
    pub fn element_type(self, left: &DataType, right: &DataType, mixing: Mixing, what: &str) -> Result<DataType> {
        // Here an integer and a float meet in a float, even in ANSI mode.
        match (Self { ansi: false, ..self }).wider(left, right) {
            Some(common) if self.can_mix(left, right, mixing) => Ok(common),
            _ => {
                bail!(TypeMismatch, "{what} cannot mix {} and {}. Cast one of them.", type_name(left), type_name(right))
            }
        }
    }

    fn can_mix(self, left: &DataType, right: &DataType, mixing: Mixing) -> bool {
        match (left, right) {
            _ if left == right || left.is_null() || right.is_null() => true,
            _ if left.is_nested() => {
                parts(left).into_iter().zip(parts(right)).all(|(left, right)| self.can_mix(left, right, mixing))
            }
            (decimal @ Decimal128(..), other) | (other, decimal @ Decimal128(..)) if mixing == Mixing::Exact => {
                other.is_integer() && self.wider(decimal, other).as_ref() == Some(decimal)
            }
            _ => left.is_string() == right.is_string(),
        }
    }
}

/// Which numbers a function on collections lets meet a decimal.
#[derive(Clone, Copy, PartialEq)]
pub enum Mixing {
    /// Only the integers that the decimal's own type holds.
    Exact,
    Any,
}
