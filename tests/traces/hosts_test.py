"""The ways to ask for a trace: a case that fails, --trace, and a program's davsim_trace."""

import json
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CASE = """
kernel = '{kernel}'
flags = ["-O0"]
entry = "columns"

[[arg]]
expect = {{ fill = [1, 2, 3, 4] }}
shape = [4, 16]

[[arg]]
fill = [1, 2, 3, 4]
shape = [4, 24]

[[arg]]
value = {bug}
"""
RIGHT, WRONG_STRIDE = 0, 3


def davsim(*words):
    return subprocess.run(["davsim", *map(str, words)], capture_output=True, text=True, check=False)


@pytest.fixture
def run(tmp_path):
    def run_case(bug, *options):
        (tmp_path / "case.toml").write_text(CASE.format(kernel=HERE / "planted.asc", bug=bug))
        return davsim("run", tmp_path / "case.toml", *options)

    return run_case


def test_a_case_that_passes_has_no_trace(run):
    result = run(RIGHT)
    assert result.returncode == 0 and "davsim: trace" not in result.stderr


def test_the_first_wrong_element_is_traced_unasked(run):
    result = run(WRONG_STRIDE, "--log", "info")
    assert result.returncode == 1
    assert result.stderr.count("davsim: trace of") == 1
    assert "trace of y[1, 0] = 3 in kernel columns" in result.stderr
    assert "| DataCopyPad(tile, global(x)" in result.stderr and "inputs: x[0, 18] = 3\n" in result.stderr
    assert result.stderr.count("queues kernel") == 1


def test_a_report_traces_each_mismatch_that_it_lists(run, tmp_path):
    result = run(WRONG_STRIDE, "--report", tmp_path / "out")
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert [trace["element"] for trace in report["traces"]] == [f"y[1, {column}]" for column in range(5)]
    assert [step["pipe"] for step in report["traces"][0]["steps"]] == ["MTE3", "MTE2"]
    assert len(report["launches"]) == result.stderr.count("davsim: trace of") == 1


@pytest.mark.parametrize("element", ["y[2,5]", " y [ 2, 5 ] ", "y[37]"])
def test_any_element_is_traced_on_request(run, element):
    result = run(RIGHT, "--trace", element)
    assert result.returncode == 0 and "inputs: x[2, 5] = 2\n" in result.stderr


def test_an_element_that_the_launch_leaves_alone_says_so(run):
    assert "The launch does not write it." in run(RIGHT, "--trace", "x[0]").stderr


@pytest.mark.parametrize(
    ("element", "words"),
    [
        ("y", "expected an argument's element"),
        ("y[-1]", "expected an argument's element"),
        ("y[1,]", "expected an argument's element"),
        ("z[0]", "no tensor 'z'; it has y, x"),
        ("y[4,0]", "has the shape [4, 16]"),
        ("y[1,1,1]", "has the shape [4, 16]"),
    ],
)
def test_a_bad_element_is_refused_before_the_run(run, element, words):
    result = run(RIGHT, "--trace", element)
    assert result.returncode == 2 and words in result.stderr and "launch on" not in result.stderr


def test_a_run_that_skips_values_says_why_it_has_no_trace(run):
    assert "no trace, since the run skips values" in run(RIGHT, "--skip", "values", "--trace", "y[0]").stderr


def test_a_program_traces_its_next_launch(tmp_path):
    assert davsim("cc", "-O0", HERE / "program.asc", "-o", tmp_path / "program").returncode == 0
    result = davsim("run", "--report", tmp_path, "--no-profile", tmp_path / "program")
    assert result.returncode == 0, result.stderr
    assert "the index is 8, and the allocation ends after 8 elements" in result.stderr
    assert "trace of pointer1[3] = 16 in kernel doubled" in result.stderr
    (trace,) = json.loads((tmp_path / "report.json").read_text())["traces"]
    assert (trace["launch"], trace["inputs"]) == (1, ["pointer1[3] = 8"])
