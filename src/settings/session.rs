//! A session's settings and variables, and the substitution of `${name}` in its statements.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::Duration;

use super::value::Value;
use super::{Bytes, Secrets, SecuritySettings, ServerSettings, mask_value};
use crate::error::{Result, bail};
use crate::values::TimeZone;

pub const TIME_ZONE: &str = "spark.sql.session.timeZone";
pub const RESULT_FORMAT: &str = "kyuubi.operation.result.format";
const VARIABLE_PREFIX: &str = "hivevar:";
const MAX_SUBSTITUTION_DEPTH: usize = 40;
const SHOWN_SETTINGS: usize = 200;
const SHOWN_BYTES: usize = 1000;

super::settings! {
    /// The session settings that Tailgate acts on.
    SessionOptions {
        /// Cancels a statement after this many seconds, unless the client sends a timeout of its own. 0 is never.
        query_timeout: Seconds = ("hive.query.timeout.seconds", "0"),
        /// Gives JDBC clients the progress table, which beeline draws as a bar in place of live log lines.
        in_place_progress: bool = ("hive.server2.in.place.progress", "false"),
        /// What a statement's log holds: `NONE`, `EXECUTION`, `PERFORMANCE` or `VERBOSE`.
        log_level: LogLevel = ("hive.server2.logging.operation.level", "EXECUTION"),
        /// How rows go to a Thrift client: `thrift`, or `arrow`, which only Kyuubi's JDBC driver and `tailgate sql` read.
        result_format: ResultFormat = (RESULT_FORMAT, "thrift"),
        /// Sends timestamps as text in the `arrow` format.
        arrow_timestamps_as_text: bool = ("kyuubi.operation.result.arrow.timestampAsString", "false"),
        /// Spark's ANSI mode.
        ansi: bool = ("spark.sql.ansi.enabled", "true"),
        /// The zone in which timestamps are read and shown: a region or an offset.
        time_zone: TimeZone = (TIME_ZONE, "UTC"),
        /// Which partitions `INSERT OVERWRITE` replaces: `STATIC` is all that its `PARTITION` clause matches, and
        /// `DYNAMIC` only those that get rows.
        overwrite_mode: OverwriteMode = ("spark.sql.sources.partitionOverwriteMode", "STATIC"),
        /// Replaces `${name}`, `${hivevar:name}` and `${hiveconf:key}` in statements.
        substitute_variables: bool = ("spark.sql.variable.substitute", "true"),
    }
}

/// Spark's settings that change answers, with the only value that Tailgate has.
pub(super) const FIXED: &[(&str, &str)] = &[
    ("spark.sql.ansi.doubleQuotedIdentifiers", "false"),
    ("spark.sql.ansi.relationPrecedence", "false"),
    ("spark.sql.caseSensitive", "false"),
    ("spark.sql.charAsVarchar", "false"),
    ("spark.sql.decimalOperations.allowPrecisionLoss", "true"),
    ("spark.sql.defaultCatalog", "spark_catalog"),
    ("spark.sql.files.ignoreCorruptFiles", "false"),
    ("spark.sql.files.ignoreMissingFiles", "false"),
    ("spark.sql.function.concatBinaryAsString", "false"),
    ("spark.sql.function.eltOutputAsString", "false"),
    ("spark.sql.groupByAliases", "true"),
    ("spark.sql.groupByOrdinal", "true"),
    ("spark.sql.icu.caseMappings.enabled", "true"),
    ("spark.sql.json.enablePartialResults", "true"),
    ("spark.sql.jsonGenerator.ignoreNullFields", "true"),
    ("spark.sql.lateralColumnAlias.enableImplicitResolution", "true"),
    ("spark.sql.legacy.charVarcharAsString", "false"),
    ("spark.sql.legacy.createHiveTableByDefault", "false"),
    ("spark.sql.legacy.ctePrecedencePolicy", "CORRECTED"),
    ("spark.sql.legacy.interval.enabled", "false"),
    ("spark.sql.legacy.sizeOfNull", "true"),
    ("spark.sql.legacy.timeParserPolicy", "CORRECTED"),
    ("spark.sql.mapKeyDedupPolicy", "EXCEPTION"),
    ("spark.sql.orderByOrdinal", "true"),
    ("spark.sql.parquet.binaryAsString", "false"),
    ("spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED"),
    ("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED"),
    ("spark.sql.parquet.fieldId.read.enabled", "false"),
    ("spark.sql.parquet.inferTimestampNTZ.enabled", "true"),
    ("spark.sql.parquet.int96AsTimestamp", "true"),
    ("spark.sql.parquet.int96RebaseModeInRead", "CORRECTED"),
    ("spark.sql.parquet.int96RebaseModeInWrite", "CORRECTED"),
    ("spark.sql.parquet.int96TimestampConversion", "false"),
    ("spark.sql.parquet.mergeSchema", "false"),
    ("spark.sql.parser.escapedStringLiterals", "false"),
    ("spark.sql.parser.quotedRegexColumnNames", "false"),
    ("spark.sql.readSideCharPadding", "true"),
    ("spark.sql.sources.default", "parquet"),
    ("spark.sql.sources.partitionColumnTypeInference.enabled", "true"),
    ("spark.sql.storeAssignmentPolicy", "ANSI"),
    ("spark.sql.timestampType", "TIMESTAMP_LTZ"),
];

