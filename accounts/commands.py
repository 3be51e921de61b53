"""What the operator's commands share. Whoever can run them already holds the data directory."""

from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from accounts.errors import Refused
from accounts.models import Member, Workspace
from accounts.tenancy import all_workspaces, as_worker, workspace_with_slug


class Command(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(str(refusal)) from None


class MemberCommand(Command):
    """Sees and does what one member may."""

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--workspace", metavar="SLUG", help="needed if there are several")
        parser.add_argument("--as", dest="email", help="a member's address (the first admin's)")

    def member(self, options: dict[str, Any]) -> Member:
        workspace = find_workspace(options["workspace"])
        wanted = {"email": options["email"].lower()} if options["email"] else {"is_admin": True}
        with as_worker(workspace.id):
            member = Member.objects.filter(is_active=True, **wanted).order_by("created_at").first()
        if member is None:
            raise Refused(f"{workspace.slug} has no active member {options['email']}.")
        member.workspace = workspace
        return member


def find_workspace(slug: str | None) -> Workspace:
    candidates = [workspace_with_slug(slug)] if slug else all_workspaces()
    if len(candidates) > 1:
        raise Refused("There are several workspaces. Name one with --workspace.")
    if not candidates or candidates[0] is None:
        advice = "list` shows their slugs" if slug else "create` makes one"
        raise Refused(f"There is no workspace {slug or 'yet'}. `citewell workspace {advice}.")
    with as_worker(candidates[0]):
        return Workspace.objects.get()
