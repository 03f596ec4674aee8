//! Planted bugs. Each starts from 200 items or more, and must end valid and at its known minimum,
//! both with a validator and without.

use std::collections::BTreeSet;

use proptest::prelude::*;
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use super::{Attempts, shrink};
use crate::testing::seeded;

type Rows = Vec<Vec<i64>>;

fn line(values: impl IntoIterator<Item = i64>) -> String {
    values.into_iter().map(|it| it.to_string()).collect::<Vec<_>>().join(" ") + "\n"
}

fn array(random: &mut Random, low: i64, high: i64) -> String {
    let n = random.random_range(200..=300);
    line([n]) + &line((0..n).map(|_| random.random_range(low..=high)))
}

fn rows(text: &str) -> Rows {
    text.lines()
        .map(|it| it.split(' ').map(|word| word.parse().unwrap_or(i64::MIN)).collect())
        .collect()
}

fn within(values: &[i64], low: i64, high: i64) -> bool {
    values.iter().all(|value| (low..=high).contains(value))
}

fn is_array(rows: &[Vec<i64>], low: i64, high: i64) -> bool {
    matches!(rows, [n, values] if *n == [values.len() as i64] && within(values, low, high))
}

/// For each vertex from 1, the lowest one that it is joined to.
fn pieces(n: i64, edges: &[Vec<i64>]) -> BTreeSet<i64> {
    let mut labels: Vec<i64> = (0..=n).collect();
    for edge in edges {
        let (a, b) = (labels[edge[0] as usize], labels[edge[1] as usize]);
        labels.iter_mut().filter(|it| **it == a.max(b)).for_each(|it| *it = a.min(b));
    }
    labels[1..].iter().copied().collect()
}

fn are_edges(n: i64, edges: &[Vec<i64>]) -> bool {
    edges.iter().all(|edge| edge.len() == 2 && within(edge, 1, n) && edge[0] != edge[1])
}

/// The results without a validator and with one.
fn shrunk(
    generate: fn(&mut Random) -> String,
    valid: fn(&str) -> bool,
    fails: fn(&str) -> bool,
) -> [String; 2] {
    let mut random = Random::seed_from_u64(5);
    let samples: Vec<Vec<u8>> = (0..12).map(|_| generate(&mut random).into_bytes()).collect();
    let start =
        std::iter::repeat_with(|| generate(&mut random)).take(500).find(|it| fails(it)).unwrap();
    assert!(valid(&start) && start.len() > 200);
    [false, true].map(|validated| {
        let mut predicate = |input: &[u8]| {
            let text = std::str::from_utf8(input).unwrap();
            assert!(validated || valid(text), "an invalid candidate:\n{text}");
            Some(valid(text) && fails(text))
        };
        let mut attempts = Attempts::new(3000, &mut predicate);
        let result = String::from_utf8(shrink(
            start.as_bytes(),
            &samples,
            validated,
            &mut attempts,
            &|| true,
        ))
        .unwrap();
        assert!(valid(&result) && fails(&result) && !attempts.cut_short, "{result}");
        result
    })
}

#[test]
fn a_maximum_subarray_that_starts_from_zero() {
    let results = shrunk(
        |r| array(r, -100, -1),
        |t| is_array(&rows(t), -100, 100),
        |t| within(&rows(t)[1], -100, -1),
    );
    assert_eq!(results, ["1\n-1\n"; 2]);
}

#[test]
fn a_sum_that_overflows() {
    let sum = |text: &str| rows(text)[1].iter().sum::<i64>();
    let results = shrunk(
        |r| array(r, 1, 1_000_000_000),
        |t| is_array(&rows(t), 1, 1_000_000_000),
        |t| rows(t)[1].iter().sum::<i64>() > i32::MAX.into(),
    );
    assert_eq!(results.map(|it| (rows(&it)[0][0], sum(&it))), [(3, 1 << 31); 2]);
}

#[test]
fn a_maximum_that_skips_the_last_item() {
    let fails = |text: &str| {
        let values = &rows(text)[1];
        values[..values.len() - 1].iter().max().unwrap_or(&values[0]) < values.last().unwrap()
    };
    assert_eq!(
        shrunk(|r| array(r, 1, 1000), |t| is_array(&rows(t), 1, 1000), fails),
        ["2\n1 2\n"; 2]
    );
}

