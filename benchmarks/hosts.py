"""Two web servers and two workers that share no disk, behind PgBouncer, with files in SeaweedFS.

Needs `pgbouncer` and `weed` on the path. `--then` is a command to run while it all stands, with a
host's settings and CITEWELL_URL in its environment.
"""

import json
import os
import shlex
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import boto3
import httpx
import psycopg
from botocore.exceptions import BotoCoreError, ClientError
from psycopg.conninfo import conninfo_to_dict

from assistant.launcher.embedded_postgres import unprivileged
from benchmarks import harness
from tests.installation import MANAGE, Process, eventually, free_port, is_ready


def main() -> None:
    asked = harness.options(__doc__, workspaces=6, searches=200, then="")
    with harness.installation(), ExitStack() as stack:
        from django.conf import settings

        from search.evaluation import beir

        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        shared = os.environ | {
            "CITEWELL_SECRET_KEY": settings.SECRET_KEY,
            "REDIS_URL": settings.INSTALLATION.redis_url,
            "CITEWELL_S3_URL": stack.enter_context(seaweed(scratch)),
            "CITEWELL_APP_DATABASE_URL": stack.enter_context(
                pgbouncer(scratch, settings.INSTALLATION.database_url)
            ),
            "CITEWELL_UNPREPARED": "1",
        }

        def host() -> dict[str, str]:
            return shared | {"CITEWELL_DATA_DIR": tempfile.mkdtemp(dir=scratch)}

        as_owner = host() | {"DATABASE_URL": settings.INSTALLATION.owner_database_url}
        subprocess.run([*MANAGE, "prepare"], env=as_owner, stdout=subprocess.DEVNULL, check=True)
        ports = [str(free_port()) for _ in range(2)]
        urls = [f"http://127.0.0.1:{port}" for port in ports]
        for role in (
            *(("web", "--port", port) for port in ports),
            *[("worker",)] * 2,
            ("scheduler",),
        ):
            stack.enter_context(Process(*role, environment=host()))
        eventually(lambda: all(map(is_ready, urls)))

        texts = [each["text"] for each in beir.documents(asked.folder)[:20]]
        admins = [fill(urls, texts) for _ in range(asked.workspaces)]
        cross(urls, shared["CITEWELL_APP_DATABASE_URL"], admins, texts, asked.searches)
        if asked.then:
            command = shlex.split(asked.then)
            subprocess.run(command, env=host() | {"CITEWELL_URL": urls[0]}, check=True)


def fill(urls: list[str], texts: list[str]) -> Any:
    """Files go in at one host, are read by a worker on another, and come out at a third."""
    admin = harness.new_workspace()
    client = harness.Client(urls[0], admin)
    collection = client.call("POST", "collections", name="Files")["id"]
    with httpx.Client(headers={"Authorization": f"Bearer {client.key}"}, timeout=60) as http:
        for number, text in enumerate(texts):
            form = {"collection": collection, "external_id": f"{admin.id}/{number}"}
            sent = http.post(
                f"{urls[0]}/api/v1/documents/", data=form, files={"file": ("a.txt", text)}
            )
            assert http.get(f"{urls[1]}/api/v1/documents/{sent.json()['id']}/file/").text == text
    assert client.wait(collection)["ready"] == len(texts)
    return admin


def cross(urls: list[str], pooled: str, admins: list[Any], texts: list[str], count: int) -> None:
    """All search at once, while a client that states no identity uses the same connections."""

    def search(admin: Any, clients: list[harness.Client]) -> Counter[str]:
        pages = (clients[n % 2].search(texts[n % len(texts)][:80]) for n in range(count))
        owners = (hit["external_id"].partition("/")[0] for page in pages for hit in page)
        return Counter("own hits" if each == str(admin.id) else "others' hits" for each in owners)

    seen = Counter({"others' hits": 0, "rows or identities seen by nobody": 0})
    probe = """SELECT count(*) + length(coalesce(current_setting('citewell.member', true), ''))
               FROM search_chunk"""
    with (
        ThreadPoolExecutor(len(admins)) as pool,
        psycopg.connect(pooled, autocommit=True, prepare_threshold=None) as nobody,
    ):
        searches = [
            pool.submit(search, admin, [harness.Client(url, admin) for url in urls])
            for admin in admins
        ]
        while not all(each.done() for each in searches):
            [(found,)] = nobody.execute(probe)
            seen.update({"probes": 1, "rows or identities seen by nobody": found})
    for each in searches:
        seen.update(each.result())
    harness.show(dict(seen))


@contextmanager
def pgbouncer(scratch: Path, direct: str) -> Iterator[str]:
    """With two connections to Postgres for everyone, so that each changes hands all the time."""
    server, port = conninfo_to_dict(direct), free_port()
    (scratch / "users").write_text('"{user}" "{password}"\n'.format_map(server))
    (scratch / "pgbouncer.ini").write_text(
        "[databases]\n{dbname} = host={host} port={port}\n".format_map(server)
        + f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = scram-sha-256\nauth_file = {scratch / 'users'}\n"
        "pool_mode = transaction\ndefault_pool_size = 2\n"
    )
    with _running(*unprivileged(), "pgbouncer", "--quiet", scratch / "pgbouncer.ini"):
        yield f"postgresql://{server['user']}:{server['password']}@127.0.0.1:{port}/{server['dbname']}"


@contextmanager
def seaweed(scratch: Path) -> Iterator[str]:
    credentials = [{"accessKey": "key", "secretKey": "secret"}]
    identity = {"name": "citewell", "credentials": credentials, "actions": ["Admin"]}
    (scratch / "s3.json").write_text(json.dumps({"identities": [identity]}))
    parts = "master", "volume", "filer", "s3"
    ports = {f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")}
    address = f"127.0.0.1:{ports['s3.port']}"
    store = boto3.Session("key", "secret").client("s3", endpoint_url=f"http://{address}")

    def takes_files() -> Any:
        with suppress(BotoCoreError, ClientError):
            store.create_bucket(Bucket="files")
        with suppress(BotoCoreError, ClientError):
            return store.put_object(Bucket="files", Key="trial", Body=b"trial")

    with _running(
        *("weed", "server", "-s3", f"-dir={scratch}", f"-s3.config={scratch / 's3.json'}"),
        *("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
        "-master.volumeSizeLimitMB=100",
        *(f"-{name}={port}" for name, port in ports.items()),
    ):
        eventually(takes_files)
        yield f"http://key:secret@{address}/files"


@contextmanager
def _running(*command: object) -> Iterator[None]:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), **quiet) as process:
        try:
            yield
        finally:
            process.kill()


if __name__ == "__main__":
    main()
