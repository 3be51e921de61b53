from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts import directory
from accounts.access import find
from accounts.models import Member
from accounts.views.base import MemberPage
from accounts.views.fields import IdsField
from search import access, browsing
from search.actions import sharing
from search.grants import Grantees
from search.models import Document


class People(forms.Form):
    everyone = forms.BooleanField(required=False)
    groups = IdsField(required=False)
    members = IdsField(required=False)


class Subject(forms.Form):
    documents = IdsField(required=False)


class Sharing(MemberPage):
    """Of a collection, or of those of its documents that the address names."""

    def get(self, request: HttpRequest, id: UUID) -> HttpResponse:
        collection = access.shareable_collection(self.member, id)
        documents = access.managed_documents(collection.documents.all(), self._chosen())
        audience = documents[0].audience if documents else collection.default_audience
        is_mixed = len({document.audience_id for document in documents}) > 1
        restricted = Document.objects.filter(collection=collection, trashed_at=None)
        return self.render(
            "search/sharing.html",
            collection=collection,
            documents=documents,
            is_restricted=bool(audience.restriction),
            is_mixed=is_mixed,
            readers=_listed(Grantees() if is_mixed else Grantees.reading(audience)),
            managers=_listed(Grantees.managing(collection)),
            restricted=0 if documents else restricted.exclude(audience=audience).count(),
        )

    def do_readers(self, id: UUID) -> HttpResponse:
        readers = Grantees(**self.cleaned(People))
        if chosen := self._chosen():
            sharing.restrict_documents(self.member, chosen, readers)
        else:
            sharing.set_readers(self.member, id, readers)
        return self._saved(id)

    def do_lift(self, id: UUID) -> HttpResponse:
        sharing.restrict_documents(self.member, self._chosen(), None)
        return self._saved(id)

    def _chosen(self) -> list[UUID]:
        return list(self.asked(Subject)["documents"])

    def _saved(self, id: UUID) -> HttpResponse:
        self.say("Saved. It holds from now.")
        return redirect(self.url("collection", id))


class Managers(MemberPage):
    def get(self, request: HttpRequest, id: UUID) -> HttpResponse:
        collection = access.shareable_collection(self.member, id)
        managers = _listed(Grantees.managing(collection))
        return self.render("search/managers.html", collection=collection, managers=managers)

    def do_managers(self, id: UUID) -> HttpResponse:
        sharing.set_managers(self.member, id, Grantees(**self.cleaned(People)))
        self.say("Saved. It holds from now.")
        return redirect(self.url("library"))


class Reach(MemberPage):
    admins_only = True

    def get(self, request: HttpRequest, id: UUID) -> HttpResponse:
        return self.render(
            "search/reach.html",
            person=find(Member, id),
            reach=browsing.reach_of(self.member, id),
            groups=directory.groups().filter(memberships__member=id),
        )


class Sightings(MemberPage):
    def get(self, request: HttpRequest, id: UUID) -> HttpResponse:
        return self.render(
            "search/sightings.html",
            sightings=browsing.sightings(self.member, id),
            document=Document.objects.filter(id=id).first(),
        )


def _listed(people: Grantees) -> dict[str, object]:
    return {
        "everyone": people.everyone,
        "groups": directory.groups().filter(id__in=people.groups),
        "members": directory.members().filter(id__in=people.members),
    }
