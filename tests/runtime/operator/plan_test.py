"""libexec/davsim-plan, on the operators of planned_operators.cpp."""

import json
import os
import struct
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("DAVSIM_BUILD", "build")).resolve()
LIBRARY = BUILD / "tests/runtime/operator/libplanned_operators.so"
E4M3 = 36


@pytest.fixture
def ask(tmp_path):
    def ask(request, library=LIBRARY, **variables):
        (tmp_path / "request").write_text(json.dumps(request))
        done = subprocess.run([BUILD / "libexec/davsim-plan", library, "request", "answer"], cwd=tmp_path,
                              env=variables, capture_output=True, text=True, check=False)
        return {**json.loads((tmp_path / "answer").read_text()), "status": done.returncode, "log": done.stderr}

    return ask


def tensor(dtype, *shape, **more):
    return {"type": dtype, "shape": shape, **more}


def call(operator, inputs, outputs, attributes):
    return {"ask": "plan", "operator": operator, "inputs": inputs, "outputs": outputs, "attributes": attributes}


def quant(x=None, bias=(), y=({},), mask=(), **attributes):
    return call("MXQuantV2", [[x or tensor("float16", 8, 64)], bias], [y, mask, [{}]], attributes)


def echo(tensors, copies, values=(7, 9), **attributes):
    sizes = tensor("int64", 2, values=struct.pack(f"{len(values)}q", *values).hex())
    return call("Echo", [[], tensors, [sizes]], [copies], attributes)


def non_zero(x, places):
    return call("NonZero", [[x]], [[places]], {})


def numbers_in(plan):
    return [number for (number,) in struct.iter_unpack("q", bytes.fromhex(plan["tiling"]))]


def test_the_definition_is_that_of_this_chip(ask):
    quantizer, echoer, *_, older = ask({"ask": "describe"})["operators"]
    assert (quantizer["file"], quantizer["function"]) == ("quant_apt", "mx_quant_v2")
    assert [port["types"] for port in quantizer["inputs"]] == [["float16", "float16", "float32"]] * 2
    assert [port["presence"] for port in quantizer["outputs"]] == ["required", "optional", "required"]
    assert quantizer["outputs"][2]["initial"] == [1.5] * 3
    assert quantizer["attributes"][0] == {"name": "scale", "type": "float", "required": False, "default": 0.1}
    assert [port["value_dependent"] for port in echoer["inputs"]] == [False, False, True]
    assert [port["presence"] for port in echoer["inputs"]] == ["optional", "dynamic", "required"]
    assert (older["chips"], older["for_this_chip"], older["has_tiling"]) == (["ascend910b"], False, False)


def test_free_lists_combine_with_everything(ask):
    echoer = ask({"ask": "describe"})["operators"][1]
    columns = list(zip(*(port[part] for port in echoer["inputs"] for part in ("types", "formats"))))
    assert len(set(columns)) == len(columns) == 16
    assert echoer["outputs"][0]["formats"] == echoer["inputs"][1]["formats"]


def test_tiling_classes_tell_their_layout(ask):
    answer = ask({"ask": "describe"})
    assert answer["tiling_classes"] == {"MXQuantV2": "QuantTiling", "SpanOp": "Span"}
    span, whole = answer["tiling_structs"]
    assert (span["name"], span["bytes"], whole["bytes"]) == ("Span", 8, 232)
    assert [(field["type"], field["offset"], field["count"], field["struct"]) for field in whole["fields"]] == [
        ("float", 0, 0, False), ("Span", 8, 0, True), ("int32_t", 16, 3, False), ("TCubeTiling", 32, 0, True)]


@pytest.mark.parametrize("action", ["", "in place"])
def test_a_plan_has_what_the_tiling_chose_for_the_config(ask, action):
    plan = ask({**quant(scale=2.5, dst_type=E4M3, action=action), "deterministic": True},
               DAVSIM_SET="chip.clusters=3\nchip.clock=1000")
    assert plan["outputs"] == [[{"type": "float8_e4m3fn", "shape": [8, 64], "format": "ND"}], [],
                               [{"type": "float16", "shape": [8], "format": "ND", "initial": "003e"}]]
    assert (plan["combination"], plan["blocks"], plan["workspace"], plan["schedule_mode"]) == (1, 6, 4096, 1)
    assert bytes.fromhex(plan["tiling"]) == struct.pack("<f4xBxH4x3i4xi196x", 2.5, 0, 8, 3, 1000, 1, 7)
    assert plan["log"] == ""


@pytest.mark.parametrize(("mode", "place"), [(0, 0), (2, 2), (11, 4), (40, 5), (30, 6)])
def test_a_key_holds_an_integer_as_its_place(ask, mode, place):
    assert ask(quant(bias=[tensor("float16", 64)], mode=mode, dst_type=E4M3))["key"] == 1 | place << 1 | E4M3 << 5


