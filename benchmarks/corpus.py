"""Fills a workspace through the real pipeline, in this process and with no worker running.

Embedding 100,000 chunks takes half an hour on two cores, so vectors are remembered between runs.
Import this inside `harness.installation()`.
"""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import psycopg
from django.conf import settings

from accounts.models import Member
from accounts.tenancy import as_worker, workspace_with_slug
from benchmarks import harness
from search.actions.collections import create_collection
from search.actions.documents import upload_texts
from search.evaluation import beir
from search.indexing import training
from search.inference.local import LocalEmbedder
from search.ingestion import embedding, queue, reading
from search.ingestion.intake import Submission
from search.models import Chunk, Job


def workspace(slug: str, documents: list[dict[str, str]], chunks: int | None = None) -> Member:
    """The admin of a workspace that holds about `chunks` chunks of the documents, or all.

    Each top folder of the external ids is a collection, so that permissions can follow topics.
    A workspace that an earlier run left under this slug is used as it is.
    """
    if existing := workspace_with_slug(slug):
        with as_worker(existing):
            admin = Member.objects.filter(is_admin=True).earliest("created_at")
    else:
        admin = harness.new_workspace(slug)
        add(admin, documents, chunks)
    embed(admin)
    return admin


def of_folder(folder: Path, chunks: int = 0) -> Member:
    slug = f"{folder.name}-{chunks}" if chunks else folder.name
    return workspace(slug, beir.documents(folder), chunks)


def add(admin: Member, documents: list[dict[str, str]], chunks: int | None = None) -> None:
    topics = defaultdict(list)
    for document in documents:
        folder, slash, _ = document["external_id"].partition("/")
        topics[folder if slash else "Documents"].append(Submission.of_text(**document))
    for name, submissions in topics.items():
        collection = create_collection(admin, name)
        for start in range(0, len(submissions), 100):
            upload_texts(admin, collection.id, submissions[start : start + 100])
            while queue.work(admin.workspace_id, Job.Stage.READ, reading.read):
                pass
            if chunks and chunk_count(admin) >= chunks:
                return


def embed(admin: Member, *, vacuum: bool = True) -> None:
    worked = False
    with _remembered_vectors():
        while queue.work(admin.workspace_id, Job.Stage.EMBED, embedding.embed):
            worked = True
    training.train_grown_indexes(admin.workspace_id)
    if worked and vacuum:
        vacuum_and_analyse()


def vacuum_and_analyse() -> None:
    """As autovacuum would, a little later."""
    with psycopg.connect(settings.INSTALLATION.owner_database_url, autocommit=True) as owner:
        owner.execute("VACUUM ANALYZE")


def chunk_count(admin: Member) -> int:
    with as_worker(admin.workspace_id):
        return Chunk.objects.filter(index__is_live=True).count()


@contextmanager
def _remembered_vectors() -> Iterator[None]:
    compute = LocalEmbedder.embed_passages
    harness.CACHE.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(harness.CACHE / "vectors.sqlite", timeout=60)) as memory:
        memory.execute("CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB)")

        def recall(embedder: Any, texts: Sequence[str]) -> np.ndarray:
            model = embedder._manifest.name
            digests = [hashlib.sha256(f"{model} {text}".encode()).digest() for text in texts]
            wanted = f"SELECT * FROM vectors WHERE digest IN ({','.join('?' * len(digests))})"
            known = dict(memory.execute(wanted, digests))
            if new := {d: text for d, text in zip(digests, texts, strict=True) if d not in known}:
                vectors = compute(embedder, list(new.values())).astype(np.float16)
                fresh = dict(zip(new, map(np.ndarray.tobytes, vectors), strict=True))
                with memory:
                    memory.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
                known |= fresh
            return np.stack([np.frombuffer(known[d], np.float16) for d in digests]).astype("f4")

        with mock.patch.object(LocalEmbedder, "embed_passages", recall):
            yield
