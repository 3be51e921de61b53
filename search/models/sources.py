"""Places whose documents a collection follows."""

from django.db import models
from django.utils import timezone

from accounts.models import TenantKey, TenantModel, TenantRecord
from search.models.documents import Document
from search.models.sharing import Collection


class Source(TenantRecord):
    class Kind(models.TextChoices):
        FOLDER = "folder", "A folder on the server"
        BUCKET = "bucket", "An S3-compatible bucket"
        SITE = "site", "A website or sitemap"

    collection = TenantKey(Collection, related_name="sources")
    kind = models.CharField(max_length=10, choices=Kind)
    location = models.CharField(max_length=1000)
    region = models.CharField(max_length=50, blank=True)
    access_key = models.CharField(max_length=200, blank=True)
    sealed_secret = models.TextField(blank=True)
    every_minutes = models.PositiveIntegerField(default=60)
    due_at = models.DateTimeField(default=timezone.now)
    leased_until = models.DateTimeField(default=timezone.now)
    synced_at = models.DateTimeField(null=True)
    outcome = models.TextField(blank=True)
    faults = models.JSONField(default=list)


class SourceItem(TenantModel):
    """What a source held under one name when it was last seen."""

    source = TenantKey(Source, related_name="items")
    name = models.TextField()
    stamp = models.TextField()  # Changes when the content may have.
    digest = models.CharField(max_length=64)
    document = TenantKey(Document, "SET NULL", null=True, related_name="+")
    is_gone = models.BooleanField(default=False)
