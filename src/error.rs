//! Errors as the person at the prompt reads them: a class, a sentence and an SQLSTATE.

use std::any::Any;
use std::fmt;

use datafusion::arrow::error::ArrowError;
use datafusion::error::DataFusionError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! error_kinds {
    ($($(#[$doc:meta])* $kind:ident = $class:literal, $sql_state:literal;)*) => {
        /// What went wrong. Where Spark has a class for it, the class and the SQLSTATE are Spark's.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum ErrorKind { $($(#[$doc])* $kind,)* }

        impl ErrorKind {
            /// The name in brackets that opens the message. dbt matches on some of these.
            pub fn class(self) -> &'static str {
                match self { $(Self::$kind => $class,)* }
            }

            pub fn sql_state(self) -> &'static str {
                match self { $(Self::$kind => $sql_state,)* }
            }
        }
    };
}

error_kinds! {
    Syntax = "PARSE_SYNTAX_ERROR", "42601";
    /// Valid for Spark or HiveServer2, but not something Tailgate does.
    Unsupported = "UNSUPPORTED_FEATURE", "0A000";
    /// A statement that parses but has no meaning, where no closer kind fits.
    InvalidStatement = "INVALID_STATEMENT", "42000";
    LimitExceeded = "LIMIT_EXCEEDED", "54000";

    DatabaseNotFound = "SCHEMA_NOT_FOUND", "42704";
    DatabaseExists = "SCHEMA_ALREADY_EXISTS", "42P06";
    DatabaseNotEmpty = "SCHEMA_NOT_EMPTY", "2BP01";
    /// The SQLSTATE is Hive's, which JDBC tools know.
    TableNotFound = "TABLE_OR_VIEW_NOT_FOUND", "42S02";
    TableExists = "TABLE_OR_VIEW_ALREADY_EXISTS", "42P07";
    ColumnNotFound = "UNRESOLVED_COLUMN", "42703";
    ColumnExists = "COLUMN_ALREADY_EXISTS", "42711";
    FunctionNotFound = "UNRESOLVED_ROUTINE", "42883";
    AmbiguousName = "AMBIGUOUS_REFERENCE", "42704";
    MissingAggregation = "MISSING_AGGREGATION", "42803";
    WrongArguments = "WRONG_NUM_ARGS", "42605";
    TypeMismatch = "DATATYPE_MISMATCH", "42K09";
    IncompatibleData = "INCOMPATIBLE_DATA_FOR_TABLE", "KD000";

    DivideByZero = "DIVIDE_BY_ZERO", "22012";
    Overflow = "ARITHMETIC_OVERFLOW", "22003";
    InvalidCast = "CAST_INVALID_INPUT", "22018";
    InvalidValue = "INVALID_PARAMETER_VALUE", "22023";
    InvalidIndex = "INVALID_ARRAY_INDEX", "22003";
    DuplicateKey = "DUPLICATED_MAP_KEY", "23505";
    TooLong = "EXCEED_LIMIT_LENGTH", "54006";
    Raised = "USER_RAISED_EXCEPTION", "P0001";
    InvalidPattern = "INVALID_DATETIME_PATTERN", "22007";
    InvalidTime = "CANNOT_PARSE_TIMESTAMP", "22007";
    MalformedRecord = "MALFORMED_RECORD_IN_PARSING", "22023";
    TooManyRows = "SCALAR_SUBQUERY_TOO_MANY_ROWS", "21000";

    /// Another statement changed the table first.
    Conflict = "CONCURRENT_WRITE", "40001";
    PathNotFound = "PATH_NOT_FOUND", "42K03";
    /// A path outside the allowed folders, a read-only table, or a setting of the server.
    NotAllowed = "INSUFFICIENT_PRIVILEGE", "42501";
    /// A data file that cannot be read as its table.
    BadFile = "FAILED_READ_FILE", "KD001";
    InvalidSetting = "INVALID_CONF_VALUE", "22022";

    InvalidSession = "INVALID_SESSION", "08003";
    InvalidOperation = "INVALID_OPERATION", "HY010";
    /// A request that does not follow the protocol.
    BadRequest = "BAD_REQUEST", "08P01";
    Unauthenticated = "AUTHENTICATION_FAILED", "28000";
    ShuttingDown = "SERVER_SHUTTING_DOWN", "57P01";
    Canceled = "QUERY_CANCELED", "HY008";
    TimedOut = "QUERY_TIMED_OUT", "HYT00";
    /// A queue or a cap is full, so the same request may succeed later.
    NoRoom = "TOO_MANY_REQUESTS", "53000";
    OutOfMemory = "OUT_OF_MEMORY", "53200";
    OutOfSpillSpace = "OUT_OF_SPILL_SPACE", "53100";
    Io = "IO_ERROR", "58030";
    /// A bug in Tailgate or in a library under it.
    Internal = "INTERNAL_ERROR", "XX000";
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

impl ErrorKind {
    /// An error of this kind. The message names the object, states the fact and offers a next step.
    pub fn error(self, message: impl Into<String>) -> Error {
        Error { kind: self, message: message.into(), place: None }
    }
}

/// Returns early with an error of the given kind and a formatted message.
macro_rules! bail {
    ($kind:ident, $($message:tt)*) => {
        return Err($crate::error::ErrorKind::$kind.error(format!($($message)*)).into())
    };
}
pub(crate) use bail;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    place: Option<Place>,
}

