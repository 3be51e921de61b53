"""What a reranker's scores mean. docs/answers.md says how these were fitted."""

from typing import NamedTuple

from search.inference import ModelSpec


class Calibration(NamedTuple):
    """A logistic model of whether the best sentence answers the question."""

    bias: float
    per_logit: float
    per_coverage: float
    per_word: float = 0  # A long question shares words with a near miss, and so scores higher.

    def confidence(self, logit: float, coverage: float, words: int) -> float:
        length = self.per_word * min(max(words - 2, 0), 4)
        return self.bias + self.per_logit * logit + self.per_coverage * coverage + length


_FITTED = {
    "cross-encoder/ms-marco-MiniLM-L6-v2": Calibration(-2.5, 0.45, 1.8, -0.2),
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": Calibration(-2.3, 0.55, 4.5),
}
# Any other reranker is taken at its word, as a probability, and nudged by the shared words.
_UNFITTED = Calibration(-1, 1, 2)


def calibration_of(reranker: ModelSpec) -> Calibration:
    return _FITTED.get(reranker.name, _UNFITTED)
