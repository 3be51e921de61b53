"""The far side of `sandbox.py`: forks one limited process for each request on standard input.

It never opens a document itself, so no call inherits anything of another. Each request is answered
with two lines: whatever the forked process wrote, and its exit code.
"""

import json
import os
import resource
import select
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

from search.parsing.extraction import UnreadableFile
from search.parsing.sandbox import OUT_OF_MEMORY

_IDLE_SECONDS = 60


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    replies = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Libraries print.
    while select.select([0], [], [], _IDLE_SECONDS)[0] and (line := sys.stdin.readline()):
        request = json.loads(line)
        for module in request["preload"]:
            import_module(module)
        module, _, name = request["function"].partition(":")
        function = getattr(import_module(module), name)
        ended, running = os.pipe()
        if not (child := os.fork()):
            _run(function, request, replies)
        os.close(running)
        if ended not in select.select([0, ended], [], [])[0]:
            os.kill(child, signal.SIGKILL)  # The caller has died.
            return
        os.close(ended)
        exit_code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        os.write(replies, f"\n{exit_code}\n".encode())


def _run(function: Any, request: dict[str, Any], replies: int) -> NoReturn:
    exit_code = 1
    try:
        _limit(request)
        with os.fdopen(replies, "wb") as stream:
            stream.write(_outcome(function, request["arguments"]))
        exit_code = 0
    except Exception:  # noqa: BLE001
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(exit_code)


def _limit(request: dict[str, Any]) -> None:
    os.close(0)
    os.open(os.devnull, os.O_RDONLY)
    signal.alarm(request["seconds"])
    sys.setrecursionlimit(20_000)  # Old web pages nest their unclosed tags very deeply.
    for kind, soft, hard in (
        (resource.RLIMIT_CORE, 0, 0),
        (resource.RLIMIT_CPU, request["cpu_seconds"], request["cpu_seconds"] + 5),
        (resource.RLIMIT_DATA, request["memory_bytes"], request["memory_bytes"]),
    ):
        with suppress(ValueError):  # The system's own limit is lower, or it has no such limit.
            resource.setrlimit(kind, (soft, hard))


def _outcome(function: Any, arguments: list[Any]) -> bytes:
    try:
        return json.dumps({"result": function(*arguments)}, ensure_ascii=False).encode()
    except UnreadableFile as refusal:
        reason = str(refusal)
    except MemoryError:
        reason = OUT_OF_MEMORY
    return json.dumps({"refusal": reason}).encode()


if __name__ == "__main__":
    serve()
