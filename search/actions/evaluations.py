from uuid import UUID

from accounts.access import find, require_admin
from accounts.errors import Conflict
from accounts.models import Member
from accounts.tenancy import acting_as
from search.actions.ranking import set_ranking
from search.evaluation.questions import Labelled
from search.models import Evaluation, QuestionSet, Status
from search.retrieval.ranking import Ranking


def add_question_set(actor: Member, name: str, questions: list[Labelled]) -> QuestionSet:
    require_admin(actor)
    with acting_as(actor):
        return QuestionSet.objects.create(member=actor, name=name[:200], questions=questions)


def delete_question_set(actor: Member, set_id: UUID) -> None:
    with acting_as(actor):
        find(QuestionSet, set_id).delete()


def start_evaluation(actor: Member, set_id: UUID) -> Evaluation:
    """A worker takes it up within seconds. One that is already waiting is not started twice."""
    with acting_as(actor):
        questions = find(QuestionSet, set_id)
        require_admin(actor)
        waiting = questions.evaluations.filter(status__in=[Status.QUEUED, Status.PROCESSING])
        return waiting.first() or questions.evaluations.create()


def apply_learned(actor: Member, evaluation_id: UUID) -> None:
    with acting_as(actor):
        report = find(Evaluation, evaluation_id).report
        if report is None:
            raise Conflict("This evaluation has not finished.")
        learned = report["learned"]
        set_ranking(actor, Ranking(**learned["ranking"]), learned["by_kind"])
