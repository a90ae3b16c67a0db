//! Takes a run of inner joins apart into inputs and conditions, and puts it together in a better order.
//!
//! Every column of an input has an id, and the conditions are kept as expressions over those.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use datafusion::arrow::datatypes::{FieldRef, Schema};
use datafusion::common::tree_node::{Transformed, TransformedResult, TreeNode};
use datafusion::common::{JoinSide, JoinType, NullEquality};
use datafusion::error::Result;
use datafusion::physical_expr::expressions::Column;
use datafusion::physical_expr::utils::collect_columns;
use datafusion::physical_expr::{conjunction_opt, split_conjunction};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::joins::utils::{ColumnIndex, JoinFilter};
use datafusion::physical_plan::joins::{HashJoinExec, HashJoinExecBuilder};
use datafusion::physical_plan::projection::ProjectionExec;

use super::estimate::{Estimate, Spread, column_of};
use super::join_order::{Graph, Key, Set, Step, is_met_at};
use super::joins::{Arranged, Arranger};
use super::{Expression, Plan, may_fail};

/// A longer run is ordered in pieces, since ordering takes time with the cube of its length.
const MOST_JOINS: usize = 24;

/// A join that can be moved. One whose condition may fail must see only the rows that it would as written.
fn movable(node: &Plan) -> Option<&HashJoinExec> {
    let join = node.downcast_ref::<HashJoinExec>()?;
    let is_plain = *join.join_type() == JoinType::Inner
        && join.null_equality() == NullEquality::NullEqualsNothing
        && join.fetch().is_none()
        && join.on().iter().all(|(left, right)| column_of(left).and(column_of(right)).is_some())
        && join.filter().is_none_or(|it| {
            !may_fail(it.expression())
                && split_conjunction(it.expression()).iter().all(|it| !collect_columns(it).is_empty())
        });
    is_plain.then_some(join)
}

/// The positions that a projection takes from a movable join, if it does nothing else.
fn picking(node: &Plan) -> Option<(&Plan, Vec<usize>)> {
    let projection = node.downcast_ref::<ProjectionExec>().filter(|it| is_in_run(it.input()))?;
    let positions = projection.expr().iter().map(|it| it.expr.downcast_ref::<Column>().map(Column::index));
    Some((projection.input(), positions.collect::<Option<_>>()?))
}

fn is_in_run(node: &Plan) -> bool {
    movable(node).is_some() || picking(node).is_some()
}

/// Whether it is the last of at least two joins that can change places.
pub(super) fn ends_run(node: &Plan) -> bool {
    movable(node).is_some_and(|join| is_in_run(join.left()) || is_in_run(join.right()))
}

#[derive(Default)]
pub(super) struct Run {
    inputs: Vec<Part>,
    /// By id, each with its input.
    columns: Vec<(FieldRef, Spread, Set)>,
    keys: Vec<Expression>,
    /// Positions in `keys`.
    classes: Vec<BTreeSet<usize>>,
    conditions: Vec<Expression>,
    written: Vec<[Set; 2]>,
    joins: usize,
}

/// A plan, and the ids of its columns.
struct Part {
    arranged: Arranged,
    ids: Vec<usize>,
}

impl Run {
    pub fn reorder(node: &Plan, arranger: &Arranger) -> Result<Arranged> {
        let mut run = Self::default();
        let (all, output) = run.take_apart(node, arranger)?;
        let graph = run.graph();
        let inputs = std::mem::take(&mut run.inputs).into_iter().enumerate();
        let mut parts = HashMap::<Set, Part>::from_iter(inputs.map(|(input, part)| (1 << input, part)));
        for step in graph.order(&run.written) {
            let sides = step.sides.map(|set| parts.remove(&set).expect("each set is joined once"));
            let (set, joined) = (step.sides[0] | step.sides[1], run.join(&graph, step, sides, arranger)?);
            let kept = run.still_needed(&joined.ids, set, &output);
            parts.insert(set, if set == all || kept == joined.ids { joined } else { run.project(joined, kept, None)? });
        }
        let last = parts.remove(&all).expect("the joins connect all inputs");
        Ok(run.project(last, output, Some(&node.schema()))?.arranged)
    }

