"""Embedders and rerankers behind an HTTP API."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import httpx
import numpy as np
from numpy.typing import NDArray

from accounts import outbound
from search.inference import usage
from search.inference.interfaces import ModelUnavailable
from search.inference.spec import ModelSpec
from search.inference.vectors import unit_length

DEFAULT_URLS = {
    "openai": "https://api.openai.com/v1",
    "cohere": "https://api.cohere.com/v2",
    "voyage": "https://api.voyageai.com/v1",
}
# The least that any of these services takes in one call: TEI's default.
BATCH = 32
# Services do not say their limit, and some cut longer text silently. All of them read this much.
MAX_TOKENS = 512
MAX_REPLY_BYTES = 32 * 2**20
MAX_SECONDS = 60
DEFAULT_WAIT = 10.0


class HostedModel:
    def __init__(self, spec: ModelSpec, client: httpx.Client) -> None:
        self._spec, self._client = spec, client
        self._url = (spec.url or DEFAULT_URLS.get(spec.provider, "")).rstrip("/")
        if not self._url:
            raise ModelUnavailable(f"The model {spec.name} needs the address of its server.")

    def _post(self, path: str, body: dict[str, Any]) -> Any:
        try:
            reply = outbound.download(
                self._client,
                self._url.removesuffix(path) + path,
                method="POST",
                json=body,
                headers={"Authorization": f"Bearer {self._spec.key}"} if self._spec.key else {},
                max_bytes=MAX_REPLY_BYTES,
                max_seconds=MAX_SECONDS,
                follow_redirects=False,
            )
        except (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError) as error:
            raise self._failure(f"did not answer: {error}", DEFAULT_WAIT) from error
        except httpx.LocalProtocolError, UnicodeError:
            # The library's own message would quote the key.
            raise self._failure("has a key or address with characters HTTP forbids.") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise self._failure(f"cannot be used: {error}") from error
        if not reply.is_success:
            said = " ".join(reply.text.split())
            raise self._failure(f"answered {reply.status_code}: {said}", _wait_after(reply))
        answer = reply.json()
        usage.record(answer)
        return answer

    @contextmanager
    def _expecting(self, what: str) -> Iterator[None]:
        try:
            yield
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise self._failure(f"did not send {what}. Check its address and provider.") from error

    def _failure(self, what: str, retry_after: float | None = None) -> ModelUnavailable:
        message = f"The service for {self._spec.name} {what}"
        if self._spec.key:
            message = message.replace(self._spec.key, "[key]")
        return ModelUnavailable(message[:400], retry_after)


class HostedEmbedder(HostedModel):
    max_tokens = MAX_TOKENS

    @cached_property
    def dimensions(self) -> int:
        return len(self.embed_query("dimensions"))

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        """A high estimate, since the service keeps its tokenizer: three bytes to a token."""
        return [math.ceil(len(text.encode()) / 3) for text in texts]

    def embed_query(self, text: str) -> NDArray[np.float32]:
        return self._embed([text], "query").ravel()

    def embed_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        parts = [self._embed(batch, "document") for batch in _batches(texts)]
        return np.concatenate(parts) if parts else np.empty((0, self.dimensions), np.float32)

    def _embed(self, texts: Sequence[str], role: str) -> NDArray[np.float32]:
        with self._expecting("one vector of the same size for each text"):
            # OpenAI refuses an empty string.
            vectors = np.array(self._request([text or " " for text in texts], role), np.float32)
            count, width = vectors.shape
            # The first reply settles `dimensions`, which spares a call.
            expected = len(texts), vars(self).setdefault("dimensions", width)
            if (count, width) != expected or not width or not np.isfinite(vectors).all():
                raise ValueError(vectors.shape)
        return unit_length(vectors)

    def _request(self, texts: list[str], role: str) -> Any:
        body: dict[str, Any] = {"model": self._spec.name}
        match self._spec.provider:
            case "cohere":
                body |= {"input_type": f"search_{role}", "embedding_types": ["float"]}
                return self._post("/embed", body | {"texts": texts})["embeddings"]["float"]
            case "tei":
                return self._post("/embed", {"inputs": texts, "truncate": True})
            case "voyage":
                body["input_type"] = role
        return _in_order(self._post("/embeddings", body | {"input": texts})["data"], "embedding")


class HostedReranker(HostedModel):
    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        return [score for batch in _batches(texts) for score in self._score(query, batch)]

    def _score(self, query: str, texts: Sequence[str]) -> list[float]:
        with self._expecting("one score for each text"):
            scores = [float(score) for score in self._request(query, list(texts))]
            if len(scores) != len(texts) or not all(map(math.isfinite, scores)):
                raise ValueError(scores)
        if all(0 <= score <= 1 for score in scores):
            return scores
        # Some servers, llama.cpp among them, send logits.
        return [(1 + math.tanh(score / 2)) / 2 for score in scores]

    def _request(self, query: str, texts: list[str]) -> list[Any]:
        if self._spec.provider == "tei":
            body = {"query": query, "texts": texts, "raw_scores": False, "truncate": True}
            return _in_order(self._post("/rerank", body), "score")
        reply = self._post(
            "/rerank", {"model": self._spec.name, "query": query, "documents": texts}
        )
        items = reply["data" if self._spec.provider == "voyage" else "results"]
        return _in_order(items, "relevance_score")


def _batches(texts: Sequence[str]) -> list[Sequence[str]]:
    return [texts[start : start + BATCH] for start in range(0, len(texts), BATCH)]


def _in_order(items: list[dict[str, Any]], field: str) -> list[Any]:
    # Gemini leaves out an index of zero.
    by_index = {item.get("index", 0): item[field] for item in items}
    return [by_index[index] for index in range(len(items))]


def _wait_after(reply: httpx.Response) -> float | None:
    passing = reply.status_code in (408, 409, 429) or reply.is_server_error
    if not passing or "insufficient_quota" in reply.text:
        return None
    asked = outbound.retry_after(reply.headers)
    return DEFAULT_WAIT if asked is None else asked
