"""Describes a call's arguments as a case would. The worker checks their ranges and members, and lays them out."""

from __future__ import annotations

import dataclasses
import enum
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._allocations import Allocations
from ._arrays import NARROW_FLOATS, Elements, dtype_of, elements_of
from ._errors import ArgumentError
from ._memory import Buffer, Fields, Output, Workspace

Parameter = Mapping[str, Any]  # as `davsim info --json` gives it

# A pointer to unsigned bytes is GM_ADDR, which says nothing of what they hold.
_POINTEES = {
    "s8": "int8",
    "u16": "uint16",
    "s16": "int16",
    "u32": "uint32",
    "s32": "int32",
    "u64": "uint64",
    "s64": "int64",
    "f16": "float16",
    "bf16": "bfloat16",
    "f32": "float32",
    "e4m3": "float8_e4m3fn",
    "e5m2": "float8_e5m2",
    "e8m0": "float8_e8m0fnu",
    "hif8": "hifloat8",
    "e2m1": "float4_e2m1fn",
    "e1m2": "float4_e1m2",
}


def signature_of(kernel: Mapping[str, Any]) -> str:
    parameters = (f"{parameter['type']} {parameter['name']}".rstrip() for parameter in kernel["parameters"])
    return f"{kernel['name']}({', '.join(parameters)})"


def in_order(kernel: Mapping[str, Any], positional: Sequence[object], named: Mapping[str, object]) -> list[object]:
    """One value for each parameter."""
    names = [parameter["name"] for parameter in kernel["parameters"]]
    rest = names[len(positional) :]
    problems = [f"has no parameter '{name}'" for name in named if name not in names]
    problems += [f"was given '{name}' twice" for name in named if name in names and name not in rest]
    if len(positional) > len(names):
        problems.append(f"takes {len(names)} arguments, and was given {len(positional)}")
    missing = [_name_of(name, at) for at, name in enumerate(names) if at >= len(positional) and name not in named]
    if missing:
        problems.append(f"takes {len(names)} arguments, and lacks {', '.join(missing)}")
    if problems:
        raise ArgumentError(f"{signature_of(kernel)} {problems[0]}")
    return [*positional, *(named[name] for name in rest)]


def _name_of(name: str, index: int) -> str:
    return f"'{name}'" if name else f"number {index + 1}"


def number_of(value: object) -> object:
    """A number of any library as tools/worker/values.h has it, or None."""
    if isinstance(value, enum.Enum):
        value = value.value
    if not isinstance(value, (int, float)) and getattr(value, "shape", None) == () and hasattr(value, "item"):
        value = value.item()
    if isinstance(value, bool):
        return value
    if isinstance(value, numbers.Integral):
        whole = int(value)
        return whole if -(2**63) <= whole < 2**63 else {"real": hex(whole)}
    return {"real": float(value).hex()} if isinstance(value, numbers.Real) else None


