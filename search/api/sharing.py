from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import MemberView
from search.actions import sharing
from search.grants import Grantees


class Readers(serializers.Serializer[Any]):
    everyone = serializers.BooleanField(default=False)
    groups = serializers.ListField(child=serializers.UUIDField(), max_length=5000, default=list)
    members = serializers.ListField(child=serializers.UUIDField(), max_length=5000, default=list)


class CollectionAccess(MemberView):
    @extend_schema(request=Readers, responses=Readers)
    def put(self, request: Request, id: UUID) -> Response:
        readers = Grantees(**self.validated(Readers))
        sharing.set_readers(self.member, id, readers)
        return Response(Readers(readers).data)


class DocumentAccess(MemberView):
    @extend_schema(request=Readers, responses=Readers)
    def put(self, request: Request, id: UUID) -> Response:
        readers = Grantees(**self.validated(Readers))
        sharing.restrict_documents(self.member, [id], readers)
        return Response(Readers(readers).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        sharing.restrict_documents(self.member, [id], None)
        return Response(status=204)
