"""A Citewell of the benchmark's own, with Django set up on it in this process too.

Import the product's models only inside `installation()`.
"""

import argparse
import http.client
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

import orjson
import platformdirs

from assistant.launcher import management, servers
from assistant.launcher.installation import Installation
from tests.installation import Process, eventually, free_port, is_ready

CACHE = platformdirs.user_cache_path("citewell")


@contextmanager
def installation(keep: Path | None = None) -> Iterator[Path]:
    """Postgres and Redis on a temporary data directory, or on `keep`, to be used again."""
    with ExitStack() as stack:
        folder = keep or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="citewell-")))
        os.environ["CITEWELL_DATA_DIR"] = str(folder)
        os.environ.setdefault("CITEWELL_DOWNLOADS_DIR", str(CACHE))
        management.set_up_django()
        stack.enter_context(servers.running(Installation.from_environment()))
        from django.db import connection

        from assistant.project.schema import ensure_current

        stack.callback(connection.close_pool)  # Its threads cannot be joined once Python is ending.
        ensure_current(upgrade=True)
        yield folder


@contextmanager
def web_server() -> Iterator[str]:
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with Process("web", "--port", str(port)):
        eventually(lambda: is_ready(url), seconds=600)
        yield url


@contextmanager
def worker() -> Iterator[Process]:
    with Process("scheduler"), Process("worker") as process:
        yield process


def new_workspace(slug: str = "", language: str = "en") -> Any:
    """Returns its admin."""
    from assistant.workspaces import create_workspace

    slug = slug or f"bench-{uuid4().hex[:8]}"
    return create_workspace(slug, f"admin@{slug}.example", language=language)


class Client:
    """One member's kept-alive connection. The standard library's client adds the least time."""

    def __init__(self, url: str, member: Any) -> None:
        from accounts.actions.keys import create_key

        self.key = create_key(member, member, "Benchmark")[1]
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=600)

    def call(self, method: str, path: str, **fields: Any) -> Any:
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"}
        body = orjson.dumps(fields) if fields else None
        self._connection.request(method, f"/api/v1/{path}/", body, headers)
        response = self._connection.getresponse()
        content = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path} answered {response.status}: {content[:200]!r}")
        return orjson.loads(content) if content else None

    def search(self, query: str, **options: Any) -> list[Any]:
        return self.call("POST", "search", query=query, **options)["results"]

    def send(self, collection: str, documents: list[dict[str, str]]) -> None:
        for start in range(0, len(documents), 500):
            batch = documents[start : start + 500]
            self.call("POST", "documents/bulk", collection=collection, documents=batch)

    def wait(self, collection: str) -> dict[str, int]:
        while True:
            counts = self.call("GET", f"collections/{collection}")["counts"]
            if not counts["queued"] and not counts["processing"]:
                return counts
            time.sleep(0.25)


def milliseconds(action: Callable[[Any], object], inputs: Iterable[Any]) -> list[float]:
    times = []
    for each in inputs:
        started = time.perf_counter()
        action(each)
        times.append(1000 * (time.perf_counter() - started))
    return times


def p50_p95(times: list[float]) -> tuple[float, float]:
    cuts = statistics.quantiles(times, n=20, method="inclusive")
    return cuts[9], cuts[18]


def options(description: str | None, **more: Any) -> argparse.Namespace:
    """A BEIR folder and `--keep`, then an option for each of `more`, with that default."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="a data set in BEIR's layout")
    parser.add_argument("--keep", type=Path, help="a data directory to fill once and use again")
    for name, default in more.items():
        parser.add_argument(f"--{name}", type=type(default), default=default, help=f"({default})")
    return parser.parse_args()


def show(*cells: object) -> None:
    """One row of a Markdown table."""
    texts = (
        f"{cell:.3g}"
        if isinstance(cell, float) and cell < 1000
        else f"{cell:,.0f}"
        if isinstance(cell, float)
        else str(cell)
        for cell in cells
    )
    print(f"| {' | '.join(texts)} |", flush=True)
