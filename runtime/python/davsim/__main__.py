"""The `davsim` command of the installation that this package belongs to."""

import os
import signal
import sys

from ._installation import root


def main() -> None:
    # Python ignores these, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    command = root() / "bin" / "davsim"
    os.execv(command, [str(command), *sys.argv[1:]])


if __name__ == "__main__":
    main()
