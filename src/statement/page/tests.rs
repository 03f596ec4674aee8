use proptest::prelude::*;

use super::answers::{Answers, Source};
use super::*;

fn read(text: &str) -> Page {
    Page::read(text.as_bytes()).unwrap()
}

/// Each sample as `input>answer`, with `/` for a line's end.
fn samples(page: &Page) -> String {
    let each = page.samples.iter().map(|it| {
        format!("{}>{}", it.input.trim_end(), it.answer.as_deref().unwrap_or("none").trim_end())
    });
    Vec::from_iter(each).join(" | ").replace('\n', "/")
}

/// One problem as each site and form gives it: the page, its facts, and its input and constraints.
const PAGES: [(&str, &str, &str); 12] = [
    (
        "HOME TOP\nVirtual contest is a way to take part in a past contest.\nA. Sum\n\
        time limit per test1 second\nmemory limit per test64 megabytes\ninput\nstandard input\n\
        output\nstandard output\nAdd the 𝑛\n numbers.\n\nInput\nThe first line has 𝑛\n (1≤𝑛≤9\n).\n\n\
        Output\nPrint the sum.\n\nExample\ninputCopy\n2\n1 2\noutputCopy\n3\n\
        Codeforces (c) Copyright\nThe only platform\n",
        "the limits of 1 s and 64 MiB",
        "The first line has n (1≤n≤9).",
    ),
    (
        "Time Limit: 2 sec / Memory Limit: 1024 MiB\n\nScore : \n100 points\n\nProblem Statement\n\
        Add the \nN numbers.\n\nConstraints\n1≤A \ni\n\u{200b}\n ≤10 \n9\n \nInput\n\
        The input is given in the following format:\n\nN\nA \n1\n\u{200b}\n  \n… \nA \nN\n\u{200b}\n \n\
        Output\nPrint the sum.\n\nSample Input 1\nCopy\n2\n1 2\nSample Output 1\nCopy\n3\n\
        For \nN=2, this is the sum.\n\nLanguage\nC++ 20\n",
        "the limits of 2 s and 1 GiB",
        "The input is given in the following format:\n\nN\nA_{1} … A_{N}1≤A_{i}≤10^{9}",
    ),
    (
        "Add the numbers.\n\n## Constraints\n\n- $1 \\leq A_i \\leq 2*N*N$\n- So 2*N*N is the most.\n\n## Input\n\n\
        It is given in the following format:\n\n> $N$\n> \n> $A_1$ $\\ldots$ $A_N$\n\n## Output\n\n\
        Print the sum.\n\n```input1\n2\n1 2\n```\n\n```output1\n3\n```\n\nIt is $1+2$.",
        "",
        "It is given in the following format:\n\n```\n$N$\n$A_1$ $\\ldots$ $A_N$\n```\
        - $1 \\leq A_i \\leq 2*N*N$\n- So 2*N*N is the most.",
    ),
    (
        "Sum\nAdd the numbers.\nInput\nThe first line has $n$.\nOutput\nPrint the sum.\n\
        Sample Input 1 \tSample Output 1\n\n2\n1 2\n\n\t\n\n3\n\nEdit & Submit\nCPU Time limit\n1 second\n\
        Memory limit\n1024 MB\n",
        "the limits of 1 s and 1 GiB",
        "The first line has $n$.",
    ),
    (
        "CSES Problem Set\nTime limit: 1.00 s Memory limit: 512 MB\nAdd the numbers.\nInput\n\
        The first line has nnn.\nOutput\nPrint the sum.\nConstraints\n1≤n≤1061 \\le n \\le 10^61≤n≤106\n\
        Example\nInput:\n2\n1 2\n\nOutput:\n3\nMathematics\nSums\n",
        "the limits of 1 s and 512 MiB",
        "The first line has $n$.$1 \\le n \\le 10^6$",
    ),
    (
        "Add the numbers.\nINPUT FORMAT (file sum.in):\nThe first line has N.\n\
        OUTPUT FORMAT (file sum.out):\nPrint the sum.\nSAMPLE INPUT:\n2\n1 2\nSAMPLE OUTPUT:\n3\n\
        Here the sum is three.\n\nSCORING:\nTests 2-3 have N≤5.\nProblem credits: nobody\n",
        "input from sum.in; output to sum.out",
        "The first line has N.",
    ),
    (
        "<html><title>Input</title><script>var n = 1 < 2;</script><p>Add the numbers.<h3>Input</h3>\
        <p>The first line has n &le; 10<sup>4</sup>, and a<sub>i</sub> <= 9.<h3>Output</h3><p>The sum.\
        <h3>Example</h3><pre><b>Input:</b>\n2\n1 2\n\n<b>Output:</b>\n3</pre><table><tr><td>Added by:\
        <td>x<tr><td>Time limit:<td>0.1s-1.5s<tr><td>Memory limit:<td>1536MB</table>",
        "the limits of 1.5 s and 1.5 GiB",
        "The first line has n ≤ 10^{4}, and a_{i} <= 9.",
    ),
    (
        "Sum\nTime Limit: 1000MS\t\tMemory Limit: 65536K\nTotal Submissions: 5\t\tAccepted: 2\n\
        Description\nAdd the numbers.\nInput\nThe first line has n.\nOutput\nThe sum.\nSample Input\n\n\
        2\n1 2\nSample Output\n\n3\nSource\n\nSomewhere 2000\n",
        "the limits of 1 s and 64 MiB",
        "The first line has n.",
    ),
    (
        "<!DOCTYPE html><div><div>time limit per test</div>2 seconds</div><div><div>input</div>\
        in.txt</div><p>Add the numbers.</p><div>Input</div><p>The first line has <span \
        class=MathJax><i>n</i></span><script type=math/tex>n</script>, <math><msup><mi>x</mi><mn>2\
        </mn></msup></math> and <span class=katex><math><mi>k</mi><annotation>k_1</annotation></math>\
        <span class=katex-html>k1</span></span>.</p><div>Output</div><p>Print the sum.</p><div>Example\
        </div><div>Input<div class=input-output-copier>Copy</div></div><pre><div>2</div><div>1 2</div>\
        </pre><div>Output</div><pre>3<br></pre>",
        "the limit of 2 s; input from in.txt",
        "The first line has $n$, $x^{2}$ and $k_1$.",
    ),
    (
        "<h2>Input</h2><p>The first line has n.</p><h2>Output</h2><p>Print the sum.</p><table><tr><th>\
        Sample Input 1</th><th>Sample Output 1</th></tr><tr><td><pre>\n2\n1 2\n</pre></td><td><pre>\n3\n\
        </pre></td></tr></table>",
        "",
        "The first line has n.",
    ),
    (
        "\\newcommand{\\most}{10^5}\n\\begin{problem}{Sum}{standard input}{sum.out}{2 seconds}{256 megabytes}\n\
        Add the numbers. % all of them\n\\InputFile\nThe first line has\n$n \\le \\most$~--- \\textbf{not} \
        \\t{0}.\n\\OutputFile\nPrint the sum.\n\\Example\n\\begin{example}\n\\exmp{2\n1 2\n}{3\n}%\n\
        \\end{example}\n\\end{problem}",
        "the limits of 2 s and 256 MiB; output to sum.out",
        "The first line has $n \\le 10^5$ — not `0`.",
    ),
    (
        "\\problemname{Sum}\\illustration{.3}{a.png}{A sum}\n\\begin{Input}\nThe input has:\n\
        \\begin{itemize}\\item One line with $n$.\\begin{itemize}\\item It is ``small''.\\end{itemize}\
        \\end{itemize}\\end{Input}\n\\section*{Output}\nPrint the sum.\n\\section*{Sample Input}\
        \\begin{verbatim}\n2\n1 2\n\\end{verbatim}\\section*{Sample Output}\\begin{verbatim}3\\end{verbatim}",
        "",
        "The input has:\n- One line with $n$.\n  - It is \"small\".",
    ),
];

