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
from accounts.api.listing import Narrowed, lists
from accounts.models import Scope
from accounts.tenancy import acting_as
from search import access, browsing
from search.actions import documents, sharing
from search.api.fields import LongTextField, MetadataField
from search.ingestion.intake import MAX_NAME_LENGTH, Submission
from search.models import Document, Status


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


class DocumentFilter(Narrowed):
    collection = serializers.UUIDField(required=False)
    status = serializers.ChoiceField(Status.choices, required=False)
    external_id = serializers.CharField(required=False)
    order = serializers.ChoiceField(list(browsing.ORDERS), required=False)
    trashed = serializers.BooleanField(required=False)


class DocumentChange(serializers.Serializer[Any]):
    collection = serializers.UUIDField(required=False, help_text="Moves it there.")
    metadata = MetadataField(required=False)


class Documents(MemberView):
    parser_classes = [MultiPartParser]
    write_scope = Scope.WRITE
    in_transaction = False

    @lists(DocumentBody, DocumentFilter)
    def get(self, request: Request) -> Response:
        with acting_as(self.member):
            return self.listed(browsing.documents(**self.asked(DocumentFilter)), DocumentBody)

    @extend_schema(request=Upload, responses={202: Accepted})
    def post(self, request: Request) -> Response:
        """An `external_id` that the collection already has makes a new version."""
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

    @extend_schema(request=DocumentChange, responses=DocumentBody)
    def patch(self, request: Request, id: UUID) -> Response:
        change = self.validated(DocumentChange)
        if "metadata" in change:
            documents.set_metadata(self.member, id, change["metadata"])
        if "collection" in change:
            sharing.move_documents(self.member, [id], change["collection"])
        return self.get(request, id)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Nobody finds it from now on. The trash keeps it for 30 days."""
        documents.trash_documents(self.member, [id])
        return Response(status=204)


class DocumentText(MemberView):
    @extend_schema(responses=Pages)
    def get(self, request: Request, id: UUID) -> Response:
        document = find(access.documents(), id)
        pages = access.live_text(document).extraction().pages()
        audit.record_exposure(self.member, "text", filter(None, [document.live_version_id]))
        return Response({"pages": [{"page": page, "text": text} for page, text in pages]})


class Retry(MemberView):
    write_scope = Scope.WRITE

    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, id: UUID) -> Response:
        """Read a failed document again."""
        documents.retry_documents(self.member, [id])
        return Response(status=202)


@extend_schema(request=None, responses={204: None})
class Trashed(MemberView):
    write_scope = Scope.WRITE

    def post(self, request: Request, id: UUID) -> Response:
        """Restore a deleted document."""
        documents.restore_documents(self.member, [id])
        return Response(status=204)

    def delete(self, request: Request, id: UUID) -> Response:
        """Erase it now: text, vectors, files and the answers drawn from it."""
        documents.purge_documents(self.member, [id])
        return Response(status=204)
