"""One streamed chat completion, with bounded retries and an overall deadline."""

import time
from collections.abc import Generator, Iterator
from typing import Any

import httpx

from assistant.events import Text
from assistant.llm import failures, wire
from assistant.llm.endpoint import ANSWER_TOKENS, Endpoint, Message, Usage, estimate_tokens
from assistant.llm.failures import EndpointFailure
from assistant.llm.reasoning import ReasoningFilter

RETRY_WAITS = (0.25, 1.0)
# Somebody is waiting, and a quoted answer now beats a written one much later.
LONGEST_WAIT = 5
CONNECT_SECONDS = 5
SILENCE_SECONDS = 45
DEADLINE_SECONDS = 120
SHOWN_ERROR_LENGTH = 400


class Completion:
    """Iterate over `stream()`, then read `usage` and the flags. Closing it ends the call."""

    def __init__(self, http: httpx.Client, endpoint: Endpoint, messages: list[Message]) -> None:
        self._http = http
        self._endpoint = endpoint
        self._request: dict[str, Any] = {
            "model": endpoint.model,
            "messages": messages,
            "stream": True,
            "stream_options": {"include_usage": True},
            "max_tokens": ANSWER_TOKENS,
        }
        self._prompt_estimate = sum(estimate_tokens(message["content"]) for message in messages)
        self._deadline = time.monotonic() + DEADLINE_SECONDS
        self._accepted = False
        self._content = ""
        self._reported: Usage | None = None
        self._finish_reason = ""

    @property
    def usage(self) -> Usage:
        """What the endpoint counted, or an estimate if it accepted the call and never said."""
        if not self._accepted:
            return Usage()
        return self._reported or Usage(self._prompt_estimate, estimate_tokens(self._content))

    @property
    def cut_short(self) -> bool:
        return self._finish_reason in ("length", "content_filter")

    @property
    def prompt_was_cut(self) -> bool:
        """No tokenizer is three times as frugal as the estimate: the server dropped text."""
        return 0 < self.usage.prompt_tokens < self._prompt_estimate / 3

    def stream(self) -> Generator[Text]:
        reasoning = ReasoningFilter()
        try:
            for content in self._with_retries():
                yield reasoning.feed(content)
        except EndpointFailure as failure:
            reason = wire.UNSTORABLE.sub("", str(failure))
            if self._endpoint.key:
                reason = reason.replace(self._endpoint.key, "[key]")
            raise EndpointFailure(reason[:SHOWN_ERROR_LENGTH]) from None
        yield reasoning.finish()

    def text(self) -> str:
        text = ""
        for piece in self.stream():
            text = piece.text if piece.restart else text + piece.text
        return text.strip()

    def _with_retries(self) -> Iterator[str]:
        waits = list(RETRY_WAITS)
        while True:
            try:
                yield from self._attempt()
                return
            except EndpointFailure as failure:
                if self._content or not waits:
                    raise
                if self._drop_refused_field(str(failure)):
                    continue
                wait = max(waits.pop(0), failure.wait)
                if not failure.transient or wait > min(LONGEST_WAIT, self._seconds_left()):
                    raise
                time.sleep(wait)

    def _drop_refused_field(self, reason: str) -> bool:
        """Servers disagree on two fields, and name the one that they reject."""
        if "max_completion_tokens" in reason and "max_tokens" in self._request:
            self._request["max_completion_tokens"] = self._request.pop("max_tokens")
            return True
        return "stream_options" in reason and bool(self._request.pop("stream_options", None))

    def _attempt(self) -> Iterator[str]:
        silence = min(SILENCE_SECONDS, self._seconds_left())
        try:
            with self._http.stream(
                "POST",
                self._endpoint.chat_url,
                json=self._request,
                headers=self._endpoint.headers,
                timeout=httpx.Timeout(silence, connect=min(CONNECT_SECONDS, silence)),
                follow_redirects=False,
            ) as response:
                if not response.is_success:
                    said = next(response.iter_bytes(), b"")[:4000].decode(errors="replace")
                    raise failures.from_response(response, " ".join(said.split()))
                yield from self._read(response)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise failures.from_transport(error) from error

    def _read(self, response: httpx.Response) -> Iterator[str]:
        self._accepted = True
        lines = wire.LineSplitter()
        for received in response.iter_bytes():
            self._seconds_left()
            yield from map(self._take, lines.feed(received))
        yield from map(self._take, lines.feed(b"\n"))
        if self._finish_reason in ("", "error"):
            is_stream = "event-stream" in response.headers.get("content-type", "")
            raise EndpointFailure(
                "The endpoint stopped before it finished." if is_stream else wire.NOT_A_CHAT_STREAM
            )

    def _take(self, line: bytes) -> str:
        chunk = wire.read_line(line)
        self._reported = chunk.usage or self._reported
        self._finish_reason = chunk.finish_reason or self._finish_reason
        self._content += chunk.content
        if len(self._content) > 20 * ANSWER_TOKENS:
            raise EndpointFailure("The endpoint ignored the limit on the answer's length.")
        return chunk.content

    def _seconds_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise failures.too_slow()
        return left
