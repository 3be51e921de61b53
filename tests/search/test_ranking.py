"""The search statement against independent arithmetic."""

import json
import math
import random
import statistics
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.database import execute
from accounts.tenancy import acting_as, as_worker
from search.actions import collections, documents, sharing
from search.analysis import analyzer_for
from search.grants import Grantees
from search.indexing import training
from search.indexing.lock import changing_documents
from search.model_choice import embedder_of
from search.models import Chunk, Index, Partition
from search.retrieval import lists
from search.retrieval.filters import Filters
from search.retrieval.ranking import Ranking
from search.retrieval.service import retrieve

WORDS = "pump valve gasket rotor flange bearing seal shaft motor filter nozzle gauge".split()
scored = st.dictionaries(st.integers(0, 12), st.integers(1, 99).map(float), min_size=2, max_size=8)


def ranks(scores):
    return {n: rank for rank, n in enumerate(sorted(scores, key=lambda n: (-scores[n], n)), 1)}


def min_max(scores, floor=0.001):
    low, high = min(scores.values()), max(scores.values())
    return {n: max(floor, (s - low) / (high - low)) if high > low else 1 for n, s in scores.items()}


def l2(scores):
    return {n: s / math.hypot(*scores.values()) for n, s in scores.items()}


def z_score(scores):
    mean, spread = statistics.mean(scores.values()), statistics.stdev(scores.values())
    return {n: max(0.001, (s - mean) / spread) if spread else 1 for n, s in scores.items()}


def arithmetic(pairs):
    return sum(weight * score for weight, score in pairs)


def geometric(pairs):
    return math.exp(sum(w * math.log(s) for w, s in pairs) / sum(w for w, _ in pairs))


def harmonic(pairs):
    return sum(w for w, _ in pairs) / sum(w / s for w, s in pairs)


def reciprocal(k, scale=1):
    return lambda scores: {n: scale / (k + rank) for n, rank in ranks(scores).items()}


# Each row of the table in docs/search.md: the settings, then the other product's formula.
PRODUCTS = {
    "Elasticsearch": ({"k": 60}, reciprocal(60), arithmetic),
    "Qdrant": ({"k": 1}, lambda s: {n: 1 / (r + 2 - 1) for n, r in ranks(s).items()}, arithmetic),
    "Weaviate ranked": ({"k": 60, "alpha": 0.75}, reciprocal(60), arithmetic),
    "Weaviate relative": ({"fusion": "score", "alpha": 0.75}, lambda s: min_max(s, 0), arithmetic),
    "Pinecone": ({"fusion": "score", "normalisation": "none", "alpha": 0.8}, dict, arithmetic),
    "OpenSearch z": ({"fusion": "score", "normalisation": "z_score"}, z_score, arithmetic),
    **{
        f"OpenSearch {scale.__name__} {mean.__name__}": (
            {
                "fusion": "score",
                "normalisation": scale.__name__,
                "mean": mean.__name__,
                "alpha": 0.3,
            },
            scale,
            mean,
        )
        for scale in (min_max, l2)
        for mean in (arithmetic, geometric, harmonic)
    },
}


@pytest.mark.parametrize("product", PRODUCTS)
@settings(max_examples=40)
@given(keyword=scored, vector=scored)
def test_fusion_follows_each_products_formula(database, product, keyword, vector):
    options, scale, combine = PRODUCTS[product]
    ranking = Ranking(**{"alpha": 0.5} | options)
    weighted = [(1 - ranking.alpha, scale(keyword)), (ranking.alpha, scale(vector))]
    expected = {n: combine([(w, s[n]) for w, s in weighted if n in s]) for n in keyword | vector}
    entries = [("keyword", *each) for each in keyword.items()]
    entries += [("vector", *each) for each in vector.items()]
    fused = lists.fuse(entries, ranking, 100)
    assert dict(fused) == pytest.approx(expected, abs=0.0011 if "relative" in product else 1e-9)
    assert fused == sorted(fused, key=lambda row: (-row[1], row[0]))
    assert fused == lists.fuse(entries[::-1], ranking, 100)


def prose(chance):
    return " ".join(chance.choices(WORDS, range(len(WORDS), 0, -1), k=chance.randint(3, 30)))


def bm25(query, texts, k1, b):
    terms = {name: Counter(analyzer_for("en").terms(text)) for name, text in texts.items()}
    mean_length = statistics.mean(counts.total() for counts in terms.values())
    scores = Counter()
    for term in analyzer_for("en").terms(query):
        holders = {name: counts for name, counts in terms.items() if term in counts}
        idf = math.log(1 + (len(terms) - len(holders) + 0.5) / (len(holders) + 0.5))
        for name, counts in holders.items():
            norm = k1 * (1 - b + b * counts.total() / mean_length)
            scores[name] += idf * counts[term] / (counts[term] + norm)
    return dict(scores)


@pytest.mark.parametrize(
    ("k1", "b", "budget"), [(1.2, 0.75, 6000), (0.6, 0.2, 6000), (1.2, 0.75, 70)]
)
def test_bm25_stays_exact_and_compact_through_every_kind_of_change(
    company, monkeypatch, k1, b, budget
):
    monkeypatch.setitem(lists.BUDGETS, "postings_budget", budget)
    chance = random.Random(budget)
    texts = {f"d{number}": prose(chance) for number in range(50)}
    added = company.add_all(texts)
    replaced = {name: prose(chance) for name in list(texts)[:10]}
    company.add_all(replaced)
    ids = [document.id for document in added.values()]
    documents.trash_documents(company.owner, ids[5:25])
    documents.restore_documents(company.owner, ids[5:15])
    sharing.restrict_documents(company.owner, ids[25:35], Grantees())
    sharing.restrict_documents(company.owner, ids[30:35], None)
    readable = {
        name: text for name, text in (texts | replaced).items() if not 15 <= int(name[1:]) < 30
    }

    query = "gauge nozzle pump valve"
    hits = retrieve(
        company.teammate, query, limit=100, mode="keyword", ranking=Ranking(k1=k1, b=b)
    ).hits
    expected = bm25(query, readable, k1, b)
    assert {hit.external_id: hit.score for hit in hits} == pytest.approx(
        {h.external_id: expected[h.external_id] for h in hits}
    )
    assert hits[0].score == pytest.approx(max(expected.values()))
    assert len(hits) == len(expected) or budget < 100
    with acting_as(company.teammate):
        [(entries, rows, distinct)] = execute(
            "SELECT sum(size), count(*), count(DISTINCT (term, tier)) FROM search_posting"
        )
    assert entries == sum(len(analyzer_for("en").words(text)) for text in readable.values())
    assert rows == distinct


