//! Vectorised code for the places where DataFusion's answer is not Spark's.
//!
//! A kernel is a plain function. All it depends on, the time zone included, is among its arguments,
//! and the resolver has already cast those to the types that it reads.

pub mod arithmetic;
pub mod array;
pub mod bytes;
pub mod cast;
mod cast_text;
pub mod charset;
pub mod choice;
pub mod csv;
pub mod date_arithmetic;
pub mod date_text;
pub mod decimal;
pub mod encoding;
pub mod fold;
pub mod format;
pub mod frame_value;
pub mod hash;
pub mod higher_order;
pub mod interval;
pub mod interval_text;
pub mod json;
pub mod lambda;
pub mod map;
pub mod members;
pub mod nested;
pub mod pattern;
pub mod random;
pub mod records;
pub mod sequence;
pub mod sliding_sum;
pub mod sort_key;
pub mod sum;
pub mod text;
pub mod time_units;
pub mod url;
pub mod windowed;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use datafusion::arrow::array::{
    Array, ArrayAccessor, ArrayRef, AsArray, BooleanArray, PrimitiveArray, PrimitiveBuilder, StringViewArray,
    StringViewBuilder, UInt32Array, make_array, new_empty_array,
};
use datafusion::arrow::buffer::NullBuffer;
use datafusion::arrow::datatypes::{ArrowPrimitiveType, DataType};
use datafusion::common::tree_node::{TreeNode, TreeNodeRecursion};
use datafusion::common::{Result as DataFusionResult, ScalarValue};
use datafusion::logical_expr::{ColumnarValue, Expr, ScalarFunctionArgs, ScalarUDFImpl, Signature, Volatility};

use self::nested::take;
use super::limits;
use crate::error::{Error, Place, Result};
use crate::memory;
use crate::values::TimeZone;
use crate::values::size::written_size;
use crate::values::types::type_name;

pub type Run = fn(&Batch) -> Result<ArrayRef>;

#[derive(Debug)]
pub struct Kernel {
    /// Such as `cast<int>`. DataFusion takes two calls with one name and equal arguments to be the same.
    name: String,
    output: DataType,
    inputs: Vec<DataType>,
    signature: Signature,
    run: Run,
    rejects_values: bool,
    is_lenient: bool,
    /// Where the statement asks for it, for errors.
    place: OnceLock<Place>,
}

/// Marks the kernels that one piece of syntax added. Those of its operands have their places already.
pub fn mark_place(expr: &Expr, place: Place) {
    fn mark(expr: &Expr, place: Place, levels: usize) {
        let kernel =
            if let Expr::ScalarFunction(call) = expr { call.func.inner().downcast_ref::<Kernel>() } else { None };
        if levels > 0 && kernel.is_none_or(|kernel| kernel.place.set(place).is_ok()) {
            let mark_child = |child: &Expr| {
                mark(child, place, levels - 1);
                Ok(TreeNodeRecursion::Continue)
            };
            expr.apply_children(mark_child).expect("the visit has no errors");
        }
    }
    // No rule nests its own kernels deeper, and without a bound a deep expression would take quadratic time.
    mark(expr, place, 4);
}

impl Kernel {
    pub fn new(name: &str, output: DataType, run: Run) -> Self {
        let name = format!("{name}<{}>", type_name(&output));
        let signature = Signature::user_defined(Volatility::Immutable);
        Self {
            name,
            output,
            inputs: Vec::new(),
            signature,
            run,
            rejects_values: false,
            is_lenient: false,
            place: OnceLock::new(),
        }
    }

    /// For a kernel that calls [`Batch::reject`]: whether a rejected row is NULL or fails the statement.
    pub fn lenient_if(self, is_lenient: bool) -> Self {
        if is_lenient {
            Self { name: format!("lenient_{}", self.name), is_lenient, ..self }
        } else {
            self.rejecting_values()
        }
    }

    /// Marks a kernel that fails on values which queries commonly rule out first, such as a zero divisor.
    pub fn rejecting_values(self) -> Self {
        Self { rejects_values: true, ..self }
    }

    pub fn rejects_values(&self) -> bool {
        self.rejects_values
    }

    pub fn taking(self, inputs: Vec<DataType>) -> Self {
        Self { inputs, ..self }
    }

    pub fn inputs(&self) -> &[DataType] {
        &self.inputs
    }

    pub fn output(&self) -> &DataType {
        &self.output
    }

    pub fn evaluate(&self, arguments: &[ColumnarValue], rows: usize) -> Result<ColumnarValue> {
        // Without rows nothing is evaluated, so a constant such as 1 / 0 must not fail.
        if rows == 0 {
            return Ok(ColumnarValue::Array(new_empty_array(&self.output)));
        }
        memory::check()?;
        let is_constant = arguments.iter().all(|argument| matches!(argument, ColumnarValue::Scalar(_)));
        let arrays = arguments.iter().map(|argument| match argument {
            ColumnarValue::Array(array) => Ok(array.clone()),
            ColumnarValue::Scalar(value) => value.to_array(),
        });
        let arguments = arrays.collect::<DataFusionResult<_>>()?;
        let rows = if is_constant { 1 } else { rows };
        let result = (self.run)(&Batch { arguments, rows, output: &self.output, is_lenient: self.is_lenient })?;
        if !is_constant {
            return Ok(result.into());
        }
        // A constant is copied here, and again by whatever reads it.
        memory::expect(2 * written_size(&result))?;
        Ok(ScalarValue::try_from_array(&result, 0)?.into())
    }
}

