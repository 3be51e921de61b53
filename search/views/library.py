from urllib.parse import urlencode
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect

from accounts.access import find
from accounts.errors import Refused
from accounts.views.base import MemberPage
from accounts.views.fields import IdsField, Named
from search import access, browsing
from search.actions import collections, documents, sharing
from search.models import Collection, Status
from search.parsing import MAX_FILE_BYTES


class Described(Named):
    description = forms.CharField(max_length=2000, required=False)


class Listing(forms.Form):
    q = forms.CharField(required=False)
    status = forms.ChoiceField(choices=Status, required=False)
    order = forms.ChoiceField(choices=[(name, name) for name in browsing.ORDERS], required=False)
    trashed = forms.BooleanField(required=False)


class Selection(forms.Form):
    documents = IdsField(error_messages={"required": "Tick at least one first."})


class Move(Selection):
    target = forms.UUIDField(label="Collection to move to")


class Library(MemberPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        rows = self.paged(browsing.collections(request.GET.get("q", "")))
        counts, managed = browsing.document_counts(list(rows)), access.managed_collection_ids()
        return self.render(
            "search/library.html",
            rows=rows,
            cards=[(each, counts.get(each.id, 0), each.id in managed) for each in rows],
            form=self.form(Described, "create"),
        )

    def do_create(self) -> HttpResponse:
        collection = collections.create_collection(self.member, **self.cleaned(Described))
        return redirect(self.url("collection", collection.id))


class OneCollection(MemberPage):
    def get(self, request: HttpRequest, id: UUID) -> HttpResponse:
        collection, asked = find(Collection, id), self.asked(Listing)
        managed, counts = access.managed_collection_ids(), access.status_counts(collection)
        return self.render(
            "search/collection.html",
            collection=collection,
            asked=asked,
            rows=self.paged(browsing.documents(id, **asked)),
            counts=counts,
            pending=counts[Status.QUEUED] + counts[Status.PROCESSING],
            default_audience=collection.audiences.filter(restriction="").first(),
            manages=id in managed,
            targets=browsing.collections().filter(id__in=managed - {id})[:200],
            largest_file=MAX_FILE_BYTES,
            orders=browsing.ORDERS,
            form=self.form(Described, "describe", **vars(collection)),
        )

    def do_describe(self, id: UUID) -> None:
        collections.describe_collection(self.member, id, **self.cleaned(Described))

    def do_delete(self, id: UUID) -> HttpResponse:
        collections.delete_collection(self.member, id)
        return redirect(self.url("library"))

    def do_trash(self, id: UUID) -> None:
        documents.trash_documents(self.member, self._selected())
        self.say("Moved to the trash, which keeps documents for 30 days.")

    def do_restore(self, id: UUID) -> None:
        documents.restore_documents(self.member, self._selected())
        self.say("Restored.")

    def do_purge(self, id: UUID) -> None:
        documents.purge_documents(self.member, self._selected())
        self.say("Erased for good.")

    def do_retry(self, id: UUID) -> None:
        documents.retry_documents(self.member, self._selected())

    def do_move(self, id: UUID) -> None:
        move = self.cleaned(Move)
        sharing.move_documents(self.member, move["documents"], move["target"])
        self.say("Moved.")

    def do_share(self, id: UUID) -> HttpResponse:
        chosen = urlencode({"documents": self._selected()}, doseq=True)
        return redirect(f"{self.url('sharing', id)}?{chosen}")

    def _selected(self) -> list[UUID]:
        return list(self.cleaned(Selection)["documents"])


class Upload(MemberPage):
    """One file a request. Its path within the dropped folder names the document."""

    in_transaction = False

    def post(self, request: HttpRequest, id: UUID) -> HttpResponse:  # type: ignore[override]
        try:
            if not (file := request.FILES.get("file")):
                raise Refused("No file was sent.")
            name = request.POST.get("path") or file.name
            receipt = documents.upload_file(self.member, id, file, external_id=name)
        except Refused as refusal:
            return JsonResponse({"detail": str(refusal)}, status=refusal.status)
        return JsonResponse({"changed": receipt.changed}, status=202)
