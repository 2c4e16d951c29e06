"""The GM that a launch's arguments need, and the way back from it into the user's arrays."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ._arrays import Elements, unpack
from ._errors import ArgumentError
from ._findings import Finding
from ._memory import POISON, Buffer, Contents, Runs, joined
from ._types import Bytes

Address = dict[str, int]  # as tools/worker/values.h has it


@dataclass(frozen=True)
class Layout:
    """A tensor on the device, as tools/case/trace_request.h has it."""

    name: str
    region: int
    offset: int
    type: str  # empty for a workspace
    shape: tuple[int, ...]
    is_input: bool

    @property
    def elements(self) -> int:
        return math.prod(self.shape)


@dataclass
class Use:
    """An array that a pointer was given."""

    what: str
    elements: Elements
    is_output: bool
    initial: bytes
    is_poisoned: bool
    address: Address = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.raw = self.elements.raw()
        self.start: int = self.raw.__array_interface__["data"][0]
        self.end = self.start + self.raw.size

    def part_of(self, data: Bytes) -> Bytes:
        if self.elements.is_spread:
            return unpack(data, self.raw.size)
        return data[self.address["offset"] :][: self.raw.size]


@dataclass
class Allocation:
    what: str
    contents: Contents
    uses: list[Use] = field(default_factory=list)
    buffer: Buffer | None = None
    links: Sequence[tuple[int, Address]] = ()  # addresses that it holds, by their offsets

    def describe(self) -> dict[str, Any]:
        """As tools/worker/memories.h has it."""
        return {
            "name": self.what,
            "bytes": self.contents.size,
            "fill": self.contents.data if isinstance(self.contents.data, int) else None,
            "written": self.contents.written,
            "returns": bool(self.uses) or self.buffer is not None,
            "links": self.links,
        }

    def layouts(self, region: int) -> list[Layout]:
        tensors = [(use.what, use.address["offset"], use.elements) for use in self.uses]
        tensors += [(self.what, 0, self.buffer._like)] if self.buffer is not None else []
        is_input = bool(self.contents.written)
        layouts = []
        for what, offset, elements in tensors:
            shape = tuple(elements.array.shape)
            if elements.number_type != elements.type:  # each is a pair
                shape = (*shape[:-1], 2 * math.prod(shape[-1:]))
            layouts.append(Layout(_name_in(what), region, offset, elements.number_type, shape, is_input))
        return layouts or [Layout(_name_in(self.what), region, 0, "", (), is_input)]

    def take_back(self, data: Bytes, written: Runs, warnings: tuple[Finding, ...]) -> str | None:
        """Gives the name of a read-only array that the kernel has changed."""
        if self.buffer is not None:
            if written or not self.contents.written or self.contents.written == ((0, data.size),):
                self.buffer._warnings = warnings
            self.buffer._contents = Contents(data.size, data, joined((*self.contents.written, *written)))
        for use in self.uses:
            if use.raw.flags.writeable:
                use.raw[:] = use.part_of(data)
        # A read-only view may have changed through a writable one.
        for use in self.uses:
            if not use.raw.flags.writeable:
                now = use.raw & np.uint8(0xF) if use.elements.is_spread else use.raw
                if not np.array_equal(now, use.part_of(data)):
                    return use.what
        return None


class Allocations:
    """Arrays that overlap on the host share an allocation, so they overlap on the device too."""

    def __init__(self) -> None:
        self._all: list[Allocation] = []
        self._uses: list[Use] = []

    def of_array(
        self, what: str, elements: Elements, is_output: bool, initial: bytes = b"", *, is_poisoned: bool = True
    ) -> Address:
        """The address is filled in by `finish`. An output starts filled with `initial`, or else unwritten."""
        self._uses.append(Use(what, elements, is_output, initial, is_poisoned))
        return self._uses[-1].address

    def of_buffer(self, what: str, buffer: Buffer, is_output: bool, initial: bytes = b"") -> Address:
        start = _blank(buffer.nbytes, initial) if is_output else buffer._contents
        for region, known in enumerate(self._all):
            if known.buffer is buffer:
                known.contents = known.contents if is_output else start
                return {"region": region, "offset": 0}
        return self._add(Allocation(what, start, buffer=buffer))

    def of_workspace(self, what: str, contents: Contents, links: Sequence[tuple[int, Address]] = ()) -> Address:
        return self._add(Allocation(what, contents, links=links))

    def finish(self) -> list[Allocation]:
        groups: list[list[Use]] = []
        for use in sorted((use for use in self._uses if use.raw.size > 0), key=lambda use: use.start):
            if groups and use.start < max(each.end for each in groups[-1]):
                groups[-1].append(use)
            else:
                groups.append([use])
        groups += [[use] for use in self._uses if use.raw.size == 0]
        # Host addresses must not decide the order of findings.
        places = {id(use): place for place, use in enumerate(self._uses)}
        for group in sorted(groups, key=lambda group: min(places[id(use)] for use in group)):
            for use in group:
                use.address.update(region=len(self._all), offset=use.start - group[0].start)
            self._add(Allocation(group[0].what, _contents_of(group), group))
        return self._all

    def _add(self, allocation: Allocation) -> Address:
        self._all.append(allocation)
        return {"region": len(self._all) - 1, "offset": 0}


def _name_in(what: str) -> str:
    """`x` for "input 'x' of Add", and `x[2]` for "tensor 2 of input 'x' of Add"."""
    place, name = re.findall(r"(?:tensor (\d+) of )?\w+ '([^']*)'", what)[0]
    return f"{name}[{place}]" if place else str(name)


def _blank(size: int, initial: bytes) -> Contents:
    if not initial:
        return Contents(size, POISON, ())
    return Contents.of(np.tile(np.frombuffer(initial, np.uint8), size // len(initial)))


def _contents_of(group: list[Use]) -> Contents:
    first = group[0]
    inputs = [use for use in group if not use.is_output]
    if len(group) == 1 and not (first.is_poisoned or first.initial):
        return replace(Contents.of(first.elements.packed().copy()), written=())
    if any(use.elements.is_spread for use in group):
        if any((use.start, use.end, use.elements.is_spread) != (first.start, first.end, True) for use in group):
            names = " and ".join(use.what for use in group)
            raise ArgumentError(f"{names} overlap, which they cannot on the device, since it packs 4-bit elements")
        return Contents.of(first.elements.packed()) if inputs else _blank(first.elements.device_bytes, first.initial)
    size = max(use.end for use in group) - first.start
    if not inputs:
        return _blank(size, first.initial)
    if len(group) == 1:
        return Contents.of(first.raw.copy())
    data = np.full(size, POISON, np.uint8)
    for use in inputs:
        use.part_of(data)[:] = use.raw
    return replace(
        Contents.of(data), written=joined((use.start - first.start, use.end - first.start) for use in inputs)
    )
