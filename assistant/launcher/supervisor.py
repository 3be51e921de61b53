"""Keeps child processes running, and makes sure that they end with their parent."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

LIFELINE = "CITEWELL_SUPERVISED"
GRACE_SECONDS = 8
STEADY_SECONDS = 10
LONGEST_DELAY_SECONDS = 8


class Child:
    """One `citewell` command, in a process group of its own."""

    def __init__(self, *arguments: str) -> None:
        self.arguments = arguments
        self.name = arguments[0]
        self.delay = 0.0
        self.restart_at: float | None = None
        self._start()

    def _start(self) -> None:
        self.started_at = time.monotonic()
        self.process = subprocess.Popen(
            # -P: a folder named `search` where the user happens to stand must not be imported.
            [sys.executable, "-P", "-m", "assistant.launcher", *self.arguments],
            stdin=subprocess.PIPE,
            env=os.environ | {LIFELINE: "1", "PYTHONPATH": _import_path()},
            start_new_session=True,
        )

    def restart_if_dead(self) -> None:
        now = time.monotonic()
        if self.process.poll() is None:
            return
        if self.restart_at is None:
            self._kill_group()
            was_steady = now - self.started_at > STEADY_SECONDS
            self.delay = 0 if was_steady else min(self.delay * 2 + 0.25, LONGEST_DELAY_SECONDS)
            self.restart_at = now + self.delay
            status = self.process.returncode
            print(f"{self.name} ended with status {status}; starting it again", file=sys.stderr)
        if now >= self.restart_at:
            self.restart_at = None
            self._start()

    def stop(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.terminate()
            self.process.wait(GRACE_SECONDS)
        if self.restart_at is None:
            self._kill_group()
        self.process.wait()

    def _kill_group(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        if self.process.stdin:
            self.process.stdin.close()


def end_with_supervisor() -> None:
    """In a child: standard input closes when the supervisor dies, even of kill -9."""

    def watch() -> None:
        os.read(0, 1)
        os.killpg(0, signal.SIGKILL)

    if os.environ.pop(LIFELINE, None):
        threading.Thread(target=watch, daemon=True).start()


def _import_path() -> str:
    """A checkout that is not installed is found only through the parent's own path."""
    return os.pathsep.join(sys.path)
