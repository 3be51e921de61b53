"""The first stage: parse, chunk and index by keyword."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from uuid import UUID

import orjson
from django.conf import settings

from accounts.database import execute
from accounts.tenancy import as_worker
from search.indexing.lock import changing_documents
from search.ingestion import drafting, outcomes
from search.ingestion.embedding import CHUNKS_AT_ONCE, indexed_in
from search.ingestion.queue import Batch
from search.models import Index, Job, Version, VersionText
from search.parsing import Extraction, UnreadableFile, parse_file, parse_text
from search.storage import local_copy

_SAVE = """
    WITH read AS MATERIALIZED (
        SELECT * FROM json_to_recordset(%s)
        AS read (version uuid, title text, report jsonb, text text, blocks jsonb)
    ), described AS (
        UPDATE search_version v SET title = read.title, report = read.report
        FROM read WHERE v.id = read.version
    )
    INSERT INTO search_versiontext (workspace_id, version_id, text, blocks)
    SELECT (SELECT current_workspace()), version, text, blocks FROM read
    ON CONFLICT (version_id) DO UPDATE SET text = excluded.text, blocks = excluded.blocks
"""
_HAND_ON = """
    UPDATE search_job j
    SET stage = 'embed', cost = next.cost, attempts = 0, lease = NULL, due_at = now()
    FROM unnest(%s::bigint[], %s::float8[]) AS next (id, cost) WHERE j.id = next.id
"""


@dataclass
class _Reading:
    title: str
    parsed: Extraction | None  # None if the text was stored by an earlier reading.
    drafts: dict[int, list[drafting.Draft]]  # By index.


def read(batch: Batch) -> None:
    versions = [job.version for job in batch.jobs]
    with as_worker(batch.workspace):
        indexes = list(Index.objects.order_by("-is_live"))
        texts = {text.version_id: text for text in VersionText.objects.filter(version__in=versions)}
        present = indexed_in(versions)

    readings: dict[UUID, _Reading] = {}
    failures: dict[UUID, str] = {}
    for version in versions:
        lacking = [index for index in indexes if index.id not in present[version.id]]
        try:
            readings[version.id] = _read(
                version, texts.get(version.id), indexes[0].language, lacking
            )
        except UnreadableFile as error:
            failures[version.id] = str(error)

    with changing_documents(batch.workspace):
        jobs = list(batch.held())
        for job in jobs:
            if job.version_id in failures:
                outcomes.fail(job, failures[job.version_id])
        _store({job: readings[job.version_id] for job in jobs if job.version_id in readings})


def _read(
    version: Version, stored: VersionText | None, language: str, indexes: list[Index]
) -> _Reading:
    parsed = None
    if stored and stored.blocks is not None:
        extraction = stored.extraction()
    else:
        extraction = parsed = parse_text(stored.text) if stored else _parse_file(version, language)
        if not extraction.blocks:
            raise UnreadableFile("The document is empty: it holds no text.")
        version.title = (version.title or parsed.title or PurePosixPath(version.filename).stem)[
            :500
        ]
    drafts = {index.id: drafting.draft(index, version, extraction) for index in indexes}
    if not all(drafts.values()):
        raise UnreadableFile("The document is empty: it holds no text.")
    return _Reading(version.title, parsed, drafts)


def _parse_file(version: Version, language: str) -> Extraction:
    with local_copy(version.file) as path:
        return parse_file(path, version.filename, language=language, tesseract=settings.TESSERACT)


def _store(readings: dict[Job, _Reading]) -> None:
    parsed = [
        {
            "version": job.version_id,
            "title": reading.title,
            "report": reading.parsed.report,
            "text": reading.parsed.text,
            "blocks": list(map(tuple, reading.parsed.blocks)),
        }
        for job, reading in readings.items()
        if reading.parsed
    ]
    execute(_SAVE, [orjson.dumps(parsed).decode()], prepare=False)
    # With no older version to serve meanwhile, keywords alone are better than nothing.
    outcomes.make_live(
        [job.version for job in readings if not job.version.document.live_version_id]
    )
    for index in Index.objects.all():
        drafted = [
            (job.version, reading.drafts.get(index.id, [])) for job, reading in readings.items()
        ]
        drafting.store(index, drafted)
    costs = [
        sum(map(len, reading.drafts.values())) / CHUNKS_AT_ONCE for reading in readings.values()
    ]
    execute(_HAND_ON, [[job.id for job in readings], costs], prepare=False)
