//! The decimal digits of a float, as Java 17 chooses them.
//!
//! They are nearly always the fewest that identify the value. The exceptions, such as 2.0E23 becoming
//! 1.9999999999999998E23, show in Spark's text and in its casts to decimals.

use std::f64::consts::LOG10_2;
use std::num::Wrapping;

use bigdecimal::num_bigint::BigInt;
use bigdecimal::num_traits::{FromPrimitive, Num, ToPrimitive, pow};

/// The magnitude of a finite value as digits, and the power of ten to multiply them by.
pub fn digits<F: Into<f64> + ryu::Float>(value: F) -> (u64, i32) {
    let (mut digits, mut exponent) = match Binary::of(value) {
        None => return (0, 0),
        Some(binary) if binary.power >= 0 && binary.top() < 63 => binary.integer(),
        Some(binary) => binary.fraction().unwrap_or_else(|| shortest(value)),
    };
    while digits > 0 && digits % 10 == 0 {
        (digits, exponent) = (digits / 10, exponent + 1);
    }
    (digits, exponent)
}

fn shortest(value: impl ryu::Float) -> (u64, i32) {
    let mut buffer = ryu::Buffer::new();
    let text = buffer.format_finite(value);
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let places = mantissa.find('.').map_or(0, |point| mantissa.len() - point - 1);
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0'));
    (digits, exponent.parse().unwrap_or(0) - places as i32)
}

/// `odd` times two to the `power`, known to `precision` bits.
struct Binary {
    odd: u64,
    power: i32,
    precision: i32,
}

/// A factor, as its exponents of five and of two.
type Factor = (i32, i32);

impl Binary {
    fn of<F: Into<f64>>(value: F) -> Option<Self> {
        let (most_bits, least_power) = if size_of::<F>() == 4 { (24, -149) } else { (53, -1074) };
        let bits = Some(value.into().abs().to_bits()).filter(|bits| *bits != 0)?;
        let (field, fraction) = ((bits >> 52) as i32, bits & ((1 << 52) - 1));
        let (whole, power) = if field == 0 { (fraction, -1074) } else { (fraction | 1 << 52, field - 1075) };
        let precision = (power + whole.ilog2() as i32 - least_power + 1).min(most_bits);
        Some(Self { odd: whole >> whole.trailing_zeros(), power: power + whole.trailing_zeros() as i32, precision })
    }

    /// The exponent of the highest bit.
    fn top(&self) -> i32 {
        self.power + self.odd.ilog2() as i32
    }

    /// An integer keeps every digit but those well below its precision.
    fn integer(&self) -> (u64, i32) {
        let dropped = (1_u64 << (self.top() - self.precision - 1).max(0)).ilog10();
        let unit = 10_u64.pow(dropped);
        (((self.odd << self.power) + unit / 2) / unit, dropped as i32)
    }

    /// `None` where the digits are the shortest, and finding them in Java's way would be slow.
    fn fraction(&self) -> Option<(u64, i32)> {
        let (top, length) = (self.top(), self.odd.ilog2() as i32 + 1);
        let mantissa = self.odd as f64 / (1_u64 << (length - 1)) as f64;
        let guess = ((mantissa - 1.5) * 0.289529654 + 0.176091259 + f64::from(top) * LOG10_2).floor() as i32;
        // Over ten to the `guess`, the value is `odd * value / unit`, and its neighbours begin `margin / unit` away.
        let (up, down) = ((-guess).max(0), guess.max(0));
        let twos = [up + self.power, down, up + top - self.precision - i32::from(length == 1)];
        let least = twos[0].min(twos[1]).min(twos[2]);
        let factors @ [value, unit, _] = [(up, twos[0] - least), (down, twos[1] - least), (up, twos[2] - least)];
        let bits = |(fives, twos): Factor| match fives {
            0 => twos,
            1..27 => twos + 5_u64.pow(fives as u32).ilog2() as i32 + 1,
            _ => twos + 3 * fives,
        };
        // Java works in the narrowest integers that hold these, and lets the margin overflow them.
        match (length + bits(value)).max(bits((unit.0 + 1, unit.1 + 1))) {
            ..32 => self.generate::<Wrapping<i32>>(factors, guess, false),
            32..64 => self.generate::<Wrapping<i64>>(factors, guess, false),
            _ if length == 1 || !matches!(self.precision, 24 | 53) || (63..140).contains(&top) => {
                self.generate::<BigInt>(factors, guess, true)
            }
            _ => None,
        }
    }

    /// Steele and White's method: digits are made until the rest is within the margin of either end.
    fn generate<N>(&self, factors: [Factor; 3], guess: i32, includes_top: bool) -> Option<(u64, i32)>
    where
        N: Num + Clone + Ord + FromPrimitive + ToPrimitive,
    {
        let (two, five, ten) = (N::from_u8(2)?, N::from_u8(5)?, N::from_u8(10)?);
        let [value, unit, mut margin] =
            factors.map(|(fives, twos)| pow(five.clone(), fives as usize) * pow(two.clone(), twos as usize));
        let (mut rest, whole) = (value * N::from_u64(self.odd)?, unit.clone() * ten.clone());
        let (mut digits, mut exponent) = (0_u64, guess);
        loop {
            digits = digits.checked_mul(10)?.checked_add((rest.clone() / unit.clone()).to_u64()?)?;
            (rest, margin) = (rest % unit.clone() * ten.clone(), margin * ten.clone());
            let (reach, has_overflowed) = (rest.clone() + margin.clone(), margin <= N::zero());
            let is_low = has_overflowed || rest < margin;
            let is_high = has_overflowed || reach > whole || includes_top && reach == whole;
            // A number that is written with an exponent has at least two digits.
            let must_go_on = exponent == guess && !(-3..8).contains(&(guess - i32::from(digits == 0 && !is_high)));
            if (is_low || is_high) && !must_go_on {
                let excess = rest * two - whole;
                let is_nearer_above = excess > N::zero() || excess.is_zero() && digits % 2 == 1;
                return Some((digits + u64::from(is_high && (!is_low || is_nearer_above)), exponent));
            }
            exponent -= 1;
        }
    }
}
