//! Planted bugs. Each starts from 200 items or more, and must end valid and at its known minimum,
//! both with a validator and without.

use std::collections::BTreeSet;

use proptest::prelude::*;
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use super::{Attempts, Guide, shrink};
use crate::testing::seeded;

type Rows = Vec<Vec<i64>>;

fn line(values: impl IntoIterator<Item = i64>) -> String {
    values.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ") + "\n"
}

fn array(random: &mut Random, low: i64, high: i64) -> String {
    let n = random.random_range(200..=300);
    line([n]) + &line((0..n).map(|_| random.random_range(low..=high)))
}

fn rows(text: &str) -> Rows {
    text.lines()
        .map(|item| item.split(' ').map(|word| word.parse().unwrap_or(i64::MIN)).collect())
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
        labels.iter_mut().filter(|item| **item == a.max(b)).for_each(|item| *item = a.min(b));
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
    let start = std::iter::repeat_with(|| generate(&mut random))
        .take(500)
        .find(|item| fails(item))
        .unwrap();
    assert!(valid(&start) && start.len() > 200);
    [false, true].map(|validated| {
        let mut predicate = |input: &[u8]| {
            let text = std::str::from_utf8(input).unwrap();
            assert!(validated || valid(text), "an invalid candidate:\n{text}");
            Some(valid(text) && fails(text))
        };
        let mut attempts = Attempts::new(3000, &mut predicate);
        let examples: Vec<&[u8]> = samples.iter().map(Vec::as_slice).collect();
        let guide = Guide { spec: None, examples: &examples, validated };
        let result = String::from_utf8(shrink(start.as_bytes(), guide, &mut attempts)).unwrap();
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
    assert_eq!(results.map(|item| (rows(&item)[0][0], sum(&item))), [(3, 1 << 31); 2]);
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
            |item: &Vec<i64>| item.len() == 3 && are_edges(n, &[item[..2].to_vec()]) && item[2] > 0;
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
        assert_eq!(results.map(|item| rows(&item).remove(0)), [[2, 2]; 2]);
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
        assert_eq!(results.map(|item| item[..6].to_owned()), ["1\n2 2\n"; 2]);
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
        let is_query = |item: &Vec<i64>| matches!(item[..], [1, at, 1..1000] | [2, at] if within(&[at], 1, rows[0][0]));
        rows.len() > 2
            && rows[0] == [rows[1].len() as i64, rows.len() as i64 - 2]
            && within(&rows[1], 1, 999)
            && rows[2..].iter().all(is_query)
    };
    let fails = |text: &str| {
        rows(text)[2..].windows(2).any(|item| item[0][0] == 1 && item[1] == [2, item[0][1]])
    };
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
            && lines[1..]
                .chunks(2)
                .all(|item| item.len() == 2 && item[0] == item[1].len().to_string())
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
            && rows[1..].chunks(2).all(|item| is_array(item, 0, 50))
    };
    let fails = |text: &str| {
        rows(text)[1..].chunks(2).rev().skip(1).any(|item| item[1].iter().sum::<i64>() > 0)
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
        ends.iter().any(|vertex| ends.iter().filter(|item| *item == vertex).count() > 2)
    };
    assert_eq!(shrunk(generate, valid, fails).map(|item| rows(&item)[0][0]), [4, 4]);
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
            && parents
                .iter()
                .zip(BASE..)
                .all(|(&item, most)| n[0] == 1 || within(&[item], BASE, most))
    };
    let fails = |text: &str| {
        let parents = &rows(text)[1];
        parents.iter().any(|vertex| parents.iter().filter(|item| *item == vertex).count() > 2)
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
        let steps =
            text.lines().last().unwrap().bytes().map(|item| if item == b'(' { 1 } else { -1 });
        steps.scan(0, |depth, step| Some(std::mem::replace(depth, *depth + step) + step)).collect()
    }
    fn generate<const SCALE: usize>(random: &mut Random) -> String {
        let pairs: usize = random.random_range(100..=150);
        let count = (2 * pairs).checked_div(SCALE).map(|item| line([item as i64]));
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
    let fails =
        |text: &str| rows(text)[1].windows(3).any(|item| item[0] > item[1] && item[1] > item[2]);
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
            && rows[2..].iter().all(|item| within(item, 1, rows[0][0]) && item[0] <= item[1])
    };
    let fails = |text: &str| {
        let rows = rows(text);
        rows[2..].iter().any(|item| item[0] < item[1] && rows[1][item[1] as usize - 1] > 0)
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
            *last == [0] && tests.chunks(2).all(|item| is_array(item, 1, 9))
        })
    };
    let fails =
        |text: &str| rows(text).chunks(2).any(|item| item.len() == 2 && item[1].contains(&7));
    assert_eq!(shrunk(generate, valid, fails), ["1\n7\n0\n"; 2]);
}

