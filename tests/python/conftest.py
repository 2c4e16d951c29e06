import shutil
from pathlib import Path

import davsim
import numpy as np
import pytest


@pytest.fixture(scope="session")
def source():
    return Path(__file__).with_name("kernels.asc")


@pytest.fixture(scope="session")
def kernels(source):
    return davsim.compile(source)


@pytest.fixture(scope="session")
def operator_folder(tmp_path_factory):
    """A copy, to which tests may add rows."""
    return shutil.copytree(Path(__file__).with_name("accumulate"), tmp_path_factory.mktemp("operators") / "accumulate")


@pytest.fixture
def x():
    return np.arange(256, dtype=np.float32)


@pytest.fixture
def y():
    return np.zeros(256, np.float32)
