import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from search.inference import (
    default_embedder,
    default_reranker,
    load_embedder,
    load_reranker,
    prepare,
)
from search.inference.original import OriginalNetwork
from search.inference.store import originals_folder

EMBEDDER, RERANKER = default_embedder("en"), default_reranker("en")
QUESTION = "How much holiday do I get?"
TEXTS = [
    "Prime the pump before opening the valve.",
    "Staff get 25 days of paid holiday a year.",
    "",
    "Wrap struck text in <s> and </s>, and never write [SEP].",
    "Receipts are kept for seven years. " * 200,
]


@pytest.fixture(scope="module")
def embedder(models_dir):
    return load_embedder(EMBEDDER, models_dir)


def original(spec, kind, models_dir):
    pinned = prepare(spec, kind, models_dir)
    return OriginalNetwork(kind, spec.name, pinned.revision, originals_folder(models_dir))


def test_vectors_match_the_original_model(embedder, models_dir):
    expected = original(EMBEDDER, "embedder", models_dir).run(TEXTS)
    assert (embedder.embed_passages(TEXTS) * expected).sum(axis=1).min() > 0.99


def test_a_vector_does_not_depend_on_what_was_embedded_with_it(embedder):
    alone = np.stack([embedder.embed_query(text) for text in TEXTS])
    np.testing.assert_allclose(embedder.embed_passages(TEXTS), alone, atol=1e-6)


def test_scores_match_the_original_model(models_dir):
    logits = original(RERANKER, "reranker", models_dir).run([(QUESTION, text) for text in TEXTS])
    scores = load_reranker(RERANKER, models_dir).score(QUESTION, TEXTS)
    assert scores == pytest.approx(1 / (1 + np.exp(-logits[:, 0])), abs=0.02)
    assert np.argmax(scores) == 1


def test_a_question_is_nearest_to_its_answer(embedder):
    query = embedder.embed_query(QUESTION)
    assert (query.dtype, query.shape) == (np.float32, (384,))
    assert np.linalg.norm(query) == pytest.approx(1)
    assert np.argmax(embedder.embed_passages(TEXTS) @ query) == 1


def test_no_texts_give_no_rows(embedder, models_dir):
    assert embedder.embed_passages([]).shape == (0, 384)
    assert load_reranker(RERANKER, models_dir).score(QUESTION, []) == []


def test_markers_are_ordinary_text_and_long_texts_are_counted_whole(embedder):
    marker, long = embedder.count_tokens(["</s>", "word " * 2000])
    assert marker > 1
    assert long > 2000 > embedder.max_tokens


def test_threads_sharing_a_model_each_get_their_own_answers(embedder):
    def embed(text):
        return np.stack([embedder.embed_query(text), embedder.embed_passages([text, "other"])[0]])

    texts = [f"ticket {number} " * (number + 1) for number in range(12)]
    with ThreadPoolExecutor(4) as threads:
        np.testing.assert_allclose(list(threads.map(embed, texts)), list(map(embed, texts)))


def test_a_model_is_loaded_once_whether_or_not_it_is_pinned(embedder, models_dir):
    pinned = prepare(EMBEDDER, "embedder", models_dir)
    assert len(pinned.revision) == 40
    assert load_embedder(pinned, models_dir) is embedder


def test_a_server_needs_no_pytorch_no_hub_and_no_telemetry(embedder, models_dir):
    server = (
        "import pathlib, sys; from search.inference import *;"
        "load_embedder(default_embedder('en'), pathlib.Path(sys.argv[1])).embed_query('a');"
        "import os; print(*sys.modules, os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    imported = subprocess.check_output([sys.executable, "-c", server, models_dir], text=True)
    assert {"onnxruntime", "1"} <= set(imported.split())
    assert not {"torch", "huggingface_hub"} & set(imported.split())
