"""What pages share: named actions, refusals in place, and the signed-in member."""

from contextlib import nullcontext
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Page as PageOfRows
from django.core.paginator import Paginator
from django.db import connection, transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.views import View

from accounts import sessions, throttling
from accounts.access import require_admin
from accounts.errors import Forbidden, NotFound, Refused
from accounts.models import Member
from accounts.tenancy import acting_as

ROWS_A_PAGE = 50


class Page(View):
    """A form names its action in `do`, and `do_<name>` carries it out."""

    memberships: list[Member] = []

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            if any("\0" in value for value in [*request.GET.values(), *request.POST.values()]):
                raise Refused("Text cannot hold a NUL character.")
            response = self.respond(request, kwargs)
        except Refused as refusal:
            response = self.render("refused.html", status=refusal.status, reason=str(refusal))
        add_never_cache_headers(response)  # Or the back button would show it after signing out.
        return response

    def respond(self, request: HttpRequest, kwargs: dict[str, Any]) -> HttpResponseBase:
        return super().dispatch(request, **kwargs)

    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        action = getattr(self, f"do_{request.POST.get('do')}", None)
        if action is None:
            raise Refused("This page has no such action.")
        try:
            with transaction.atomic() if connection.in_atomic_block else nullcontext():
                return action(**kwargs) or redirect(request.get_full_path())
        except Forbidden, NotFound:
            raise
        except Refused as refusal:
            if not hasattr(self, "get"):
                raise
            # The page comes back with what was typed, and the reason.
            messages.error(request, str(refusal))
            response: HttpResponseBase = self.get(request, **kwargs)
            response.status_code = refusal.status
            return response

    def form[Form: forms.Form](self, kind: type[Form], do: str, **initial: object) -> Form:
        was_sent = self.request.POST.get("do") == do
        data = self.request.POST if was_sent else None
        return kind(data, initial=initial, auto_id=f"{do}-%s", label_suffix="")

    def cleaned(self, kind: type[forms.Form]) -> dict[str, Any]:
        """The posted form's values."""
        return _values(kind(self.request.POST, self.request.FILES))

    def asked(self, kind: type[forms.Form]) -> dict[str, Any]:
        """The values in the address."""
        return _values(kind(self.request.GET))

    def paged(self, rows: QuerySet[Any]) -> PageOfRows[Any]:
        return Paginator(rows, ROWS_A_PAGE).get_page(self.request.GET.get("page"))

    def say(self, news: str) -> None:
        messages.success(self.request, news)

    def render(self, template: str, /, status: int = 200, **context: object) -> HttpResponse:
        member = getattr(self, "member", None)
        shared = {
            "member": member,
            "workspace": member and member.workspace,
            "memberships": self.memberships,
        }
        return render(self.request, template, shared | context, status=status)


class MemberPage(Page):
    """Runs in the member's transaction, unless it waits on something slow and opens its own."""

    admins_only = False
    in_transaction = True
    member: Member

    def respond(self, request: HttpRequest, kwargs: dict[str, Any]) -> HttpResponseBase:
        slug = kwargs.pop("workspace")
        self.memberships = sessions.memberships(request)
        if not self.memberships:
            return self._to_sign_in(request)
        here = [member for member in self.memberships if member.workspace.slug == slug]
        if not here:
            raise NotFound("workspace")
        [self.member] = here
        throttling.count_request(self.member, self.member.id)
        if self.admins_only:
            require_admin(self.member)
        with acting_as(self.member) if self.in_transaction else nullcontext():
            return super().respond(request, kwargs)

    def url(self, name: str, *arguments: object) -> str:
        return reverse(name, args=[self.member.workspace.slug, *arguments])

    def _to_sign_in(self, request: HttpRequest) -> HttpResponse:
        if "HX-Request" in request.headers:  # The whole page must go, not a part of it.
            return HttpResponse("You are signed out.", status=401, headers={"HX-Refresh": "true"})
        return redirect_to_login(request.get_full_path())


def _values(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        faults = (f"{field.label}: {error}" for field in form for error in field.errors)
        raise Refused(" ".join(faults))
    return form.cleaned_data
