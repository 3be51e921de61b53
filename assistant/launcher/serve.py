"""`citewell serve`: the whole product on one machine."""

import fcntl
import http.client
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

from assistant.launcher import servers
from assistant.launcher.errors import CannotStart
from assistant.launcher.installation import Installation
from assistant.launcher.locks import locked
from assistant.launcher.roles import authority
from assistant.launcher.supervisor import Child

TICK_SECONDS = 0.25
EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve(host: str, port: int) -> None:
    installation = Installation.from_environment()
    local_host = EVERY_ADDRESS.get(host, host)
    url = f"http://{authority(local_host, port)}"
    children: list[Child] = []
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        _claim(installation, stack)
        _require_free_port(host, port)
        installation.address_file.write_text(url)
        stack.enter_context(servers.running(installation))
        stack.callback(_stop, children)
        children.append(Child("prepare"))
        if children[0].process.wait():
            raise CannotStart("Citewell did not start.")
        children.pop().stop()
        children.append(Child("web", "--host", host, "--port", str(port)))
        _await_readiness(children[0], local_host, port)
        # Started last, so that they do not compete with the web server's warm-up.
        children.extend([Child("worker"), Child("scheduler")])
        print(f"Citewell is ready at {url}", flush=True)
        _supervise(installation, children)


def _claim(installation: Installation, stack: ExitStack) -> None:
    try:
        lock = installation.data_dir / "locks" / "serve"
        stack.enter_context(locked(lock, fcntl.LOCK_EX | fcntl.LOCK_NB))
    except BlockingIOError:
        raise CannotStart(f"Citewell is already running on {installation.data_dir}.") from None


def _require_free_port(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise CannotStart(
            f"Cannot listen on {authority(host, port)}: {error}. Choose another --host or --port."
        ) from None


def _await_readiness(web: Child, host: str, port: int) -> None:
    while web.process.poll() is None:
        connection = http.client.HTTPConnection(host, port, timeout=5)
        with closing(connection), suppress(OSError, http.client.HTTPException):
            connection.request("GET", "/readyz")
            if connection.getresponse().status == http.client.OK:
                return
        time.sleep(0.1)
    raise CannotStart("The web server did not start.")


def _supervise(installation: Installation, children: list[Child]) -> None:
    while True:
        time.sleep(TICK_SECONDS)
        try:
            servers.ensure_started(installation)
            for child in children:
                child.restart_if_dead()
        except (CannotStart, OSError) as error:  # A full disk, say, which may not last.
            print(error, file=sys.stderr)
            time.sleep(1)


def _stop(children: list[Child]) -> None:
    for impatience in [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]:
        signal.signal(impatience, signal.SIG_IGN)
    with ThreadPoolExecutor() as pool:
        list(pool.map(Child.stop, children))
