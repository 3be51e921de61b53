from typing import Any
from uuid import UUID

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import find
from accounts.api.base import MemberView
from accounts.api.listing import lists
from accounts.models import Scope
from search import access, originals
from search.actions import documents
from search.api.documents import Accepted
from search.models import Version


class VersionBody(serializers.ModelSerializer[Version]):
    class Meta:
        model = Version
        fields = ("id", "number", "filename", "size", "status", "error", "report", "created_at")


class Numbered(serializers.Serializer[Any]):
    number = serializers.IntegerField(min_value=1, max_value=10**6, required=False)


class NewFile(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)


class Versions(MemberView):
    parser_classes = [MultiPartParser]
    write_scope = Scope.WRITE

    @lists(VersionBody)
    def get(self, request: Request, id: UUID) -> Response:
        """Each with its extraction report. Readers see only the live one."""
        return self.listed(find(access.documents(), id).versions.order_by("-number"), VersionBody)

    @extend_schema(request=NewFile, responses={202: Accepted})
    def post(self, request: Request, id: UUID) -> Response:
        receipt = documents.replace_file(self.member, id, **self.validated(NewFile))
        return Response(Accepted(receipt).data, 202)


class RollBack(MemberView):
    write_scope = Scope.WRITE

    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, id: UUID, number: int) -> Response:
        """Bring this version's content back, as a new version."""
        documents.roll_back(self.member, id, number)
        return Response(status=202)


class Original(MemberView):
    @extend_schema(parameters=[Numbered], responses={(200, "application/octet-stream"): bytes})
    def get(self, request: Request, id: UUID) -> HttpResponseBase:
        """The file as it was uploaded."""
        return originals.download(self.member, id, **self.asked(Numbered))