def test_what_an_output_states_is_kept(ask):
    plan = ask(quant(y=[tensor("float8_e4m3fn", 512)], mask=[{}]))
    assert [(y["type"], y["shape"]) for [y] in plan["outputs"][:2]] == [("float8_e4m3fn", [512]), ("bool", [8, 64])]
    assert bytes.fromhex(plan["tiling"])[8] == 1


def test_the_tiling_sees_lists_values_and_attributes(ask):
    plan = ask(echo([tensor("bfloat16", 5, 2), tensor("bfloat16", 6)], [{}, {}], axes=[-1, 8]))
    assert numbers_in(plan) == [5, 6, 2, 7, 9, -1, 8, 3, 1, 42, 90000000]
    assert [(copy["shape"], copy["format"]) for copy in plan["outputs"][0]] == [([5, 2], "ND"), ([6], "ND")]


@pytest.mark.parametrize(("origin", "rows"), [({}, 48), ({"origin_shape": [40, 16]}, 40)])
def test_fractals_have_an_origin_shape(ask, origin, rows):
    fractals = tensor("float32", 2, 3, 16, 8, format="FRACTAL_NZ", **origin)
    assert numbers_in(ask(echo([fractals], [], axes=[])))[0] == rows


def test_a_plain_format_passes_for_nd(ask):
    assert ask(quant(tensor("float32", 1, 2, 3, 4, format="NCHW")))["combination"] == 2


def test_a_computed_shape_is_the_largest_possible(ask):
    assert ask(non_zero(tensor("float32", 3, 5), {"type": "int64"}))["outputs"][0][0]["shape"] == [15]


def test_an_output_in_place_needs_no_inference(ask):
    plan = ask(call("Update", [[tensor("bfloat16", 3, 5)]], [[{}]], {}))
    assert plan["outputs"] == [[{"type": "bfloat16", "shape": [3, 5], "format": "ND"}]]


def test_empty_outputs_launch_nothing_unless_the_definition_asks(ask):
    assert ask(quant(tensor("float16", 0, 64), action="crash"))["blocks"] == 0
    assert ask(non_zero(tensor("float32", 0), {"type": "int64"}))["blocks"] == 1


@pytest.mark.parametrize(("request_", "words"), [
    (quant(scael=1), "no attribute scael; it has scale, dst_type, mode and action"),
    (quant(mode=1.5), "mode of MXQuantV2 must be an integer, and is 1.5"),
    (quant(mode=2**63), "must be an integer"),
    (quant(tensor("int32", 8)), "does not take x as int32; it takes float16 or float32"),
    (quant(tensor("float32", 8), y=[{"type": "float8_e4m3fn"}]), "together with x as float32; it then takes int8"),
    (quant(dst_type=3), "does not take y as int32"),
    (quant(tensor("float16", 8, format="NZ")), "format NZ, which does not exist"),
    (quant(tensor("float16", *[1] * 26)), "26 axes"),
    (quant(tensor("float16")), "shape inference of MXQuantV2 refuses"),
    (quant(y=[]), "y of MXQuantV2 cannot be left out"),
    (quant(y=[{}, {}]), "not a list of 2"),
    (quant(mode=3), "template arguments that make no key"),
    (quant(action="forget"), "asks for no blocks"),
    (quant(action="throw"), "tiling threw an exception: no such row"),
    (echo([], []), "needs the attribute axes"),
    (echo([], [], values=[7], axes=[]), "values of sizes, which take 16 bytes"),
    (echo([tensor("float32", 1), tensor("bfloat16", 1)], [], axes=[]), "as bfloat16 together with list as float32"),
    (non_zero(tensor("float32", 3), {}), "needs one: int32 or int64"),
    (non_zero(tensor("float32", 1, 1, 1, 3, format="NCHW"), {}), "does not take x as NCHW"),
    (call("Older", [], [], {}), "defined for ascend910b, and not for this chip"),
    (call("Absent", [], [], {}), 'no operator "Absent"'),
])
def test_a_refusal_names_its_cause(ask, request_, words):
    answer = ask(request_)
    assert answer["status"] == 2
    assert words in answer["error"]


def test_the_log_explains_a_tiling_that_refuses(ask):
    assert ask(quant(action="refuse")) == {
        "status": 2, "error": "the tiling of MXQuantV2 refuses this call", "log": "[ERROR] 3 is too few\n"}
    assert ask(quant(), ASCEND_GLOBAL_LOG_LEVEL="1")["log"] == "[INFO] chatter\n"


def test_a_parse_that_fails_leaves_the_decision_to_the_tiling(ask):
    plan = ask(quant(action="fail to parse"))
    assert plan["tiling"] == ask(quant())["tiling"]
    assert plan["log"].startswith("[WARNING] the tiling parse of MXQuantV2 failed")


def test_a_crash_leaves_word_of_what_ran(ask):
    answer = ask(quant(action="crash"))
    assert answer["status"] < 0
    assert answer["running"] == "tiling"


def test_a_library_that_does_not_load_is_named(ask):
    assert "absent.so" in ask({"ask": "describe"}, library="./absent.so")["error"]
