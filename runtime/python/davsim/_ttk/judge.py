"""Runs one row through its operator and through its golden."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import functools
import math
import random
import sys
import warnings
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from .._arrays import elements_of
from .._errors import Error
from .._memory import Output
from .._operators import Call, Operator, operator
from .._tensors import tensor
from .._types import Array
from . import BadRow, Mismatch, Unjudged
from .golden import Spec, call, call_golden, spec_of
from .inputs import dtype_of, given_array, held_shape, ones, random_array
from .standards import problem_with, standard_of
from .table import Port, Row, Slot, flat

_SLOT_COLUMNS = {
    "dtypes": "type", "formats": "format", "ori_shapes": "origin_shape", "ori_formats": "origin_format",
}  # fmt: skip
_WIDER = {"float16": "float32", "bfloat16": "float32", "float32": "float64", "complex64": "complex128"}


def judge(folder: Path, row: Row) -> None:
    """Returns only if the outputs are the golden's. Raises Mismatch, BadRow, Unjudged or what a launch raises."""
    if row.value("manual_input_binaries") or row.value("manual_golden_binaries"):
        raise Unjudged("the row names files of data, which davsim does not read")
    spec = spec_of(folder, row.operator)
    built = _built(folder, row.operator)
    if isinstance(built, Error):
        raise built.with_traceback(None)
    inputs, outputs = (_ports(row, side, built) for side in ("input", "output"))
    given = row.attributes([*built.inputs, *built.attributes])
    attributes = {name: value for name, value in given.items() if name not in built.inputs}
    keywords = {**attributes, **_facts(row)}

    with _seeded(row.name) as generator, np.errstate(all="ignore"):
        arrays = _inputs(given, dict(zip(built.inputs, inputs)), spec, keywords, generator)
        goldens = _goldens(spec, dict(zip(built.inputs, copy.deepcopy(arrays))), keywords, outputs)
    context = SimpleNamespace(
        api_name=row.operator, testcase_name=row.name, attributes=attributes, csv_fields=row.cells,
        input_tensors=copy.deepcopy(arrays) if spec.compare else None, input_scalars=(),
    )  # fmt: skip
    if not (spec.pre_compare or spec.compare):
        outputs = _fitted(row, dict(zip(built.outputs, outputs)), goldens)
    results = _outputs(row, built, outputs, arrays)
    built._run(
        Call(
            [_each(_tensor, port, array) for port, array in zip(inputs, arrays)],
            [_each(_output, port, array) for port, array in zip(outputs, results)],
            {name: _as_defined(attributes.get(name), type_) for name, type_ in built.attributes.items()},
        )
    )
    with np.errstate(all="ignore"):
        _compare(row, spec, dict(zip(built.outputs, outputs)), results, goldens, context)


@functools.cache
def _built(folder: Path, name: str) -> Operator | Error:
    """A failure is kept too, since it may have taken a minute."""
    try:
        return operator(folder, name=name)
    except Error as error:
        return error


def _ports(row: Row, side: str, built: Operator) -> list[Port]:
    ports, names = row.ports(side), built.inputs if side == "input" else built.outputs
    if any(ports[len(names) :]):
        raise BadRow(f"the row has {len(ports)} {side}s, and {built.name} has {len(names)}")
    return [*ports, *[None] * len(names)][: len(names)]


def _each(function: Callable[..., Any], port: Port, *more: Any) -> Any:
    if isinstance(port, list):
        return list(map(function, port, *more))
    return None if port is None else function(port, *more)


def _facts(row: Row) -> dict[str, object]:
    """What the test kit tells goldens besides the attributes."""

    def column(side: str, member: str) -> tuple[Any, ...]:
        values = (_each(lambda slot: getattr(slot, member), port) for port in row.ports(side))
        return tuple(tuple(value) if isinstance(value, list) else value for value in values)

    return {
        **{f"input_{name}": column("input", member) for name, member in _SLOT_COLUMNS.items()},
        **{f"output_{name}": column("output", member) for name, member in _SLOT_COLUMNS.items()},
        "input_ranges": tuple(limits or (None, None) for limits in column("input", "range")),
        "testcase_name": row.name,
        "full_soc_version": "Ascend950PR",
        "short_soc_version": "Ascend950",
    }


