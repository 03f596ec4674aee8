use super::*;
use crate::source::Grammar;

fn results(grammar: Grammar, source: &str) -> Vec<String> {
    let tree = Tree::parse(grammar, source.as_bytes()).unwrap();
    let words = ["No".to_owned(), "-1".to_owned()];
    edits(&tree, &words, &|_| true).iter().map(|edit| edit.apply(&tree)).collect()
}

/// In each case, `«wrong¦right»` marks what an edit must change.
fn assert_mended(grammar: Grammar, around: &str, cases: &[&str]) {
    let missed = cases.iter().filter(|case| {
        let source = around.replace('@', case);
        let (start, rest) = source.split_once('«').unwrap();
        let (choices, end) = rest.split_once('»').unwrap();
        let (wrong, right) = choices.split_once('¦').unwrap();
        !results(grammar, &[start, wrong, end].concat()).contains(&[start, right, end].concat())
    });
    assert_eq!(missed.collect::<Vec<_>>(), [&""; 0]);
}

#[test]
fn python_gets_every_kind_of_edit() {
    let around =
        "MOD = 998244353\nn, m = map(int, input().split())\na = list(input())\nx = n + m\n@\n";
    assert_mended(
        Grammar::Python,
        around,
        &[
            "if 0 «<¦<=» n < m: x = 1",
            "if n «in¦not in» a: x = 1",
            "if n «and¦or» m: x = 1",
            "x = n «/¦//» 2",
            "x = «n + m % 2¦(n + m) % 2»",
            "x = «n / 3 * m¦n / (3 * m)»",
            "for i in range(«n¦n + 1»): x += i",
            "for i in range(«n - 1¦n»): x += i",
            "for i in range(«n¦1, n + 1»): x += i",
            "x = «n¦(n - 1)» * m",
            "x = «10**9¦10**18»",
            "x = «0¦-10**18»",
            "x %= «998244853¦998244353»",
            "print('«NO¦No»')",
            "x = a[«n¦m»]",
            "for i in range(n): a[0] += «i¦a[i]»",
            "x = pow(«n, m¦m, n»)",
            "x = «min¦max»(n, m)",
            "print(«n - m¦abs(n - m)»)",
            "print(«n - m¦(n - m) % MOD»)",
            "print(«n - m¦max(n - m, 0)»)",
            "print(«a¦*a»)",
            "g = «[[0] * m] * n¦[[0] * m for _ in range(n)]»",
            "if a[0] == «1¦\"1\"»: x = 1",
            "x = a.left + a.«left¦right»\nprint(a.right)",
            "if n «== 0 or m ==¦<= 0 or m <=» 0: x = 1",
            "a.sort(«¦reverse=True»)",
            "if «n > 1 or m > 1¦(n > 1 or m > 1) and n != m»: x = 1",
            "if n > 1« and m > 1¦»: x = 1",
            "if n: x = 1\n«elif¦if» m: x = 2",
            "if n: x = 1\n«if¦elif» m: x = 2",
            "«print(a)¦»\nprint(x)",
            "if n:\n  x = 1\n«  ¦»print(x)",
            "if n:\n  x = 1\n«¦  »print(x)",
            "s = 0\nfor i in a:\n  «¦s = 0\n  »s += 1",
            "if n:\n  print('Yes')«¦\nelse:\n    print(\"No\")»",
        ],
    );
}

#[test]
fn the_compiled_languages_get_edits_in_their_own_spelling() {
    let around = "#define rep(i, n) for (int i = 0; i < (n); i++)\nint main() {\n  int n = 1, m = n + 2;\n  @\n}\n";
    assert_mended(
        Grammar::Cpp,
        around,
        &[
            "rep(i, «n¦n + 1») m += i;",
            "rep(i, n) { rep(j, m) { m += «i¦j»; } }",
            "«int¦long long» sum = 0;",
            "cout << «n¦1LL * n» * m << endl;",
            "cout << «n - m¦(n - m > 0 ? n - m : 0)»;",
            "m = «(n - m) % 7¦((n - m) % 7 + 7) % 7»;",
            "if (n) m++;\n  «else ¦»if (m) n++;",
            "if (n) {\n    n++;\n«    m++;\n  }¦  }\n  m++;»",
            "if (n) {\n    n++;\n«  }\n  m++;¦    m++;\n  }»",
        ],
    );
    assert_mended(
        Grammar::C,
        "@\nint main() {}",
        &["#define MOD «1000000009¦1000000007» // prime"],
    );
    let around = "class A { void f(int n, int m) { int x = n + m; @ } }";
    assert_mended(
        Grammar::Java,
        around,
        &["x = «n - m¦Math.abs(n - m)»;", "x = Math.«min¦max»(n, m);", "«int¦long» y = 0;"],
    );
    let around = "fn f(n: i64, m: i64) { let mut x = n + m; @ }";
    assert_mended(
        Grammar::Rust,
        around,
        &[
            "for i in 0..«n¦n + 1» { x += i; }",
            "x = «n - m¦(n - m).abs()»;",
            "if n «<¦<=» m { x = 1; }",
        ],
    );
}

#[test]
fn what_touches_files_or_processes_is_never_edited() {
    let python = "import os\nfrom shutil import rmtree as wipe\nn = int(input())\n\
        name = 'a' + '1'\ndef clean(k):\n    wipe('b' * k)\nif n > 9:\n    os.remove(name)\n\
        while n < 0: clean(2)\nopen('log', 'w').write('x')\nprint(n + 1)\n";
    let c = "int main() {\n int n = 1;\n char name[9] = \"a\";\n if (n > 9)\n  remove(name);\n \
        system(\"true\");\n freopen(\"in\", \"r\", stdin);\n return n + 1;\n}\n";
    for (grammar, source, free) in [(Grammar::Python, python, [3, 11]), (Grammar::C, c, [2, 8])] {
        let tree = Tree::parse(grammar, source.as_bytes()).unwrap();
        let lines: std::collections::BTreeSet<usize> =
            edits(&tree, &[], &|_| true).iter().map(|it| it.line).collect();
        assert_eq!(Vec::from_iter(lines), free, "{source}");
    }
}

#[test]
fn any_piece_of_a_source_is_edited_without_a_panic() {
    let python = "é = 'ü'\nif é < 1:\n\tprint(f'{é}', '''''')\n\tx = -1 # ü\nelse: x = [1][0]\n";
    let cpp = "#define é 170141183460469231731687303715884105727\nint main() { if (a[0] < 'é') {\n x = \"\";\n y++;\n }\n z--;\n}";
    for (grammar, source) in [(Grammar::Python, python), (Grammar::Cpp, cpp)] {
        for end in 0..=source.len() {
            let tree = Tree::parse(grammar, &source.as_bytes()[..end]).unwrap();
            let all = edits(&tree, &[], &|_| true);
            assert!(all.iter().all(|edit| edit.apply(&tree) != tree.text));
            crate::source::Schemata::new(&tree, &all, |_| grammar == Grammar::Cpp);
        }
    }
    assert!(
        results(Grammar::Python, &format!("x = {}1{}", "(\n".repeat(500), ")".repeat(500)))
            .is_empty()
    );
}
