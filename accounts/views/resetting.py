"""A forgotten password. Only the mailbox can reset one: an admin cannot."""

import threading
from uuid import UUID

from django import forms
from django.contrib.auth.tokens import default_token_generator as tokens
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts import mail, passwords, throttling
from accounts.errors import Refused
from accounts.models import User
from accounts.views.base import Page
from accounts.views.fields import password_field
from accounts.views.signing_in import proceed


class Address(forms.Form):
    email = forms.EmailField()


class NewPassword(forms.Form):
    password = password_field("New password", is_new=True)


class Forgotten(Page):
    def get(self, request: HttpRequest) -> HttpResponse:
        form = self.form(Address, "send")
        return self.render("accounts/forgotten.html", form=form, can_mail=mail.is_set_up())

    def do_send(self) -> None:
        email = self.cleaned(Address)["email"].lower()
        throttling.count_attempt(f"reset {email}")
        for user in User.objects.filter(email=email):
            path = reverse("reset", args=[user.id, tokens.make_token(user)])
            # In the background, so that the wait does not tell whether the address is known.
            arguments = email, "Choose a new Citewell password", path
            threading.Thread(target=mail.send_link, args=arguments).start()
        self.say("If that address has a password here, a link is on its way. It lasts an hour.")


class Reset(Page):
    def get(self, request: HttpRequest, id: UUID, token: str) -> HttpResponse:
        _holder(id, token)
        return self.render("accounts/reset.html", form=self.form(NewPassword, "reset"))

    def do_reset(self, id: UUID, token: str) -> HttpResponse:
        user = _holder(id, token)
        passwords.set_password(user, **self.cleaned(NewPassword))
        throttling.forget_attempts(user.email)
        return proceed(self.request, user, "")


def _holder(id: UUID, token: str) -> User:
    user = User.objects.filter(id=id).first()
    if user is None or not tokens.check_token(user, token):
        raise Refused("This link has been used or has expired. Ask for a new one.")
    return user
