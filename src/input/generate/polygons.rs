//! Convex polygons with whole coordinates.

use super::random::Random;
use crate::input::expr::gcd;

/// The corners of a strictly convex polygon, counterclockwise. They lie within the `spans`, and
/// within `magnitude` of zero if they fit there. `None` if the polygon that was drawn is too large.
///
/// They are some of the corners of a larger polygon, whose sides are short vectors in order of
/// angle, and then the same vectors backwards.
pub fn convex(
    random: &mut Random,
    count: usize,
    spans: [(i128, i128); 2],
    magnitude: i128,
) -> Option<Vec<[i128; 2]>> {
    let half = count.div_ceil(2) + random.below(count.min(4) + 1);
    let mut sides = directions(random.pick(&[1, 1, 2]) * half);
    random.shuffle(&mut sides);
    sides.truncate(half);
    sides.sort_unstable_by(|a, b| (a[1] * b[0]).cmp(&(a[0] * b[1])));
    let backwards = sides.iter().map(|side| side.map(|part| -part));
    let step = |corner: &mut [i128; 2], side: [i128; 2]| {
        *corner = [corner[0] + side[0], corner[1] + side[1]];
        Some(*corner)
    };
    let all: Vec<[i128; 2]> = sides.iter().copied().chain(backwards).scan([0, 0], step).collect();
    let mut kept: Vec<usize> = (0..all.len()).collect();
    random.shuffle(&mut kept);
    kept.truncate(count);
    kept.sort_unstable();
    kept.rotate_left(random.below(count));
    let mut corners: Vec<[i128; 2]> = kept.into_iter().map(|at| all[at]).collect();
    for (axis, span) in spans.into_iter().enumerate() {
        let least = corners.iter().map(|corner| corner[axis]).min()?;
        let width = corners.iter().map(|corner| corner[axis] - least).max()?.max(1);
        let (low, high) = super::numbers::near_zero(span, magnitude.max(width));
        let stretch = random.between(1, Some((high - low) / width).filter(|&most| most > 0)?);
        let start = random.between(low, high - stretch * width);
        corners
            .iter_mut()
            .for_each(|corner| corner[axis] = start + (corner[axis] - least) * stretch);
    }
    Some(corners)
}

/// At least `count` of the shortest vectors that point upwards or to the right, no two parallel.
fn directions(count: usize) -> Vec<[i128; 2]> {
    let (mut found, mut length) = (vec![[1, 0]], 0_i128);
    while found.len() < count {
        length += 1;
        let ring = (1 - length..length).map(|x| [x, length - x.abs()]);
        found.extend(ring.filter(|&[x, y]| gcd(x, y) == 1));
    }
    found
}