@pytest.mark.parametrize("budget", [28, 1500], ids=["by cell", "by audience"])
def test_a_narrow_reader_far_from_the_query_gets_an_exact_scans_full_page(
    company, monkeypatch, budget
):
    monkeypatch.setitem(lists.BUDGETS, "fewest_sketches", budget)
    monkeypatch.setitem(lists.BUDGETS, "sketch_budget", 0)
    monkeypatch.setitem(lists.BUDGETS, "exact_scan_limit", 0)
    chance, hidden = random.Random(0), collections.create_collection(company.owner, "Plant")
    company.add_all({f"p{n}": prose(chance)[:40] for n in range(300)}, hidden)
    recipes = company.add_all({f"r{n}": f"Bake the cake for {n} minutes." for n in range(14)})
    with as_worker(company.id):
        index = Index.objects.get()
        chunks = list(Chunk.objects.values_list("id", flat=True))
    training.train(index, chunks)
    documents.trash_documents(company.owner, [recipes["r0"].id])
    company.add("Bake the bread for an hour.", external_id="bread")

    with acting_as(company.teammate):
        vectors = dict(Chunk.objects.values_list("id", "embedding"))
        assert execute("SELECT sum(cardinality(numbers)) FROM search_sketch") == [(2 * 14,)]
        assert not Partition.objects.exists()
    asked = embedder_of(index).embed_query("pump valve")
    exact = sorted((np.dot(json.loads(each), asked) for each in vectors.values()), reverse=True)
    hits = retrieve(company.teammate, "pump valve", mode="vector").hits
    assert [hit.score for hit in hits] == pytest.approx(exact[:10], abs=1e-3)


def test_a_search_that_began_before_its_cells_were_replaced_scans_exactly(company, monkeypatch):
    monkeypatch.setitem(lists.BUDGETS, "exact_scan_limit", 0)
    chance = random.Random(0)
    company.add_all({f"p{n}": prose(chance)[:40] for n in range(80)})
    expected = retrieve(company.owner, "pump valve", mode="vector").hits
    for _ in range(2):
        with as_worker(company.id):
            earlier, chunks = Index.objects.get(), Chunk.objects.values_list("id", flat=True)
            training.train(earlier, list(chunks))
    monkeypatch.setitem(lists.BUDGETS, "fewest_sketches", 0)
    monkeypatch.setitem(lists.BUDGETS, "sketch_budget", 0)
    assert retrieve(company.owner, "pump valve", mode="vector", index=earlier).hits == expected


def test_what_changes_while_cells_are_worked_out_is_filed_as_it_ends_up(company, monkeypatch):
    texts = company.add_all({f"r{n}": f"Bake the cake for {n} minutes." for n in range(60)})
    with as_worker(company.id):
        index, chunks = Index.objects.get(), list(Chunk.objects.values_list("id", flat=True))

    def after_changes(workspace):
        documents.trash_documents(company.owner, [texts["r0"].id])
        sharing.restrict_documents(company.owner, [texts["r1"].id, texts["r2"].id], Grantees())
        company.add("Bake the bread for an hour.")
        return changing_documents(workspace)

    monkeypatch.setattr(training, "changing_documents", after_changes)
    training.train(index, chunks)
    for member, readable in (company.owner, 60), (company.teammate, 58):
        with acting_as(member):
            filed = [each for (each,) in execute("SELECT unnest(numbers) FROM search_sketch")]
            numbers = list(Chunk.objects.values_list("number", flat=True))
        assert (sorted(filed), len(numbers)) == (sorted(numbers * 2), readable)


@pytest.mark.parametrize("way", ["exact", "by sketches"])
def test_a_filter_finds_just_its_documents_whether_it_passes_few_or_most(company, monkeypatch, way):
    chance, hidden = random.Random(0), collections.create_collection(company.owner, "Plant")
    company.add("A pump that is hidden.", collection=hidden)
    added = company.add_all({f"p{n}": f"Pump {prose(chance)[:40]}" for n in range(60)})
    for number, document in enumerate(added.values()):
        documents.set_metadata(company.owner, document.id, {"rare": number % 5 == 0})
    if way != "exact":
        monkeypatch.setitem(lists.BUDGETS, "exact_scan_limit", 0)
        with as_worker(company.id):
            index, chunks = Index.objects.get(), list(Chunk.objects.values_list("id", flat=True))
        training.train(index, chunks)
    named = [added[f"p{n}"].id for n in range(10)]
    for rare, among, mode in product([True, False], [(), named], ["keyword", "vector", "hybrid"]):
        filters = Filters(documents=among, metadata={"rare": rare})
        hits = retrieve(company.teammate, "pump", limit=100, mode=mode, filters=filters).hits
        expected = {f"p{n}" for n in range(len(among) or 60) if (n % 5 == 0) == rare}
        assert {hit.external_id for hit in hits} == expected
