import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.utils import timezone

from accounts.database import execute
from accounts.errors import Conflict, Refused
from accounts.tenancy import acting_as, as_worker
from search.actions import documents, indexes
from search.actions.ranking import set_ranking
from search.inference import ModelSpec, default_embedder
from search.models import Job
from search.retrieval.ranking import Ranking
from search.retrieval.service import retrieve
from tests.cast import ask, found, signed_in
from tests.installation import eventually
from tests.loopback import Reply, serving
from tests.tiny_models import offered

TEXTS = {
    "leave": "Staff get 25 days of leave.",
    "pay": "Pay day is the 25th.",
    "wifi": "Wi-Fi: guest.",
}


def test_a_switch_to_a_wider_model_and_back_under_use_loses_nothing(company, worker):
    added = company.add_all({f"n{n}": f"Note number {n}." for n in range(40)} | TEXTS)
    done, expected = ask(company.teammate, "How many days of leave do staff get?"), set(added)
    stop = threading.Event()

    def search_on():
        while not stop.wait(0.1):
            results = retrieve(company.teammate, "days of leave", limit=100)
            assert not results.notices
            assert "leave" in [hit.external_id for hit in results.hits]

    def churn(number):
        company.add(f"Late note {number}.", external_id=f"late{number}", wait=False)
        documents.trash_documents(company.owner, [added[f"n{number}"].id])
        expected.symmetric_difference_update({f"late{number}", f"n{number}"})

    with ThreadPoolExecutor() as pool:
        searching = pool.submit(search_on)
        try:
            with worker.stopped():
                indexes.build(company.admin, embedder=ModelSpec("local", offered("wide")))
                with pytest.raises(Conflict, match="still lacks 43"):
                    indexes.switch(company.admin)
            churn(0)
            eventually(
                lambda: indexes.state(company.admin).progress.lacking < 43 or is_leased(company)
            )
            worker.kill()
            with as_worker(company.id):
                Job.objects.update(due_at=timezone.now())  # As if the leases had run out.
            worker.start()
            for number, width in [(1, 768), (2, 384)]:
                churn(number)
                company.settle()
                indexes.switch(company.admin)
                assert widths(company) == [(width,)]
                for mode in ("keyword", "vector"):
                    assert sorted(
                        found(company.teammate, "note leave pay guest", limit=100, mode=mode)
                    ) == sorted(expected)
        finally:
            stop.set()
        searching.result()
    indexes.discard(company.admin)
    [cited] = done.citations
    place = {"version": cited.version, "start": cited.start, "end": cited.end}
    page = signed_in(company.teammate).get(f"/w/{company.slug}/documents/{cited.document}/", place)
    assert f"<mark>{cited.quote}</mark>" in page.text


def is_leased(company):
    with as_worker(company.id):
        return Job.objects.exclude(lease=None).exists()


def widths(company):
    with acting_as(company.teammate):
        return execute(
            """SELECT DISTINCT vector_dims(embedding) FROM search_chunk c
               JOIN search_index i ON i.id = c.index_id WHERE i.is_live"""
        )


def test_shorter_passages_keep_the_trash_restorable(company):
    document = company.add("The pump must be primed. " * 60, "Pump")
    documents.trash_documents(company.owner, [document.id])
    indexes.build(company.admin, chunk_tokens=64)
    company.settle()
    indexes.switch(company.admin)
    assert found(company.owner, "pump") == []
    documents.restore_documents(company.owner, [document.id])
    assert len(found(company.owner, "pump", mode="vector")) > 5


def test_a_workspace_downloads_only_models_that_the_operator_offers(company):
    with pytest.raises(Refused, match="CITEWELL_EXTRA_MODELS"):
        indexes.build(company.admin, embedder=ModelSpec("local", "/etc"))


def test_the_sparse_list_scores_as_the_library_does_and_obeys_permissions(company):
    from sentence_transformers import SparseEncoder

    added = company.add_all(TEXTS)
    indexes.build(company.admin, sparse=ModelSpec("local", offered("sparse")))
    company.settle()
    indexes.switch(company.admin)
    documents.trash_documents(company.owner, [added["wifi"].id])
    model = SparseEncoder(offered("sparse"))
    asked = model.encode_query(["leave"], max_active_dims=64)
    expected = model.similarity(asked, model.encode_document([TEXTS["leave"], TEXTS["pay"]]))[0]
    hits = retrieve(company.teammate, "leave", mode="sparse").hits
    scores = {hit.external_id: hit.score for hit in hits}
    assert scores == pytest.approx(
        dict(zip(["leave", "pay"], expected.tolist(), strict=True)), rel=0.002
    )
    assert "sparse" in retrieve(company.teammate, "leave").hits[0].placings
    assert found(company.outsider, "leave", mode="sparse") == []


def test_late_interaction_scores_as_the_library_does(company):
    from sentence_transformers import MultiVectorEncoder

    from search.inference.token_level import LateInteraction
    from search.model_choice import reranker_of

    company.add_all(TEXTS)
    indexes.set_reranker(company.admin, ModelSpec("colbert", offered("colbert")))
    reranker = reranker_of(indexes.state(company.admin).live)
    assert isinstance(reranker, LateInteraction)
    model: MultiVectorEncoder = reranker._model  # Its untrained projection differs on every load.
    asked = model.encode_query(["leave"], normalize_embeddings=True)
    passages = model.encode_document(list(TEXTS.values()), normalize_embeddings=True)
    expected = dict(
        zip(TEXTS, (model.similarity(asked, passages)[0] / len(asked[0])).tolist(), strict=True)
    )
    hits = retrieve(company.teammate, "leave", rerank=True).hits
    assert {h.external_id: h.placings["reranker"].score for h in hits} == pytest.approx(
        expected, abs=1e-4
    )
    assert not ask(company.teammate, "What is the capital of France?").answered


def test_a_switch_keeps_ranking_that_was_changed_after_the_build(company):
    indexes.build(company.admin, chunk_tokens=64)
    set_ranking(company.admin, Ranking(k=60))
    indexes.switch(company.admin)
    assert indexes.state(company.admin).live.ranking["k"] == 60


def test_a_failing_model_holds_up_only_its_own_index(company):
    def answer(request):
        rows = [{"index": n, "embedding": [1, 0, n]} for n in range(len(request.json["input"]))]
        return Reply({"data": rows}) if is_paid else Reply({"error": "No such key."}, 401)

    company.allow(private_networks=["127.0.0.1"])
    is_paid = True
    with serving(answer) as host:
        indexes.build(company.admin, embedder=ModelSpec("openai", "model", url=host.url))
        is_paid = False
        assert company.add("Pay day is the 25th.", "Pay").status == "ready"
        is_paid = True
        indexes.resume(company.admin)
        company.settle()
        indexes.switch(company.admin)
        indexes.discard(company.admin)

        is_paid = False
        assert company.add("Staff get 25 days of leave.", "Leave").status == "failed"
        indexes.build(company.admin, embedder=default_embedder("en"))
        company.settle()
        indexes.switch(company.admin)
    assert found(company.owner, "leave", mode="vector") == ["Leave", "Pay"]