    /// Returns the inputs below the node, and the ids of its columns.
    fn take_apart(&mut self, node: &Plan, arranger: &Arranger) -> Result<(Set, Vec<usize>)> {
        if let Some((input, positions)) = picking(node) {
            let (set, ids) = self.take_apart(input, arranger)?;
            return Ok((set, positions.into_iter().map(|at| ids[at]).collect()));
        }
        let Some(join) = movable(node).filter(|_| self.joins < MOST_JOINS) else {
            let (arranged, set, first) = (arranger.arrange(node)?, 1 << self.inputs.len(), self.columns.len());
            let (schema, spreads) = (arranged.plan.schema(), arranged.estimate.columns.iter());
            self.columns
                .extend(schema.fields().iter().zip(spreads).map(|(field, &spread)| (field.clone(), spread, set)));
            let ids = Vec::from_iter(first..self.columns.len());
            self.inputs.push(Part { arranged, ids: ids.clone() });
            return Ok((set, ids));
        };
        self.joins += 1;
        let (left_set, left) = self.take_apart(join.left(), arranger)?;
        let (right_set, right) = self.take_apart(join.right(), arranger)?;
        for (one, other) in join.on() {
            self.equate([
                self.renumber(one, |at| (left[at], left[at]))?,
                self.renumber(other, |at| (right[at], right[at]))?,
            ]);
        }
        if let Some(filter) = join.filter() {
            let id = |column: &ColumnIndex| {
                if column.side == JoinSide::Left { left[column.index] } else { right[column.index] }
            };
            let ids = Vec::from_iter(filter.column_indices().iter().map(id));
            let condition = self.renumber(filter.expression(), |at| (ids[at], ids[at]))?;
            self.conditions.extend(split_conjunction(&condition).into_iter().cloned());
        }
        self.written.push([left_set, right_set]);
        let ids = [left, right].concat();
        let projected = join.projection.as_ref().map(|positions| positions.iter().map(|&at| ids[at]).collect());
        Ok((left_set | right_set, projected.unwrap_or(ids)))
    }

    fn equate(&mut self, keys: [Expression; 2]) {
        let mut class = BTreeSet::from(keys.map(|key| {
            let known = self.keys.iter().position(|known| known.eq(&key));
            self.keys.extend(known.is_none().then_some(key));
            known.unwrap_or(self.keys.len() - 1)
        }));
        let touched = Vec::from_iter(self.classes.extract_if(.., |other| !other.is_disjoint(&class)));
        class.extend(touched.into_iter().flatten());
        self.classes.push(class);
    }

    fn graph(&self) -> Graph {
        let key = |&id: &usize| {
            let (_, spread, input) = self.columns[column_of(&self.keys[id]).expect("a key is a column")];
            Key { id, input, spread }
        };
        Graph {
            rows: self.inputs.iter().map(|input| input.arranged.estimate.rows).collect(),
            classes: self.classes.iter().map(|class| class.iter().map(key).collect()).collect(),
            conditions: self.conditions.iter().map(|condition| self.inputs_of(ids_in([condition]))).collect(),
        }
    }