impl PartialEq for Kernel {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.output == other.output
    }
}

impl Eq for Kernel {}

impl Hash for Kernel {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl ScalarUDFImpl for Kernel {
    fn name(&self) -> &str {
        &self.name
    }

    fn schema_name(&self, arguments: &[Expr]) -> DataFusionResult<String> {
        call_name(&self.name, arguments)
    }

    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn coerce_types(&self, types: &[DataType]) -> DataFusionResult<Vec<DataType>> {
        Ok(with_typed_nulls(types, &self.inputs))
    }

    fn return_type(&self, _: &[DataType]) -> DataFusionResult<DataType> {
        Ok(self.output.clone())
    }

    fn invoke_with_args(&self, call: ScalarFunctionArgs) -> DataFusionResult<ColumnarValue> {
        let placed = |error: Error| self.place.get().into_iter().fold(error, |error, place| error.at(*place));
        Ok(self.evaluate(&call.args, call.number_rows).map_err(placed)?)
    }
}

/// DataFusion's own name for a call spells out the arguments, and it asks at every level of an expression each time it
/// needs a type, which takes cubic time. But a join finds its keys by name, so equal calls of their size get one name.
fn call_name(function: &str, arguments: &[Expr]) -> DataFusionResult<String> {
    let mut nodes = 0;
    for argument in arguments {
        let is_large = argument.exists(|node| {
            nodes += 1;
            Ok(nodes > 64 || matches!(node, Expr::ScalarSubquery(_)))
        });
        if is_large? {
            return Ok(format!("{function}@{:p}", function.as_ptr()));
        }
    }
    let mut hasher = DefaultHasher::new();
    arguments.hash(&mut hasher);
    Ok(format!("{function}@{:x}", hasher.finish()))
}

/// The optimiser tries a condition on untyped NULLs in place of its columns, to see whether it rules them out.
fn with_typed_nulls(given: &[DataType], planned: &[DataType]) -> Vec<DataType> {
    let typed = |(at, given): (usize, &DataType)| planned.get(at).filter(|_| given.is_null()).unwrap_or(given).clone();
    given.iter().enumerate().map(typed).collect()
}

/// A kernel's input. An argument has either one value for each row, or one for all of them.
pub struct Batch<'a> {
    pub arguments: Vec<ArrayRef>,
    pub rows: usize,
    pub output: &'a DataType,
    pub is_lenient: bool,
}

/// Reads an argument by row, whether or not it is constant.
pub struct Argument<A>(A);

impl<A: ArrayAccessor> Argument<A> {
    pub fn at(&self, row: usize) -> A::Item {
        self.0.value(row.min(self.0.len() - 1))
    }

    /// `None` for NULL.
    pub fn get(&self, row: usize) -> Option<A::Item> {
        self.0.is_valid(row.min(self.0.len() - 1)).then(|| self.at(row))
    }
}

/// What was made of the latest row's text, such as a pattern, so that a constant is compiled only once.
pub struct Latest<'a, T> {
    make: fn(&str) -> Result<T>,
    made: Option<(&'a str, T)>,
}

impl<'a, T> Latest<'a, T> {
    pub fn new(make: fn(&str) -> Result<T>) -> Self {
        Self { make, made: None }
    }

    pub fn get(&mut self, text: &'a str) -> Result<&T> {
        if !self.made.as_ref().is_some_and(|&(latest, _)| std::ptr::eq(latest, text) || latest == text) {
            self.made = Some((text, (self.make)(text)?));
        }
        Ok(&self.made.as_ref().expect("it has just been made").1)
    }
}

impl<'a> Batch<'a> {
    /// The input of a kernel over one array, such as the elements of another kernel's argument.
    pub fn of(array: &ArrayRef, output: &'a DataType) -> Self {
        Self { arguments: vec![array.clone()], rows: array.len(), output, is_lenient: false }
    }

    /// What a row without an answer becomes: NULL in a `try_` function or without ANSI mode, and otherwise an error.
    pub fn reject<V>(&self, error: impl FnOnce() -> Error) -> Result<Option<V>> {
        if self.is_lenient { Ok(None) } else { Err(error()) }
    }

    pub fn values<T: ArrowPrimitiveType>(&self, index: usize) -> Argument<&PrimitiveArray<T>> {
        Argument(self.arguments[index].as_primitive())
    }

    pub fn strings(&self, index: usize) -> Argument<&StringViewArray> {
        Argument(self.arguments[index].as_string_view())
    }

