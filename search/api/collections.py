from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import find
from accounts.api.base import MemberView
from accounts.api.listing import Narrowed, lists
from accounts.api.people import Named
from accounts.models import Scope
from search import access, browsing
from search.actions import collections
from search.models import Collection


class CollectionBody(Named):
    description = serializers.CharField(max_length=2000, allow_blank=True, required=False)


class Counts(serializers.Serializer[Any]):
    queued = serializers.IntegerField()
    processing = serializers.IntegerField()
    ready = serializers.IntegerField()
    failed = serializers.IntegerField()


class CountedCollection(CollectionBody):
    counts = Counts()


class Collections(MemberView):
    write_scope = Scope.WRITE

    @lists(CollectionBody, Narrowed)
    def get(self, request: Request) -> Response:
        return self.listed(browsing.collections(self.asked(Narrowed)["q"]), CollectionBody)

    @extend_schema(request=CollectionBody, responses={201: CollectionBody})
    def post(self, request: Request) -> Response:
        """Its creator manages it, and nobody else reads it yet."""
        collection = collections.create_collection(self.member, **self.validated(CollectionBody))
        return Response(CollectionBody(collection).data, 201)


class OneCollection(MemberView):
    write_scope = Scope.WRITE

    @extend_schema(responses=CountedCollection)
    def get(self, request: Request, id: UUID) -> Response:
        collection = find(Collection, id)
        return Response(
            {**CollectionBody(collection).data, "counts": access.status_counts(collection)}
        )

    @extend_schema(request=CollectionBody, responses=CollectionBody)
    def put(self, request: Request, id: UUID) -> Response:
        changed = collections.describe_collection(self.member, id, **self.validated(CollectionBody))
        return Response(CollectionBody(changed).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """It must hold no documents. Its trash is erased with it."""
        collections.delete_collection(self.member, id)
        return Response(status=204)
