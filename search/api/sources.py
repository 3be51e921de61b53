from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import AdminView
from accounts.api.listing import lists
from search.actions import sources
from search.models import Source


class SourceBody(serializers.Serializer[Any]):
    id = serializers.UUIDField(read_only=True)
    kind = serializers.ChoiceField(Source.Kind.values)
    location = serializers.CharField(max_length=1000)
    every_minutes = serializers.IntegerField(
        min_value=1, max_value=sources.MOST_MINUTES_BETWEEN, required=False
    )
    region = serializers.CharField(max_length=50, allow_blank=True, required=False)
    access_key = serializers.CharField(max_length=200, allow_blank=True, required=False)
    secret = serializers.CharField(max_length=4000, write_only=True, required=False)
    synced_at = serializers.DateTimeField(read_only=True, allow_null=True)
    outcome = serializers.CharField(read_only=True)
    faults = serializers.ListField(child=serializers.CharField(), read_only=True)


class Sources(AdminView):
    @lists(SourceBody)
    def get(self, request: Request, id: UUID) -> Response:
        collection = sources.collection_with_sources(self.member, id)
        return self.listed(collection.sources.order_by("created_at"), SourceBody)

    @extend_schema(request=SourceBody, responses={201: SourceBody})
    def post(self, request: Request, id: UUID) -> Response:
        """Keep the collection in step with a folder, a bucket or a site."""
        source = sources.add_source(self.member, id, **self.validated(SourceBody))
        return Response(SourceBody(source).data, 201)


@extend_schema(request=None, responses={204: None})
class OneSource(AdminView):
    def post(self, request: Request, id: UUID) -> Response:
        """Sync now."""
        sources.sync_now(self.member, id)
        return Response(status=204)

    def delete(self, request: Request, id: UUID) -> Response:
        """Its documents stay."""
        sources.remove_source(self.member, id)
        return Response(status=204)
