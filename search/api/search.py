from typing import Any, get_args

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import MemberView
from accounts.models import Scope
from search.access import live_index_of
from search.analysis import analyzer_for
from search.api.fields import MetadataField
from search.retrieval.filters import Filters
from search.retrieval.hits import Hit
from search.retrieval.query import MAX_QUERY_LENGTH
from search.retrieval.service import Mode, retrieve
from search.retrieval.snippets import snippet


class ScopeBody(serializers.Serializer[Any]):
    collections = serializers.ListField(
        child=serializers.UUIDField(), max_length=1000, required=False
    )
    documents = serializers.ListField(
        child=serializers.UUIDField(), max_length=1000, required=False
    )


class FiltersBody(ScopeBody):
    file_types = serializers.ListField(
        child=serializers.CharField(), max_length=100, required=False
    )
    updated_after = serializers.DateTimeField(required=False)
    updated_before = serializers.DateTimeField(required=False)
    metadata = MetadataField(required=False)


class Search(serializers.Serializer[Any]):
    query = serializers.CharField(max_length=MAX_QUERY_LENGTH)
    limit = serializers.IntegerField(min_value=1, max_value=100, default=10)
    mode = serializers.ChoiceField(get_args(Mode), default="hybrid")
    filters = FiltersBody(required=False)
    rerank = serializers.BooleanField(default=False)
    snippets = serializers.BooleanField(default=False)
    group_by_document = serializers.BooleanField(default=False)
    explain = serializers.BooleanField(default=False)


class Place(serializers.Serializer[Any]):
    document = serializers.UUIDField()
    version = serializers.UUIDField()
    external_id = serializers.CharField(allow_null=True)
    title = serializers.CharField(allow_blank=True)
    heading = serializers.CharField(allow_blank=True)
    page = serializers.IntegerField(allow_null=True)
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class Passage(Place):
    text = serializers.CharField()
    score = serializers.FloatField()
    snippet = serializers.DictField(
        required=False, help_text="`text`, and `marks` as offsets into it."
    )
    explain = serializers.DictField(
        required=False, help_text="Its `rank` and `score` in each list."
    )


class Result(Passage):
    more = Passage(
        many=True, required=False, help_text="The document's other passages, if grouped."
    )


class Found(serializers.Serializer[Any]):
    results = Result(many=True)
    notices = serializers.ListField(child=serializers.CharField())
    milliseconds = serializers.DictField(child=serializers.FloatField(), required=False)


class SearchView(MemberView):
    write_scope = Scope.READ
    in_transaction = False

    @extend_schema(request=Search, responses=Found)
    def post(self, request: Request) -> Response:
        """The best passages that the key's holder may read."""
        asked = self.validated(Search)
        index = live_index_of(self.member)
        found = retrieve(
            self.member,
            asked["query"],
            limit=asked["limit"],
            mode=asked["mode"],
            filters=Filters(**asked.get("filters", {})),
            rerank=asked["rerank"],
            by_document=asked["group_by_document"],
            index=index,
        )

        # Built by hand: a serializer would take longer than the search.
        def passage(hit: Hit) -> dict[str, Any]:
            fields: dict[str, Any] = {
                "document": hit.document,
                "version": hit.version,
                "external_id": hit.external_id,
                "title": hit.title,
                "heading": hit.heading,
                "page": hit.page,
                "start": hit.start,
                "end": hit.end,
                "text": hit.shown_text,
                "score": hit.score,
            }
            if asked["snippets"]:
                fields["snippet"] = snippet(
                    hit.text, asked["query"], analyzer_for(index.language)
                )._asdict()
            if asked["explain"]:
                fields["explain"] = {
                    name: placing._asdict() for name, placing in hit.placings.items()
                }
            if hit.more:
                fields["more"] = list(map(passage, hit.more))
            return fields

        reply = {"results": list(map(passage, found.hits)), "notices": found.notices}
        return Response(reply | {"milliseconds": found.milliseconds} if asked["explain"] else reply)
