"""From upload to ready through the whole pipeline, beside a bare encode() of the same text."""

import textwrap
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import cycle, islice
from typing import Any

import httpx
import psutil

from benchmarks import harness
from tests.files import pdf
from tests.installation import eventually


def main() -> None:
    asked = harness.options(__doc__, documents=1400, pages=200, parts="rate,latency,size")
    with harness.installation(asked.keep), harness.web_server() as url, harness.worker() as worker:
        from search.evaluation import beir

        documents = beir.documents(asked.folder)[: asked.documents]
        bench = Bench(url, documents, worker.process.pid)
        bench.ready_after(lambda own: own.upload("warm.pdf", bench.pdf(1)))
        if "rate" in asked.parts:
            bench.rate(
                f"{len(documents):,} short documents", lambda own: own.send(own.shelf, documents)
            )
            bench.rate(
                f"A PDF of {asked.pages} pages",
                lambda own: own.upload("a.pdf", bench.pdf(asked.pages)),
            )
        if "latency" in asked.parts:
            bench.latency([question["text"] for question in beir.questions(asked.folder)][:100])
        if "size" in asked.parts:
            bench.size()


class Tenant(harness.Client):
    def __init__(self, url: str) -> None:
        self.url, self.admin = url, harness.new_workspace()
        super().__init__(url, self.admin)
        self.shelf = self.call("POST", "collections", name="Benchmark")["id"]

    def upload(self, name: str, content: bytes) -> None:
        httpx.post(
            f"{self.url}/api/v1/documents/",
            data={"collection": self.shelf},
            files={"file": (name, content)},
            headers={"Authorization": f"Bearer {self.key}"},
            timeout=600,
        ).raise_for_status()

    def await_stage(self, *stages: str) -> None:
        from accounts.tenancy import as_worker
        from search.models import Job

        def is_past() -> bool:
            with as_worker(self.admin.workspace_id):
                return not Job.objects.filter(stage__in=stages).exists()

        eventually(is_past, seconds=3600)

    def passages(self) -> list[str]:
        from accounts.tenancy import as_worker
        from search.chunking import searchable_text
        from search.models import Chunk

        with as_worker(self.admin.workspace_id):
            parts = Chunk.objects.values_list("document__title", "heading", "table_header", "text")
            return [searchable_text(*each) for each in parts]

    def erase(self) -> None:
        from assistant.workspaces import erase_workspace

        erase_workspace(self.admin.workspace_id)


class Bench:
    def __init__(self, url: str, documents: list[dict[str, str]], worker: int) -> None:
        self.url, self.documents, self.worker = url, documents, psutil.Process(worker)

    def pdf(self, pages: int) -> bytes:
        lines = cycle(line for each in self.documents for line in textwrap.wrap(each["text"], 90))
        return pdf(["\n".join(islice(lines, 40)) for _ in range(pages)])

    def ready_after(self, send: Callable[[Tenant], Any]) -> tuple[Tenant, float, float]:
        own, started = Tenant(self.url), time.perf_counter()
        send(own)
        own.await_stage("read")
        findable = time.perf_counter() - started
        own.await_stage("read", "embed")
        return own, findable, time.perf_counter() - started

    def rate(self, name: str, send: Callable[[Tenant], Any]) -> None:
        from django.conf import settings

        from search.inference import default_embedder, prepare
        from search.inference.original import OriginalNetwork
        from search.inference.store import originals_folder

        own, findable, ready = self.ready_after(send)
        passages, spec = (
            own.passages(),
            prepare(default_embedder("en"), "embedder", settings.MODELS_DIR),
        )
        model = OriginalNetwork(
            "embedder", spec.name, spec.revision, originals_folder(settings.MODELS_DIR)
        ).model
        model.encode(passages[:8])
        [bare] = harness.milliseconds(model.encode, [passages])
        count = len(passages)
        harness.show(
            name,
            f"{count} chunks",
            f"by keyword {count / findable:.0f}/s",
            f"ready {count / ready:.1f}/s",
            f"encode() {1000 * count / bare:.1f}/s",
            f"{bare / 1000 / ready:.2f} times",
        )

    def latency(self, queries: list[str]) -> None:
        def one_page() -> float:
            return sorted(
                self.ready_after(lambda own: own.upload("a.pdf", self.pdf(1)))[2] for _ in range(5)
            )[2]

        searcher, *_ = self.ready_after(lambda own: own.send(own.shelf, self.documents[:100]))
        harness.milliseconds(searcher.search, queries)
        idle = one_page(), harness.p50_p95(harness.milliseconds(searcher.search, queries))[1]
        importer = Tenant(self.url)
        many = [
            each | {"external_id": str(n)} for n, each in zip(range(10_000), cycle(self.documents))
        ]
        importer.send(importer.shelf, many)
        busy = one_page(), harness.p50_p95(harness.milliseconds(searcher.search, queries))[1]
        importer.erase()
        harness.show(
            "One page to ready, s", f"idle {idle[0]:.2f}", f"behind 10,000 documents {busy[0]:.2f}"
        )
        harness.show("Search p95, ms", f"idle {idle[1]:.1f}", f"during that import {busy[1]:.1f}")

    def size(self) -> None:
        """Until findable by keyword, and through the first seconds of embedding, 48 at a time."""
        from tests.files import xlsx

        def sheet(rows: int) -> bytes:
            return xlsx(
                [
                    ["Order", "City", "Sum"],
                    *([f"A-{n}", f"City {n % 97}", n / 4] for n in range(rows)),
                ]
            )

        files = {f"{n:,} pages.pdf": self.pdf(n) for n in (500, 2000)}
        for name, content in (
            files | {f"{n:,} rows.xlsx": sheet(n) for n in (50_000, 200_000)}
        ).items():
            own, peak, done = Tenant(self.url), [0], threading.Event()
            threading.Thread(target=self._watch_memory, args=[peak, done]).start()
            started = time.perf_counter()
            own.upload(name, content)
            own.await_stage("read")
            seconds = time.perf_counter() - started
            time.sleep(5)
            done.set()
            harness.show(
                name,
                f"{len(own.passages()):,} chunks",
                f"{seconds:.1f} s",
                f"peak {peak[0] / 1e6:.0f} MB",
            )
            own.erase()

    def _watch_memory(self, peak: list[int], done: threading.Event) -> None:
        while not done.wait(0.1):
            with suppress(psutil.NoSuchProcess):
                family = [self.worker, *self.worker.children(recursive=True)]
                peak[0] = max(peak[0], sum(each.memory_info().rss for each in family))


if __name__ == "__main__":
    main()
