from typing import Any

from django.core.management import CommandParser

from accounts import commands
from accounts.addresses import for_terminal
from assistant import first_run
from assistant.operations import credentials
from assistant.project.schema import require_fit
from assistant.workspaces import prepare_models


class Command(commands.Command):
    help = "Bring the database up to date and fetch the models. `serve` does this by itself."
    needs_fit_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--repair", action="store_true", help="lay every policy again")
        parser.add_argument(
            "--new-key",
            action="store_true",
            help="go on with another secret key, and without the stored credentials",
        )

    def handle(self, repair: bool, new_key: bool, **_: Any) -> None:
        require_fit(upgrade=True, repair=repair, new_key=new_key)
        if new_key:
            self.stdout.write(f"Stored credentials to set again: {credentials.forget_unreadable()}")
        prepare_models("en")
        if first_run.is_pending():
            link = first_run.link(for_terminal(""))
            self.stdout.write(
                f"To create the first workspace, open this link once:\n\n  {link}\n\n"
            )
