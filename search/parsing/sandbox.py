"""Calling a function in a process that may hang, crash or run out of memory on its own.

Starting Python and importing a reader costs far more than reading a small file. So each calling
thread borrows a warm launcher (`launcher.py`), which forks a fresh process for every call.
"""

import json
import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from search.parsing import limits
from search.parsing.extraction import UnreadableFile

_TOO_SLOW = "Reading the file took too long. Split it into parts, or save a fresh copy."
OUT_OF_MEMORY = "Reading the file needs too much memory. Split it into parts, or save a fresh copy."
_CRASHED = (
    "The reader crashed on this file, which may be damaged or need too much memory. "
    "Save a fresh copy, or split it into parts."
)


class _Launcher:
    def __init__(self) -> None:
        # No setting or secret of ours reaches a process that handles untrusted bytes.
        environment = {
            "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
            "PYTHONUTF8": "1",
            "OMP_THREAD_LIMIT": "1",
            "OPENBLAS_NUM_THREADS": "1",
            # The PDF reader's allocator would reserve 1 GB at once, which the limit counts.
            "MIMALLOC_ARENA_RESERVE": "32MiB",
        }
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "search.parsing.launcher"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
        )

    def exchange(self, request: bytes) -> tuple[bytes, int] | None:
        """The reply and exit code of one call, or None if the launcher has gone."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests
        assert replies
        with suppress(BrokenPipeError, ValueError):
            requests.write(request)
            requests.flush()
            return replies.readline(), int(replies.readline())
        self._process.kill()
        self._process.communicate()
        return None


_idle: deque[_Launcher] = deque()
os.register_at_fork(after_in_child=_idle.clear)


def call(function: str, arguments: list[Any], *, preload: Sequence[str] = ()) -> Any:
    """The result of "module:function". Arguments and result travel as JSON."""
    request = {
        "function": function,
        "arguments": arguments,
        "preload": preload,
        "memory_bytes": limits.MAX_MEMORY_BYTES,
        "cpu_seconds": limits.MAX_CPU_SECONDS,
        "seconds": limits.MAX_SECONDS,
    }
    reply, exit_code = _exchange(json.dumps(request).encode() + b"\n")
    if exit_code:
        too_slow = -exit_code in (signal.SIGXCPU, signal.SIGALRM)
        raise UnreadableFile(_TOO_SLOW if too_slow else _CRASHED)
    outcome = json.loads(reply)
    if "refusal" in outcome:
        raise UnreadableFile(outcome["refusal"])
    return outcome["result"]


def _exchange(request: bytes) -> tuple[bytes, int]:
    while True:
        try:
            launcher, is_new = _idle.pop(), False
        except IndexError:
            launcher, is_new = _Launcher(), True
        if answer := launcher.exchange(request):
            _idle.append(launcher)
            return answer
        # An old launcher leaves when it has been idle; a new one has no such excuse.
        if is_new:
            raise ChildProcessError("The process that reads files stopped unexpectedly.")