    pub fn flags(&self, index: usize) -> Argument<&BooleanArray> {
        Argument(self.arguments[index].as_boolean())
    }

    pub fn zone(&self, index: usize) -> Result<TimeZone> {
        self.strings(index).at(0).parse()
    }

    /// The argument with a value for each row.
    pub fn column(&self, index: usize) -> Result<ArrayRef> {
        let argument = &self.arguments[index];
        if argument.len() == self.rows {
            return Ok(argument.clone());
        }
        take(argument, &UInt32Array::from_value(0, self.rows))
    }

    /// The rows in which any argument is NULL.
    pub fn nulls(&self) -> Option<NullBuffer> {
        self.arguments.iter().fold(None, |so_far, argument| match argument.logical_nulls() {
            Some(nulls) if nulls.len() == self.rows => NullBuffer::union(so_far.as_ref(), Some(&nulls)),
            Some(nulls) if nulls.null_count() > 0 => Some(NullBuffer::new_null(self.rows)),
            _ => so_far,
        })
    }

    /// Calls `value` for each row in which no argument is NULL.
    pub fn each<V>(
        &self,
        mut value: impl FnMut(usize) -> Result<Option<V>>,
    ) -> impl Iterator<Item = Result<Option<V>>> {
        let nulls = self.nulls();
        (0..self.rows)
            .map(move |row| if nulls.as_ref().is_some_and(|n| n.is_null(row)) { Ok(None) } else { value(row) })
    }

    pub fn try_primitives<T: ArrowPrimitiveType>(
        &self,
        value: impl FnMut(usize) -> Result<Option<T::Native>>,
    ) -> Result<ArrayRef> {
        let mut results = PrimitiveBuilder::<T>::with_capacity(self.rows).with_data_type(self.output.clone());
        for result in self.each(value) {
            results.append_option(result?);
        }
        Ok(Arc::new(results.finish()))
    }

    pub fn primitives<T: ArrowPrimitiveType>(
        &self,
        mut value: impl FnMut(usize) -> Result<T::Native>,
    ) -> Result<ArrayRef> {
        self.try_primitives::<T>(|row| value(row).map(Some))
    }

    pub fn booleans(&self, value: impl FnMut(usize) -> Result<Option<bool>>) -> Result<ArrayRef> {
        Ok(Arc::new(self.each(value).collect::<Result<BooleanArray>>()?))
    }

    /// `write` is given an empty buffer for each row.
    pub fn texts(&self, mut write: impl FnMut(usize, &mut String) -> Result<()>) -> Result<ArrayRef> {
        self.try_texts(|row, text| write(row, text).map(Some))
    }

    /// As [`Self::texts`], where `None` makes the row NULL.
    pub fn try_texts(&self, mut write: impl FnMut(usize, &mut String) -> Result<Option<()>>) -> Result<ArrayRef> {
        let nulls = self.nulls();
        let (mut results, mut text, mut bytes) = (StringViewBuilder::with_capacity(self.rows), String::new(), 0);
        for row in 0..self.rows {
            text.clear();
            if nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) || write(row, &mut text)?.is_none() {
                results.append_null();
                continue;
            }
            bytes += text.len();
            limits::VALUE_BYTES.check(bytes)?;
            results.append_value(&text);
        }
        Ok(Arc::new(results.finish()))
    }

    /// The fast path for two arguments of one type. Its loops run over NULL slots too and have no
    /// early exit; only if `operation` gave `None` somewhere are the rows searched for a real failure.
    pub fn zip<T: ArrowPrimitiveType, O: ArrowPrimitiveType>(
        &self,
        operation: impl Fn(T::Native, T::Native) -> Option<O::Native>,
        failure: impl Fn(T::Native) -> Error,
    ) -> Result<ArrayRef> {
        let [left, right] = [0, 1].map(|index| &self.arguments[index].as_primitive::<T>().values()[..]);
        let mut failed = false;
        let mut apply = |left, right| {
            let result = operation(left, right);
            failed |= result.is_none();
            result.unwrap_or_default()
        };
        let results: Vec<_> = match (left, right) {
            (&[left], _) => right.iter().map(|&right| apply(left, right)).collect(),
            (_, &[right]) => left.iter().map(|&left| apply(left, right)).collect(),
            _ => left.iter().zip(right).map(|(&left, &right)| apply(left, right)).collect(),
        };
        if failed {
            let (left, right) = (self.values::<T>(0), self.values::<T>(1));
            return self.try_primitives::<O>(|row| match operation(left.at(row), right.at(row)) {
                None => self.reject(|| failure(right.at(row))),
                result => Ok(result),
            });
        }
        Ok(Arc::new(PrimitiveArray::<O>::new(results.into(), self.nulls()).with_data_type(self.output.clone())))
    }
}

/// The same bytes under another type of the same width.
pub fn relabel(array: &ArrayRef, data_type: &DataType) -> Result<ArrayRef> {
    Ok(make_array(array.to_data().into_builder().data_type(data_type.clone()).build()?))
}
