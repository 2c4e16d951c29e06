"""Each mistake of SIMT threads gets a finding with its cause, thread and lines, and its correction gets none."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

DAVSIM, TWINS = os.environ["DAVSIM"], os.environ["TWINS"]
SOURCE = Path(__file__).with_name("twins.asc")

# The kind, the severity, and a pattern for the message.
MISTAKES = {
    "no_barrier": ("race", "error", r"thread \d+ .*writes 4 bytes of UB .* thread \d+ .*put asc_syncthreads"),
    "tile_reused": ("race", "error", "put asc_syncthreads"),
    "within_a_warp": ("race", "error", "thread 1 .*writes 4 bytes of UB from 0x4, thread 0 .*reads"),
    "fence_for_barrier": ("race", "error", "put asc_syncthreads"),
    "plain_count": ("race", "error", "update them atomically"),
    "sum_read_early": ("race", "error", "atomically updates 4 bytes of UB from 0x0, thread 0 .*reads"),
    "narrow_store": ("race", "error", r"thread 0 .*writes .* thread 6\d .*writes them too"),
    "skipped_barrier": ("deadlock", "warning", "24 of the block's 64 threads end without coming to, first thread 40"),
    "two_barriers": ("deadlock", "error", "thread 0 .*at one barrier and thread 32 .*at another"),
    "blocks_overlap": ("race", "error", "of block .*4 bytes of GM from offset 252 .*two launches"),
    "blocks_repeat": ("race", "warning", "offset 252 .*the same values"),
    "cleared_by_one_block": ("race", "error", "thread 0 of block 0 writes .* of block 1 atomically updates"),
    "late_fence": ("race", "error", r"only if asc_threadfence\(\) comes before"),
    "narrow_fence": ("race", "error", r"only if asc_threadfence\(\) comes before"),
    "gathered_in_place": ("race", "error", "of block 0 writes 4 bytes of GM from offset 131072 .* of block 1 reads"),
    "past_allocation": ("out-of-bounds", "error", "thread 63 .*reads 4 bytes of GM from offset 1048576"),
    "past_last_element": ("out-of-bounds", "error", "thread 61 .*writes 4 bytes of GM from offset 244"),
    "in_data_cache": ("out-of-bounds", "error", "thread 0 .*UB from 0x3a980.*data cache"),
    "misaligned": ("misaligned", "error", "thread 5 "),
    "bins_not_cleared": ("uninitialized", "error", "thread 0 .*give it a starting value"),
    "unwritten_gm": ("uninitialized", "error", "thread 1 .*computed from GM that .* at offset 9324"),
    "threads_too_early": ("race", "error", r"MTE2 writes .* thread \d+ .*wait_flag\(PIPE_MTE2, PIPE_V"),
    "store_too_early": ("race", "error", r"thread \d+ .*writes .*wait_flag\(PIPE_V, PIPE_MTE3"),
    "scalar_too_early": ("race", "error", r"thread 0 .*wait_flag\(PIPE_V, PIPE_S"),
    "gm_loaded_too_early": ("race", "error", r"of GM .*wait_flag\(PIPE_V, PIPE_MTE2"),
    "gm_refilled": ("race", "error", r"MTE2 reads .*wait_flag\(PIPE_MTE2, PIPE_V"),
    "cores_not_ordered": ("race", "error", "of block 0 writes .* of block 1 reads"),
    "unwritten_reaches_gm": ("uninitialized", "error", "MTE3 stores to GM 256 bytes .*computed from UB"),
    "past_buffer": ("out-of-bounds", "error", "thread 63 .*4 bytes past the end of its buffer"),
    "buffer_freed": ("queue-misuse", "error", r"thread \d+ .*after FreeTensor"),
    "host_too_early": ("host-access", "error", "may still be queued or running"),
    "output_with_gap": ("uninitialized", "warning", "nothing has written 256 of them"),
}

# With an argument, it leaves before its barrier, and overruns its dynamic UB.
WHOLE_KERNEL = """
#include <acl/acl.h>
#include <simt_api/asc_simt.h>

__global__ void kernel(unsigned threads) {
    extern __ubuf__ int shared[];
    shared[threadIdx.y * 8 + threadIdx.x] = 1;
    if (threadIdx.y * 8 + threadIdx.x < threads) asc_syncthreads();
}

