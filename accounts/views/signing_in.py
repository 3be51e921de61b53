from time import time

from django import forms
from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from accounts import audit, passwords, sessions
from accounts.actions import invitations
from accounts.errors import Refused
from accounts.models import User
from accounts.tenancy import acting_as
from accounts.views.base import Page
from accounts.views.fields import password_field

_SECONDS_FOR_A_CODE = 300


class Credentials(forms.Form):
    email = forms.EmailField(widget=forms.EmailInput({"autocomplete": "username"}))
    password = password_field("Password")


class Code(forms.Form):
    code = forms.CharField(
        label="Code from your authenticator app",
        max_length=10,
        widget=forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric"}),
    )


class Joining(forms.Form):
    name = forms.CharField(label="Your name", max_length=200, required=False)
    password = password_field(
        "Password",
        is_new=True,
        help_text="At least 10 characters. If you already use Citewell here with this address, "
        "enter the same password and one sign-in will open both workspaces.",
    )
    code = forms.CharField(label="Authenticator code, if any", max_length=10, required=False)


class Home(Page):
    def get(self, request: HttpRequest) -> HttpResponse:
        if memberships := sessions.memberships(request):
            return redirect("ask", memberships[0].workspace.slug)
        return redirect("sign-in")


class SignIn(Page):
    def get(self, request: HttpRequest) -> HttpResponse:
        if awaiting_code(request):
            return self.render("accounts/code.html", form=self.form(Code, "code"))
        return self.render("accounts/sign_in.html", form=self.form(Credentials, "password"))

    def do_password(self) -> HttpResponse:
        user = passwords.user_with(**self.cleaned(Credentials))
        if user is None:
            raise Refused("That email address and password do not match.")
        return proceed(self.request, user, self.request.GET.get("next", ""))

    def do_code(self) -> HttpResponse:
        user = awaiting_code(self.request)
        if user is None:
            raise Refused("That took too long. Sign in again.")
        passwords.check_code(user, **self.cleaned(Code))
        return _enter(self.request, user, self.request.session["awaiting_code"]["next"])


class SignOut(Page):
    def get(self, request: HttpRequest) -> HttpResponse:
        return redirect("home")

    def do_sign_out(self) -> HttpResponse:
        for member in sessions.memberships(self.request):
            with acting_as(member):
                audit.record(member, "member.signed_out", member.id)
        auth.logout(self.request)
        response = redirect("sign-in")
        response["Clear-Site-Data"] = '"storage"'
        return response


class Join(Page):
    def get(self, request: HttpRequest, slug: str, secret: str) -> HttpResponse:
        invited = invitations.invited_member(slug, secret)
        form = self.form(Joining, "join", name=invited.name)
        if not form.is_bound:
            del form.fields["code"]
        return self.render("accounts/join.html", invited=invited, form=form)

    def do_join(self, slug: str, secret: str) -> HttpResponse:
        invited, typed = invitations.invited_member(slug, secret), self.cleaned(Joining)
        credentials = invited.email, typed["password"]
        user = passwords.user_with(*credentials) or passwords.new_user(*credentials)
        if user.sealed_totp:  # Checked before the link is spent, as the authenticator may be lost.
            if not typed["code"]:
                raise Refused(
                    "That sign-in has a second step. Add its code, or choose a new password."
                )
            passwords.check_code(user, typed["code"])
        invitations.accept(invited, user, typed["name"])
        return _enter(self.request, user, f"/w/{slug}/")


def proceed(request: HttpRequest, user: User, destination: str) -> HttpResponse:
    """The password is right. Ask for the second step if there is one."""
    if not user.sealed_totp:
        return _enter(request, user, destination)
    request.session["awaiting_code"] = {"user": str(user.id), "at": time(), "next": destination}
    return redirect("sign-in")


def awaiting_code(request: HttpRequest) -> User | None:
    waiting = request.session.get("awaiting_code")
    if waiting and time() - waiting["at"] < _SECONDS_FOR_A_CODE:
        return User.objects.filter(id=waiting["user"]).first()
    return None


def _enter(request: HttpRequest, user: User, destination: str) -> HttpResponse:
    sessions.sign_in(request, user)
    if not sessions.memberships(request):
        auth.logout(request)
        raise Refused(
            "This password opens no workspace. Your access may have been turned off, or your "
            "workspace may require single sign-on."
        )
    is_ours = destination.startswith("/") and url_has_allowed_host_and_scheme(destination, None)
    return redirect(destination if is_ours else "home")
