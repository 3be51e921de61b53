"""Puts each question to the real search, in each of its modes, and sums up."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from statistics import fmean, median
from time import perf_counter
from typing import Any

from accounts.database import execute
from accounts.errors import Unavailable
from accounts.models import Member
from accounts.tenancy import acting_as
from search.access import live_index
from search.analysis import analyzer_for
from search.evaluation.metrics import HEADLINE, difference, measure
from search.evaluation.questions import Labelled
from search.inference.usage import Usage, metered
from search.models import Index
from search.retrieval.query import parse
from search.retrieval.service import retrieve

PASSAGES = 50
BASELINE = "hybrid"
_SIZE = """
    SELECT (SELECT coalesce(sum(pg_column_size(embedding) + pg_column_size(lexemes)), 0)
            FROM search_chunk WHERE index_id = %(index)s)
         + (SELECT coalesce(sum(pg_column_size(p.*)), 0)
            FROM search_posting p WHERE index_id = %(index)s)
         + (SELECT coalesce(sum(pg_column_size(s.*)), 0)
            FROM search_sketch s WHERE index_id = %(index)s)
"""


@dataclass
class Run:
    """One way of searching, on every question."""

    options: dict[str, Any]
    rankings: list[list[str]] = field(default_factory=list)
    milliseconds: list[float] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)


def run(
    member: Member, questions: list[Labelled], rerank: bool, tick: Callable[[], object]
) -> dict[str, Run]:
    return {
        name: run_one(member, questions, options, tick)
        for name, options in _systems(member, rerank)
    }


def run_one(
    member: Member, questions: list[Labelled], options: dict[str, Any], tick: Callable[[], object]
) -> Run:
    done = Run(options)
    retrieve(member, questions[0]["text"], shown_via=None, **options)  # Loads its models.
    with metered() as done.usage:
        for question in questions:
            started = perf_counter()
            found = retrieve(member, question["text"], limit=PASSAGES, shown_via=None, **options)
            done.milliseconds.append(1000 * (perf_counter() - started))
            if found.notices:  # A search with a list missing would be scored as the whole.
                raise Unavailable(found.notices[0])
            done.rankings.append(list(dict.fromkeys(str(hit.document) for hit in found.hits)))
            tick()
    return done


def _systems(member: Member, rerank: bool) -> Iterator[tuple[str, dict[str, Any]]]:
    with acting_as(member):
        live, spare = live_index(), Index.objects.filter(is_live=False).first()
    for mode in ["keyword", "ts_rank", "vector", *["sparse"] * bool(live.sparse), BASELINE]:
        yield mode, {"mode": mode, "index": live}
    if rerank:
        yield "reranked", {"rerank": True, "index": live}
    if spare:
        yield "spare index", {"index": spare}


def report(member: Member, questions: list[Labelled], runs: dict[str, Run]) -> dict[str, Any]:
    analyzer = analyzer_for(runs[BASELINE].options["index"].language)
    kinds = [parse(question["text"], analyzer).kind for question in questions]
    measured = {
        name: [
            measure(*pair)
            for pair in zip(each.rankings, (q["grades"] for q in questions), strict=True)
        ]
        for name, each in runs.items()
    }
    scores = {name: [row[HEADLINE] for row in rows] for name, rows in measured.items()}

    def compared(name: str, kind: str | None = None) -> dict[str, Any]:
        own, base = (
            [s for s, k in zip(scores[n], kinds, strict=True) if kind in (None, k)]
            for n in (name, BASELINE)
        )
        return {
            "questions": len(own),
            HEADLINE: fmean(own),
            "against_hybrid": difference(own, base)._asdict(),
        }

    with acting_as(member):
        indexes = {each.options["index"].id for each in runs.values()}
        sizes = {index: int(execute(_SIZE, {"index": index})[0][0]) for index in indexes}
    systems = {
        name: {metric: fmean(row[metric] for row in measured[name]) for metric in measured[name][0]}
        | compared(name)
        | {
            "by_kind": {kind: compared(name, kind) for kind in sorted(set(kinds))},
            "p50_ms": median(each.milliseconds),
            "p95_ms": sorted(each.milliseconds)[int(0.95 * len(questions))],
            "index_bytes": sizes[each.options["index"].id],
            "hosted": vars(each.usage),
        }
        for name, each in runs.items()
    }
    rows = [
        {
            "text": question["text"],
            "kind": kinds[n],
            "scores": {name: scores[name][n] for name in runs},
        }
        for n, question in enumerate(questions)
    ]
    return {"systems": systems, "questions": rows}
