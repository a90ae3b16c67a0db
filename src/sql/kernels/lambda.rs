//! Functions that take lambdas. A lambda's body is evaluated on all the elements of a batch at once.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use datafusion::arrow::array::{ArrayRef, RecordBatch, UInt32Array, new_empty_array};
use datafusion::arrow::datatypes::DataType;
use datafusion::common::{DFSchema, Result as DataFusionResult};
use datafusion::logical_expr::execution_props::ExecutionProps;
use datafusion::logical_expr::physical_planning_context::PhysicalPlanningContext;
use datafusion::logical_expr::{ColumnarValue, Expr, ScalarFunctionArgs, ScalarUDFImpl, Signature, Volatility};
use datafusion::optimizer::simplify_expressions::{ExprSimplifier, SimplifyContext};
use datafusion::physical_expr::{PhysicalExpr, create_physical_expr};

use super::nested::take;
use super::{Batch, call_name, with_typed_nulls};
use crate::error::Result;

pub type RunWithLambdas = fn(&Batch, &[Closure]) -> Result<ArrayRef>;

/// A lambda's expression. It reads columns that are named by position: its parameters, and then what it captures.
#[derive(Debug)]
pub struct Body {
    expr: Expr,
    output: DataType,
    captures: usize,
    compiled: OnceLock<Arc<dyn PhysicalExpr>>,
}

impl Body {
    pub fn new(expr: Expr, output: DataType, captures: usize) -> Self {
        Self { expr, output, captures, compiled: OnceLock::new() }
    }

    pub fn column_name(position: usize) -> String {
        format!("${position}")
    }
}

/// A lambda, with the values that it captured from one batch.
pub struct Closure<'a> {
    body: &'a Body,
    captured: &'a [ArrayRef],
}

impl Closure<'_> {
    /// `owners` has, for each value of the parameters, the row that it belongs to.
    pub fn call(&self, parameters: &[&ArrayRef], owners: &UInt32Array) -> Result<ArrayRef> {
        if owners.is_empty() {
            return Ok(new_empty_array(&self.body.output));
        }
        let mut columns: Vec<ArrayRef> = parameters.iter().copied().cloned().collect();
        for captured in self.captured {
            columns.push(take(captured, owners)?);
        }
        let named = columns.into_iter().enumerate().map(|(at, column)| (Body::column_name(at), column, true));
        let batch = RecordBatch::try_from_iter_with_nullable(named)?;
        let compiled = match self.body.compiled.get() {
            Some(compiled) => compiled,
            None => {
                let schema = Arc::new(DFSchema::try_from(batch.schema())?);
                let simplifier = ExprSimplifier::new(SimplifyContext::builder().with_schema(schema.clone()).build());
                let expr = simplifier.coerce(self.body.expr.clone(), &schema)?;
                let compiled =
                    create_physical_expr(&expr, &schema, &ExecutionProps::new(), &PhysicalPlanningContext::default())?;
                self.body.compiled.get_or_init(|| compiled)
            }
        };
        Ok(compiled.evaluate(&batch)?.into_array(owners.len())?)
    }
}

/// Its arguments are its values, and then what each lambda captures.
#[derive(Debug)]
pub struct HigherOrder {
    name: String,
    output: DataType,
    /// The types of its values.
    inputs: Vec<DataType>,
    signature: Signature,
    bodies: Vec<Body>,
    run: RunWithLambdas,
}

impl HigherOrder {
    pub fn new(name: &str, inputs: Vec<DataType>, output: DataType, bodies: Vec<Body>, run: RunWithLambdas) -> Self {
        let is_random = bodies.iter().any(|body| body.expr.is_volatile());
        let signature = Signature::user_defined(if is_random { Volatility::Volatile } else { Volatility::Immutable });
        // DataFusion takes two calls with one name and equal arguments to be the same.
        let mut lambdas = DefaultHasher::new();
        bodies.iter().for_each(|body| (&body.expr, body.captures).hash(&mut lambdas));
        Self { name: format!("{name}<{:x}>", lambdas.finish()), output, inputs, signature, bodies, run }
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Expr> {
        self.bodies.iter().map(|body| &body.expr)
    }
}

impl PartialEq for HigherOrder {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.output == other.output
    }
}

impl Eq for HigherOrder {}

impl Hash for HigherOrder {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl ScalarUDFImpl for HigherOrder {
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
        let rows = call.number_rows;
        if rows == 0 {
            return Ok(new_empty_array(&self.output).into());
        }
        let mut arguments = call.args.iter().map(|it| it.to_array(rows)).collect::<DataFusionResult<Vec<_>>>()?;
        let captured =
            arguments.split_off(arguments.len() - self.bodies.iter().map(|body| body.captures).sum::<usize>());
        let mut rest = &captured[..];
        let closures = self
            .bodies
            .iter()
            .map(|body| Closure { body, captured: rest.split_off(..body.captures).unwrap_or_default() });
        let batch = Batch { arguments, rows, output: &self.output, is_lenient: false };
        Ok((self.run)(&batch, &Vec::from_iter(closures))?.into())
    }
}
