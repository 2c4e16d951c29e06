"""An operator's own rows: reading them, making their inputs, comparing, and the plugin that runs them."""

import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from davsim._ttk import BadRow, Unjudged
from davsim._ttk.golden import Spec, call_golden, spec_of
from davsim._ttk.inputs import random_array
from davsim._ttk.judge import _goldens
from davsim._ttk.standards import problem_with
from davsim._ttk.table import Row, Slot, rows_in

TABLE = """testcase_name,op_name,input_shapes,input_dtypes,output_shapes,output_dtypes,input_data_ranges,remark
first,add,"((2, 3), None, ((1,), (3,)))","('fp16',)",ELEWISE,float32,"(-inf, 1)",café
"""

GOLDEN = """
import numpy as np
__golden__ = {"kernel": {"accumulate": "golden"}}
__input__ = {"kernel": {"accumulate": "inputs"}}

def inputs(x, count, calls, bias, *, testcase_name):
    if testcase_name == "passed_with_scalars":
        return x, count[0], np.array(calls[0]), bias
    return x, np.where(testcase_name == "failure_overrun", 4096, count), calls, bias

def golden(x, count, calls, bias, *, scale=1.0, error=0, needs="numpy", **kwargs):
    __import__(needs)
    y = np.float32(scale) * sum(x) + (0 if bias is None else bias)
    assert count.ndim == (kwargs["testcase_name"] != "passed_with_scalars")
    y[count.item():] = 0 if scale >= 0 else 1
    y[0] += 1 / 0 if error is None else error
    return None if kwargs["testcase_name"] == "failure_nothing" else (y, calls + 1)
"""

HEADER = "testcase_name,op_name,input_shapes,input_dtypes,output_shapes,output_dtypes,attributes,"
HEADER += "precision_tolerances,absolute_precision,is_enabled"


def line(name, attributes="", size=8, bias="None", tolerance="(1e-6, 0)", atol=0, enabled=1, operator="accumulate"):
    return (
        f'{name},{operator},"((({size},), ({size},)), (1,), (1,), {bias})","(\'float32\', \'int64\', \'int32\', '
        f'\'float32\')","(({size},), (1,))","(\'float32\', \'int32\')","{{\'count\': 6, {attributes}}}",'
        f'"{tolerance}",{atol},{enabled}'
    )


def test_the_plugin_gives_each_row_its_verdict(operator_folder):
    rows = {
        line("passed_plain"): "",
        line("passed_with_options", "'scale': 2", bias="(8,)"): "",
        line("passed_with_ones_where_unwritten", "'scale': -1"): "",
        line("passed_with_the_goldens_shape").replace('"((8,), (1,))"', '"((4,), (1,))"'): "",
        line("passed_with_scalars"): "",
        line("passed_within_atol", "'error': 0.01", atol=0.02): "",
        line("passed_within_share", "'error': 9", tolerance="(1e-6, 0.125)"): "",
        line("failure_beyond_atol", "'error': 0.01", atol=0.005): "y: 1 of 8 elements",
        line("failure_beyond_share", "'error': 9", tolerance="(1e-6, 0.12)"): "y: 1 of 8 elements",
        line("failure_overrun"): "out-of-bounds",
        line("failure_tiling", "'count': -1"): "tiling",
        line("failure_golden", "'error': None"): "the golden raised ZeroDivisionError",
        line("failure_nothing"): "none of the outputs",
        line("failure_code", "'scale': exit(0)"): "'attributes' is not a Python literal",
        line("skipped_module", "'needs': 'not_installed'"): "needs the Python module 'not_installed'",
        line("skipped_no_golden", operator="other"): "registers a golden for 'other'",
        line("skipped_disabled", enabled="FALSE"): "not enabled",
        line("skipped_large", size=101): "more than 100 elements",
        line("passed_last"): "",
    }
    (operator_folder / "tests/assets").mkdir(parents=True)
    (operator_folder / "tests/assets/golden.py").write_text(GOLDEN)
    (operator_folder / "tests/ttk_kernel_st.csv").write_text("\n".join([HEADER, *rows, line("one_too_many")]))
    options = ["--junitxml=junit.xml", "--davsim-rows=17", "--davsim-max-elements=100"]
    done = subprocess.run([sys.executable, "-m", "pytest", *options], cwd=operator_folder, timeout=300, check=False)
    assert done.returncode == 1
    tests = list(ElementTree.parse(operator_folder / "junit.xml").iter("testcase"))
    assert [test.get("name") for test in tests] == [row.partition(",")[0] for row in rows]
    for test, cause in zip(tests, rows.values()):
        found = next((each for each in test if each.tag in ("failure", "error", "skipped")), None)
        verdict, text = ("passed", "") if found is None else (found.tag, found.text)
        assert verdict == test.get("name").partition("_")[0] and cause in text, (test.get("name"), text)


