"""Times one small launch from C++ and from Python, and fails if Python adds more than it may."""

from __future__ import annotations

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import davsim
import numpy as np

SOURCE = Path(__file__).with_name("small_launch.asc")
ROUNDS, LAUNCHES = 5, 200
MOST_ADDED_MS = 2


def from_cpp(program: Path) -> list[float]:
    output = subprocess.run([program, str(LAUNCHES)], check=True, capture_output=True, text=True).stdout
    return [float(line) for line in output.split()]


def from_python(kernels: davsim.Kernels) -> list[float]:
    x, y = np.ones(1024, np.float32), np.zeros(1024, np.float32)
    seconds = []
    for _ in range(LAUNCHES):
        start = time.perf_counter()
        kernels.add_one[2](x, davsim.out(y), 1024)
        seconds.append(time.perf_counter() - start)
    davsim.testing.assert_close(y, 2)
    return seconds


def main() -> int:
    kernels = davsim.compile(SOURCE)
    cpp: list[float] = []
    python: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "small_launch"
        subprocess.run([sys.executable, "-m", "davsim", "cc", "-O2", str(SOURCE), "-o", str(program)], check=True)
        for _ in range(ROUNDS):
            cpp += from_cpp(program)
            python += from_python(kernels)
    cpp_ms, python_ms = 1e3 * statistics.median(cpp), 1e3 * statistics.median(python)
    print(
        f"A small launch, the median of {len(cpp)}: {cpp_ms:.2f} ms from C++ and {python_ms:.2f} ms from Python, "
        f"which adds {python_ms - cpp_ms:.2f} ms and may add {MOST_ADDED_MS}"
    )
    return int(python_ms - cpp_ms > MOST_ADDED_MS)


if __name__ == "__main__":
    sys.exit(main())