#[test]
fn each_sites_page_gives_its_sample_limits_and_sections() {
    for (text, facts, wording) in PAGES {
        let page = read(text);
        assert_eq!(samples(&page), "2/1 2>3", "{text}");
        assert_eq!(page.facts().join("; "), facts, "{text}");
        assert_eq!(page.sections.input.clone() + &page.sections.constraints, wording);
        assert!(page.is_statement() && page.sections.output.ends_with("he sum."), "{page:?}");
        assert!(!page.sections.legend.contains("contest"), "{page:?}");
        assert_eq!(read(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), page);
    }
}

#[test]
fn an_answer_ends_where_its_explanation_starts() {
    for (text, wanted) in [
        ("Input\n1 2\nOutput\n3\nNote\nIn the first example, it is 3.", "1 2>3"),
        ("Example\nInput\n1\nNote\nOutput\nYES\n1\n\nNO\nExplanation: none", "1/Note>YES/1//NO"),
        (
            "Input\nthe cat is on a mat\nOutput\nit is on a mat\nso is he to be",
            "the cat is on a mat>it is on a mat/so is he to be",
        ),
        (
            "Sample Input\n2\nSample Output\nCase 1: it is odd.\n\nCase 2: it is not.\n\nThat is all.",
            "2>Case 1: it is odd.//Case 2: it is not.",
        ),
        ("Input 1\n1\nOutput 1\n2\nInput 2\n0\nOutput 2\nThere is nothing to print.", "1>2 | 0>"),
        ("## Sample Input\n\n#.#\n*.*\n\n## Sample Output\n\n`1`\n\nIt has one.", "#.#/*.*>1"),
        (
            "Sample Input 1\tSample Output 1\n4 5\n9\nSample Input 2\tSample Output 2\n1\n2\n3",
            "4 5>9",
        ),
        ("Sample Input\n7", "7>none"),
        (
            "\\section*{Output}\nPrint it.\nSample Input 1\n% $\n\\  --\nSample Output 1\n~\n\n\
            Sample Input 2\n1\nSample Output 2\n2\n\\section*{Note}\nSo it is.",
            "% $/\\  -->~ | 1>2",
        ),
        ("\\begin{Input}\nA line.\n\\end{Input}\nExample\n\nInput\n1\n2\nOutput\n3", "1/2>3"),
    ] {
        assert_eq!(samples(&read(text)), wanted);
    }
}

