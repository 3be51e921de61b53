"""A workspace's ranking settings. docs/search.md explains each."""

from dataclasses import dataclass
from typing import Literal, get_args

from accounts.errors import Refused
from search.models import Index

Fusion = Literal["rrf", "score"]
Normalisation = Literal["min_max", "l2", "z_score", "none"]
Mean = Literal["arithmetic", "geometric", "harmonic"]

CHOICES = {
    "fusion": get_args(Fusion),
    "normalisation": get_args(Normalisation),
    "mean": get_args(Mean),
}
RANGES = {
    "alpha": (0, 1),
    "ts_rank_weight": (0, 10),
    "exact_weight": (0, 10),
    "sparse_weight": (0, 10),
    "k": (0, 1000),
    "depth": (10, 500),
    "k1": (0, 10),
    "b": (0, 1),
    "rerank_depth": (1, 100),
    "rerank_weight": (0, 1),
}


@dataclass(frozen=True)
class Ranking:
    fusion: Fusion = "rrf"
    alpha: float = 0.5  # The vector list's weight; BM25's is 1 - alpha.
    ts_rank_weight: float = 0.15
    exact_weight: float = 0.6
    sparse_weight: float = 0.3
    k: int = 10
    depth: int = 50
    normalisation: Normalisation = "min_max"
    mean: Mean = "arithmetic"
    k1: float = 1.2
    b: float = 0.75
    rerank_depth: int = 20
    rerank_weight: float = 0.35

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise Refused(f"{name} must be one of {', '.join(choices)}.")
        for name, (low, high) in RANGES.items():
            if not low <= getattr(self, name) <= high:
                raise Refused(f"{name} must be between {low} and {high}.")
        if self.normalisation in ("z_score", "none") and self.mean != "arithmetic":
            raise Refused(f"The {self.normalisation} normalisation needs the arithmetic mean.")

    def weights(self) -> dict[str, float]:
        """Of each list that counts at all."""
        weights = {
            "keyword": 1 - self.alpha,
            "ts_rank": self.ts_rank_weight,
            "exact": self.exact_weight,
            "sparse": self.sparse_weight,
            "vector": self.alpha,
        }
        return {name: weight for name, weight in weights.items() if weight}


def ranking_for(index: Index, kind: str) -> Ranking:
    return Ranking(**index.ranking_by_kind.get(kind, index.ranking))
