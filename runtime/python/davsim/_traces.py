"""The way that one element came, as report.json has it."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, SupportsIndex

from ._allocations import Layout
from ._errors import ArgumentError
from ._findings import Frame


@dataclass(frozen=True)
class TraceStep:
    """One instruction of the source, with all its executions that had a part. `file` and `line` are the user's own."""

    file: str
    line: int
    instruction: str
    details: tuple[str, ...]
    alert: str | None
    count: int = field(repr=False)
    core: str = field(repr=False)
    pipe: str = field(repr=False)
    cycle: int = field(repr=False)
    frames: tuple[Frame, ...] = field(repr=False)


@dataclass(frozen=True)
class Trace:
    """Its steps lead from the last write back to the inputs. `str` gives it as the terminal shows it."""

    element: str
    value: str
    steps: tuple[TraceStep, ...]
    inputs: tuple[str, ...]
    notes: tuple[str, ...]
    text: str

    def __repr__(self) -> str:
        return self.text


def request_for(layouts: Sequence[Layout], name: str, index: Sequence[SupportsIndex]) -> dict[str, Any]:
    """As tools/case/trace_request.h has it."""
    # An operator's input and output may share a name, and then the output is meant.
    tensor = next((layout for layout in reversed(layouts) if layout.name == name and layout.type), None)
    if tensor is None:
        names = ", ".join(layout.name for layout in layouts if layout.type) or "none"
        raise ArgumentError(f"the launch has no tensor '{name}'; it has {names}")
    numbers = [operator.index(number) for number in index]
    shape = (tensor.elements,) if len(numbers) == 1 else tensor.shape
    if len(numbers) != len(shape) or not all(-size <= number < size for number, size in zip(numbers, shape)):
        raise ArgumentError(f"'{name}' has the shape {list(tensor.shape)}, and so no element {numbers}")
    offset = 0
    for number, size in zip(numbers, shape):
        offset = offset * size + number % size
    # Arrays that overlap share an allocation, which takes the name of the first.
    others = [layout for layout in layouts if layout.region != tensor.region]
    return {"tensors": [asdict(layout) for layout in (tensor, *others)], "elements": [[0, offset]]}


def trace_in(record: Mapping[str, Any]) -> Trace:
    """The first of a record of the journal."""
    trace = record["traces"][0]
    steps = (
        TraceStep(
            step["file"],
            step["line"],
            step["instruction"],
            tuple(step["details"]),
            step["alert"],
            step["count"],
            step["core"],
            step["pipe"],
            step["cycle"],
            tuple(Frame(**frame) for frame in step["frames"]),
        )
        for step in trace["steps"]
    )
    text = record["trace_texts"][0].rstrip("\n")
    return Trace(trace["element"], trace["value"], tuple(steps), tuple(trace["inputs"]), tuple(trace["notes"]), text)
