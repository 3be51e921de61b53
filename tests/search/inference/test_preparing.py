from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from search.inference import ModelSpec, ModelUnavailable, export, load_embedder, prepare, store
from tests import tiny_models
from tests.loopback import Reply, serving

PROMPTS = {"query": "find: ", "document": "text: "}


@pytest.fixture
def in_process(monkeypatch):
    """Spares the child's import of PyTorch."""

    def run(spec, kind, staging, originals):
        export.export(kind, spec.name, spec.revision, staging, originals)

    monkeypatch.setattr(store, "_export_in_child", run)


def assert_embeds_like_the_library(spec, models):
    from sentence_transformers import SentenceTransformer

    library, ours = SentenceTransformer(spec.name), load_embedder(spec, models)
    query = library.encode_query("pump", normalize_embeddings=True)
    passage = library.encode_document("pump", normalize_embeddings=True)
    # Far closer to the library's vector than the other prompt would bring it.
    tolerance = min(0.0005, (1 - query @ passage) / 5)
    assert 1 - ours.embed_query("pump") @ query < tolerance
    assert 1 - ours.embed_passages(["pump"])[0] @ passage < tolerance


def test_two_callers_share_one_export_which_honours_the_prompts(tmp_path, capfd):
    spec = ModelSpec("local", tiny_models.save_embedder(tmp_path, prompts=PROMPTS))
    models = tmp_path / "models"
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(lambda _: prepare(spec, "embedder", models), range(2))
    assert first == second == prepare(first, "embedder", models) != spec
    assert capfd.readouterr().err.count("Preparing") == 1
    assert store.Manifest.read(store.prepared_folder(spec, "embedder", models)).exported
    assert_embeds_like_the_library(spec, models)


@pytest.mark.usefixtures("in_process")
def test_a_model_whose_export_disagrees_runs_as_it_came(tmp_path):
    # The export pools over the prompt too, which this model must not.
    name = tiny_models.save_embedder(tmp_path, prompts=PROMPTS, include_prompt=False)
    spec, models = ModelSpec("local", name), tmp_path / "models"
    assert not store.Manifest.read(store.prepared_folder(spec, "embedder", models)).exported
    assert_embeds_like_the_library(spec, models)


@pytest.mark.usefixtures("in_process")
def test_a_pinned_model_never_follows_changed_files(tmp_path):
    spec = ModelSpec("local", tiny_models.save_embedder(tmp_path))
    pinned = prepare(spec, "embedder", tmp_path / "models")
    Path(spec.name, "model.safetensors").write_bytes(b"changed")
    assert np.isfinite(load_embedder(pinned, tmp_path / "models").embed_query("pump")).all()
    with pytest.raises(ValueError, match="files have changed"):
        prepare(pinned, "embedder", tmp_path / "elsewhere")


def test_a_model_that_the_hub_lacks_fails_for_good_and_leaves_nothing(tmp_path, monkeypatch):
    missing = Reply(status=404, headers={"X-Error-Code": "RepoNotFound"})
    with serving(lambda _: missing) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        with pytest.raises(ModelUnavailable, match="acme/missing could not be") as raised:
            prepare(ModelSpec("local", "acme/missing"), "embedder", tmp_path)
    assert raised.value.retry_after is None
    assert {path.name for path in tmp_path.glob("embedder-*/*")} <= {"lock"}