@contextlib.contextmanager
def _seeded(name: str) -> Iterator[np.random.Generator]:
    """A row has the same data in every run, even if the operator's Python draws some."""
    seed = zlib.crc32(name.encode())
    with contextlib.ExitStack() as stack:
        stack.callback(np.random.set_state, np.random.get_state())
        stack.callback(random.setstate, random.getstate())
        np.random.seed(seed)
        random.seed(seed)
        if torch := sys.modules.get("torch"):
            stack.callback(torch.set_rng_state, torch.get_rng_state())
            torch.manual_seed(seed)
        yield np.random.default_rng(seed)


def _inputs(
    given: Mapping[str, Any],
    ports: Mapping[str, Port],
    spec: Spec,
    keywords: Mapping[str, object],
    generator: np.random.Generator,
) -> list[Any]:
    arrays = []
    for name, port in ports.items():
        if given.get(name) is None:
            arrays.append(_each(functools.partial(random_array, random=generator), port))
            continue
        values = given[name]
        if isinstance(port, list) and not (isinstance(values, (list, tuple)) and len(values) == len(port)):
            values = [values] * len(port)
        arrays.append(_each(functools.partial(given_array, name=name), port, values))
    if spec.customize_inputs is None:
        return arrays
    changed = call("the input function", spec.customize_inputs, arrays, keywords)
    made = _nested(flat(arrays if changed is None else [changed]), list(ports.values()))
    return [_each(_as_input, port, array) for port, array in zip(ports.values(), made)]


def _goldens(spec: Spec, arrays: dict[str, Any], keywords: dict[str, Any], outputs: Sequence[Port]) -> list[Any]:
    """A golden that is written for cross checks expects floats that are wider than the operator's."""
    if any(standard_of(spec.tolerance_of(slot.type)) == "cross_check" for slot in flat(outputs) if slot):
        arrays = {name: _widened(value) for name, value in arrays.items()}
        keywords = {**keywords, **{name: _widened(keywords[name]) for name in ("input_dtypes", "output_dtypes")}}
    return flat([call_golden(spec.golden, arrays, keywords)])


def _widened(value: Any) -> Any:
    """Of arrays, or of the names of types."""
    if isinstance(value, (list, tuple)):
        return type(value)(map(_widened, value))
    if isinstance(value, np.ndarray):
        return value.astype(_WIDER.get(value.dtype.name, value.dtype), copy=False)
    return _WIDER.get(value, value)


def _as_input(slot: Slot, made: object) -> Array:
    array = _array(made)
    if array.size != math.prod(held_shape(slot)):
        raise BadRow(f"the input function gave the shape {list(array.shape)}, and the row has {list(slot.shape)}")
    # A scalar stays one, since the golden may need that. The operator still gets the row's shape.
    return array.astype(dtype_of(slot.type), order="C").reshape(held_shape(slot) if array.ndim else ())


def _nested(items: Sequence[Any], ports: Sequence[Port]) -> list[Any]:
    """One for each port. Absent ones may have been left out, and so may the last."""
    holds_places = len(items) > sum(slot is not None for slot in flat(ports)) or any(item is None for item in items)
    rest = iter(items)

    def take(port: Port) -> Any:
        if isinstance(port, list):
            return list(map(take, port))
        return next(rest, None) if port or holds_places else None

    return list(map(take, ports))


def _array(value: Any) -> Array:
    if isinstance(value, (np.ndarray, np.generic, int, float)):
        return np.asarray(value)
    found = elements_of(value, "the golden")
    if found is None:
        raise BadRow(f"the operator's Python gave {value!r:.100}, and not an array")
    return found.array.view(dtype_of(found.type))


