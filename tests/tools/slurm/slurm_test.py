"""scripts/slurm-test, with a stand-in for sbatch that runs an array's tasks in turn."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[3] / "scripts/slurm-test"

# It leaves out the task $LOST, and ends with $STATUS whatever the tasks did.
SBATCH = """\
#!/bin/bash
while [[ $1 != /dev/stdin ]]; do
    [[ $1 != --array=* ]] || count=${1#*-array=1-}
    shift
done
shift
cat >task.sh
for task in $(seq "$count"); do
    [[ $task == "$LOST" ]] || SLURM_ARRAY_TASK_ID=$task sh task.sh "$@" >/dev/null
done
exit "$STATUS"
"""


class SlurmTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (cls.folder / "sbatch").write_text(SBATCH)
        (cls.folder / "sbatch").chmod(0o755)
        (cls.folder / "put.asc").write_text("__global__ __vector__ void put(__gm__ int* y) { *y = 1; }")
        for name, expected in {"good one": 1, "good two": 1, "wrong": 2}.items():
            (cls.folder / f"{name}.toml").write_text(f'kernel = "put.asc"\n[[arg]]\nexpect = [{expected}]\n')

    def run_array(self, results, cases=("good one.toml", "good two.toml"), lost="", status="0"):
        path = f"{self.folder}:{Path(os.environ['DAVSIM']).parent}:{os.environ['PATH']}"
        settings = {"PATH": path, "DAVSIM_CACHE": str(self.folder / "cache"), "LOST": lost, "STATUS": status}
        return subprocess.run([SCRIPT, "2", results, "--time=1", "--", *cases], cwd=self.folder,
                              env=os.environ | settings, capture_output=True, text=True)

    def test_a_suite_passes_and_its_results_are_not_used_again(self):
        result = self.run_array("all good")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("2 passed, 0 failed", result.stdout)
        self.assertIn('<testsuites tests="2" failures="0"', (self.folder / "all good/all.xml").read_text())
        self.assertEqual(self.run_array("all good", lost="2").returncode, 2)

    def test_a_wrong_result_fails(self):
        result = self.run_array("wrong", cases=["good one.toml", "wrong.toml"])
        self.assertEqual(result.returncode, 1)
        self.assertIn("1 passed, 1 failed", result.stdout)

    def test_a_shard_that_never_starts_fails(self):
        result = self.run_array("lost", lost="2")
        self.assertEqual(result.returncode, 2)
        self.assertIn("lost/2.xml: no such file", result.stderr)
        self.assertFalse((self.folder / "lost/all.xml").exists())

    def test_a_task_that_fails_after_its_tests_fails(self):
        self.assertEqual(self.run_array("late", status="137").returncode, 1)


if __name__ == "__main__":
    unittest.main()
