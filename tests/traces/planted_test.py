"""The trace of each planted bug's first wrong element names the faulty line, and shows what is wrong there."""

import re
from pathlib import Path

import davsim
import numpy as np
import pytest

SOURCE = Path(__file__).with_name("planted.asc")
TEXT = SOURCE.read_text()
NUMBERS = {name: number for number, name in enumerate(re.findall(r"^    (k\w+),$", TEXT, re.MULTILINE))}


def counting(*shape):
    return np.arange(1, np.prod(shape) + 1, dtype=np.float32).reshape(shape)


def row(name, index, first, last):
    return f"{name}[{index}, {first}] to {name}[{index}, {last}], {last - first + 1} elements"


A = (counting(16, 64) % 7 - 3).astype(np.float16)
B = (counting(16, 64) ** 2 % 11 - 5).astype(np.float16)
PRODUCT = A.astype(np.float32) @ B.astype(np.float32).T
ROWS = counting(3, 128)
LARGE = np.full(64, 100, np.float32)
INDICES = np.arange(64, dtype=np.int32)[::-1].copy()

# For each kernel its right result, and its other arguments.
KERNELS = {
    "twice": (2 * counting(100), [counting(100), davsim.out(np.empty(100, np.float32))]),
    "total": (counting(50).sum(keepdims=True), [counting(64)]),
    "columns": (counting(4, 24)[:, :16], [counting(4, 24)]),
    "squares": (counting(150) ** 2, [counting(150)]),
    "quantize": (np.rint(ROWS * (np.float32(100) / ROWS.max(1, keepdims=True))).astype(np.int32), [ROWS]),
    "sigmoid": (np.ones(64, np.float32), [LARGE]),
    "product": ((PRODUCT / 4).astype(np.float16), [A, B]),
    "mixed": (np.maximum(PRODUCT, 0), [A, B, davsim.workspace(1024)]),
    "gather": (counting(64)[INDICES] + 1, [counting(64), INDICES]),
}

# The kernel, what the faulty line's steps say, and the inputs that the trace ends at.
BUGS = {
    "kShortMask": ("twice", "lane 32 is off, from the count 32", []),
    "kWideMask": ("total", "from the count 56", ["x[0] to x[55], 56 elements"]),
    "kStride": ("columns", "UB 0x40 = 19, from x[0, 18]", ["x[0, 18] = 19"]),
    "kShortStore": ("squares", "writes y[128] to y[143]", []),
    "kShortLoad": ("squares", "UB 0x40 = 81, from x[80]", ["x[80] = 81"]),
    "kRounding": ("quantize", "lane 0 = 0, from 0.78125; rounded down", [row("x", 0, 0, 127)]),
    "kScale": ("quantize", "64 in all", [row("x", 0, 0, 63)]),
    "kOverflow": ("sigmoid", "the first infinity arises here", ["x[0] = 100"]),
    "kCubeOperand": ("product", "from L1 0x1000", [row("a", 0, 0, 63), row("b", 0, 0, 31)]),
    "kRestartedSum": ("product", "from A [", [row("a", 0, 32, 63), row("b", 0, 32, 63)]),
    "kFixpipeScale": ("product", "scale 0.5", [row("a", 0, 0, 63), row("b", 0, 0, 63)]),
    "kOtherShare": ("mixed", "from work[1]", [row("a", 0, 0, 63), row("b", 1, 0, 63)]),
    "kNoWait": ("mixed", "nothing had written work[", []),
    "kThreadIndex": ("gather", "thread 0 reads x[31] = 32", ["indices[0] = 63", "x[31] = 32"]),
}


def lines_with(mark):
    return [number for number, line in enumerate(TEXT.splitlines(), 1) if re.search(rf"; +//.* {mark}\b", line)]


def run(kernels, name, bug):
    """The checks are off, since they would see some of these bugs first."""
    expected, others = KERNELS[name]
    y = np.empty_like(expected, order="C")
    return kernels[name][1](davsim.out(y), *others, NUMBERS[bug], checks="off"), np.argwhere(y != expected)


