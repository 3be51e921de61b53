from typing import Any

from django.core.management import CommandError

from accounts import commands
from assistant.operations import doctor
from assistant.project.schema import ensure_current


class Command(commands.Command):
    help = "Check roles, policies, models, the queue, the disk and the files."
    needs_fit_database = False

    def handle(self, **_: Any) -> None:
        ensure_current()
        faults = 0
        for check in doctor.CHECKS:
            text, fix = check()
            self.stdout.write(f"FAULT {text}\n      {fix}" if fix else f"ok    {text}")
            faults += bool(fix)
        if faults:
            raise CommandError(f"{faults} of {len(doctor.CHECKS)} checks found a fault.")
