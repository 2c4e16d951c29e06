"""The pytest plugin. Starting pytest is what takes the time, so each run has many tests."""

import re
import sys
from pathlib import Path

import pytest

FINDINGS = """
import multiprocessing, subprocess, sys, threading, unittest
import pytest, davsim
from launches import *

@pytest.fixture
def racy_setup(): by_ctypes(RACE)
@pytest.fixture
def racy_teardown():
    yield
    by_ctypes(RACE, waits=False)

def test_passed_clean(): by_package(); by_ctypes()
def test_failure_package(): by_package(RACE)
def test_failure_ctypes(): by_ctypes(RACE)
def test_failure_same_text_again(): by_ctypes(RACE)
def test_failure_still_queued(): by_ctypes(RACE, waits=False)
def test_failure_with_an_assertion(): by_ctypes(RACE); assert False
def test_failure_then_skipped(): by_ctypes(RACE); pytest.skip()
def test_failure_child(): subprocess.run([sys.executable, "-c", "from launches import *; by_ctypes(RACE)"])
def test_failure_forked():
    child = multiprocessing.get_context("fork").Process(target=by_package, args=[RACE])
    child.start(); child.join()
def test_failure_swallowed():
    try: by_package(RACE)
    except Exception: pass
@pytest.mark.filterwarnings("ignore")
def test_failure_thread():
    thread = threading.Thread(target=by_package, args=[RACE])
    thread.start(); thread.join()
def test_error_setup(racy_setup): pass
def test_error_teardown(racy_teardown): pass
def test_passed_raises():
    with pytest.raises(davsim.FindingError, match="race"): by_package(RACE)
    by_package()
class TestOld(unittest.TestCase):
    def test_passed_assert_raises(self):
        with self.assertRaises(davsim.FindingError): by_package(RACE)
    def test_failure_unittest(self): by_ctypes(RACE)
@pytest.mark.davsim_expect("out-of-bounds")
def test_passed_marker(): by_ctypes(OUT_OF_BOUNDS, waits=False)
def test_passed_after_a_fault(): assert by_ctypes() == 0
@pytest.mark.xfail(strict=True, raises=davsim.FindingError)
def test_skipped_xfail(): by_ctypes(RACE)
def test_passed_warning_ctypes(): by_ctypes(UNUSED_FLAG)
def test_passed_warning_package(): by_package(UNUSED_FLAG)
"""


def reports_in(text):
    return [Path(path) for path in re.findall(r"the report (?:of copy )?is (.*)", text)]


@pytest.mark.parametrize("options", ["", "-n 2"])
def test_an_error_finding_fails_its_test_and_no_other(project, options):
    project.write("test_findings.py", FINDINGS)
    output = project.pytest(options, status=1)

    verdicts = project.verdicts()
    assert set(verdicts) == set(re.findall(r"def (test_\w+)", FINDINGS))
    for name, (verdict, text) in verdicts.items():
        assert verdict == name.split("_")[1], f"{name}: {text}"
        if verdict in ("failure", "error"):
            assert re.search(r"davsim: error: race in kernel copy: (.*\n)+.*copy.asc:\d+", text), name
            [page] = reports_in(text)
            assert page.exists() and '"kind": "race"' in page.with_suffix(".json").read_text(), name
    warnings = output[output.index("warnings summary") :]
    assert "test_passed_warning_ctypes" in warnings and "test_passed_warning_package" in warnings
    assert "davsim: warning: flag-misuse" in warnings


def test_pytest_decides_the_exit_status(project):
    project.write("test_findings.py", FINDINGS)
    assert "1 xfailed" in project.pytest("-k xfail", status=0)


def test_verdicts_that_are_not_about_a_plain_error(project):
    project.write("test_a.py", """
import pytest
from launches import *
@pytest.mark.davsim_expect("race")
def test_missing(): by_ctypes()
@pytest.mark.davsim_expect("deadlock")
def test_other(): by_ctypes(RACE)
def test_warning(): by_ctypes(UNUSED_FLAG)
def test_no_journal(monkeypatch):
    monkeypatch.delenv("DAVSIM_JOURNAL")
    by_ctypes(RACE)
""")
    project.pytest("-W error::davsim.FindingWarning", status=1)
    verdicts = project.verdicts()
    assert "expects errors of kind race, and had none" in verdicts["test_missing"][1]
    assert "expects errors of kind deadlock, and had race" in verdicts["test_other"][1]
    assert "warning: flag-misuse" in verdicts["test_warning"][1]
    assert "while DAVSIM_JOURNAL was changed" in verdicts["test_no_journal"][1]


