//! Variances, covariances and what follows from them.
//!
//! These are the one-pass formulas of Welford and Pébay. The order of their operations is the one that
//! gives Spark's last digits.

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, AsArray, Float64Array};
use datafusion::arrow::datatypes::{DataType, Float64Type};

use super::{Fold, Saved, save_doubles};
use crate::error::Result;
use crate::sql::kernels::arithmetic::one_nan;

fn doubles<S>(states: &[S], result: impl Fn(&S) -> Option<f64>) -> Result<ArrayRef> {
    Ok(Arc::new(Float64Array::from_iter(states.iter().map(|state| result(state).map(one_nan)))))
}

fn ratio(dividend: f64, divisor: f64) -> Option<f64> {
    (divisor != 0.0).then(|| dividend / divisor)
}

/// A statistic of one argument.
#[derive(Clone, Copy, Debug)]
pub enum Spread {
    SumOfSquares,
    SampleVariance,
    Variance,
    SampleDeviation,
    Deviation,
    Skewness,
    Kurtosis,
}

/// `m2` to `m4` are the sums of those powers of the distances from the mean.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    count: f64,
    mean: f64,
    m2: f64,
    m3: f64,
    m4: f64,
}

impl Moments {
    fn add(&mut self, value: f64, needs_shape: bool) {
        self.count += 1.0;
        let gap = value - self.mean;
        let shift = gap / self.count;
        self.mean += shift;
        self.m2 += gap * (gap - shift);
        if needs_shape {
            let (gap2, shift2) = (gap * gap, shift * shift);
            self.m3 = self.m3 - 3.0 * shift * self.m2 + gap * (gap2 - shift2);
            self.m4 = self.m4 - 4.0 * shift * self.m3 - 6.0 * shift2 * self.m2 + gap * (gap * gap2 - shift * shift2);
        }
    }

    fn joined(self, other: Self) -> Self {
        let (a, b, gap) = (self.count, other.count, other.mean - self.mean);
        let shift = ratio(gap, a + b).unwrap_or(0.0);
        Self {
            count: a + b,
            mean: self.mean + shift * b,
            m2: self.m2 + other.m2 + gap * shift * a * b,
            m3: self.m3 + other.m3 + shift * shift * gap * a * b * (a - b) + 3.0 * shift * (a * other.m2 - b * self.m2),
            m4: self.m4
                + other.m4
                + shift * shift * shift * gap * a * b * (a * a - a * b + b * b)
                + 6.0 * shift * shift * (a * a * other.m2 + b * b * self.m2)
                + 4.0 * shift * (a * other.m3 - b * self.m3),
        }
    }
}

impl Fold for Spread {
    type State = Moments;

    fn output(&self) -> DataType {
        DataType::Float64
    }

    fn adder(&self, arguments: &[ArrayRef]) -> Result<impl Fn(&mut Moments, usize)> {
        let values = arguments[0].as_primitive::<Float64Type>();
        let needs_shape = matches!(self, Self::Skewness | Self::Kurtosis);
        Ok(move |state: &mut Moments, row| state.add(values.value(row), needs_shape))
    }

    fn save(&self, state: &mut Moments, out: &mut Vec<u8>) {
        save_doubles(out, &[state.count, state.mean, state.m2, state.m3, state.m4]);
    }

    fn merge(&self, state: &mut Moments, mut saved: Saved) {
        let [count, mean, m2, m3, m4] = std::array::from_fn(|_| saved.double());
        *state = state.joined(Moments { count, mean, m2, m3, m4 });
    }

    fn finish(&self, states: &mut [Moments]) -> Result<ArrayRef> {
        doubles(states, |&Moments { count, m2, m3, m4, .. }| match self {
            _ if count == 0.0 => None,
            Self::SumOfSquares => Some(m2),
            Self::SampleVariance => ratio(m2, count - 1.0),
            Self::Variance => ratio(m2, count),
            Self::SampleDeviation => ratio(m2, count - 1.0).map(f64::sqrt),
            Self::Deviation => ratio(m2, count).map(f64::sqrt),
            Self::Skewness => ratio(count.sqrt() * m3, (m2 * m2 * m2).sqrt()),
            Self::Kurtosis => ratio(count * m4, m2 * m2).map(|kurtosis| kurtosis - 3.0),
        })
    }
}

/// A statistic of two arguments. `Slope` and `Intercept` take x first, and `Determination` takes y first.
#[derive(Clone, Copy, Debug)]
pub enum Relation {
    SumOfProducts,
    SampleCovariance,
    Covariance,
    Correlation,
    Determination,
    Slope,
    Intercept,
}

/// The sums are of the distances from the means.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pairs {
    count: f64,
    means: [f64; 2],
    squares: [f64; 2],
    products: f64,
}

impl Fold for Relation {
    type State = Pairs;

    fn output(&self) -> DataType {
        DataType::Float64
    }

    fn adder(&self, arguments: &[ArrayRef]) -> Result<impl Fn(&mut Pairs, usize)> {
        let columns = [0, 1].map(|side| arguments[side].as_primitive::<Float64Type>());
        let is_line = matches!(self, Self::Slope | Self::Intercept);
        Ok(move |state: &mut Pairs, row| {
            state.count += 1.0;
            let values = columns.map(|column| column.value(row));
            let gaps = [0, 1].map(|side| values[side] - state.means[side]);
            for side in 0..2 {
                let shift = gaps[side] / state.count;
                state.means[side] += shift;
                // The two are equal but for rounding.
                let new_gap = if is_line { gaps[side] - shift } else { values[side] - state.means[side] };
                state.squares[side] += gaps[side] * new_gap;
            }
            state.products += gaps[0] * (values[1] - state.means[1]);
        })
    }

    fn save(&self, state: &mut Pairs, out: &mut Vec<u8>) {
        save_doubles(out, [[state.count, state.products], state.means, state.squares].as_flattened());
    }

    fn merge(&self, state: &mut Pairs, mut saved: Saved) {
        let [[count, products], means, squares] = std::array::from_fn(|_| [saved.double(), saved.double()]);
        let gaps = [0, 1].map(|side| means[side] - state.means[side]);
        let shifts = gaps.map(|gap| ratio(gap, state.count + count).unwrap_or(0.0));
        state.products = state.products + products + gaps[0] * shifts[1] * state.count * count;
        for side in 0..2 {
            state.squares[side] = state.squares[side] + squares[side] + gaps[side] * shifts[side] * state.count * count;
            state.means[side] += shifts[side] * count;
        }
        state.count += count;
    }

    fn finish(&self, states: &mut [Pairs]) -> Result<ArrayRef> {
        doubles(states, |&Pairs { count, means, squares, products }| match self {
            _ if count == 0.0 => None,
            Self::SumOfProducts => Some(products),
            Self::SampleCovariance => ratio(products, count - 1.0),
            Self::Covariance => ratio(products, count),
            Self::Correlation if count == 1.0 => None,
            Self::Correlation => ratio(products, (squares[0] * squares[1]).sqrt()),
            Self::Determination if squares[1] == 0.0 => None,
            Self::Determination if squares[0] == 0.0 => Some(1.0),
            Self::Determination => ratio(products * products, squares[0] * squares[1]),
            Self::Slope => ratio(products, squares[0]),
            Self::Intercept => ratio(products, squares[0]).map(|slope| means[1] - slope * means[0]),
        })
    }
}
