from typing import Any
from uuid import UUID

from django import forms
from django.db.models.functions import Substr
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from accounts import audit
from accounts.access import find
from accounts.errors import NotFound, Refused
from accounts.tenancy import acting_as, release_connection
from accounts.views.base import MemberPage
from search import access, originals
from search.actions import documents
from search.excerpts import excerpt
from search.models import Document, VersionText
from search.parsing import UnreadableFile, draw_page
from search.parsing.limits import MAX_CHARACTERS
from search.storage import local_copy

LONGEST_MARK = 5000


def _offset() -> forms.IntegerField:
    return forms.IntegerField(required=False, min_value=0, max_value=2 * MAX_CHARACTERS)


class Place(forms.Form):
    """A span of one version, as a citation names it. `at` is where to start reading."""

    version = forms.UUIDField(required=False)
    start, end, at, page = _offset(), _offset(), _offset(), _offset()


class Numbered(forms.Form):
    number = forms.IntegerField(required=False, min_value=1, max_value=10**6)


class Replacement(forms.Form):
    file = forms.FileField()


def _reading(page: MemberPage, document: Document) -> dict[str, Any]:
    place = page.asked(Place)
    is_outdated = place["version"] not in (None, document.live_version_id)
    start, end = (0, 0) if is_outdated else (place["start"] or 0, place["end"] or 0)
    audit.record_exposure(page.member, "reading", filter(None, [document.live_version_id]))
    shows_picture = document.file_type == "pdf" and place["page"] and not is_outdated
    return {
        "document": document,
        "excerpt": excerpt(document.live_version_id, place["at"], start, end),
        "is_outdated": is_outdated,
        "picture": place["page"] if shows_picture else None,
        "start": start,
        "end": end,
    }


class Reading(MemberPage):
    """A whole page, or for htmx the pane beside a conversation."""

    def get(self, request: HttpRequest, id: UUID) -> HttpResponse:
        document = find(access.documents().select_related("collection"), id)
        return self.render(
            "search/pane.html" if "HX-Request" in request.headers else "search/document.html",
            manages=document.collection_id in access.managed_collection_ids(),
            **_reading(self, document),
        )


class Download(MemberPage):
    def get(self, request: HttpRequest, id: UUID) -> HttpResponseBase:
        return originals.download(self.member, id, **self.asked(Numbered))


class Picture(MemberPage):
    """A PDF's real page, drawn here so that the browser never opens the file."""

    in_transaction = False

    def get(self, request: HttpRequest, id: UUID, page: int) -> HttpResponse:
        place = self.asked(Place)
        start = place["start"] or 0
        length = min(max((place["end"] or 0) - start, 0), LONGEST_MARK)
        with acting_as(self.member):
            version = originals.readable_version(id)
            if version.file_type != "pdf" or not 0 < page <= (version.report.get("pages") or 0):
                raise NotFound("page")
            text = VersionText.objects.filter(version=version)
            quote = text.values_list(Substr("text", start + 1, length), flat=True).first() or ""
            audit.record_exposure(self.member, "reading", [version.id])
        release_connection()
        try:
            with local_copy(version.file) as path:
                return HttpResponse(draw_page(path, page, quote), "image/png")
        except UnreadableFile as error:
            raise Refused(str(error)) from None


class Managing(MemberPage):
    def get(self, request: HttpRequest, id: UUID) -> HttpResponse:
        [document] = access.managed_documents(access.documents(), [id])
        versions = list(document.versions.select_related("author").order_by("-number")[:100])
        live = next((each for each in versions if each.id == document.live_version_id), None)
        context = _reading(self, document)
        if live and live.file_type == "pdf":
            context["picture"] = context["picture"] or 1
        return self.render("search/manage_document.html", versions=versions, live=live, **context)

    def do_replace(self, id: UUID) -> None:
        documents.replace_file(self.member, id, self.cleaned(Replacement)["file"])

    def do_roll_back(self, id: UUID) -> None:
        documents.roll_back(self.member, id, **self.cleaned(Numbered))

    def do_retry(self, id: UUID) -> None:
        documents.retry_documents(self.member, [id])

    def do_trash(self, id: UUID) -> HttpResponse:
        collection = find(access.documents(), id).collection_id
        documents.trash_documents(self.member, [id])
        self.say("Moved to the trash, which keeps documents for 30 days.")
        return redirect(self.url("collection", collection))
