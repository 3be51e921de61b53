from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.management import CommandError, CommandParser
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from accounts.commands import MemberCommand
from accounts.errors import Refused
from accounts.models import Member
from accounts.tenancy import acting_as
from search import access
from search.actions import collections, documents
from search.ingestion.waiting import jobs_left
from search.models import Collection, Job, Status
from search.sources.folder import files_under
from search.terminal import printable


class Command(MemberCommand):
    help = "Add a file or a folder to a collection. Run again, it sends only what has changed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--collection", metavar="NAME", help="made if new (the folder's name)")
        super().add_arguments(parser)

    def handle(self, path: Path, collection: str | None, **options: Any) -> None:
        member = self.member(options)
        try:
            files = {path.name: path} if path.is_file() else dict(files_under(path))
        except OSError as error:
            raise Refused(f"Cannot read {error.filename}: {error.strerror}.") from None
        if not files:
            raise Refused(f"There are no files in {path}.")
        folder = path.resolve().parent if path.is_file() else path.resolve()
        target = _collection_called(member, collection or folder.name or "Documents")

        failures, changed = {}, set()
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
            for name, file in progress.track(files.items(), description="Sending"):
                try:
                    changed |= {name} if _send(member, target, name, file) else set()
                except (Refused, OSError) as error:
                    failures[name] = str(error)
            task = progress.add_task("Indexing", total=len(files))
            for left in jobs_left(member.workspace_id, target.id):
                progress.update(task, completed=len(files) - left)
        with acting_as(member):
            failed = access.documents().filter(collection=target, status=Status.FAILED)
            failures |= {d.external_id: d.error for d in failed if d.external_id in files}

        added = len(changed - failures.keys())
        unchanged = len(files) - added - len(failures)
        self.stdout.write(printable(f"{target}: {added} added or changed, {unchanged} unchanged."))
        if failures:
            lines = (f"  {name}: {reason}" for name, reason in sorted(failures.items()))
            raise CommandError(printable("\n".join([f"{len(failures)} not read:", *lines])))


def _collection_called(member: Member, name: str) -> Collection:
    with acting_as(member):
        own = Collection.objects.filter(id__in=access.managed_collection_ids(), name=name[:200])
        return own.order_by("created_at").first() or collections.create_collection(
            member, name[:200]
        )


def _send(member: Member, collection: Collection, name: str, path: Path) -> bool:
    with path.open("rb") as content:
        return documents.upload_file(
            member, collection.id, File(content, name), external_id=name, priority=Job.Priority.BULK
        ).changed