int main(int argc, char**) {
    aclrtSetDevice(0);
    const unsigned threads = argc > 1 ? 56 : 64;
    kernel<<<1, dim3(8, 8), threads * sizeof(int), nullptr>>>(threads);
    aclrtSynchronizeDevice();
}
"""


def report_of(*command, options=("--no-profile",)):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([DAVSIM, "run", "--report", folder, *options, *command], capture_output=True, check=False)
        return json.loads(Path(folder, "report.json").read_text())


def marked_lines(name):
    lines = SOURCE.read_text().splitlines()
    return {number for number, text in enumerate(lines, 1) if f"@{name}" in text.split()}


def named_lines(finding):
    frames = [frame for site in finding["sites"] for frame in site["frames"]]
    return {frame["line"] for frame in frames if frame["file"] == str(SOURCE)}


class FindingsTest(unittest.TestCase):
    def test_a_mistake_is_found(self):
        for name, (kind, severity, pattern) in MISTAKES.items():
            with self.subTest(name):
                findings, lines = report_of(TWINS, name, "faulty")["findings"], marked_lines(name)
                self.assertTrue(lines)
                messages = [
                    each["message"]
                    for each in findings
                    if (each["kind"], each["severity"]) == (kind, severity) and lines <= named_lines(each)
                ]
                self.assertRegex("\n".join(messages), pattern, [each["message"] for each in findings])

    def test_a_correct_kernel_gets_no_finding(self):
        names = subprocess.run([TWINS], capture_output=True, text=True, check=True).stdout.split()
        self.assertGreater(set(names), set(MISTAKES))
        for name in names:
            with self.subTest(name):
                report = report_of(TWINS, name, "corrected")
                self.assertEqual([launch["completed"] for launch in report["launches"]], [True])
                self.assertEqual([each["message"] for each in report["findings"]], [])

    def test_checks_change_no_cycle(self):
        off = report_of(TWINS, "late_fence", "faulty", options=("--no-profile", "--checks", "off"))
        self.assertEqual(off["findings"], [])
        self.assertEqual(off["launches"], report_of(TWINS, "late_fence", "faulty")["launches"])

    def test_a_whole_kernel_keeps_to_its_barriers_and_its_ub(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "whole.asc").write_text(WHOLE_KERNEL)
        subprocess.run([DAVSIM, "cc", "--enable-simt", "whole.asc", "-o", "whole"], cwd=folder, check=True)
        self.assertEqual(report_of(folder / "whole")["findings"], [])
        findings = report_of(folder / "whole", "faulty")["findings"]
        self.assertEqual(
            {(each["kind"], each["severity"]) for each in findings}, {("out-of-bounds", "error"), ("deadlock", "error")}
        )
        for each in findings:
            self.assertIn("thread (0, 7, 0)", each["message"])


class ProfileTest(unittest.TestCase):
    def launch_of(self, name):
        return report_of(TWINS, name, "corrected", options=())["launches"][0]

    def test_lines_show_their_cycles_divergence_and_coalescing(self):
        launch = self.launch_of("wasteful")
        (function,) = launch["simt_functions"]
        self.assertEqual((function["calls"], function["threads"]), (1, 64))
        self.assertEqual(sum(line["cycles"] for line in function["lines"]), function["cycles"])
        self.assertIn({"name": "V", "max_busy_cycles": function["cycles"]}, launch["pipes"])

        lines = {line["line"]: line for line in function["lines"]}
        names = ("strided", "divergent", "coalesced")
        strided, divergent, coalesced = (lines[min(marked_lines(name))] for name in names)
        self.assertEqual([strided["gm"][key] for key in ("accesses", "uncoalesced", "cache_lines")], [2, 2, 64])
        self.assertEqual([coalesced["gm"][key] for key in ("accesses", "uncoalesced")], [2, 0])
        self.assertGreater(strided["cycles"], coalesced["cycles"])
        self.assertEqual((coalesced["divergent_instructions"], coalesced["active_share"]), (0, 1))
        self.assertGreater(divergent["divergent_instructions"], 0)
        self.assertLess(divergent["active_share"], 1)
        self.assertEqual(launch["profile"]["roofline"]["gm_bytes"], (64 + 16 + 64) * 4)

    def test_every_cycle_is_accounted_for(self):
        for name in ("store_too_early", "scalar_too_early", "cores_not_ordered"):
            with self.subTest(name):
                launch = self.launch_of(name)
                path = launch["profile"]["critical_path"]
                self.assertEqual(sum(part["cycles"] for part in path), launch["cycles"])
                on_v = sum(part["cycles"] for part in path if (part["pipe"], part["cause"]) == ("V", "work"))
                self.assertEqual(on_v, sum(function["cycles"] for function in launch["simt_functions"]))
                for pipe in (pipe for core in launch["cores"] for pipe in core["pipes"]):
                    self.assertEqual(pipe["busy_cycles"] + sum(pipe["stalls"].values()), launch["cycles"])

    def test_advice_keeps_the_flags_that_threads_need(self):
        advice = self.launch_of("one_needless_flag")["profile"]["advice"]
        (needless,) = (each for each in advice if each["kind"] == "needless-sync")
        self.assertLessEqual(marked_lines("needless"), {frame["line"] for frame in needless["frames"]})


if __name__ == "__main__":
    unittest.main()
