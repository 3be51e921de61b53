"""Who a browser is. A password opens its user's workspaces; a provider opens only its own."""

from datetime import UTC, datetime
from time import time

from django.contrib import auth
from django.http import HttpRequest

from accounts import audit
from accounts.authentication import memberships_of
from accounts.models import Member, User
from accounts.tenancy import acting_as


def memberships(request: HttpRequest) -> list[Member]:
    user = request.user.pk  # First, as a changed password empties the session here.
    if "since" not in request.session:
        return []
    since = datetime.fromtimestamp(request.session["since"], UTC)
    return memberships_of(user, request.session.get("signed_on", []), since)


def sign_in(request: HttpRequest, user: User) -> None:
    request.session.flush()
    auth.login(request, user)
    request.session["since"] = time()
    for member in memberships(request):
        _record(member, "password")


def sign_on(request: HttpRequest, member: Member) -> None:
    """What the browser had open stays open, unless it has been ended meanwhile."""
    still_open = {str(each.id) for each in memberships(request)}
    earlier = [id for id in request.session.get("signed_on", []) if id in still_open]
    request.session.cycle_key()
    request.session.update({"signed_on": [*earlier, str(member.id)], "since": time()})
    _record(member, "single sign-on")


def _record(member: Member, method: str) -> None:
    with acting_as(member):
        audit.record(member, "member.signed_in", member.id, method=method)
