"""Who a browser is. A password opens its user's workspaces; a provider opens only its own."""

from time import time

from django.contrib import auth
from django.http import HttpRequest

from accounts import audit
from accounts.authentication import memberships_of
from accounts.models import Member, User
from accounts.tenancy import acting_as


def memberships(request: HttpRequest) -> list[Member]:
    user = request.user.pk  # First, as a changed password empties the session here.
    since, signed_on = request.session.get("since"), request.session.get("signed_on", {})
    return memberships_of(user, since, signed_on) if since or signed_on else []


def sign_in(request: HttpRequest, user: User) -> None:
    request.session.flush()
    auth.login(request, user)
    request.session["since"] = time()
    for member in memberships(request):
        _record(member, "password")


def sign_on(request: HttpRequest, member: Member) -> None:
    """What the browser had open stays open. Each way in keeps its own time."""
    request.session.cycle_key()
    request.session["signed_on"] = request.session.get("signed_on", {}) | {str(member.id): time()}
    _record(member, "single sign-on")


def _record(member: Member, method: str) -> None:
    with acting_as(member):
        audit.record(member, "member.signed_in", member.id, method=method)
