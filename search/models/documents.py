"""Documents, their versions, and the work still to be done on them."""

from django.db import models
from django.db.models.functions import Now
from django.utils import timezone

from accounts.models import Member, TenantKey, TenantModel, TenantRecord
from search.models.sharing import Audience, Collection
from search.parsing import Block, Extraction


class Status(models.TextChoices):
    QUEUED = "queued"
    PROCESSING = "processing"
    READY = "ready"
    FAILED = "failed"


class Document(TenantRecord):
    """`status` and `error` are the newest version's; the rest describes the live one."""

    collection = TenantKey(Collection, related_name="documents", db_index=False)
    audience = TenantKey(Audience, "NO ACTION", related_name="documents")
    external_id = models.CharField(max_length=500, null=True)
    ingested_from = models.TextField(blank=True)  # The folder that `citewell ingest` sent it from.
    title = models.CharField(max_length=500)
    file_type = models.CharField(max_length=20)
    metadata = models.JSONField(default=dict)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    error = models.TextField(blank=True)
    newest_number = models.PositiveIntegerField(default=0)
    live_version = TenantKey("Version", "SET NULL", null=True, related_name="+")
    updated_at = models.DateTimeField(default=timezone.now)
    trashed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["collection", "external_id"],
                condition=models.Q(trashed_at=None),
                name="one_document_per_external_id",
            )
        ]
        indexes = [
            models.Index(fields=["collection", "-updated_at"], name="documents_by_time"),
            models.Index(
                fields=["workspace", "trashed_at"],
                condition=models.Q(trashed_at__isnull=False),
                name="trash",
            ),
        ]

    def __str__(self) -> str:
        return self.title or self.external_id or "Untitled"

    @property
    def stage(self) -> str:
        """The status, for people. A first version is found by keyword while it is embedded."""
        if self.status != Status.PROCESSING:
            return self.status.capitalize()
        return "Indexing" if self.live_version_id else "Reading"


class Version(TenantRecord):
    """What was sent once: a file, or text with no file."""

    document = TenantKey(Document, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=500, blank=True)
    filename = models.CharField(max_length=500, blank=True)
    file = models.CharField(max_length=200, blank=True)  # Its name in Django's default storage.
    file_type = models.CharField(max_length=20)
    size = models.PositiveBigIntegerField()
    digest = models.CharField(max_length=64)
    author = TenantKey(Member, "SET NULL", null=True, related_name="+")
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    error = models.TextField(blank=True)
    report = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="one_version")]


class VersionText(TenantModel):
    """The text that chunks and citations give offsets into. `blocks` is null until it is read."""

    version = TenantKey(Version, related_name="+", db_index=False)
    text = models.TextField()
    blocks = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version"], name="one_text")]

    def extraction(self) -> Extraction:
        return Extraction("", self.text, [Block(*block) for block in self.blocks or []], {})


class Job(TenantModel):
    """Unfinished work on a version. Postgres holds it; Redis only says that there is some."""

    class Stage(models.TextChoices):
        READ = "read"
        EMBED = "embed"

    class Priority(models.IntegerChoices):
        UPLOAD = 0
        BULK = 1
        REBUILD = 2

    version = TenantKey(Version, related_name="jobs", db_index=False)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.READ)
    priority = models.SmallIntegerField(choices=Priority)
    cost = models.FloatField()  # Its share of one batch, where 1 is a batch to itself.
    embedded_to = models.BigIntegerField(default=0)  # The last chunk id that has its vector.
    attempts = models.SmallIntegerField(default=0)  # Since it last made progress.
    due_at = models.DateTimeField(db_default=Now())  # A lease or a back-off moves this on.
    lease = models.UUIDField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version"], name="one_job")]
        indexes = [models.Index(fields=["workspace", "stage", "priority", "id"], name="job_queue")]
