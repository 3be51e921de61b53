"""Other engines, given the same chunks and vectors, and used as their own guides show."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psycopg
from django.conf import settings

os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"


class Chunks(NamedTuple):
    names: list[str]  # Each one's document.
    topics: np.ndarray
    texts: list[str]
    vectors: np.ndarray


class Lance:
    name = "sentence-transformers + LanceDB, in process"

    def __init__(self, chunks: Chunks) -> None:
        import lancedb
        import pyarrow

        self._folder = tempfile.TemporaryDirectory()
        vectors = pyarrow.FixedSizeListArray.from_arrays(
            chunks.vectors.ravel(), chunks.vectors.shape[1]
        )
        columns = {
            "row": np.arange(len(chunks.texts)),
            "topic": chunks.topics,
            "text": chunks.texts,
        }
        self._table = lancedb.connect(self._folder.name).create_table(
            "chunks", pyarrow.table(columns | {"vector": vectors})
        )
        self._table.create_fts_index("text")
        self._table.create_scalar_index("topic")
        if len(chunks.texts) > 10_000:
            self._table.create_index(metric="cosine", index_type="IVF_HNSW_SQ")

    def search(self, text: str, vector: Any, topics: Sequence[int] | None, limit: int) -> list[int]:
        hybrid = self._table.search(query_type="hybrid").vector(vector).text(text)
        return self._rows(hybrid, topics, limit)

    def nearest(self, vector: Any, topics: Sequence[int] | None) -> list[int]:
        return self._rows(self._table.search(vector), topics, 10)

    def size(self) -> int:
        return sum(f.stat().st_size for f in Path(self._folder.name).rglob("*") if f.is_file())

    def _rows(self, query: Any, topics: Sequence[int] | None, limit: int) -> list[int]:
        if topics:
            query = query.where(f"topic IN ({','.join(map(str, topics))})", prefilter=True)
        found = query.distance_type("cosine").select(["row", "text"]).limit(limit).to_arrow()
        return found["row"].to_pylist()


class Haystack:
    name = "sentence-transformers + Haystack on pgvector, in process"

    def __init__(self, chunks: Chunks) -> None:
        from haystack import Document
        from haystack.components.joiners import DocumentJoiner
        from haystack.utils import Secret
        from haystack_integrations.components.retrievers import pgvector as retrievers
        from haystack_integrations.document_stores.pgvector import PgvectorDocumentStore

        self._url = settings.INSTALLATION.owner_database_url
        options = {
            "connection_string": Secret.from_token(self._url),
            "embedding_dimension": chunks.vectors.shape[1],
            "table_name": "haystack",
        }
        PgvectorDocumentStore(**options, recreate_table=True).write_documents(
            [
                Document(
                    id=str(row), content=text, embedding=vector.tolist(), meta={"topic": int(topic)}
                )
                for row, (topic, text, vector) in enumerate(zip(*chunks[1:], strict=True))
            ]
        )
        store = PgvectorDocumentStore(**options, search_strategy="hnsw")
        self._by_vector = retrievers.PgvectorEmbeddingRetriever(document_store=store)
        self._by_words = retrievers.PgvectorKeywordRetriever(document_store=store)
        self._joiner = DocumentJoiner("reciprocal_rank_fusion")

    def search(self, text: str, vector: Any, topics: Sequence[int] | None, limit: int) -> list[int]:
        asked = (self._by_vector, vector.tolist()), (self._by_words, text)
        lists = [each.run(query, _among(topics), limit)["documents"] for each, query in asked]
        return [int(each.id) for each in self._joiner.run(lists, limit)["documents"]]

    def nearest(self, vector: Any, topics: Sequence[int] | None) -> list[int]:
        found = self._by_vector.run(vector.tolist(), _among(topics), 10)["documents"]
        return [int(each.id) for each in found]

    def size(self) -> int:
        with psycopg.connect(self._url) as owner:
            return owner.execute("SELECT pg_total_relation_size('haystack')").fetchone()[0]


def _among(topics: Sequence[int] | None) -> dict[str, Any] | None:
    return {"field": "meta.topic", "operator": "in", "value": list(topics)} if topics else None


PEERS = {"lancedb": Lance, "haystack": Haystack}