/// The result under a declared spec, every candidate of which must keep it.
fn shrunk_by_spec(spec: &str, start: &str, fails: impl Fn(&Rows) -> bool) -> String {
    let spec = crate::statement::read_spec(spec.as_bytes(), &[start.as_bytes()]).unwrap();
    assert!(fails(&rows(start)));
    let mut predicate = |input: &[u8]| {
        assert_eq!(spec.validate(input), Ok(()));
        Some(fails(&rows(std::str::from_utf8(input).unwrap())))
    };
    let guide = Guide { spec: Some(&spec), ..Guide::default() };
    String::from_utf8(shrink(start.as_bytes(), guide, &mut Attempts::new(2000, &mut predicate)))
        .unwrap()
}

#[test]
fn a_simple_graph_in_one_of_many_tests_stays_simple() {
    let generate = |random: &mut Random| {
        let test = |_| {
            let n = random.random_range(8..=14);
            let pairs = (1..=n).flat_map(|a| (1..=n).map(move |b| [a, b]));
            let mut edges: Vec<[i64; 2]> =
                pairs.filter(|[a, b]| a < b && random.random_bool(0.4)).collect();
            edges.iter_mut().filter(|_| random.random_bool(0.5)).for_each(|edge| edge.reverse());
            edges.sort_by_key(|&[a, b]| (a * 7 + b * 13) % 11);
            line([n, edges.len() as i64]) + &edges.into_iter().map(line).collect::<String>()
        };
        line([4]) + &(0..4).map(test).collect::<String>()
    };
    fn tests(text: &str) -> Vec<(i64, Rows)> {
        let mut rows = rows(text).into_iter().skip(1);
        std::iter::from_fn(|| {
            rows.next().map(|head| (head[0], rows.by_ref().take(head[1] as usize).collect()))
        })
        .collect()
    }
    fn pairs(edges: &Rows) -> BTreeSet<[i64; 2]> {
        edges.iter().map(|edge| [edge[0].min(edge[1]), edge[0].max(edge[1])]).collect()
    }
    let valid = |text: &str| {
        rows(text)[0] == [tests(text).len() as i64]
            && tests(text)
                .iter()
                .all(|(n, edges)| are_edges(*n, edges) && pairs(edges).len() == edges.len())
    };
    let has_cycle = |text: &str| {
        tests(text).iter().any(|(n, edges)| edges.len() + pieces(*n, edges).len() > *n as usize)
    };
    assert_eq!(
        shrunk(generate, valid, has_cycle).map(|text| text[..6].to_owned()),
        ["1\n3 3\n"; 2]
    );
}

#[test]
fn queries_of_two_kinds_and_one_width_keep_their_own_bounds() {
    let generate = |random: &mut Random| {
        let n = random.random_range(20..=40);
        let values = line((0..n).map(|_| random.random_range(1..=99)));
        let query = |_| match random.random_range(1..=n) {
            at if random.random_bool(0.5) => line([1, at, random.random_range(1..=999)]),
            at => line([2, at, random.random_range(at..=n)]),
        };
        line([n, 60]) + &values + &(0..60).map(query).collect::<String>()
    };
    let valid = |text: &str| {
        let rows = rows(text);
        let is_query = |query: &Vec<i64>| match query[..] {
            [1, at, 1..1000] => within(&[at], 1, rows[0][0]),
            [2, left, right] => 1 <= left && left <= right && right <= rows[0][0],
            _ => false,
        };
        rows.len() > 2
            && rows[0] == [rows[1].len() as i64, rows.len() as i64 - 2]
            && within(&rows[1], 1, 999)
            && rows[2..].iter().all(is_query)
    };
    let fails =
        |text: &str| rows(text)[2..].iter().any(|query| query[0] == 2 && query[2] - query[1] >= 2);
    assert_eq!(shrunk(generate, valid, fails), ["3 1\n1 1 1\n2 1 3\n"; 2]);
}

