from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import audit
from accounts.access import find
from accounts.api.base import MemberView
from accounts.models import Scope
from search import access
from search.actions import documents
from search.api.fields import LongTextField, MetadataField
from search.ingestion.intake import MAX_NAME_LENGTH, Submission
from search.models import Document


class DocumentBody(serializers.ModelSerializer[Document]):
    class Meta:
        model = Document
        fields = read_only_fields = (
            "id",
            "external_id",
            "collection",
            "title",
            "file_type",
            "metadata",
            "status",
            "error",
            "updated_at",
        )


class Described(serializers.Serializer[Any]):
    external_id = serializers.CharField(
        max_length=MAX_NAME_LENGTH, allow_blank=True, allow_null=True, required=False
    )
    title = serializers.CharField(max_length=5000, allow_blank=True, required=False)
    metadata = MetadataField(required=False)


class Upload(Described):
    collection = serializers.UUIDField()
    file = serializers.FileField(allow_empty_file=True)


class Text(Described):
    text = LongTextField()


class Bulk(serializers.Serializer[Any]):
    collection = serializers.UUIDField()
    documents = serializers.ListField(child=Text(), min_length=1, max_length=500)


class Accepted(serializers.Serializer[Any]):
    id = serializers.UUIDField(source="document.id")
    external_id = serializers.CharField(source="document.external_id", allow_null=True)
    status = serializers.CharField(source="document.status")
    changed = serializers.BooleanField(
        help_text="False if this is what the document already holds."
    )


class AllAccepted(serializers.Serializer[Any]):
    documents = Accepted(many=True)


class Page(serializers.Serializer[Any]):
    page = serializers.IntegerField(allow_null=True)
    text = serializers.CharField()


class Pages(serializers.Serializer[Any]):
    pages = Page(many=True)


class Documents(MemberView):
    parser_classes = [MultiPartParser]
    write_scope = Scope.WRITE
    in_transaction = False

    @extend_schema(request=Upload, responses={202: Accepted})
    def post(self, request: Request) -> Response:
        upload = self.validated(Upload)
        receipt = documents.upload_file(self.member, upload.pop("collection"), **upload)
        return Response(Accepted(receipt).data, 202)


class BulkDocuments(MemberView):
    write_scope = Scope.WRITE
    in_transaction = False

    @extend_schema(request=Bulk, responses={202: AllAccepted})
    def post(self, request: Request) -> Response:
        bulk = self.validated(Bulk)
        texts = [Submission.of_text(**text) for text in bulk["documents"]]
        receipts = documents.upload_texts(self.member, bulk["collection"], texts)
        return Response(AllAccepted({"documents": receipts}).data, 202)


class OneDocument(MemberView):
    write_scope = Scope.WRITE

    @extend_schema(responses=DocumentBody)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(DocumentBody(find(access.documents(), id)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        documents.trash_documents(self.member, [id])
        return Response(status=204)


class DocumentText(MemberView):
    @extend_schema(responses=Pages)
    def get(self, request: Request, id: UUID) -> Response:
        document = find(access.documents(), id)
        pages = access.live_text(document).extraction().pages()
        audit.record_exposure(self.member, "text", filter(None, [document.live_version_id]))
        return Response({"pages": [{"page": page, "text": text} for page, text in pages]})
