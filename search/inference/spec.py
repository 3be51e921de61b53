"""Naming a model, and the models that Citewell picks when nobody has."""

from dataclasses import dataclass, field

# "colbert" is a local reranker that scores by late interaction.
PROVIDERS = ("local", "openai", "cohere", "voyage", "tei", "colbert")
OFFERED_MODELS = {
    "embedder": (
        "ibm-granite/granite-embedding-30m-english",
        "ibm-granite/granite-embedding-small-english-r2",
        "ibm-granite/granite-embedding-107m-multilingual",
        "sentence-transformers/all-MiniLM-L6-v2",
        "sentence-transformers/all-mpnet-base-v2",
        "intfloat/e5-small-v2",
    ),
    "reranker": (
        "cross-encoder/ms-marco-MiniLM-L6-v2",
        "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
        "answerdotai/answerai-colbert-small-v1",
    ),
    "sparse": ("ibm-granite/granite-embedding-30m-sparse",),
}


@dataclass(frozen=True)
class ModelSpec:
    """A local model is named by its Hugging Face repository or its folder."""

    provider: str
    name: str
    revision: str = ""
    url: str = ""
    key: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if self.provider not in PROVIDERS:
            raise ValueError(f"Unknown provider {self.provider!r}: use {', '.join(PROVIDERS)}.")

    @property
    def runs_here(self) -> bool:
        return self.provider in ("local", "colbert")


def default_embedder(language: str) -> ModelSpec:
    if language == "en":
        return ModelSpec("local", "ibm-granite/granite-embedding-30m-english")
    return ModelSpec("local", "ibm-granite/granite-embedding-107m-multilingual")


def default_reranker(language: str) -> ModelSpec:
    if language == "en":
        return ModelSpec("local", "cross-encoder/ms-marco-MiniLM-L6-v2")
    return ModelSpec("local", "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1")


def default_entailment(language: str) -> ModelSpec | None:
    """Judges whether a passage bears out a reworded sentence."""
    return ModelSpec("local", "cross-encoder/nli-deberta-v3-xsmall") if language == "en" else None
