#!/usr/bin/env python3
"""Times flipjudge against oj, a bash loop and a bare posix_spawn loop, interleaved in one run.

Needs gcc, g++, Java, GNU time and `oj` (pip install online-judge-tools setuptools) on PATH.
Usage: scripts/speed.py [ROUNDS [WORK...]]
With EARLIER=PATH, the rate of a search is compared with that of an earlier flipjudge binary.
"""

import json
import os
import random
import shlex
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from harness import FLIPJUDGE, workspace, write_cases

RUN = f"{shlex.quote(FLIPJUDGE)} run -j 2"
FUZZ = f"{shlex.quote(FLIPJUDGE)} fuzz -j 2 sum.cpp"
EARLIER = os.environ.get("EARLIER") and os.path.abspath(os.environ["EARLIER"])
PYTHON = "/usr/bin/python3"
BASH_TEST = "for i in many/*.in; do $0 <$i >got && cmp -s got ${i%in}out || exit 1; done"
TEMPLATE = """#pragma GCC optimize("O3,unroll-loops")
#pragma GCC target("popcnt")
#define _USE_MATH_DEFINES
"""


@dataclass
class Work:
    """Every command fails unless every output is right."""

    flipjudge: str
    # Each peer's command, and the most that flipjudge may take as a share of its time.
    peers: dict[str, tuple[str, float | None]]
    # A source that is changed before each run of flipjudge.
    edited: str | None = None


def bare_loop(command: str, cases: int = 1000) -> str:
    return f"./spawn_loop many {cases} 2 {command}"


def bash_fuzz(generator: str, reference: str) -> str:
    return (
        f"bash -c 'for i in {{1..1000}}; do {generator} $i >drawn; ./sum_cpp <drawn >got;"
        f" {reference} <drawn >want; cmp -s got want || exit 1; done'"
    )


def trivial(source: str, program: str, of_bare_loop: float) -> Work:
    peers: dict[str, tuple[str, float | None]] = {
        "oj": (f"oj test -j 2 -c {program} -d many", 1 / 25),
        "bash loop": (f"bash -c '{BASH_TEST}' {program}", None),
        "bare loop": (bare_loop(program), of_bare_loop),
    }
    return Work(f"{RUN} {source} --cases many", peers)


def against_bare_loop(solver: str, command: str, target: float) -> Work:
    return Work(f"{RUN} {solver} --cases many", {"bare loop": (bare_loop(command), target)})


def sandboxed(solver: str) -> Work:
    command = f"{RUN} {solver} --cases many"
    return Work(f"{command} --sandbox", {"no sandbox": (command, 1.25)})


def edit(source: str, target: float) -> Work:
    alone = f"g++ -O2 -std=gnu++20 {source} -o edited"
    older = f"g++ -O2 {source} -o edited"
    peers = {"g++ -O2": (older, target), "g++ with the same flags": (alone, target)}
    return Work(f"{RUN} {source} --cases one", dict(peers), edited=source)


WORKS: dict[str, Work] = {
    "edit": edit("contest.cpp", 0.5),
    "edit with pragmas": edit("pragmas.cpp", 0.6),
    "python fuzz": Work(
        f"{FUZZ} --generator pair.py --reference sum.py --runs 1000",
        {"bash loop": (bash_fuzz(f"{PYTHON} pair.py", f"{PYTHON} sum.py"), 1 / 20)},
    ),
    "python": against_bare_loop("sum.py", f"{PYTHON} sum.py", 0.25),
    "rust": against_bare_loop("sum.rs", "./sum_rs", 0.8),
    "executable": against_bare_loop("./sum_c", "./sum_c", 0.8),
    "java": Work(
        f"{RUN} Sum.java --cases many --only ?? --only ?",
        {"bare loop": (bare_loop("java -cp . Sum", 100), 1.0)},
    ),
    "c": trivial("sum.c", "./sum_c", 0.8),
    "c++": trivial("sum.cpp", "./sum_cpp", 0.4),
    "sandbox, c": sandboxed("sum.c"),
    "sandbox, python": sandboxed("sum.py"),
    "sandbox, c, plain starts": sandboxed("sum.c --no-fork-server"),
    "one case": Work(f"{RUN} sum.c --cases one", {"oj": ("oj test -c ./sum_c -d one", 1 / 50)}),
    "fuzz": Work(
        f"{FUZZ} --generator pair.cpp --reference brute.cpp --runs 1000",
        {"bash loop": (bash_fuzz("./pair", "./sum_cpp"), 1 / 10)},
    ),
    "50 MB": Work(f"{RUN} 'cat output' --cases large", {"cmp": ("cmp output large/0.out", 3)}),
    "100,000 cases": Work(
        f"{RUN} sum.c --cases 100000", {"10,000 cases": (f"{RUN} sum.c --cases 10000", 12)}
    ),
}

# Each search's solver, which is its reference too, and its spec.
SEARCHES = {
    "search, two numbers": ("sum.c", "A B\n1 <= A, B <= 10^9\n"),
    "search, a row": ("total.c", "N\nA_1 ... A_N\n1 <= N <= 2*10^5\n1 <= A_i <= 10^9\n"),
}


