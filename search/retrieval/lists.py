"""Runs the search statement for the member in context."""

from typing import Any

import numpy as np
import orjson

from accounts.database import execute
from search.indexing import cells
from search.models import Index
from search.retrieval.filters import Filters
from search.retrieval.hits import Hit, Placing
from search.retrieval.query import Query
from search.retrieval.ranking import Ranking
from search.retrieval.statement import FUSION_ALONE, statement
from search.vectors import Vectors, literal

# How much a search reads. docs/benchmarks.md gives the recall that these buy.
BUDGETS = {
    "postings_budget": 6000,
    "spare_candidates": 100,
    "exact_scan_limit": 2500,
    "fewest_sketches": 1500,
    "sketch_budget": 12,  # More, times the square root of the number of readable chunks.
    "spare_sketches": 280,
    "expansion_budget": 30_000,
}
# A phrase can be made of common words, and must not be missed for that.
_PHRASE_POSTINGS_BUDGET = 200_000


def search_lists(
    index: Index,
    query: Query,
    encoded: dict[str, Any],
    weights: dict[str, float],
    ranking: Ranking,
    filters: Filters,
    limit: int,
) -> list[Hit]:
    """Fuse the lists named in `weights`."""
    parameters: dict[str, Any] = {
        **vars(ranking),
        **{f"{name}_weight": float(weight) for name, weight in weights.items()},
        **BUDGETS,
        **filters.parameters(),
        "index": index.id,
        "limit": limit,
        "depth": max(ranking.depth, limit),
        "terms": list(query.terms),
        "repeats": list(query.terms.values()),
        "is_exact": [int(term in query.exact_terms) for term in query.terms],
        "exact_terms": len(query.exact_terms),
        "every_word": query.every_word,
        "exact": query.exact,
        **encoded,
    }
    if "<" in query.exact:
        parameters["postings_budget"] = _PHRASE_POSTINGS_BUDGET
    sql = statement(tuple(weights), bool(filters.collections), filters.document_conditions())
    return [_hit(*row) for row in execute(sql, parameters)]


def vector_parameters(index: Index, vector: Vectors) -> dict[str, Any]:
    """Without cells, or with ones that are replaced before the statement runs, it scans exactly."""
    known = cells.load(index.workspace_id, index.partition_id) if index.partition_id else None
    order, signs = known.route(vector) if known else (np.arange(0), [""] * 5)
    return {
        "vector": literal(vector),
        "partition": index.partition_id if known else None,
        "cells": f"{{{literal(order)[1:-1]}}}",  # psycopg would take long over a list.
        **{f"signs_{position}": bits for position, bits in enumerate(signs)},
    }


def fuse(entries: list[tuple[str, int, float]], ranking: Ranking, limit: int) -> list[Any]:
    """Numbers and scores, from lists that are already known as (list, number, score)."""
    weights = ranking.weights()
    rows = [
        (name, weights[name], number, score) for name, number, score in entries if name in weights
    ]
    return execute(
        FUSION_ALONE, vars(ranking) | {"entries": orjson.dumps(rows).decode(), "limit": limit}
    )


def _hit(*columns: Any) -> Hit:
    *values, placings = columns
    hit = Hit(*values)
    hit.placings = {
        name: Placing(int(rank), score) for name, (rank, score) in orjson.loads(placings).items()
    }
    return hit
