//! The trees and graphs that a problem setter would try.

use std::collections::HashSet;

use super::random::Random;
use crate::input::property::reached;

#[derive(Clone, Copy, Default)]
pub struct Demands {
    pub connected: bool,
    /// No cycle, whichever way the edges are taken.
    pub forest: bool,
    /// No directed cycle.
    pub acyclic: bool,
    pub no_loops: bool,
    /// No two edges between the same vertices.
    pub no_repeats: bool,
    /// Each edge goes from its lesser end to its greater.
    pub ascending: bool,
}

/// The parent of each vertex after the first: a path, star, caterpillar, broom, binary or random tree.
fn tree(random: &mut Random, vertices: usize) -> Vec<(usize, usize)> {
    let (shape, spine) = (random.below(10), vertices.div_ceil(2));
    let edge = |child: usize| {
        let parent = match shape {
            0 | 1 => child - 1,
            2 => 0,
            3 | 4 if child < spine => child - 1,
            3 => random.below(spine),
            4 => spine - 1,
            5 => (child - 1) / 2,
            6 => child - 1 - random.below(child.min(3)),
            _ => random.below(child),
        };
        (parent, child)
    };
    (1..vertices).map(edge).collect()
}

/// Edges between vertices from 0. There are fewer than `count` if the demands allow no more.
pub fn edges(
    random: &mut Random,
    vertices: usize,
    count: usize,
    demands: Demands,
) -> Vec<(usize, usize)> {
    // Work stays in proportion to the edges, however many vertices there are.
    let used = vertices.min(2 * count + 2);
    let mut edges = Vec::new();
    if demands.connected || demands.forest || random.percent(40) {
        edges = tree(random, if demands.forest { used } else { used.min(count + 1) });
        if edges.len() > count {
            random.shuffle(&mut edges);
            edges.truncate(count);
        }
    }
    if !demands.forest {
        // Leaving out the edges between odd and even vertices splits the graph in two.
        let is_split = edges.is_empty()
            && random.percent(30)
            && count <= used / 2 * (used / 2).saturating_sub(1);
        add_edges(random, &mut edges, used, count, demands, is_split);
    }
    let mut labels: Vec<usize> = (0..used).collect();
    if let Some(last) = labels.last_mut() {
        *last = vertices - 1;
    }
    let is_plain = random.percent(30);
    if !is_plain {
        if !(demands.acyclic && demands.ascending) {
            // The first vertex is often the root or the start, so it may stay at the end of a path.
            let fixed = usize::from(used > 0 && random.percent(40));
            random.shuffle(&mut labels[fixed..]);
        }
        random.shuffle(&mut edges);
    }
    for edge in &mut edges {
        let (a, b) = (labels[edge.0], labels[edge.1]);
        *edge = match () {
            () if demands.ascending => (a.min(b), a.max(b)),
            () if !demands.acyclic && !is_plain && random.percent(50) => (b, a),
            () => (a, b),
        };
    }
    edges
}

/// Renames vertices, or changes one edge, so that a path leads from one vertex to another.
pub fn join(
    random: &mut Random,
    edges: &mut [(usize, usize)],
    [from, to]: [usize; 2],
    is_directed: bool,
    demands: Demands,
) {
    if edges.is_empty() || reached(edges, from, is_directed).contains(&to) {
        return;
    }
    let anywhere = random.below(edges.len());
    let found = reached(edges, edges[anywhere].0, is_directed);
    if found.len() < 2 || is_directed && demands.ascending {
        edges[anywhere] = (from, to);
        return;
    }
    let swapped = |vertex, [a, b]: [usize; 2]| {
        if vertex == a {
            b
        } else if vertex == b {
            a
        } else {
            vertex
        }
    };
    let goal = if random.percent(50) { found.len() - 1 } else { 1 + random.below(found.len() - 1) };
    let first = [found[0], from];
    let second = [swapped(found[goal], first), to];
    for edge in edges {
        let [a, b] = [edge.0, edge.1].map(|vertex| swapped(swapped(vertex, first), second));
        *edge = if demands.ascending { (a.min(b), a.max(b)) } else { (a, b) };
    }
}

fn add_edges(
    random: &mut Random,
    edges: &mut Vec<(usize, usize)>,
    vertices: usize,
    count: usize,
    demands: Demands,
    is_split: bool,
) {
    let no_loops = demands.no_loops || demands.acyclic;
    if vertices <= usize::from(no_loops) {
        return;
    }
    let mut seen: HashSet<(usize, usize)> =
        edges.iter().copied().filter(|_| demands.no_repeats).collect();
    let mut is_allowed = |(a, b): (usize, usize)| {
        !(no_loops && a == b
            || is_split && a % 2 != b % 2
            || demands.no_repeats && !seen.insert((a, b)))
    };
    if demands.no_repeats && vertices.saturating_mul(vertices) <= 16 * count {
        let mut all: Vec<(usize, usize)> =
            (0..vertices).flat_map(|b| (0..=b).map(move |a| (a, b))).collect();
        random.shuffle(&mut all);
        let missing = count - edges.len();
        return edges.extend(all.into_iter().filter(|&edge| is_allowed(edge)).take(missing));
    }
    while edges.len() < count {
        let (a, b) = (random.below(vertices), random.below(vertices));
        edges.extend(Some((a.min(b), a.max(b))).filter(|&edge| is_allowed(edge)));
    }
}
