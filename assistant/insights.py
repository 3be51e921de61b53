"""What a workspace's questions tell its admins. Nothing here says who asked."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Q
from django.db.models.functions import TruncDate
from django.utils import timezone

from accounts.access import require_admin
from accounts.database import execute
from accounts.models import Member
from accounts.tenancy import acting_as, as_worker
from assistant.models import Feedback, TokenUse, Turn
from search import access
from search.analysis import Analyzer, analyzer_for

DAYS = 30
_UNANSWERED = 500
_TOPICS = 12
_MOST_CITED = """
    SELECT (citation ->> 'document')::uuid, count(DISTINCT a.id)
    FROM assistant_turn t JOIN assistant_answer a ON a.turn_id = t.id,
         jsonb_array_elements(a.citations) citation
    WHERE t.workspace_id = %s AND t.created_at >= %s GROUP BY 1 ORDER BY 2 DESC LIMIT 200
"""
_MEDIAN = """SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY milliseconds)
             FROM assistant_turn WHERE workspace_id = %s AND created_at >= %s"""


class Day(NamedTuple):
    day: date
    questions: int
    answered: int
    tokens: int


class Topic(NamedTuple):
    name: str
    questions: list[str]


@dataclass
class Insights:
    days: list[Day]
    questions: int
    answered: int
    tokens: int
    liked: int
    disliked: int
    median_milliseconds: int | None
    most_cited: list[dict[str, Any]]  # Only documents that the viewer may read.
    unanswered: list[Topic]
    complaints: list[dict[str, Any]]


def insights(viewer: Member) -> Insights:
    require_admin(viewer)
    since = timezone.now().date() - timedelta(DAYS - 1)
    with as_worker(viewer.workspace_id):
        turns = Turn.objects.filter(created_at__gte=f"{since}T00:00Z").order_by("-created_at")
        by_day = turns.order_by().values_list(TruncDate("created_at"))
        answered = Count("id", filter=Q(answered=True))
        asked = {day: counts for day, *counts in by_day.annotate(all=Count("id"), some=answered)}
        tokens = dict(TokenUse.objects.filter(day__gte=since).values_list("day", "tokens"))
        votes = Counter(turns.exclude(feedback="").values_list("feedback", flat=True))
        [(median,)] = execute(_MEDIAN, [viewer.workspace_id, since])
        cited = dict(execute(_MOST_CITED, [viewer.workspace_id, since]))
        declined = turns.filter(answered=False).values_list("question", flat=True)
        unanswered = _topics(
            list(declined[:_UNANSWERED]), analyzer_for(access.live_index().language)
        )
        disliked = turns.filter(feedback=Feedback.DOWN)
        complaints = list(map(dict, disliked.values("question", "feedback_reason")[:10]))
    with acting_as(viewer):
        titles = dict(access.documents().filter(id__in=cited).values_list("id", "title"))
    dates = [since + timedelta(number) for number in range(DAYS)]
    days = [Day(day, *asked.get(day, (0, 0)), tokens.get(day, 0)) for day in dates]  # type: ignore[call-arg]
    return Insights(
        days=days,
        questions=sum(day.questions for day in days),
        answered=sum(day.answered for day in days),
        tokens=sum(tokens.values()),
        liked=votes[Feedback.UP],
        disliked=votes[Feedback.DOWN],
        median_milliseconds=median,
        most_cited=[
            {"id": id, "title": titles[id], "answers": count}
            for id, count in cited.items()
            if id in titles
        ][:10],
        unanswered=unanswered,
        complaints=complaints,
    )


def _topics(questions: list[str], analyzer: Analyzer) -> list[Topic]:
    """Each topic is the word that most of the remaining questions share, the longest if tied."""
    left = [(question, analyzer.words(question)) for question in questions]
    topics: list[Topic] = []
    while len(topics) < _TOPICS and (counts := Counter(w for _, words in left for w in words)):
        term = max(counts, key=lambda word: (counts[word], len(word), word))
        members = [question for question, words in left if term in words]
        spelt = (
            members[0][a:b] for a, b, token in analyzer.spans(members[0]) if term in token.parts
        )
        topics.append(Topic(next(spelt, term), members))
        left = [(question, words) for question, words in left if term not in words]
    return topics
