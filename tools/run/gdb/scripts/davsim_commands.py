"""The `davsim` commands of gdb, its convenience functions, and short forms of tensors for `print` and `backtrace`."""
# mypy: allow-subclassing-any

from __future__ import annotations

import json
import re
from typing import Any

import gdb  # type: ignore[import-untyped]
from davsim_values import MEMORIES, TYPES, Array, Register, read_object, read_value

MOST_ELEMENTS = 256
POINTER_ELEMENTS = 32


def ask(question: str, *numbers: int) -> dict[str, Any]:
    """Calls a function of runtime/host/debug/debugger.cpp."""
    if gdb.selected_inferior().pid == 0:
        raise gdb.GdbError("the program is not running")
    signature = f"const char* (*)({', '.join(['unsigned long'] * len(numbers))})"
    arguments = ", ".join(f"{each % (1 << 64)}UL" for each in numbers)
    answer: dict[str, Any] = json.loads(
        gdb.parse_and_eval(f"(({signature}) davsim_debugger_{question})({arguments})").string())
    if "error" in answer:
        raise gdb.GdbError(answer["error"])
    return answer


def type_number(name: str) -> int:
    if name not in TYPES:
        raise gdb.GdbError(f"there is no type '{name}'; expected one of {', '.join(TYPES)}")
    return list(TYPES).index(name) + 1


def shape_of(array: Array) -> str:
    rows = f"{array.rows}, " if array.rows > 1 else ""
    return f"{array.type}[{rows}{array.columns or '?'}]"


class Davsim(gdb.Command):
    """Look at the simulated chip.

$core(), $block(), $thread() and $cycle() serve in conditions, as in
  break add.asc:40 if $block() == 3"""


class Where(gdb.Command):
    """Show the kernel, core, block and cycle, and the work that the core's pipes have yet to finish."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        place = ask("place")
        thread = f", thread {place['thread']}" if "thread" in place else ""
        gdb.write(f"kernel {place['kernel']} on {place['core']}, block {place['block']}{thread}, "
                  f"cycle {place['cycle']}\n")
        for pipe in place["pipes"]:
            gdb.write(f"  {pipe['name']} has {pipe['unfinished']} unfinished, "
                      f"from {pipe['first']} at {pipe['file']}:{pipe['line']}\n")


class Print(gdb.Command):
    """Print a tensor, a tile or a register, or what a pointer or an address leads to.

Usage: davsim print [-now] [-type TYPE] [-in MEMORY] EXPRESSION[@COUNT]

Pipes run behind the scalar code, so this shows what will be there once the work issued so far has
finished. It changes no byte and no cycle.
  -now          what the memory holds in this cycle instead
  -type TYPE    such as float16; for a predicate it gives the width of a lane
  -in MEMORY    for a pointer on a cube core: L1, L0A, L0B, L0C, BT or FB"""

    def invoke(self, argument: str, from_tty: bool) -> None:
        options = {}
        while match := re.match(r"\s*-(?:(now)|(type|in)\s+(\S+))(\s|$)", argument):
            options[match[1] or match[2]] = match[3]
            argument = argument[match.end():]
        expression, at, count = argument.partition("@")
        if not expression.strip() or expression.lstrip().startswith("-"):
            raise gdb.GdbError("usage: davsim print [-now] [-type TYPE] [-in MEMORY] EXPRESSION[@COUNT]")
        try:
            subject = read_value(gdb.parse_and_eval(expression))
            wanted = int(gdb.parse_and_eval(count)) if at else None
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from None
        if isinstance(subject, Register):
            if options.keys() - {"type"} or at:
                raise gdb.GdbError("a register takes no option but -type; V computes it only after its function ends")
            print_register(subject, options.get("type", subject.type))
            return
        subject.memory = options.get("in", subject.memory).upper()
        if subject.memory not in MEMORIES:
            names = ", ".join(filter(None, MEMORIES))
            raise gdb.GdbError(f"there is no memory '{subject.memory}'; expected one of {names}")
        if "type" in options:
            type_number(options["type"])
            subject.retype(options["type"])
        print_array(subject, wanted, now="now" in options)


def print_register(register: Register, element: str) -> None:
    answer = ask("register", register.handle, type_number(element), register.is_predicate)
    gdb.write(f"{'predicate for' if register.is_predicate else 'register of'} {element}, as V will compute it:\n")
    gdb.write(answer["later"])


def print_array(array: Array, count: int | None, now: bool) -> None:
    if count is not None:
        if not 0 < count < 1 << 31:
            raise gdb.GdbError(f"cannot print {count} elements")
        array.rows, array.columns = 1, count
    array.columns = array.columns or POINTER_ELEMENTS
    columns = count or min(array.columns, MOST_ELEMENTS)
    rows = min(array.rows, max(1, MOST_ELEMENTS // columns))
    answer = ask("elements", MEMORIES[array.memory], array.address, type_number(array.type), rows, columns, array.pitch)
    later = answer.get("later", answer["now"])
    if not later:
        when = f" in cycle {answer['cycle']}; the launch fails before the work issued so far has finished"
    elif later == answer["now"]:
        when = ""
    elif now:
        when = f" in cycle {answer['cycle']}; work that has been issued will change it"
    else:
        when = ", once the work issued so far has finished; -now shows what is there yet"
    gdb.write(f"{answer['memory']} at {answer['address']:#x}: {shape_of(array)}{when}\n")
    gdb.write(answer["now"] if now or not later else later)
    if left := array.rows * array.columns - rows * columns:
        gdb.write(f"    and {left} more, which @COUNT prints\n")


class Place(gdb.Function):
    """Where the stopped kernel is: $core(), $block(), $thread() or $cycle(). Outside SIMT code the thread is -1."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name

    def invoke(self, *_: gdb.Value) -> Any:
        return ask("place").get(self.name, -1)


class Summary:
    """Without the elements: gdb cannot call into the program while it prints a frame."""

    def __init__(self, subject: Array | Register) -> None:
        self.subject = subject

    def to_string(self) -> str:
        if isinstance(self.subject, Register):
            return "predicate" if self.subject.is_predicate else f"register of {self.subject.type}"
        return f"{self.subject.kind} {shape_of(self.subject)} in {self.subject.memory} at {self.subject.address:#x}"


def summarise(value: gdb.Value) -> Summary | None:
    try:
        subject = read_object(value)
    except (gdb.error, gdb.GdbError, RuntimeError):
        return None
    return Summary(subject) if subject else None


def register() -> None:
    Davsim("davsim", gdb.COMMAND_DATA, prefix=True)
    Where("davsim where", gdb.COMMAND_STATUS)
    Print("davsim print", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
    for name in ("core", "block", "thread", "cycle"):
        Place(name)
    gdb.pretty_printers.append(summarise)
