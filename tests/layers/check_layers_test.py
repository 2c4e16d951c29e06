"""The check of layers, on small trees that each break one rule."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).with_name("check_layers.py")

# Each file with what it includes.
SOUND = {
    "isa/include/davsim/encoding.h": ["<cstdint>"],
    "isa/formats/half.h": ['"davsim/encoding.h"'],
    "model/base/ids.h": ['"isa/formats/half.h"'],
    "model/vector/timing.h": ['"model/base/ids.h"'],
    "model/hardware/pipes/pipe.h": ["<systemc>", '"model/vector/timing.h"'],
    "model/hardware/chip.h": ['"model/hardware/pipes/pipe.h"'],
    "model/observers/races.h": ['"model/base/ids.h"'],
    "runtime/device/davsim/calls.h": ["<davsim/encoding.h>"],
    "runtime/host/include/acl/acl.h": [],
    "runtime/host/launch/launch.h": ['"davsim/calls.h"', '"model/hardware/chip.h"', '"model/observers/races.h"'],
    "tools/support/text.h": [],
    "tools/run/run.h": ['"tools/support/text.h"', '"runtime/host/launch/launch.h"'],
    "tools/test/test.h": ['"tools/run/run.h"'],
    "tools/main.cpp": ['"tools/test/test.h"'],
    "tests/helper.h": ["<systemc>", '"tools/run/run.h"'],
}


def check(tree):
    with tempfile.TemporaryDirectory() as root:
        for name, includes in tree.items():
            file = Path(root, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("".join(f"#include {include}\n" for include in includes))
        return subprocess.run([sys.executable, CHECK, root], capture_output=True, text=True, check=False)


class CheckLayers(unittest.TestCase):
    def assert_each_fails(self, *faults):
        for file, include, message in faults:
            with self.subTest(file=file, include=include):
                result = check(SOUND | {file: [include]})
                self.assertEqual(result.returncode, 1)
                self.assertIn(message, result.stderr)

    def test_a_sound_tree_passes(self):
        result = check(SOUND)
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_an_empty_tree_fails(self):
        self.assertIn("has no sources", check({}).stderr)

    def test_includes_against_the_layers_fail(self):
        self.assert_each_fails(
            ("isa/a.cpp", '"model/base/ids.h"', "isa/a.cpp:1 includes model/base/ids.h, but isa may not use model"),
            ("model/base/a.h", '"../vector/timing.h"', "model/base may not use model/vector"),
            ("model/vector/a.h", '"model/hardware/chip.h"', "model/vector may not use model/hardware"),
            ("model/hardware/pipes/a.h", '"model/observers/races.h"', "model/hardware may not use model/observers"),
            ("model/observers/a.h", "<acl/acl.h>", "model/observers may not use runtime/host"),
            ("runtime/host/acl/a.cpp", '"tools/support/text.h"', "runtime/host may not use tools"),
            ("runtime/device/a.hpp", '"isa/formats/half.h"', "may use only runtime/device and isa/include"),
            ("tools/run/a.cpp", '"tests/helper.h"', "only its own layers"),
            ("model/a.h", "<vector>", "model/ has sources, and is in no layer"))

    def test_systemc_outside_the_hardware_fails(self):
        self.assert_each_fails(
            ("model/base/a.h", "<systemc>", "only model/hardware may use SystemC"),
            ("model/observers/a.h", '"systemc.h"', "only model/hardware may use SystemC"),
            ("tools/run/a.h", "<sysc/kernel/sc_time.h>", "only model/hardware may use SystemC"))

    def test_cycles_of_folders_fail(self):
        self.assert_each_fails(
            ("tools/support/a.h", '"tools/run/run.h"', "a cycle of folders:\n  tools/run/run.h:1 includes"),
            ("tools/support/a.h", '"tools/test/test.h"', "\n  tools/support/a.h:1 includes tools/test/test.h\n"),
            ("model/hardware/pipes/a.h", '"model/hardware/chip.h"', "a cycle of folders:\n  model/hardware/chip.h:1"))


if __name__ == "__main__":
    unittest.main()
