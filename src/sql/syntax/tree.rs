//! The syntax tree of a query.

use std::fmt;

use super::types::Declared;
use crate::error::Place;

#[derive(Clone, Debug)]
pub struct Name {
    /// Without backticks.
    pub text: String,
    pub place: Place,
}

/// A name of several parts, as it was written.
pub struct Dotted<'a>(pub &'a [Name]);

impl fmt::Display for Dotted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(|part| part.text.as_str())).join("."))
    }
}

/// A whole query, and the name of each table, view or WITH query that it reads.
#[derive(Debug)]
pub struct Parsed {
    pub query: Query,
    pub sources: Vec<Vec<Name>>,
}

#[derive(Debug)]
pub struct Query {
    pub with: Vec<WithQuery>,
    pub body: Body,
    /// Also the keys of SORT BY and CLUSTER BY, since rows in order are in order within any partition.
    pub order: Option<Order>,
    pub distribute_by: Vec<Expr>,
    pub limit: Option<Expr>,
    pub offset: Option<Expr>,
}

impl From<Body> for Query {
    fn from(body: Body) -> Self {
        Self { with: Vec::new(), body, order: None, distribute_by: Vec::new(), limit: None, offset: None }
    }
}

#[derive(Debug)]
pub struct WithQuery {
    pub alias: Alias,
    pub query: Query,
    /// The most rounds, if it is RECURSIVE and reads itself.
    pub rounds: Option<usize>,
}

#[derive(Debug)]
pub enum Body {
    Select(Box<Select>),
    Nested(Box<Query>),
    Table(Box<Table>),
    /// Applied from the left.
    SetOperations(Box<Body>, Vec<SetStep>),
}

#[derive(Debug)]
pub struct SetStep {
    pub operator: SetOperator,
    pub is_distinct: bool,
    pub operand: Body,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SetOperator {
    Union,
    Intersect,
    Except,
}

impl SetOperator {
    pub fn word(self) -> &'static str {
        match self {
            Self::Union => "UNION",
            Self::Intersect => "INTERSECT",
            Self::Except => "EXCEPT",
        }
    }
}

#[derive(Debug, Default)]
pub struct Select {
    pub is_distinct: bool,
    pub items: Vec<Item>,
    pub from: Option<Table>,
    pub selection: Option<Expr>,
    pub group_by: Option<GroupBy>,
    pub having: Option<Expr>,
    pub windows: Vec<(Name, Over)>,
    pub qualify: Option<Expr>,
}

#[derive(Debug)]
pub struct Item {
    pub value: Expr,
    /// Only a generator may have more than one.
    pub aliases: Vec<Name>,
}

impl From<Expr> for Item {
    fn from(value: Expr) -> Self {
        Self { value, aliases: Vec::new() }
    }
}

#[derive(Debug)]
pub enum GroupBy {
    /// The parser cannot tell `ALL` from a column of that name.
    Keys(Vec<Expr>),
    /// Every combination of one set from each.
    Sets(Vec<Sets>),
    /// Hive's `GROUP BY a, b GROUPING SETS (..)`.
    KeysAndSets(Vec<Expr>, Sets),
}

#[derive(Debug)]
pub enum Sets {
    One(Vec<Expr>),
    Rollup(Vec<Vec<Expr>>),
    Cube(Vec<Vec<Expr>>),
    Several(Vec<Sets>),
}

pub type Order = Vec<SortKey>;

#[derive(Debug)]
pub struct SortKey {
    pub value: Expr,
    pub is_descending: bool,
    pub has_nulls_first: bool,
}

#[derive(Debug)]
pub struct Alias {
    pub name: Name,
    pub columns: Vec<Name>,
}

#[derive(Debug)]
pub enum Table {
    Named(Vec<Name>),
    Subquery(Box<Query>),
    /// The input of a `|>` step, whose tables can still be named.
    Piped(Box<Query>),
    Function(Box<Call>),
    Values(Vec<Expr>),
    Aliased(Box<Table>, Alias),
    Sampled(Box<Table>, Sample),
    /// A table, and what is applied to it from the left.
    Steps(Box<Table>, Vec<(Step, Place)>),
}

#[derive(Debug)]
pub enum Step {
    Join(Join),
    LateralView { is_outer: bool, call: Call, alias: Alias },
    Pivot { aggregates: Vec<Item>, columns: Vec<Name>, values: Vec<Item> },
    Unpivot(Unpivot),
    Alias(Name),
}

