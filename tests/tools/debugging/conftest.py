"""Runs the kernels of kernels.asc as cases and as a program."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

SOURCE = Path(__file__).with_name("kernels.asc")
CASE = """
kernel = "{kernel}"
entry = "{entry}"
blocks = {blocks}
[[arg]]
name = "y"
shape = [1024]
fill = 0
save = "y.npy"
[[arg]]
name = "x"
input = "x.npy"
"""


class Bench:
    x = np.arange(1024, dtype=np.float32) % 301

    def __init__(self, folder):
        self.folder = folder
        np.save(folder / "x.npy", self.x)

    @staticmethod
    def line(name):
        lines = SOURCE.read_text().splitlines()
        return f"kernels.asc:{1 + next(at for at, text in enumerate(lines) if text.endswith('@' + name))}"

    def case(self, entry):
        text = CASE.format(kernel=SOURCE, entry=entry, blocks=2 if entry == "tensors" else 1)
        (self.folder / "case.toml").write_text(text)
        return "case.toml"

    def run(self, *words, status=0, **options):
        result = subprocess.run(["davsim", "run", *map(str, words)], cwd=self.folder, text=True,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
        assert result.returncode == status, result.stdout
        return result.stdout


@pytest.fixture
def bench(tmp_path_factory):
    """Always in the same folder, so that the cache serves every test."""
    folder = tmp_path_factory.getbasetemp() / "bench"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return Bench(folder)


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    file = tmp_path_factory.mktemp("program") / "program"
    subprocess.run(["davsim", "cc", "--npu-arch=dav-3510", "-g", "-O2", SOURCE, "-o", file], check=True)
    return file
