"""A real HTTP server on loopback that answers with a function, to stand in for a service."""

import json
import threading
from collections.abc import Generator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


@dataclass
class Reply:
    """A generator of bytes is streamed. Any other body that is not bytes is sent as JSON."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@contextmanager
def serving(answer, host="127.0.0.1"):
    """Yields the server's `url`, its `port` and the `requests` that it has had."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            request = SimpleNamespace(
                path=self.path, headers=self.headers, json=json.loads(sent or "null")
            )
            requests.append(request)
            reply = answer(request)
            if isinstance(reply.body, Generator):
                return self.stream(reply)
            body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(body), **reply.headers}.items():
                self.send_header(name, value)
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(body)
            return None

        def stream(self, reply):
            self.send_response(reply.status)
            self.send_header("Content-Type", "text/event-stream")
            with suppress(ConnectionError), closing(reply.body):
                self.end_headers()
                for piece in reply.body:
                    self.wfile.write(piece)

        do_GET = do_HEAD = do_POST = respond  # noqa: N815

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 512

    with Server((host, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        port = server.server_port
        try:
            yield SimpleNamespace(url=f"http://{host}:{port}", port=port, requests=requests)
        finally:
            server.shutdown()
