"""Chunks, and the structures derived from them that searches read.

Under row-level security Postgres uses no GIN index, and an HNSW graph serves a narrow reader
badly. So both kinds of look-up are rows in plain B-trees, packed by audience: a policy then
passes or hides a whole row of entries at once.
"""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.search import SearchVectorField
from django.db import models

from accounts.models import TenantKey, TenantModel, TenantRecord
from search.models.documents import Document, Version
from search.models.sharing import Audience


class Index(TenantModel):
    """One way of chunking, analysing and embedding a workspace's documents.

    Ingestion keeps every index of a workspace up to date, and searches use the live one.
    """

    is_live = models.BooleanField(default=False)
    language = models.CharField(max_length=10)
    chunk_tokens = models.PositiveIntegerField()
    embedder = models.JSONField()  # The models as search.model_choice stores them.
    reranker = models.JSONField()
    sparse = models.JSONField(null=True)
    ranking = models.JSONField()  # Every field of a Ranking, so that new defaults change nothing.
    ranking_by_kind = models.JSONField(default=dict)
    earlier_ranking = models.JSONField(null=True)  # Both of those, for undoing a change.
    chunks_numbered = models.PositiveIntegerField(default=0)
    partition_id = models.UUIDField(null=True)  # Once there are enough vectors.
    vectors_at_training = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["workspace"], condition=models.Q(is_live=True), name="one_live_index"
            )
        ]


class HalfVectorField(models.Field):
    """Of any dimension. search.vectors reads and writes the values."""

    def db_type(self, connection: Any) -> str:
        return "halfvec"


class Chunk(TenantModel):
    """A passage. With no audience (not live yet, or in the trash), no member can read it."""

    index = TenantKey(Index, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    document = TenantKey(Document, related_name="+", db_index=False)
    version = TenantKey(Version, related_name="+", db_index=False)
    audience = TenantKey(Audience, "NO ACTION", null=True, related_name="+", db_index=False)
    page = models.PositiveIntegerField(null=True)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    length = models.PositiveIntegerField()  # In terms.
    digest = models.UUIDField()  # Of what was embedded, so that it need not be embedded again.
    embedding = HalfVectorField(null=True)
    lexemes = SearchVectorField()
    expansion = SearchVectorField(null=True)  # Learned sparse terms, if the index has a model.
    heading = models.TextField()
    table_header = models.TextField()
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["index", "number"], name="one_chunk")]
        indexes = [
            models.Index(fields=["version", "id"], name="chunks_in_order"),
            models.Index(fields=["audience", "index"], name="chunks_by_audience"),
            # With all that a filter and the policies ask of a chunk, so that no row is read.
            models.Index(
                fields=["document"],
                include=["index", "number", "audience", "workspace"],
                name="chunks_by_document",
            ),
        ]


class Tally(TenantModel):
    """How much an audience reads. BM25's statistics are sums over the asker's tallies."""

    pk = models.CompositePrimaryKey("index", "audience")
    index = TenantKey(Index, related_name="+", db_index=False)
    audience = TenantKey(Audience, related_name="+")
    chunks = models.PositiveIntegerField()
    length = models.PositiveBigIntegerField()


class Posting(TenantModel):
    """Chunks that hold a term, each as number << 32 | length << 16 | count.

    `tier` is the count, roughly, so that a search can read the telling entries first. `block` is
    a range of chunk numbers, so that a change rewrites only a bounded row.
    """

    pk = models.CompositePrimaryKey("index", "term", "tier", "audience", "block")
    index = TenantKey(Index, related_name="+", db_index=False)
    audience = models.BigIntegerField()
    block = models.PositiveIntegerField()
    size = models.PositiveIntegerField()
    tier = models.PositiveSmallIntegerField()
    term = models.TextField(db_collation="C")
    entries = ArrayField(models.BigIntegerField())


class Partition(TenantRecord):
    """An index's cells, as search.indexing.cells packs them. It is replaced, never changed."""

    index = TenantKey(Index, related_name="+")
    cells = models.BinaryField()


class BitsField(models.Field):
    def db_type(self, connection: Any) -> str:
        return "varbit"


class Sketch(TenantModel):
    """The chunks of a cell, each with one bit a dimension: which side of the centre it lies on."""

    pk = models.CompositePrimaryKey("index", "cell", "audience")
    index = TenantKey(Index, related_name="+", db_index=False)
    audience = models.BigIntegerField()
    cell = models.PositiveIntegerField()
    numbers = ArrayField(models.IntegerField())
    signs = ArrayField(BitsField())

    class Meta:
        indexes = [models.Index(fields=["audience", "index"], name="sketches_by_audience")]
