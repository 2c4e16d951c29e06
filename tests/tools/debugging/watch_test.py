"""davsim run --watch. Expected values come from NumPy."""

import json
import re

import numpy as np
import pytest


def saved(bench, entry, *watches):
    """The arrays of each watch, by the ends of their files' names, and all that was printed."""
    words = []
    for index, watch in enumerate(watches):
        name, _, settings = watch.partition(",")
        words += ["--watch", ",".join(filter(None, [bench.line(name), settings, f"save={index}"]))]
    text = bench.run(*words, bench.case(entry))
    return [{file.stem.split("_", 2)[2]: np.load(file) for file in (bench.folder / str(index)).iterdir()}
            for index in range(len(watches))], text


def only(arrays, expected):
    (array,) = arrays.values()
    np.testing.assert_array_equal(array, expected, strict=True)


def test_library_calls_show_their_tensors(bench):
    (copied, added, helped, called, stored), text = saved(
        bench, "tensors", "copy-in,block=1,occurrence=2", "add", "helper,occurrence=2", "call", "copy-out,core=1")
    x = bench.x
    only(copied, x[384:512])
    only(added, x[:128] + 1)  # the next line overwrites it
    only(helped, x[128:256] + 1)
    assert "not shown: 1 tensor that it wrote and read again" in text
    only(called, (x[:100] + 1) * 2)
    only(stored, np.load(bench.folder / "y.npy")[256:384])
    assert "GM at byte 1024 of its allocation: float32[128]" in text


def test_lines_of_a_vector_function_occur_once_in_each_iteration(bench):
    (masks, doubled, stored), text = saved(bench, "tensors", "mask,occurrence=2", "double,occurrence=all",
                                           "store,occurrence=2,core=all")
    x = bench.x
    only(masks, (np.arange(64) < 36).astype(np.uint8))
    assert sorted(doubled) == [f"core0.veccore0_{number}" for number in (1, 2, 3, 4)]
    np.testing.assert_array_equal(doubled["core0.veccore0_3"], (x[128:192] + 1) * 2)
    np.testing.assert_array_equal(doubled["core0.veccore0_4"], np.pad((x[192:228] + 1) * 2, (0, 28)))
    np.testing.assert_array_equal(stored["core0.veccore1_2"], (x[320:356] + 1) * 2)
    assert f"{bench.line('double')} ran 4 times on each of 2 cores" in text


def test_intrinsics(bench):
    (row, untyped, typed, converted, late, rows, scalar), text = saved(
        bench, "bare", "rows-in,occurrence=3", "untyped", "untyped,type=float32", "convert", "after-read", "rows-out",
        "scalar,type=float32")
    x = bench.x
    only(row, x[16:24])
    assert f"{bench.line('rows-in')} ran 8 times on core0.veccore0" in text
    only(untyped, x[:8].view(np.uint8))
    assert "uint8[32]; the type is not known" in text
    only(typed, x[:8])
    halves = np.stack([x[:64], 0 * x[:64]], axis=1).astype(np.float16).ravel()
    only(converted, halves)
    only(late, x[:64] + 0.5)
    only(rows, halves[:64].reshape(4, 16))
    assert "float16[4, 16], rows 64 bytes apart" in text
    only(scalar, np.float32([7]))


def test_a_loop_inside_a_call_is_one_occurrence_and_one_around_it_many(bench):
    (second,), text = saved(bench, "bare", "loops,occurrence=2")
    only(second, bench.x[32:64])
    assert f"{bench.line('loops')} ran 2 times" in text


def test_the_cube(bench):
    (l1, sums, result), _ = saved(bench, "product", "to-l1", "multiply", "fixpipe")
    square = bench.x.reshape(32, 32)
    only(l1, square.reshape(32, 4, 8).transpose(1, 0, 2).ravel())
    only(sums, (square @ square)[:20])
    only(result, (square @ square)[:20].ravel())


def test_threads(bench):
    (line, call), _ = saved(bench, "threads", "thread,type=float32", "threads,type=float32")
    only(line, bench.x[:128] ** 2)
    only(call, bench.x[:128] ** 2)


def test_a_tile_is_printed_row_by_row(bench):
    text = bench.run("--watch", bench.line("tile-add") + ",elements=18", bench.case("tiles"))
    assert ("  UB at 0x400: float32[3, 16], rows 128 bytes apart\n"
            "    [0, 0]  0  2  4  6  8 10 12 14 16 18 20 22 24 26 28 30\n"
            "    [1, 0] 32 34\n"
            "    and 30 more, which elements=all prints\n") in text


def test_a_program_counts_through_its_launches(bench, program):
    line = bench.line("add")
    text = bench.run("--watch", f"{line},occurrence=3,elements=1", "--watch", f"{line},launch=1,elements=1", program)
    seen = re.findall(r"occurrence (\d) on core0.veccore0, in block 0 of launch (\d).*\n.*\n +\[0\] (\d)", text)
    assert seen == [("1", "1", "1"), ("3", "2", "3")]


def test_what_shows_nothing_says_why(bench):
    places = {
        bench.line("queue"): "it wrote no tensor and no register",
        bench.line("multiply"): "never ran, or touches no tensor and no register; line",
        "nels.asc:45": "no instruction that ran came from a file of that name",
        bench.line("add") + ",block=2": "ran, but not in the launch, block or core that was chosen",
        bench.line("add") + ",occurrence=3": "ran 2 times on each of 2 cores, and so has no occurrence 3",
    }
    for place, note in places.items():
        assert note in bench.run("--watch", place, bench.case("tensors"))
    text = bench.run("--watch", bench.line("never"), bench.case("stuck"), status=3)
    assert "the launch failed before all of this line had taken effect" in text


def test_watching_changes_no_byte_and_no_cycle(bench):
    def outcome(*words):
        bench.run(*words, "--report", "out", "--no-profile", bench.case("tensors"))
        return json.loads((bench.folder / "out/report.json").read_text()), (bench.folder / "y.npy").read_bytes()

    assert outcome("--watch", bench.line("store") + ",core=all,occurrence=all") == outcome()


@pytest.mark.parametrize(("value", "complaint"), [
    ("a.asc", "must start with FILE:LINE"),
    ("a.asc:0", "must start with FILE:LINE"),
    (":4", "must start with FILE:LINE"),
    ("a.asc:4,", "'' is no KEY=VALUE"),
    ("a.asc:4,colour=red", "no setting 'colour'"),
    ("a.asc:4,block=1,block=2", "'block' twice"),
    ("a.asc:4,block=-1", "expected a block's index"),
    ("a.asc:4,occurrence=0", "expected a number from 1"),
    ("a.asc:4,occurrence=3-2", "expected a number from 1"),
    ("a.asc:4,core=core0.veccore2", "expected a name such as"),
    ("a.asc:4,core=64", "the chip's last core is core31.veccore1"),
    ("a.asc:4,type=double", "expected one of uint8"),
    ("a.asc:4,save=x.npy", "cannot save in 'x.npy'"),
])
def test_a_bad_value_is_refused_before_the_run(bench, value, complaint):
    assert complaint in bench.run("--watch", value, "touch", "ran", status=2)
    assert not (bench.folder / "ran").exists()
