from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import find
from accounts.api.base import MemberView
from accounts.api.people import Named
from accounts.models import Scope
from search import access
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

    @extend_schema(request=CollectionBody, responses={201: CollectionBody})
    def post(self, request: Request) -> Response:
        collection = collections.create_collection(self.member, **self.validated(CollectionBody))
        return Response(CollectionBody(collection).data, 201)


class OneCollection(MemberView):
    @extend_schema(responses=CountedCollection)
    def get(self, request: Request, id: UUID) -> Response:
        collection = find(Collection, id)
        return Response(
            {**CollectionBody(collection).data, "counts": access.status_counts(collection)}
        )
