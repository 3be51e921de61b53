import json
from argparse import ArgumentTypeError
from ipaddress import ip_network
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from accounts import audit, commands
from accounts.actions import invitations
from accounts.actions.keys import create_key
from accounts.addresses import for_terminal
from accounts.errors import Refused
from accounts.models import Allowance, Workspace
from accounts.tenancy import all_workspaces, as_worker
from assistant.operations import archive, transfers
from assistant.workspaces import create_workspace, erase_workspace

ALLOWED = ("folders", "private_networks", "max_documents", "max_megabytes")


class Command(commands.Command):
    help = "Create, list, limit, export, import and erase workspaces."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)

        def action(name: str, help: str, *positionals: str) -> CommandParser:
            added = actions.add_parser(name, help=help, description=help)
            for each in positionals:
                added.add_argument(each, type=Path if each == "path" else str)
            return added

        create = action("create", "create a workspace with its first admin", "slug")
        create.add_argument("--admin", required=True, metavar="EMAIL")
        create.add_argument("--name", default="", help="what pages call it (the slug)")
        create.add_argument(
            "--language", default="en", metavar="CODE", help="of its documents (en)"
        )
        create.add_argument("--json", action="store_true", help="print only the admin's API key")
        action("list", "name every workspace")
        allow = action("allow", "show or set what it may reach and store", "slug")
        allow.add_argument("--folders", nargs="*", type=_folder, metavar="PATH", help="for sources")
        allow.add_argument(
            "--private-networks",
            nargs="*",
            type=_network,
            metavar="CIDR",
            help="such as 10.1.0.0/16",
        )
        allow.add_argument("--max-documents", type=_quota, metavar="N", help="0 for no limit")
        allow.add_argument("--max-megabytes", type=_quota, metavar="N", help="0 for no limit")
        action("export", "write it to a file", "slug", "path")
        action("import", "add an exported one", "path").add_argument(
            "--slug", help="if another workspace here has its own"
        )
        erase = action("erase", "erase it for good", "slug")
        erase.add_argument("--yes", action="store_true", help="confirm")

    def handle(self, action: str, **options: Any) -> None:
        self.stdout.write(getattr(self, f"do_{action}")(**options))

    def do_create(self, slug: str, admin: str, name: str, language: str, **options: Any) -> str:
        member = create_workspace(slug, admin, name=name, language=language)
        _, secret = create_key(member, member, "First key")
        if options["json"]:
            return json.dumps({"api_key": secret})
        link = for_terminal(invitations.new_link(member))
        return (
            f"Created {slug}.\n\nThe admin chooses a password at\n  {link}\n\n"
            f"Their API key, shown only now:\n  {secret}"
        )

    def do_list(self, **_: Any) -> str:
        slugs = []
        for workspace in all_workspaces():
            with as_worker(workspace):
                slugs.append(Workspace.objects.get().slug)
        return "\n".join(slugs)

    def do_allow(self, slug: str, **options: Any) -> str:
        given = {name: options[name] for name in ALLOWED if options[name] is not None}
        changes = {name: None if value == 0 else value for name, value in given.items()}
        with as_worker(commands.find_workspace(slug).id):
            allowance, _ = Allowance.objects.update_or_create(defaults=changes)
            if changes:
                audit.record(None, "workspace.allowance_changed", None, **changes)
        values = {name: getattr(allowance, name) or "none" for name in ALLOWED}
        return "\n".join(
            f"{name}: {' '.join(value) if isinstance(value, list) else value}"
            for name, value in values.items()
        )

    def do_export(self, slug: str, path: Path, **_: Any) -> str:
        manifest = transfers.export_workspace(commands.find_workspace(slug).id, path)
        return f"Wrote {path} ({archive.summary(manifest)})."

    def do_import(self, path: Path, slug: str | None, **_: Any) -> str:
        manifest = transfers.import_workspace(path, slug)
        return (
            f"Imported ({archive.summary(manifest)}). People choose new passwords by mail, or "
            "through `citewell sign-in-link`."
        )

    def do_erase(self, slug: str, yes: bool, **_: Any) -> str:
        workspace = commands.find_workspace(slug)
        if not yes:
            raise Refused(f"This erases all of {slug} for good. Add --yes to go ahead.")
        erase_workspace(workspace.id)
        return f"Erased {slug}."


def _folder(text: str) -> str:
    if not Path(text).is_dir():
        raise ArgumentTypeError(f"{text} is not a folder")
    return str(Path(text).resolve())


def _network(text: str) -> str:
    try:
        return str(ip_network(text, strict=False))
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def _quota(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**31:
        raise ArgumentTypeError(f"{text} is not a whole number from 0 to 2 billion")
    return int(text)
