"""Finds and calls an operator's own Python: its golden, and what else it says about its tests."""

from __future__ import annotations

import ast
import contextlib
import functools
import importlib.util
import inspect
import pkgutil
import sys
import traceback
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from . import BadRow, Unjudged

# A file registers a class with any of the members of Spec, or single functions.
_REGISTERS = {"__spec__": None, "__golden__": "golden", "__input__": "customize_inputs"}


@dataclass(frozen=True)
class Spec:
    golden: Any
    customize_inputs: Any
    pre_compare: Any
    compare: Any
    tolerance: Mapping[str, Mapping[str, Any]] | None  # by the output's type

    def tolerance_of(self, type_: str) -> Mapping[str, Any]:
        return (self.tolerance or {}).get(type_, {})


@functools.cache
def spec_of(folder: Path, operator: str) -> Spec:
    """Of the files in tests/assets, only those that register the operator are run."""
    members: dict[str, Any] = dict.fromkeys(Spec.__annotations__)
    for file in sorted((folder / "tests/assets").rglob("[!_.]*.py")):
        for member, name in _registered(file, operator):
            with _blamed(file.name):
                found = getattr(_module(file), name)
            if member is None:
                members.update({each: getattr(found, each) for each in members if hasattr(found, each)})
            elif members[member] is None:
                members[member] = found
    if members["golden"] is None:
        raise Unjudged(f"no file in {folder / 'tests/assets'} registers a golden for '{operator}'")
    return Spec(**members)


def _registered(file: Path, operator: str) -> Iterator[tuple[str | None, str]]:
    """Each member of Spec, or None for a whole class, with the name that it has in the file."""
    with _blamed(file.name):
        statements = ast.parse(file.read_bytes(), file).body
    for statement in statements:
        if isinstance(statement, ast.ClassDef) and statement.name == operator.title().replace("_", "") + "TestSpec":
            yield None, statement.name
        if isinstance(statement, ast.Assign) and (register := ast.unparse(statement.targets[0])) in _REGISTERS:
            table = statement.value if register == "__spec__" else _entry(statement.value, "kernel")
            if (entry := _entry(table, operator)) is not None:
                yield _REGISTERS[register], str(entry.value) if isinstance(entry, ast.Constant) else ast.unparse(entry)


def _entry(table: ast.expr | None, key: str) -> ast.expr | None:
    pairs = zip(table.keys, table.values) if isinstance(table, ast.Dict) else ()
    return next((value for name, value in pairs if isinstance(name, ast.Constant) and name.value == key), None)


@functools.cache
def _module(file: Path) -> ModuleType:
    """It may import its neighbours. Another operator's have the same names, so none stays in sys.modules."""
    found = importlib.util.spec_from_file_location(f"davsim_golden_{abs(hash(file))}", file)
    assert found is not None and found.loader is not None
    module = sys.modules[found.name] = importlib.util.module_from_spec(found)
    known = set(sys.modules)
    sys.path.insert(0, str(file.parent))
    try:
        found.loader.exec_module(module)
    finally:
        sys.path.remove(str(file.parent))
        for name in set(sys.modules) - known:
            if Path(getattr(sys.modules[name], "__dict__", {}).get("__file__") or "").parent == file.parent:
                del sys.modules[name]
    return module


def call(what: str, function: Any, arguments: Sequence[object], keywords: Mapping[str, object]) -> Any:
    """Passes those of the keywords that it takes."""
    with _blamed(what):
        parameters = inspect.signature(function).parameters
        takes_all = any(each.kind == each.VAR_KEYWORD for each in parameters.values())
        return function(*arguments, **{name: keywords[name] for name in keywords if takes_all or name in parameters})


def call_golden(golden: Any, inputs: Mapping[str, object], keywords: Mapping[str, object]) -> Any:
    """A golden is a function, a class whose instances are called, or the name of one of numpy's functions."""
    what = "the golden"
    if isinstance(golden, type):
        named = {**keywords, **inputs}
        return call(what, call(what, golden, (), named), (), named)
    if not isinstance(golden, str):
        return call(what, golden, list(inputs.values()), keywords)
    if not golden.startswith("numpy."):
        raise Unjudged(f"the golden is the name '{golden}', and davsim can call only numpy's functions by name")
    with _blamed(what):
        function = pkgutil.resolve_name(golden)
        if not inspect.isfunction(inspect.unwrap(function)):  # such as a ufunc, which has no signature
            return function(*inputs.values())
    return call(what, function, list(inputs.values()), keywords)


@contextlib.contextmanager
def _blamed(what: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # goldens overflow and divide by zero on purpose
            yield
    except ModuleNotFoundError as error:
        raise Unjudged(f"{what} needs the Python module '{error.name}'") from None
    except (Exception, SystemExit) as error:
        trace = "".join(traceback.format_exception(type(error), error, error.__traceback__, limit=-3))
        raise BadRow(f"{what} raised {type(error).__name__}: {error}\n{trace}") from None
