from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import AdminView
from accounts.api.listing import lists
from search import access, browsing
from search.actions import sharing
from search.grants import Grantees


class Managers(serializers.Serializer[Any]):
    groups = serializers.ListField(child=serializers.UUIDField(), max_length=5000, default=list)
    members = serializers.ListField(child=serializers.UUIDField(), max_length=5000, default=list)


class Readers(Managers):
    everyone = serializers.BooleanField(default=False)


class Reach(serializers.Serializer[Any]):
    collection = serializers.UUIDField(source="collection.id")
    reason = serializers.CharField()
    is_partial = serializers.BooleanField(help_text="True if only some documents are shared.")


class Sighting(serializers.Serializer[Any]):
    member = serializers.UUIDField(source="member.id")
    times = serializers.IntegerField()
    last = serializers.DateTimeField()


class CollectionAccess(AdminView):
    @extend_schema(responses=Readers)
    def get(self, request: Request, id: UUID) -> Response:
        audience = access.shareable_collection(self.member, id).default_audience
        return Response(Readers(Grantees.reading(audience)).data)

    @extend_schema(request=Readers, responses=Readers)
    def put(self, request: Request, id: UUID) -> Response:
        """Set the readers. Managers keep their access."""
        readers = Grantees(**self.validated(Readers))
        sharing.set_readers(self.member, id, readers)
        return Response(Readers(readers).data)


class CollectionManagers(AdminView):
    @extend_schema(responses=Managers)
    def get(self, request: Request, id: UUID) -> Response:
        collection = access.shareable_collection(self.member, id)
        return Response(Managers(Grantees.managing(collection)).data)

    @extend_schema(request=Managers, responses=Managers)
    def put(self, request: Request, id: UUID) -> Response:
        managers = Grantees(**self.validated(Managers))
        sharing.set_managers(self.member, id, managers)
        return Response(Managers(managers).data)


class DocumentAccess(AdminView):
    @extend_schema(responses=Readers)
    def get(self, request: Request, id: UUID) -> Response:
        [document] = access.managed_documents(access.documents(), [id])
        return Response(Readers(Grantees.reading(document.audience)).data)

    @extend_schema(request=Readers, responses=Readers)
    def put(self, request: Request, id: UUID) -> Response:
        """Replace the collection's readers for this document."""
        readers = Grantees(**self.validated(Readers))
        sharing.restrict_documents(self.member, [id], readers)
        return Response(Readers(readers).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Go back to the collection's readers."""
        sharing.restrict_documents(self.member, [id], None)
        return Response(status=204)


class MemberAccess(AdminView):
    @lists(Reach)
    def get(self, request: Request, id: UUID) -> Response:
        """What a member can read, and why."""
        return self.listed(browsing.reach_of(self.member, id), Reach)


class Sightings(AdminView):
    @lists(Sighting)
    def get(self, request: Request, id: UUID) -> Response:
        """Who has been shown any of this document's text."""
        return self.listed(browsing.sightings(self.member, id), Sighting)
