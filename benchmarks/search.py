"""Citewell over HTTP beside its peers in process: the same chunks, model and questions."""

import random
from statistics import fmean
from typing import Any
from uuid import uuid4

import numpy as np

from benchmarks import harness

SHARES = (1, 0.2, 0.02, 0.001)
ROUNDS = 2


def main() -> None:
    asked = harness.options(__doc__, chunks=0, peers="lancedb,haystack", questions=150)
    with harness.installation(asked.keep):
        from benchmarks import corpus, peers
        from search.evaluation import beir

        admin = corpus.of_folder(asked.folder, asked.chunks)
        questions = beir.questions(asked.folder)[: asked.questions]
        bench = Bench(admin, questions)
        engines = [peers.PEERS[name](bench.chunks) for name in filter(None, asked.peers.split(","))]
        print(f"{len(bench.chunks.texts):,} chunks, {len(questions)} questions")
        harness.show("Engine", "Share read", "nDCG@10", "Recall", "p50 ms", "p95 ms", "MB")
        with harness.web_server() as url:
            for share in SHARES if len(bench.collections) > 1 else [1]:
                bench.compare(url, engines, share)


class Bench:
    def __init__(self, admin: Any, questions: list[dict[str, Any]]) -> None:
        from django.conf import settings

        from accounts.database import execute
        from accounts.tenancy import as_worker
        from benchmarks.peers import Chunks
        from search.access import live_index
        from search.chunking import searchable_text
        from search.inference.original import OriginalNetwork
        from search.inference.store import originals_folder
        from search.model_choice import embedder_of
        from search.vectors import from_sent

        self.admin, self.questions = admin, questions
        with as_worker(admin.workspace_id):
            index = live_index()
            rows = execute(
                """SELECT d.external_id, d.collection_id, c.start, halfvec_send(c.embedding),
                          d.title, c.heading, c.table_header, c.text
                   FROM search_chunk c JOIN search_document d ON d.id = c.document_id
                   WHERE c.index_id = %s AND c.embedding IS NOT NULL ORDER BY c.id""",
                [index.id],
            )
            tables = ("chunk", "posting", "sketch")
            size = "SELECT sum(pg_column_size(t.*)) FROM search_{} t WHERE index_id = %s"
            self.size = sum(execute(size.format(table), [index.id])[0][0] or 0 for table in tables)
        self.collections = list(dict.fromkeys(row[1] for row in rows))
        self.row_of = {(row[0], row[2]): number for number, row in enumerate(rows)}
        self.chunks = Chunks(
            [row[0] for row in rows],
            np.array([self.collections.index(row[1]) for row in rows]),
            [searchable_text(*row[4:]) for row in rows],
            from_sent(row[3] for row in rows),
        )
        model, originals = index.embedder, originals_folder(settings.MODELS_DIR)
        self.encoder = OriginalNetwork(
            "embedder", model["name"], model["revision"], originals
        ).model
        self.embedder = embedder_of(index)

    def encode(self, text: str) -> np.ndarray:
        return self.encoder.encode(text, normalize_embeddings=True)

    def compare(self, url: str, engines: list[Any], share: float) -> None:
        topics = self._topics(share)
        readable = np.isin(self.chunks.topics, topics)
        client, among = harness.Client(url, self._reader(topics)), None if share == 1 else topics

        def ours(text: str, limit: int, mode: str = "hybrid") -> list[int]:
            hits = client.search(text, limit=limit, mode=mode)
            return [self.row_of[hit["external_id"], hit["start"]] for hit in hits]

        systems = {
            "Citewell, over HTTP": (ours, lambda text, _: ours(text, 10, "vector"), self.size)
        }
        for engine in engines:
            systems[engine.name] = (
                lambda text, limit, e=engine: e.search(text, self.encode(text), among, limit),
                lambda _, vector, e=engine: e.nearest(vector, among),
                engine.size(),
            )
        texts = [question["text"] for question in self.questions]
        quality = {
            name: (self._ndcg(search) if share == 1 else "", self._recall(nearest, readable))
            for name, (search, nearest, _) in systems.items()
        }
        times: dict[str, list[float]] = {name: [] for name in systems}
        for _ in range(ROUNDS):  # In turns, so that a slow spell of the machine hits them all.
            for name, (search, *_) in systems.items():
                times[name] += harness.milliseconds(lambda text, s=search: s(text, 10), texts)
        for name, (*_, size) in systems.items():
            figures = *quality[name], *harness.p50_p95(times[name]), round(size / 1e6)
            harness.show(name, f"{readable.mean():.2%}", *figures)

    def _topics(self, share: float) -> list[int]:
        """Whole collections, so that permissions follow topics."""
        sizes, chosen = np.bincount(self.chunks.topics), []
        room = share * sizes.sum()
        for topic in random.Random(0).sample(range(len(sizes)), len(sizes)):
            if sizes[topic] <= room:
                chosen.append(topic)
                room -= sizes[topic]
        return chosen

    def _reader(self, topics: list[int]) -> Any:
        from accounts.actions.keys import create_service_account
        from search.actions.sharing import set_readers
        from search.grants import Grantees

        reader, _ = create_service_account(self.admin, uuid4().hex)
        for topic in topics:
            set_readers(self.admin, self.collections[topic], Grantees(members=[reader.id]))
        return reader

    def _ndcg(self, search: Any) -> float:
        from search.evaluation.metrics import ndcg

        rankings = (
            [self.chunks.names[row] for row in search(q["text"], 50)] for q in self.questions
        )
        documents = (list(dict.fromkeys(ranking)) for ranking in rankings)
        return fmean(map(ndcg, documents, (each["grades"] for each in self.questions), strict=True))

    def _recall(self, nearest: Any, readable: np.ndarray) -> float:
        """The share of an exact scan's top 10. Any of several copies of a chunk will do."""
        shares = []
        for question in self.questions:
            vector = self.embedder.embed_query(question["text"])
            scores = self.chunks.vectors @ vector
            tenth = np.sort(scores[readable])[-10]
            shares.append((scores[nearest(question["text"], vector)] >= tenth - 2e-4).sum() / 10)
        return fmean(shares)


if __name__ == "__main__":
    main()
