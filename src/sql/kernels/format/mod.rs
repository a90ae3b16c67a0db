//! Values as text under a format, in Spark's three languages of formats. The locale is always the US's.

pub mod decimal_format;
mod digits;
pub mod printf;
mod specifier;
pub mod template;