#[test]
fn a_count_that_forgets_duplicates() {
    let fails = |text: &str| BTreeSet::from_iter(&rows(text)[1]).len() < rows(text)[1].len();
    let [alone, validated] =
        shrunk(|r| array(r, 1, 20_000), |t| is_array(&rows(t), 1, 20_000), fails);
    assert_eq!((&alone[..2], &*validated), ("2\n", "2\n1 1\n"));
}

#[test]
fn a_search_that_takes_the_graph_for_connected() {
    let generate = |random: &mut Random| {
        let (n, m) = (random.random_range(200..=250), random.random_range(200..=300));
        let edge = |_| {
            let a = random.random_range(0..n);
            line([a + 1, (a + random.random_range(1..n)) % n + 1])
        };
        line([n, m]) + &(0..m).map(edge).collect::<String>()
    };
    let valid = |text: &str| {
        let rows = rows(text);
        rows[0][0] >= 1 && rows[0][1] == rows.len() as i64 - 1 && are_edges(rows[0][0], &rows[1..])
    };
    let [alone, validated] =
        shrunk(generate, valid, |t| pieces(rows(t)[0][0], &rows(t)[1..]).len() > 1);
    assert_eq!((&alone[..4], &*validated), ("3 1\n", "2 0\n"));
}

fn weighted_graph(random: &mut Random, n: i64, m: i64) -> String {
    let edge = |_| {
        let a = random.random_range(0..n);
        line([a + 1, (a + random.random_range(1..n)) % n + 1, random.random_range(1..=1000)])
    };
    line([n, m]) + &(0..m).map(edge).collect::<String>()
}

/// The edges of each graph, if the rows are whole graphs.
fn graphs(mut rows: &[Vec<i64>]) -> Option<Vec<&[Vec<i64>]>> {
    let mut graphs = Vec::new();
    while let [head, rest @ ..] = rows {
        let [n, m] = head[..] else { return None };
        let (edges, rest) = rest.split_at_checked(m.try_into().ok()?)?;
        let is_edge =
            |it: &Vec<i64>| it.len() == 3 && are_edges(n, &[it[..2].to_vec()]) && it[2] > 0;
        (n > 0 && edges.iter().all(is_edge)).then(|| graphs.push(edges))?;
        rows = rest;
    }
    Some(graphs)
}

fn has_parallel_edges(edges: &[Vec<i64>]) -> bool {
    BTreeSet::from_iter(edges.iter().map(|edge| &edge[..2])).len() < edges.len()
}

#[test]
fn a_matrix_that_keeps_one_of_two_parallel_edges() {
    let generators: [fn(&mut Random) -> String; 3] = [
        |random| {
            let (n, m) = (random.random_range(30..=50), random.random_range(200..=300));
            weighted_graph(random, n, m)
        },
        |random| weighted_graph(random, 100, 250),
        |random| weighted_graph(random, 200, 200),
    ];
    for generate in generators {
        let valid = |text: &str| graphs(&rows(text)).is_some_and(|all| all.len() == 1);
        let results = shrunk(generate, valid, |text| has_parallel_edges(&rows(text)[1..]));
        assert_eq!(results.map(|it| rows(&it).remove(0)), [[2, 2]; 2]);
    }
}

#[test]
fn parallel_edges_in_one_of_many_graphs() {
    let generators: [fn(&mut Random) -> String; 2] = [
        |random| line([5]) + &(0..5).map(|_| weighted_graph(random, 30, 60)).collect::<String>(),
        |random| {
            let tests = random.random_range(10..=12);
            let test = |_| {
                let (n, m) = (random.random_range(5..=20), random.random_range(20..=40));
                weighted_graph(random, n, m)
            };
            line([tests]) + &(0..tests).map(test).collect::<String>()
        },
    ];
    for generate in generators {
        let valid = |text: &str| {
            graphs(&rows(text)[1..]).is_some_and(|all| rows(text)[0] == [all.len() as i64])
        };
        let results = shrunk(generate, valid, |text| {
            graphs(&rows(text)[1..]).unwrap().into_iter().any(has_parallel_edges)
        });
        assert_eq!(results.map(|it| it[..6].to_owned()), ["1\n2 2\n"; 2]);
    }
}

