"""A chat endpoint on loopback that says what a test tells it to."""

import json
from contextlib import contextmanager

from assistant.actions.endpoints import set_language_model
from tests.loopback import Reply, serving


def event(**fields):
    return b"data: %b\n\n" % json.dumps(fields, ensure_ascii=False).encode()


def delta(content=None, finish=None, **more):
    return event(choices=[{"delta": {"content": content, **more}, "finish_reason": finish}])


def saying(text, step=7, finish="stop"):
    """In pieces that split words and markers."""
    for start in range(0, len(text), step):
        yield delta(text[start : start + step])
    yield delta(finish=finish)
    yield event(choices=[], usage={"prompt_tokens": 500, "completion_tokens": 20})
    yield b"data: [DONE]\n\n"


@contextmanager
def model_of(company, answer, **settings):
    """`answer` is the text to say, or a function from a request to a Reply."""
    respond = (lambda _: Reply(saying(answer))) if isinstance(answer, str) else answer
    with serving(respond) as server:
        company.allow(private_networks=["127.0.0.1"])
        set_language_model(company.admin, url=f"{server.url}/v1", model="fake", **settings)
        server.last_prompt = lambda: json.dumps(server.requests[-1].json["messages"])
        yield server
