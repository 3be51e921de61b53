"""Every test runs on real servers, as the restricted role, with real commits.

Tests share one database and keep apart as tenants do: each has a workspace of its own.
"""

import atexit
import os
import shutil
import tempfile
from pathlib import Path
from uuid import uuid4

import platformdirs
import pytest
from hypothesis import HealthCheck, settings

from assistant.launcher import management, servers
from assistant.launcher.installation import Installation
from tests.installation import Process, eventually, free_port, is_ready

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def use_a_fresh_installation():
    """Nothing of the developer's own installation is used but its downloads."""
    downloads = os.environ.get("CITEWELL_DOWNLOADS_DIR") or platformdirs.user_cache_dir("citewell")
    for name in list(os.environ):
        if name.startswith("CITEWELL_") or name in {"DATABASE_URL", "REDIS_URL"}:
            del os.environ[name]
    data_dir = tempfile.mkdtemp(prefix="citewell-tests-")
    atexit.register(shutil.rmtree, data_dir)
    os.environ.update(CITEWELL_DATA_DIR=data_dir, CITEWELL_DOWNLOADS_DIR=downloads)
    # tests.tiny_models saves these when a test first needs one.
    tiny = [str(Path(downloads, "tiny", name)) for name in ("wide", "sparse", "colbert")]
    os.environ.update(CITEWELL_EXTRA_MODELS=",".join(tiny), CITEWELL_METRICS_TOKEN="for-metrics")
    # Playwright keeps an event loop in the tests' thread, which Django takes for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    management.set_up_django()


use_a_fresh_installation()  # Now, because the other conftest files import models.


@pytest.fixture(scope="session")
def database():
    from django.db import connection

    from assistant.project.schema import ensure_current

    with servers.running(Installation.from_environment()):
        ensure_current()
        yield
        connection.close()
        connection.close_pool()


@pytest.fixture(scope="session")
def worker(database):
    """`with worker.stopped():` leaves jobs waiting."""
    with Process("scheduler"), Process("worker") as process:
        yield process


@pytest.fixture(scope="session")
def site(worker):
    """The address of the real web server."""
    port = free_port()
    with Process("web", "--port", str(port)) as web:
        url = f"http://127.0.0.1:{port}"
        eventually(lambda: web.process.poll() is not None or is_ready(url), seconds=600)
        assert web.process.poll() is None
        yield url


@pytest.fixture(scope="session")
def new_company(worker):
    from tests.cast import Company

    return lambda **options: Company(f"test-{uuid4().hex[:12]}", **options)


@pytest.fixture
def company(new_company):
    return new_company()


@pytest.fixture
def rival(new_company):
    """Another workspace on the same installation."""
    return new_company()
