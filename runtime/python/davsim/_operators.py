"""Registered operators. The worker plans a call with the code of cases, and then it is a launch like any other."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._allocations import Address, Allocation, Allocations
from ._arguments import number_of
from ._chips import Choices
from ._errors import ArgumentError, CompileError
from ._kernels import ask_here, binary_in, words_of
from ._launch import Launch, run
from ._memory import Contents
from ._tensors import Operand, Tensor
from ._types import Bytes, StrPath
from ._worker import Part, Reply, show

_OPTIONS = ("config", "set", "checks", "skip", "suppress")
_OVERRIDES = ("key", "blocks", "tiling")


@dataclass(frozen=True)
class Call:
    inputs: Sequence[object]  # one for each of the definition's
    outputs: Sequence[object]
    attributes: Mapping[str, object]
    overrides: Mapping[str, object] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class OperatorRun:
    """What one call gave, and what the tiling chose for it. `launch` is None if it asked for no blocks."""

    __module__ = "davsim"

    outputs: tuple[Any, ...] = field(repr=False)
    key: int
    blocks: int
    workspace: int
    tiling: Mapping[str, Any]
    launch: Launch | None


def operator(
    folder: StrPath,
    *,
    name: str | None = None,
    sources: StrPath | Iterable[StrPath] = (),
    flags: str | Iterable[StrPath] = (),
    defines: Mapping[str, object] | None = None,
) -> Operator:
    """Builds the host code of a folder with op_host and op_kernel. Each call compiles the kernel that it needs."""
    __tracebackhide__ = True  # for pytest
    trees = [sources] if isinstance(sources, (str, os.PathLike)) else sources
    paths = [os.fsencode(os.path.abspath(path)) for path in (folder, *trees)]
    request = {"name": name or "", "trees": len(paths) - 1, "flags": words_of(flags, defines)}
    return Operator(request, paths, _checked(ask_here({"task": "define", **request}, paths)).header)


def _checked(reply: Reply) -> Reply:
    """The compiler's messages and the operator's log belong to the exception."""
    __tracebackhide__ = True
    if "error" in reply.header:
        reply.header["message"] = reply.stderr + reply.header["message"]
        if reply.header["error"] == "compile":
            raise CompileError(reply.header["message"])
    show(reply.checked())
    return reply


class Operator:
    """`y, scale = operator(x, dst_type=36)`"""

    __module__ = "davsim"

    def __init__(self, request: Mapping[str, Any], paths: Sequence[bytes], definition: Mapping[str, Any]) -> None:
        self._request, self._paths, self._definition = request, paths, definition
        self.name: str = definition["name"]
        self.inputs: tuple[str, ...] = tuple(port["name"] for port in definition["inputs"])
        self.outputs: tuple[str, ...] = tuple(port["name"] for port in definition["outputs"])
        self.attributes: dict[str, str] = {each["name"]: each["type"] for each in definition["attributes"]}

    @property
    def signature(self) -> str:
        inputs = [port["name"] + "=None" * (port["presence"] == "optional") for port in self._definition["inputs"]]
        attributes = [
            each["name"] if each["required"] else f"{each['name']}={each.get('default')!r}"
            for each in self._definition["attributes"]
        ]
        parameters = [*inputs, "*", *attributes] if attributes else inputs
        return f"{self.name}({', '.join(parameters)}) -> {', '.join(self.outputs)}"

    def __repr__(self) -> str:
        return f"<davsim.Operator {self.signature}>"

    def __call__(self, /, *inputs: object, **named: object) -> Any:
        """Gives the output, or a tuple of them. Keywords are inputs, outputs, attributes, overrides and options."""
        __tracebackhide__ = True
        outputs = self._run(self._call_of(inputs, named)).outputs
        return outputs[0] if len(outputs) == 1 else outputs

    def run(self, /, *inputs: object, **named: object) -> OperatorRun:
        """The same call, which also gives the launch and the tiling."""
        __tracebackhide__ = True
        return self._run(self._call_of(inputs, named))

    def _call_of(self, positional: Sequence[object], named: dict[str, object]) -> Call:
        if len(positional) > len(self.inputs):
            raise ArgumentError(f"{self.signature} takes {len(self.inputs)} inputs, and was given {len(positional)}")
        inputs = [*positional, *(named.pop(name, None) for name in self.inputs[len(positional) :])]
        outputs = [None if name in self.inputs else named.pop(name, Tensor()) for name in self.outputs]
        attributes = {name: named.pop(name) for name in self.attributes if name in named}
        overrides, options = ({name: named.pop(name, None) for name in names} for names in (_OVERRIDES, _OPTIONS))
        if twice := [name for name in named if name in self.inputs]:
            raise ArgumentError(f"{self.signature} was given '{twice[0]}' twice")
        # The worker refuses an unknown name, and suggests a known one.
        return Call(inputs, outputs, {**attributes, **dict.fromkeys(named, 0)}, overrides, options)

    def _run(self, call: Call) -> OperatorRun:
        __tracebackhide__ = True
        choices = Choices.of(*map(call.options.get, _OPTIONS))
        inputs = [self._operands("input", *pair) for pair in zip(self._definition["inputs"], call.inputs)]
        outputs = [
            [Operand(Tensor(), "", is_input=False) for _ in inputs[self.inputs.index(port["name"])]]
            if port["name"] in self.inputs
            else self._operands("output", port, value)
            for port, value in zip(self._definition["outputs"], call.outputs)
        ]
        reply = self._prepare(call, inputs, outputs, choices)
        plan = reply.header

        memory = Allocations()
        places = [[[operand.place(memory) for operand in port] for port in inputs], []]
        for at, planned in enumerate(plan["outputs"]):
            if planned and planned[0]["input"] is not None:
                outputs[at] = inputs[planned[0]["input"]]
                places[1].append(places[0][planned[0]["input"]])
                continue
            for operand, each in zip(outputs[at], planned):
                operand.provide(each["type"], tuple(each["shape"]))
            starts = [bytes(each["initial"]) for each in planned]
            places[1].append([operand.place(memory, start) for operand, start in zip(outputs[at], starts)])
        arguments = _Arguments(self.name, plan["parameters"], reply.parts[1:], places, memory)

        launch = None
        if plan["blocks"] > 0:
            binary = binary_in(reply, os.fsdecode(self._paths[0]))
            shape = {key: plan[key] for key in ("blocks", "ub_bytes") if key in plan}
            launch = run(binary, 0, shape, arguments, choices, operator=plan["choice"])
        else:
            for allocation in arguments.allocations:
                allocation.take_back(allocation.contents.copy(), allocation.contents.written, ())
        results = tuple(
            [each.target for each in port] if defined["presence"] == "dynamic" else port[0].target if port else None
            for defined, port in zip(self._definition["outputs"], outputs)
        )
        choice = plan["choice"]
        return OperatorRun(results, int(choice["key"]), plan["blocks"], choice["workspace"], choice["tiling"], launch)

    def _operands(self, side: str, port: Mapping[str, Any], value: object) -> list[Operand]:
        what, is_input = f"{side} '{port['name']}' of {self.name}", side == "input"
        if value is None:
            return []
        if port["presence"] != "dynamic":
            return [Operand(value, what, is_input=is_input)]
        if not isinstance(value, (list, tuple)):
            advice = "" if is_input else f", such as {port['name']}=[davsim.tensor()] * 2"
            raise ArgumentError(f"{what} is dynamic, so it takes a list of tensors{advice}")
        return [Operand(item, f"tensor {at} of {what}", is_input=is_input) for at, item in enumerate(value)]

    def _prepare(
        self, call: Call, inputs: list[list[Operand]], outputs: list[list[Operand]], choices: Choices
    ) -> Reply:
        __tracebackhide__ = True
        parts: list[Part] = [*self._paths]
        described = [[operand.describe() for operand in port] for port in inputs]
        for defined, port, tensors in zip(self._definition["inputs"], inputs, described):
            for operand, each in zip(port, tensors if defined["value_dependent"] else ()):
                each["values"] = len(parts)
                parts.append(operand.values())
        request = {
            "task": "prepare",
            **self._request,
            "chip": choices.describe(),
            "inputs": described,
            "outputs": [[operand.describe() for operand in port] for port in outputs],
            "choices": self._value_of({"attr": call.attributes, **call.overrides}, ""),
        }
        return _checked(ask_here(request, parts))

    def _value_of(self, value: Any, name: str) -> object:
        """As tools/worker/values.h has it. None in a table leaves the default."""
        if isinstance(value, Mapping):
            return {"table": {key: self._value_of(item, key) for key, item in value.items() if item is not None}}
        if isinstance(value, (int, np.integer)) and 2**63 <= int(value) < 2**64:
            return str(value)  # only a string holds all 64 bits
        if (number := number_of(value)) is not None:
            return number
        items = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(items, (list, tuple)):
            return [self._value_of(item, name) for item in items]
        if not isinstance(items, str):
            raise ArgumentError(f"{self.name}: '{name}' takes a number, a string or a list, not {type(value).__name__}")
        return items


class _Arguments:
    """The kernel's, which are all pointers. `places` has the tensors' addresses, by side, port and index."""

    def __init__(
        self,
        name: str,
        parameters: Sequence[Mapping[str, Any]],
        parts: Sequence[Bytes],
        places: list[list[list[Address]]],
        memory: Allocations,
    ) -> None:
        def address_of(place: Sequence[int]) -> Address:
            return places[place[0]][place[1]][place[2]]

        self.described: list[dict[str, Any]] = []
        for parameter, data in zip(parameters, parts):
            what = f"parameter '{parameter['name']}' of {name}"
            value: Address | int = 0
            if "tensor" in parameter:
                value = address_of(parameter["tensor"])
            elif "addresses" in parameter:
                links = [(offset, address_of(place)) for offset, place in parameter["addresses"]]
                value = memory.of_workspace(what, Contents.of(data), links)
            elif "size" in parameter:
                value = memory.of_workspace(what, Contents(parameter["size"], 0, ()))
            self.described.append({"origin": what, "value": {"table": {"value": value}}})
        self.allocations: list[Allocation] = memory.finish()
