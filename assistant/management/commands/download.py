from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from accounts import commands
from assistant.launcher import programs
from assistant.workspaces import prepare_models


class Command(commands.Command):
    help = "Fetch the programs and models now, to copy to a host with no network."
    needs_servers = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("languages", nargs="*", metavar="CODE", help="besides English")

    def handle(self, languages: list[str], **_: Any) -> None:
        programs.ensure_installed(settings.INSTALLATION)
        for language in ["en", *languages]:
            prepare_models(language)
        self.stdout.write(f"Everything is in {settings.INSTALLATION.downloads_dir}.")
