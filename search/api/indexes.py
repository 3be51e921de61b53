from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import AdminView
from search.actions import indexes
from search.defaults import CHUNK_RANGE
from search.inference import ModelSpec
from search.inference.spec import PROVIDERS


class Model(serializers.Serializer[Any]):
    provider = serializers.ChoiceField(PROVIDERS, default="local")
    name = serializers.CharField(max_length=300)
    revision = serializers.CharField(max_length=100, allow_blank=True, default="")
    url = serializers.CharField(max_length=500, allow_blank=True, default="")
    key = serializers.CharField(max_length=4000, write_only=True, default="")


class Recipe(serializers.Serializer[Any]):
    language = serializers.CharField(max_length=10, required=False)
    chunk_tokens = serializers.IntegerField(
        min_value=CHUNK_RANGE[0], max_value=CHUNK_RANGE[1], required=False
    )
    embedder = Model(required=False)
    sparse = Model(required=False, allow_null=True)


class IndexBody(Recipe):
    reranker = Model()


class IndexState(serializers.Serializer[Any]):
    live = IndexBody()
    spare = IndexBody(allow_null=True)
    progress = serializers.DictField(
        allow_null=True, help_text="`documents`, and how many are `lacking`."
    )


class Indexes(AdminView):
    in_transaction = False

    @extend_schema(responses=IndexState)
    def get(self, request: Request) -> Response:
        live, spare, progress = indexes.state(self.member)
        return Response(
            {
                "live": indexes.described(live),
                "spare": spare and indexes.described(spare),
                "progress": progress and progress._asdict(),
            }
        )

    @extend_schema(request=Recipe, responses={202: None})
    def post(self, request: Request) -> Response:
        """Build a spare index beside the live one."""
        recipe = self.validated(Recipe)
        models: dict[str, Any] = {
            kind: ModelSpec(**recipe[kind]) for kind in ("embedder", "sparse") if recipe.get(kind)
        }
        indexes.build(self.member, **recipe | models)
        return Response(status=202)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Discard the spare index."""
        indexes.discard(self.member)
        return Response(status=204)


class Switch(AdminView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        """Make the spare index live, and the live one spare."""
        indexes.switch(self.member)
        return Response(status=204)


class Resume(AdminView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request) -> Response:
        """Queue again the documents that the spare index lacks."""
        indexes.resume(self.member)
        return Response(status=202)


class RerankerView(AdminView):
    in_transaction = False

    @extend_schema(request=Model, responses={204: None})
    def put(self, request: Request) -> Response:
        indexes.set_reranker(self.member, ModelSpec(**self.validated(Model)))
        return Response(status=204)
