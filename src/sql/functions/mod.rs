//! The one table of functions. It drives resolution, `SHOW FUNCTIONS`, `GetFunctions` and the manual.
//!
//! A function is listed only once its answers have been compared with Spark's.

mod aggregate;
mod array;
mod bits;
mod collection;
mod conditional;
mod csv;
mod datetime;
mod encoding;
mod format;
mod hash;
mod higher_order;
mod interval;
mod json;
mod math;
mod random;
mod records;
mod rounding;
mod rows;
mod search;
mod selection;
mod session;
mod statistics;
mod string;
mod window;

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use datafusion::arrow::compute::SortOptions;
use datafusion::arrow::datatypes::DataType;
use datafusion::catalog::TableProvider;
use datafusion::logical_expr::{Expr, ScalarUDF, WindowFunctionDefinition};

pub(super) use self::rows::{Arrays, array_of_values};
use super::kernels::{Kernel, Run};
use super::typed::lambda::Lambda;
use super::typed::{Rules, Typed, expressions};
use crate::error::{Result, bail};

const MANY: usize = usize::MAX;

/// Each family's title in the manual, and its functions.
const FAMILIES: &[(&str, &[Function])] = &[
    ("Aggregates", aggregate::FUNCTIONS),
    ("Aggregates that choose or collect values", selection::FUNCTIONS),
    ("Statistics", statistics::FUNCTIONS),
    ("Window functions", window::FUNCTIONS),
    ("Conditions and casts", conditional::FUNCTIONS),
    ("Strings", string::FUNCTIONS),
    ("Searches and patterns", search::FUNCTIONS),
    ("Formats", format::FUNCTIONS),
    ("Encodings and URLs", encoding::FUNCTIONS),
    ("Hashes", hash::FUNCTIONS),
    ("Numbers", math::FUNCTIONS),
    ("Rounding", rounding::FUNCTIONS),
    ("Bits and bases", bits::FUNCTIONS),
    ("Random values", random::FUNCTIONS),
    ("Dates and times", datetime::FUNCTIONS),
    ("Intervals", interval::FUNCTIONS),
    ("Arrays", array::FUNCTIONS),
    ("JSON", json::FUNCTIONS),
    ("CSV", csv::FUNCTIONS),
    ("Maps and structs", collection::FUNCTIONS),
    ("With lambdas", higher_order::FUNCTIONS),
    ("Generators and tables", rows::FUNCTIONS),
    ("The session", session::FUNCTIONS),
];

type Build = fn(Call) -> Result<Typed>;

#[derive(Clone)]
pub struct Function {
    pub name: &'static str,
    /// How it is called, then ` - `, then one sentence.
    pub description: &'static str,
    arity: RangeInclusive<usize>,
    pub(super) kind: Kind,
    /// How many of its arguments are values. The rest are lambdas.
    pub(super) values: usize,
    pub(super) can_ignore_nulls: bool,
    pub(super) can_be_ordered: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Scalar(Build),
    /// Also a window function, when it has an OVER clause.
    Aggregate(Build),
    Window(Build),
    /// `struct`, which the parser reads itself, since its arguments can have names.
    Struct,
    Generator(fn(Call) -> Result<Arrays>),
    Table(fn(&[i64]) -> Result<Arc<dyn TableProvider>>),
}

/// Every function, sorted by name.
pub fn functions() -> &'static [Function] {
    static SORTED: LazyLock<Vec<Function>> = LazyLock::new(|| {
        let mut functions = Vec::from_iter(FAMILIES.iter().flat_map(|(_, family)| family.iter().cloned()));
        functions.sort_by_key(|function| function.name);
        functions
    });
    &SORTED
}

/// `name` is in lower case.
pub(super) fn find(name: &str) -> Option<&'static Function> {
    functions().binary_search_by_key(&name, |function| function.name).ok().map(|at| &functions()[at])
}

impl Function {
    /// The name is what `description` starts with.
    const fn new(description: &'static str, arity: RangeInclusive<usize>, kind: Kind) -> Self {
        let mut length = 0;
        while description.as_bytes()[length] != b'(' {
            length += 1;
        }
        Self {
            name: description.split_at(length).0,
            description,
            arity,
            kind,
            values: MANY,
            can_ignore_nulls: false,
            can_be_ordered: false,
        }
    }

    const fn ignoring_nulls(self) -> Self {
        Self { can_ignore_nulls: true, ..self }
    }

    /// Marks an aggregate that takes `WITHIN GROUP (ORDER BY ..)`.
    const fn ordered(self) -> Self {
        Self { can_be_ordered: true, ..self }
    }

    pub fn is_table_valued(&self) -> bool {
        matches!(self.kind, Kind::Table(_))
    }

    pub(super) fn check_arity(&self, count: usize) -> Result<()> {
        if !self.arity.contains(&count) {
            bail!(WrongArguments, "{} cannot be called with {count} arguments. Usage: {}", self.name, self.description);
        }
        Ok(())
    }
}

const fn scalar(description: &'static str, arity: RangeInclusive<usize>, build: Build) -> Function {
    Function::new(description, arity, Kind::Scalar(build))
}

/// What a statement knows of its session. Functions turn it into constants.
#[derive(Clone, Copy)]
pub(super) struct Session<'a> {
    pub database: &'a str,
    pub user: &'a str,
    /// When the statement was planned, in microseconds since 1970.
    pub now: i64,
}

