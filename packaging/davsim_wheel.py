"""davsim_wheel.py TREE PLATFORM FOLDER: packs an installed tree as a wheel, in which it is davsim/_tree/."""

import base64
import csv
import hashlib
import io
import os
import re
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parent.parent
VERSION = re.findall(r"project\(davsim VERSION (\S+)", (CHECKOUT / "CMakeLists.txt").read_text(encoding="utf-8"))[0]
DIST_INFO = f"davsim-{VERSION}.dist-info"

METADATA = f"""Metadata-Version: 2.1
Name: davsim
Version: {VERSION}
Summary: Simulator of the Ascend 950 AI core
License: Apache-2.0
Requires-Python: >=3.9
Requires-Dist: numpy>=1.19
Description-Content-Type: text/markdown

"""
ENTRY_POINTS = """[console_scripts]
davsim = davsim.__main__:main

[pytest11]
davsim = davsim.pytest_plugin
"""


class Member(NamedTuple):
    name: str
    contents: bytes
    executable: bool = False


def metadata_members() -> list[Member]:
    return [
        Member(f"{DIST_INFO}/METADATA", METADATA.encode() + (CHECKOUT / "README.md").read_bytes()),
        Member(f"{DIST_INFO}/entry_points.txt", ENTRY_POINTS.encode()),
        Member(f"{DIST_INFO}/LICENSE", (CHECKOUT / "LICENSE").read_bytes()),
    ]


def stand_in(name: str, link: Path, original: Path) -> Member:
    """A wheel cannot hold links, and a copy would be a second header or library. So this file forwards to the first."""
    path = os.path.relpath(original, link.parent)
    if link.suffix == ".so":
        return Member(name, f"INPUT({path})\n".encode())
    if link.suffix in (".h", ".hpp", ".inc"):
        return Member(name, f'#include "{path}"\n'.encode())
    quoted = f'"$(dirname "$(readlink -f "${{BASH_SOURCE[0]}}")")/{path}"'
    if link.suffix == ".bash":
        return Member(name, f"source {quoted}\n".encode())
    if original.parent.name == "libexec":
        return Member(name, f'#!/usr/bin/env bash\nexec -a "$0" {quoted} "$@"\n'.encode(), executable=True)
    return Member(name, original.read_bytes())


def members_of(folder: Path, name: str) -> Iterator[Member]:
    for path in sorted(folder.iterdir()):
        inner, original = f"{name}/{path.name}", path.resolve()
        if path.is_dir():
            if path.name != "__pycache__" and inner != "davsim/_tree/python":
                yield from members_of(path, inner)
        elif path == original:
            yield Member(inner, path.read_bytes(), os.access(path, os.X_OK))
        # The loader takes no stand-in, so `davsim env` also gives it lib/, where these are.
        elif ".so." not in path.name:
            yield stand_in(inner, path, original)


def record_of(members: list[Member]) -> Member:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for member in members:
        digest = base64.urlsafe_b64encode(hashlib.sha256(member.contents).digest()).rstrip(b"=").decode()
        rows.writerow([member.name, f"sha256={digest}", len(member.contents)])
    rows.writerow([f"{DIST_INFO}/RECORD", "", ""])
    return Member(f"{DIST_INFO}/RECORD", text.getvalue().encode())


def write_wheel(tree: Path, platform: str, folder: Path) -> Path:
    tree, tag = tree.resolve(), f"py3-none-{platform}"
    about = f"Wheel-Version: 1.0\nGenerator: davsim\nRoot-Is-Purelib: false\nTag: {tag}\n"
    members = [
        *members_of(tree / "python/davsim", "davsim"),
        *members_of(tree, "davsim/_tree"),
        *metadata_members(),
        Member(f"{DIST_INFO}/WHEEL", about.encode()),
    ]
    wheel = folder / f"davsim-{VERSION}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for member in [*members, record_of(members)]:
            entry = zipfile.ZipInfo(member.name)
            entry.external_attr = (0o100755 if member.executable else 0o100644) << 16
            archive.writestr(entry, member.contents, zipfile.ZIP_DEFLATED)
    return wheel


if __name__ == "__main__":
    write_wheel(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