/// How much a statement's log holds. Each level includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LogLevel {
    None,
    Execution,
    Performance,
    Verbose,
}

impl Value for LogLevel {
    const EXPECTED: &str = "NONE, EXECUTION, PERFORMANCE or VERBOSE";

    fn parse(text: &str) -> Option<Self> {
        match text.to_uppercase().as_str() {
            "NONE" => Some(Self::None),
            "EXECUTION" => Some(Self::Execution),
            "PERFORMANCE" => Some(Self::Performance),
            "VERBOSE" => Some(Self::Verbose),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OverwriteMode {
    Static,
    Dynamic,
}

impl Value for OverwriteMode {
    const EXPECTED: &str = "STATIC or DYNAMIC";

    fn parse(text: &str) -> Option<Self> {
        named(text, [("STATIC", Self::Static), ("DYNAMIC", Self::Dynamic)])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ResultFormat {
    Thrift,
    Arrow,
}

impl Value for ResultFormat {
    const EXPECTED: &str = "thrift or arrow";

    fn parse(text: &str) -> Option<Self> {
        named(text, [("thrift", Self::Thrift), ("arrow", Self::Arrow)])
    }
}

fn named<T>(text: &str, values: impl IntoIterator<Item = (&'static str, T)>) -> Option<T> {
    values.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|(_, value)| value)
}

/// A duration whose key says "seconds", so that a bare number is not ambiguous.
#[derive(Clone, Copy, Debug)]
pub struct Seconds(pub Option<Duration>);

impl Value for Seconds {
    const EXPECTED: &str = "a number of seconds, or a duration such as 5m";

    fn parse(text: &str) -> Option<Self> {
        Value::parse(text).or_else(|| Value::parse(&format!("{text}s"))).map(Self)
    }
}

#[derive(Clone, Debug, Default)]
pub struct SessionSettings {
    options: SessionOptions,
    /// Every key that was set, known or not. A variable's key starts with `hivevar:`.
    given: BTreeMap<String, String>,
}

impl SessionSettings {
    pub fn options(&self) -> &SessionOptions {
        &self.options
    }

    /// Clients set keys meant for Hive, Spark and YARN unasked, so an unknown key is kept and has no effect.
    pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
        let key = plain_key(key);
        refuse_server_key(key)?;
        match FIXED.iter().find(|(fixed, _)| *fixed == key) {
            Some((_, only)) if !only.eq_ignore_ascii_case(text) => {
                bail!(Unsupported, "{key}={text} would change answers, and Tailgate has only {key}={only}.")
            }
            None if key.starts_with("spark.sql.legacy.") => {
                bail!(Unsupported, "{key} would change answers, and Tailgate has none of Spark's legacy behaviours.")
            }
            _ => {}
        }
        self.options.set(key, text)?;
        self.given.insert(key.to_owned(), text.to_owned());
        Ok(())
    }

    /// Gives `key` the value that it has in `start`, or none.
    pub fn reset(&mut self, key: &str, start: &Self) -> Result<()> {
        let key = plain_key(key);
        refuse_server_key(key)?;
        if let Some(text) = start.get(key) {
            self.set(key, text)?;
        }
        if !start.given.contains_key(key) {
            self.given.remove(key);
        }
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let key = plain_key(key);
        let defaults = SessionOptions::DEFINITIONS.iter().map(|it| (it.key, it.default)).chain(FIXED.iter().copied());
        let default = || defaults.into_iter().find(|(known, _)| *known == key).map(|(_, default)| default);
        self.given.get(key).map(String::as_str).or_else(default)
    }

    /// The keys that were set, in order.
    pub fn given(&self) -> impl Iterator<Item = (&str, &str)> {
        self.given.iter().map(|(key, text)| (key.as_str(), text.as_str()))
    }

    /// The keys that were set, for others to see: with no secrets, and of a size that each statement's record can bear.
    pub fn shown(&self) -> BTreeMap<String, String> {
        let cut = |text: &str| text[..text.floor_char_boundary(SHOWN_BYTES)].to_owned();
        // One value may have been substituted into another.
        let secrets = Secrets::of_settings(self);
        let shown = |(key, text)| (cut(key), cut(&secrets.hide(mask_value(key, text).into_owned())));
        self.given().take(SHOWN_SETTINGS).map(shown).collect()
    }

    /// Replaces each `${name}`, inside quotes too. As in Spark, an unknown name becomes empty.
    pub fn substitute<'a>(&self, statement: &'a str, limit: Bytes) -> Result<Cow<'a, str>> {
        if !self.options.substitute_variables || !statement.contains("${") {
            return Ok(statement.into());
        }
        let (mut out, mut budget) = (String::with_capacity(statement.len()), limit.0);
        self.expand(statement, 0, &mut out, &mut budget)?;
        Ok(out.into())
    }

    /// `budget` is charged for all text that is read, so that names which expand to nothing are bounded too.
    fn expand(&self, text: &str, depth: usize, out: &mut String, budget: &mut usize) -> Result<()> {
        let Some(left) = budget.checked_sub(text.len()) else {
            bail!(LimitExceeded, "With its variables substituted, the statement passes hive.server2.max.message.size.");
        };
        *budget = left;
        let mut rest = text;
        while let Some((before, after)) = rest.split_once("${") {
            let end = after.find(|c: char| c == '}' || c.is_whitespace()).unwrap_or(after.len());
            if end == 0 || !after[end..].starts_with('}') {
                let (plain, later) = rest.split_at(before.len() + 2 + end);
                out.push_str(plain);
                rest = later;
                continue;
            }
            let name = &after[..end];
            if depth == MAX_SUBSTITUTION_DEPTH {
                bail!(InvalidSetting, "The variable ${{{name}}} refers to itself.");
            }
            out.push_str(before);
            self.expand(self.variable(name)?, depth + 1, out, budget)?;
            rest = &after[end + 1..];
        }
        out.push_str(rest);
        Ok(())
    }

    fn variable(&self, name: &str) -> Result<&str> {
        if name.starts_with("env:") || name.starts_with("system:") {
            bail!(NotAllowed, "${{{name}}} would read the server's environment. Pass the value with --hivevar.");
        }
        let bare = name.strip_prefix(VARIABLE_PREFIX).unwrap_or(name);
        Ok(self.get(&format!("{VARIABLE_PREFIX}{bare}")).or_else(|| self.get(bare)).unwrap_or_default())
    }
}

fn plain_key(key: &str) -> &str {
    ["hiveconf:", "sparkconf:", "spark:"].iter().find_map(|prefix| key.strip_prefix(prefix)).unwrap_or(key)
}

fn refuse_server_key(key: &str) -> Result<()> {
    let mut known = ServerSettings::DEFINITIONS.iter().chain(SecuritySettings::DEFINITIONS);
    if key.starts_with(super::rights::PREFIX) || known.any(|definition| definition.key == key) {
        bail!(NotAllowed, "{key} is a setting of the server, and a session cannot change it.");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;

    fn substitute(pairs: &[(&str, &str)], statement: &str) -> Result<String> {
        let mut settings = SessionSettings::default();
        pairs.iter().for_each(|(key, text)| settings.set(key, text).unwrap());
        settings.substitute(statement, Bytes(1 << 20)).map(String::from)
    }

    #[test]
    fn variables_come_before_settings() {
        let pairs = [("hivevar:a", "1"), ("hiveconf:a", "2"), ("b", "${a}3")];
        let text = substitute(&pairs, "${a} ${hivevar:a} ${hiveconf:a} '${b}' <${none}> ${ a} ${} ${a").unwrap();
        assert_eq!(text, "1 1 2 '13' <> ${ a} ${} ${a");
    }

    #[test]
    fn substitution_is_bounded() {
        assert_eq!(substitute(&[("a", "${a}")], "${a}").unwrap_err().kind(), ErrorKind::InvalidSetting);
        let doubling: Vec<_> = (0..35).map(|i| (format!("v{i}"), format!("${{v{0}}}${{v{0}}}", i + 1))).collect();
        let pairs: Vec<_> = doubling.iter().map(|(key, text)| (key.as_str(), text.as_str())).collect();
        assert_eq!(substitute(&pairs, "${v0}").unwrap_err().kind(), ErrorKind::LimitExceeded);
    }

    #[test]
    fn the_servers_environment_is_out_of_reach() {
        assert_eq!(substitute(&[], "${env:HOME}").unwrap_err().kind(), ErrorKind::NotAllowed);
    }
}
