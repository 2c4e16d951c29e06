"""Reads a ttk_kernel*.csv file."""

from __future__ import annotations

import ast
import codecs
import csv
import io
import itertools
import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Union

from . import BadRow

_REQUIRED = ("op_name", "input_shapes", "input_dtypes", "output_shapes", "output_dtypes")
_TYPES = {
    "fp16": "float16", "fp32": "float32", "float": "float32", "fp64": "float64", "double": "float64",
    "bf16": "bfloat16", "c32": "complex32", "c64": "complex64", "c128": "complex128",
}  # fmt: skip
# Columns as earlier versions of the test kit named them.
_FORMER = {
    "stc_inputs": "input_shapes", "stc_input_dtypes": "input_dtypes", "stc_input_formats": "input_formats",
    "stc_ori_inputs": "input_ori_shapes", "stc_input_ori_formats": "input_ori_formats",
    "stc_outputs": "output_shapes", "stc_ori_outputs": "output_ori_shapes",
    "stc_input_as_list_distribution": "input_as_list_distribution",
    "manual_input_data_binaries": "manual_input_binaries", "manual_output_data_binaries": "manual_golden_binaries",
}  # fmt: skip
_ATTRIBUTES = ("other_compilation_params", "other_runtime_params", "attributes")
_OTHER_NAMES = {"axis": "axes", "axes": "axis"}
_THIS_CHIP = ("ascend950", "ascend910_95")
_TRUTHS = {"": True, "1": True, "true": True, "0": False, "false": False}


@dataclass(frozen=True)
class Slot:
    """What a row says of one tensor."""

    shape: tuple[int, ...]
    type: str
    format: str
    origin_shape: tuple[int, ...]
    origin_format: str
    range: tuple[Any, ...] = ()  # of an input: the least and the greatest value, and others that must occur
    tolerance: tuple[Any, ...] = ()  # of an output: rtol, and the share of elements that may miss
    atol: float | None = None


# What an input or output of the definition is given: nothing, a tensor, or a list of them.
Port = Union[None, Slot, list[Slot]]


def flat(ports: Any) -> list[Any]:
    return [each for port in ports for each in (flat(port) if isinstance(port, (list, tuple)) else [port])]


