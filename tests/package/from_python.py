"""Compiles and launches a kernel with the installed package."""

from pathlib import Path

import davsim
import numpy as np

x, y = np.arange(1024, dtype=np.float32), np.zeros(1024, dtype=np.float32)
kernels = davsim.compile("add_one.asc", flags=["-Iinclude"], defines={"TILE": 128})
launch = kernels.add_one[2](x, y, 1024)
assert 0 < launch.cycles < 200_000 and not launch.findings
assert (y == x + 1).all()
launch.save_report("out")
assert Path("out/report.html").stat().st_size > 0
