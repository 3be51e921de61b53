"""An evaluation in a worker. Its state is in Postgres, so a killed worker only delays it."""

from datetime import timedelta
from uuid import UUID

from django.db import OperationalError

from accounts.errors import Refused
from accounts.tenancy import as_worker
from search import surprises
from search.evaluation import learning, running
from search.leases import Lease
from search.models import Evaluation, Status

LEASE = timedelta(minutes=2)


def evaluate(workspace: UUID, evaluation_id: UUID) -> None:
    waiting = Evaluation.objects.filter(id=evaluation_id, report__isnull=True, error="")
    lease = Lease(workspace, waiting, LEASE)
    with as_worker(workspace):
        if not lease.take():
            return
        lease.update(status=Status.PROCESSING)
        labelled = waiting.select_related("question_set__member").get().question_set
    member, questions = labelled.member, labelled.questions
    try:
        if not member.is_active:
            raise Refused("Its owner has been deactivated.")
        runs = running.run(member, questions, True, lease.renew)
        report = running.report(member, questions, runs)
        learned = learning.learn(member, questions, lease.renew)
        lease.update(status=Status.READY, report=report | {"learned": learned})
    except OperationalError:
        raise  # It is taken up again when the database is back.
    except Refused as refusal:
        lease.update(status=Status.FAILED, error=str(refusal))
    except Exception as error:  # noqa: BLE001
        lease.update(status=Status.FAILED, error=surprises.logged(error, "Evaluating", workspace))