def test_rows_run_in_a_package_that_cannot_be_imported(tmp_path):
    for folder in ("op_host", "tests"):
        (tmp_path / "quant/accumulate" / folder).mkdir(parents=True)
    (tmp_path / "quant/__init__.py").write_text("from .accumulate import built_later")
    (tmp_path / "quant/accumulate/tests/ttk_kernel_st.csv").write_text(f"{HEADER}\n{line('no_golden')}")
    command = [sys.executable, "-m", "pytest", "-q", "quant/accumulate/tests"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0 and "1 skipped" in done.stdout, done.stdout


@pytest.mark.parametrize(
    "saved",
    [
        TABLE.encode(),
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        TABLE.encode("cp1252"),
        f"Cases for add,,\n\n{TABLE},,,\n".encode(),
        TABLE.replace("input_shapes", " Input_Shapes ").encode(),
        TABLE.replace("input_shapes", "stc_inputs").encode(),
        TABLE.replace(", ", "@").replace(",)", "@)").replace(",", ";").replace("@", ",").encode(),
        TABLE.replace("café", "a remark, with a comma").encode(),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "rows.csv").write_bytes(saved)
    (row,) = rows_in(tmp_path / "rows.csv")
    first, absent, several = row.ports("input")
    assert (row.name, row.excuse(), absent) == ("first", None, None)
    assert first == Slot((2, 3), "float16", "ND", (2, 3), "ND", range=(-np.inf, 1))
    assert [slot.shape for slot in several] == [(1,), (3,)]
    assert row.ports("output") == [Slot((2, 3), "float32", "ND", (2, 3), "ND")]


@pytest.mark.parametrize("ranges", ["((0, 1), ((2, 3), (4, 5)), (6, 7))", "((0, 1), (2, 3), (4, 5), (6, 7))"])
@pytest.mark.parametrize("types", ["('bool', ('int8', 'int16'), 'int32')", "('bool', 'int8', 'int16', 'int32')"])
def test_the_items_of_a_list_need_no_brackets(tmp_path, ranges, types):
    header = TABLE.partition("\n")[0]
    (tmp_path / "rows.csv").write_text(f'{header}\na,add,"((1,), ((2,), (3,)), (4,))","{types}",,,"{ranges}"')
    first, (second, third), last = rows_in(tmp_path / "rows.csv")[0].ports("input")
    found = [(slot.type, slot.range) for slot in (first, second, third, last)]
    assert found == [("bool", (0, 1)), ("int8", (2, 3)), ("int16", (4, 5)), ("int32", (6, 7))]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "missing: op_name"),
        (TABLE.partition("\n")[0], "no rows"),
        (TABLE.replace("remark", "op_name"), "two columns 'op_name'"),
        (TABLE.replace("(2, 3)", "(2, -3)"), "no shape"),
        (TABLE.replace("(-inf, 1)", "('a', 1)"), "no number"),
        (TABLE.replace("remark", "absolute_precision").replace("café", '"1,5"'), "1,5, and needs a decimal point"),
    ],
)
def test_a_bad_table_names_its_cause(tmp_path, text, cause):
    (tmp_path / "rows.csv").write_bytes(text.encode())
    with pytest.raises(BadRow, match=cause):
        rows_in(tmp_path / "rows.csv")[0].ports("input")


@pytest.mark.parametrize(("types", "shapes"), [("('int8',)", [(2, 3)]), ("('int8', 'int8')", [(2,), (3,)])])
def test_the_types_tell_how_many_shapes_a_flat_cell_has(types, shapes):
    row = Row({"output_shapes": "(2, 3)", "output_dtypes": types}, 2, surplus=False)
    assert [slot.shape for slot in row.ports("output")] == shapes


