"""davsim's commands for gdb, which `davsim run --gdb` loads. docs/gdb.md describes them."""
# ruff: noqa: E402

import sys
from pathlib import Path

import gdb  # type: ignore[import-untyped]

# An installation is left as it is, with no __pycache__.
sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))

import davsim_commands
import davsim_session

davsim_session.prepare()
davsim_commands.register()
gdb.write("davsim: `break FILE:LINE` and `run`; then `davsim where` and `davsim print TENSOR`. See `help davsim`.\n")
