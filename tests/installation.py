"""Real Citewell processes on a data directory of the tests' own."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def eventually(condition, seconds=120):
    """The condition's first true value. The limit only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.03)
    return value


def is_ready(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/readyz").is_success


class Process:
    """One `citewell` command, such as `worker`, kept running."""

    def __init__(self, *arguments, environment=None):
        self.command, self.environment = [*MANAGE, *arguments], environment

    def start(self):
        self.process = subprocess.Popen(self.command, env=self.environment)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    @contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()


class Served(Process):
    """`citewell serve` on a data directory of its own."""

    def __init__(self, data_dir, command=MANAGE, **environment):
        self.port, self.citewell = free_port(), command
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = os.environ | {"CITEWELL_DATA_DIR": str(data_dir)} | environment
        self.command = [*command, "serve", "--port", str(self.port)]

    def start(self):
        self.process = subprocess.Popen(
            self.command, env=self.environment, stdout=subprocess.PIPE, text=True, cwd="/"
        )
        for line in self.process.stdout:
            if "/set-up/" in line:
                self.set_up_link = line.strip()
            if "is ready" in line:
                return
        raise AssertionError("It did not start.")

    def run(self, *arguments):
        command = [*self.citewell, *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, cwd="/"
        )
