"""Celery's part in ingestion. A message only says where to look, so losing one costs a moment."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable
from uuid import UUID

from django.db import transaction
from kombu.exceptions import OperationalError

from accounts.database import execute
from accounts.tenancy import all_workspaces
from search.broker import app
from search.evaluation import jobs
from search.indexing import training
from search.ingestion import embedding, queue, reading, trash
from search.models import Job

logger = logging.getLogger(__name__)

# A workspace has two threads of a worker for each stage, and rejoins the queue after each batch.
# That is the whole of fairness: however much it has uploaded, others wait for one batch at most.
_turns: dict[tuple[str, str], threading.Semaphore] = defaultdict(lambda: threading.Semaphore(2))
_training = threading.Semaphore(1)
_long_jobs = threading.Semaphore(2)  # Syncs and evaluations leave the other threads to uploads.


def wake(workspace: UUID, stage: str) -> None:
    """Tell a worker, once the current transaction has committed."""

    def send() -> None:
        try:
            advance.apply_async((str(workspace), str(stage)), retry=False)
        except OperationalError:
            logger.warning("Redis is unreachable; the job waits for the next sweep.")

    transaction.on_commit(send)


@app.task
def advance(workspace: str, stage: str) -> None:
    turn = _turns[workspace, stage]
    if not turn.acquire(blocking=False):
        return
    try:
        process = reading.read if stage == Job.Stage.READ else embedding.embed
        worked = queue.work(UUID(workspace), stage, process)
    finally:
        turn.release()
    if worked:
        wake(UUID(workspace), stage)
        if stage == Job.Stage.READ:
            wake(UUID(workspace), Job.Stage.EMBED)
    elif stage == Job.Stage.EMBED:
        train.delay(workspace)


@app.task
def train(workspace: str) -> None:
    _if_free(_training, training.train_grown_indexes, UUID(workspace))


@app.task
def sweep() -> None:
    """Picks up lost messages, expired leases and jobs whose back-off is over."""
    for workspace, stage in execute("SELECT * FROM due_work()"):
        wake(workspace, stage)
    for task, due in (sync_source, "due_sources"), (evaluate, "due_evaluations"):
        for workspace, id in execute(f"SELECT * FROM {due}() ORDER BY random() LIMIT 20"):
            task.delay(str(workspace), str(id))


@app.task
def tidy() -> None:
    for workspace in all_workspaces():
        trash.purge_expired(workspace)
        train(str(workspace))


@app.task
def sync_source(workspace: str, source: str) -> None:
    from search.sources.syncing import sync  # It imports the intake, which imports this module.

    _if_free(_long_jobs, sync, UUID(workspace), UUID(source))


@app.task
def evaluate(workspace: str, evaluation: str) -> None:
    _if_free(_long_jobs, jobs.evaluate, UUID(workspace), UUID(evaluation))


def _if_free(threads: threading.Semaphore, work: Callable[..., None], *arguments: UUID) -> None:
    """What is passed over is still due, and is offered again."""
    if threads.acquire(blocking=False):
        try:
            work(*arguments)
        finally:
            threads.release()
