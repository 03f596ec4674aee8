//! Fills in the rounds of a repeat, and keeps the rules that are about all of them.

use super::{Filler, RETRIES};
use crate::input::bounds::Tally;
use crate::input::expr::{Id, Values};
use crate::input::generate::plan::Planner;
use crate::input::generate::strings;
use crate::input::spec::{Property, Repeat, Test};

/// A round that was only picked by chance to count for a tally is let off after so many tries.
const WISHES: usize = 6;

impl Filler<'_> {
    pub(super) fn repeat(&mut self, repeat: &Repeat) -> Option<()> {
        let (validator, id) = (self.validator, repeat.id);
        let count = match &validator.bounds.of[id].count {
            Some(count) => count.eval(&self.env)?,
            None => {
                self.kept(id).unwrap_or_else(|| self.random.between(1, self.scale.size.min(20)))
            }
        };
        let count = self.affordable(count)?;
        self.document.numbers[id].push(count as i128);
        let first = self.env.begin(self.spec, repeat);
        let inside = self.spec.inside(id);
        if self.spec.row_of(id).is_none() {
            self.plans[inside.clone()].iter_mut().for_each(|plan| plan.palette.clear());
        }
        Planner {
            validator,
            random: self.random,
            env: &self.env,
            document: &self.document,
            scale: self.scale,
            repeat: id,
            count,
        }
        .plan(&mut self.plans);
        for limit in self.hints.pushed.iter().filter(|limit| self.spec.scope(limit.id) == Some(id))
        {
            let values = self.plans[limit.id].values.iter_mut();
            if let Some(furthest) = if limit.is_upper { values.max() } else { values.min() } {
                *furthest = limit.value;
            }
        }
        for (sum, total) in validator.bounds.sums.iter().zip(&mut self.totals) {
            *total = if sum.over == id { 0 } else { *total };
        }
        for (tally, count) in validator.bounds.tallies.iter().zip(&mut self.counts) {
            *count = if tally.over == id { 0 } else { *count };
        }
        let distinct = self.distinct_rules(id);
        let (room, mut starts, mut marks) = (self.room, Vec::new(), Vec::new());
        self.document.mark(inside.clone(), &mut starts);
        self.room /= count.max(1) as i128;
        let (was_retry, depth) = (self.is_retry, self.rounds.len());
        for round in 0..count {
            self.env.set(id, first + round as i128);
            self.document.mark(inside.clone(), &mut marks);
            let (totals, round_room) = (self.totals.clone(), self.room);
            self.work_left += 4;
            for attempt in 0.. {
                self.rounds.truncate(depth);
                self.rounds.push((id, round, count));
                (self.is_retry, self.room) = (attempt > 0, round_room);
                self.aim(id, attempt);
                if self.nodes(&repeat.body).is_some() && self.accept(id, &distinct) {
                    break;
                }
                let wasted: usize =
                    inside.clone().zip(&marks).map(|(id, mark)| self.document.len(id) - mark).sum();
                self.work_left -= 1 + 4 * wasted.saturating_sub(inside.len()) as i128;
                if attempt >= RETRIES || self.work_left < 0 {
                    return None;
                }
                self.document.rewind(inside.clone(), &marks);
                self.totals.clone_from(&totals);
            }
        }
        self.rounds.truncate(depth);
        (self.room, self.is_retry) = (room, was_retry);
        self.finish(id, count, &starts)
    }

    /// The rules that each round of a repeat must be new under, unless its plan sees to that.
    fn distinct_rules(&mut self, repeat: Id) -> Vec<usize> {
        let mut rules = Vec::new();
        for (number, rule) in self.spec.rules.iter().enumerate() {
            if let Test::Apart(earlier, later) = &rule.test {
                let [is_earlier, is_later] =
                    [earlier, later].map(|ids| self.spec.scope(ids[0]) == Some(repeat));
                if is_earlier {
                    self.taken[number].clear();
                }
                rules.extend((is_earlier || is_later).then_some(number));
            }
            let Test::Is(ids, Property::Distinct) = &rule.test else { continue };
            if self.spec.group(&rule.test) == Some(repeat) {
                self.taken[number].clear();
            }
            if self.spec.scope(ids[0]) == Some(repeat)
                && !ids.iter().all(|&id| self.plans[id].is_binding)
            {
                rules.push(number);
            }
        }
        rules
    }

    /// Notes the latest values under each rule. False if some were taken already.
    fn take(&mut self, repeat: Id, rules: &[usize]) -> bool {
        rules.iter().all(|&rule| match &self.spec.rules[rule].test {
            Test::Apart(earlier, later) => {
                [(0, earlier), (1, later)].into_iter().all(|(side, ids)| {
                    if self.spec.scope(ids[0]) != Some(repeat) {
                        return true;
                    }
                    let (own, other) = (self.key(side, ids), self.key(1 - side, ids));
                    let is_free = !self.taken[rule].contains(&other);
                    self.taken[rule].extend(is_free.then_some(own));
                    is_free
                })
            }
            test => {
                let key = self.key(0, &test.ids());
                self.taken[rule].insert(key)
            }
        })
    }

    /// Sees to the rules that are easiest to keep once all the rounds are there.
    fn finish(&mut self, repeat: Id, count: usize, starts: &[usize]) -> Option<()> {
        for (id, &start) in self.spec.inside(repeat).zip(starts) {
            let tests = self
                .validator
                .tests(repeat)
                .filter(|test| matches!(test, Test::Is(ids, _) if ids[0] == id));
            for test in tests {
                let cells = self.document.numbers[id]
                    .get_mut(start..)
                    .filter(|cells| cells.len() == count * count);
                let texts = self.document.texts[id].get_mut(start..).unwrap_or_default();
                match (test, cells) {
                    (Test::Is(_, Property::Symmetric), Some(cells)) => {
                        (0..cells.len())
                            .filter(|at| at % count < at / count)
                            .for_each(|at| cells[at] = cells[at % count * count + at / count]);
                    }
                    (Test::Is(_, Property::Symmetric), None) => strings::mirror(texts)?,
                    (Test::Is(_, Property::ZeroDiagonal), Some(cells)) => {
                        cells.iter_mut().step_by(count + 1).for_each(|cell| *cell = 0)
                    }
                    (Test::Is(_, Property::Sorted), _) => texts.sort(),
                    (Test::Is(_, Property::NonIncreasing), _) => texts.sort_by(|a, b| b.cmp(a)),
                    _ => {}
                }
            }
            for test in self.validator.tests(repeat).filter(|test| test.ids()[0] == id) {
                strings::top_up(
                    self.random,
                    self.document.texts[id].get_mut(start..).unwrap_or_default(),
                    test,
                    self.validator.alphabet(id),
                )?;
            }
            if self.spec.row_of(id) == Some(repeat)
                && !self.spec.is_number(id)
                && !self.is_kept(id)
                && let marks = self.marks(id)
                && !marks.is_empty()
            {
                strings::place_marks(self.random, &mut self.document.texts[id][start..], &marks)?;
            }
        }
        Some(())
    }

    fn is_kept(&self, id: Id) -> bool {
        self.hints.template.is_some_and(|(_, is_kept)| is_kept[id])
    }

    /// Decides, for each tally that is taken in this repeat, whether the next round is to count.
    fn aim(&mut self, repeat: Id, attempt: usize) {
        for (at, tally) in self.validator.bounds.tallies.iter().enumerate() {
            if self.spec.scope(tally.owner) != Some(repeat) {
                continue;
            }
            let open = self.rounds.iter().rev().take(1 + usize::from(tally.over != repeat));
            // The rounds that are left in this row and the later ones, and the length of a row.
            let (left, _) = open.fold((1, 1), |(left, width), &(_, round, count)| {
                (left + (count - round - 1) * width, width * count)
            });
            let (allowed, count) = (tally.allowed(&self.env), self.counts[at]);
            let missing = *allowed.start() - count;
            let is_picked = attempt < WISHES && (self.random.below(left) as i128) < missing;
            self.aims[at] = match () {
                () if count >= *allowed.end() => Some(false),
                () if missing >= left as i128 || is_picked => Some(true),
                () if attempt < WISHES && allowed.start() == allowed.end() => Some(false),
                () => None,
            };
        }
    }

    fn counts_for(&self, tally: &Tally) -> bool {
        let kind = self.document.numbers[tally.owner].last().copied();
        tally.kind.is_none_or(|wanted| kind == Some(wanted))
            && tally.clauses.iter().all(|clause| clause.holds(&self.env))
    }

    /// The tallies that are taken in a repeat, and whether its latest round counts for each.
    fn hits(&self, repeat: Id) -> Vec<(usize, bool)> {
        let tallies = self.validator.bounds.tallies.iter().enumerate();
        let own = tallies.filter(|(_, tally)| self.spec.scope(tally.owner) == Some(repeat));
        own.map(|(at, tally)| (at, self.counts_for(tally))).collect()
    }

    /// Takes the latest round, unless a rule about all the rounds speaks against it.
    fn accept(&mut self, repeat: Id, rules: &[usize]) -> bool {
        let hits = self.hits(repeat);
        let is_taken = hits.iter().all(|&(at, is_hit)| self.aims[at] != Some(!is_hit))
            && self.take(repeat, rules);
        for (at, is_hit) in hits {
            self.counts[at] += i128::from(is_taken && is_hit);
        }
        is_taken
    }

    /// The latest values of some variables, after a mark that keeps lists of them apart.
    fn key(&self, mark: u8, ids: &[Id]) -> Vec<u8> {
        let mut key = vec![mark];
        for &id in ids {
            key.extend(self.env.get(id).unwrap_or(0).to_le_bytes());
            key.extend(self.document.texts[id].last().into_iter().flatten());
        }
        key
    }
}
