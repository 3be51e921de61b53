from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse

from accounts.allowances import allowance_of
from accounts.views.base import MemberPage
from accounts.views.fields import Chosen
from search.actions import sources
from search.models import Source


class SourceForm(forms.Form):
    kind = forms.ChoiceField(choices=Source.Kind, initial=Source.Kind.SITE)
    location = forms.CharField(
        max_length=1000,
        help_text="A folder's path, a page's or sitemap's address, or https://HOST/BUCKET/PREFIX.",
    )
    every_minutes = forms.IntegerField(
        label="Minutes between syncs",
        min_value=1,
        max_value=sources.MOST_MINUTES_BETWEEN,
        initial=60,
    )
    region = forms.CharField(label="Region, for a bucket", max_length=50, required=False)
    access_key = forms.CharField(label="Access key, for a bucket", max_length=200, required=False)
    secret = forms.CharField(
        label="Secret key, for a bucket",
        max_length=4000,
        required=False,
        widget=forms.PasswordInput,
    )


class Sources(MemberPage):
    def get(self, request: HttpRequest, id: UUID) -> HttpResponse:
        collection = sources.collection_with_sources(self.member, id)
        return self.render(
            "search/sources.html",
            collection=collection,
            sources=collection.sources.order_by("created_at"),
            folders=allowance_of(self.member.workspace_id).folders,
            form=self.form(SourceForm, "add"),
        )

    def do_add(self, id: UUID) -> None:
        sources.add_source(self.member, id, **self.cleaned(SourceForm))

    def do_sync(self, id: UUID) -> None:
        sources.sync_now(self.member, self.cleaned(Chosen)["id"])
        self.say("It starts within seconds.")

    def do_remove(self, id: UUID) -> None:
        sources.remove_source(self.member, self.cleaned(Chosen)["id"])