@pytest.mark.parametrize(
    ("cell", "defined", "value"),
    [
        ("{'axes': 1}", ["axis"], 1),
        ("{'axis_in__': 1}", ["axes"], 1),
        ("{'nan_in__': 1}", ["nan"], 1),
        ("{'axes': 1, 'axis': 2}", ["axis"], 2),
        ("{'axes': 1}", ["axis", "axes"], None),
    ],
)
def test_a_row_may_spell_a_name_as_the_kit_allows(cell, defined, value):
    assert Row({"attributes": cell}, 2, surplus=False).attributes(defined).get(defined[0]) == value


@pytest.mark.parametrize(
    "source",
    [
        "class NegTestSpec:\n    golden = 'numpy.negative'",
        "class Any:\n    def golden(x, **kwargs): return -x\n__spec__ = {'neg': 'Any'}",
        "class Golden:\n    def __call__(self, x): return -x\nclass Any: golden = Golden\n__spec__ = {'neg': Any}",
        "from helper import minus\n__golden__ = {'kernel': {'neg': 'minus'}}",
    ],
)
def test_each_form_of_golden_is_found(tmp_path, source):
    (tmp_path / "tests/assets").mkdir(parents=True)
    (tmp_path / "tests/assets/golden.py").write_text(source)
    (tmp_path / "tests/assets/helper.py").write_text("def minus(x): return -x")
    (tmp_path / "tests/assets/unrelated.py").write_text("raise SystemExit")
    assert call_golden(spec_of(tmp_path, "neg").golden, {"x": np.float32(3)}, {"testcase_name": "a"}) == -3


def test_a_golden_for_cross_checks_gets_wider_floats():
    def golden(x, output_dtypes):
        return x.dtype.name, *output_dtypes

    keywords = {"input_dtypes": ("float16",), "output_dtypes": ("float16",)}
    for standard, seen in ("cross_check", "float32"), ("stat_rel_err", "float16"):
        spec = Spec(golden, None, None, None, {"float16": {"standard": standard}})
        output = Slot((1,), "float16", "ND", (1,), "ND")
        assert _goldens(spec, {"x": np.float16([1])}, keywords, [output]) == [seen, seen]


def test_inputs_have_their_listed_values_and_zeros_for_padding():
    random = np.random.default_rng(0)
    x = random_array(Slot((64,), "float16", "ND", (64,), "ND", range=(1, 2, np.inf)), random)
    assert {1, 2, np.inf} < set(x.tolist()) and x.min() == 1 and x[np.isfinite(x)].max() == 2
    blocks = random_array(Slot((2, 1, 16, 16), "int8", "FRACTAL_NZ", (3, 17), "ND", range=(1, 9)), random)
    assert np.count_nonzero(blocks) == 3 * 17 and blocks[0, 0, :3].all() and blocks[1, 0, :3, 0].all()


def test_a_types_whole_range_has_every_magnitude_and_few_subnormals():
    slot = Slot((100_000,), "float32", "ND", (100_000,), "ND", range=(-np.inf, np.inf))
    sizes = np.abs(random_array(slot, np.random.default_rng(0)))
    assert set(np.floor(np.log10(sizes)).tolist()) >= set(range(-37, 38))
    assert np.count_nonzero(sizes < np.finfo(np.float32).tiny) < 30


@pytest.mark.parametrize(
    ("type_", "declared", "allowed", "too_much"),
    [
        ("float32", {}, 0.009, 0.011),
        ("float32", {"standard": "stat_rel_err"}, 0.001, 0.002),
        ("float32", {"standard": "IsClose", "rtol": 0.1}, 0.09, 0.11),
        ("float32", {"standard": "cosine"}, 1, 2),
        ("float32", {"standard": "binary_equal"}, 0, 1e-6),
        ("float64", {}, 0.00009, 0.00011),
        ("int8", {}, 0, 1),
        ("int8", {"standard": "quant"}, 1, 2),
    ],
)
def test_each_standard_has_its_limit(type_, declared, allowed, too_much):
    def problem(error):
        actual = np.ones(128, type_)
        actual[5] = 1 + error
        return problem_with(actual, np.ones(128, type_), Slot((128,), type_, "ND", (128,), "ND"), declared)

    assert problem(allowed) is None and problem(too_much)
    assert "float" not in type_ or problem(np.nan)


def test_an_unknown_standard_passes_nothing():
    with pytest.raises(Unjudged, match="'lenient'"):
        problem_with(np.ones(1), np.ones(1), Slot((1,), "float64", "ND", (1,), "ND"), {"standard": "lenient"})
