"""The baselines of `davsim test`."""

import json
import re
import shutil

import pytest

MATRIX = {"rounds": '"${n}"', "more": "[matrix]\nn = [1, 2]"}


@pytest.fixture
def recorded(project):
    project.add_case("cases/a.toml")
    project.add_case("cases/deep/b.toml", **MATRIX)
    assert "recorded the cycles of 3 of the 3 tests" in project.davsim("test cases --record-baseline cycles.json")
    cycles = project.read_json("cycles.json")["cycles"]
    assert list(cycles) == ["cases/a.toml", "cases/deep/b.toml [n=1]", "cases/deep/b.toml [n=2]"]
    return cycles


def test_a_regression_fails_just_past_the_percentage(project, recorded):
    once, twice = recorded["cases/a.toml"], recorded["cases/deep/b.toml [n=2]"]
    percent = 100 * twice / once - 100
    project.add_case("cases/a.toml", rounds=2)
    project.davsim(f"test cases --baseline cycles.json --fail-above {percent + 0.01}%")
    output = project.davsim(f"test cases --baseline cycles.json --fail-above {percent - 0.01} --junit r.xml", status=1)
    assert f"FAIL cases/a.toml: slower than the baseline: {twice} cycles against {once}" in output
    assert '<failure message="slower than' in (project.folder / "r.xml").read_text()


def test_recording_keeps_what_did_not_run_or_pass_and_drops_what_is_gone(project, recorded):
    project.add_case("cases/deep/new.toml")
    project.davsim("test new.toml --record-baseline ../../cycles.json", cwd="cases/deep")
    recorded["cases/deep/new.toml"] = recorded["cases/a.toml"]
    assert project.read_json("cycles.json")["cycles"] == recorded

    project.add_case("cases/a.toml", rounds=9, expected=2)
    project.write("cases/deep/b.toml", "kernel = = 1")
    project.davsim("test cases --record-baseline cycles.json", status=1)
    assert project.read_json("cycles.json")["cycles"] == recorded

    (project.folder / "cases/a.toml").unlink()
    project.add_case("cases/deep/b.toml", rounds='"${n}"', more="[matrix]\nn = [2, 3]")
    output = project.davsim("test cases --baseline cycles.json --record-baseline cycles.json")
    assert "no longer exists: cases/a.toml" in output and "not in the baseline: cases/deep/b.toml [n=3]" in output
    assert list(project.read_json("cycles.json")["cycles"]) == [
        "cases/deep/b.toml [n=2]", "cases/deep/b.toml [n=3]", "cases/deep/new.toml"]


def test_another_checkout_finds_its_tests_and_another_suite_is_refused(project, recorded):
    shutil.copytree(project.folder / "cases", project.folder / "../moved/cases")
    project.add_case("../moved/cases/a.toml", rounds=2)
    for cwd, line in [("../moved", "cases --baseline ../project/cycles.json"),
                      (".", "../moved/cases --baseline cycles.json")]:
        assert "were compared: 1 slower" in project.davsim(f"test {line}", status=1, cwd=cwd)
    project.add_case("../other/c.toml")
    for option in "--baseline", "--record-baseline":
        assert "another suite's" in project.davsim(f"test . {option} ../project/cycles.json", status=2, cwd="../other")


def test_shards_record_and_compare_alone_and_merged(project, recorded):
    for shard in 1, 2:
        project.davsim(f"test cases --shard {shard}/2 --junit {shard}.xml --record-baseline shards.json")
    assert project.read_json("shards.json") == project.read_json("cycles.json")
    shutil.rmtree(project.folder / "cases")
    project.davsim("test --merge 1.xml 2.xml --record-baseline merged.json")
    assert project.read_json("merged.json") == project.read_json("cycles.json")

    # As version 0.1.0 wrote them.
    for file in project.folder.glob("?.xml"):
        file.write_text(re.sub('<property name="config".*', "", file.read_text()))
    project.write("tight.json", json.dumps({"version": 1, "cycles": {**recorded, "cases/a.toml": 10}}))
    assert "2 passed, 1 failed" in project.davsim("test --merge 1.xml 2.xml --baseline tight.json", status=1)


def test_other_chips_and_runs_without_timing(project, recorded):
    output = project.davsim("test cases --baseline cycles.json --set gm_to_ub.latency=2000", status=1)
    assert "this run for ascend950pr with gm_to_ub.latency=2000" in output
    for line in "--baseline cycles.json --config ascend950dt", "--record-baseline cycles.json --set gm_to_ub.latency=9":
        assert "keep a baseline for each" in project.davsim(f"test cases {line}", status=2)
    assert "skips timing" in project.davsim("test cases --baseline cycles.json --set run.skip=timing", status=2)
    project.add_case("cases/a.toml", more='set = { "run.skip" = "timing" }')
    assert "a.toml: no launch was timed" in project.davsim("test cases --baseline cycles.json", status=1)


def test_a_file_as_an_editor_saves_it(project, recorded):
    project.write("typed.json", '\ufeff{\r\n"cycles": {"./cases/a.toml": 1e1}, "version": 1}\r\n')
    assert "cycles against 10," in project.davsim("test cases --baseline typed.json", status=1)


@pytest.mark.parametrize(("text", "message"), [
    ('{"version": 1, "cycles": {\n<<<<<<< HEAD', "line 2"),
    ('{"version": 2}', "its version is 2"),
    ('{"version": 1, "launches": []}', "'version' and 'cycles'"),
    ("[1]", "'version' and 'cycles'"),
    ('{"version": 1, "cycles": {"a.toml": "5"}}', "expected a whole number"),
    ('{"version": 1, "cycles": {"a.toml": -5}}', "expected a whole number"),
    ('{"version": 1, "cycles": {"a.toml": 5, "a.toml": 6}}', '"a.toml" twice'),
])
def test_a_damaged_file_is_refused_and_left_alone(project, text, message):
    project.add_case("a.toml")
    project.write("bad.json", text)
    for option in "--baseline", "--record-baseline":
        output = project.davsim(f"test a.toml {option} bad.json", status=2)
        assert message in output and "pass" not in output
    assert (project.folder / "bad.json").read_text() == text


@pytest.mark.parametrize(("options", "message"), [
    ("--fail-above 2", "needs --baseline"),
    ("--baseline none.json", "No such file"),
    ("--baseline none.json --fail-above 2,5", "expected a percentage"),
    ("--record-baseline a.toml", "cannot read it as a baseline"),
    ("--record-baseline a.toml/c.json", "cannot write"),
    ("--record-baseline c.json --junit ./c.json", "would replace the baseline"),
])
def test_wrong_usage(project, options, message):
    project.add_case("a.toml")
    assert message in project.davsim(f"test a.toml {options}", status=2)