class Arguments:
    def __init__(self, kernel: Mapping[str, Any], values: Sequence[object]) -> None:
        self._kernel = kernel["name"]
        self._memory = Allocations()
        self.described: list[dict[str, Any]] = []
        for at, parameter in enumerate(kernel["parameters"]):
            name = parameter["name"] or f"argument {at + 1}"
            value = self._value(values[at], parameter, name)
            table = value if parameter["kind"] == "pointer" else {"table": {"value": value}}
            self.described.append({"origin": self._what(name), "value": table})
        self.allocations = self._memory.finish()

    def _what(self, name: str) -> str:
        return f"parameter '{name}' of {self._kernel}"

    def _refusal(self, name: str, parameter: Parameter, expected: str, value: object) -> ArgumentError:
        given = "None" if value is None else type(value).__name__
        return ArgumentError(f"{self._what(name)} is {parameter['type']}, so it takes {expected}, not {given}")

    def _value(self, value: object, parameter: Parameter, name: str) -> object:
        if parameter["kind"] == "pointer":
            return {"table": self._pointer(value, parameter, name)}
        if parameter["kind"] == "struct":
            return self._struct(value, parameter, name)
        if parameter["kind"] == "array":
            items = value.tolist() if hasattr(value, "tolist") else value
            if not isinstance(items, Sequence) or isinstance(items, str):
                raise self._refusal(name, parameter, "a list", value)
            return [self._value(item, parameter["members"][0], f"{name}[{at}]") for at, item in enumerate(items)]
        return self._number(value, parameter, name)

    def _number(self, value: object, parameter: Parameter, name: str) -> object:
        number = number_of(value)
        if number is None:
            raise self._refusal(name, parameter, "True or False" if parameter["kind"] == "bool" else "a number", value)
        # Only a string holds all 64 bits.
        if isinstance(number, dict) and parameter.get("number") in ("u64", "s64") and "p" not in number["real"]:
            if parameter["number"] == "u64" and number["real"].startswith("0x"):
                return number["real"]
            raise ArgumentError(f"{self._what(name)} is {parameter['type']}, which cannot hold {value}")
        return number

    def _struct(self, value: object, struct: Parameter, name: str) -> object:
        given = _members_of(value)
        if given is None:
            raise self._refusal(name, struct, "a dict or a dataclass", value)
        members = {member["name"]: member for member in struct.get("members", ())}
        # The worker refuses an unknown name, and suggests a known one.
        return {
            "table": {
                str(key): self._value(item, members[key], f"{name}.{key}") if key in members else 0
                for key, item in given.items()
            }
        }

    def _pointer(self, value: object, pointer: Parameter, name: str) -> dict[str, object]:
        what = self._what(name)
        if value is None:
            return {"value": 0}
        if isinstance(value, Workspace):
            return {"value": self._memory.of_workspace(what, value.contents)}
        if isinstance(value, Fields):
            return {"fields": [{"table": {type_: _field(items, type_)}} for type_, items in value.values]}
        target, is_output = (value.target, True) if isinstance(value, Output) else (value, False)
        if isinstance(target, Buffer):
            _check_type(target._like, pointer, what)
            return {"value": self._memory.of_buffer(what, target, is_output)}
        elements = elements_of(target, what)
        if elements is not None:
            _check_type(elements, pointer, what)
            check_layout(elements, is_output, what)
            return {"value": self._memory.of_array(what, elements, is_output)}
        if not is_output and _members_of(value) is not None:
            if "members" in pointer:
                return {"value": self._struct(value, pointer["members"][0], name)}
            raise self._refusal(name, pointer, "an array, or for tiling data davsim.fields(...) or bytes", value)
        structs = "a dict, a dataclass, " if "members" in pointer and not is_output else ""
        raise self._refusal(name, pointer, f"{structs}an array, a tensor, a davsim.Buffer or None", target)


def _field(items: object, type_: str) -> object:
    if isinstance(items, list):
        return [_field(item, type_) for item in items]
    return str(items) if type_ == "uint64" else number_of(items)


def _members_of(value: Any) -> Mapping[Any, object] | None:
    if isinstance(value, Mapping):
        return value
    if dataclasses.is_dataclass(value) and not isinstance(value, (type, Output, Workspace, Fields)):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return {name: getattr(value, name) for name in value._fields}
    if isinstance(value, np.void) and value.dtype.names:
        return {name: value[name] for name in value.dtype.names}
    return None


def _check_type(elements: Elements, pointer: Parameter, what: str) -> None:
    start = f"{what} is {pointer['type']}, and the array"
    wanted = _POINTEES.get(pointer.get("number", ""))
    if wanted is None:
        if elements.type == "float64" and "double" not in pointer["type"]:
            raise ArgumentError(f"{start} holds float64, which the chip lacks; convert it, or view it as bytes")
        least = pointer["members"][0]["bytes"] if "members" in pointer else 0
        if 0 < elements.device_bytes < least:
            raise ArgumentError(f"{start} has only {elements.device_bytes} of that struct's {least} bytes")
        return
    if elements.number_type == wanted:
        return
    # Integers of one width stand for one another, and hold the codes of the floats that numpy lacks.
    wants_integers = "int" in wanted
    width = NARROW_FLOATS.get(wanted) or np.dtype(wanted).itemsize
    if elements.array.itemsize == width and not elements.is_spread:
        if elements.is_integer and (wants_integers or wanted in NARROW_FLOATS):
            return
        if wants_integers and elements.number_type in NARROW_FLOATS:
            return
    is_known = wanted not in NARROW_FLOATS or dtype_of(wanted).name == wanted
    advice = f"convert it to {wanted}" if is_known else f"davsim.formats.encode(values, '{wanted}') gives its codes"
    raise ArgumentError(f"{start} holds {elements.type}; {advice}")


def check_layout(elements: Elements, is_output: bool, what: str) -> None:
    array = elements.array
    if not array.flags.c_contiguous:
        raise ArgumentError(
            f"{what}: the array is not contiguous in row-major order, with shape {array.shape} and strides of "
            f"{array.strides} bytes; pass np.ascontiguousarray(array) or tensor.contiguous()"
        )
    if not array.dtype.isnative:
        raise ArgumentError(f"{what}: the array is big-endian; pass array.astype(array.dtype.newbyteorder('='))")
    if is_output and not array.flags.writeable:
        raise ArgumentError(f"{what}: the output is read-only")
