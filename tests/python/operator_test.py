"""davsim.operator, on the operator in accumulate/."""

import json
import re

import davsim
import numpy as np
import pytest

X = [np.arange(8, dtype=np.float32), np.full(8, 10, np.float32)]


@pytest.fixture(scope="module")
def accumulate(operator_folder):
    return davsim.operator(operator_folder)


def arguments(count=6):
    return X, np.int64([count]), np.int32([4])


def test_a_call_gives_the_outputs_that_the_operator_infers(accumulate):
    x, count, calls = arguments()
    y, new_calls = accumulate(x, count, calls, scale=2)
    assert (y.dtype, y.tolist()) == (np.float32, [20, 22, 24, 26, 28, 30, 0, 0])
    assert new_calls is calls and calls.tolist() == [5]
    assert accumulate.signature == "Accumulate(x, count, calls, bias=None, *, scale=1.0) -> y, calls"


def test_a_run_shows_the_tiling_and_takes_overrides(accumulate, tmp_path):
    y = davsim.empty(8, np.float32)
    run = accumulate.run(*arguments(), bias=davsim.to_device(X[1]), y=y, tiling={"count": 2}, config="ascend950dt")
    assert run.outputs[0] is y and y.numpy().tolist() == [20, 21, 0, 0, 0, 0, 0, 0]
    assert (run.key, run.blocks, run.tiling) == (7, 1, {"terms": 2, "count": 2, "scale": 1})
    assert run.launch.config == "ascend950dt" and run.launch.cycles > 0
    report = json.loads(run.launch.save_report(tmp_path).with_suffix(".json").read_text())
    assert report["operator"]["overridden"] == ["tiling.count"]


def test_without_blocks_the_outputs_keep_their_start(accumulate):
    run = accumulate.run(*arguments(count=0), bias=np.float32([]))
    assert run.launch is None
    assert [output.tolist() for output in run.outputs] == [[0] * 8, [4]]


def test_an_overrun_is_a_finding(accumulate):
    with pytest.raises(davsim.FindingError, match="out-of-bounds") as raised:
        accumulate(*arguments(count=4096))
    places = re.findall(r"^    (?:at|from) .*/(.+):\d+", str(raised.value), re.MULTILINE)
    assert set(places) == {"accumulate.cpp"}


@pytest.mark.parametrize(
    ("given", "named", "cause"),
    [
        (arguments(), {"scael": 2}, "scael.*scale"),
        (arguments(), {"scale": "two"}, "scale"),
        (arguments(), {"count": 1}, "'count' twice"),
        (arguments(), {"bias": X[0].astype(np.int32)}, "int32"),
        (arguments(), {"bias": 1.5}, "'bias'.*takes an array"),
        (arguments(), {"bias": np.zeros(16, np.float32)[::2]}, "not contiguous"),
        (arguments(), {"tiling": {"cuont": 1}}, "cuont"),
        (arguments(count=-1), {}, "tiling"),
        (arguments()[:2], {}, "calls"),
        ((X[0], *arguments()[1:]), {}, "takes a list"),
    ],
)
def test_a_bad_call_names_its_cause(accumulate, given, named, cause):
    with pytest.raises(davsim.ArgumentError, match=cause):
        accumulate(*given, **named)


def test_a_bad_folder_names_its_cause(tmp_path):
    with pytest.raises(davsim.InputError, match="op_host"):
        davsim.operator(tmp_path)
    for name in ("op_host", "op_kernel"):
        (tmp_path / name).mkdir()
    (tmp_path / "op_host/broken_def.cpp").write_text("int broken = undeclared;\n")
    with pytest.raises(davsim.CompileError, match="undeclared"):
        davsim.operator(tmp_path)
