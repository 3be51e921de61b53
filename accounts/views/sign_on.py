"""Single sign-on: the way in, and its settings."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from accounts import oidc, sessions
from accounts.actions import sign_on
from accounts.addresses import absolute
from accounts.errors import Refused
from accounts.models import SignOn
from accounts.tenancy import as_worker, workspace_with_slug
from accounts.views.base import MemberPage, Page
from accounts.views.fields import secret_field


class ProviderForm(forms.Form):
    issuer = forms.URLField(
        max_length=500, assume_scheme="https", help_text="Such as https://example.okta.com"
    )
    client_id = forms.CharField(label="Client ID", max_length=500)
    client_secret = secret_field("Client secret")
    groups_claim = forms.CharField(
        max_length=100,
        required=False,
        help_text="Often “groups”. At each sign-in, people join the groups here that it names.",
    )
    admits_newcomers = forms.BooleanField(
        label="Add anyone whom the provider signs in as a member", required=False
    )
    is_required = forms.BooleanField(
        label="Require it: passwords no longer open this workspace", required=False
    )


class Begin(Page):
    def get(self, request: HttpRequest) -> HttpResponse:
        if name := request.GET.get("name"):
            return self.render("accounts/leaving.html", slug=name.strip().lower())
        slug = request.GET.get("workspace", "")
        url, attempt = oidc.begin(_provider(slug), absolute(request, reverse("signed-on")))
        request.session["signing_on"] = {"workspace": slug, "attempt": attempt}
        return redirect(url)


class Finish(Page):
    def get(self, request: HttpRequest) -> HttpResponse:
        begun = request.session.pop("signing_on", None)
        state = request.GET.get("state", "")
        if not begun or not constant_time_compare(state, begun["attempt"]["state"]):
            raise Refused("This sign-in did not start in this browser. Start again.")
        if "code" not in request.GET:
            raise Refused(f"The provider did not sign you in: {request.GET.get('error')}.")
        provider = _provider(begun["workspace"])
        claims = oidc.finish(provider, begun["attempt"], request.GET["code"])
        sessions.sign_on(request, sign_on.admit(provider, claims))
        return redirect("ask", begun["workspace"])


class Settings(MemberPage):
    admins_only = True

    def get(self, request: HttpRequest) -> HttpResponse:
        stored = SignOn.objects.first()
        return self.render(
            "accounts/sign_on.html",
            form=self.form(ProviderForm, "save", **vars(stored or SignOn())),
            is_set_up=bool(stored),
            site=absolute(request, ""),
        )

    def do_save(self) -> None:
        sign_on.set_sign_on(self.member, **self.cleaned(ProviderForm))
        self.say("Saved.")

    def do_remove(self) -> None:
        sign_on.remove_sign_on(self.member)
        self.say("Single sign-on is off.")


def _provider(slug: str) -> SignOn:
    if workspace := workspace_with_slug(slug):
        with as_worker(workspace):
            if provider := SignOn.objects.first():
                return provider
    raise Refused("No workspace of that name has single sign-on.")
