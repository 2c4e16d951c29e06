"""check_portable.py TREE: fails if a program or library of a stand-alone tree needs more than an old system has."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# Those of glibc 2.28 and GCC 10.
NEWEST = {"GLIBC": (2, 28), "GLIBCXX": (3, 4, 28), "CXXABI": (1, 3, 12), "GCC": (7, 0, 0)}
SYSTEM_LIBRARY = re.compile(r"ld-linux-x86-64\.so\.2|lib(c|dl|gcc_s|m|pthread|rt|stdc\+\+|util)\.so\.\d")


def faults_of(file: Path) -> Iterator[str]:
    text = subprocess.check_output(["objdump", "--private-headers", file], text=True)
    paths = [path for entry in re.findall(r"R(?:UN)?PATH +(.*)", text) for path in entry.split(":")]
    yield from (f"it searches {path}" for path in paths if not path.startswith("$ORIGIN"))
    folders = [Path(path.replace("$ORIGIN", str(file.parent))) for path in paths]
    for library in re.findall(r"NEEDED +(\S+)", text):
        if any((folder / library).exists() for folder in folders):
            continue
        if not SYSTEM_LIBRARY.fullmatch(library):
            yield f"it needs {library}"
        versions = "".join(re.findall(rf"required from {re.escape(library)}:\n((?: {{4}}.*\n)*)", text))
        for name, number in re.findall(r"([A-Z]+)_([\d.]+)$", versions, re.MULTILINE):
            if tuple(map(int, number.split("."))) > NEWEST[name]:
                yield f"it needs {name}_{number}"


def is_loaded(file: Path) -> bool:
    if "sysroot" in file.parts[-4:] or file.is_symlink() or not file.is_file():
        return False
    with file.open("rb") as stream:
        return stream.read(4) == b"\x7fELF" and file.suffix != ".o"


if __name__ == "__main__":
    files = filter(is_loaded, Path(sys.argv[1]).rglob("*"))
    sys.exit("\n".join(f"{file}: {fault}" for file in files for fault in faults_of(file)) or None)
