//! Functions that tell of the session. Each is a constant by the time the plan is made.

use super::{Call, Function, scalar};
use crate::error::Result;
use crate::sql::CATALOG;
use crate::sql::typed::Typed;

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    scalar("current_catalog() - The catalog's name, which is always `spark_catalog`.", 0..=0,
        |_| Ok(Typed::string(CATALOG))),
    scalar("current_database() - The session's current database.", 0..=0, database),
    scalar("current_schema() - The same as `current_database`.", 0..=0, database),
    scalar("current_timezone() - The session's time zone.", 0..=0, |call| Ok(call.rules.zone_argument())),
    scalar("current_user() - The session's user.", 0..=0, user),
    scalar("session_user() - The same as `current_user`.", 0..=0, user),
    scalar("user() - The same as `current_user`.", 0..=0, user),
    scalar("version() - The version of Spark whose SQL this is, then Tailgate's own.", 0..=0,
        |_| Ok(Typed::string(concat!("4.3.0 tailgate-", env!("CARGO_PKG_VERSION"))))),
];

fn database(call: Call) -> Result<Typed> {
    Ok(Typed::string(call.session.database))
}

fn user(call: Call) -> Result<Typed> {
    Ok(Typed::string(call.session.user))
}
