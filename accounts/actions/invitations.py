import secrets
from datetime import timedelta
from uuid import UUID

from django.urls import reverse
from django.utils import timezone

from accounts import audit
from accounts.access import find, require_admin
from accounts.authentication import digest
from accounts.errors import Conflict, Refused
from accounts.models import Invitation, Member, User
from accounts.tenancy import acting_as, as_worker, workspace_with_slug

VALID_FOR = timedelta(days=7)


def invite(actor: Member, member_id: UUID) -> str:
    """Returns the link's path. It replaces any earlier link."""
    require_admin(actor)
    with acting_as(actor):
        member = find(Member.objects.filter(is_service=False, is_active=True), member_id)
        if member.has_signed_in:
            # With a new link, the admin could become them and read their conversations.
            raise Conflict(f"{member} has already signed in.")
        audit.record(actor, "member.invited", member.id, email=member.email)
        return new_link(member)


def new_link(member: Member) -> str:
    secret = secrets.token_urlsafe(32)
    with as_worker(member.workspace_id):
        Invitation.objects.filter(member=member).delete()
        Invitation.objects.create(
            member=member, digest=digest(secret), expires_at=timezone.now() + VALID_FOR
        )
        return reverse("join", args=[member.workspace.slug, secret])


def invited_member(slug: str, secret: str) -> Member:
    if workspace := workspace_with_slug(slug):
        with as_worker(workspace):
            valid = Invitation.objects.filter(
                digest=digest(secret), expires_at__gt=timezone.now(), member__is_active=True
            )
            if invitation := valid.select_related("member__workspace").first():
                return invitation.member
    raise Refused("This link has been used or has expired. Ask an admin for a new one.")


def accept(member: Member, user: User, name: str) -> None:
    with as_worker(member.workspace_id):
        if not Invitation.objects.filter(member=member).delete()[0]:
            raise Conflict("This link has just been used.")
        attach(member, user, name)


def attach(member: Member, user: User, name: str) -> None:
    with as_worker(member.workspace_id):
        if Member.objects.filter(user=user).exclude(id=member.id).exists():
            raise Conflict("That sign-in already belongs to someone else in this workspace.")
        member.user, member.name = user, name or member.name
        member.save(update_fields=["user", "name"])
        audit.record(member, "member.joined", member.id)