#[test]
fn an_update_that_is_lost_among_queries_of_two_kinds() {
    let generate = |random: &mut Random| {
        let (n, q) = (random.random_range(100..=120), random.random_range(200..=250));
        let values = line((0..n).map(|_| random.random_range(1..=999)));
        let query = |_| match random.random_range(1..=n) {
            at if random.random_bool(0.5) => line([1, at, random.random_range(1..=50)]),
            at => line([2, at]),
        };
        line([n, q]) + &values + &(0..q).map(query).collect::<String>()
    };
    let valid = |text: &str| {
        let rows = rows(text);
        let is_query = |it: &Vec<i64>| matches!(it[..], [1, at, 1..1000] | [2, at] if within(&[at], 1, rows[0][0]));
        rows.len() > 2
            && rows[0] == [rows[1].len() as i64, rows.len() as i64 - 2]
            && within(&rows[1], 1, 999)
            && rows[2..].iter().all(is_query)
    };
    let fails =
        |text: &str| rows(text)[2..].windows(2).any(|it| it[0][0] == 1 && it[1] == [2, it[0][1]]);
    assert_eq!(shrunk(generate, valid, fails), ["1 2\n1\n1 1 1\n2 1\n"; 2]);
}

#[test]
fn decimals_become_round_ones() {
    let generate = |random: &mut Random| {
        line([200])
            + &(0..200)
                .map(|_| format!("{:.3}\n", random.random_range(-50.0..50.0)))
                .collect::<String>()
    };
    let valid = |text: &str| rows(text)[0] == [text.lines().count() as i64 - 1];
    assert_eq!(shrunk(generate, valid, |text| text.contains('-')), ["1\n-1.000\n"; 2]);
}

#[test]
fn many_strings_with_their_lengths() {
    let generate = |random: &mut Random| {
        let test = |_| {
            let n = random.random_range(5..=20);
            line([n]) + &(0..n).map(|_| random.random_range('a'..='c')).collect::<String>() + "\n"
        };
        line([40]) + &(0..40).map(test).collect::<String>()
    };
    let valid = |text: &str| {
        let lines = Vec::from_iter(text.lines());
        lines[0] == (lines.len() / 2).to_string()
            && lines[1..].chunks(2).all(|it| it.len() == 2 && it[0] == it[1].len().to_string())
    };
    assert_eq!(shrunk(generate, valid, |text| text.contains("cab")), ["1\n3\ncab\n"; 2]);
}

#[test]
fn a_total_that_is_not_reset_between_tests() {
    let generate = |random: &mut Random| {
        let tests = random.random_range(40..=50);
        let test = |_| {
            let n = random.random_range(5..=9);
            line([n]) + &line((0..n).map(|_| random.random_range(0..=50)))
        };
        line([tests]) + &(0..tests).map(test).collect::<String>()
    };
    let valid = |text: &str| {
        let rows = rows(text);
        rows[0] == [rows.len() as i64 / 2]
            && rows.len() > 1
            && rows[1..].chunks(2).all(|it| is_array(it, 0, 50))
    };
    let fails = |text: &str| {
        rows(text)[1..].chunks(2).rev().skip(1).any(|it| it[1].iter().sum::<i64>() > 0)
    };
    assert_eq!(shrunk(generate, valid, fails), ["2\n1\n1\n1\n0\n"; 2]);
}

#[test]
fn a_flood_fill_that_joins_diagonals() {
    let generate = |random: &mut Random| {
        let (n, m) = (random.random_range(15..=20), random.random_range(15..=25));
        let row = |_| {
            (0..m).map(|_| if random.random_bool(0.3) { '#' } else { '.' }).collect::<String>()
                + "\n"
        };
        line([n, m]) + &(0..n).map(row).collect::<String>()
    };
    let valid = |text: &str| {
        let (size, grid) = (&rows(text)[0], Vec::from_iter(text.lines().skip(1)));
        within(size, 1, 25)
            && grid.len() as i64 == size[0]
            && grid.iter().all(|row| row.len() as i64 == size[1])
    };
    let fails = |text: &str| {
        let grid = Vec::from_iter(text.lines().skip(1));
        grid.windows(2).any(|two| {
            (1..two[0].len()).any(|at| two[0][at - 1..=at] == *"#." && two[1][at - 1..=at] == *".#")
        })
    };
    assert_eq!(shrunk(generate, valid, fails), ["2 2\n#.\n.#\n"; 2]);
}

