//! A failing case: its input, its answer and the solvers' outputs, side by side.

use super::names::shorten_apart;
use super::page::{Page, Tone, WIDTH, clip, flat};
use super::table::Table;
use crate::model::Verdict;
use crate::model::report::{Evidence, Output, SolverInfo};

const COLUMN_WIDTH: usize = 36;
/// With more solvers than this, only those that failed are shown.
const MAX_BESIDE: usize = 5;

/// At most `height` lines of a file, and whether that is all of it.
fn column(text: &str, height: usize) -> (Vec<String>, bool) {
    let mut lines: Vec<String> =
        text.lines().take(height + 1).map(|line| clip(line, COLUMN_WIDTH)).collect();
    if lines.len() > height {
        lines.splice(height - 1.., ["…".to_owned()]);
    }
    let whole = text.lines().map(flat).eq(lines.iter().cloned());
    (if text.trim().is_empty() { vec!["(nothing)".into()] } else { lines }, whole)
}

fn label(name: &str, verdict: Verdict) -> String {
    if verdict == Verdict::Unchecked { name.to_owned() } else { format!("{name} {verdict}") }
}

/// `blamed` picks the outputs to explain. `height` is how many lines of each file to show.
pub fn write(
    page: &mut Page,
    evidence: &Evidence,
    height: usize,
    blamed: &dyn Fn(&Output) -> bool,
) {
    let mut table = Table::default();
    (table.unnamed_rows, table.indent) = (true, 2);
    let (input, lines) = (column(&evidence.input, height), || evidence.input.lines());
    // A small input is what the reader came for, so it is never cut to fit a column.
    if !input.1 && lines().count() <= height && lines().all(|line| line.len() <= 2 * WIDTH) {
        page.line(Tone::Faint, "  input").block(2, lines()).gap();
    } else {
        table.text("input", input.0);
    }
    let has_dialogue = evidence.outputs.iter().any(|it| !it.dialogue.is_empty());
    if let Some(answer) = evidence.answer.as_ref().filter(|_| !has_dialogue) {
        table.text("answer", column(answer, height).0);
    }
    let beside = |output: &&Output| {
        output.dialogue.is_empty() && (evidence.outputs.len() <= MAX_BESIDE || blamed(output))
    };
    let outputs: Vec<&Output> = evidence.outputs.iter().filter(beside).take(MAX_BESIDE).collect();
    let names: Vec<String> = outputs.iter().map(|output| output.solver.clone()).collect();
    for (output, name) in outputs.into_iter().zip(shorten_apart(&names, COLUMN_WIDTH - 4)) {
        let heading = label(&name, output.verdict);
        table.headed((Tone::of(output.verdict), &heading), column(&output.stdout, height).0);
    }
    table.write(page);
    for (index, output) in evidence.outputs.iter().filter(|it| blamed(it)).enumerate() {
        let is_mirror = index > 0 && evidence.is_one_against_one();
        if is_mirror && output.stderr.trim().is_empty() {
            continue;
        }
        let label = format!("  {}: ", label(&output.solver, output.verdict));
        page.put(Tone::of(output.verdict), label).line(Tone::Plain, &output.detail);
        if index < MAX_BESIDE {
            write_details(page, evidence, output, is_mirror);
        }
    }
}

/// The diff, the failing test, the dialogue and standard error, as far as there are any.
fn write_details(page: &mut Page, evidence: &Evidence, output: &Output, is_mirror: bool) {
    // The columns show a short difference well enough.
    let texts = [evidence.answer.as_deref().unwrap_or_default(), &output.stdout];
    if !is_mirror && !texts.iter().all(|it| column(it, 1).1) {
        page.diff(4, &output.diff, [Tone::Good, Tone::Bad]);
    }
    if let Some(test) = &output.subtest {
        let title = format!("    in test {} of the input's {}:", test.number, test.of);
        page.line(Tone::Faint, title).ends(6, &test.input, 10, 0);
    }
    for (title, text, first, last) in [
        ("dialogue (< interactor, > solver)", &output.dialogue, 8, 14),
        ("standard error", &output.stderr, 3, 4),
    ] {
        if !text.trim().is_empty() {
            page.line(Tone::Faint, format!("    {title}:")).ends(6, text, first, last);
        }
    }
}

/// Each text under its own title, with nothing left out.
pub fn write_in_full(page: &mut Page, evidence: &Evidence) {
    fn section(page: &mut Page, (tone, title): (Tone, &str), text: &str) {
        page.line(tone, format!("  {title}"));
        page.block(4, if text.is_empty() { "(nothing)" } else { text }.lines());
    }
    section(page, (Tone::Faint, "input"), &evidence.input);
    evidence.answer.iter().for_each(|answer| section(page, (Tone::Faint, "answer"), answer));
    for output in &evidence.outputs {
        let mut title = label(&output.solver, output.verdict);
        if !output.detail.is_empty() {
            title += &format!(": {}", output.detail);
        }
        let said = if output.dialogue.is_empty() { &output.stdout } else { &output.dialogue };
        section(page, (Tone::of(output.verdict), &title), said);
        if !output.stderr.is_empty() {
            section(page, (Tone::Faint, "standard error"), &output.stderr);
        }
    }
}

pub fn compile_error(page: &mut Page, solver: &str, words: &str) {
    page.gap().line(Tone::Bad, format!("{solver} CE: it does not compile")).ends(2, words, 12, 0);
}

pub fn compile_errors(page: &mut Page, solvers: &[SolverInfo]) {
    for SolverInfo { solver, compile_error: words, .. } in solvers {
        words.iter().for_each(|words| compile_error(page, solver, words));
    }
}
