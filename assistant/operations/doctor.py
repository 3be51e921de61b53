"""Looks an installation over. Each finding that is not well comes with its fix."""

import shutil
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any, NamedTuple

import redis
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files.storage import default_storage
from django.utils import timezone

from accounts import throttling
from accounts.database import execute
from accounts.schema import require_restricted_role
from accounts.tenancy import all_workspaces, as_worker
from assistant.operations.archive import models
from search import storage
from search.inference import ModelUnavailable
from search.model_choice import embedder_of, reranker_of
from search.models import Index, Job, Version

SAFE_PGVECTOR = (0, 7)  # The first with halfvec and Hamming distance. No vector index is used.
LEAST_FREE_BYTES = 2 * 2**30
LONGEST_IDLE = timedelta(minutes=1)


class Finding(NamedTuple):
    text: str
    fix: str = ""  # Empty when all is well.


def role() -> Finding:
    try:
        require_restricted_role()
    except ImproperlyConfigured as error:
        return Finding("The application's role is not restricted.", str(error))
    return Finding("The application's role cannot bypass row-level security.")


def policies() -> Finding:
    tables = [model._meta.db_table for model in models()]
    bare = execute(
        """SELECT relname FROM pg_class c WHERE relname = ANY (%s) AND NOT (
               relrowsecurity AND EXISTS (
                   SELECT FROM pg_policy WHERE polrelid = c.oid
                   AND (NOT polpermissive OR relname = 'accounts_user')))""",
        [tables],
    )
    if bare:
        return Finding(
            f"Row-level security is off or incomplete on {', '.join(name for (name,) in bare)}.",
            "Run `citewell prepare --repair`, and find out who changed it.",
        )
    return Finding(f"All {len(tables)} tables have their policies.")


def pgvector() -> Finding:
    [(version,)] = execute("SELECT extversion FROM pg_extension WHERE extname = 'vector'")
    is_old = tuple(map(int, version.split("."))) < SAFE_PGVECTOR
    return Finding(
        f"pgvector is {version}.", "Upgrade it, then ALTER EXTENSION vector UPDATE." * is_old
    )


def search_models() -> Finding:
    indexes = {
        str((each.embedder, each.reranker)): each for each in _in_every_workspace(Index.objects.all)
    }
    for index in indexes.values():
        try:
            embedder_of(index).embed_query("test")
            reranker_of(index).score("test", ["test"])
        except ModelUnavailable as error:
            return Finding(str(error), "Check its address and key, or run `citewell download`.")
    return Finding("Every workspace's embedder and reranker answer.")


def queue() -> Finding:
    try:
        throttling.connection().ping()
    except redis.RedisError as error:
        return Finding(f"Redis does not answer: {error}", "Start it, or correct REDIS_URL.")
    jobs = list(_in_every_workspace(lambda: Job.objects.values_list("due_at", "lease")))
    now = timezone.now()
    is_worked_on = any(lease and due > now for due, lease in jobs)
    if not is_worked_on and any(due < now - LONGEST_IDLE for due, _ in jobs):
        return Finding(
            f"{len(jobs):,} jobs wait, and no worker is taking them.",
            "Start `citewell serve`, or a worker and the scheduler.",
        )
    return Finding(f"Redis answers, and {len(jobs):,} jobs are under way.")


def disk() -> Finding:
    folder = settings.INSTALLATION.data_dir
    free = shutil.disk_usage(folder).free
    fix = "Free some space: with none, uploads and sign-ins fail." * (free < LEAST_FREE_BYTES)
    return Finding(f"{free / 2**30:.1f} GB are free in {folder}.", fix)


def files() -> Finding:
    named = set(
        _in_every_workspace(lambda: Version.objects.exclude(file="").values_list("file", flat=True))
    )
    try:
        stored = {name for workspace in all_workspaces() for name in storage.names_of(workspace)}
    except storage.FAILURES as error:
        return Finding(f"The file store does not answer: {error}", "Check CITEWELL_S3_URL.")
    if missing := sorted(named - stored):
        return Finding(
            f"{len(missing):,} uploaded files are missing from the store, such as {missing[0]}.",
            "They are still searched. Copy them from a backup's files/, or upload them again.",
        )
    old = timezone.now() - timedelta(hours=1)  # An upload's file is stored before its row.
    if strays := [
        name for name in sorted(stored - named) if default_storage.get_modified_time(name) < old
    ]:
        return Finding(
            f"{len(strays):,} stored files belong to no document: {', '.join(strays[:20])}.",
            "Uploads that were cut short left them. Delete them.",
        )
    return Finding(f"All {len(named):,} uploaded files are in the store.")


CHECKS = (role, policies, pgvector, search_models, queue, disk, files)


def _in_every_workspace(rows: Callable[[], Any]) -> Iterator[Any]:
    for workspace in all_workspaces():
        with as_worker(workspace):
            found = list(rows())
        yield from found
