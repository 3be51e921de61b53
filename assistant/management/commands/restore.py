from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from accounts import commands
from assistant.operations import archive, backups


class Command(commands.Command):
    help = "Fill an empty data directory, or empty external servers, from a backup."
    needs_servers = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)

    def handle(self, path: Path, **_: Any) -> None:
        self.stdout.write(f"Restored and verified ({archive.summary(backups.restore(path))}).")
