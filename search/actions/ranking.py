from dataclasses import asdict
from typing import Any

from accounts import audit
from accounts.access import require_admin
from accounts.errors import Conflict
from accounts.models import Member
from accounts.tenancy import acting_as
from search.access import live_index
from search.retrieval.ranking import Ranking


def set_ranking(actor: Member, ranking: Ranking, by_kind: dict[str, Any] | None = None) -> None:
    """`by_kind` has other settings for some kinds of query. Any earlier ones are dropped."""
    require_admin(actor)
    with acting_as(actor):
        index = live_index()
        audit.record(actor, "ranking.changed", None, old=index.ranking, new=asdict(ranking))
        index.earlier_ranking = [index.ranking, index.ranking_by_kind]
        index.ranking, index.ranking_by_kind = asdict(ranking), by_kind or {}
        index.save(update_fields=["ranking", "ranking_by_kind", "earlier_ranking"])


def undo_ranking(actor: Member) -> None:
    require_admin(actor)
    with acting_as(actor):
        if not (earlier := live_index().earlier_ranking):
            raise Conflict("The ranking has never been changed.")
        set_ranking(actor, Ranking(**earlier[0]), earlier[1])
