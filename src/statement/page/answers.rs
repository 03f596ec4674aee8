//! What a page says of how an output is checked.

use super::words::{has_any, sentences, words};
use crate::model::report::NeedsChecker;
use crate::model::{Comparison, Layout, Tolerance};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answers {
    pub tolerance: Option<Tolerance>,
    pub ignore_case: bool,
    /// How to compare, if the output may be in any order.
    pub any_order: Option<Layout>,
    /// With the sentence that says so.
    pub needs_checker: Option<(NeedsChecker, String)>,
}

/// The text that `Answers` are read from.
pub struct Source<'a> {
    pub legend: &'a str,
    pub output: &'a str,
    pub notes: &'a str,
    pub has_interaction: bool,
    pub sample_answers: Vec<&'a str>,
}

const PRINTING: [&str; 14] = [
    "print",
    "output",
    "printed",
    "printing",
    "display",
    "write",
    "report",
    "return",
    "find",
    "give",
    "submit",
    "construct",
    "provide",
    "list",
];

impl Answers {
    /// The usual comparison, with what the page says in place of its parts.
    pub fn comparison(&self, usual: Comparison) -> Comparison {
        let plain = if self.tolerance.is_some() { Layout::Tokens } else { usual.layout };
        Comparison {
            layout: self.any_order.unwrap_or(plain),
            ignore_case: self.ignore_case || usual.ignore_case,
            tolerance: self.tolerance.or(usual.tolerance),
        }
    }

    pub fn read(source: &Source) -> Self {
        let (legend, output) = (sentences(source.legend), sentences(source.output));
        let notes = sentences(source.notes);
        // A story may use the same words, so only its sentences about printing count.
        let about_printing = |it: &&String| has_any(it, &["print", "output", "printed", "answer"]);
        let telling = || output.iter().chain(legend.iter().chain(&notes).filter(about_printing));

        let interactive = (legend.iter().chain(&output).find(|it| says_interactive(it)).cloned())
            .or_else(|| source.has_interaction.then(|| "Interaction".to_owned()));
        let mut any_answer = telling().find(|it| allows_any_answer(it)).cloned();
        let reordering = telling().find(|it| allows_any_order(it));
        let any_order = reordering.and_then(|_| unit_of_order(source));
        if any_order.is_none() {
            any_answer = any_answer.or(reordering.cloned());
        }
        Self {
            tolerance: (telling().find_map(|it| stated_tolerance(it)))
                .or_else(|| output.iter().find_map(|it| least_digits(it))),
            ignore_case: output.iter().chain(&notes).any(|it| allows_any_case(it)),
            any_order,
            needs_checker: (interactive.map(|words| (NeedsChecker::Interactive, words)))
                .or(any_answer.map(|words| (NeedsChecker::AnyAnswer, words))),
        }
    }
}

/// The sentence's words with a space round each, for finding phrases in.
fn spaced(sentence: &str) -> String {
    words(sentence).fold(" ".to_owned(), |all, word| all + &word + " ")
}

fn has_phrase(sentence: &str, phrases: &[&str]) -> bool {
    let spaced = spaced(sentence);
    phrases.iter().any(|phrase| spaced.contains(&format!(" {phrase} ")))
}

fn says_interactive(sentence: &str) -> bool {
    let phrases = [
        "is an interactive problem",
        "is an interactive task",
        "is interactive problem",
        "problem is interactive",
        "task is interactive",
    ];
    has_phrase(sentence, &phrases)
}

fn allows_any_case(sentence: &str) -> bool {
    let plain = ["case insensitive", "any letter case", "arbitrary case", "case does not matter"];
    let loose = ["in any case", "in either case", "any register", "any capitalization"];
    let is_about_letters = has_any(sentence, &["letter", "letters", "upper", "uppercase", "yes"]);
    let is_allowed = has_any(sentence, &["can", "may", "allowed", "accepted"]);
    has_phrase(sentence, &plain)
        || (has_phrase(sentence, &loose)
            && !spaced(sentence).starts_with(" in ")
            && (is_about_letters || is_allowed))
}

fn allows_any_order(sentence: &str) -> bool {
    let phrases = [
        "in any order",
        "in arbitrary order",
        "in an arbitrary order",
        "in whatever order",
        "any special order",
        "any particular order",
    ];
    let is_immaterial = has_any(sentence, &["order"])
        && has_any(sentence, &PRINTING)
        && has_phrase(sentence, &["does not matter", "doesn t matter", "is not important"]);
    // In "print YES if they can be taken in any order", the order is the story's.
    let spaced = spaced(sentence);
    let is_condition =
        spaced.rsplit_once(" if ").is_some_and(|(_, rest)| !has_any(rest, &PRINTING));
    (has_phrase(sentence, &phrases) || is_immaterial) && !is_condition
}

/// What may be reordered, judged by the samples. `None` if no comparison can tell: with several
/// tests in an input, one test's part must not move into another's.
fn unit_of_order(source: &Source) -> Option<Layout> {
    let of_tests = ["each test", "each case", "each query", "every test", "each testcase"];
    if source.sample_answers.is_empty() || has_phrase(source.output, &of_tests) {
        return None;
    }
    let widths =
        |answer: &str| Vec::from_iter(answer.lines().map(|it| it.split_whitespace().count()));
    let shapes = Vec::from_iter(source.sample_answers.iter().map(|answer| widths(answer)));
    if shapes.iter().all(|shape| shape.len() <= 1) {
        Some(Layout::AnyOrderTokens)
    } else if shapes.iter().flatten().all(|&width| width <= 1) {
        Some(Layout::AnyOrder)
    } else {
        // A count must stay first, or the two ends of an edge may swap as well.
        None
    }
}

