"""A person's own password and second step, which belong to no workspace."""

import pyotp
import segno
from django import forms
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse

from accounts import audit, passwords
from accounts.errors import Refused
from accounts.models import User
from accounts.tenancy import acting_as
from accounts.views.base import MemberPage
from accounts.views.fields import password_field
from accounts.views.signing_in import Code


class Confirmed(forms.Form):
    current = password_field("Current password")


class PasswordChange(Confirmed):
    new = password_field("New password", is_new=True)


class TurningOn(Confirmed, Code):
    pass


class Account(MemberPage):
    in_transaction = False

    def get(self, request: HttpRequest) -> HttpResponse:
        user, setting_up = request.user, None
        if isinstance(user, User) and not user.sealed_totp:
            secret = request.session.setdefault("new_totp", pyotp.random_base32())
            address = pyotp.TOTP(secret).provisioning_uri(name=user.email, issuer_name="Citewell")
            picture = segno.make(address).svg_inline(scale=4, light="#fff", title="QR code")
            setting_up = {"secret": secret, "picture": picture}
        return self.render(
            "accounts/account.html",
            has_password=user.is_authenticated,
            setting_up=setting_up,
            password_form=self.form(PasswordChange, "password"),
            on_form=self.form(TurningOn, "turn_on"),
            off_form=self.form(Confirmed, "turn_off"),
        )

    def do_password(self) -> None:
        user = self._confirmed_user()
        passwords.set_password(user, self.cleaned(PasswordChange)["new"])
        update_session_auth_hash(self.request, user)
        self._done("password_changed", "Changed. Your other browsers are signed out.")

    def do_turn_on(self) -> None:
        user, secret = self._confirmed_user(), self.request.session.get("new_totp")
        if not secret:
            raise Refused("Scan the code below first.")
        passwords.check_code(user, self.cleaned(TurningOn)["code"], secret)
        passwords.set_totp(user, self.request.session.pop("new_totp"))
        self._done("totp_on", "Signing in now takes a code as well.")

    def do_turn_off(self) -> None:
        passwords.set_totp(self._confirmed_user(), "")
        self._done("totp_off", "Signing in no longer takes a code.")

    def _confirmed_user(self) -> User:
        if not isinstance(self.request.user, User):
            raise Refused("You signed in through your company, which keeps your password.")
        passwords.confirm_password(self.request.user, self.cleaned(Confirmed)["current"])
        return self.request.user

    def _done(self, action: str, news: str) -> None:
        with acting_as(self.member):
            audit.record(self.member, f"member.{action}", self.member.id)
        self.say(news)
