"""Questions that people marked as well answered, labelled with the documents that were cited."""

from accounts.access import require_admin
from accounts.errors import Refused
from accounts.models import Member
from accounts.tenancy import acting_as, as_worker
from assistant.models import Answer, Feedback
from search import access
from search.actions import evaluations
from search.evaluation.questions import MAX_QUESTIONS, Labelled
from search.models import QuestionSet


def add_liked_questions(admin: Member) -> QuestionSet:
    """Only those that stand alone, and whose every source the admin may read."""
    require_admin(admin)
    with as_worker(admin.workspace_id):
        liked = Answer.objects.filter(turn__feedback=Feedback.UP).order_by("-id")
        rows = list(liked.values_list("turn__question", "query", "citations")[:MAX_QUESTIONS])
    cited = {
        asked: {each["document"] for each in spans}
        for asked, query, spans in rows
        if asked == query
    }
    with acting_as(admin):
        found = access.documents().filter(id__in=set().union(*cited.values()))
        readable = set(map(str, found.values_list("id", flat=True)))
    questions = [
        Labelled(text=asked, grades=dict.fromkeys(documents, 1))
        for asked, documents in cited.items()
        if documents and documents <= readable
    ]
    if not questions:
        raise Refused(
            "Nobody has yet marked as helpful an answer from a document that you may read."
        )
    return evaluations.add_question_set(admin, "Marked as helpful", questions)
