"""Brings a collection in line with one of its sources, through the same intake as uploads."""

from collections import Counter, defaultdict
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import UUID

from django.core.files import File
from django.db.models import QuerySet
from django.utils import timezone

from accounts.allowances import allowance_of, client_for
from accounts.errors import Refused
from accounts.tenancy import as_worker
from search import surprises
from search.indexing.lock import changing_documents
from search.ingestion import intake, trash
from search.leases import Lease
from search.models import Collection, Document, Job, Source, SourceItem
from search.parsing import SUPPORTED_SUFFIXES
from search.parsing.formats import suffix_of
from search.sources.bucket import Bucket
from search.sources.connector import MAX_ITEMS, Connector
from search.sources.folder import Folder
from search.sources.site import Site

LEASE = timedelta(minutes=6)  # Longer than one download may take.
SHOWN_FAULTS = 50


def sync(workspace: UUID, source_id: UUID) -> None:
    row = Source.objects.filter(id=source_id)
    lease = Lease(workspace, row, LEASE)
    with as_worker(workspace):
        if not lease.take(due_at__lte=timezone.now()):
            return
        run = _Run(row.select_related("collection").get(), lease)
    try:
        with TemporaryDirectory(prefix="citewell-") as scratch:
            run.follow(run.connect(Path(scratch)))
    except (Refused, OSError) as error:
        run.faults.insert(0, f"Nothing was deleted, because the listing failed. {error}")
    except Exception as error:  # noqa: BLE001
        run.faults.insert(0, surprises.logged(error, "Syncing", workspace))
    run.finish()


class _Run:
    def __init__(self, source: Source, lease: Lease) -> None:
        self.source, self.workspace, self._lease = source, source.workspace_id, lease
        items = source.items.select_related("document__collection")
        self.items = {item.name: item for item in items}
        usual = source.collection.default_audience.id
        self._restricted = {
            item.digest: item.document
            for item in self.items.values()
            if item.document and item.document.audience_id != usual
        }
        self.counts: Counter[str] = Counter()
        self.faults: list[str] = []

    def connect(self, scratch: Path) -> Connector:
        if self.source.kind == Source.Kind.FOLDER:
            return Folder(self.source.location, allowance_of(self.workspace).folders)
        if self.source.kind == Source.Kind.BUCKET:
            return Bucket(self.source, client_for(self.workspace))
        known = [name for name, item in self.items.items() if not item.is_gone]
        client = client_for(self.workspace)
        return Site(self.source.location, known, client, scratch, self._lease.renew)

    def follow(self, connector: Connector) -> None:
        listing = connector.list()
        self.faults += listing.faults
        if not listing.stamps:
            raise Refused("It came back empty.")
        if len(listing.stamps) > MAX_ITEMS:
            raise Refused(f"It holds more than {MAX_ITEMS:,} files. Add its parts one by one.")
        missing = self.items.keys() - listing.stamps.keys()
        vanished = [self.items[name] for name in missing if listing.is_gone(name)]
        self._renamable: dict[str, list[SourceItem]] = defaultdict(list)
        for item in filter(lambda item: item.document or not item.is_gone, vanished):
            self._renamable[item.digest].append(item)
        for name, stamp in listing.stamps.items():
            known = self.items.get(name)
            is_readable = (
                self.source.kind == Source.Kind.SITE or suffix_of(name) in SUPPORTED_SUFFIXES
            )
            if not is_readable:
                self.counts["of an unsupported type"] += 1
            elif known is None or known.is_gone or known.stamp != stamp:
                self._lease.renew()
                try:
                    with connector.fetch(name) as file:
                        self._take(name, stamp, file)
                except (Refused, OSError) as error:
                    self.faults.append(f"{name}: {error}")
        self._delete([item for item in vanished if item.name not in listing.stamps])

    def _take(self, name: str, stamp: str, file: File[Any]) -> None:
        """A renamed or returning file stays the same document, and so keeps its own readers.

        A copy of a restricted file gets those readers too, or copying it would publish it.
        """
        if "\0" in f"{name}{file.name}":
            raise Refused("Its name holds a NUL character.")
        intake.check_file(file, file.name or "")
        digest = intake.digest_of(file)
        item = self.items.get(name)
        if item is None and self._renamable[digest]:
            item = self._renamable[digest].pop()
        item = item or SourceItem(workspace_id=self.workspace, source=self.source, name=name)
        external_id = name[-intake.MAX_NAME_LENGTH :]
        if item.document_id:
            self._keep_document(item, external_id)
        document = item.document
        was_erased = document is None and item.id and not item.is_gone
        is_in_trash = document and document.trashed_at
        if not (was_erased or is_in_trash):  # A manager's deletion stands.
            model = document or self._restricted.get(digest)
            collection = model.collection if model else self.source.collection
            if document is None:
                self._require_unclaimed(collection, external_id)
            receipt = intake.submit_file(
                collection,
                file,
                author=None,
                external_id=external_id,
                priority=Job.Priority.BULK,
                replaces=item.document_id,
                readers_of=model.id if model else None,
            )
            self.counts["changed" if document else "added"] += receipt.changed
            item.document = receipt.document
        item.name, item.stamp, item.digest, item.is_gone = name, stamp, digest, False
        with as_worker(self.workspace):
            item.save()

    def _require_unclaimed(self, collection: Collection, external_id: str) -> None:
        with as_worker(self.workspace):
            if SourceItem.objects.filter(document__in=_called(collection, external_id)).exists():
                raise Refused("Another source gives the collection a document of that name.")

    def _keep_document(self, item: SourceItem, external_id: str) -> None:
        with changing_documents(self.workspace):
            same = Document.objects.filter(id=item.document_id)  # type: ignore[misc]
            item.document = document = same.select_related("collection").first()
            if document is None:
                return
            if _called(document.collection, external_id).exclude(id=document.id).exists():
                raise Refused("The collection has another document of that name.")
            self.counts["renamed"] += same.exclude(external_id=external_id).update(
                external_id=external_id
            )
            if item.is_gone and document.trashed_at:
                trash.take_out([document], None)
                self.counts["restored"] += 1

    def _delete(self, items: list[SourceItem]) -> None:
        with changing_documents(self.workspace):
            ids = [item.document_id for item in items if item.document_id and not item.is_gone]
            documents = list(Document.objects.filter(id__in=ids, trashed_at=None))
            trash.put_in(documents, None)
            self.source.items.filter(document__in=documents).update(is_gone=True)
            self.source.items.filter(id__in=[item.id for item in items], document=None).delete()
        self.counts["deleted"] += len(documents)

    def finish(self) -> None:
        now = timezone.now()
        done = ", ".join(f"{count:,} {what}" for what, count in self.counts.items() if count)
        self._lease.update(
            synced_at=now,
            leased_until=now,
            due_at=now + timedelta(minutes=self.source.every_minutes),
            outcome=done or "no changes",
            faults=[fault.replace("\0", "")[:500] for fault in self.faults[:SHOWN_FAULTS]],
        )


def _called(collection: Collection, external_id: str) -> QuerySet[Document]:
    return collection.documents.filter(external_id=external_id, trashed_at=None)
