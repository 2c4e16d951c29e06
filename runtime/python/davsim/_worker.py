"""A davsim-worker process. tools/worker/channel.h describes its messages."""

from __future__ import annotations

import codecs
import contextlib
import json
import os
import select
import signal
import socket
import struct
import subprocess
import sys
import threading
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Union

import numpy as np

from ._errors import ArgumentError, Error, InputError
from ._installation import root
from ._types import Bytes

Part = Union[bytes, Bytes]

_ERRORS = {"argument": ArgumentError, "input": InputError, "memory": MemoryError}
_WAKE_MILLISECONDS = 200  # an interruption that is no signal does not end a wait by itself


@dataclass
class Reply:
    header: dict[str, Any] = field(default_factory=dict)
    parts: list[Bytes] = field(default_factory=list)
    status: int | None = None  # if the worker has died; negative for a signal
    stderr: str = ""
    journal: bytes = b""

    def ending(self) -> str:
        assert self.status is not None
        if self.status >= 0:
            return f"exited with status {self.status}"
        advice = "; unless someone sent it, memory ran out" if self.status == -signal.SIGKILL else ""
        return f"was killed by signal {-self.status} ({signal.strsignal(-self.status)}){advice}"

    def checked(self) -> Reply:
        if self.status is not None:
            raise Error(f"{self.stderr}davsim's worker process {self.ending()}")
        if "error" in self.header:
            raise _ERRORS[self.header["error"]](self.header["message"])
        return self


class Worker:
    """Serves one thread at a time. It has a session of its own, so that Ctrl-C reaches only Python."""

    def __init__(self, environment: Mapping[str, str], *, prints: bool = True) -> None:
        self._prints = prints
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        program = root() / "libexec" / "davsim-worker"
        with _no_fork, contextlib.ExitStack() as theirs, contextlib.ExitStack() as ours:
            self._socket, their_socket = socket.socketpair()
            ours.enter_context(self._socket).setblocking(True)
            theirs.enter_context(their_socket).setblocking(True)
            self._stdout, stdout = _pipe(ours, theirs)
            self._stderr, stderr = _pipe(ours, theirs)
            self._journal, journal = _pipe(ours, theirs)
            lifeline, _ = _pipe(theirs, ours)
            passed = their_socket.fileno(), lifeline, journal
            try:
                self._process = subprocess.Popen(
                    [str(program), *map(str, passed)],
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=stderr,
                    pass_fds=passed,
                    env=environment,
                    start_new_session=True,
                )
            except OSError as error:
                raise Error(f"cannot start '{program}': {error.strerror}") from None
            self.close = weakref.finalize(self, _end, self._process, ours.pop_all())
            _workers.add(self)
        self._poll = select.poll()
        for descriptor in (self._socket.fileno(), self._stdout, self._stderr, self._journal):
            self._poll.register(descriptor, select.POLLIN)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, header: Mapping[str, Any], parts: Sequence[Part] = ()) -> Reply:
        """Any exception, such as KeyboardInterrupt, ends the worker."""
        streams = {self._stderr: bytearray(), self._journal: bytearray()}
        try:
            reply = self._exchange([json.dumps(header).encode(), *parts], streams)
        except BaseException:
            self.close()
            raise
        reply.stderr = streams[self._stderr].decode(errors="replace")
        reply.journal = bytes(streams[self._journal])
        if reply.status is not None:
            self.close()
        return reply

    def _exchange(self, parts: Sequence[Part], streams: Mapping[int, bytearray]) -> Reply:
        with contextlib.suppress(ConnectionError):  # then there is no reply, which tells the rest
            self._socket.sendall(struct.pack(f"{len(parts) + 1}Q", len(parts), *map(len, parts)), socket.MSG_NOSIGNAL)
            for part in parts:
                self._socket.sendall(part if isinstance(part, bytes) else part.data, socket.MSG_NOSIGNAL)
        while True:
            ready = [descriptor for descriptor, _ in self._poll.poll(_WAKE_MILLISECONDS)]
            if self._socket.fileno() in ready:
                break
            for descriptor in ready:
                self._take(descriptor, streams)
        try:
            sizes = self._receive(8 * int(self._receive(8).view(np.uint64)[0])).view(np.uint64)
            text, *rest = (self._receive(int(size)) for size in sizes)
            reply = Reply(json.loads(text.tobytes()), rest)
        except ConnectionError:
            reply = Reply(status=self._process.wait())
        for descriptor in (self._stdout, *streams):
            while self._take(descriptor, streams):
                pass
        return reply

    def _take(self, descriptor: int, streams: Mapping[int, bytearray]) -> bool:
        try:
            piece = os.read(descriptor, 1 << 16)
        except BlockingIOError:
            return False
        if descriptor != self._stdout:
            streams[descriptor].extend(piece)
        elif self._prints and piece:
            print(self._decoder.decode(piece), end="")
        return bool(piece)

    def _receive(self, size: int) -> Bytes:
        part = np.empty(size, np.uint8)
        rest = part.data
        while rest:
            count = self._socket.recv_into(rest)
            if count == 0:
                raise ConnectionResetError
            rest = rest[count:]
        return part


def show(reply: Reply) -> None:
    """Passes on what the worker wrote to its standard error, such as a log or the compiler's warnings."""
    if reply.stderr:
        print(reply.stderr, end="", file=sys.stderr)


def _pipe(reader: contextlib.ExitStack, writer: contextlib.ExitStack) -> tuple[int, int]:
    ends = os.pipe()
    os.set_blocking(ends[0], False)
    reader.callback(os.close, ends[0])
    writer.callback(os.close, ends[1])
    return ends


def _end(process: subprocess.Popen[bytes], descriptors: contextlib.ExitStack) -> None:
    if process.poll() is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    descriptors.close()
    process.wait()


def _disown() -> None:
    """A forked child must neither talk to its parent's workers nor keep them alive."""
    _no_fork.release()
    for worker in list(_workers):
        worker._process.returncode = 0
        worker.close()


_workers: weakref.WeakSet[Worker] = weakref.WeakSet()
_no_fork = threading.Lock()
os.register_at_fork(before=_no_fork.acquire, after_in_parent=_no_fork.release, after_in_child=_disown)