#[test]
fn a_palindrome_search_that_misses_even_lengths() {
    let generate = |random: &mut Random| {
        let n = random.random_range(200..=300);
        line([n]) + &(0..n).map(|_| random.random_range('a'..='z')).collect::<String>() + "\n"
    };
    let valid = |text: &str| {
        text.lines()
            .nth(1)
            .is_some_and(|word| !word.is_empty() && rows(text)[0] == [word.len() as i64])
    };
    let fails = |text: &str| {
        text.as_bytes().windows(2).any(|two| two[0] == two[1] && two[0].is_ascii_lowercase())
    };
    assert_eq!(shrunk(generate, valid, fails), ["2\naa\n"; 2]);
}

#[test]
fn a_tree_walk_that_allows_only_two_neighbours() {
    let generate = |random: &mut Random| {
        let n = random.random_range(200..=250);
        line([n])
            + &(2..=n)
                .map(|child| line([random.random_range(child.max(4) - 3..child), child]))
                .collect::<String>()
    };
    let valid = |text: &str| {
        let rows = rows(text);
        rows[0] == [rows.len() as i64]
            && are_edges(rows[0][0], &rows[1..])
            && pieces(rows[0][0], &rows[1..]).len() == 1
    };
    let fails = |text: &str| {
        let ends = rows(text)[1..].concat();
        ends.iter().any(|vertex| ends.iter().filter(|it| *it == vertex).count() > 2)
    };
    assert_eq!(shrunk(generate, valid, fails).map(|it| rows(&it)[0][0]), [4, 4]);
}

/// A tree whose first vertex is `BASE`, given by its parents, the root's too if `ROOT` is 1.
fn three_children<const BASE: i64, const ROOT: usize>() {
    let generate = |random: &mut Random| {
        let n = random.random_range(200..=250);
        let parents = (1..n).map(|child| BASE + random.random_range(0..child));
        let parents = line([BASE - 1; ROOT].into_iter().chain(parents));
        line([n]) + &parents + &line((0..n).map(|_| random.random_range(-100..=100)))
    };
    let valid = |text: &str| {
        let [n, list, values] = &rows(text)[..] else { return false };
        let (root, parents) = list.split_at(ROOT);
        (*n == [values.len() as i64] && *root == [BASE - 1; ROOT])
            && (n[0] == 1 || parents.len() + 1 == values.len())
            && parents.iter().zip(BASE..).all(|(&it, most)| n[0] == 1 || within(&[it], BASE, most))
    };
    let fails = |text: &str| {
        let parents = &rows(text)[1];
        parents.iter().any(|vertex| parents.iter().filter(|it| *it == vertex).count() > 2)
    };
    let parents = line([BASE - 1; ROOT].into_iter().chain([BASE; 3]));
    assert_eq!(shrunk(generate, valid, fails), [(); 2].map(|()| format!("4\n{parents}0 0 0 0\n")));
}

#[test]
fn a_tree_by_parents_that_allows_only_two_children() {
    three_children::<1, 0>();
    three_children::<0, 0>();
    three_children::<1, 1>();
    three_children::<0, 1>();
}

#[test]
fn balanced_brackets_that_nest_three_deep() {
    fn brackets(random: &mut Random, pairs: usize) -> String {
        if pairs == 0 {
            return String::new();
        }
        let inside = random.random_range(0..pairs);
        format!("({}){}", brackets(random, inside), brackets(random, pairs - 1 - inside))
    }
    fn depths(text: &str) -> Vec<i64> {
        let steps = text.lines().last().unwrap().bytes().map(|it| if it == b'(' { 1 } else { -1 });
        steps.scan(0, |depth, step| Some(std::mem::replace(depth, *depth + step) + step)).collect()
    }
    fn generate<const SCALE: usize>(random: &mut Random) -> String {
        let pairs: usize = random.random_range(100..=150);
        let count = (2 * pairs).checked_div(SCALE).map(|it| line([it as i64]));
        count.unwrap_or_default() + &brackets(random, pairs) + "\n"
    }
    let valid = |text: &str| within(&depths(text), 0, 999) && depths(text).last() == Some(&0);
    let fails = |text: &str| depths(text).contains(&3);
    assert_eq!(shrunk(generate::<0>, valid, fails), ["((()))\n"; 2]);
    assert_eq!(shrunk(generate::<1>, valid, fails), ["6\n((()))\n"; 2]);
    assert_eq!(shrunk(generate::<2>, valid, fails), ["3\n((()))\n"; 2]);
}

