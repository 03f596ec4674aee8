//! Targets for comparing, specs, shrinking and reporting.

use std::cell::Cell;
use std::sync::LazyLock;

use crate::check::{self, CheckResult, Sides};
use crate::commands::merge::merge;
use crate::input::{Attempts, Generator, Guide, InputSpec, Scale, shrink};
use crate::model::text::is_space;
use crate::model::{Comparison, Layout, Tolerance};
use crate::report::{Format, parse, render};
use crate::statement::wording::Wording;
use crate::statement::{read_spec, read_statement};

fn tokens(text: &[u8]) -> Vec<&[u8]> {
    text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty()).collect()
}

fn trimmed(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|&byte| !is_space(byte)).map_or(0, |at| at + 1)]
}

fn has_no_controls(text: &str) -> bool {
    !text.chars().any(|c| c.is_control() && c != '\n' && c != '\t')
}

/// The bytes, split at `|`, are an answer and an output. Each comparison matches its definition.
pub fn compare(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == b'|');
    let (Some(answer), Some(output)) = (parts.next(), parts.next()) else { return };
    let passes = |layout, ignore_case, bound: Option<f64>| {
        let tolerance = bound.map(|bound| Tolerance { absolute: bound, relative: bound });
        match check::compare(
            Comparison { layout, ignore_case, tolerance },
            Sides::AnswerAndOutput,
            answer,
            output,
        ) {
            CheckResult::Wrong { why, diff } => {
                assert!(
                    why.starts_with("line ")
                        && has_no_controls(&why)
                        && has_no_controls(&diff)
                        && diff.len() < 10_000
                );
                false
            }
            _ => true,
        }
    };
    let lines = |text| Vec::from_iter(trimmed(text).split(|&byte| byte == b'\n').map(trimmed));
    assert_eq!(passes(Layout::Exact, false, None), answer == output);
    assert_eq!(passes(Layout::Exact, true, None), answer.eq_ignore_ascii_case(output));
    assert_eq!(passes(Layout::Lines, false, None), lines(answer) == lines(output));
    assert_eq!(passes(Layout::Tokens, false, None), tokens(answer) == tokens(output));
    let ever_looser =
        [None, Some(0.0), Some(1e-6), Some(0.5)].map(|bound| passes(Layout::Tokens, false, bound));
    assert!(
        ever_looser.is_sorted()
            && (!ever_looser[3] || tokens(answer).len() == tokens(output).len())
    );
}

/// A graph, queries of two kinds, and many grids.
static SPECS: LazyLock<[InputSpec; 3]> = LazyLock::new(|| {
    let texts = [
        "N M\nu_1 v_1\n:\nu_M v_M\n1 <= N, M <= 99\n1 <= u_i, v_i <= N\nu v is simple",
        "Q\nquery_1\n:\nquery_Q\nquery:\n1 k x\nquery:\n2 j\n1 <= Q, x <= 99\n1 <= k, j <= Q",
        "T\ncase_1\n:\ncase_T\ncase:\nH W\nc_1\n:\nc_H\n1 <= T, H, W <= 9\n|c_i| = W\nc in [.#7]",
    ];
    texts.map(|text| read_spec(text.as_bytes(), &[]).expect("a spec"))
});

/// The bytes, split at `|`, are a failing input and samples. The result still fails, has no more
/// tokens, and keeps the spec that the input keeps. The search for a layout takes milliseconds from
/// four lines on, so a longer input must keep one of `SPECS`.
pub fn shrinker(bytes: &[u8]) {
    let mut texts = bytes.split(|&byte| byte == b'|');
    let Some(input) = texts.next().filter(|input| input.contains(&b'7')) else { return };
    let spec = SPECS.iter().find(|spec| spec.validate(input).is_ok());
    let lines = input.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.is_empty());
    if spec.is_none() && lines.count() > 3 {
        return;
    }
    let examples: Vec<&[u8]> = texts.collect();
    let mut fails = |input: &[u8]| Some(input.contains(&b'7'));
    // Counting steps in place of time keeps a run short, and makes it repeatable.
    let steps = Cell::new(0);
    let in_time = || steps.replace(steps.get() + 1) < 60;
    let guide = Guide { spec, examples: &examples, validated: bytes.len().is_multiple_of(2) };
    let result = shrink(input, guide, &mut Attempts::new(100, &mut fails).until(&in_time));
    assert!(result.contains(&b'7') && tokens(&result).len() <= tokens(input).len());
    assert!(spec.is_none_or(|spec| spec.validate(&result).is_ok()));
}

/// A spec that is read can be printed and read again, and what it generates, it validates.
pub fn spec(bytes: &[u8]) {
    let Ok(spec) = read_spec(bytes, &[]) else { return };
    let printed = spec.to_string();
    if let Err(error) = read_spec(printed.as_bytes(), &[]) {
        // Printing spells things out, which may take a spec past a limit.
        assert!(printed.len() > 1000, "{printed}\n{error:?}");
    }
    // Large constants make for slow runs, so only the parser sees those.
    let is_small = !bytes.contains(&b'^')
        && !bytes.windows(2).any(|two| two[0].is_ascii_digit() && two[1].is_ascii_alphanumeric());
    if is_small && let Some(input) = Generator::new(&spec).generate(1, 10, Scale::searching(10)) {
        assert_eq!(spec.without_guesses().validate(&input), Ok(()), "{printed}");
    }
}

/// Any bytes are a page whose spec keeps its samples. Read as an "Input" section, they give a spec
/// that can be printed and read again.
pub fn statement(bytes: &[u8]) {
    crate::statement::page::check_any(bytes);
    let wording = Wording { input: &String::from_utf8_lossy(bytes), ..Wording::default() };
    let Some(printed) = read_statement(wording, &[]).map(|spec| spec.to_string()) else { return };
    if let Err(error) = read_spec(printed.as_bytes(), &[]) {
        assert!(printed.len() > 2000, "{printed}\n{error:?}");
    }
}

/// A report that opens is stored again unchanged, puts no control character in any format, and puts
/// no formula in CSV.
pub fn report(bytes: &[u8]) {
    let Ok(report) = parse(bytes) else { return };
    assert_eq!(parse(&render(&report, Format::Json, false)).as_ref(), Ok(&report));
    for format in [Format::Text, Format::Junit, Format::Html] {
        assert!(
            String::from_utf8(render(&report, format, false))
                .is_ok_and(|text| has_no_controls(&text))
        );
    }
    let table = render(&report, Format::Csv, false);
    for row in
        csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(&*table).records()
    {
        for cell in &row.expect("a row of UTF-8") {
            let is_formula = cell.starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
            assert!(has_no_controls(cell) && !is_formula, "{cell:?}");
        }
    }
    if let Ok(merged) = merge(vec![("report.json".into(), report.clone())]) {
        assert_eq!(merged.head(), report.head());
    }
}
