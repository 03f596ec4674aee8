#!/usr/bin/env python3
"""Times flipjudge against oj, a bash loop and a bare posix_spawn loop, interleaved in one run.

Needs gcc, g++, GNU time and `oj` (pip install online-judge-tools setuptools) on PATH.
Usage: scripts/speed.py [ROUNDS [WORK...]]
"""

import json
import os
import random
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path

from harness import FLIPJUDGE, workspace, write_cases

RUN = f"{shlex.quote(FLIPJUDGE)} run -j 2"
FUZZ = f"{shlex.quote(FLIPJUDGE)} fuzz -j 2 sum.cpp --generator pair.cpp --reference brute.cpp"
BASH_TEST = "for i in many/*.in; do $0 <$i >got && cmp -s got ${i%in}out || exit 1; done"
BASH_FUZZ = (
    "for i in {1..1000}; do ./pair $i >in; ./sum_cpp <in >got; ./sum_cpp <in >want;"
    " cmp -s got want || exit 1; done"
)


def peers(program: str) -> dict[str, str]:
    return {
        "oj": f"oj test -j 2 -c {program} -d many",
        "bash loop": f"bash -c '{BASH_TEST}' {program}",
        "bare loop": f"./spawn_loop {program} many 1000 2",
    }


# For each work, flipjudge's command is first. Every command fails unless every output is right.
WORKS: dict[str, dict[str, str]] = {
    "c": {"flipjudge": f"{RUN} sum.c --cases many", **peers("./sum_c")},
    "c++": {"flipjudge": f"{RUN} sum.cpp --cases many", **peers("./sum_cpp")},
    "executable": {
        "flipjudge": f"{RUN} ./sum_c --cases many",
        "bare loop": "./spawn_loop ./sum_c many 1000 2",
    },
    "one case": {"flipjudge": f"{RUN} sum.c --cases one", "oj": "oj test -c ./sum_c -d one"},
    "fuzz": {"flipjudge": f"{FUZZ} --runs 1000", "bash loop": f"bash -c '{BASH_FUZZ}'"},
    "50 MB": {
        "flipjudge": f"{RUN} 'cat output' --cases large",
        "cmp": "cmp output large/0.out",
        "cat | cmp": "sh -c 'cat output | cmp - large/0.out'",
    },
    "100,000 cases": {
        "flipjudge": f"{RUN} sum.c --cases 100000",
        "10,000 cases": f"{RUN} sum.c --cases 10000",
    },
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
        "cp sum.cpp brute.cpp",
    ):
        subprocess.run(build.split(), check=True)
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


def measure(work: str, rounds: int) -> None:
    commands = WORKS[work]
    seconds(commands["flipjudge"])  # Warms the build cache.
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name in random.sample(list(commands), len(commands)):
            times[name].append(seconds(commands[name]))
    ours = times.pop("flipjudge")
    print(f"{work}: flipjudge {1000 * statistics.median(ours):,.1f} ms")
    for name, theirs in times.items():
        ratio = statistics.median(a / b for a, b in zip(ours, theirs, strict=True))
        print(
            f"  {name}: {1000 * statistics.median(theirs):,.1f} ms;"
            f" flipjudge takes {ratio:.3f} of that, and is {1 / ratio:.1f} times as fast",
            flush=True,
        )
    if work == "100,000 cases":
        seconds(f"time -f %M -o peak {commands['flipjudge']}")
        print(f"  peak memory: {int(Path('peak').read_text()) * 1024 / 1e6:.0f} MB")


def main() -> None:
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 5
    works = sys.argv[2:] or list(WORKS)
    with workspace():
        prepare(works)
        for work in works:
            measure(work, rounds)


if __name__ == "__main__":
    main()
