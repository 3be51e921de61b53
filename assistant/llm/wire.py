"""Reads a chat stream's bytes, in all the dialects that servers speak."""

import json
import re
from dataclasses import dataclass
from typing import Any

from assistant.llm.endpoint import Usage
from assistant.llm.failures import EndpointFailure

MAX_LINE_BYTES = 1_000_000
NOT_A_CHAT_STREAM = "The reply is not an OpenAI-compatible chat stream. Check the address."
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


@dataclass(frozen=True)
class Chunk:
    content: str = ""
    finish_reason: str = ""
    usage: Usage | None = None


class LineSplitter:
    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, received: bytes) -> list[bytes]:
        """Whole lines, split as bytes: decoded text would also split at U+2028 inside JSON."""
        *lines, self._unfinished = re.split(rb"[\r\n]", self._unfinished + received)
        if len(self._unfinished) > MAX_LINE_BYTES:
            raise EndpointFailure(NOT_A_CHAT_STREAM)
        return lines


def read_line(line: bytes) -> Chunk:
    field, _, value = line.decode(errors="replace").partition(":")
    if field == "error":
        raise _reported(value)
    if field != "data" or value.strip() in ("", "[DONE]"):
        return Chunk()
    try:
        return _read_event(json.loads(value))
    except (ValueError, AttributeError, TypeError, KeyError) as error:
        raise EndpointFailure(NOT_A_CHAT_STREAM) from error


def _read_event(event: dict[str, Any]) -> Chunk:
    choice = (event.get("choices") or [{}])[0]
    if error := event.get("error") or choice.get("error"):
        raise _reported(error.get("message", error) if isinstance(error, dict) else error)
    counts = event.get("usage")
    return Chunk(
        # Reasoning comes in fields of its own, which are never read.
        content=UNSTORABLE.sub("", (choice.get("delta") or {}).get("content") or ""),
        finish_reason=str(choice.get("finish_reason") or ""),
        usage=Usage(_count(counts, "prompt_tokens"), _count(counts, "completion_tokens"))
        if counts
        else None,
    )


def _count(counts: dict[str, Any], name: str) -> int:
    return min(max(int(counts.get(name) or 0), 0), 10_000_000)


def _reported(error: object) -> EndpointFailure:
    return EndpointFailure(f"The endpoint reported an error: {str(error).strip()}")