fn allows_any_answer(sentence: &str) -> bool {
    if stated_tolerance(sentence).is_some() {
        return false;
    } else if has_any(sentence, &PRINTING)
        && ["— any ", "– any "].iter().any(|it| sentence.contains(it))
    {
        return true;
    }
    let words = Vec::from_iter(words(sentence));
    let word = |at: Option<usize>| at.and_then(|at| words.get(at)).map_or("", String::as_str);
    let is_accepted = has_any(sentence, &["accepted", "acceptable", "allowed", "correct", "fine"])
        || has_phrase(sentence, &["will do", "can be printed", "may be printed"]);
    let has_several = has_any(sentence, &["multiple", "several", "many"])
        || has_phrase(sentence, &["more than one", "not unique"]);
    (0..words.len()).any(|at| {
        let before = |steps: usize| word(at.checked_sub(steps));
        let after = word(Some(at + 1));
        let follows_verb = PRINTING.contains(&before(1))
            || (before(1) == "out" && before(2) == "print")
            || (has_several && matches!(before(1), "choose" | "pick" | "select"));
        let is_denied =
            [before(2), before(3)].iter().any(|it| matches!(*it, "not" | "t" | "never"));
        let is_of_form =
            matches!(after, "order" | "case" | "extra" | "leading" | "letter" | "spaces");
        let is_subject =
            matches!(before(1), "" | "then" | "answers" | "solutions" | "exist" | "ways")
                || (has_several
                    && !matches!(before(1), "in" | "for" | "if" | "at" | "of" | "with"));
        match word(Some(at)) {
            _ if is_denied || is_of_form => false,
            "any" | "anyone" | "whichever" | "arbitrary" => {
                follows_verb || (is_subject && is_accepted)
            }
            "either" => has_several && (follows_verb || is_accepted),
            "one" => follows_verb && (after == "such" || (after == "of" && has_several)),
            _ => false,
        }
    })
}

/// A bound below 1, written as `10^{-6}`, `1e-6` or `0.000001`, or as `10 - 6` with its superscript lost.
fn small_number(sentence: &str) -> Option<f64> {
    let is_kept = |c: &char| !c.is_whitespace() && !"${}^()".contains(*c);
    let text: String = sentence.chars().filter(is_kept).collect();
    let text = text.replace(['−', '–', '⁻'], "-").to_lowercase();
    let digits = |text: &'_ str| text.chars().map_while(digit).take(3).collect::<String>();
    let power = |mark: &str| {
        let exponents = text.match_indices(mark).map(|(at, _)| digits(&text[at + mark.len()..]));
        exponents.filter_map(|exponent| format!("1e-{exponent}").parse().ok()).next()
    };
    let decimal = || {
        let rest = &text[text.find("0.")? + 2..];
        let length = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len());
        format!("0.{}", &rest[..length]).parse().ok()
    };
    power("10-")
        .or_else(|| power("1e-"))
        .or_else(decimal)
        .filter(|bound| *bound > 0.0 && *bound < 1.0)
}

fn digit(c: char) -> Option<char> {
    let raised = "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|it| it == c);
    raised.and_then(|it| char::from_digit(it as u32, 10)).or(c.is_ascii_digit().then_some(c))
}

fn stated_tolerance(sentence: &str) -> Option<Tolerance> {
    let topics = [
        "error",
        "errors",
        "precision",
        "accuracy",
        "accurate",
        "tolerance",
        "differs",
        "differ",
        "difference",
        "absolute",
        "relative",
        "within",
    ];
    let bound = small_number(sentence).filter(|_| has_any(sentence, &topics))?;
    let is_relative = has_any(sentence, &["relative", "relatively", "max"]);
    let is_absolute = !is_relative || has_any(sentence, &["absolute", "absolutely", "max"]);
    let bound_if = |applies| if applies { bound } else { 0.0 };
    Some(Tolerance { absolute: bound_if(is_absolute), relative: bound_if(is_relative) })
}

/// "With at least 6 digits after the decimal point" lets an output have more than the answer.
fn least_digits(sentence: &str) -> Option<Tolerance> {
    let words = Vec::from_iter(words(sentence));
    let names = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    let count = words.windows(3).find_map(|three| {
        let is_it = matches!(&*three[0], "least" | "than")
            && matches!(&*three[2], "digits" | "decimal" | "places" | "decimals");
        let count = three[1].parse().ok().or_else(|| names.iter().position(|it| *it == three[1]));
        count.filter(|count| is_it && (1..=18).contains(count))
    })?;
    let is_least = has_phrase(sentence, &["at least", "no less than", "not less than"]);
    let absolute = format!("1e-{count}").parse().ok()?;
    (is_least && has_any(sentence, &["decimal", "decimals", "point"]))
        .then_some(Tolerance { absolute, relative: 0.0 })
}
