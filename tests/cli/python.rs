//! A clone of the Python fork server behaves as `python3 file.py` does.

use crate::fork_server::{agreed, doubling};
use crate::workspace::{Workspace, column};

const SERVED: &str = "'memfd:' in open('/proc/self/maps').read()";

/// Each prints twice its input.
const PROGRAMS: [&str; 16] = [
    "import sys, os\nassert __name__ == '__main__' and sys.modules[__name__].__file__ == __file__ == sys.argv[0]\nassert sys.path[0] == os.path.dirname(__file__) and len(sys.argv) == 1 and os.listdir() == []\nprint(2 * int(input()))",
    "print(2 * int(open(0).read()))",
    "import os\nos.write(1, b'%d' % (2 * int(os.read(0, os.fstat(0).st_size))))",
    "import threading, time\nn = int(input())\nthreading.Thread(target=lambda: (time.sleep(0.002), print(2 * n))).start()",
    "import atexit\natexit.register(print, 2 * int(input()))",
    "out = open(1, 'w', closefd=False)\nout.write(str(2 * int(input())))",
    "class Late:\n    __slots__ = ()\n    def __del__(self): print(2 * n)\nn, late = int(input()), Late()",
    "def g():\n    try: yield\n    finally: print(2 * n)\nn, it = int(input()), g()\nnext(it)",
    "import sys\nprint(2 * int(input()), end='')\nsys.exit()",
    "def deepest(d):\n    try: return deepest(d + 1)\n    except RecursionError: return d\nimport sys\nsys.setrecursionlimit(3000)\nprint(deepest(1), sys.getrecursionlimit()) if input() == '0' else 0\nsys.stdin.seek(0)\nprint(2 * int(input()) + deepest(1) - 2999)",
    "import builtins, math\nassert not hasattr(builtins, 'seen') and not hasattr(math, 'seen')\nbuiltins.seen = math.seen = open('mark', 'x')\nprint(2 * int(input()))",
    "import os\nn = int(input())\nif os.fork() == 0: print(2 * n)\nelse: os.wait()",
    "import subprocess, os\nassert 'LD_PRELOAD' not in os.environ\nsubprocess.run(['expr', '2', '*', input()])",
    "import pickle\nclass Box: pass\nbox = Box()\nbox.n = int(input())\nprint(2 * pickle.loads(pickle.dumps(box)).n)",
    "import sys, io\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint(2 * int(input()))",
    "import os\nassert sorted(os.listdir('/proc/self/fd')) == list('0123') and 'to_run' not in globals()\nprint(2 * int(input()))",
];

fn logging(workspace: &Workspace, source: &str) -> String {
    workspace.write("../log", "");
    format!(
        "print(int({SERVED}), end='', file=open({:?}, 'a'), flush=True)\n{source}",
        workspace.path("../log")
    )
}

#[test]
#[ignore = "needs Python"]
fn unusual_programs_pass_served_with_no_difference_noted() {
    let workspace = doubling(24);
    let names: Vec<String> = (0..PROGRAMS.len()).map(|index| format!("p{index}.py")).collect();
    names.iter().zip(PROGRAMS).for_each(|(name, source)| _ = workspace.write(name, source));
    workspace.write("own/a.py", "import fractions, statistics\nprint(fractions.twice(input()))");
    workspace.write("own/fractions.py", "Fraction = int\ndef twice(n): return 2 * int(n)");
    workspace.run(&format!("run {} own/a.py -j 2", names.join(" "))).exits(0).omits("note:");
}

#[test]
#[ignore = "needs Python"]
fn sources_and_commands_are_served_and_failures_keep_their_words() {
    let workspace = doubling(30);
    let source = "n = int(input())\nif n == 20: raise SystemExit(3)\nprint(2 * n + 0 // (n - 25))";
    workspace.write("a.py", logging(&workspace, source));
    let report = agreed(&workspace, "run a.py 'python3 -O a.py' -j 1");
    assert_eq!(workspace.read("../log").matches('1').count(), 60);
    assert_eq!(column(&report["failures"], "case"), "20 25");
    assert_eq!(report["notes"], serde_json::json!([]));
    assert_eq!(
        report["failures"][1]["outputs"][0]["stderr"].as_str().unwrap().matches("File ").count(),
        1
    );
}

#[test]
#[ignore = "needs Python"]
fn helpers_are_served_and_random_is_fresh() {
    let workspace = Workspace::new();
    workspace.write("gen.py", logging(&workspace, "import random\nprint(random.getrandbits(60))"));
    workspace.write("a.py", "print(input())").write("valid.py", "input()\nexit(42)");
    workspace.write(
        "check.py",
        "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())",
    );
    // After 48 runs, some inputs would not be the generator's.
    let line = "fuzz cat --generator gen.py --reference a.py --validator valid.py --checker check.py --runs 48";
    let report = workspace.json(line, 0);
    assert_eq!((&report["distinct"], &report["notes"]), (&48.into(), &serde_json::json!([])));
    assert!(workspace.read("../log").matches('1').count() >= 48);
}

#[test]
#[ignore = "needs Python"]
fn a_later_import_does_not_supply_what_is_used_before_it() {
    let workspace = doubling(24);
    let uses = "if n == 20: collections.abc.Sized\n";
    let (top, end) = ("import collections\nn = int(input())\n", "import typing\nprint(2 * n)\n");
    workspace.write("a.py", format!("{top}{uses}{end}"));
    workspace.write("own.py", format!("import collections\ndef check(n):\n    {uses}"));
    workspace.write("b.py", format!("{top}import own\nown.check(n)\n{end}"));
    agreed(&workspace, "run a.py b.py -j 1");
}

#[test]
#[ignore = "needs Python"]
fn a_shim_is_run_once() {
    let workspace = doubling(3);
    let real = workspace.shell("python3 -c 'import sys; print(sys.executable)'").stdout;
    workspace.script(
        "bin/python3",
        &format!("echo >> {:?}; exec {} \"$@\"", workspace.path("../log"), real.trim()),
    );
    workspace.write("a.py", PROGRAMS[1]).write("b.py", PROGRAMS[1]);
    workspace.shell("PATH=$PWD/bin:$PATH flipjudge run a.py b.py 'python3 a.py'").exits(0);
    assert_eq!(workspace.read("../log"), "\n");
}

#[test]
#[ignore = "needs Python"]
fn shards_agree_on_local_imports() {
    let workspace = doubling(4);
    workspace
        .write("a.py", "from lib import deep\nprint(deep.K * int(input()))")
        .write("lib/deep.py", "from .k import K");
    for shard in 1..=2 {
        workspace
            .write("lib/k.py", format!("K = {shard}"))
            .run(&format!("run a.py --shard {shard}/2 --out {shard}.json"));
    }
    workspace.refuses("report 1.json 2.json", "solvers or options differs");
}
