"""The index that a new workspace starts with."""

from dataclasses import asdict

from django.conf import settings

from accounts.errors import Refused, Unavailable
from search.inference import ModelUnavailable, default_embedder, default_reranker, prepare
from search.languages import LANGUAGES
from search.model_choice import stored
from search.models import Index
from search.retrieval.ranking import Ranking

# The multilingual embedder is weaker than the English one, so keywords count for more.
MULTILINGUAL_ALPHA = 0.4
CHUNK_TOKENS = 500
CHUNK_RANGE = (64, 2000)


def default_index(language: str) -> Index:
    """Unsaved, and in no workspace yet. Downloads its models if they are not here."""
    code = language.lower().replace("_", "-").partition("-")[0]
    if code not in LANGUAGES:
        raise Refused(
            f"{language!r} is not a known language. Use one of: {', '.join(sorted(LANGUAGES))}."
        )
    try:
        embedder = prepare(default_embedder(code), "embedder", settings.MODELS_DIR)
        reranker = prepare(default_reranker(code), "reranker", settings.MODELS_DIR)
    except ModelUnavailable as error:
        raise Unavailable(str(error)) from error
    return Index(
        workspace_id=None,
        language=code,
        chunk_tokens=CHUNK_TOKENS,
        embedder=stored(embedder),
        reranker=stored(reranker),
        ranking=asdict(default_ranking(code)),
    )


def default_ranking(language: str) -> Ranking:
    return Ranking() if language == "en" else Ranking(alpha=MULTILINGUAL_ALPHA)