    fn join(&self, graph: &Graph, step: Step, [left, right]: [Part; 2], arranger: &Arranger) -> Result<Part> {
        let placed = |key: Key, side: &Part| self.renumber(&self.keys[key.id], |id| (id, position(&side.ids, id)));
        let on = graph
            .keys_between(step.sides)
            .into_iter()
            .map(|[one, other]| Ok((placed(one, &left)?, placed(other, &right)?)));
        let on = on.collect::<Result<_>>()?;
        let ids = [&left.ids[..], &right.ids[..]].concat();
        let met = self.conditions.iter().zip(&graph.conditions).filter(|(_, read)| is_met_at(**read, step.sides));
        let condition = conjunction_opt(met.map(|(condition, _)| Arc::clone(condition)));
        let filter = condition.map(|condition| self.filter(&condition, &ids, left.ids.len())).transpose()?;
        let (left, right) = (left.arranged, right.arranged);
        let join = HashJoinExecBuilder::new(left.plan, right.plan, on, JoinType::Inner).with_filter(filter).build()?;
        let columns = ids.iter().map(|&id| self.columns[id].1).collect();
        let plan = arranger.choose_sides(&join, [&left.estimate, &right.estimate])?;
        Ok(Part { arranged: Arranged { plan, estimate: Estimate { rows: step.rows, columns } }, ids })
    }

    fn filter(&self, condition: &Expression, ids: &[usize], left_width: usize) -> Result<JoinFilter> {
        let wanted = ids_in([condition]);
        let (positions, read): (Vec<_>, Vec<_>) =
            ids.iter().copied().enumerate().filter(|(_, id)| wanted.contains(id)).unzip();
        let place = |at: usize| match at.checked_sub(left_width) {
            Some(index) => ColumnIndex { index, side: JoinSide::Right },
            None => ColumnIndex { index: at, side: JoinSide::Left },
        };
        let schema = Schema::new(Vec::from_iter(read.iter().map(|&id| self.columns[id].0.clone())));
        let condition = self.renumber(condition, |id| (id, position(&read, id)))?;
        Ok(JoinFilter::new(condition, positions.into_iter().map(place).collect(), schema.into()))
    }

    /// Those of `ids` that the output has, or a condition which also reads an input outside `set`.
    fn still_needed(&self, ids: &[usize], set: Set, output: &[usize]) -> Vec<usize> {
        let classes = self.classes.iter().map(|class| ids_in(class.iter().map(|&key| &self.keys[key])));
        let groups = classes.chain(self.conditions.iter().map(|condition| ids_in([condition])));
        let open = BTreeSet::from_iter(groups.filter(|ids| self.inputs_of(ids.clone()) & !set != 0).flatten());
        ids.iter().copied().filter(|id| output.contains(id) || open.contains(id)).collect()
    }

    fn project(&self, part: Part, ids: Vec<usize>, names: Option<&Schema>) -> Result<Part> {
        let column = |(at, &id): (usize, &usize)| {
            let name = self.columns[id].0.name();
            let column: Expression = Arc::new(Column::new(name, position(&part.ids, id)));
            (column, names.map_or(name, |names| names.field(at).name()).clone())
        };
        let plan =
            Arc::new(ProjectionExec::try_new(ids.iter().enumerate().map(column), Arc::clone(&part.arranged.plan))?);
        let estimate =
            Estimate { rows: part.arranged.estimate.rows, columns: ids.iter().map(|&id| self.columns[id].1).collect() };
        Ok(Part { arranged: Arranged { plan, estimate }, ids })
    }

    /// `place` gives each column's id, which has its name, and its new position.
    fn renumber(&self, expression: &Expression, place: impl Fn(usize) -> (usize, usize)) -> Result<Expression> {
        let replace = |part: Expression| {
            let Some((id, at)) = part.downcast_ref::<Column>().map(|it| place(it.index())) else {
                return Ok(Transformed::no(part));
            };
            Ok(Transformed::yes(Arc::new(Column::new(self.columns[id].0.name(), at)) as _))
        };
        Arc::clone(expression).transform_up(replace).data()
    }

    fn inputs_of(&self, ids: BTreeSet<usize>) -> Set {
        ids.into_iter().fold(0, |set, id| set | self.columns[id].2)
    }
}

fn ids_in<'a>(expressions: impl IntoIterator<Item = &'a Expression>) -> BTreeSet<usize> {
    expressions.into_iter().flat_map(collect_columns).map(|column| column.index()).collect()
}

fn position(ids: &[usize], id: usize) -> usize {
    ids.iter().position(|&other| other == id).expect("a column is kept while it is needed")
}
