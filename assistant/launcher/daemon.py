"""A server that may outlive the process that started it, and be stopped by another."""

import signal
import subprocess
import threading
import time
from abc import ABC, abstractmethod
from contextlib import suppress

import psutil

from assistant.launcher.errors import CannotStart
from assistant.launcher.installation import Installation
from assistant.launcher.locks import is_locked, locked

POLL_SECONDS = 0.01
# Long enough to replay a large write-ahead log after a crash.
PATIENCE_SECONDS = 600
LOG_BYTES = 20_000_000


class Daemon(ABC):
    """The server and its children inherit a file lock, which is how we know that they live."""

    name: str
    stop_signal: signal.Signals

    def __init__(self, installation: Installation) -> None:
        self.installation = installation
        self.directory = installation.data_dir / self.name
        self.lock = installation.data_dir / "locks" / self.name
        self.log = installation.data_dir / "logs" / f"{self.name}.log"

    @abstractmethod
    def prepare(self) -> list[str]:
        """Makes the directory ready for a start, and returns the command."""

    @abstractmethod
    def answers(self) -> bool: ...

    def ensure_started(self) -> None:
        launched = False
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.answers():
            if not is_locked(self.lock) and not launched:
                self._launch()
                launched = True
            elif not is_locked(self.lock) or time.monotonic() > deadline:
                last_lines = self.log.read_text(errors="replace").splitlines()[-8:]
                raise CannotStart("\n".join([f"{self.name} did not start:", *last_lines]))
            time.sleep(POLL_SECONDS)

    def stop(self) -> None:
        if not is_locked(self.lock):
            return
        with suppress(psutil.NoSuchProcess):
            psutil.Process(int(self.lock.read_text())).send_signal(self.stop_signal)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while is_locked(self.lock) and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)

    def _launch(self) -> None:
        command = self.prepare()
        self.log.parent.mkdir(exist_ok=True)
        if self.log.exists() and self.log.stat().st_size > LOG_BYTES:
            self.log.replace(self.log.with_suffix(".old"))
        with locked(self.lock) as lock, self.log.open("a") as log:
            process = subprocess.Popen(
                command,
                cwd=self.directory,
                env={"LC_ALL": "C"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fileno()],
                start_new_session=True,  # Ctrl-C must not reach it while others still use it.
            )
            # Overwritten in place, which works on a full disk too.
            with self.lock.open("r+") as record:
                record.write(f"{process.pid:<10}")
        threading.Thread(target=process.wait, daemon=True).start()
