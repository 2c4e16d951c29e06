"""Follows docs/operator-tutorial.md: runs its commands in one shell, and makes its edit."""

import os
import re
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
TUTORIAL = ROOT / "docs/operator-tutorial.md"
TILING = "grouped_matmul/op_host/grouped_matmul_tiling.cpp"
BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```$", TUTORIAL.read_text(), re.DOTALL | re.MULTILINE)


def commands(language, text):
    if language == "sh":
        # scripts/pytest has already put the build under test on the path.
        return text.replace("export PATH=$PWD/build/bin:$PATH\n", "")
    if language == "diff":
        kept, added = (line[1:] for line in text.splitlines())
        edit = shlex.quote(f"/{kept}/a\\{added}")
        return f"sed -i {edit} {TILING}\n"
    return ""


def without_timing(line):
    """The model may improve without making the tutorial wrong."""
    return re.sub(r"\d+ cycles.*|(?<=blocks=32) +\d+ +\d+ .*", "", line).strip()


def test_the_tutorial_prints_what_it_shows_and_ends_at_the_sweeps_best(tmp_path):
    run = subprocess.run(
        ["bash", "-ec", "".join(commands(*block) for block in BLOCKS)],
        cwd=ROOT,
        env={**os.environ, "TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stdout

    printed = {without_timing(line) for line in run.stdout.splitlines()}
    shown = {without_timing(line) for language, text in BLOCKS if not language for line in text.splitlines()}
    assert shown - printed == {"..."}

    _, before, after = map(int, re.findall(r"1 launch on ascend950pr, (\d+) cycles", run.stdout))
    assert after == min(map(int, re.findall(r"blocks=32 \((\d+) cycles", run.stdout)))
    assert before > 1.5 * after
