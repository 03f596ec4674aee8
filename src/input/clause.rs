//! Rules with `if` or `or` in them, arranged for checking.

use super::check::Check;
use super::env::Env;
use super::expr::{Id, Values};
use super::property::number_passes;
use super::spec::{InputSpec, Test};

pub enum Clause {
    Check(Check),
    /// A test of one number, such as being even.
    Of(Id, Test),
    Any(Vec<Vec<Clause>>),
    If(Vec<Clause>, Box<Clause>),
}

impl Clause {
    pub fn new(spec: &InputSpec, rule: usize, test: &Test) -> Self {
        let all =
            |tests: &Vec<Test>| tests.iter().map(|test| Self::new(spec, rule, test)).collect();
        match test {
            Test::Compare(left, relation, right) => {
                Self::Check(Check::new(spec, rule, left, *relation, right))
            }
            Test::Any(alternatives) => Self::Any(alternatives.iter().map(all).collect()),
            Test::If(conditions, test) => {
                Self::If(all(conditions), Box::new(Self::new(spec, rule, test)))
            }
            _ => Self::Of(test.ids()[0], test.clone()),
        }
    }

    pub fn holds(&self, env: &Env) -> bool {
        let all = |clauses: &Vec<Self>| clauses.iter().all(|clause| clause.holds(env));
        match self {
            Self::Check(check) => check.holds(env),
            Self::Of(id, test) => env.get(*id).is_none_or(|value| number_passes(value, test)),
            Self::Any(alternatives) => alternatives.iter().any(all),
            Self::If(conditions, clause) => !all(conditions) || clause.holds(env),
        }
    }

    pub fn mentions(&self, id: Id) -> bool {
        match self {
            Self::Check(check) => check.left.mentions(id) || check.right.mentions(id),
            Self::Of(own, _) => *own == id,
            Self::Any(alternatives) => {
                alternatives.iter().flatten().any(|clause| clause.mentions(id))
            }
            Self::If(conditions, clause) => {
                conditions.iter().chain([&**clause]).any(|clause| clause.mentions(id))
            }
        }
    }
}
