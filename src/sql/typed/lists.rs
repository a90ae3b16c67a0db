//! Finds the IN lists that tools spell out as `x = 1 OR x = 2 OR …`, so that a row costs one look-up.

use std::collections::HashMap;

use datafusion::logical_expr::{BinaryExpr, Expr, Operator};

use super::choice::rejects_values;
use super::logic::PROTECTING_TERMS;

/// Fewer comparisons are as quick one by one.
const FEWEST_ITEMS: usize = 32;

/// The two sides of `x = 1`, if `x IN (1)` means the same.
pub fn equality(test: &Expr) -> Option<(&Expr, &Expr)> {
    let Expr::BinaryExpr(BinaryExpr { left, op: Operator::Eq, right }) = test else { return None };
    let (value, constant) = if left.as_literal().is_some() { (right, left) } else { (left, right) };
    let data_type = constant.as_literal().filter(|constant| !constant.is_null())?.data_type();
    (!data_type.is_floating() && !data_type.is_nested() && !value.is_volatile()).then_some((value, constant))
}

/// Gathers the `x = 1` of an OR, or the `x <> 1` of an AND, into a list at the place of the first.
pub(super) fn gather(operator: Operator, terms: Vec<Expr>) -> Vec<Expr> {
    if terms.len() < FEWEST_ITEMS {
        return terms;
    }
    let is_negated = operator == Operator::And;
    let items = Vec::from_iter(terms.iter().map(|term| match term {
        Expr::Not(test) if is_negated => equality(test),
        test => equality(test).filter(|_| !is_negated),
    }));
    let mut places: HashMap<&Expr, Vec<usize>> = HashMap::new();
    for (at, item) in items.iter().enumerate() {
        item.iter().for_each(|(value, _)| places.entry(value).or_default().push(at));
    }
    let mut firsts = Vec::from_iter(0..terms.len());
    for places in places.into_values().filter(|places| places.len() >= FEWEST_ITEMS) {
        places.iter().for_each(|&at| firsts[at] = places[0]);
    }
    // Those that may protect a later term stay where they are.
    for at in Vec::from_iter((0..terms.len()).filter(|&at| firsts[at] == at && rejects_values(&terms[at]))) {
        (at.saturating_sub(PROTECTING_TERMS)..at).for_each(|earlier| firsts[earlier] = earlier);
    }
    let mut lists = vec![Vec::new(); terms.len()];
    for (item, &first) in items.iter().zip(&firsts) {
        lists[first].extend(item.map(|(_, constant)| constant.clone()));
    }
    let gathered =
        lists.into_iter().enumerate().filter(|&(at, _)| firsts[at] == at).map(|(at, list)| match items[at] {
            Some((value, _)) if list.len() > 1 => value.clone().in_list(list, is_negated),
            _ => terms[at].clone(),
        });
    gathered.collect()
}
