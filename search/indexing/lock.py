from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from accounts.database import execute
from accounts.tenancy import as_worker


@contextmanager
def changing_documents(workspace: UUID) -> Iterator[None]:
    """A worker's transaction in which nobody else changes this workspace's documents or indexes.

    Any two documents share postings, so finer locks would only trade waiting for deadlocks.
    Parsing and embedding happen outside it, and searches never wait for it.
    """
    with as_worker(workspace):
        execute("SELECT pg_advisory_xact_lock(%s)", [workspace.int >> 65])
        yield
