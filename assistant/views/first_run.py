from django import forms
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import slugify

from accounts import passwords, sessions
from accounts.actions import invitations
from accounts.database import execute
from accounts.errors import Refused
from accounts.views.base import Page
from accounts.views.fields import password_field
from assistant import first_run, samples
from assistant.workspaces import create_workspace
from search.languages import LANGUAGES


class Beginning(forms.Form):
    company = forms.CharField(label="Company or team", max_length=100)
    name = forms.CharField(label="Your name", max_length=200, required=False)
    email = forms.EmailField(label="Your email", max_length=254)
    password = password_field("Password", is_new=True)
    language = forms.ChoiceField(
        label="Language of most documents",
        choices=sorted(LANGUAGES.items(), key=lambda pair: pair[1]),
        initial="en",
        help_text="Any but English downloads larger models, which takes a few minutes.",
    )
    sample = forms.BooleanField(label="Load a small sample handbook", required=False, initial=True)


class SetUp(Page):
    def get(self, request: HttpRequest, token: str) -> HttpResponse:
        _require_unused(token)
        return self.render("assistant/set_up.html", form=self.form(Beginning, "begin"))

    def do_begin(self, token: str) -> HttpResponse:
        typed = self.cleaned(Beginning)
        with transaction.atomic():
            execute("SELECT pg_advisory_xact_lock(0)")  # The link works once, even twice at once.
            _require_unused(token)
            user = passwords.new_user(typed["email"], typed["password"])
            slug = slugify(typed["company"])[:50].strip("-") or "main"
            admin = create_workspace(
                slug, typed["email"], name=typed["company"], language=typed["language"]
            )
            invitations.attach(admin, user, typed["name"])
        if typed["sample"]:
            samples.load(admin)
        sessions.sign_in(self.request, user)
        return redirect("ask", slug)


def _require_unused(token: str) -> None:
    if not first_run.accepts(token):
        raise Refused(
            "This link has been used or has expired. Until there is a workspace, "
            "Citewell prints a new one each time that it starts."
        )
