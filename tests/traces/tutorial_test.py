"""Follows docs/debugging.md, and finds the README's trace in what that prints."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def blocks_of(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


def test_the_tutorial_prints_what_it_shows(tmp_path):
    source = tmp_path / "sigmoid.asc"
    outputs = []
    for language, text in blocks_of("docs/debugging.md"):
        if language in ("cpp", "toml"):
            (source if language == "cpp" else source.with_suffix(".toml")).write_text(text)
        elif language == "diff":
            before = "".join(line[1:] for line in text.splitlines(keepends=True) if line[0] != "+")
            source.write_text(source.read_text().replace(before, re.sub(r"(?m)^.", "", text)))
        elif language == "sh":
            run = subprocess.run(["sh", "-c", text], cwd=tmp_path, capture_output=True, text=True, check=False)
            outputs.append(run.stderr.replace(f"{tmp_path}/", "").splitlines())
        elif not language:
            assert set(text.splitlines()) - set(outputs[-1]) <= {"..."}

    assert outputs[0][-1] == "davsim: failed sigmoid.toml" and outputs[-1][-1] == "davsim: passed sigmoid.toml"
    (shown,) = (text for _, text in blocks_of("README.md") if "trace of" in text)
    assert {line.strip() for line in set(shown.splitlines()) - set(outputs[0])} <= {"..."}
