import json
from typing import Any

from django.core.management import CommandParser

from accounts import commands
from accounts.actions.keys import create_key
from assistant.workspaces import create_workspace


class Command(commands.Command):
    help = "Manage workspaces."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="create a workspace with its first admin")
        create.add_argument("slug")
        create.add_argument("--admin", required=True, metavar="EMAIL")
        create.add_argument("--name", default="", help="what pages call it (the slug)")
        create.add_argument(
            "--language", default="en", metavar="CODE", help="of its documents (en)"
        )
        create.add_argument("--json", action="store_true", help="print only the admin's API key")

    def handle(self, action: str, **options: Any) -> None:
        getattr(self, action)(**options)

    def create(self, slug: str, admin: str, name: str, language: str, **options: Any) -> None:
        member = create_workspace(slug, admin, name=name, language=language)
        _, secret = create_key(member, member, "First key")
        if options["json"]:
            self.stdout.write(json.dumps({"api_key": secret}))
        else:
            self.stdout.write(
                f"Created {slug}. The admin's API key is shown only now:\n\n  {secret}"
            )
