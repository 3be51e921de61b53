from datetime import UTC, datetime, time

from django import forms
from django.http import HttpRequest, HttpResponse

from accounts import directory
from accounts.access import find
from accounts.actions import keys, members
from accounts.addresses import absolute
from accounts.models import ApiKey, Member, Scope
from accounts.views.base import MemberPage
from accounts.views.fields import Chosen, Named, date_field


class Scoped(Named):
    scopes = forms.MultipleChoiceField(
        label="It may", choices=Scope, initial=[Scope.READ], widget=forms.CheckboxSelectMultiple
    )


class NewKey(Scoped):
    expires = date_field("Last day", help_text="Leave it empty for a key that does not expire.")


class NewAccount(Scoped):
    is_admin = forms.BooleanField(label="Make it an admin, as SCIM needs", required=False)


class Keys(MemberPage):
    """One's own keys, or for an admin those of the member in the address."""

    def get(self, request: HttpRequest, secret: str = "") -> HttpResponse:
        holder = self._holder()
        return self.render(
            "accounts/keys.html",
            holder=holder,
            can_create=holder == self.member or (self.member.is_admin and holder.is_service),
            rows=self.paged(ApiKey.objects.filter(member=holder).order_by("-created_at")),
            form=self.form(NewKey, "create"),
            secret=secret,
            site=absolute(request),
        )

    def do_create(self) -> HttpResponse:
        asked = self.cleaned(NewKey)
        expiry = asked["expires"] and datetime.combine(asked["expires"], time.max, UTC)
        _, secret = keys.create_key(
            self.member, self._holder(), asked["name"], asked["scopes"], expiry
        )
        return self.get(self.request, secret)

    def do_revoke(self) -> None:
        keys.revoke_key(self.member, self.cleaned(Chosen)["id"])
        self.say("The key no longer works.")

    def _holder(self) -> Member:
        return find(Member, self.asked(Chosen)["id"]) if "id" in self.request.GET else self.member


class ServiceAccounts(MemberPage):
    admins_only = True

    def get(self, request: HttpRequest, secret: str = "") -> HttpResponse:
        return self.render(
            "accounts/service_accounts.html",
            rows=self.paged(directory.members().filter(is_service=True, is_active=True)),
            form=self.form(NewAccount, "create"),
            secret=secret,
            site=absolute(request),
        )

    def do_create(self) -> HttpResponse:
        _, secret = keys.create_service_account(self.member, **self.cleaned(NewAccount))
        return self.get(self.request, secret)

    def do_deactivate(self) -> None:
        members.change_member(self.member, self.cleaned(Chosen)["id"], is_active=False)
