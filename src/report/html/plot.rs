//! Points with intervals on one axis. It is plain HTML, so it fits any width and its text stays text.

use maud::{Markup, html};

pub struct Point {
    pub name: String,
    pub low: f64,
    pub value: f64,
    pub high: f64,
    /// The same figures in words.
    pub label: String,
}

/// Round values from below `least` to above `most`, and whether they are on a log scale.
fn ticks(least: f64, most: f64) -> (Vec<f64>, bool) {
    if most / least > 8.0 {
        let (first, last) = (least.log10().floor() as i32, most.log10().ceil() as i32);
        let step = (last - first + 4) / 5;
        let powers = (first..last + step).step_by(step as usize);
        return (powers.map(|power| 10_f64.powi(power)).collect(), true);
    }
    let rough = (most - least).max(most * 0.04) / 4.0;
    let unit = 10_f64.powf(rough.log10().floor());
    let mut round = [1.0, 2.0, 5.0].into_iter().map(|it| it * unit);
    let step = round.find(|&it| it >= rough).unwrap_or(10.0 * unit);
    let first = (least / step).floor();
    let steps = ((most / step).ceil() - first).max(1.0) as u8;
    ((0..=steps).map(|at| (first + f64::from(at)) * step).collect(), false)
}

pub fn intervals(points: &[Point], caption: &str, tick_text: impl Fn(f64) -> String) -> Markup {
    let sane = |value: f64| value.clamp(1e-3, 1e18);
    let values = || points.iter().flat_map(|it| [it.low, it.value, it.high]).map(sane);
    let Some((least, most)) = values().reduce(f64::min).zip(values().reduce(f64::max)) else {
        return html! {};
    };
    let (ticks, logarithmic) = ticks(least, most);
    let scale = |value: f64| if logarithmic { value.ln() } else { value };
    let (start, end) = (scale(ticks[0]), scale(ticks[ticks.len() - 1]));
    let place = |value: f64| 100.0 * (scale(sane(value)) - start) / (end - start);
    html! {
        figure.plot style=(format!("--steps:{}", ticks.len() - 1)) {
            @for point in points {
                p { strong { (point.name) } span { (point.label) } }
                .track aria-hidden="true" {
                    i.range style=(format!("left:{:.2}%;right:{:.2}%", place(point.low), 100.0 - place(point.high))) {}
                    i.dot style=(format!("left:{:.2}%", place(point.value))) {}
                }
            }
            .axis aria-hidden="true" { @for &tick in &ticks { span { span { (tick_text(tick)) } } } }
            figcaption { (caption) @if logarithmic { " The scale is logarithmic." } }
        }
    }
}