/// A position in a statement's text, counting characters from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub line: u32,
    pub column: u32,
}

impl Place {
    pub const START: Self = Self { line: 1, column: 1 };
}

impl Error {
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The sentences, without the class and the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Says where in the statement the cause is. The first place that is given is the most exact, and stays.
    pub fn at(self, place: Place) -> Self {
        Self { place: self.place.or(Some(place)), ..self }
    }

    /// Says that the place so far is in a view's text, and leaves room for one in the statement.
    pub fn in_view(mut self, name: &str) -> Self {
        self.place
            .take()
            .into_iter()
            .fold(self, |error, place| error.and(format!("That is in the view {name}, at {place}.")))
    }

    /// Adds to the message.
    pub fn and(self, more: impl fmt::Display) -> Self {
        Self { message: format!("{} {more}", self.message), ..self }
    }

    /// `name` is spelled as the client sent it. PyHive's SQLAlchemy dialect recognises a missing
    /// table only by `SemanticException` and `Table not found <name>`, and dbt only by the class.
    pub fn table_not_found(name: &str) -> Self {
        ErrorKind::TableNotFound
            .error(format!("SemanticException: Table not found {name}. SHOW TABLES lists the tables of a database."))
    }

    /// A panic that was caught, so that it costs one statement or request.
    pub fn from_panic(panic: &(dyn Any + Send)) -> Self {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        ErrorKind::Internal
            .error(format!("This is a bug in Tailgate, which panicked: {}", text.unwrap_or("no reason given")))
    }

    /// A failed file or socket call. `action` completes "cannot ...".
    pub fn io(action: impl fmt::Display, cause: impl fmt::Display) -> Self {
        ErrorKind::Io.error(format!("cannot {action}: {cause}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}] {}", self.kind.class(), self.message)?;
        self.place.iter().try_for_each(|place| write!(f, " ({place})"))
    }
}

impl std::error::Error for Error {}

/// Lets our kernels and readers fail with our own errors from inside a running plan.
impl From<Error> for DataFusionError {
    fn from(error: Error) -> Self {
        Self::External(Box::new(error))
    }
}

impl From<DataFusionError> for Error {
    fn from(error: DataFusionError) -> Self {
        let mut causes = std::iter::successors(Some(&error as &dyn std::error::Error), |cause| {
            // An I/O error's source is not the error that it wraps, but that one's source.
            let wrapped = cause.downcast_ref::<std::io::Error>().and_then(std::io::Error::get_ref);
            wrapped.map(|wrapped| wrapped as _).or(cause.source())
        });
        if let Some(ours) = causes.find_map(|cause| cause.downcast_ref::<Self>()) {
            return ours.clone();
        }
        match error.find_root() {
            DataFusionError::ArrowError(cause, _) => Self::from(&**cause),
            DataFusionError::ParquetError(cause) => ErrorKind::BadFile.error(cause.to_string()),
            DataFusionError::ObjectStore(cause) => ErrorKind::BadFile.error(cause.to_string()),
            DataFusionError::IoError(cause) => ErrorKind::Io.error(cause.to_string()),
            DataFusionError::NotImplemented(what) => ErrorKind::Unsupported.error(what),
            DataFusionError::Plan(why) => ErrorKind::InvalidStatement.error(why),
            DataFusionError::Execution(why) => ErrorKind::InvalidValue.error(why),
            DataFusionError::ResourcesExhausted(why) => ErrorKind::OutOfMemory.error(why),
            DataFusionError::Internal(why) => ErrorKind::Internal.error(why),
            other => ErrorKind::Internal.error(other.message()),
        }
    }
}

impl From<&ArrowError> for Error {
    fn from(error: &ArrowError) -> Self {
        match error {
            ArrowError::DivideByZero => ErrorKind::DivideByZero.error("Division by zero."),
            ArrowError::ArithmeticOverflow(why) => ErrorKind::Overflow.error(why),
            ArrowError::CastError(why) | ArrowError::ParseError(why) => ErrorKind::InvalidCast.error(why),
            ArrowError::ComputeError(why) | ArrowError::InvalidArgumentError(why) => ErrorKind::InvalidValue.error(why),
            ArrowError::CsvError(why) | ArrowError::JsonError(why) | ArrowError::ParquetError(why) => {
                ErrorKind::BadFile.error(why)
            }
            ArrowError::NotYetImplemented(what) => ErrorKind::Unsupported.error(what),
            ArrowError::OffsetOverflowError(_) => {
                ErrorKind::LimitExceeded.error("One batch of text or binary values passed 2 GiB.")
            }
            other => ErrorKind::Internal.error(other.to_string()),
        }
    }
}

impl From<ArrowError> for Error {
    fn from(error: ArrowError) -> Self {
        DataFusionError::from(error).into()
    }
}
