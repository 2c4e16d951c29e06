import dataclasses
import html
import json
import os
import pickle
import subprocess
import sys

import davsim
import numpy as np
import pytest


def run_davsim(*words):
    environment = {name: value for name, value in os.environ.items() if name != "DAVSIM_JOURNAL"}
    command = [sys.executable, "-m", "davsim", *map(str, words)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


def report_in(folder):
    return json.loads((folder / "report.json").read_text())


@pytest.mark.parametrize("waits", [True, False])
def test_a_launch_is_the_same_as_its_case(kernels, source, x, y, tmp_path, waits):
    (tmp_path / "case.toml").write_text(
        f"kernel = '{source}'\nentry = 'relay'\nset.gm_to_ub.latency = 777\n"
        f"arg = [{{ fill = 1, shape = 256 }}, {{ fill = 0, shape = 256 }}, {{ value = {json.dumps(waits)} }}]"
    )
    terminal = run_davsim("run", tmp_path / "case.toml", "--report", tmp_path / "case").stderr
    figures = {"gm_to_ub.latency": 777}
    kernels.leave_atomics_on[1](set=figures)
    if waits:
        launch = kernels.relay[1](x, y, True, set=figures)
    else:
        with pytest.raises(davsim.FindingError, match="race") as caught:
            kernels.relay[1](x, y, False, set=figures)
        assert terminal.startswith(f"{caught.value}\ndavsim: 1 launch")
        launch = pickle.loads(pickle.dumps(caught.value)).launch

    page = launch.save_report(tmp_path / "python")
    ours, theirs = report_in(page.parent), report_in(tmp_path / "case")
    del ours["command"], theirs["command"], theirs["case"]
    assert ours == theirs
    assert launch.cycles == theirs["launches"][0]["cycles"]
    sites = [[dataclasses.asdict(site) for site in finding.sites] for finding in launch.findings]
    assert json.loads(json.dumps(sites)) == [finding["sites"] for finding in theirs["findings"]]
    assert sorted(os.listdir(page.parent)) == sorted(os.listdir(tmp_path / "case"))
    assert html.escape(page.read_text()) in launch._repr_html_()


def test_a_fault_leaves_the_arrays_and_the_next_launch_alone(kernels, x, y):
    cycles = kernels.relay[1](x, x.copy(), True).cycles
    for _ in range(2):
        with pytest.raises(davsim.FindingError) as caught:
            kernels.add_one[1](x, y[:8], 256)
        assert any(finding.fatal and finding.kind == "out-of-bounds" for finding in caught.value.findings)
    assert not caught.value.launch.completed and not y.any()
    assert kernels.relay[1](x, y, True).cycles == cycles


def test_options_are_for_one_call(kernels, x, y, monkeypatch):
    usual = kernels.relay[1](x, y, True).cycles
    assert kernels.relay[1](x, y, True, config="camodel").cycles != usual
    assert kernels.relay[1](x, y, True, skip="values").skipped == "values"
    assert not kernels.relay[1](x, y, False, checks=["overflow"]).findings
    hidden = kernels.relay[1](x, y, False, suppress=["race:kernels.asc", "uninitialized:kernels.asc"])
    assert "race" in {finding.kind for finding in hidden.suppressed}
    assert kernels.relay[1](x, y, True).cycles == usual

    monkeypatch.setenv("DAVSIM_SET", "gm_to_ub.latency=5000")
    monkeypatch.setenv("DAVSIM_CHECKS", "off")
    assert kernels.relay[1](x, y, False).cycles > 5000
    with pytest.raises(davsim.FindingError) as caught:
        kernels.relay[1](x, y, False, checks="race", set={"gm_to_ub": {"latency": 100}})
    assert caught.value.launch.cycles < 5000


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({"config": "nowhere.toml"}, "nowhere.toml"),
        ({"set": {"gm_to_ub.latncy": 1}}, "gm_to_ub.latency"),
        ({"checks": "races"}, "'races' is not a check"),
        ({"skip": "all"}, "skip must be"),
        ({"suppress": "race"}, "names no file"),
    ],
)
def test_a_wrong_option(kernels, options, text):
    with pytest.raises(davsim.InputError, match=text):
        kernels.count[1](0, **options)


def test_a_config_file_is_read_again_and_a_report_keeps_the_old_one(kernels, x, y, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "chip.toml").write_text("extends = 'base.toml'")
    launches = []
    for latency in (3000, 4000):
        limits = "gm = { outstanding_copies = 1e6, outstanding_requests = 1e6 }"
        (tmp_path / "base.toml").write_text(f"gm_to_ub.latency = {latency}\n{limits}")
        launches.append(kernels.relay[1](x, y, True, config="chip.toml"))
    assert launches[1].cycles - launches[0].cycles == 1000
    launches[0].save_report("out")
    assert report_in(tmp_path / "out")["config"]["figures"]["gm_to_ub.latency"]["value"] == 3000


def test_printf_reaches_python_once(kernels, capsys, tmp_path):
    kernels.count[1](3).save_report(tmp_path)
    assert capsys.readouterr() == ("counting to 3\n", "")


def test_davsim_run_sees_launches_and_gives_them_its_options(source, tmp_path):
    script = f"import davsim; print(davsim.compile({str(source)!r}).leave_atomics_on[2]().config)"
    result = run_davsim("run", "--config", "camodel", "--report", tmp_path, sys.executable, "-c", script)
    assert (result.returncode, result.stdout) == (0, "camodel\n")
    (launch,) = report_in(tmp_path)["launches"]
    assert launch["blocks"] == 2 and "profile" in launch


def test_templates_by_name(kernels):
    assert kernels["copy<half, 4>"].name == "copy<_Float16, 4>" and "copy" in dir(kernels)
    with pytest.raises(AttributeError, match="choose one"):
        kernels.copy[1]()
    with pytest.raises(KeyError, match="it has .*add_one"):
        kernels["add_two"]


def test_kernels_outlive_their_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "k.asc").write_text("__global__ __vector__ void put(__gm__ int* y) { y[0] = VALUE; }")
    assert run_davsim("cc", "-shared", "-DVALUE=1", "k.asc", "-o", "k.so").returncode == 0
    loaded = davsim.load("k.so")
    (tmp_path / "k.so").write_text("gone")
    y = np.zeros(2, np.int32)
    loaded.put[1](y[:1])
    davsim.compile("k.asc", defines={"VALUE": 2}).put[1](y[1:])
    assert y.tolist() == [1, 2]
    with pytest.raises(davsim.InputError, match="k.so"):
        davsim.load("k.so")
    with pytest.raises(davsim.CompileError, match="undeclared identifier 'VALUE'"):
        davsim.compile("k.asc")
