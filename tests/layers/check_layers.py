"""Fails if the product's includes go against its layers, or round in a cycle of folders: check_layers.py ROOT"""

from __future__ import annotations

import os
import re
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

# Each may use itself and those before it.
LAYERS = ["isa", "model/base", "model/vector", "model/hardware", "model/observers", "runtime/device", "runtime/host",
          "tools"]
# Kernel binaries hold no semantics and no timing.
DEVICE, DEVICE_MAY_USE = "runtime/device", ["runtime/device", "isa/include"]
SYSTEMC, SYSTEMC_LAYER = re.compile(r"(systemc|tlm)(\.h)?|(sysc|tlm_core|tlm_utils)/.*"), "model/hardware"

PRODUCT = sorted({layer.split("/")[0] for layer in LAYERS})
SEARCH_PATH = ["", "isa/include", "runtime/device", "runtime/host/include"]
SOURCE_SUFFIXES = {".h", ".hpp", ".c", ".cpp", ".inc", ".def"}
INCLUDE = re.compile(r'\s*#\s*include(?:_next)?\s*([<"])([^>"]+)[>"]')


class Include(NamedTuple):
    file: PurePosixPath
    line: int
    name: str
    target: PurePosixPath | None  # None for a header from outside the project

    def __str__(self) -> str:
        return f"{self.file}:{self.line} includes {self.target or self.name}"


# For each folder, one include of each other folder that it uses.
Uses = dict[PurePosixPath, dict[PurePosixPath, Include]]


def layer_of(file: PurePosixPath) -> str | None:
    return next((layer for layer in LAYERS if file.is_relative_to(layer)), None)


def sources_in(root: Path) -> list[PurePosixPath]:
    files = (file for top in PRODUCT for file in (root / top).rglob("*") if file.suffix in SOURCE_SUFFIXES)
    return sorted(PurePosixPath(file.relative_to(root)) for file in files)


def includes_in(root: Path, file: PurePosixPath) -> Iterator[Include]:
    for number, text in enumerate((root / file).read_text(encoding="utf-8-sig").splitlines(), 1):
        if match := INCLUDE.match(text):
            quote, name = match.groups()
            folders = [str(file.parent), *SEARCH_PATH] if quote == '"' else SEARCH_PATH
            paths = (PurePosixPath(os.path.normpath(os.path.join(folder, name))) for folder in folders)
            yield Include(file, number, name, next((path for path in paths if (root / path).is_file()), None))


def broken_rule(include: Include) -> str | None:
    user = layer_of(include.file)
    if include.target is None:
        if SYSTEMC.fullmatch(include.name) and user != SYSTEMC_LAYER:
            return f"only {SYSTEMC_LAYER} may use SystemC"
        return None
    used = layer_of(include.target)
    if include.target.parts[0] not in PRODUCT:
        return "the product may use only its own layers"
    if user == DEVICE and not any(map(include.target.is_relative_to, DEVICE_MAY_USE)):
        return f"{DEVICE} may use only {' and '.join(DEVICE_MAY_USE)}"
    if user and used and LAYERS.index(used) > LAYERS.index(user):
        return f"{user} may not use {used}"
    return None


def shortest_cycle(start: PurePosixPath, uses: Uses) -> list[Include] | None:
    """The includes that lead from the folder `start` back to it, or None."""
    queue: deque[tuple[PurePosixPath, list[Include]]] = deque([(start, [])])
    seen: set[PurePosixPath] = set()
    while queue:
        folder, way = queue.popleft()
        for used, include in uses[folder].items():
            if used == start:
                return [*way, include]
            if used not in seen:
                seen.add(used)
                queue.append((used, [*way, include]))
    return None


def cycles_among(includes: Iterable[Include]) -> list[tuple[Include, ...]]:
    uses: Uses = defaultdict(dict)
    for include in includes:
        if include.target and include.target.parent != include.file.parent:
            uses[include.file.parent].setdefault(include.target.parent, include)
    cycles = filter(None, (shortest_cycle(folder, uses) for folder in sorted(uses)))
    return sorted({tuple(sorted(cycle)) for cycle in cycles})


def problems_in(root: Path) -> list[str]:
    sources = sources_in(root)
    if not sources:
        return [f"{root} has no sources in {', '.join(PRODUCT)}"]
    includes = [include for file in sources for include in includes_in(root, file)]
    strays = sorted({file.parent for file in sources if not layer_of(file)})
    problems = [f"{folder}/ has sources, and is in no layer" for folder in strays]
    problems += [f"{include}, but {rule}" for include in includes if (rule := broken_rule(include))]
    problems += ["a cycle of folders:" + "".join(f"\n  {step}" for step in cycle) for cycle in cycles_among(includes)]
    return problems


if __name__ == "__main__":
    sys.exit("\n".join(problems_in(Path(sys.argv[1]))) or 0)
