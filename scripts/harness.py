"""What the benchmark scripts share: the release binary and a folder to work in."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FLIPJUDGE = str(ROOT / "target/release/flipjudge")


@contextmanager
def workspace() -> Iterator[None]:
    """Builds flipjudge, and moves to a new folder that has the test programs and its own cache."""
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "scripts/programs", folder, dirs_exist_ok=True)
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        os.chdir(folder)
        try:
            yield
        finally:
            os.chdir(ROOT)


def write_cases(folder: str, cases: list[tuple[str, str]]) -> None:
    Path(folder).mkdir()
    for number, (given, answer) in enumerate(cases):
        Path(f"{folder}/{number}.in").write_text(given)
        Path(f"{folder}/{number}.out").write_text(answer)
