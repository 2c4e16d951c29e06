"""davsim run --gdb, driven by gdb's batch mode."""

import functools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[3]


@functools.cache
def gdb_can_call():
    words = ["gdb", "-nx", "-batch", "-ex", "catch syscall exit_group", "-ex", "run", "-ex", "print (int) abs(-7)"]
    return "= 7" in subprocess.run([*words, "sh"], input="", text=True, capture_output=True).stdout


@pytest.fixture
def calls():
    if not gdb_can_call():
        pytest.skip("this gdb cannot call functions on this processor; see docs/gdb.md")


def debug(bench, commands, *words, status=0):
    """`@name` stands for that line of kernels.asc."""
    commands = [re.sub(r" @([a-z-]+)", lambda name: " " + bench.line(name[1]), each) for each in commands]
    options = ["-nx", "-batch", *(word for each in commands for word in ("-ex", each))]
    return bench.run(*(f"--gdb-arg={each}" for each in options), *words, status=status)


def listings(text):
    """The numbers of each array that was printed."""
    blocks = re.findall(r"(?:^ +\[[\d, ]+\] .*\n)+", text, re.MULTILINE)
    return [[float(word) for word in re.sub(r"\[.*\]", "", block).split()] for block in blocks]


def hits(bench, names, *words):
    commands = [each for name in names for each in (f"break @{name}", "ignore $bpnum 1000")]
    text = debug(bench, [*commands, "run", "info breakpoints"], *words)
    found = re.findall(r"^\d+ +breakpoint(.*?)(?=^\d+ |^davsim)", text, re.MULTILINE | re.DOTALL)
    for name, entry in zip(names, found):
        assert set(re.findall(r"kernels.asc:\d+", entry)) == {bench.line(name)}
    return [int(re.search(r"already hit (\d+)", entry)[1]) for entry in found]


def test_breakpoints_fire_on_their_lines_once_for_each_pass(bench, program):
    names = ["start", "copy-in", "add", "helper", "call", "mask", "double", "store"]
    assert hits(bench, names, bench.case("tensors")) == [2, 4, 4, 4, 4, 8, 8, 8]
    assert hits(bench, names, program) == [4, 8, 8, 8, 8, 16, 16, 16]  # optimised
    assert hits(bench, ["multiply"], bench.case("product")) == [1]
    assert hits(bench, ["thread"], bench.case("threads")) == [128]


def test_tensors_and_registers(bench, calls):
    text = debug(bench, [
        "break @helper if $block() == 1 && tile == 0", "run", "davsim where", "print in", "davsim print in",
        "davsim print -now in@4", "davsim print source@8", "print x[300]", "delete 2",
        "break @store if $block() == 1 && part == 1", "continue", "davsim print doubled",
        "davsim print -type float32 live", "davsim print data + 64@4", "delete 3", "continue"], bench.case("tensors"))
    x = bench.x
    assert re.search(r"kernel tensors on core0.veccore1, block 1, cycle \d+\n"
                     rf"  MTE2 has 1 unfinished, from \w+ at .*{bench.line('copy-in')}\n", text)
    assert "= LocalTensor float32[128] in UB at 0x0\n" in text
    assert "$2 = 300\n" in text
    tensor, early, source, doubled, live, pointer = listings(text)
    assert tensor == list(x[256:384])
    assert np.isnan(early).all() and "work that has been issued will change it" in text
    assert source == list(x[256:264])
    assert doubled == list((x[320:356] + 1) * 2) + [0] * 28
    assert live == [1] * 36 + [0] * 28
    assert pointer == list(x[320:324] + 1)


def test_tiles_and_threads(bench, calls):
    text = debug(bench, ["break @tile-done", "run", "davsim print sum", "continue"], bench.case("tiles"))
    assert "UB at 0x400: float32[3, 16]" in text
    assert listings(text) == [list(bench.x[:48] * 2)]

    text = debug(bench, ["tbreak @fixpipe", "run", "davsim print sums@4", "davsim print 0", "continue"],
                 bench.case("product"))
    square = bench.x.reshape(32, 32)
    assert listings(text) == [list((square @ square)[0, :4])]
    assert "does not say which of the cube's memories" in text

    text = debug(bench, ["tbreak @thread if $thread() == 37", "run", "davsim where", "print value",
                         "davsim print x + index@2", "continue"], bench.case("threads"))
    assert "block 0, thread 37, cycle" in text and "$1 = 37\n" in text
    assert listings(text) == [[37, 38]]


def test_looking_past_a_deadlock_says_so(bench, calls):
    text = debug(bench, ["break @hang", "run", "davsim print in@2", "continue"], bench.case("stuck"), status=3)
    assert "the launch fails before the work issued so far has finished" in text
    assert text.count("deadlock") == bench.run(bench.case("stuck"), status=3).count("deadlock")


def test_debugging_changes_no_byte_and_no_cycle(bench, calls):
    def outcome():
        return json.loads((bench.folder / "out/report.json").read_text())["launches"], (
            bench.folder / "y.npy").read_bytes()

    for entry, name, subject in (("tensors", "store", "doubled"), ("threads", "thread", "y")):
        words = ["--report", "out", "--no-profile", bench.case(entry)]
        bench.run(*words)
        plain = outcome()
        text = debug(bench, ["run", f"tbreak @{name}", "run", f"davsim print {subject}", "continue"], *words)
        assert listings(text) and outcome() == plain


def test_only_a_real_crash_stops_the_program(bench, program):
    text = debug(bench, ["run"], program, "peek", status=3)
    assert "saw 0\n" in text and "SIGSEGV)," not in text
    text = debug(bench, ["run"], program, "crash", status=255)
    assert re.search(rf"\(signal SIGSEGV\), .*main .*{bench.line('crash')}", text, re.DOTALL)
    assert "did not run to its end under gdb" in text


def test_an_operator_can_be_debugged_and_watched(bench):
    source = ROOT / "examples/operators/mx_quant/op_kernel/mx_quant.cpp"
    line = 1 + next(at for at, text in enumerate(source.read_text().splitlines()) if "QuantScaleAlg::OCP" in text)
    text = debug(bench, [f"tbreak {source.name}:{line}", "run", "continue"], "--variant", "1", "--watch",
                 f"{source.name}:{line},elements=1", ROOT / "examples/operators/mx_quant.toml")
    assert re.search(rf"breakpoint 2.*{source.name}:{line}\n", text, re.DOTALL)
    assert "GM at byte 0 of its allocation" in text and "davsim: passed" in text


def test_refusals(bench):
    assert "choose it with --variant" in bench.run("--gdb", ROOT / "examples/tuning/tuning.toml", status=2)
    without_gdb = {**os.environ, "PATH": str(Path(shutil.which("davsim")).parent)}
    assert "--gdb needs gdb" in bench.run("--gdb", "case.toml", status=2, env=without_gdb)
