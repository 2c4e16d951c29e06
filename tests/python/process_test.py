"""Whatever a kernel does, the interpreter goes on, and whatever ends the interpreter ends its workers."""

import concurrent.futures
import json
import multiprocessing
import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import davsim
import numpy as np
import pytest

ENDLESS = "kernels.count[1](10**15, checks='off', set={'limits': {'loop_iterations': 1e15, 'block_cycles': 1e15}})"


@pytest.fixture
def start(source, kernels):
    """Starts a Python of its own, with the same kernels."""
    started = []

    def start(code):
        environment = {name: value for name, value in os.environ.items() if name != "DAVSIM_JOURNAL"}
        head = (
            "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
            f"import davsim, numpy; kernels = davsim.compile({str(source)!r})\n"
        )
        command = [sys.executable, "-u", "-c", head + code]
        started.append(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_a_crash_is_an_exception(kernels, x, y, capsys, tmp_path):
    buffer = davsim.to_device(x)
    with pytest.raises(davsim.CrashError, match="(?s)kernel crash crashed.*signal 11") as caught:
        kernels.crash[1](buffer, 8)
    assert capsys.readouterr().out == "about to jump\n"
    kernels.add_one[1](buffer, y, 2)
    assert y[:2].tolist() == [1, 2]
    caught.value.launch.save_report(tmp_path)
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["cut_short"] and report["signal"] == signal.SIGSEGV


def test_the_exit_status_is_pythons(start):
    python = start("try: kernels.add_one[1](None, None, 1)\nexcept davsim.FindingError: print('caught')")
    assert (python.communicate(timeout=60)[0], python.returncode) == ("caught\n", 0)


def test_ctrl_c_stops_a_launch(start):
    python = start(f"try: {ENDLESS}\nexcept KeyboardInterrupt: kernels.count[1](7)")
    assert python.stdout.readline() == "counting to 0\n"
    python.send_signal(signal.SIGINT)
    assert (python.communicate(timeout=60)[0], python.returncode) == ("counting to 7\n", 0)


def test_a_busy_worker_dies_with_python(start):
    python = start(ENDLESS)
    assert python.stdout.readline() == "counting to 0\n"
    (worker,) = Path(f"/proc/{python.pid}/task/{python.pid}/children").read_text().split()
    with open(f"/proc/{worker}/fd/2", "rb", buffering=0) as its_stderr:
        python.kill()
        assert select.select([its_stderr], [], [], 60)[0] and its_stderr.read() == b""


def add_to(kernels, number):
    y = np.zeros(1, np.float32)
    kernels.add_one[1](np.float32([number]), y, 1)
    return y[0]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_threads_and_forks(kernels):
    with concurrent.futures.ThreadPoolExecutor(3) as threads:
        assert list(threads.map(add_to, [kernels] * 30, range(30))) == list(range(1, 31))
    with concurrent.futures.ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as forks:
        assert list(forks.map(add_to, [kernels] * 30, range(30))) == list(range(1, 31))
    assert add_to(kernels, 5) == 6
