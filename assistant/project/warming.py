"""The work that a process's first request would otherwise wait for."""

from contextlib import suppress

from django.conf import settings
from django.urls import get_resolver

from search.inference import ModelUnavailable, default_embedder, load_embedder, prepare


def warm_up() -> None:
    get_resolver().url_patterns  # noqa: B018  Imports every view.
    with suppress(ModelUnavailable):  # Keyword search still works, and says what is wrong.
        spec = prepare(default_embedder("en"), "embedder", settings.MODELS_DIR)
        load_embedder(spec, settings.MODELS_DIR).embed_query("ready")
