"""Counting what hosted models are asked for, since they charge for it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any


@dataclass
class Usage:
    calls: int = 0
    tokens: int = 0


_meter: ContextVar[Usage | None] = ContextVar("usage", default=None)


@contextmanager
def metered() -> Iterator[Usage]:
    """Counts the calls that this thread makes inside the block."""
    usage = Usage()
    token = _meter.set(usage)
    try:
        yield usage
    finally:
        _meter.reset(token)


def record(reply: Any) -> None:
    if usage := _meter.get():
        usage.calls += 1
        # Cohere has its own place for the count, and TEI sends none.
        with suppress(LookupError, TypeError, ValueError):
            usage.tokens += int(
                reply["usage"]["total_tokens"]
                if "usage" in reply
                else reply["meta"]["billed_units"]["input_tokens"]
            )
