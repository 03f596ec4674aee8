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


def main() -> int:
    duration = sys.argv[1] if len(sys.argv) > 1 else "10"
    with workspace():
        source = Path("work.c").read_text()
        Path("copy.c").write_text(source)
        Path("more.c").write_text(f"#define PERCENT 125\n{source}")
        write_cases("cases", [(f"{n}\n", f"{n}\n") for n in range(20_000, 70_000, 10_000)])
        bench(duration, "work.c", "--out", "baseline.json")
        different = slower = tripped = 0
        for _ in range(RUNS):
            different += bench(duration, "work.c", "copy.c")["timings"][1]["slower"]
            second = bench(duration, "work.c", "more.c")["timings"][1]
            slower += second["solver"] == "more.c" and second["slower"]
            shift = bench(duration, "work.c", "--baseline", "baseline.json")["shifts"][0]
            tripped += shift["regression"]
    print(f"a copy is called different: {different} of {RUNS} (at most 2 allowed)")
    print(f"25% more work is called slower: {slower} of {RUNS} (at least 18 needed)")
    print(f"an unchanged solver trips its baseline: {tripped} of {RUNS} (at most 1 allowed)")
    return int(different > 2 or slower < 18 or tripped > 1)


if __name__ == "__main__":
    sys.exit(main())
