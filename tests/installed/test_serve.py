"""The product as it is installed: a wheel, unpacked far from the checkout."""

import json
import stat
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import httpx
import psutil
import pytest

from tests.files import pdf
from tests.installation import Served, eventually, is_ready


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=Path(__file__).parents[2], check=True)
    ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    # Long enough that no socket's path would fit inside it.
    data_dir = folder / ("a long name " * 9).strip()
    command = [sys.executable, "-m", "assistant.launcher"]
    return Served(data_dir, command, PYTHONPATH=str(folder / "site"))


@pytest.fixture(scope="module")
def key(installed, tmp_path_factory):
    """Made by commands alone, with no server running."""
    made = installed.run("workspace", "create", "acme", "--admin", "a@example.com", "--json")
    folder = tmp_path_factory.mktemp("policies")
    (folder / "bonus.pdf").write_bytes(pdf(["The bonus is 900 euros."]))
    (folder / "broken.docx").write_bytes(b"not a document")
    (folder / ".hidden").write_bytes(b"x")
    first, second = (installed.run("ingest", folder) for _ in range(2))
    assert "1 added, 0 replaced, 0 unchanged" in first.stdout, first.stderr
    assert "0 added, 0 replaced, 1 unchanged" in second.stdout
    assert (first.returncode, "broken.docx: The file is damaged" in first.stderr) == (1, True)
    return json.loads(made.stdout)["api_key"]


def test_the_terminal_searches_and_asks_with_no_server(installed, key):
    assert "900 euros" in installed.run("search", "bonus").stdout
    assert (
        "900 euros. [1]\n\n[1] bonus › page 1" in installed.run("ask", "What is the bonus?").stdout
    )


def test_it_survives_its_children_and_its_own_death_and_stops_everything(installed, key):
    def finds():
        headers = {"Authorization": f"Bearer {key}"}
        url = f"{installed.url}/api/v1/search/"
        return (
            is_ready(installed.url)
            and "900" in httpx.post(url, json={"query": "bonus"}, headers=headers).text
        )

    data_dir = Path(installed.environment["CITEWELL_DATA_DIR"])
    with installed:
        assert finds()
        assert "Sign in" in httpx.get(installed.url, follow_redirects=True).text
        assert httpx.get(f"{installed.url}/static/app.css").is_success
        assert stat.S_IMODE(data_dir.stat().st_mode) == 0o700
        assert installed.run("sign-in-link", "a@example.com").stdout.startswith(installed.url)
        assert "already running" in installed.run("serve", "--port", "1").stderr

        for child in psutil.Process(installed.process.pid).children():
            child.kill()
        eventually(finds)
        installed.kill()
        eventually(lambda: not is_ready(installed.url))
        installed.start()
        assert finds()
        started = psutil.Process(installed.process.pid).children(recursive=True)
        started += [
            psutil.Process(int((data_dir / "locks" / name).read_text()))
            for name in ("postgres", "redis")
        ]
    eventually(lambda: not any(each.is_running() and each.status() != "zombie" for each in started))