@pytest.mark.parametrize(("file", "options"), [("conftest.py", ""), ("test_b.py", "-n 1")])
def test_an_error_outside_tests_fails_the_session(project, file, options):
    project.write("test_a.py", "def test_a(): pass")
    project.write(file, "from launches import *\nby_ctypes(RACE)")
    assert re.search("outside any test.*\ndavsim: error: race", project.pytest(options, status=1))


def test_davsim_run_around_pytest_still_sees_every_launch(project):
    project.write("test_a.py", "from launches import *\ndef test_a(): by_ctypes(); by_package()")
    project.run("davsim", "run", "--report", "out", sys.executable, "-m", "pytest", status=0)
    assert [launch["kernel"] for launch in project.read_json("out/report.json")["launches"]] == ["copy", "copy"]


def test_cases_are_collected_as_davsim_test_finds_them(project):
    project.add_case("cases/matrix.TOML", rounds='"${n}"', more="[matrix]\nn = [1, 2]")
    project.add_case("cases/wrong.toml", expected=2)
    project.add_case("cases/racy.toml", fault=1)
    project.add_case("cases/warns.toml", fault=2)
    project.add_case("cases/.hidden.toml")
    project.write("cases/broken.toml", "kernel = = 1")
    project.write("cases/chip.toml", "[chip]\ncores = 1")
    project.write("pyproject.toml", "[project]\nname = 'kernel'")
    output = project.pytest(status=1)

    verdicts = project.verdicts()
    assert {name: verdict for name, (verdict, _) in verdicts.items()} == {
        "n=1": "passed", "n=2": "passed", "warns": "passed", "wrong": "failure", "racy": "failure", "broken": "failure"}
    assert "3 passed, 3 failed" in project.davsim("test .", status=1)
    assert "256 of 256" in verdicts["wrong"][1]
    assert [page.exists() for page in reports_in(verdicts["wrong"][1])] == [True]
    assert "error: race" in verdicts["racy"][1]
    assert "broken.toml:1" in verdicts["broken"][1]
    assert "warning: flag-misuse" in output[output.index("warnings summary") :]
    assert "malformed case" in project.pytest("cases/chip.toml", status=1)


def test_baselines_and_reports(project):
    project.add_case("a.toml")
    project.write("test_a.py", """
import os, pytest
from launches import *
ROUNDS = int(os.environ["ROUNDS"])
@pytest.fixture(scope="module")
def shared(): by_ctypes(rounds=5, waits=False)
@pytest.fixture
def own(): by_ctypes()
def test_first(shared): by_ctypes()
def test_second(shared, own): pass
def test_grows(): by_package(rounds=ROUNDS); by_ctypes(); by_package(skip="timing")
def test_nothing(monkeypatch): monkeypatch.setattr("subprocess.Popen", None)
""")
    project.pytest("-n 2 --davsim-record-baseline=cycles.json --davsim-report=before", ROUNDS="1")
    recorded = project.read_json("cycles.json")["cycles"]
    one = recorded["a.toml"]
    assert recorded == {
        "a.toml": one, "test_a.py::test_first": one, "test_a.py::test_second": one, "test_a.py::test_grows": 2 * one}
    assert "1 of 4 tests in the baseline" in project.davsim("test a.toml --baseline cycles.json")

    output = project.pytest("--davsim-baseline cycles.json --davsim-fail-above 5 --davsim-report after "
                            "--davsim-record-baseline cycles.json", status=1, ROUNDS="3")
    assert "1 failed, 4 passed" in output
    assert "4 of 4 tests in the baseline cycles.json were compared: 1 slower" in output
    assert f"cycles against {2 * one}" in project.verdicts()["test_grows"][1]
    assert project.read_json("cycles.json")["cycles"] == recorded

    output = project.davsim("diff before after --fail-above 5", status=1)
    assert "test test_a.py::test_grows\nkernel copy" in output and "1 of 4 compared tests changed" in output


@pytest.mark.parametrize(("options", "message"), [
    ("--davsim-fail-above=2", "needs --davsim-baseline"),
    ("--davsim-set=no.such=1", "no.such"),
])
def test_bad_options_run_nothing(project, options, message):
    assert message in project.pytest(options, status=pytest.ExitCode.USAGE_ERROR)


def test_a_project_without_kernels_loads_nothing_more(project):
    project.write("test_a.py", "import sys\ndef test_a(): assert 'numpy' not in sys.modules")
    project.write("pyproject.toml", "[project]\nname = 'other'")
    (project.folder / "tmp").mkdir()
    assert "1 passed" in project.pytest(TMPDIR=str(project.folder / "tmp"))
    assert not list((project.folder / "tmp").iterdir())
