//! Numbers as people write them: with a decimal point or comma, grouped digits, and an accountant's minus.

use std::borrow::Cow;

/// The number as Rust's parsers take it, or `None` if `text` is no number under that decimal mark.
/// The exponent and the fraction are left for those parsers to check.
pub fn normalize(text: &str, decimal_mark: char) -> Option<Cow<'_, str>> {
    let accountants = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let accountants = accountants.or_else(|| text.strip_prefix('−')).or_else(|| text.strip_suffix('-'));
    let unsigned = accountants.or_else(|| text.strip_prefix(['-', '+'])).unwrap_or(text);
    let (whole, fraction) = unsigned.split_at(unsigned.find([decimal_mark, 'e', 'E']).unwrap_or(unsigned.len()));

    let is_grouped = !is_digits(whole);
    if is_grouped && !is_in_thousands(whole, decimal_mark) {
        return ["nan", "inf", "infinity"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(unsigned))
            .then_some(text.into());
    }
    if is_code(text) || decimal_mark == ',' && fraction.contains('.') {
        return None;
    }
    if !is_grouped && accountants.is_none() && !fraction.starts_with(',') {
        return Some(text.into());
    }
    let sign = (accountants.is_some() || text.starts_with('-')).then_some('-');
    let digits = whole.chars().filter(char::is_ascii_digit);
    Some(sign.into_iter().chain(digits).chain(fraction.replacen(',', ".", 1).chars()).collect())
}

/// The text less a currency, a percent sign or a common unit beside it.
pub fn without_unit(text: &str) -> &str {
    const UNITS: &str = "USD EUR GBP CHF JPY kg g mg t lb lbs km m cm mm mi l ml ms s min h kB KB MB GB °C °F kWh pcs";
    let bare = text.trim_matches(['$', '€', '£', '¥', '₹', '%']).trim();
    let inner = bare.trim_matches(|it: char| it.is_alphabetic() || it == '°');
    let is_known = |unit: &str| UNITS.split(' ').any(|known| known == unit);
    match (bare.strip_prefix(inner), bare.strip_suffix(inner)) {
        (Some(after), _) if is_known(after) => inner.trim(),
        (_, Some(before)) if before.len() == 3 && is_known(before) => inner.trim(),
        _ => bare,
    }
}

/// Whether reading the text as a number would lose part of it: a postcode's zeros, or a telephone number's plus.
pub fn is_code(text: &str) -> bool {
    match text.as_bytes() {
        [b'0', b'0'..=b'9', ..] => true,
        [b'+', digits @ ..] => digits.len() >= 8 && digits.iter().all(|byte| byte.is_ascii_digit() || *byte == b' '),
        _ => false,
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_in_thousands(whole: &str, decimal_mark: char) -> bool {
    let other_mark = if decimal_mark == '.' { ',' } else { '.' };
    let mut groups = whole.split([other_mark, ' ', '\u{a0}', '\u{202f}', '\'', '’']);
    groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_decimal_mark_reads_its_own_spellings() {
        let read = |text, mark| normalize(text, mark).and_then(|plain| plain.parse::<f64>().ok());
        for (text, with_point, with_comma) in [
            ("-12", Some(-12.0), Some(-12.0)),
            ("1.5e3", Some(1500.0), None),
            ("0,125", None, Some(0.125)),
            ("1,234", Some(1234.0), Some(1.234)),
            ("-1.234.567,5", None, Some(-1234567.5)),
            ("(1,234.50)", Some(-1234.5), None),
            ("1 234", Some(1234.0), Some(1234.0)),
            ("7-", Some(-7.0), Some(-7.0)),
            ("−7", Some(-7.0), Some(-7.0)),
            ("-Infinity", Some(f64::NEG_INFINITY), Some(f64::NEG_INFINITY)),
            ("007", None, None),
            ("+4930123456", None, None),
            ("1,2,3", None, None),
            ("-", None, None),
        ] {
            assert_eq!((read(text, '.'), read(text, ',')), (with_point, with_comma), "{text}");
        }
    }
}
