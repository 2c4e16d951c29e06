"""Whole SIMT kernels, from Python and from cases."""

import subprocess
import sys
from pathlib import Path

import davsim
import numpy as np
import pytest

SOURCE = Path(__file__).with_name("threads.asc")


@pytest.fixture(scope="module")
def threads():
    return davsim.compile(SOURCE, flags=["--enable-simt"])


def test_a_grid_of_blocks_of_threads(threads):
    x = np.arange(6 * 40, dtype=np.int32)
    launch = threads.reverse[(3, 2), (8, 5), 160](x)
    assert launch.blocks == 6
    assert (x.reshape(6, 40)[:, ::-1].ravel() == np.arange(240)).all()


def test_a_warp_meets_again_after_a_loop(threads):
    x = np.zeros(32, np.uint32)
    threads.votes[1, 32](x)
    assert list(x ^ 0xFFFF) == [0, 0xEEEEEEEE, 0xCCCCCCCC, 0x88888888] * 8


@pytest.mark.parametrize(
    ("shape", "error", "words"),
    [
        (1, davsim.FindingError, "needs its number of threads"),
        ((1, 257), davsim.FindingError, "__launch_bounds__ allows 256"),
        ((1, 0), davsim.ArgumentError, "'threads' must be at least 1"),
        (((300, 300), 1), davsim.ArgumentError, "'blocks' must come to at most 65535"),
        ((1, (1, 1, 1, 1)), davsim.ArgumentError, "a list of one to three"),
    ],
)
def test_a_bad_shape_is_refused(threads, shape, error, words):
    with pytest.raises(error, match=words):
        threads.reverse[shape](np.zeros(512, np.int32))


def test_only_a_simt_kernel_takes_threads(kernels, x, y):
    with pytest.raises(davsim.ArgumentError, match="no SIMT kernel"):
        kernels.add_one[1, 32]
    assert kernels.add_one[1, None, 4096](x, y, 256).completed


def test_a_case_gives_threads_and_dynamic_ub(tmp_path):
    np.save(tmp_path / "x.npy", np.arange(8, dtype=np.int32))
    np.save(tmp_path / "y.npy", np.array([3, 2, 1, 0, 7, 6, 5, 4], np.int32))
    (tmp_path / "case.toml").write_text(
        f"kernel = '{SOURCE}'\nflags = ['--enable-simt']\nentry = 'reverse'\nblocks = [1, 2]\nthreads = [2, 2]\n"
        "ub_bytes = 16\n[[arg]]\ninput = 'x.npy'\nexpect = 'y.npy'\n"
    )
    command = [sys.executable, "-m", "davsim", "run", tmp_path / "case.toml"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
