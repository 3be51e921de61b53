"""Fits the fusion to labelled questions, and says whether the gain is more than noise."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from accounts.models import Member
from accounts.tenancy import acting_as
from search.access import live_index
from search.analysis import analyzer_for
from search.evaluation.metrics import difference, ndcg
from search.evaluation.questions import Labelled
from search.models import Index
from search.retrieval.lists import fuse
from search.retrieval.query import parse
from search.retrieval.ranking import Ranking, ranking_for
from search.retrieval.service import retrieve

FOLDS = 5
FEWEST_QUESTIONS = 30
FEWEST_OF_A_KIND = 100
Scores = NDArray[np.float64]  # A row for each question, and a column for each candidate.


def learn(member: Member, questions: list[Labelled], tick: Callable[[], object]) -> dict[str, Any]:
    """The gain is cross-validated: each question is scored by a choice made without it."""
    with acting_as(member):
        index = live_index()
    candidates = list(_candidates(Ranking(**index.ranking)))
    rows, kinds = [], []
    for question in questions:
        kinds.append(parse(question["text"], analyzer_for(index.language)).kind)
        rows.append(_scores(member, index, question, [ranking_for(index, kinds[-1]), *candidates]))
        tick()
    current, scores, kind_of = np.array(rows)[:, 0], np.array(rows)[:, 1:], np.array(kinds)

    held_out = np.empty(len(questions))
    folds = np.random.default_rng(0).permutation(len(questions)) % FOLDS
    for fold in np.unique(folds):
        chosen = _choose(scores[folds != fold], kind_of[folds != fold])
        for row in np.flatnonzero(folds == fold):
            held_out[row] = scores[row, chosen.get(kinds[row], chosen[""])]
    gain = difference(list(held_out), list(current))
    by_kind = {kind: asdict(candidates[best]) for kind, best in _choose(scores, kind_of).items()}
    return {
        "ranking": by_kind.pop(""),
        "by_kind": by_kind,
        "gain": gain._asdict(),
        "recommended": len(questions) >= FEWEST_QUESTIONS and gain.low > 0,
    }


def _candidates(base: Ranking) -> Iterator[Ranking]:
    """The current settings come first, and so win ties."""
    yield base
    methods: list[dict[str, Any]] = [{"fusion": "rrf", "k": k} for k in (2, 10, 60)]
    methods += [{"fusion": "score", "normalisation": name} for name in ("min_max", "z_score")]
    for method, alpha, ts_rank in product(methods, (0.2, 0.35, 0.5, 0.65, 0.8), (0, 0.15)):
        yield replace(base, alpha=alpha, ts_rank_weight=ts_rank, mean="arithmetic", **method)


def _scores(
    member: Member, index: Index, question: Labelled, rankings: list[Ranking]
) -> list[float]:
    """The lists are fetched once. Only the fusion is run again for each candidate."""
    every_list = replace(rankings[0], alpha=0.5, ts_rank_weight=1)
    hits = retrieve(
        member,
        question["text"],
        limit=4 * every_list.depth,
        index=index,
        ranking=every_list,
        shown_via=None,
    ).hits
    hits.sort(key=lambda hit: hit.chunk)
    entries = [
        (name, position, placing.score)
        for position, hit in enumerate(hits)
        for name, placing in hit.placings.items()
        if placing.rank <= every_list.depth
    ]
    with acting_as(member):
        orders = [fuse(entries, ranking, 50) for ranking in rankings]
    documents = (dict.fromkeys(str(hits[n].document) for n, _ in order) for order in orders)
    return [ndcg(list(ranking), question["grades"]) for ranking in documents]


def _choose(scores: Scores, kinds: NDArray[np.str_]) -> dict[str, int]:
    """The best candidate under "", and for each kind that has enough questions and differs."""
    chosen = {"": int(scores.sum(axis=0).argmax())}
    for kind in map(str, np.unique(kinds)):
        own = scores[kinds == kind]
        best = int(own.mean(axis=0).argmax())
        if (
            len(own) >= FEWEST_OF_A_KIND
            and difference(list(own[:, best]), list(own[:, chosen[""]])).low > 0
        ):
            chosen[kind] = best
    return chosen
