from uuid import UUID

from django import forms
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts import directory, mail, models
from accounts.access import find
from accounts.actions import groups, invitations, members
from accounts.addresses import absolute
from accounts.tenancy import acting_as
from accounts.views.base import MemberPage
from accounts.views.fields import Chosen, IdsField, Named

SUGGESTIONS = 8


class Newcomer(forms.Form):
    email = forms.EmailField(max_length=254)
    name = forms.CharField(max_length=200, required=False)
    is_admin = forms.BooleanField(label="Make them an admin", required=False)


class Change(Chosen):
    field = forms.ChoiceField(choices=[("is_admin", "admin"), ("is_active", "active")])
    value = forms.BooleanField(required=False)


class Joiners(forms.Form):
    members = IdsField(label="People to add")


class People(MemberPage):
    admins_only = True
    in_transaction = False  # The mail server may be slow.

    def get(self, request: HttpRequest, **news: object) -> HttpResponse:
        with acting_as(self.member):
            people = directory.members(request.GET.get("q", "")).filter(is_service=False)
            form = self.form(Newcomer, "" if news else "add")
            return self.render(
                "accounts/people.html", rows=self.paged(people), form=form, news=news
            )

    def do_add(self) -> HttpResponse:
        return self._invite(members.add_member(self.member, **self.cleaned(Newcomer)))

    def do_invite(self) -> HttpResponse:
        with acting_as(self.member):
            invited = find(models.Member, self.cleaned(Chosen)["id"])
        return self._invite(invited)

    def do_change(self) -> None:
        change = self.cleaned(Change)
        members.change_member(self.member, change["id"], **{change["field"]: change["value"]})

    def _invite(self, invited: models.Member) -> HttpResponse:
        path = invitations.invite(self.member, invited.id)
        mailed = mail.send_link(invited.email, f"Join {self.member.workspace} on Citewell", path)
        link = absolute(self.request, path)
        return self.get(self.request, invited=invited, link=link, mailed=mailed)


class Groups(MemberPage):
    admins_only = True

    def get(self, request: HttpRequest) -> HttpResponse:
        rows = self.paged(directory.groups(request.GET.get("q", "")))
        counted = models.GroupMember.objects.filter(group__in=list(rows)).values_list("group")
        sizes = dict(counted.annotate(Count("id")))
        return self.render(
            "accounts/groups.html",
            rows=rows,
            sized=[(group, sizes.get(group.id, 0)) for group in rows],
            form=self.form(Named, "create"),
        )

    def do_create(self) -> HttpResponse:
        return redirect(
            self.url("group", groups.create_group(self.member, **self.cleaned(Named)).id)
        )


class OneGroup(MemberPage):
    admins_only = True

    def get(self, request: HttpRequest, id: UUID) -> HttpResponse:
        group = find(models.Group, id)
        return self.render(
            "accounts/group.html",
            group=group,
            rows=self.paged(directory.members().filter(memberships__group=group)),
            form=self.form(Named, "rename", name=group.name),
        )

    def do_add(self, id: UUID) -> None:
        for member in self.cleaned(Joiners)["members"]:
            groups.add_to_group(self.member, id, member)

    def do_remove(self, id: UUID) -> None:
        groups.remove_from_group(self.member, id, self.cleaned(Chosen)["id"])

    def do_rename(self, id: UUID) -> None:
        groups.change_group(self.member, id, **self.cleaned(Named))

    def do_delete(self, id: UUID) -> HttpResponse:
        groups.delete_group(self.member, id)
        return redirect(self.url("groups"))


class Suggestions(MemberPage):
    """What a picker offers for the letters typed."""

    def get(self, request: HttpRequest) -> HttpResponse:
        words = request.GET.get("q", "").strip()
        return self.render(
            "accounts/suggestions.html",
            groups=directory.groups(words)[:SUGGESTIONS] if "groups" in request.GET else [],
            members=directory.members(words).filter(is_active=True)[:SUGGESTIONS],
        )
