"""Search among many workspaces, or in one that is ten times as large. It changes `--keep`."""

from itertools import cycle, islice
from typing import Any

import numpy as np

from benchmarks import harness

# Copies keep their text, and their vectors get noise that leaves a cosine of about 0.96.
_NOISE = 0.3
_COPY = """
    INSERT INTO search_chunk (
        workspace_id, index_id, number, document_id, version_id, audience_id, page, start, "end",
        length, digest, lexemes, heading, table_header, text, embedding
    )
    SELECT workspace_id, index_id, number + %(shift)s, document_id, version_id, audience_id, page,
           start, "end", length, digest, lexemes, heading, table_header, text,
           l2_normalize(embedding + (%(noise)s::halfvec[])[1 + mod(number, 97)])
    FROM search_chunk
    WHERE index_id = %(index)s AND number >= %(start)s AND number < %(end)s ORDER BY number
    RETURNING id
"""


def main() -> None:
    asked = harness.options(__doc__, chunks=0, times=1, workspaces=1)
    with harness.installation(asked.keep):
        from benchmarks import corpus
        from search.evaluation import beir

        admin = corpus.of_folder(asked.folder, asked.chunks)
        queries = [each["text"] for each in beir.questions(asked.folder)][:100]
        measure(admin, queries)
        documents = cycle(beir.documents(asked.folder)[:200])
        for _ in range(asked.workspaces - 1):
            corpus.add(neighbour := harness.new_workspace(), list(islice(documents, 10)))
            corpus.embed(neighbour, vacuum=False)
        multiply(admin, asked.times)
        corpus.vacuum_and_analyse()
        measure(admin, queries)
        share_the_largest(admin)


def measure(admin: Any, queries: list[str]) -> None:
    from accounts.tenancy import all_workspaces
    from benchmarks import corpus

    with harness.web_server() as url:
        search = harness.Client(url, admin).search
        times = harness.milliseconds(search, queries * 4)[len(queries) :]
    sizes = f"{corpus.chunk_count(admin):,} chunks", f"{len(all_workspaces()):,} workspaces"
    harness.show(*sizes, *harness.p50_p95(times))


def multiply(admin: Any, times: int) -> None:
    from accounts.database import execute
    from accounts.tenancy import as_worker
    from search.access import live_index_of
    from search.indexing import postings, training
    from search.vectors import literal

    index, random = live_index_of(admin), np.random.default_rng(0)
    count = index.chunks_numbered
    for copy in range(1, times):
        noise = [literal(row) for row in random.normal(0, _NOISE / 384**0.5, (97, 384))]
        for start in range(0, count, 20_000):
            part = {"shift": copy * count, "start": start, "end": min(start + 20_000, count)}
            with as_worker(admin.workspace_id):
                copied = execute(_COPY, part | {"index": index.id, "noise": noise})
                postings.add([chunk for (chunk,) in copied])
    with as_worker(admin.workspace_id):
        index.chunks_numbered *= times
        index.save(update_fields=["chunks_numbered"])
    training.train_grown_indexes(admin.workspace_id)


def share_the_largest(admin: Any) -> None:
    from accounts.tenancy import as_worker
    from search.models import Tally

    with as_worker(admin.workspace_id):
        largest = Tally.objects.select_related("audience").latest("chunks")
    with harness.web_server() as url:
        client, path = harness.Client(url, admin), f"collections/{largest.audience.collection_id}"
        times = harness.milliseconds(
            lambda everyone: client.call("PUT", f"{path}/access", everyone=everyone),
            [True, False] * 10,
        )
    harness.show(f"Sharing {largest.chunks:,} chunks", *harness.p50_p95(times))


if __name__ == "__main__":
    main()