#[test]
fn a_permutation_sort_that_fails_on_three_falling_values() {
    let generate = |random: &mut Random| {
        let mut values: Vec<i64> = (1..=random.random_range(200..=250)).collect();
        (1..values.len()).for_each(|at| values.swap(at, random.random_range(0..=at)));
        line([values.len() as i64]) + &line(values)
    };
    let valid = |text: &str| {
        is_array(&rows(text), 1, rows(text)[0][0])
            && BTreeSet::from_iter(&rows(text)[1]).len() == rows(text)[1].len()
    };
    let fails = |text: &str| rows(text)[1].windows(3).any(|it| it[0] > it[1] && it[1] > it[2]);
    assert_eq!(shrunk(generate, valid, fails), ["3\n3 2 1\n"; 2]);
}

#[test]
fn a_range_sum_that_stops_one_short() {
    let generate = |random: &mut Random| {
        let (n, q) = (random.random_range(200..=220), random.random_range(200..=300));
        let values = line((0..n).map(|_| random.random_range(-1000..=1000)));
        let query = |_| {
            let left = random.random_range(1..=n);
            line([left, random.random_range(left..=n)])
        };
        line([n, q]) + &values + &(0..q).map(query).collect::<String>()
    };
    let valid = |text: &str| {
        let rows = rows(text);
        rows.len() > 2
            && rows[0] == [rows[1].len() as i64, rows.len() as i64 - 2]
            && within(&rows[1], -1000, 1000)
            && rows[2..].iter().all(|it| within(it, 1, rows[0][0]) && it[0] <= it[1])
    };
    let fails = |text: &str| {
        let rows = rows(text);
        rows[2..].iter().any(|it| it[0] < it[1] && rows[1][it[1] as usize - 1] > 0)
    };
    assert_eq!(shrunk(generate, valid, fails), ["2 1\n0 1\n1 2\n"; 2]);
}

#[test]
fn a_choice_of_k_that_fails_when_all_are_chosen() {
    let generate = |random: &mut Random| {
        let n = random.random_range(200..=210);
        line([n, random.random_range(1..=4)]) + &line((0..n).map(|_| random.random_range(5..=9)))
    };
    let valid = |text: &str| matches!(&rows(text)[..], [head, values] if head[0] == values.len() as i64 && within(&head[1..], 1, head[0]) && within(values, 5, 9));
    assert_eq!(shrunk(generate, valid, |t| rows(t)[0][1] > 2), ["3 3\n5 5 5\n"; 2]);
}

#[test]
fn tests_that_end_at_a_line_of_zeros() {
    let generate = |random: &mut Random| {
        (0..random.random_range(2..=4)).map(|_| array(random, 1, 9)).collect::<String>() + "0\n"
    };
    let valid = |text: &str| {
        rows(text).split_last().is_some_and(|(last, tests)| {
            *last == [0] && tests.chunks(2).all(|it| is_array(it, 1, 9))
        })
    };
    let fails = |text: &str| rows(text).chunks(2).any(|it| it.len() == 2 && it[1].contains(&7));
    assert_eq!(shrunk(generate, valid, fails), ["1\n7\n0\n"; 2]);
}

#[test]
fn the_budget_is_kept_to() {
    let mut predicate = |input: &[u8]| Some(input.len() > 900);
    let mut attempts = Attempts::new(5, &mut predicate);
    shrink(
        array(&mut Random::seed_from_u64(1), 1000, 9999).as_bytes(),
        &[],
        true,
        &mut attempts,
        &|| true,
    );
    assert_eq!((attempts.made, attempts.cut_short), (5, true));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_text_shrinks_to_one_that_still_fails(
        texts in prop::collection::vec("(([0-3]|[0-3]|[0-3]|ab|-9223372036854775808|9223372036854775807|é|1\\.5)[ \n]\n?){0,12}", 1..4),
        needed in "[0-3a]",
        validated: bool,
    ) {
        let fails = |input: &[u8]| input.contains(&needed.as_bytes()[0]);
        let samples: Vec<Vec<u8>> = texts[1..].iter().map(|it| it.clone().into_bytes()).collect();
        let mut predicate = |input: &[u8]| Some(fails(input));
        let result = shrink(texts[0].as_bytes(), &samples, validated, &mut Attempts::new(300, &mut predicate), &|| true);
        prop_assert!(fails(&result) || result == texts[0].as_bytes());
    }
}
