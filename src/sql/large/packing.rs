//! Makes a large expression one call on the columns that it reads. The call compiles it when the first rows arrive.
//!
//! What the optimiser needs stays outside: join keys, each table's own conditions, and bounds to prune files by.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use datafusion::arrow::array::{ArrayRef, UInt32Array};
use datafusion::common::tree_node::{Transformed, TreeNode, TreeNodeRecursion};
use datafusion::common::{Column, DFSchema, Result, ScalarValue};
use datafusion::logical_expr::expr::InList;
use datafusion::logical_expr::utils::{split_binary_owned, split_conjunction};
use datafusion::logical_expr::{BinaryExpr, Expr, ExprSchemable, Operator, lit};

use crate::memory;
use crate::sql::kernels::Batch;
use crate::sql::kernels::lambda::Closure;
use crate::sql::typed::lambda::{self, Lambda};
use crate::sql::typed::lists::equality;
use crate::sql::typed::logic::{balance, is_join_key};
use crate::sql::typed::{Typed, contains, weigh};

const MOST_TERMS: usize = 1_000;
const MOST_LEVELS: usize = 32;
/// The optimiser turns a CASE that is compared with a constant into a term for each pair of its branches.
const MOST_BRANCHES: usize = 50;
/// Of a long AND, how many conditions on the same columns stay outside. Of a long OR, how many are drawn from it.
const OPEN_CONDITIONS: usize = 8;

pub(super) fn may_be_large(expr: &Expr) -> bool {
    weigh(expr, |_| 1) > MOST_LEVELS
}

/// A node whose children are being visited.
struct Visit {
    connective: Option<Operator>,
    terms: usize,
    levels: usize,
}

fn connective(expr: &Expr) -> Option<Operator> {
    match expr {
        Expr::BinaryExpr(BinaryExpr { op: op @ (Operator::And | Operator::Or), .. }) => Some(*op),
        _ => None,
    }
}

pub(super) fn pack_large_parts(expr: Expr, schema: &DFSchema) -> Result<Transformed<Expr>> {
    // The whole counts as a term of an AND, where a join's key may stand.
    let path = RefCell::new(vec![Visit { connective: Some(Operator::And), terms: 0, levels: 0 }]);
    let enter = |node: Expr| {
        path.borrow_mut().push(Visit { connective: connective(&node), terms: 1, levels: 1 });
        Ok(Transformed::no(node))
    };
    let leave = |mut node: Expr| {
        let mut path = path.borrow_mut();
        let Visit { connective, mut terms, mut levels } = path.pop().expect("it was entered");
        let is_whole = path.len() == 1;
        let parent = path.last_mut().expect("the whole has a parent");
        let is_link = !is_whole && connective.is_some() && connective == parent.connective;
        let is_large = terms > MOST_TERMS
            || levels > MOST_LEVELS
            || matches!(&node, Expr::Case(case) if case.when_then_expr.len() > MOST_BRANCHES);
        if is_large && !is_link && !(parent.connective == Some(Operator::And) && is_key(&node)) {
            memory::check()?;
            node = shrink(node, schema)?;
            (terms, levels) = (weigh(&node, |_| 1), if connective == Some(Operator::And) { levels } else { 1 });
        }
        parent.terms += terms;
        parent.levels = parent.levels.max(levels + usize::from(!is_link));
        Ok(Transformed::yes(node))
    };
    expr.transform_down_up(enter, leave)
}

fn shrink(expr: Expr, schema: &DFSchema) -> Result<Expr> {
    match (connective(&expr), expr) {
        (Some(Operator::And), all) => shrink_conjunction(split_binary_owned(all, Operator::And), schema),
        (_, expr) if matches!(expr, Expr::Alias(_)) || contains(&expr, is_planned_apart) => Ok(expr),
        (Some(_), any) => {
            let terms = split_binary_owned(any, Operator::Or);
            let mut conditions = implied_by_each(&terms, schema)?;
            conditions.push(pack(balance(Operator::Or, terms), schema)?);
            Ok(balance(Operator::And, conditions))
        }
        (_, Expr::InList(list)) => shrink_list(list, schema),
        (_, other) => pack(other, schema),
    }
}

/// Whether the planner makes an operator of it.
fn is_planned_apart(node: &Expr) -> bool {
    use Expr::{AggregateFunction, Exists, GroupingSet, InSubquery, Unnest, WindowFunction};
    matches!(node, AggregateFunction(_) | Exists(_) | GroupingSet(_) | InSubquery(_) | Unnest(_) | WindowFunction(_))
}