def trace_of(kernels, bug):
    launch, wrong = run(kernels, BUGS[bug][0], bug)
    return launch.trace("y", *wrong[0])


def said_at(trace, mark):
    steps = [step for step in trace.steps if step.file == str(SOURCE) and step.line in lines_with(mark)]
    return "\n".join(text for step in steps for text in (*step.details, step.alert or ""))


@pytest.mark.parametrize("name", KERNELS)
def test_the_kernel_is_right_without_a_bug(kernels, name):
    assert run(kernels, name, "kNone")[1].size == 0


@pytest.mark.parametrize("bug", BUGS)
def test_the_trace_names_the_faulty_line(kernels, bug):
    _, words, inputs = BUGS[bug]
    trace = trace_of(kernels, bug)
    assert words in said_at(trace, bug), trace
    assert list(trace.inputs) == inputs, trace


def test_work_on_other_lanes_is_left_out(kernels):
    trace = run(kernels, "twice", "kNone")[0].trace("y", 70)
    assert lines_with("bystander") and not said_at(trace, "bystander"), trace
    assert (trace.element, trace.value, trace.inputs) == ("y[70]", "142", ("x[70] = 71",))
    assert all(step.count == 1 and step.alert is None for step in trace.steps), trace
    assert "lane 6 = 142, from 71 and the scalar 2" in str(trace)


def test_the_first_nan_is_called_out(kernels):
    trace = trace_of(kernels, "kOverflow")
    assert "lane 0 = nan, from inf and inf\nthe first NaN arises here" in said_at(trace, "first NaN")
    assert sum(step.alert is not None for step in trace.steps) == 2


def test_a_nan_among_the_inputs_is_not_blamed_on_an_instruction(kernels):
    x = counting(64)
    x[9] = np.nan
    trace = kernels.total[1](np.zeros(1, np.float32), x, 0).trace("y", 0)
    assert trace.notes == ("An input is not finite: x[9] = nan.",)
    assert "arises" not in str(trace)


def test_a_maximum_that_starts_from_infinity_is_no_alarm(kernels):
    trace = run(kernels, "quantize", "kNone")[0].trace("y", 2, 100)
    assert [step.alert for step in trace.steps if step.alert] == []
    assert trace.inputs == ("x[2, 0] to x[2, 127], 128 elements",)


def test_a_write_that_comes_too_late_is_named(kernels):
    assert "only after that was read" in said_at(trace_of(kernels, "kNoWait"), "the cube's store")


def test_a_trace_crosses_cores_and_the_cube(kernels):
    trace = run(kernels, "mixed", "kNone")[0].trace("y", 9, 2)
    assert list(dict.fromkeys(step.core for step in trace.steps)) == ["core0.veccore1", "core0.cubecore0"]
    assert list(dict.fromkeys(step.pipe for step in trace.steps)) == ["MTE3", "V", "MTE2", "FIX", "M", "MTE1"]
    assert trace.inputs == ("a[9, 0] to a[9, 63], 64 elements", "b[2, 0] to b[2, 63], 64 elements")


def test_a_long_sum_is_folded(kernels):
    y = np.zeros(1, np.float32)
    trace = kernels.long_sum[8](y, counting(8, 512)).trace("y", 0)
    assert float(trace.value) == y[0] == counting(8, 512).sum()
    assert [step.count for step in trace.steps] == [8, 8, 4096, 8], trace
    assert trace.inputs == ("x[0, 0] to x[7, 511], 4096 elements", "y[0] = 0")


@pytest.mark.parametrize(
    ("name", "index", "words"),
    [("w", 0, "no tensor 'w'; it has y, x"), ("y", 64, "no element"), ("y", (4, 0), r"shape \[4, 16\]")],
)
def test_an_element_that_does_not_exist_is_refused(kernels, name, index, words):
    with pytest.raises(davsim.ArgumentError, match=words):
        run(kernels, "columns", "kNone")[0].trace(name, index)
