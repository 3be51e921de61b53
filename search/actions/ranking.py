from dataclasses import asdict

from accounts import audit
from accounts.access import require_admin
from accounts.models import Member
from accounts.tenancy import acting_as
from search.access import live_index
from search.retrieval.ranking import Ranking


def set_ranking(actor: Member, ranking: Ranking) -> None:
    require_admin(actor)
    with acting_as(actor):
        index = live_index()
        audit.record(actor, "ranking.changed", None, old=index.ranking, new=asdict(ranking))
        index.ranking = asdict(ranking)
        index.save(update_fields=["ranking"])
