//! Tables of CSV, JSON and Hive's delimited text.
//!
//! Invariant: a value is read as what it says, or the statement fails and names the file, the line and the fix.
//! Where inference had to choose, a note says what it chose.

pub mod cells;
mod compression;
mod csv;
mod dates;
mod doubts;
mod hive;
mod input;
mod json;
mod nested;
mod numbers;
mod source;
mod spelling;
mod writer;

use std::collections::HashMap;
use std::sync::Arc;

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::datatypes::{Field, Fields};
use datafusion::catalog::Session;
use datafusion::datasource::listing::PartitionedFile;
use datafusion::datasource::physical_plan::{FileGroup, FileScanConfigBuilder};
use datafusion::datasource::table_schema::TableSchema;
use datafusion::execution::object_store::ObjectStoreUrl;
use input::{Input, Sample};
use source::TextSource;
use spelling::Patterns;
pub use spelling::Spelling;
pub use writer::TextWriter;

use super::definition::{Column, Format, TableDefinition};
use super::listing::DataFile;
use super::options;
use crate::error::{Result, bail};
use crate::values::TimeZone;
use crate::values::date_pattern::DatePattern;

/// Turns the records of one file into columns.
trait Decoder: Send {
    /// Appends the next record, if there is one.
    fn decode_record(&mut self) -> Result<bool>;
    /// The records appended since the last call.
    fn finish(&mut self) -> Result<Vec<ArrayRef>>;
    fn input(&self) -> &Input;
}

#[derive(Clone, Debug)]
pub struct TextReader {
    syntax: Syntax,
    values: ValueOptions,
}

#[derive(Clone, Debug)]
enum Syntax {
    Csv(Arc<csv::Options>),
    Json,
    Hive(Arc<hive::Options>),
}

/// How the text of a value becomes the value.
#[derive(Clone, Debug)]
struct ValueOptions {
    spelling: Spelling,
    /// What inference found, by column name. It comes before `spelling`.
    inferred_spellings: HashMap<String, Spelling>,
    /// The option `timeZone`. It comes before the session's.
    zone: Option<TimeZone>,
    /// Whether what does not fit is NULL and not an error. Spark's default, but here only on request.
    permissive: bool,
}

impl ValueOptions {
    fn spelling_of(&self, field: &Field) -> &Spelling {
        self.inferred_spellings.get(field.name()).unwrap_or(&self.spelling)
    }
}

impl TextReader {
    pub fn new(table: &TableDefinition) -> Result<Self> {
        let option = |name| options::text(table, name);
        if let Some(encoding) = option("encoding").or(option("charset"))
            && !encoding.replace('-', "").eq_ignore_ascii_case("utf8")
        {
            bail!(Unsupported, "The encoding {encoding} is not supported. Save the files as UTF-8.");
        }
        let permissive = match option("mode").map(str::to_ascii_uppercase).as_deref() {
            None | Some("FAILFAST") => false,
            Some("PERMISSIVE") => true,
            Some(mode) => bail!(Unsupported, "The mode {mode} is not supported. Use FAILFAST or PERMISSIVE."),
        };
        let zone = match option("timeZone").map(|zone| zone.parse().map_err(|_| zone)).transpose() {
            Ok(zone) => zone,
            Err(zone) => bail!(InvalidValue, "The option timeZone must be like Europe/Paris or +01:00, not {zone:?}."),
        };
        let pattern = |name| {
            option(name)
                .map(|text| {
                    DatePattern::for_reading(text).map_err(|error| error.and(format!("It is the option {name}.")))
                })
                .transpose()
        };
        let spelling = Spelling::Spark(Arc::new(Patterns {
            date: pattern("dateFormat")?,
            timestamp: pattern("timestampFormat")?,
            timestamp_ntz: pattern("timestampNTZFormat")?,
        }));
        let syntax = match table.format {
            Format::Csv => Syntax::Csv(Arc::new(csv::Options::new(table)?)),
            Format::Text => Syntax::Hive(Arc::new(hive::Options::new(table)?)),
            Format::Json | Format::Parquet => Syntax::Json,
        };
        Ok(Self { syntax, values: ValueOptions { spelling, inferred_spellings: HashMap::new(), zone, permissive } })
    }

    /// For CSV files with a header, saved in whatever way a spreadsheet or a person chose.
    pub fn for_everyday_csv() -> Self {
        let spelling = Spelling::Undecided;
        Self {
            syntax: Syntax::Csv(Arc::new(csv::Options::everyday())),
            values: ValueOptions { spelling, inferred_spellings: HashMap::new(), zone: None, permissive: false },
        }
    }

    /// Fails if the format cannot hold one of the types.
    pub fn check_types(&self, fields: &Fields) -> Result<()> {
        match &self.syntax {
            Syntax::Csv(_) => csv::builders(fields, &self.values, TimeZone::UTC).map(drop),
            Syntax::Json => json::builder(fields, &self.values, TimeZone::UTC).map(drop),
            Syntax::Hive(options) => hive::builder(options, fields, &Vec::from_iter(0..fields.len())).map(drop),
        }
    }

    /// The columns of a sample of the files, and notes on them. Remembers how each column is spelled. Blocks.
    pub fn infer(&mut self, files: &[DataFile]) -> Result<(Vec<Column>, Vec<String>)> {
        let (mut sample, mut notes) = (Sample::of(files), Vec::new());
        let columns = match &self.syntax {
            Syntax::Csv(options) => csv::infer(&mut sample, options, &mut self.values, &mut notes)?,
            Syntax::Json => json::infer(&mut sample, &mut notes)?,
            Syntax::Hive(_) => bail!(InvalidStatement, "Hive's text does not name its columns. Declare them."),
        };
        notes.extend(sample.note());
        Ok((columns, notes))
    }

    pub fn scan(
        self: &Arc<Self>,
        session: &dyn Session,
        schema: &TableSchema,
        files: Vec<PartitionedFile>,
        session_zone: TimeZone,
    ) -> FileScanConfigBuilder {
        let source = TextSource::new(self.clone(), schema.clone(), self.values.zone.unwrap_or(session_zone));
        let statistics = source.estimate_statistics(&files);
        FileScanConfigBuilder::new(ObjectStoreUrl::local_filesystem(), Arc::new(source))
            .with_file_groups(FileGroup::new(files).split_files(session.config().target_partitions()))
            .with_statistics(statistics)
    }

    fn format(&self) -> Format {
        match self.syntax {
            Syntax::Csv(_) => Format::Csv,
            Syntax::Json => Format::Json,
            Syntax::Hive(_) => Format::Text,
        }
    }

    /// Decodes the columns of `fields` at the positions in `projection`. Blocks.
    fn decoder(&self, input: Input, fields: &Fields, projection: &[usize], zone: TimeZone) -> Result<Box<dyn Decoder>> {
        let projected = projection.iter().map(|&index| fields[index].clone()).collect();
        Ok(match &self.syntax {
            Syntax::Csv(options) => {
                Box::new(csv::CsvDecoder::new(input, options, &self.values, fields, projected, zone)?)
            }
            Syntax::Json => Box::new(json::JsonDecoder::new(input, &self.values, &projected, zone)?),
            Syntax::Hive(options) => Box::new(hive::HiveDecoder::new(input, options, fields, projection)?),
        })
    }
}
