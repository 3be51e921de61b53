"""Leases on jobs. A worker that dies just stops renewing, and its jobs come due again."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID, uuid4

from django.db import DatabaseError, connection
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from accounts.tenancy import as_worker
from search import surprises
from search.indexing.lock import changing_documents
from search.inference import ModelUnavailable
from search.ingestion import outcomes
from search.models import Job

LEASE = timedelta(seconds=15)
MAX_ATTEMPTS = 8
_LARGEST_BATCH = 500
logger = logging.getLogger(__name__)


@dataclass
class Batch:
    workspace: UUID
    lease: UUID
    jobs: list[Job]

    def held(self) -> QuerySet[Job]:
        """Those that have not been cancelled, or given to another worker, since the claim."""
        jobs = Job.objects.filter(id__in=[job.id for job in self.jobs], lease=self.lease)
        return jobs.order_by("id").prefetch_related("version__document")


def work(workspace: UUID, stage: str, process: Callable[[Batch], None]) -> bool:
    """Claim and process one batch. Returns whether there was any."""
    batch = _claim(workspace, stage)
    if batch is None:
        return False
    if not batch.jobs:
        return True
    try:
        with _renewing(batch):
            process(batch)
    except ModelUnavailable as error:
        _set_back(batch, f"The embedding model is unavailable: {error}", error.retry_after)
    except Exception as error:  # noqa: BLE001
        _set_back(batch, surprises.logged(error, "Indexing", workspace), retry_after=0)
    return True


def _claim(workspace: UUID, stage: str) -> Batch | None:
    with changing_documents(workspace):
        due = Job.objects.filter(workspace=workspace, stage=stage, due_at__lte=Now())
        queue = due.order_by("priority", "id").values_list("id", "priority", "cost", "attempts")
        chosen = due.filter(id__in=_first_batch(list(queue[:_LARGEST_BATCH])))
        jobs = list(chosen.order_by("id").prefetch_related("version__document"))
        if not jobs:
            return None
        batch = Batch(workspace, uuid4(), jobs)
        if jobs[0].attempts >= MAX_ATTEMPTS:
            outcomes.fail(batch.jobs.pop(), "The worker stopped each time that it took this file.")
        else:
            # Counted now, because a file that kills its worker leaves no chance to count later.
            chosen.update(lease=batch.lease, due_at=Now() + LEASE, attempts=F("attempts") + 1)
            outcomes.begin(jobs)
        return batch


def _first_batch(queue: list[tuple[int, int, float, int]]) -> list[int]:
    """Jobs of one priority. One that has failed before goes alone, so that it fails alone."""
    chosen: list[int] = []
    room = 1.0
    for id, priority, cost, attempts in queue:
        room -= 1 if attempts else cost
        if chosen and (room < 0 or priority != queue[0][1]):
            break
        chosen.append(id)
    return chosen


def _set_back(batch: Batch, reason: str, retry_after: float | None) -> None:
    with changing_documents(batch.workspace):
        for job in batch.held():
            if job.attempts >= MAX_ATTEMPTS or (retry_after is None and len(batch.jobs) == 1):
                outcomes.fail(job, reason)
            else:
                wait = timedelta(seconds=max(retry_after or 0, 3 ** (job.attempts - 1)))
                Job.objects.filter(id=job.id).update(lease=None, due_at=Now() + wait)


@contextmanager
def _renewing(batch: Batch) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE.total_seconds() / 3):
            try:
                with as_worker(batch.workspace):
                    free = batch.held().select_for_update(skip_locked=True)
                    Job.objects.filter(id__in=free.values("id")).update(due_at=Now() + LEASE)
            except DatabaseError:
                logger.warning("Could not renew a lease in workspace %s", batch.workspace)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()
