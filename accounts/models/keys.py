from django.contrib.postgres.fields import ArrayField
from django.db import models

from accounts.models.people import Member
from accounts.models.tenant import TenantKey, TenantRecord


class Scope(models.TextChoices):
    READ = "read", "Search, ask and read"
    WRITE = "write", "Upload, change and delete documents"
    ADMIN = "admin", "Manage people, sharing and settings"


class ApiKey(TenantRecord):
    """Only the digest is kept. Keys are long and random, so a fast hash is enough."""

    member = TenantKey(Member, related_name="keys")
    name = models.CharField(max_length=200)
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=12)
    scopes = ArrayField(models.CharField(max_length=10, choices=Scope))
    expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)
