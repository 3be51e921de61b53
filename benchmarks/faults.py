"""Breaks each part in turn during uploads and searches, and checks that nothing is lost.

`--disk` names a small file system of its own, such as a tmpfs, which is then also filled up.
"""

import random
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from benchmarks import harness
from tests.installation import Served, eventually, is_ready
from tests.loopback import serving

FAULTS = ("worker", "web", "scheduler", "redis", "postgres", "flush", "hanging model")


def main() -> None:
    asked = harness.options(__doc__, faults=100, seed=0, disk="")
    with (
        serving(lambda _: time.sleep(600)) as model,
        tempfile.TemporaryDirectory(dir=asked.disk or None) as folder,
        harness.installation(Path(folder)),
        Served(Path(folder), CITEWELL_LLM_URL=model.url, CITEWELL_LLM_MODEL="silent") as served,
    ):
        from search.evaluation import beir

        texts = [each["text"] for each in beir.documents(asked.folder)]
        soak = Soak(served, Path(folder), texts)
        soak.run(
            random.Random(asked.seed), asked.faults, [*FAULTS, *["full disk"] * bool(asked.disk)]
        )
        soak.verify()


class Soak:
    def __init__(self, served: Served, folder: Path, texts: list[str]) -> None:
        self.served, self.folder, self.texts = served, folder, texts
        self.admin = harness.new_workspace()
        client = harness.Client(served.url, self.admin)
        self.collection = client.call("POST", "collections", name="Soak")["id"]
        headers = {"Authorization": f"Bearer {client.key}"}
        self.http = httpx.Client(base_url=f"{served.url}/api/v1/", headers=headers, timeout=60)
        self.accepted: set[str] = set()
        self.outcomes: Counter[object] = Counter()

    def run(self, chance: random.Random, count: int, kinds: list[str]) -> None:
        stop, done = threading.Event(), Counter()
        traffic = threading.Thread(target=self._use, args=[stop])
        traffic.start()
        while done.total() < count:
            fault = chance.choice(kinds)
            with suppress(psutil.NoSuchProcess, StopIteration):
                self._cause(fault)
                done[fault] += 1
            time.sleep(chance.uniform(0.2, 1))
            eventually(lambda: is_ready(self.served.url))
        stop.set()
        traffic.join()
        harness.show("Faults", dict(done))
        harness.show("Replies meanwhile", dict(self.outcomes))

    def _use(self, stop: threading.Event) -> None:
        number = 0
        while not stop.wait(0.15):
            number += 1
            name, text = f"{number}.txt", self.texts[number % len(self.texts)]
            try:
                form = {"collection": self.collection, "external_id": name}
                upload = self.http.post("documents/", data=form, files={"file": (name, text)})
                self.accepted |= {name} if upload.is_success else set()
                search = self.http.post("search/", json={"query": text[:80]})
                self.outcomes.update([upload.status_code, search.status_code])
            except httpx.TransportError:
                self.outcomes["no connection"] += 1

    def _ask(self) -> object:
        with suppress(httpx.TransportError):
            question = {"question": self.texts[int(min(self.accepted or ["1.txt"])[:-4])][:80]}
            return self.http.post("ask/", json=question, timeout=200).json().get("notice")
        return None

    def _cause(self, fault: str) -> None:
        from accounts import throttling

        if fault == "flush":
            with suppress(Exception):
                throttling.connection().flushall()
        elif fault == "hanging model":
            threading.Thread(target=self._ask, daemon=True).start()
        elif fault == "full disk":
            with tempfile.TemporaryFile(dir=self.folder, buffering=0) as filler:
                until = time.monotonic() + 3
                while time.monotonic() < until:
                    with suppress(OSError):
                        filler.write(bytes(2**22))
                    time.sleep(0.001)
        elif fault in ("redis", "postgres"):
            psutil.Process(int((self.folder / "locks" / fault).read_text())).kill()
        else:
            children = psutil.Process(self.served.process.pid).children()
            next(each for each in children if fault in each.cmdline()).kill()

    def verify(self) -> None:
        from assistant.operations.archive import connect

        def is_idle() -> bool:
            counts = self.http.get(f"collections/{self.collection}/").json().get("counts")
            return bool(counts) and not counts["queued"] and not counts["processing"]

        started = time.monotonic()
        eventually(is_idle, seconds=900)
        with connect() as owner:
            ready = owner.execute(
                """SELECT external_id FROM search_document d WHERE status = 'ready' AND (
                       SELECT count(*) = count(DISTINCT start) AND count(*) = count(embedding)
                              AND count(*) > 0
                       FROM search_chunk WHERE document_id = d.id)"""
            )
            whole = self.accepted & {name for (name,) in ready}
            [(in_step,)] = owner.execute(
                """SELECT (SELECT sum(size) FROM search_posting)
                          = (SELECT sum(length(lexemes)) FROM search_chunk)"""
            )
        waited = f"{time.monotonic() - started:.0f} s after the last fault"
        harness.show("Accepted", len(self.accepted), "ready exactly once", len(whole), waited)
        harness.show("Postings match the chunks", in_step)
        harness.show("With the model hanging", self._ask())


if __name__ == "__main__":
    main()
