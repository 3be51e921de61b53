"""What every page of a workspace shares: the signed-in member, their transaction, refusals."""

from contextlib import nullcontext
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.views import View

from accounts.access import require_admin
from accounts.authentication import memberships_of
from accounts.errors import NotFound, Refused
from accounts.models import Member
from accounts.tenancy import acting_as


class MemberPage(View):
    """Runs in the member's transaction, unless it waits on something slow and opens its own."""

    admins_only = False
    in_transaction = True
    member: Member
    memberships: list[Member]

    def dispatch(self, request: HttpRequest, workspace: str, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        self.memberships = memberships_of(request.user.pk)
        try:
            response = self._respond(request, workspace, kwargs)
        except Refused as refusal:
            response = self.render("refused.html", status=refusal.status, reason=str(refusal))
        add_never_cache_headers(response)  # Or the back button would show it after signing out.
        return response

    def _respond(self, request: HttpRequest, slug: str, kwargs: dict[str, Any]) -> HttpResponseBase:
        here = [member for member in self.memberships if member.workspace.slug == slug]
        if not here:
            raise NotFound("workspace")
        [self.member] = here
        if self.admins_only:
            require_admin(self.member)
        with acting_as(self.member) if self.in_transaction else nullcontext():
            return super().dispatch(request, **kwargs)

    def render(self, template: str, /, status: int = 200, **context: object) -> HttpResponse:
        member = getattr(self, "member", None)
        shared = {
            "member": member,
            "workspace": member and member.workspace,
            "memberships": self.memberships,
        }
        return render(self.request, template, shared | context, status=status)

    def url(self, name: str, *arguments: object) -> str:
        return reverse(name, args=[self.member.workspace.slug, *arguments])
