"""Cases of operators, as a user runs them."""

import json
import sys

import numpy as np
import pytest

ARGUMENTS = {
    "x": "list = [{ input = [1, 2, 3] }, { fill = 100, shape = 3 }]",
    "count": "input = [2]",
    "calls": "input = [7]",
    "extra": "absent = true",
    "y": "expect = [111, 112, 0]",
    "new_calls": "expect = [8]",
}
TOP = "operator = 'ops/math/mix'\nsources = ['base']\n"
ND, NCHW = 2, 0


def write_case(project, top=TOP, **changes):
    arguments = [keys for keys in {**ARGUMENTS, **changes}.values() if keys is not None]
    project.write("c.toml", top + "".join(f"\n[[arg]]\n{keys}" for keys in arguments))


def run(project, top="", status=0, **changes):
    write_case(project, TOP + top, **changes)
    done = project.davsim("run", "--report", "out", "--no-profile", "c.toml")
    assert done.returncode == status, done.stderr
    return done.stderr


def test_a_case_runs_with_a_siblings_tiling_and_a_further_trees_code(project):
    summary = run(project)
    assert "operator Mix: key 1, 1 block," in summary
    assert "terms=2  count=2  line.scale=1  line.offsets=[10, 0]  share=0.1  cubes=32" in summary
    assert "printed" in summary
    assert "tried another" not in summary
    report = project.report()
    assert report["operator"]["tiling"]["line.offsets"] == [10, 0]
    assert [argument["name"] for argument in report["case"]["arguments"]] == ["calls", "y"]
    assert not report["findings"]


def test_outputs_are_compared_and_saved_with_what_was_inferred(project):
    run(project, status=1, y="expect = [111, 112, 113]")
    run(project, status=1, new_calls="expect = [7]")
    run(project, y="save = 'y.npy'", new_calls="")
    saved = np.load(project.folder / "y.npy")
    assert (saved.dtype, saved.tolist()) == (np.int32, [111, 112, 0])


def test_the_tiling_sees_the_cases_chip_and_attributes(project):
    run(project, "set.chip.clusters = 4\nattr = { scale = 2, input = '' }", y="expect = [212, 214, 0]")
    assert project.report()["operator"]["tiling"]["cubes"] == 4


def test_a_case_overrides_fields_key_and_blocks(project):
    summary = run(project, "key = 2\nblocks = 3\ntiling.line.offsets = [0, 5]", y="expect = [-106, -107, 0]")
    assert "overridden: key, blocks, tiling.line.offsets" in summary
    assert project.report()["launches"][0]["blocks"] == 3


def test_a_sweep_tunes_fields_without_compiling(project):
    run(project)
    before = project.built()
    write_case(project, TOP + "[matrix]\ntiling.line.scale = [1, 2]\nattr.scale = [3]\nkey = [1]")
    done = project.davsim("sweep", "c.toml")
    assert "1 of 2 variants are correct; the fastest is 1: line.scale=1 scale=3 key=1" in done.stdout
    assert project.built() == before


def test_optional_inputs_choose_types_and_formats(project):
    np.save(project.folder / "flags", np.array([True, False]))
    run(project, extra="input = 'flags.npy'", y=f"expect = [{112 + ND}, {113 + ND}, 0]")
    np.save(project.folder / "nibbles", np.array([[[[-1, 2]]]], np.int8))
    keys = "input = 'nibbles.npy'\ndtype = 'int4'\nformat = 'NCHW'"
    run(project, extra=keys, y=f"expect = [{111 + 0x2F + NCHW}, {112 + 0x2F + NCHW}, 0]")


def test_int4_is_made_compared_and_saved_as_signed_numbers(project):
    def run_with(extra, status):
        return run(project, status=status, count="input = [0]", y="", extra=f"dtype = 'int4'\n{extra}")

    assert "got -8, expected 7" in run_with("input = [-8, 1]\nexpect = [7, 1]", 1)
    assert "from -8 to 7" in run_with("input = [8, 1]", 2)
    np.save(project.folder / "wide", np.array([8, 1], np.int8))
    assert "expected a 4-bit int4" in run_with("input = 'wide.npy'", 2)
    run_with("random = { seed = 1, low = -2, high = 1 }\nshape = 64\nsave = 'nibbles.npy'", 0)
    assert set(np.load(project.folder / "nibbles.npy").view(np.uint8)) == {0xE, 0xF, 0, 1}


@pytest.fixture
def matrix(project):
    """Also saved as two padded fractals."""
    values = np.int32([[1, -2, 3, -4, -5, -6, -7, -8, 9], [-1, 2, -3, -4, -5, -6, -7, 8, -9]])
    np.save(project.folder / "fractals", np.pad(values, [(0, 14), (0, 7)]).reshape(1, 16, 2, 8).transpose(2, 0, 1, 3))
    return values.tolist()


def test_a_case_has_fractals_a_dynamic_output_and_a_mask(project, matrix):
    def run_with(x, mask="[[5, 1], [130, 0]]"):
        rows = f"list = [{{ expect = {matrix[0]} }}, {{ save = 'row.npy' }}]"
        project.write("c.toml", f"operator = 'ops/math/spread'\narg = [{{ {x} }}, {{ {rows} }}, {{ expect = {mask} }}]")
        return project.davsim("run", "c.toml")

    x = "input = 'fractals.npy', origin_shape = [2, 9]"
    done = run_with(x)
    assert done.returncode == 0, done.stderr
    assert np.load(project.folder / "row.npy").tolist() == matrix[1]
    assert run_with(x, mask="[[5, 1], [130, 1]]").returncode == 1
    assert "][plan] 17 rows are too many" in run_with("fill = 0, shape = [2, 2, 16, 8], origin_shape = [17, 9]").stderr


