from typing import Any

from django.core.management import CommandParser

from accounts import audit, commands, throttling
from accounts.actions import invitations, members
from accounts.addresses import for_terminal
from accounts.errors import Refused
from accounts.models import Member, SignOn
from accounts.tenancy import as_worker


class Command(commands.Command):
    help = "Print a link that lets a locked-out member choose a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--workspace", metavar="SLUG", help="needed if there are several")
        parser.add_argument("--admin", action="store_true", help="make them an active admin too")
        parser.add_argument(
            "--allow-passwords", action="store_true", help="stop requiring single sign-on"
        )

    def handle(self, email: str, admin: bool, allow_passwords: bool, **options: Any) -> None:
        workspace = commands.find_workspace(options["workspace"])
        with as_worker(workspace.id):
            named = Member.objects.filter(email=email.lower())
            if admin:
                named.update(is_admin=True, is_active=True)
            if not (member := named.filter(is_active=True).first()):
                raise Refused(f"{workspace.slug} has no active member {email}.")
            if allow_passwords:
                SignOn.objects.update(is_required=False)
            elif SignOn.objects.filter(is_required=True).exists():
                raise Refused(f"{workspace.slug} requires single sign-on. Add --allow-passwords.")
            members.detach_sign_in(member)
            path = invitations.new_link(member)
            audit.record(None, "member.reset", member.id, admin=admin, passwords=allow_passwords)
        throttling.forget_attempts(member.email)
        self.stdout.write(for_terminal(path))
