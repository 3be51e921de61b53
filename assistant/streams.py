"""Server-sent events."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing

import orjson
from django.http import StreamingHttpResponse

HEARTBEAT = b":\n\n"  # A failed write is how the server learns that its reader has gone.


def message(data: object, name: str = "") -> bytes:
    return (f"event: {name}\n".encode() if name else b"") + b"data: %b\n\n" % orjson.dumps(data)


def event_stream[Event](
    events: Generator[Event], encode: Callable[[Event], Iterable[bytes]]
) -> StreamingHttpResponse:
    def body() -> Iterator[bytes]:
        with closing(events):
            for event in events:
                yield b"".join(encode(event)) or HEARTBEAT

    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(body(), content_type="text/event-stream", headers=headers)
