"""Collections, and who reads and manages them."""

from django.db import models

from accounts.models import Group, Member, TenantKey, TenantModel, TenantRecord


class Collection(TenantRecord):
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    ingested_from = models.TextField(blank=True)  # The folder that `citewell ingest` made it of.

    def __str__(self) -> str:
        return self.name

    @property
    def default_audience(self) -> Audience:
        return self.audiences.get(restriction="")


class Audience(TenantModel):
    """A set of readers. Chunks carry its id, so sharing a collection touches no chunk.

    A collection has one default audience. Its documents that are restricted to the same readers
    share another, named by a digest of those readers, which keeps their postings packed together.
    """

    collection = TenantKey(Collection, related_name="audiences", db_index=False)
    restriction = models.CharField(max_length=64, blank=True)
    everyone = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "restriction"], name="one_audience")
        ]
        indexes = [
            models.Index(
                fields=["workspace"], condition=models.Q(everyone=True), name="open_audiences"
            )
        ]


class Grant(TenantModel):
    """Names either a member or a group."""

    member = TenantKey(Member, null=True, related_name="+")
    group = TenantKey(Group, null=True, related_name="+")

    class Meta:
        abstract = True
        constraints = [
            models.CheckConstraint(
                condition=models.Q(member__isnull=True) ^ models.Q(group__isnull=True),
                name="%(class)s_is_member_or_group",
            )
        ]


class Reader(Grant):
    audience = TenantKey(Audience, related_name="readers")


class Manager(Grant):
    """Reads, changes and shares everything in a collection."""

    collection = TenantKey(Collection, related_name="managers")