class Row:
    def __init__(self, cells: Mapping[str, str], line: int, surplus: bool) -> None:
        self.cells, self.line, self._surplus = cells, line, surplus
        self.name = cells.get("testcase_name") or f"line {line}"
        self.operator = cells.get("op_name", "")

    def value(self, column: str, default: Any = None) -> Any:
        """A cell is a literal, in which inf and nan are numbers. It is never run as code."""
        text = self.cells.get(column, "")
        if not text:
            return default
        if text.isidentifier() and column.endswith(("_dtypes", "_formats")) and text != "None":
            return text
        try:
            value = ast.literal_eval(_Numbers().visit(ast.parse(text, mode="eval")))
        except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            raise BadRow(f"'{column}' is not a Python literal: {text[:200]}") from None
        return default if value is None else value

    def excuse(self) -> str | None:
        """Why the row is not meant to run."""
        if self._surplus:
            raise BadRow("the row has more cells than the header; a cell with commas needs double quotes")
        enabled = _TRUTHS.get(self.cells.get("is_enabled", "").lower())
        if enabled is None:
            raise BadRow(f"'is_enabled' must be True or False, not {self.cells['is_enabled']}")
        chips = [str(chip).lower() for chip in _sequence(self.value("soc_series", ()))]
        wanted = [chip for chip in chips if not chip.startswith("-")]
        is_excluded = any(chip.startswith("-") and chip[1:] in _THIS_CHIP for chip in chips)
        if is_excluded or (wanted and not any(chip.startswith(_THIS_CHIP) for chip in wanted)):
            return f"the row is for other chips: {self.cells['soc_series']}"
        return None if enabled else "the row is not enabled"

    def attributes(self, defined: Collection[str] = ()) -> dict[str, Any]:
        """One that the row spells in another way than the definition is there under both names."""
        found: dict[str, Any] = {}
        for column in _ATTRIBUTES:
            given = self.value(column, {})
            if not isinstance(given, dict):
                raise BadRow(f"'{column}' must be a dict, not {given!r}")
            found.update({name: value for name, value in given.items() if str(name).isidentifier()})
        for name in [name for name in found if name not in defined]:
            stem = str(name).removesuffix("_in__")
            for other in filter(defined.__contains__, (stem, _OTHER_NAMES.get(stem, stem))):
                found.setdefault(other, found[name])
        return found

    def indexes(self, column: str) -> tuple[int | None, ...]:
        given = _sequence(self.value(column, ()))
        if not all(index is None or isinstance(index, int) for index in given):
            raise BadRow(f"'{column}' must hold whole numbers, not {given!r}")
        return given

    def ports(self, side: str) -> list[Port]:
        """`side` is "input" or "output"."""
        shapes = self._shapes(f"{side}_shapes")
        if not isinstance(shapes, (tuple, list)):
            raise BadRow(f"'{side}_shapes' must be a tuple of shapes, not {shapes!r}")

        def port_of(port: int, shape: Any) -> Port:
            if _is_nested(shape):
                return [self._slot(side, each, port, index) for index, each in enumerate(shape)]
            return None if shape is None else self._slot(side, shape, port, 0)

        ports = [port_of(port, shape) for port, shape in enumerate(shapes)]
        # A flat row may say how many of its tensors go into each list, with 0 for a tensor by itself.
        for at, count in enumerate(self.indexes(f"{side}_as_list_distribution")):
            if count:
                ports[at : at + count] = [flat(ports[at : at + count])]
        return ports

    def most_elements(self) -> int:
        slots = flat([*self.ports("input"), *self.ports("output")])
        return max((math.prod(slot.shape) for slot in slots if slot), default=0)

    def _shapes(self, column: str) -> Any:
        if column.startswith("output") and self.cells.get(column, "").strip("'\"") == "ELEWISE":
            member = "origin_shape" if "_ori_" in column else "shape"
            shape = _broadcast([getattr(slot, member) for slot in flat(self.ports("input")) if slot])
            return [shape] * len(_sequence(self.value("output_dtypes")))
        shapes = self.value(column)
        # Without its commas, ((2, 3)) is one shape and ((2), (3)) is two, and only the types tell which was meant.
        is_flat = isinstance(shapes, (tuple, list)) and shapes and all(isinstance(each, int) for each in shapes)
        types = _sequence(self.value(f"{column.partition('_')[0]}_dtypes"))
        return [shapes] if is_flat and len(types) == 1 else shapes

    def _slot(self, side: str, shape: Any, port: int, index: int) -> Slot:
        counts = [len(each) if _is_nested(each) else 1 for each in self._shapes(f"{side}_shapes")]

        def of_port(given: tuple[Any, ...]) -> Any:
            """A cell may have an item for each tensor of a list, with no brackets around them."""
            if len(given) == sum(counts) > len(counts):
                return given[sum(counts[:port]) + index]
            return _item(given, port)

        def word(column: str) -> Any:
            return _item(_sequence(of_port(_sequence(self.value(column, ())))), index)

        def numbers(column: str) -> tuple[Any, ...] | None:
            given = _sequence(self._shapes(column) if column.endswith("_shapes") else self.value(column))
            if all(each is None for each in given):
                return None
            found = of_port(given) if _is_nested(given) else given
            found = _item(found, index) if _is_nested(found) else found
            return None if found is None else _sequence(found)

        type_ = word(f"{side}_dtypes")
        if not isinstance(type_, str):
            raise BadRow(f"'{side}_dtypes' has no type for {side} {port + 1}")
        stored, origin = word(f"{side}_formats"), word(f"{side}_ori_formats")
        origin_shape = numbers(f"{side}_ori_shapes")
        if origin_shape is not None and -1 in origin_shape:  # left open
            origin_shape = None
        limits = numbers("input_data_ranges" if side == "input" else "precision_tolerances") or ()
        if re.fullmatch(r"\d+,\d\S*", self.cells.get("absolute_precision", "")):
            raise BadRow(f"'absolute_precision' is {self.cells['absolute_precision']}, and needs a decimal point")
        atol = word("absolute_precision")
        if not all(each is None or isinstance(each, (int, float)) for each in (*limits, atol)):
            raise BadRow(f"the range or the tolerance of {side} {port + 1} has something that is no number")
        return Slot(
            _shape(shape, f"{side}_shapes"),
            _TYPES.get(type_, type_),
            str(stored or origin or "ND"),
            _shape(shape if origin_shape is None else origin_shape, f"{side}_ori_shapes"),
            str(origin or stored or "ND"),
            range=limits if side == "input" else (),
            tolerance=limits if side == "output" else (),
            atol=atol,
        )


