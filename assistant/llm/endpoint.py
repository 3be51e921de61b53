"""Where a language model lives, and what it is sent."""

from dataclasses import dataclass, field
from typing import Literal, TypedDict

import httpx

CHAT_PATH = "/chat/completions"
ANSWER_TOKENS = 1024


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int = 0
    completion_tokens: int = 0


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    key: str = field(default="", repr=False)
    # Ollama's default window. It cuts longer prompts without saying so.
    context_tokens: int = 4096

    @property
    def chat_url(self) -> httpx.URL:
        """Takes a base address or a whole one, and keeps Azure's `?api-version=`."""
        url = httpx.URL(self.url)
        return url.copy_with(path=url.path.rstrip("/").removesuffix(CHAT_PATH) + CHAT_PATH)

    @property
    def headers(self) -> dict[str, str]:
        if not self.key:
            return {}
        url = httpx.URL(self.url)
        if url.host.endswith(".azure.com") or "api-version" in url.params:
            return {"api-key": self.key}
        return {"Authorization": f"Bearer {self.key}"}


def estimate_tokens(text: str) -> int:
    """A high guess, without the model's tokenizer: bytes track cost across scripts."""
    return len(text.encode()) // 3 + 1
