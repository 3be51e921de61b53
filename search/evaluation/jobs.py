"""An evaluation in a worker. Its state is in Postgres, so a killed worker only delays it."""

import logging
import time
from datetime import timedelta
from uuid import UUID

from django.db import OperationalError
from django.utils import timezone

from accounts.errors import Refused
from accounts.tenancy import as_worker
from search.evaluation import learning, running
from search.models import Evaluation, Status

LEASE = timedelta(minutes=2)
logger = logging.getLogger(__name__)


def evaluate(workspace: UUID, evaluation_id: UUID) -> None:
    renewed = time.monotonic()

    def update(**changes: object) -> None:
        with as_worker(workspace):
            if not Evaluation.objects.filter(id=evaluation_id).update(**changes):
                raise Refused("It was deleted.")

    def tick() -> None:
        nonlocal renewed
        if time.monotonic() - renewed > 5:
            renewed = time.monotonic()
            update(leased_until=timezone.now() + LEASE)

    with as_worker(workspace):
        waiting = Evaluation.objects.filter(id=evaluation_id, report__isnull=True, error="")
        claim = {"status": Status.PROCESSING, "leased_until": timezone.now() + LEASE}
        if not waiting.filter(leased_until__lte=timezone.now()).update(**claim):
            return
        labelled = waiting.select_related("question_set__member").get().question_set
    member, questions = labelled.member, labelled.questions
    try:
        if not member.is_active:
            raise Refused("Its owner has been deactivated.")
        report = running.report(member, questions, running.run(member, questions, True, tick))
        update(
            status=Status.READY,
            report=report | {"learned": learning.learn(member, questions, tick)},
        )
    except OperationalError:
        raise  # It is taken up again when the database is back.
    except Exception as error:
        reason = str(error)
        if not isinstance(error, Refused):
            logger.exception("An evaluation failed in workspace %s", workspace)
            reason = f"It stopped with {type(error).__name__}. The worker's log has the details."
        with as_worker(workspace):
            waiting.update(status=Status.FAILED, error=reason)