class _Numbers(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(float(node.id)) if node.id in ("inf", "nan") else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """float('inf'), as Python itself would have it."""
        is_float = isinstance(node.func, ast.Name) and node.func.id == "float" and len(node.args) == 1
        return ast.Constant(float(ast.literal_eval(node.args[0]))) if is_float else node


def _sequence(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, (tuple, list)) else (value,)


def _is_nested(value: Any) -> bool:
    return isinstance(value, (tuple, list)) and any(isinstance(item, (tuple, list)) for item in value)


def _item(items: Any, index: int) -> Any:
    """A single one stands for all."""
    return items[0] if len(items) == 1 else items[index] if index < len(items) else None


def _broadcast(shapes: list[tuple[int, ...]]) -> tuple[int, ...]:
    axes = itertools.zip_longest(*map(reversed, shapes), fillvalue=1)
    return tuple(max(extents) if all(extents) else 0 for extents in axes)[::-1]


def _shape(value: Any, column: str) -> tuple[int, ...]:
    extents = _sequence(value)
    if not all(isinstance(extent, int) and extent >= 0 for extent in extents):
        raise BadRow(f"'{column}' has {value!r}, which is no shape")
    return extents


def rows_in(file: Path) -> list[Row]:
    data = file.read_bytes()
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # Only names and remarks can be outside ASCII, so a spreadsheet's own encoding does no harm.
    text = data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    # No column's name has a separator in it, so the header shows which one the file uses.
    found = re.search(r"""([,;\t])[ "]*op_name|op_name[ "]*([,;\t])""", text, re.IGNORECASE)
    lines = _lines(text, found[1] or found[2] if found else ",")
    # A title may come first.
    start = next((at for at, (_, cells) in enumerate(lines) if "op_name" in map(str.lower, cells)), len(lines))
    header = [_FORMER.get(name, name) for _, cells in lines[start : start + 1] for name in map(str.lower, cells)]
    if missing := [column for column in _REQUIRED if column not in header]:
        raise BadRow(f"a line at the top must name the columns, and these are missing: {', '.join(missing)}")
    if twice := [column for column in header if column and header.count(column) > 1]:
        raise BadRow(f"there are two columns '{twice[0]}'")
    if len(lines) == start + 1:
        raise BadRow("it has no rows")
    return [
        Row(dict(zip(header, cells)), line, surplus=any(cells[len(header) :]) and header[-1] != "remark")
        for line, cells in lines[start + 1 :]
    ]


def _lines(text: str, separator: str) -> list[tuple[int, list[str]]]:
    """Those that are not blank, with their numbers."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    limit = csv.field_size_limit(max(len(text), 1))
    try:
        return [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader if "".join(cells).strip()]
    except csv.Error as error:
        raise BadRow(f"line {reader.line_num}: {error}") from None
    finally:
        csv.field_size_limit(limit)