def test_python_has_fractals_a_dynamic_output_and_a_mask(project, matrix):
    program = """
import davsim, numpy as np
x = davsim.tensor(np.load("fractals.npy"), format="FRACTAL_NZ", origin_shape=(2, 9))
rows, mask = davsim.operator("ops/math/spread")(x, rows=[davsim.tensor()] * 2)
print([row.tolist() for row in rows], mask.tolist())
"""
    done = project.command(sys.executable, "-c", program)
    assert done.stdout == f"{matrix} [[5, 1], [130, 0]]\n", done.stderr


def test_empty_tensors_launch_nothing(project):
    empty = "fill = 0\nshape = [0]"
    assert "launches no block" in run(project, x=empty, calls=empty, y="save = 'y.npy'", new_calls="")
    assert np.load(project.folder / "y.npy").shape == (0,)
    assert project.report()["launches"] == []


@pytest.mark.parametrize(("top", "changes", "words"), [
    ("attr.scael = 1", {}, "c.toml:3: Mix has no attribute 'scael'; did you mean 'scale'?"),
    ("attr.scale = 'two'", {}, "the attribute scale of Mix must be"),
    ("tiling.cuont = 1", {}, "c.toml:3: the tiling data of key 1 has no field 'cuont'; did you mean 'count'?"),
    ("tiling.cubes = -1", {}, "'cubes' must be a whole number from 0"),
    ("key = 3", {}, "takes the tiling key 3; its keys are 1, 2"),
    ("entry = 'Other'", {}, "defines no operator 'Other'; it has: Mix"),
    ("kernel = 'k.so'", {}, "'kernel' or 'operator', and not both"),
    ("", {"calls": "input = [7]\ndtype = 'float32'"}, "float32"),
    ("", {"count": "input = [-1]"}, "the tiling of Mix refuses this call; its log:\ncount is negative"),
    ("", {"count": "input = [-2]"}, "the operator's tiling crashed with signal 11"),
    ("", {"count": "input = [-3]"}, "needs 'util::nowhere(int)'"),
    ("", {"count": "absent = true"}, "'count' is required"),
    ("", {"count": "list = []"}, "'count' is one tensor"),
    ("", {"count": "name = 'x'\ninput = [2]"}, "is 'count', not 'x'"),
    ("", {"extra": ""}, "needs 'input', 'fill' or 'random', or else absent = true"),
    ("", {"extra": "input = [1]"}, "'extra' takes several types"),
    ("", {"extra": None}, "5 [[arg]], and Mix takes 6: the inputs x, count, calls, extra, and then the outputs y,"),
    ("", {"y": "expect = [111, 112]"}, "'expect' has 2 numbers, and the shape [3] needs 3"),
    ("", {"new_calls": "fill = 0"}, "'calls' is written in place"),
])
def test_bad_input_names_its_cause(project, top, changes, words):
    assert words in run(project, top, 2, **changes)


def test_a_missing_tree_is_named_with_how_to_supply_it(project):
    done = project.davsim("info", "ops/math/mix")
    assert done.returncode == 2
    assert "'util/steps.h' is not among the bundled headers" in done.stderr
    assert "DAVSIM_OPERATOR_SOURCES" in done.stderr
    misspelt = project.davsim("info", "ops/math/mix", sources="bsae")
    assert "'bsae' of DAVSIM_OPERATOR_SOURCES is no folder" in misspelt.stderr
    assert "has no op_host" in project.davsim("info", "base").stderr


def test_info_lists_ports_types_and_attributes(project):
    words = " ".join(project.davsim("info", "ops/math/mix", sources="base").stdout.split())
    for expected in "x dynamic", "extra optional", "calls required, in place", "scale int default 1", "int4 NCHW":
        assert expected in words
    assert json.loads(project.davsim("info", "--json", "--sources", "base", "ops/math/mix").stdout)["name"] == "Mix"


def test_an_edit_in_a_further_tree_builds_only_that_source_again(project):
    run(project)
    before, source = project.built(), project.folder / "base/src/named_otherwise.cpp"
    text = source.read_text()
    source.write_text(text.replace("10", "20"))
    try:
        run(project, y="expect = [121, 122, 0]")
    finally:
        source.write_text(text)
    assert sorted(name.split(".")[-1] for name in project.built() - before) == ["o", "so"]


def test_a_variable_gives_flags_to_host_code(project):
    done = project.davsim("info", "ops/math/mix", sources="base", flags=" -DONE  --no-such-flag")
    assert done.returncode == 2
    assert "'--no-such-flag'" in done.stderr


def test_beside_a_kernel_an_operators_keys_are_only_variables(project):
    project.write("k.asc", "__global__ __vector__ void k(__gm__ int* y, int value) { y[0] = value; }")
    project.write("k.toml", "kernel = 'k.asc'\nmatrix.key = [5]\narg = [{ expect = [5] }, { value = '${key}' }]")
    assert project.davsim("run", "k.toml").returncode == 0
    project.write("k.toml", "kernel = 'k.asc'\nkey = 5")
    assert "'key' needs an 'operator'" in project.davsim("run", "k.toml").stderr
