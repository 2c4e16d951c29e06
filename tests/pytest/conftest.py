"""Projects in a temporary folder, on which the tests run pytest and davsim as a user would."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

# The two ways to launch copy.asc.
LAUNCHES = """
import ctypes, functools, pathlib
import davsim
from davsim._installation import root

RACE, UNUSED_FLAG, OUT_OF_BOUNDS = 1, 2, 3
BINARY = str(pathlib.Path(__file__).with_name("libcopy.so"))

def by_package(fault=0, rounds=1, **choices):
    import numpy as np
    return davsim.load(BINARY).copy[1](np.zeros(256, np.int8), np.ones(256, np.int8), rounds, fault, **choices)

@functools.cache
def acl():
    library = ctypes.CDLL(str(root() / "lib/libdavsim.so"))
    library.aclrtSetDevice(0)
    return library

def by_ctypes(fault=0, rounds=1, waits=True):
    x, y = ctypes.c_void_p(), ctypes.c_void_p()
    for pointer in x, y:
        acl().aclrtMalloc(ctypes.byref(pointer), ctypes.c_size_t(256), 0)
    acl().aclrtMemset(x, ctypes.c_size_t(256), 1, ctypes.c_size_t(256))
    ctypes.CDLL(BINARY).call_copy(y, x, rounds, fault)
    return acl().aclrtSynchronizeStream(None) if waits else None
"""

CASE = """
kernel = "{binary}"
entry = "copy"
arg = [
    {{ name = "y", expect = {{ fill = {expected} }}, shape = [256] }},
    {{ name = "x", fill = 1, shape = [256] }},
    {{ name = "rounds", value = {rounds} }},
    {{ name = "fault", value = {fault} }},
]
{more}
"""


class Project:
    def __init__(self, folder, binary):
        self.folder, self.binary = folder, binary
        self.write("launches.py", LAUNCHES)
        shutil.copy(binary, folder)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def read_json(self, name):
        return json.loads((self.folder / name).read_text())

    def add_case(self, name, rounds=1, fault=0, expected=1, more=""):
        self.write(name, CASE.format(binary=self.binary, rounds=rounds, fault=fault, expected=expected, more=more))

    def run(self, *command, status, cwd=".", **variables):
        """Gives both streams."""
        done = subprocess.run(command, cwd=self.folder / cwd, env={**os.environ, **variables}, text=True, timeout=120,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        assert done.returncode == status, done.stdout
        return done.stdout

    def davsim(self, line, status=0, cwd="."):
        return self.run("davsim", *line.split(), status=status, cwd=cwd)

    def pytest(self, line="", status=0, **variables):
        words = ["-m", "pytest", "--junitxml=junit.xml", *line.split()]
        return self.run(sys.executable, *words, status=status, **variables)

    def verdicts(self):
        """Of the last pytest: for each test, "passed" or JUnit's element, and its text."""
        verdicts = {}
        for test in ElementTree.parse(self.folder / "junit.xml").iter("testcase"):
            found = next((each for each in test if each.tag in ("failure", "error", "skipped")), None)
            verdicts[test.get("name")] = ("passed", "") if found is None else (found.tag, found.text or "")
        return verdicts


@pytest.fixture(scope="session")
def binary(tmp_path_factory):
    path = tmp_path_factory.mktemp("kernel") / "libcopy.so"
    subprocess.run(["davsim", "cc", "-O0", "-shared", Path(__file__).with_name("copy.asc"), "-o", path], check=True)
    return path


@pytest.fixture
def project(tmp_path, binary):
    return Project(tmp_path / "project", binary)
