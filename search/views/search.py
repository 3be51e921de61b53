from datetime import timedelta

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts.tenancy import acting_as
from accounts.views.base import MemberPage
from search import browsing
from search.access import live_index_of
from search.analysis import analyzer_for
from search.parsing.formats import file_types
from search.retrieval.filters import Filters
from search.retrieval.service import retrieve
from search.retrieval.snippets import flowing, snippet

RESULTS = 20
FILE_TYPES = {
    "PDF": file_types("pdf"),
    "Word": file_types("word"),
    "Spreadsheets": [*file_types("xlsx", "xls", "delimited"), "ods"],
    "Slides": [*file_types("slides"), "odp"],
    "Web pages": file_types("html"),
    "Text": file_types("markdown", "text"),
    "Email": file_types("email", "outlook"),
    "Images": file_types("image"),
}
AGES = {7: "Past week", 31: "Past month", 366: "Past year"}


class Asked(forms.Form):
    q = forms.CharField(label="Search", required=False)
    collection = forms.UUIDField(required=False)
    type = forms.ChoiceField(choices=[(name, name) for name in FILE_TYPES], required=False)
    days = forms.IntegerField(required=False, min_value=1, max_value=36500)


class Search(MemberPage):
    in_transaction = False

    def get(self, request: HttpRequest) -> HttpResponse:
        asked = self.asked(Asked)
        with acting_as(self.member):
            collections = list(browsing.collections()[:200])
        index, results, notices = live_index_of(self.member), [], []
        if words := asked["q"]:
            filters = Filters(
                collections=[asked["collection"]] if asked["collection"] else [],
                file_types=FILE_TYPES.get(asked["type"], []),
                updated_after=asked["days"] and timezone.now() - timedelta(days=asked["days"]),
            )
            found = retrieve(
                self.member, words, limit=RESULTS, filters=filters, by_document=True, index=index
            )
            analyzer, notices = analyzer_for(index.language), found.notices
            results = [
                (hit, snippet(flowing(hit.text, hit.title), words, analyzer).pieces())
                for hit in found.hits
            ]
            holds_words = any("keyword" in hit.placings for hit in found.hits) or any(
                is_marked for _, pieces in results for _, is_marked in pieces
            )
            if results and not holds_words:
                notices.append("None of these holds your words. They are the nearest in meaning.")
        return self.render(
            "search/search.html",
            asked=asked,
            results=results,
            notices=notices,
            collections=collections,
            file_types=FILE_TYPES,
            ages=AGES,
        )
