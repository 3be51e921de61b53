from pathlib import Path

import numpy as np
import pytest

from accounts import outbound
from search.inference import ModelSpec, ModelUnavailable, load_embedder, load_reranker, usage
from tests.loopback import Reply, serving

KEY = "sk-secret"
TEXTS = ["a" * length for length in range(1, 41)]


def connect(load, provider, server, key=KEY):
    spec = ModelSpec(provider, "small", url=server.url, key=key)
    return load(spec, Path(), client=outbound.client(private_networks=["127.0.0.1"]))


def indexed(field, values):
    """Backwards, and without an index of zero, as some services send them."""
    return [{field: v} | ({"index": i} if i else {}) for i, v in enumerate(values)][::-1]


def embeddings(request):
    body = request.json
    vectors = [[len(text), 1] for text in body.get("input") or body.get("texts") or body["inputs"]]
    if "inputs" in body:
        return Reply(vectors)
    if "texts" in body:
        billed = {"billed_units": {"input_tokens": len(vectors)}}
        return Reply({"embeddings": {"float": vectors}, "meta": billed})
    return Reply({"data": indexed("embedding", vectors), "usage": {"total_tokens": len(vectors)}})


@pytest.mark.parametrize(
    ("provider", "path", "roles", "tokens"),
    [
        ("openai", "/embeddings", [None, None], 41),
        ("cohere", "/embed", ["search_document", "search_query"], 41),
        ("voyage", "/embeddings", ["document", "query"], 41),
        ("tei", "/embed", [None, None], 0),
    ],
)
def test_each_service_embeds_in_order_and_is_told_the_role(provider, path, roles, tokens):
    with serving(embeddings) as server, usage.metered() as used:
        embedder = connect(load_embedder, provider, server)
        vectors, query = embedder.embed_passages(TEXTS), embedder.embed_query("")
        assert embedder.dimensions == len(query) == 2
    np.testing.assert_allclose(vectors[:, 0] / vectors[:, 1], range(1, 41), rtol=1e-5)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, rtol=1e-5)
    assert [request.json.get("input_type") for request in server.requests[1:]] == roles
    assert {(r.path, r.headers["Authorization"]) for r in server.requests} == {
        (path, f"Bearer {KEY}")
    }
    assert used == usage.Usage(calls=3, tokens=tokens)


@pytest.mark.parametrize(
    ("provider", "sent", "shape"),
    [
        ("cohere", "documents", lambda scores: {"results": indexed("relevance_score", scores)}),
        ("voyage", "documents", lambda scores: {"data": indexed("relevance_score", scores)}),
        ("tei", "texts", lambda scores: indexed("score", scores)),
    ],
)
def test_each_service_reranks_in_order(provider, sent, shape):
    with serving(lambda r: Reply(shape([len(text) / 100 for text in r.json[sent]]))) as server:
        scores = connect(load_reranker, provider, server).score("which?", TEXTS)
    assert scores == [length / 100 for length in range(1, 41)]
    assert {(r.path, r.json["query"]) for r in server.requests} == {("/rerank", "which?")}


def test_logits_become_scores_between_zero_and_one():
    with serving(lambda _: Reply(indexed("score", [-9000, 0, 2]))) as server:
        scores = connect(load_reranker, "tei", server).score("which?", TEXTS[:3])
    assert scores == pytest.approx([0, 0.5, 0.8808], abs=1e-4)


@pytest.mark.parametrize(
    ("reply", "said", "wait"),
    [
        (Reply({}, 429, {"Retry-After": "7"}), "429", 7),
        (Reply(b"busy", 503), "busy", 10),
        (Reply({"error": {"code": "insufficient_quota"}}, 429), "insufficient_quota", None),
        (Reply({"error": f"Wrong key {KEY}"}, 401), "Wrong key", None),
        (Reply(status=307, headers={"Location": "/elsewhere"}), "307", None),
        (Reply(b"<html>Sign in</html>"), "one vector", None),
        (Reply({"data": indexed("embedding", [[1, 2]])}), "one vector", None),
        (Reply({"data": indexed("embedding", [[1, 2], [1]])}), "one vector", None),
        (Reply({"data": indexed("embedding", [[1, None], [1, 2]])}), "one vector", None),
    ],
)
def test_a_failure_says_why_and_whether_to_try_again(reply, said, wait):
    with serving(lambda _: reply) as server, pytest.raises(ModelUnavailable, match=said) as raised:
        connect(load_embedder, "openai", server).embed_passages(["a", "b"])
    assert raised.value.retry_after == wait
    assert KEY not in str(raised.value)


def test_a_service_that_changes_its_vector_size_is_refused():
    sizes = [3, 2]
    with serving(lambda _: Reply([[1] * sizes.pop()])) as server:
        embedder = connect(load_embedder, "tei", server)
        assert embedder.dimensions == 2
        with pytest.raises(ModelUnavailable, match="same size"):
            embedder.embed_query("again")


def test_a_private_address_is_refused_for_good_unless_the_client_allows_it():
    with serving(embeddings) as server, pytest.raises(ModelUnavailable, match="private") as raised:
        load_embedder(ModelSpec("openai", "small", url=server.url), Path()).embed_query("a")
    assert (raised.value.retry_after, server.requests) == (None, [])


def test_a_badly_pasted_key_is_not_quoted():
    with serving(embeddings) as server, pytest.raises(ModelUnavailable, match="key") as raised:
        connect(load_embedder, "openai", server, key=KEY + "\n").embed_query("a")
    assert KEY not in str(raised.value)
