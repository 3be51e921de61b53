from dataclasses import asdict, replace
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import MemberView
from search.access import live_index
from search.actions.ranking import set_ranking, undo_ranking
from search.retrieval.ranking import CHOICES, RANGES, Ranking


class RankingBody(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        kinds: dict[type, Any] = {int: serializers.IntegerField, float: serializers.FloatField}
        return {
            name: serializers.ChoiceField(choices, required=False)
            for name, choices in CHOICES.items()
        } | {
            name: kinds[Ranking.__annotations__[name]](
                min_value=low, max_value=high, required=False
            )
            for name, (low, high) in RANGES.items()
        }


class RankingView(MemberView):
    @extend_schema(responses=RankingBody)
    def get(self, request: Request) -> Response:
        return Response(live_index().ranking)

    @extend_schema(request=RankingBody, responses=RankingBody)
    def patch(self, request: Request) -> Response:
        ranking = replace(Ranking(**live_index().ranking), **self.validated(RankingBody))
        set_ranking(self.member, ranking)
        return Response(asdict(ranking))


class UndoRanking(MemberView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        undo_ranking(self.member)
        return Response(status=204)
