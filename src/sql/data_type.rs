pub use super::syntax::types::{from_text, schema_from_text};
pub use crate::values::types::{map_parts, struct_of};