#[derive(Debug)]
pub struct Join {
    pub kind: JoinKind,
    pub is_lateral: bool,
    pub right: Table,
    pub on: On,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JoinKind {
    Inner,
    Left,
    Right,
    Full,
    Semi,
    Anti,
}

#[derive(Debug)]
pub enum On {
    Nothing,
    Condition(Expr),
    Using(Vec<Name>),
    Natural,
}

#[derive(Debug)]
pub struct Unpivot {
    pub includes_nulls: bool,
    pub value_names: Vec<Name>,
    pub label_name: Name,
    /// The columns that become one row, and that row's label.
    pub rows: Vec<(Vec<Vec<Name>>, Option<Name>)>,
}

#[derive(Debug)]
pub enum Sample {
    Rows(Expr),
    Fraction { fraction: f64, seed: Option<i64> },
}

#[derive(Debug)]
pub struct Expr {
    pub form: Form,
    /// Of its operator, if it has one, and otherwise of its start.
    pub place: Place,
}

#[derive(Debug)]
pub enum Form {
    Name(Vec<Name>),
    Star(Box<Star>),
    Literal(Literal),
    Field(Box<Expr>, Name),
    Subscript(Box<Expr>, Box<Expr>),
    Cast {
        value: Box<Expr>,
        to: Declared,
        is_try: bool,
    },
    /// `-`, `+` or `~`.
    Unary(&'static str, Box<Expr>),
    /// The operator is in one spelling: `=` for `==`, and `<=>` for IS NOT DISTINCT FROM.
    Binary(Box<Expr>, &'static str, Box<Expr>),
    /// `AND`, `OR` or `||`, without nesting.
    Chain(&'static str, Vec<Expr>),
    Not(Box<Expr>),
    IsNull {
        value: Box<Expr>,
        is_negated: bool,
    },
    /// `None` is UNKNOWN.
    Is(Box<Expr>, Option<bool>),
    Between(Box<[Expr; 3]>),
    InList(Box<Expr>, Vec<Expr>),
    InQuery(Box<Expr>, Box<Query>),
    Exists(Box<Query>),
    Subquery(Box<Query>),
    Like(Box<Like>),
    Case {
        operand: Option<Box<Expr>>,
        branches: Vec<(Expr, Expr)>,
        otherwise: Option<Box<Expr>>,
    },
    /// `(a, b)` or `struct(a, b)`.
    Row(Vec<Item>),
    Call(Box<Call>),
    Lambda(Vec<Name>, Box<Expr>),
}

#[derive(Debug)]
pub enum Literal {
    Null,
    Boolean(bool),
    /// With its sign and its suffix.
    Number(String),
    Text(String),
    Hex(String),
    /// A type's name and a text. An interval's is all that follows `INTERVAL`, without quotes.
    Typed(String, String),
}

#[derive(Debug, Default)]
pub struct Star {
    pub prefix: Vec<Name>,
    pub except: Vec<Vec<Name>>,
    /// From `|> SET`.
    pub replaced: Vec<(Name, Expr)>,
}

#[derive(Debug)]
pub struct Like {
    pub value: Expr,
    pub patterns: Vec<Expr>,
    /// How the tests of several patterns are joined: `AND` or `OR`.
    pub connective: &'static str,
    pub escape: char,
    pub ignores_case: bool,
    /// Applies to each pattern.
    pub is_negated: bool,
}

#[derive(Debug)]
pub struct Call {
    pub name: Vec<Name>,
    pub is_distinct: bool,
    pub arguments: Vec<Expr>,
    pub within_group: Order,
    pub filter: Option<Expr>,
    /// `Some(false)` is RESPECT NULLS.
    pub ignores_nulls: Option<bool>,
    pub over: Option<Over>,
}

impl Call {
    pub fn new(name: Vec<Name>, arguments: Vec<Expr>) -> Self {
        let within_group = Vec::new();
        Self { name, is_distinct: false, arguments, within_group, filter: None, ignores_nulls: None, over: None }
    }
}

#[derive(Debug)]
pub enum Over {
    Named(Name),
    Window(Window),
}

#[derive(Debug)]
pub struct Window {
    pub partition_by: Vec<Expr>,
    pub order: Order,
    pub frame: Option<Box<Frame>>,
}

#[derive(Debug)]
pub struct Frame {
    pub is_range: bool,
    pub start: Bound,
    pub end: Bound,
}

/// `None` is UNBOUNDED.
#[derive(Debug)]
pub enum Bound {
    Preceding(Option<Expr>),
    CurrentRow,
    Following(Option<Expr>),
}
