//! One line of CSV in a string.

pub mod decode;
pub mod encode;
mod split;
