from collections import Counter
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.files import File
from django.core.management import CommandError, CommandParser
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from accounts.commands import MemberCommand
from accounts.errors import Refused
from accounts.models import Member
from accounts.tenancy import acting_as, as_worker
from search import access
from search.actions import collections, documents
from search.ingestion.waiting import jobs_left
from search.models import Collection, Job
from search.sources.folder import files_under
from search.terminal import printable


class Command(MemberCommand):
    help = "Add a file or a folder to a collection. Run again, it sends only what has changed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--collection", metavar="NAME", help="made if new (the folder's name)")
        parser.add_argument("--delete", action="store_true", help="trash what has left the folder")
        super().add_arguments(parser)

    def handle(self, path: Path, collection: str | None, delete: bool, **options: Any) -> None:
        member = self.member(options)
        try:
            files = {path.name: path} if path.is_file() else dict(files_under(path))
        except OSError as error:
            raise Refused(f"Cannot read {error.filename}: {error.strerror}.") from None
        if not files:
            raise Refused(f"There are no files in {path}.")
        folder = path.resolve().parent if path.is_file() else path.resolve()
        origin = ascii(str(folder))
        target = _collection_for(member, origin, folder.name, collection)

        failures, outcomes = {}, {}
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
            for name, file in progress.track(files.items(), description="Sending"):
                try:
                    outcomes[name] = _send(member, target, name, file)
                except (Refused, OSError) as error:
                    failures[name] = str(error)
            _mark(target, origin, list(outcomes))
            task = progress.add_task("Indexing", total=len(files))
            for left in jobs_left(member.workspace_id, target.id):
                progress.update(task, completed=len(files) - left)
        with acting_as(member):
            held = access.documents().filter(collection=target).exclude(ingested_from="")
            known = list(
                held.filter(ingested_from=origin).values_list("id", "external_id", "error")
            )
            foreign = held.exclude(ingested_from=origin).count()
        failures |= {name: error for _, name, error in known if error and name in files}

        counts = Counter(outcome for name, outcome in outcomes.items() if name not in failures)
        summary = ", ".join(f"{counts[each]} {each}" for each in ("added", "replaced", "unchanged"))
        self.stdout.write(printable(f"{target}: {summary}."))
        if path.is_dir():
            self._settle([id for id, name, _ in known if name not in files], member, delete)
        if delete and foreign:
            self.stdout.write(f"{foreign} came from other folders, and were left alone.")
        if failures:
            lines = (f"  {name}: {reason}" for name, reason in sorted(failures.items()))
            raise CommandError(printable("\n".join([f"{len(failures)} not read:", *lines])))

    def _settle(self, gone: list[UUID], member: Member, delete: bool) -> None:
        if gone and delete:
            documents.trash_documents(member, gone)
            self.stdout.write(f"{len(gone)} no longer in the folder: moved to the trash.")
        elif gone:
            self.stdout.write(f"{len(gone)} not in the folder, and still searched. See --delete.")


def _collection_for(member: Member, origin: str, folder: str, name: str | None) -> Collection:
    """A namesake has its own readers and files, so a folder goes there only when told to."""
    title = (name or printable(folder) or "Documents")[:200]
    with acting_as(member):
        own = Collection.objects.filter(id__in=access.managed_collection_ids())
        wanted = own.filter(name=title) if name else own.filter(ingested_from=origin)
        if found := wanted.order_by("created_at").first():
            return found
        if own.filter(name=title).exists():
            raise Refused(
                f"The collection {title} was not made from this folder. Name it with --collection "
                "to add to it, for its readers to see, or give another name."
            )
        collection = collections.create_collection(member, title)
        collection.ingested_from = origin
        collection.save(update_fields=["ingested_from"])
        return collection


def _mark(collection: Collection, origin: str, sent: list[str]) -> None:
    """The collection may also hold documents from elsewhere, which `--delete` must spare."""
    with as_worker(collection.workspace_id):
        held = collection.documents.filter(trashed_at=None, external_id__in=sent)
        held.exclude(ingested_from=origin).update(ingested_from=origin)


def _send(member: Member, collection: Collection, name: str, path: Path) -> str:
    with path.open("rb") as content:
        document, changed = documents.upload_file(
            member, collection.id, File(content, name), external_id=name, priority=Job.Priority.BULK
        )
    return "unchanged" if not changed else "added" if document.newest_number == 1 else "replaced"
