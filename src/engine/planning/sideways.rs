//! Carries the keys of each join's first side to the scans of its second, so that rows without a partner are never
//! decoded, joined or grouped on their way up.

use std::collections::HashSet;
use std::sync::Arc;

use datafusion::common::{JoinSide, JoinType, NullEquality};
use datafusion::error::Result;
use datafusion::physical_expr::PhysicalExpr;
use datafusion::physical_expr::expressions::{CastExpr, Column};
use datafusion::physical_plan::aggregates::AggregateExec;
use datafusion::physical_plan::coalesce_partitions::CoalescePartitionsExec;
use datafusion::physical_plan::coop::CooperativeExec;
use datafusion::physical_plan::filter::FilterExec;
use datafusion::physical_plan::joins::HashJoinExec;
use datafusion::physical_plan::joins::utils::build_join_schema;
use datafusion::physical_plan::projection::ProjectionExec;
use datafusion::physical_plan::recursive_query::RecursiveQueryExec;
use datafusion::physical_plan::repartition::RepartitionExec;
use datafusion::physical_plan::union::{InterleaveExec, UnionExec};

use super::estimate::column_of;
use super::keys::Keys;
use super::scans::{self, Wish};
use super::sieve::GatherKeys;
use super::{Plan, may_fail, with_children};

/// Those of the nearest joins.
const MOST_WISHES: usize = 12;

/// Of the node's rows, only those are needed that meet all `wishes`.
pub(super) fn narrow(node: &Plan, wishes: Vec<Wish>) -> Result<Plan> {
    if let Some(scan) = scans::narrow(node, &wishes)? {
        return Ok(scan);
    }
    // Its operators run again for each round, with other keys.
    if node.is::<RecursiveQueryExec>() {
        return Ok(Arc::clone(node));
    }
    let wishes = if node.fetch().is_some() { Vec::new() } else { wishes };
    let children = match node.downcast_ref::<HashJoinExec>() {
        Some(join) => narrow_sides(join, &wishes)?,
        None => {
            let below = wishes.iter().filter_map(|wish| {
                let is_for_groups = wish.is_for_groups || node.is::<AggregateExec>();
                Some(Wish { is_for_groups, ..wish.at(source_of(node, wish)?) })
            });
            node.children().into_iter().map(|child| narrow(child, below.clone().collect())).collect::<Result<_>>()?
        }
    };
    with_children(node, children)
}

/// The input's column that an output column is, if rows can be dropped by it before the operator as well as after.
fn source_of(node: &Plan, &Wish { column, is_for_groups, .. }: &Wish) -> Option<usize> {
    if let Some(projection) = node.downcast_ref::<ProjectionExec>() {
        plain(&projection.expr()[column].expr)
    } else if let Some(filter) = node.downcast_ref::<FilterExec>() {
        Some(filter.projection().as_ref().map_or(column, |columns| columns[column]))
    } else if let Some(aggregate) = node.downcast_ref::<AggregateExec>() {
        let is_by_key = aggregate.group_expr().is_single() && aggregate.limit_options().is_none();
        plain(&aggregate.group_expr().expr().get(column).filter(|_| is_by_key)?.0)
    } else {
        // One branch may be sieved and another not.
        let unites = (node.is::<UnionExec>() || node.is::<InterleaveExec>()) && !is_for_groups;
        (is_exchange(node) || node.is::<CooperativeExec>() || unites).then_some(column)
    }
}

fn narrow_sides(join: &HashJoinExec, wishes: &[Wish]) -> Result<Vec<Plan>> {
    use JoinType::*;
    let join_type = *join.join_type();
    let has_plain_keys = join.null_equality() == NullEquality::NullEqualsNothing && !join.null_aware;
    let mut sides = [Vec::new(), Vec::new()];
    let mut gathered = Vec::new();
    if has_plain_keys && matches!(join_type, Inner | Left | LeftSemi | RightSemi | LeftAnti | LeftMark) {
        for (held, sought) in join.on() {
            let (Some(column), schema) = (column_of(sought), join.right().schema()) else { continue };
            let only_widens =
                sought.downcast_ref::<CastExpr>().is_none_or(|it| it.is_bigger_cast(schema.field(column).data_type()));
            if let Some(keys) = Keys::of_type(sought.data_type(&schema)?).filter(|_| only_widens && !may_fail(held)) {
                sides[1].push(Wish { column, keys: Arc::clone(&keys), is_for_groups: false });
                gathered.push((Arc::clone(held), keys));
            }
        }
    }
    let origins = if wishes.is_empty() {
        Vec::new()
    } else {
        build_join_schema(&join.left().schema(), &join.right().schema(), &join_type).1
    };
    for wish in wishes {
        let origin = &origins[join.projection.as_ref().map_or(wish.column, |columns| columns[wish.column])];
        let side = match (origin.side, join_type) {
            (JoinSide::None, _) | (_, Full) | (JoinSide::Left, Right) | (JoinSide::Right, Left) => continue,
            (side, _) => usize::from(side == JoinSide::Right),
        };
        sides[side].push(wish.at(origin.index));
        // The other side's rows with an unwanted key could only meet unwanted rows. Where a row counts for having no
        // partner, taking its partner away would make one that the query does not have.
        let has_twins = has_plain_keys && matches!(join_type, Inner | LeftSemi | RightSemi);
        let keys = join.on().iter().filter(|_| has_twins).map(|(left, right)| [plain(left), plain(right)]);
        let twins = keys.filter(|pair| pair[side] == Some(origin.index)).filter_map(|pair| pair[1 - side]);
        sides[1 - side].extend(twins.map(|twin| wish.at(twin)));
    }
    for wishes in &mut sides {
        let mut seen = HashSet::new();
        wishes.retain(|wish| seen.len() < MOST_WISHES && seen.insert((wish.column, Arc::as_ptr(&wish.keys))));
    }
    let [for_left, for_right] = sides;
    let (left, right) = (narrow(join.left(), for_left)?, narrow(join.right(), for_right)?);
    gathered.retain(|(_, keys)| Arc::strong_count(keys) > 1);
    Ok(vec![if gathered.is_empty() { left } else { gathering(&left, gathered)? }, right])
}

/// Below the exchange, so that the keys are complete before any task of the join has all of its rows.
fn gathering(side: &Plan, keys: Vec<(Arc<dyn PhysicalExpr>, Arc<Keys>)>) -> Result<Plan> {
    match side.children()[..] {
        [input] if is_exchange(side) && side.fetch().is_none() => with_children(side, vec![gathering(input, keys)?]),
        _ => Ok(Arc::new(GatherKeys { input: Arc::clone(side), keys })),
    }
}

fn is_exchange(node: &Plan) -> bool {
    node.is::<RepartitionExec>() || node.is::<CoalescePartitionsExec>()
}

fn plain(expression: &Arc<dyn PhysicalExpr>) -> Option<usize> {
    expression.downcast_ref::<Column>().map(Column::index)
}
