//! The value in one row of a window's frame.
//!
//! This is an aggregate, since DataFusion drops the `FILTER` of any other window function.

use std::collections::VecDeque;

use datafusion::arrow::array::{Array, ArrayRef};
use datafusion::arrow::compute::{filter, is_not_null};
use datafusion::arrow::datatypes::DataType;
use datafusion::common::{Result, ScalarValue, internal_err};
use datafusion::logical_expr::function::AccumulatorArgs;
use datafusion::logical_expr::{Accumulator, AggregateUDFImpl, Signature, Volatility};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Position {
    /// From 0.
    At(usize),
    Last,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct FrameValue {
    name: String,
    position: Position,
    signature: Signature,
}

impl FrameValue {
    pub fn new(position: Position) -> Self {
        let name = format!("value_{position:?}").to_lowercase();
        Self { name, position, signature: Signature::any(1, Volatility::Immutable) }
    }

    fn frame(&self, call: &AccumulatorArgs, is_sliding: bool) -> Result<Box<dyn Accumulator>> {
        let (position, skips_nulls, null) = (self.position, call.ignore_nulls, call.return_type().try_into()?);
        Ok(Box::new(Frame { position, skips_nulls, is_sliding, null, pieces: VecDeque::new(), left_out: 0 }))
    }
}

impl AggregateUDFImpl for FrameValue {
    fn name(&self) -> &str {
        &self.name
    }

    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn return_type(&self, types: &[DataType]) -> Result<DataType> {
        Ok(types[0].clone())
    }

    fn supports_null_handling_clause(&self) -> bool {
        true
    }

    fn accumulator(&self, call: AccumulatorArgs) -> Result<Box<dyn Accumulator>> {
        self.frame(&call, false)
    }

    fn create_sliding_accumulator(&self, call: AccumulatorArgs) -> Result<Box<dyn Accumulator>> {
        self.frame(&call, true)
    }
}

#[derive(Debug)]
struct Frame {
    position: Position,
    skips_nulls: bool,
    is_sliding: bool,
    null: ScalarValue,
    /// None is empty. Unless rows leave the frame, only the piece with the wanted row is kept.
    pieces: VecDeque<ArrayRef>,
    /// How many rows came before that piece.
    left_out: usize,
}

impl Accumulator for Frame {
    fn update_batch(&mut self, values: &[ArrayRef]) -> Result<()> {
        let piece = match &values[0] {
            values if self.skips_nulls && values.logical_null_count() > 0 => filter(values, &is_not_null(values)?)?,
            values => values.clone(),
        };
        match self.position {
            _ if piece.is_empty() => {}
            _ if self.is_sliding => self.pieces.push_back(piece),
            Position::At(_) if !self.pieces.is_empty() => {}
            Position::At(wanted) if self.left_out + piece.len() <= wanted => self.left_out += piece.len(),
            _ => {
                self.pieces.clear();
                self.pieces.push_back(piece);
            }
        }
        Ok(())
    }

    fn retract_batch(&mut self, values: &[ArrayRef]) -> Result<()> {
        let mut count = values[0].len() - if self.skips_nulls { values[0].logical_null_count() } else { 0 };
        while count > 0
            && let Some(piece) = self.pieces.pop_front()
        {
            if piece.len() > count {
                self.pieces.push_front(piece.slice(count, piece.len() - count));
            }
            count = count.saturating_sub(piece.len());
        }
        Ok(())
    }

    fn supports_retract_batch(&self) -> bool {
        true
    }

    fn evaluate(&mut self) -> Result<ScalarValue> {
        let found = match self.position {
            Position::Last => self.pieces.back().map(|piece| (piece, piece.len() - 1)),
            Position::At(wanted) => {
                let mut end = self.left_out;
                self.pieces.iter().find_map(|piece| {
                    end += piece.len();
                    (wanted < end).then(|| (piece, wanted + piece.len() - end))
                })
            }
        };
        found.map_or_else(|| Ok(self.null.clone()), |(piece, row)| ScalarValue::try_from_array(piece, row))
    }

    fn state(&mut self) -> Result<Vec<ScalarValue>> {
        internal_err!("A frame has no partial state.")
    }

    fn merge_batch(&mut self, _: &[ArrayRef]) -> Result<()> {
        internal_err!("A frame has no partial state.")
    }

    /// The pieces are slices of batches that the window holds anyway.
    fn size(&self) -> usize {
        size_of::<Self>() + self.pieces.capacity() * size_of::<ArrayRef>()
    }
}
