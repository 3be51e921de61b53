from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import AdminView
from assistant.actions import endpoints
from assistant.insights import insights


class LanguageModel(serializers.Serializer[Any]):
    url = serializers.CharField(max_length=500, allow_blank=True, required=False)
    model = serializers.CharField(max_length=200, allow_blank=True, required=False)
    key = serializers.CharField(max_length=4000, write_only=True, required=False)
    has_key = serializers.BooleanField(read_only=True)
    context_tokens = serializers.IntegerField(
        min_value=endpoints.LEAST_CONTEXT, max_value=endpoints.MOST_CONTEXT, required=False
    )
    monthly_tokens = serializers.IntegerField(
        min_value=0, max_value=endpoints.LARGEST_BUDGET, allow_null=True, required=False
    )


class LanguageModelView(AdminView):
    @extend_schema(responses=LanguageModel)
    def get(self, request: Request) -> Response:
        return Response(endpoints.language_model(self.member))

    @extend_schema(request=LanguageModel, responses=LanguageModel)
    def patch(self, request: Request) -> Response:
        """The workspace's own endpoint. An empty `url` goes back to the installation's."""
        endpoints.set_language_model(self.member, **self.validated(LanguageModel))
        return self.get(request)


class Test(AdminView):
    in_transaction = False

    @extend_schema(request=None, responses=dict)
    def post(self, request: Request) -> Response:
        """Call the endpoint once. `detail` says that it works, or why not."""
        return Response({"detail": endpoints.test_language_model(self.member)})


class InsightsView(AdminView):
    @extend_schema(responses=dict)
    def get(self, request: Request) -> Response:
        """The last 30 days' questions, with no asker's name."""
        seen = insights(self.member)
        lists = {name: getattr(seen, name) for name in ("days", "unanswered")}
        return Response(
            vars(seen) | {n: [row._asdict() for row in rows] for n, rows in lists.items()}
        )