def _fitted(row: Row, ports: Mapping[str, Port], goldens: Sequence[Any]) -> list[Port]:
    """As in the kit, the golden's shape wins over a row's of another size."""

    def fit(name: str, slot: Slot, golden: Any) -> Slot:
        is_plain = held_shape(slot) == slot.shape == slot.origin_shape
        shape = slot.shape if golden is None else _array(golden).shape
        if not is_plain or math.prod(shape) in (0, math.prod(slot.shape)):  # an empty one would pass unseen
            return slot
        message = f"davsim: {name} gets the golden's shape {list(shape)}, and not the row's {list(slot.shape)}"
        warnings.warn(message, stacklevel=1)
        return dataclasses.replace(slot, shape=shape, origin_shape=shape)

    unknown = row.indexes("output_shape_unknown_indexes")
    return [
        port if at in unknown else _each(functools.partial(fit, name), port, golden)
        for at, ((name, port), golden) in enumerate(zip(ports.items(), _nested(goldens, list(ports.values()))))
    ]


def _outputs(row: Row, built: Operator, ports: Sequence[Port], inputs: Sequence[Any]) -> list[Any]:
    shared = dict(enumerate(row.indexes("output_inplace_indexes")))
    shared.update({at: built.inputs.index(name) for at, name in enumerate(built.outputs) if name in built.inputs})
    if any(source is not None and source not in range(len(inputs)) for source in shared.values()):
        raise BadRow("'output_inplace_indexes' names an input that the operator lacks")
    return [
        _each(ones, port) if (source := shared.get(at)) is None else inputs[source] for at, port in enumerate(ports)
    ]


def _output(slot: Slot, array: Array) -> Output:
    return Output(_tensor(slot, array), is_poisoned=False)


def _tensor(slot: Slot, array: Array) -> object:
    is_packed = slot.type in ("complex32", "uint1")
    return tensor(
        array, dtype=slot.type if is_packed else None, shape=slot.shape, format=slot.format,
        origin_shape=slot.origin_shape, origin_format=slot.origin_format,
    )  # fmt: skip


def _as_defined(value: Any, type_: str) -> object:
    """Rows are loose about 1 and True, and about a list of one."""
    if type_.startswith("list_") and value is not None:
        items = value if isinstance(value, (list, tuple)) else [value]
        return [_as_defined(item, type_.removeprefix("list_")) for item in items]
    if type_ == "bool" and value in (0, 1):
        return bool(value)
    return int(value) if type_ == "int" and isinstance(value, (bool, float)) and value % 1 == 0 else value


def _compare(
    row: Row, spec: Spec, ports: Mapping[str, Port], results: list[Any], made: Sequence[Any], context: object
) -> None:
    goldens = _nested([None if each is None else _array(each) for each in made], list(ports.values()))
    if spec.pre_compare and (changed := call("pre_compare", spec.pre_compare, [*results, *goldens], {})) is not None:
        if len(changed) != 2 * len(ports):
            raise BadRow(f"pre_compare gave {len(changed)} arrays, and not {2 * len(ports)}")
        results, goldens = changed[: len(ports)], changed[len(ports) :]
    if spec.compare:
        verdicts = flat([call("compare", spec.compare, [*results, *goldens], {"compare_context": context})])
        if not verdicts or not all(isinstance(verdict, dict) and "pass" in verdict for verdict in verdicts):
            raise BadRow(f"compare gave {verdicts!r:.200}, and not a dict with 'pass' for each output")
        if not all(verdict["pass"] for verdict in verdicts):
            raise Mismatch(f"the operator's own compare gave {verdicts}")
        return

    problems, unknown = [], row.indexes("output_shape_unknown_indexes")
    for at, (name, port) in enumerate(ports.items()):
        for index, (slot, actual, golden) in enumerate(zip(flat([port]), flat([results[at]]), flat([goldens[at]]))):
            if slot is None:
                continue
            if golden is None:
                warnings.warn(f"davsim: the golden gives nothing for {name}, so that is not compared", stacklevel=1)
                continue
            filled = actual.reshape(-1)[: golden.size] if at in unknown else actual
            problem = problem_with(filled, golden, slot, spec.tolerance_of(slot.type))
            problems.append(problem and f"{name}{f'[{index}]' if isinstance(port, list) else ''}: {problem}")
    if not problems:
        raise BadRow("the golden gave none of the outputs")
    if any(problems):
        raise Mismatch("\n".join(filter(None, problems)))