#[test]
fn a_value_that_depends_on_the_count_falls_with_it() {
    let spec = "N K\nA_1 ... A_N\n1 <= K <= N <= 100\n1 <= A_i <= 100";
    let start = "9 9\n5 8 2 9 4 7 7 3 6\n";
    assert_eq!(
        shrunk_by_spec(spec, start, |rows| rows[0][0] == rows[0][1] && rows[0][0] > 1),
        "2 2\n1 1\n"
    );
}

#[test]
fn two_tests_shrink_together() {
    let spec = "T\ncase_1\n:\ncase_T\ncase:\nN\nA_1 ... A_N\n1 <= T, N <= 50\n1 <= A_i <= 10^9";
    let row = "7\n50 81 20 93 44 75 76\n";
    let fails = |rows: &Rows| rows.len() > 4 && rows[2] == rows[4] && rows[2].contains(&93);
    assert_eq!(shrunk_by_spec(spec, &format!("3\n{row}{row}2\n1 2\n"), fails), "2\n1\n93\n1\n93\n");
}

#[test]
fn a_tree_loses_inner_vertices_and_keeps_its_edges_in_order() {
    let spec = "N\nu_1 v_1\n:\nu_{N-1} v_{N-1}\n2 <= N <= 99\n1 <= u_i < v_i <= N\nu v is a tree";
    let start = "8\n1 5\n5 7\n2 7\n2 8\n3 8\n3 4\n3 6\n";
    let has_fork = |rows: &Rows| {
        (1..9).any(|vertex| rows[1..].concat().iter().filter(|&&end| end == vertex).count() > 2)
    };
    assert_eq!(rows(&shrunk_by_spec(spec, start, has_fork))[0], [4]);
}

/// Fresh inputs are not drawn here, so the edits alone must get from any five nodes to four.
#[test]
fn no_small_tree_with_a_fork_is_a_local_minimum() {
    let example = |parents: &[i64], as_edges: bool| {
        let edges = parents.iter().zip(2..).map(|(&parent, child)| line([parent, child]));
        let body = if as_edges { edges.collect() } else { line(parents.iter().copied()) };
        line([parents.len() as i64 + 1]) + &body
    };
    for as_edges in [false, true] {
        // A vertex is named three times: it has three children, or three neighbours.
        let has_fork = |input: &[u8]| {
            let named = rows(std::str::from_utf8(input).unwrap())[1..].concat();
            named.iter().any(|vertex| named.iter().filter(|&other| other == vertex).count() > 2)
        };
        let examples = [&[1, 2, 1, 4, 2, 6, 3, 8, 5][..], &[1, 1, 3, 2, 5, 4, 7], &[1]]
            .map(|parents| example(parents, as_edges));
        let examples = examples.each_ref().map(String::as_bytes);
        for code in 0..120 {
            let parents = [1, 1 + code % 2, 1 + code / 2 % 3, 1 + code / 6 % 4, 1 + code / 24];
            let start = example(&parents[..if code < 24 { 4 } else { 5 }], as_edges);
            if has_fork(start.as_bytes()) {
                let (guide, mut fails) =
                    (Guide { examples: &examples, ..Guide::default() }, |input: &[u8]| {
                        Some(has_fork(input))
                    });
                let result = shrink(start.as_bytes(), guide, &mut Attempts::new(2000, &mut fails));
                assert!(result.starts_with(b"4\n"), "{start}\n{}", result.escape_ascii());
            }
        }
    }
}

