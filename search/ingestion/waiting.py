"""For commands, which must finish whether or not a worker is running."""

import time
from collections.abc import Iterator
from uuid import UUID

from django.db.models.functions import Now

from accounts.tenancy import as_worker
from search.indexing import training
from search.ingestion import embedding, queue, reading
from search.models import Job

_PAUSE = 0.1
_PATIENCE = 10  # Pauses for which work may lie untaken before this process does it.


def jobs_left(workspace: UUID, collection: UUID | None = None) -> Iterator[int]:
    """Yields how many are left, again and again, until none is."""
    untaken = 0
    while True:
        with as_worker(workspace):
            jobs = Job.objects.filter(workspace=workspace)
            left = (
                jobs.filter(version__document__collection=collection) if collection else jobs
            ).count()
            is_worked_on = jobs.filter(lease__isnull=False, due_at__gt=Now()).exists()
        yield left
        if not left:
            break
        untaken = 0 if is_worked_on else untaken + 1
        if untaken < _PATIENCE or not (
            queue.work(workspace, Job.Stage.READ, reading.read)
            or queue.work(workspace, Job.Stage.EMBED, embedding.embed)
        ):
            time.sleep(_PAUSE)
    training.train_grown_indexes(workspace)
