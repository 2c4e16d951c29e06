"""The hooks (PEP 517) by which pip builds davsim from source, with this system's compiler and libraries."""

import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from davsim_wheel import CHECKOUT, DIST_INFO, METADATA, VERSION, metadata_members, write_wheel


def run(*command: object) -> None:
    status = subprocess.call([str(word) for word in command], cwd=CHECKOUT)
    if status != 0:
        sys.exit(status)  # It has said why, and a traceback would bury that.


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    Path(metadata_directory, DIST_INFO).mkdir()
    for member in metadata_members():
        Path(metadata_directory, member.name).write_bytes(member.contents)
    return DIST_INFO


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    run("scripts/prerequisites", "--check")
    os.environ.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
    settings = {
        "CMAKE_BUILD_TYPE": os.environ.get("CMAKE_BUILD_TYPE", "Release"),
        "CMAKE_CXX_COMPILER_LAUNCHER": os.environ.get("CMAKE_CXX_COMPILER_LAUNCHER", ""),
        "DAVSIM_BUILD_EXAMPLES": "OFF",
        "DAVSIM_BUILD_TESTS": "OFF",
        "DAVSIM_WERROR": "OFF",
    }
    with tempfile.TemporaryDirectory() as scratch:
        build, tree = Path(scratch, "build"), Path(scratch, "tree")
        run("cmake", "--preset=default", "-B", build, *(f"-D{name}={value}" for name, value in settings.items()))
        run("cmake", "--build", build, "--target", "davsim_product")
        run("cmake", "--install", build, "--strip", "--prefix", tree)
        return write_wheel(tree, f"linux_{platform.machine()}", Path(wheel_directory)).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Packs the last commit."""
    name = f"davsim-{VERSION}"
    archive = Path(sdist_directory, f"{name}.tar.gz").resolve()
    about = f"--add-virtual-file={name}/PKG-INFO:{METADATA}"
    run("git", "archive", f"--prefix={name}/", about, "--output", archive, "HEAD")
    return archive.name
