from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from accounts import commands
from assistant.operations import archive, backups


class Command(commands.Command):
    help = "Write everything to one file, while Citewell runs. It holds secrets: keep it safe."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)

    def handle(self, path: Path, **_: Any) -> None:
        self.stdout.write(f"Wrote {path} ({archive.summary(backups.back_up(path))}).")