#[test]
fn a_copied_formula_is_given_once_and_in_its_line() {
    for (copied, wanted) in [
        ("nn (1≤n≤1051≤n≤105) and 1111", "$n$ ($1≤n≤105$) and $11$"),
        (
            "1 \\leq A_i \\leq 10^{18}1≤Ai\u{200b}≤1018 and NN",
            "$1 \\leq A_i \\leq 10^{18}$ and $N$",
        ),
        ("𝑡tt (1≤t≤91≤t≤91 \\le t \\le 9), aa", "$t$ ($1 \\le t \\le 9$), aa"),
        ("11 ≤ aa ≤ 1010", "11 ≤ aa ≤ 1010"),
        ("(1 ≤ x_1 ≤ x_2 ≤ 9) and 11", "(1 ≤ x_1 ≤ x_2 ≤ 9) and 11"),
        ("1≤A\ni\n\u{200b}\n ≤10\n9\n\nN is odd", "1≤A_{i}≤10^{9}\nN is odd"),
        ("A \ni\n\t\n \n\n=B \nj+1\n\t\n  or so", "A_{i}≠B_{j+1} or so"),
    ] {
        assert_eq!(read(&format!("Constraints\n{copied}\n")).sections.constraints, wanted);
    }
}

#[test]
fn the_outputs_wording_sets_the_comparison_or_calls_for_a_checker() {
    for (output, answer, wanted) in [
        ("Its absolute or relative error must not exceed 10^{-6}.", "1", "float:1e-6"),
        ("Any answer with an error of at most 10 - 4 is accepted.", "1", "float:1e-4"),
        ("It must be within 0.001 of the truth.", "1", "float:1e-3"),
        ("Print at least four digits after the decimal point.", "1", "float:1e-4"),
        ("Print exactly 2 digits after the decimal point.", "1", "tokens"),
        ("You may print each letter in any case.", "YES", "tokens, any letter case"),
        ("In any case, you may stop.", "1", "tokens"),
        ("Print the numbers in any order.", "1 2", "any-order-tokens"),
        ("Print the words in any order.", "a\nb", "any-order"),
        ("Print the edges in any order.", "1 2\n2 3", "AnyAnswer"),
        ("For each test case, print them in any order.", "1 2", "AnyAnswer"),
        ("Print YES if they can be taken in any order.", "YES", "tokens"),
        ("If there are several answers, print any of them.", "1", "AnyAnswer"),
        ("If multiple solutions exist, any of them will be accepted.", "1", "AnyAnswer"),
        ("Otherwise, print one such tree.", "1", "AnyAnswer"),
        ("If there are several answers, print the smallest.", "1", "tokens"),
        ("Do not print any spaces. Print the cost of reaching any city.", "1", "tokens"),
        ("This is an interactive problem.", "1", "Interactive"),
    ] {
        let sample_answers = vec![answer];
        let source =
            Source { legend: "", output, notes: "", has_interaction: false, sample_answers };
        let answers = Answers::read(&source);
        let comparison = answers.comparison(Comparison::default()).to_string();
        assert_eq!(
            answers.needs_checker.map_or(comparison, |it| format!("{:?}", it.0)),
            wanted,
            "{output}"
        );
    }
}

#[test]
fn a_page_past_a_limit_is_refused() {
    let large = vec![b'a'; MAX_PAGE_BYTES as usize + 1];
    assert_eq!(Page::read(&large), Err("larger than the limit of 4 MiB".into()));
    let wordy = format!("Input\n{}", "The line has a word. ".repeat(13_000));
    assert!(Page::read(wordy.as_bytes()).unwrap_err().contains("limit of 256 KiB"));
    let deep = "<div>".repeat(html::MAX_DEPTH + 1) + "</div>";
    assert!(Page::read(deep.as_bytes()).unwrap_err().contains("nested deeper"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn pieces_of_pages_make_a_page(cuts in prop::collection::vec((0..PAGES.len(), 0..400_usize, 0..200_usize), 1..5)) {
        let piece = |&(page, start, length): &(usize, usize, usize)| PAGES[page].0.chars().skip(start).take(length);
        check_any(String::from_iter(cuts.iter().flat_map(piece)).as_bytes());
    }
}