fn is_key(term: &Expr) -> bool {
    matches!(term, Expr::BinaryExpr(test) if test.op == Operator::Eq && (is_join_key(test) || term.contains_outer()))
}

/// Conditions on the same columns are packed together, so that each pack can still move down to its table.
fn shrink_conjunction(terms: Vec<Expr>, schema: &DFSchema) -> Result<Expr> {
    let (mut open, mut groups) = (Vec::new(), BTreeMap::<BTreeSet<Column>, (usize, Vec<Expr>)>::new());
    for term in terms {
        let (count, rest) = groups.entry(term.column_refs().into_iter().cloned().collect()).or_default();
        *count += 1;
        let stays_open = *count <= OPEN_CONDITIONS || is_key(&term) || contains(&term, is_planned_apart);
        if stays_open { open.push(term) } else { rest.push(term) }
    }
    for (_, rest) in groups.into_values().filter(|(_, rest)| !rest.is_empty()) {
        open.push(pack(balance(Operator::And, rest), schema)?);
    }
    Ok(balance(Operator::And, open))
}

/// Conditions that are false only where all of `terms` are, and NULL only where none is true.
fn implied_by_each(terms: &[Expr], schema: &DFSchema) -> Result<Vec<Expr>> {
    let terms = Vec::from_iter(terms.iter().map(split_conjunction));
    let mut implied = Vec::new();
    for candidate in terms[0].iter().filter(|it| !it.is_volatile()) {
        if terms.iter().all(|parts| parts.contains(candidate)) {
            implied.push((*candidate).clone());
        } else if let Some((value, _)) = equality(candidate).filter(|_| implied.len() < OPEN_CONDITIONS) {
            let constant = |parts: &Vec<&Expr>| {
                parts.iter().filter_map(|part| equality(part)).find(|(own, _)| *own == value).map(|(_, it)| it.clone())
            };
            if let Some(list) = terms.iter().map(constant).collect() {
                implied.push(shrink_list(InList::new(value.clone().into(), list, false), schema)?);
            }
        }
    }
    Ok(implied)
}

/// DataFusion prunes by no long list, though it studies the list again for each file. It does prune by its bounds.
fn shrink_list(list: InList, schema: &DFSchema) -> Result<Expr> {
    let order = |left: &&ScalarValue, right: &&ScalarValue| left.partial_cmp(right).unwrap_or(Ordering::Equal);
    let is_column = |expr: &Expr| expr.try_as_col().is_some();
    let is_bare = is_column(&list.expr) || matches!(&*list.expr, Expr::Cast(cast) if is_column(&cast.expr));
    let constants: Option<Vec<_>> = list.list.iter().map(|item| item.as_literal().filter(|it| !it.is_null())).collect();
    let bounds = constants.filter(|_| is_bare && !list.negated).and_then(|constants| {
        let (least, most) = (constants.iter().copied().min_by(order)?, constants.into_iter().max_by(order)?);
        Some(list.expr.clone().gt_eq(lit(least.clone())).and(list.expr.clone().lt_eq(lit(most.clone()))))
    });
    Ok(bounds.into_iter().fold(pack(Expr::InList(list), schema)?, |test, bounds| bounds.and(test)))
}

fn pack(expr: Expr, schema: &DFSchema) -> Result<Expr> {
    // The constant gives the call its rows even if it reads nothing.
    let mut inputs = vec![Typed::constant(true)];
    expr.apply(|node| {
        if lambda::is_input(node) && !inputs.iter().any(|input| input.expr == *node) {
            inputs.push(Typed::new(node.clone(), node.get_type(schema)?));
        }
        Ok(TreeNodeRecursion::Continue)
    })?;
    let output = if connective(&expr).is_some() { inputs[0].data_type.clone() } else { expr.get_type(schema)? };
    let body = Lambda { parameters: inputs.clone(), body: Typed::new(expr, output.clone()) };
    Ok(lambda::call("packed", output, inputs, vec![body], evaluate)?.expr)
}

fn evaluate(batch: &Batch, body: &[Closure]) -> crate::error::Result<ArrayRef> {
    body[0].call(&Vec::from_iter(&batch.arguments), &UInt32Array::from_iter_values(0..batch.rows as u32))
}
