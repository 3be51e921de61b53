"""Vectors on their way to and from Postgres."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Signs = NDArray[np.uint8]  # A row for each vector, with a bit for each dimension.


def literal(vector: NDArray[Any]) -> str:
    """pgvector's text form, which is a JSON array."""
    return orjson.dumps(np.ascontiguousarray(vector), option=orjson.OPT_SERIALIZE_NUMPY).decode()


def as_varbits(signs: Signs) -> list[str]:
    return [f"x{row.tobytes().hex()}" for row in signs]


def from_sent(values: Iterable[bytes]) -> Vectors:
    """A matrix from the results of `halfvec_send`: four bytes of header, then the numbers."""
    return np.stack([np.frombuffer(value, ">f2", offset=4) for value in values]).astype(np.float32)
