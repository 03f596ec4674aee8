#!/usr/bin/env python3
"""Counts how often `flipjudge bench` draws the right conclusion about real processes.

Usage: scripts/bench_trust.py [SECONDS_A_RUN]
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from harness import FLIPJUDGE, workspace, write_cases

RUNS = 20


def bench(duration: str, *arguments: str) -> Any:
    command = [FLIPJUDGE, "bench", "--cases", "cases", "--duration", duration, "--format", "json"]
    done = subprocess.run([*command, *arguments], stdout=subprocess.PIPE, check=False)
    report = json.loads(done.stdout)
    if report["unranked"]:
        sys.exit(f"a solver failed: {report['unranked']}")
    return report


def trips(duration: str, name: str, source: str) -> bool:
    """Whether this source is a regression on the baseline that was saved under `name`."""
    Path(name).write_text(source)
    return bool(bench(duration, name, "--baseline", f"{name}.json")["shifts"][0]["regression"])


def main() -> int:
    duration = sys.argv[1] if len(sys.argv) > 1 else "10"
    with workspace():
        sources = {name: Path(name).read_text() for name in ("work.c", "paths.c")}
        Path("copy.c").write_text(sources["work.c"])
        Path("more.c").write_text(f"#define PERCENT 125\n{sources['work.c']}")
        write_cases("cases", [(f"{n}\n", f"{n}\n") for n in range(20_000, 70_000, 10_000)])
        for name in sources:
            bench(duration, name, "--out", f"{name}.json")
        different = slower = 0
        tripped, caught = dict.fromkeys(sources, 0), dict.fromkeys(sources, 0)
        for _ in range(RUNS):
            different += bench(duration, "work.c", "copy.c")["timings"][1]["slower"]
            second = bench(duration, "work.c", "more.c")["timings"][1]
            slower += second["solver"] == "more.c" and second["slower"]
            for name, source in sources.items():
                caught[name] += trips(duration, name, f"#define PERCENT 150\n{source}")
                tripped[name] += trips(duration, name, source)
    print(f"a copy is called different: {different} of {RUNS} (at most 2 allowed)")
    print(f"25% more work is called slower: {slower} of {RUNS} (at least 18 needed)")
    for name in sources:
        print(f"{name} trips its own baseline: {tripped[name]} of {RUNS} (at most 1 allowed)")
        print(f"{name} trips it with 50% more work: {caught[name]} of {RUNS}")
    return int(different > 2 or slower < 18 or max(tripped.values()) > 1)


if __name__ == "__main__":
    sys.exit(main())
