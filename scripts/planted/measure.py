#!/usr/bin/env python3
"""Measures `fuzz` on the planted bugs: measure.py FLIPJUDGE [--modes ...] [--seed N] [PROBLEM...]

A finding is valid if the problem's own validator takes it, and minimal if it has no more values and
letters than the problem's smallest failing input.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from problems import PROBLEMS
from program import answer, is_valid

HERE = Path(__file__).resolve().parent
MODES = {
    "spec": "./wrong --reference ./right --spec statement.txt",
    "validator": "./wrong --reference ./right --generator ./generator --validator ./validator",
    "samples": "./wrong --reference ./right",
    "correct": "./strict --reference ./right --spec statement.txt",
}


def size(name: str, text: str) -> int:
    """How many numbers and letters an input has."""
    number = r"[2-9]|[1-9]\d" if "[01]" in PROBLEMS[name].spec else r"-?[\d.]*\d"
    return sum(1 if re.fullmatch(number, word) else len(word) for word in text.split())


def fails(name: str, text: str) -> bool:
    return answer(name, text, bug=True) != answer(name, text, bug=False)


def set_up(name: str, folder: Path, with_samples: bool) -> None:
    problem = PROBLEMS[name]
    assert all(is_valid(name, text) and not fails(name, text) for text in problem.samples), name
    assert is_valid(name, problem.smallest) and fails(name, problem.smallest), name
    (folder / "statement.txt").write_text(problem.spec)
    for number, text in enumerate(problem.samples if with_samples else []):
        (folder / f"{number}.in").write_text(text)
        (folder / f"{number}.ans").write_text(answer(name, text, bug=False))
    for role in ("wrong", "right", "strict", "generator", "validator"):
        # Without `site`, Python starts several times sooner.
        start = f"#!{sys.executable} -IS\nimport sys\nsys.path.insert(0, {str(HERE)!r})\n"
        (folder / role).write_text(f"{start}import program\nprogram.play({name!r}, {role!r})\n")
        (folder / role).chmod(0o755)


def outcome(binary: Path, name: str, mode: str, options: list[str]) -> tuple[str, str]:
    """One of `none`, `fault`, `invalid`, `larger` and `minimal`, with a word on why."""
    with tempfile.TemporaryDirectory() as folder:
        set_up(name, Path(folder), with_samples=mode != "validator")
        command = [str(binary), "fuzz", *MODES[mode].split(), *options, "--format", "json"]
        ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if ran.returncode > 1:
            return "fault", ran.stderr.strip() or json.loads(ran.stdout)["fault"]
        findings = json.loads(ran.stdout)["findings"]
        if not findings:
            return "none", ""
        text = Path(folder, findings[0]["input_file"]).read_text()
    said = f"{findings[0]['verdict']} in run {findings[0]['run']}: {text[:70]!r}"
    if not is_valid(name, text):
        return "invalid", said
    if not fails(name, text):
        return "fault", said
    is_minimal = size(name, text) <= size(name, PROBLEMS[name].smallest)
    return "minimal" if is_minimal else "larger", said


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("names", nargs="*", default=list(PROBLEMS))
    parser.add_argument("--modes", nargs="+", choices=MODES, default=list(MODES))
    parser.add_argument("--seed", default="1")
    parser.add_argument("--runs", default="500")
    args = parser.parse_args()
    for mode in args.modes:
        counts: Counter[str] = Counter()
        for name in args.names:
            options = ["--seed", args.seed, "--runs", args.runs, "--no-explain"]
            kind, said = outcome(args.binary.resolve(), name, mode, options)
            counts[kind] += 1
            print(f"{mode:9} {name:42} {kind:8} {said}", flush=True)
        print(f"{mode}, of {len(args.names)}: {dict(counts)}\n", flush=True)


if __name__ == "__main__":
    main()