#[test]
fn a_validator_with_a_rule_that_no_spec_has_still_lets_items_go() {
    let generate = |random: &mut Random| {
        let n = random.random_range(300..=320);
        line([n]) + &line((0..n).map(|_| 7 * random.random_range(1..=99)))
    };
    let (start, other) =
        (generate(&mut Random::seed_from_u64(1)), generate(&mut Random::seed_from_u64(2)));
    let mut predicate = |input: &[u8]| {
        let rows = rows(std::str::from_utf8(input).unwrap());
        let is_valid = is_array(&rows, 7, 700) && rows[1].iter().all(|value| value % 7 == 0);
        Some(is_valid && rows[1].iter().filter(|&&value| value > 600).count() > 1)
    };
    let mut attempts = Attempts::new(1000, &mut predicate);
    let guide = Guide { spec: None, examples: &[other.as_bytes()], validated: true };
    let result = shrink(start.as_bytes(), guide, &mut attempts);
    assert!(result.starts_with(b"2\n") && !attempts.cut_short, "{result:?}");
}

#[test]
fn lines_with_no_layout_still_go() {
    let start = "let a = 1;\nprint(a + 2)\n\n  oops here\nwhile x { y }\nend\n";
    let mut predicate = |input: &[u8]| Some(input.windows(4).any(|four| four == b"oops"));
    let mut attempts = Attempts::new(500, &mut predicate);
    let guide = Guide { examples: &[b"let b\nlet c = b + b\n"], ..Guide::default() };
    assert_eq!(shrink(start.as_bytes(), guide, &mut attempts), b"oops\n");
    assert_eq!(
        super::text::shrink(start.as_bytes(), &mut Attempts::new(500, &mut predicate)),
        b"oops"
    );
}

#[test]
fn the_budget_and_the_clock_are_kept_to() {
    let start = array(&mut Random::seed_from_u64(1), 1000, 9999);
    let mut predicate = |input: &[u8]| Some(input.len() > 900);
    let mut attempts = Attempts::new(5, &mut predicate);
    shrink(start.as_bytes(), Guide::default(), &mut attempts);
    assert_eq!((attempts.made, attempts.cut_short), (5, true));

    let mut attempts = Attempts::new(5, &mut predicate).until(&|| false);
    assert_eq!(shrink(start.as_bytes(), Guide::default(), &mut attempts), start.as_bytes());
    assert_eq!((attempts.made, attempts.cut_short), (0, true));
}

proptest! {
    #![proptest_config(seeded(60))]

    /// The result is the last input that the predicate took, and it has no more words.
    #[test]
    fn any_text_shrinks_to_one_that_still_fails(
        texts in prop::collection::vec("(([0-3]|[0-3]|[0-3]|ab|-9223372036854775808|9223372036854775807|é|1\\.5)[ \n]\n?){0,12}", 1..4),
        needed in "[0-3a]",
        validated: bool,
    ) {
        let start = format!("{}{needed}\n", texts[0]).into_bytes();
        let examples: Vec<&[u8]> = texts[1..].iter().map(|text| text.as_bytes()).collect();
        let mut last = start.clone();
        let mut predicate = |input: &[u8]| {
            let fails = input.contains(&needed.as_bytes()[0]);
            if fails {
                last = input.to_vec();
            }
            Some(fails)
        };
        let guide = Guide { spec: None, examples: &examples, validated };
        let result = shrink(&start, guide, &mut Attempts::new(100, &mut predicate));
        let words = |text: &[u8]| text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count();
        prop_assert!(result == last && words(&result) <= words(&start));
    }

    /// Whatever else a row holds, the one value that matters is all that is left.
    #[test]
    fn any_array_shrinks_to_the_value_that_matters(
        mut values in prop::collection::vec(-99_i64..99, 5..40),
        place: prop::sample::Index,
        validated: bool,
    ) {
        values.insert(place.index(values.len()), 777);
        let start = line([values.len() as i64]) + &line(values);
        let mut predicate = |input: &[u8]| {
            let rows = rows(std::str::from_utf8(input).unwrap());
            Some(is_array(&rows, -99, 777) && rows[1].contains(&777))
        };
        let guide = Guide { validated, ..Guide::default() };
        let result = shrink(start.as_bytes(), guide, &mut Attempts::new(300, &mut predicate));
        prop_assert_eq!(String::from_utf8(result).unwrap(), "1\n777\n");
    }
}
