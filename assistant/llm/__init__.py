"""One client for every OpenAI-compatible chat endpoint."""

from assistant.llm.client import Completion
from assistant.llm.endpoint import Endpoint, Message, Usage, estimate_tokens
from assistant.llm.failures import EndpointFailure

__all__ = ["Completion", "Endpoint", "EndpointFailure", "Message", "Usage", "estimate_tokens"]