/// One of DataFusion's aggregate or window functions, for the query block to compute.
pub(super) struct OverRows {
    pub function: WindowFunctionDefinition,
    pub arguments: Vec<Expr>,
    pub is_distinct: bool,
    pub ignores_nulls: bool,
}

/// One call, with as many arguments as its function takes.
pub(super) struct Call<'a> {
    pub name: &'static str,
    pub arguments: Vec<Typed>,
    /// For each argument that is a column or a field, its name as it is written.
    pub argument_names: &'a [Option<&'a str>],
    pub rules: Rules,
    pub session: Session<'a>,
    pub is_distinct: bool,
    pub ignores_nulls: bool,
    /// Whether RESPECT NULLS is spelled out, for a function that skips them unasked.
    pub respects_nulls: bool,
    /// The keys of `WITHIN GROUP (ORDER BY ..)`.
    pub within_group: Vec<(Typed, SortOptions)>,
    pub is_windowed: bool,
    /// Whether rows leave the window's frame as well as enter it.
    pub is_sliding: bool,
    /// Whether the window has an order, or a frame smaller than the partition.
    pub is_framed: bool,
    /// Returns a reference to the result.
    pub set_aside: &'a dyn Fn(OverRows) -> Result<Expr>,
    pub lambda_count: usize,
    pub lambda: &'a ResolveLambda<'a>,
}

/// Takes a lambda's position among the lambdas, the types of its parameters, and how many of them it must name.
type ResolveLambda<'a> = dyn Fn(usize, &[DataType], usize) -> Result<Lambda> + 'a;

impl Call<'_> {
    /// Takes the first of the remaining arguments.
    fn next(&mut self) -> Typed {
        self.arguments.remove(0)
    }

    fn next_as(&mut self, data_type: &DataType) -> Result<Typed> {
        self.rules.coerce(self.next(), data_type, self.name)
    }

    /// Takes the remaining arguments as `types`, the last of which repeats.
    fn rest_as(&mut self, types: &[DataType]) -> Result<Vec<Typed>> {
        let types = types.iter().chain(types.last().into_iter().cycle());
        self.arguments.drain(..).zip(types).map(|(value, to)| self.rules.coerce(value, to, self.name)).collect()
    }

    /// Fills in the optional argument at `position`.
    fn or_default(mut self, position: usize, value: Typed) -> Self {
        self.arguments.extend((self.arguments.len() == position).then_some(value));
        self
    }

    fn kernel(mut self, types: &[DataType], output: DataType, run: Run) -> Result<Typed> {
        Ok(Typed::kernel(self.name, output, self.rest_as(types)?, run))
    }

    /// A kernel whose rejected rows are NULL if the function's name starts with `try_`, or without ANSI mode.
    fn fallible(mut self, types: &[DataType], output: DataType, run: Run) -> Result<Typed> {
        let kernel = Kernel::new(self.name, output, run).lenient_if(!self.rules.ansi || self.name.starts_with("try_"));
        Ok(Typed::apply(kernel, self.rest_as(types)?))
    }

    fn library(mut self, types: &[DataType], output: DataType, function: Arc<ScalarUDF>) -> Result<Typed> {
        Ok(Typed::library(function, output, self.rest_as(types)?))
    }

    /// `output` is the type that `function` itself returns.
    fn over_rows(
        &self,
        function: impl Into<WindowFunctionDefinition>,
        arguments: Vec<Typed>,
        output: DataType,
    ) -> Result<Typed> {
        let (is_distinct, ignores_nulls) = (self.is_distinct, self.ignores_nulls);
        let with_one_zero = |value: Typed| if is_distinct { value.with_one_zero() } else { Ok(value) };
        let arguments = arguments.into_iter().map(with_one_zero).collect::<Result<_>>()?;
        let call =
            OverRows { function: function.into(), arguments: expressions(arguments), is_distinct, ignores_nulls };
        Ok(Typed::new((self.set_aside)(call)?, output))
    }

    /// For an argument that Spark does not cast unasked. An untyped NULL always passes.
    fn require(&self, position: usize, is_accepted: impl Fn(&DataType) -> bool) -> Result<()> {
        let value = &self.arguments[position];
        if value.data_type.is_null() || is_accepted(&value.data_type) { Ok(()) } else { self.mismatch(value) }
    }

    fn require_whole_partition(&self) -> Result<()> {
        if self.is_framed {
            bail!(InvalidStatement, "The window of {} cannot have ORDER BY or a frame.", self.name);
        }
        Ok(())
    }

    fn mismatch<T>(&self, value: &Typed) -> Result<T> {
        bail!(TypeMismatch, "{} does not take a value of the type {}.", self.name, value.type_name())
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;

    #[test]
    fn no_name_is_listed_twice() {
        assert_eq!(functions().windows(2).find(|pair| pair[0].name == pair[1].name).map(|pair| pair[0].name), None);
    }

    #[test]
    fn the_manual_lists_every_function() {
        let mut page = format!(
            "# Functions\n\nThese {} functions answer as Spark's do. Any other name is an error.\n\n\
             This page is generated from the table of functions by `UPDATE_EXPECT=1 cargo test`.\n",
            functions().len()
        );
        for (title, family) in FAMILIES {
            write!(page, "\n## {title}\n\n| Call | Result |\n| --- | --- |\n").unwrap();
            for function in *family {
                let (usage, sentence) = function.description.split_once(" - ").unwrap();
                writeln!(page, "| `{usage}` | {sentence} |").unwrap();
            }
        }
        expect_test::expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/docs/functions.md")].assert_eq(&page);
    }
}
