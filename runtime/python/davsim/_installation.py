"""Finds the rest of davsim."""

from pathlib import Path

# Only the folder is resolved, since a build tree's files are links into the source.
_PACKAGE = Path(__file__).parent.resolve()


def root() -> Path:
    """The tree with bin/, lib/ and libexec/. A wheel has it inside the package, and otherwise it holds python/."""
    bundled = _PACKAGE / "_tree"
    return bundled if bundled.is_dir() else _PACKAGE.parent.parent
