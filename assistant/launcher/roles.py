"""The three long-running parts. `serve` runs one of each; a larger site runs many, anywhere."""

import math
import os
import warnings
from typing import Any

import psutil

CELERY_APP = "--app=assistant.project.celery"
# A streamed answer holds a thread, but no database connection, for as long as the model writes.
STREAMS = 200
SPARE_THREADS = 56
WORKER_THREADS = 6
WORKER_NICENESS = 10


def usable_cores() -> int:
    has_affinity = hasattr(psutil.Process, "cpu_affinity")
    return len(psutil.Process().cpu_affinity()) if has_affinity else os.cpu_count() or 1


def web(host: str, port: int, processes: int | None) -> None:
    from gunicorn.app.wsgiapp import WSGIApplication

    # Each process holds the models and a pool of connections, so more is not always better.
    processes = processes or min(math.ceil(usable_cores() / 2), 8)
    settings = {
        "wsgi_app": "assistant.project.wsgi:application",
        "bind": authority(host, port),
        "workers": processes,
        "worker_class": "gthread",
        "threads": STREAMS + SPARE_THREADS,
        "keepalive": 75,  # Longer than proxies keep an idle connection, so they close it first.
        "timeout": 300,  # Loading the models counts against it.
        "limit_request_line": 8190,
        "graceful_timeout": 5,
        "loglevel": "warning",
        "control_socket_disable": True,
    }

    class Server(WSGIApplication):  # type: ignore[misc]
        def load_config(self) -> Any:
            for name in settings.keys() & self.cfg.settings.keys():
                self.cfg.set(name, settings[name])
            self.app_uri = self.cfg.wsgi_app

    os.environ["CITEWELL_BOUND_TO"] = authority(host, port)
    Server().run()


def worker(threads: int) -> None:
    os.nice(WORKER_NICENESS)  # Searches win over imports.
    warnings.filterwarnings("ignore", "You're running the worker with superuser")
    _celery(
        "worker",
        "--pool=threads",
        f"--concurrency={threads}",
        f"--hostname=worker-{os.getpid()}@%h",
        "--without-gossip",
        "--without-mingle",
        "--without-heartbeat",
    )


def scheduler() -> None:
    _celery("beat", "--scheduler=celery.beat:Scheduler")  # It keeps no file, so it runs anywhere.


def authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _celery(*arguments: str) -> None:
    from celery.bin.celery import celery

    celery.main(["--quiet", CELERY_APP, *arguments], prog_name="citewell")
