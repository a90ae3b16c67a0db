//! The order in which to join a set of inputs: greedily the two that give the fewest rows, unless the written order
//! is about as good.

use super::estimate::{PAIRING_SHARE, Spread, pairs};

/// Estimates are rough, and whoever wrote the query may know better.
const WORTH_CHANGING: f64 = 0.8;

/// Some of the inputs, a bit for each.
pub(super) type Set = u64;

pub(super) struct Graph {
    /// Of each input.
    pub rows: Vec<f64>,
    /// Each holds keys that are all equal.
    pub classes: Vec<Vec<Key>>,
    /// For each other condition, the inputs that it reads.
    pub conditions: Vec<Set>,
}

#[derive(Clone, Copy)]
pub(super) struct Key {
    pub id: usize,
    pub input: Set,
    pub spread: Spread,
}

/// One join, of two sets that are single inputs or come of earlier steps.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub sides: [Set; 2],
    pub rows: f64,
    cost: f64,
}

impl Graph {
    pub fn order(&self, written: &[[Set; 2]]) -> Vec<Step> {
        let mut written = written.iter();
        let as_written = self.steps(|parts| {
            let sides = written.next()?.map(|set| parts.iter().find(|part| part.0 == set).copied());
            self.step([sides[0]?, sides[1]?])
        });
        let greedy = self.steps(|parts| {
            let couples =
                parts.iter().enumerate().flat_map(|(at, &one)| parts[..at].iter().map(move |&other| [other, one]));
            couples.filter_map(|sides| self.step(sides)).min_by(|one, other| one.rows.total_cmp(&other.rows))
        });
        let cost = |steps: &[Step]| steps.iter().map(|step| step.cost).sum::<f64>();
        if cost(&greedy) < cost(&as_written) * WORTH_CHANGING { greedy } else { as_written }
    }

    fn steps(&self, mut next: impl FnMut(&[(Set, f64)]) -> Option<Step>) -> Vec<Step> {
        let mut parts = Vec::from_iter(self.rows.iter().enumerate().map(|(input, &rows)| (1 << input, rows)));
        let join = || {
            let step = next(&parts)?;
            parts.retain(|(set, _)| !step.sides.contains(set));
            parts.push((step.sides[0] | step.sides[1], step.rows));
            Some(step)
        };
        std::iter::from_fn(join).collect()
    }

    /// `None` if the sides share no key.
    fn step(&self, [(left, left_rows), (right, right_rows)]: [(Set, f64); 2]) -> Option<Step> {
        let keys = Some(self.keys_between([left, right])).filter(|keys| !keys.is_empty())?;
        let conditions = self.conditions.iter().filter(|&&read| is_met_at(read, [left, right])).count();
        let all = pairs([left_rows, right_rows], keys.iter().map(|pair| pair.map(|key| key.spread)));
        let rows = (all * PAIRING_SHARE.powi(conditions as i32)).max(1.0);
        Some(Step { sides: [left, right], rows, cost: rows + left_rows.min(right_rows) })
    }

    /// The equalities that make every class whole across the two sides.
    pub fn keys_between(&self, sides: [Set; 2]) -> Vec<[Key; 2]> {
        let mut equalities = Vec::new();
        for class in &self.classes {
            let [left, right] = sides.map(|side| {
                let mut keys = Vec::from_iter(class.iter().copied().filter(|key| key.input & side != 0));
                // Where a side has them from several inputs, one of its own joins has made them equal.
                if keys.iter().any(|key| key.input != keys[0].input) {
                    keys = vec![Key {
                        spread: keys.iter().fold(keys[0].spread, |all, key| all.joined(key.spread)),
                        ..keys[0]
                    }];
                }
                keys
            });
            if let (Some(&first_left), [first_right, other_rights @ ..]) = (left.first(), &right[..]) {
                equalities.extend(left.iter().map(|&key| [key, *first_right]));
                equalities.extend(other_rights.iter().map(|&key| [first_left, key]));
            }
        }
        equalities
    }
}

/// Whether the join of these sides is the first that has all that a condition reads.
pub(super) fn is_met_at(read: Set, sides: [Set; 2]) -> bool {
    let is_done_within = |side: Set| read & !side == 0 && side.count_ones() > 1;
    read & !(sides[0] | sides[1]) == 0 && read != 0 && !sides.into_iter().any(is_done_within)
}
