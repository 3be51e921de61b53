"""From a version's text to rows of the chunk table."""

from hashlib import blake2b
from typing import Any

import orjson
from django.db.models import F

from accounts.database import execute
from search import chunking, expansions
from search.analysis import analyzer_for
from search.indexing import publishing
from search.model_choice import embedder_of, expander_of
from search.models import Index, Version
from search.parsing import Extraction

Draft = dict[str, Any]

# A passage that the document's last version also had keeps its vector.
_INSERT = """
    WITH known AS MATERIALIZED (
        SELECT DISTINCT ON (document_id, digest) document_id, digest, embedding
        FROM search_chunk
        WHERE version_id = ANY (%(replaced)s::uuid[]) AND index_id + 0 = %(index)s
          AND embedding IS NOT NULL
    )
    INSERT INTO search_chunk (
        workspace_id, index_id, number, document_id, version_id, audience_id, page, start, "end",
        length, digest, lexemes, expansion, heading, table_header, text, embedding
    )
    SELECT %(workspace)s, %(index)s, new.*, known.embedding
    FROM json_to_recordset(%(drafts)s) AS new (
        number int, document uuid, version uuid, audience bigint, page int, start int, "end" int,
        length int, digest uuid, lexemes tsvector, expansion tsvector, heading text,
        table_header text, text text
    )
    LEFT JOIN known ON (known.document_id, known.digest) = (new.document, new.digest)
    ORDER BY new.number
    RETURNING id, audience_id
"""
_INSERTED_AT_ONCE = 4000


def draft(index: Index, version: Version, extraction: Extraction) -> list[Draft]:
    analyzer, count_tokens = analyzer_for(index.language), embedder_of(index).count_tokens
    limit = min(index.chunk_tokens, embedder_of(index).max_tokens)
    drafts: list[Draft] = []
    wholes = []
    for passage in chunking.chunk(
        extraction, title=version.title, count_tokens=count_tokens, max_tokens=limit
    ):
        text = extraction.text[passage.start : passage.end]
        whole = chunking.searchable_text(version.title, passage.heading, passage.table_header, text)
        wholes.append(whole)
        lexemes, length = analyzer.tsvector(whole)
        drafts.append(
            {
                "page": passage.page,
                "start": passage.start,
                "end": passage.end,
                "heading": passage.heading,
                "table_header": passage.table_header,
                "text": text,
                "lexemes": lexemes,
                "length": length,
                "digest": blake2b(whole.encode(), digest_size=16).hexdigest(),
            }
        )
    if index.sparse:
        for each, weights in zip(drafts, expander_of(index).expand_passages(wholes), strict=True):
            each["expansion"] = expansions.as_tsvector(weights)
    return drafts


def store(index: Index, drafted: list[tuple[Version, list[Draft]]]) -> None:
    """Chunks of a live version are readable at once; the others wait, hidden, to go live."""
    rows: list[Draft] = []
    replaced = []
    for version, drafts in drafted:
        document = version.document
        is_live = document.live_version_id == version.id
        if not is_live:
            replaced.append(document.live_version_id)
        audience = document.audience_id if is_live and not document.trashed_at else None
        place = {"document": document.id, "version": version.id, "audience": audience}
        rows += (draft | place for draft in drafts)
    for number, row in enumerate(rows, index.chunks_numbered):
        row["number"] = number
    Index.objects.filter(id=index.id).update(chunks_numbered=F("chunks_numbered") + len(rows))

    shared = {"workspace": index.workspace_id, "index": index.id, "replaced": replaced}
    for start in range(0, len(rows), _INSERTED_AT_ONCE):
        part = orjson.dumps(rows[start : start + _INSERTED_AT_ONCE]).decode()
        inserted = execute(_INSERT, shared | {"drafts": part}, prepare=False)
        publishing.index([chunk for chunk, audience in inserted if audience])