def keep_oj_offline() -> None:
    """oj asks the network for its newest version unless this file is fresh."""
    cache = Path(os.environ["XDG_CACHE_HOME"]) / "online-judge-tools/pypi.json"
    cache.parent.mkdir(parents=True)
    known = {"time": int(time.time()), "version": "0.0.0"}
    cache.write_text(json.dumps({"online-judge-tools": known, "online-judge-api-client": known}))


def prepare(works: list[str]) -> None:
    keep_oj_offline()
    for build in (
        "gcc -O2 sum.c -o sum_c",
        "g++ -O2 sum.cpp -o sum_cpp",
        "g++ -O2 pair.cpp -o pair",
        "gcc -O2 spawn_loop.c -o spawn_loop",
        "rustc -O sum.rs -o sum_rs",
        "javac Sum.java",
        "cp sum.cpp brute.cpp",
    ):
        subprocess.run(build.split(), check=True)
    Path("pragmas.cpp").write_text(TEMPLATE + Path("contest.cpp").read_text())
    os.environ["PATH"] = f"{Path(PYTHON).parent}:{os.environ['PATH']}"
    sizes = {"one": 1, "many": 1000}
    if "100,000 cases" in works:
        sizes |= {"10000": 10_000, "100000": 100_000}
    for folder, count in sizes.items():
        write_cases(folder, [(f"{n} {n + 1}\n", f"{2 * n + 1}\n") for n in range(count)])
    large = "".join(f"{n}\n" for n in range(10**8, 10**8 + 5_000_000))
    write_cases("large", [("", large)])
    Path("output").write_text(large)
    os.sync()


def seconds(command: str) -> float:
    words = shlex.split(command)
    started = time.perf_counter()
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - started


def await_precompiled_header(known: int) -> None:
    """The first compile of a source leaves its header to be made in the background."""
    deadline = time.monotonic() + 120
    while precompiled_headers() == known and time.monotonic() < deadline:
        time.sleep(0.5)


def precompiled_headers() -> int:
    return len(list(Path(os.environ["XDG_CACHE_HOME"]).glob("flipjudge/headers/*/*/*.gch")))


def measure(name: str, rounds: int) -> None:
    work, headers = WORKS[name], precompiled_headers()
    commands = {"flipjudge": work.flipjudge} | {peer: work.peers[peer][0] for peer in work.peers}
    first = seconds(work.flipjudge)  # Warms the build cache.
    if "no sandbox" in commands:
        seconds(commands["no sandbox"])  # Its build is another one.
    if work.edited:
        await_precompiled_header(headers)
    times: dict[str, list[float]] = {who: [] for who in commands}
    for number in range(rounds):
        if work.edited:
            with Path(work.edited).open("a") as source:
                source.write(f"int edit_{number};\n")
        for who in random.sample(list(commands), len(commands)):
            times[who].append(seconds(commands[who]))
    ours = times.pop("flipjudge")
    print(f"{name}: flipjudge {1000 * statistics.median(ours):,.1f} ms; at first {first:.2f} s")
    for peer, theirs in times.items():
        ratio = statistics.median(a / b for a, b in zip(ours, theirs, strict=True))
        target = work.peers[peer][1]
        outcome = target and f"; target {target:.3f} {'met' if ratio <= target else 'MISSED'}"
        print(
            f"  {peer}: {1000 * statistics.median(theirs):,.1f} ms; flipjudge takes {ratio:.3f}"
            f" of that, and is {1 / ratio:.1f} times as fast{outcome or ''}",
            flush=True,
        )
    if name == "100,000 cases":
        seconds(f"time -f %M -o peak {commands['flipjudge']}")
        print(f"  peak memory: {int(Path('peak').read_text()) * 1024 / 1e6:.0f} MB")


def distinct_per_second(binary: str, search: str) -> float:
    command = [binary, "fuzz", *search.split(), "-j", "2", "--seed", "1", "--format", "json"]
    started = time.perf_counter()
    report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return int(report["distinct"]) / (time.perf_counter() - started)


def measure_search(name: str, rounds: int) -> None:
    solver, spec = SEARCHES[name]
    Path("search.txt").write_text(spec)
    Path(f"brute_{solver}").write_text(Path(solver).read_text())
    search = f"{solver} --reference brute_{solver} --spec search.txt"
    binaries = [FLIPJUDGE, *filter(None, [EARLIER])]
    rates: dict[str, list[float]] = {binary: [] for binary in binaries}
    for binary in binaries:
        distinct_per_second(binary, f"{search} --runs 200")  # Warms the build cache.
    for _ in range(rounds):
        for binary in random.sample(binaries, len(binaries)):
            rates[binary].append(distinct_per_second(binary, f"{search} --duration 5"))
    print(f"{name}: {statistics.median(rates[FLIPJUDGE]):,.0f} distinct inputs a second")
    if EARLIER:
        pairs = zip(rates[FLIPJUDGE], rates[EARLIER], strict=True)
        print(f"  {statistics.median(a / b for a, b in pairs):.2f} times the earlier binary's")


def main() -> None:
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 5
    works = sys.argv[2:] or [*WORKS, *SEARCHES]
    with workspace():
        prepare(works)
        for work in works:
            (measure_search if work in SEARCHES else measure)(work, rounds)


if __name__ == "__main__":
    main()
