"""Learned sparse weights in a tsvector's form, so that they share the postings with words."""

_SCALE = 1000
_LAST_POSITION = 16383


def term(number: int) -> str:
    return f"~{number}"  # No word begins so.


def as_tsvector(weights: dict[int, float]) -> str:
    scaled = (
        (number, min(round(weight * _SCALE), _LAST_POSITION)) for number, weight in weights.items()
    )
    return " ".join(f"'{term(number)}':{position}" for number, position in scaled if position > 0)


def as_parameters(weights: dict[int, float]) -> dict[str, object]:
    return {
        "expansion": list(map(term, weights)),
        "expansion_weights": [weight / _SCALE for weight in weights.values()],
    }
