import json
import logging
import os
import subprocess
import sys
import threading

import psycopg
import pytest
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client, override_settings

from accounts.actions import invitations
from accounts.database import execute
from accounts.errors import Conflict
from accounts.tenancy import all_workspaces, as_worker
from assistant.actions.endpoints import set_language_model
from assistant.endpoints import connection_of
from assistant.launcher.errors import CannotStart
from assistant.launcher.variables import setting
from assistant.operations import archive, doctor
from assistant.project import requests
from assistant.project.logs import JsonLines
from search import storage
from search.models import Version
from search.retrieval.service import retrieve
from tests.cast import Api, ask, signed_in
from tests.installation import MANAGE, Served, free_port
from tests.loopback import Reply, serving

QUESTION = "What is the bonus?"


def ranked(member):
    return [(hit.text, hit.score, hit.placings) for hit in retrieve(member, QUESTION).hits]


@pytest.fixture
def firm(company):
    company.bonus = company.upload("bonus.txt", b"The bonus is 900 euros.")
    company.add_all({"a": "The canteen opens at eight.", "b": "A referral bonus exists."})
    company.chat = ask(company.teammate, QUESTION).conversation
    return company


def test_a_backup_taken_while_serving_carries_on_elsewhere(firm, tmp_path):
    set_language_model(firm.admin, url="https://llm.example/v1", model="m", key="sk-7x")
    call_command("backup", tmp_path / "all.zip")
    assert (tmp_path / "all.zip").stat().st_mode & 0o077 == 0
    elsewhere = Served(tmp_path / "data")

    (tmp_path / "cut.zip").write_bytes((tmp_path / "all.zip").read_bytes()[:-200])
    assert "is not a whole Citewell backup" in elsewhere.run("restore", tmp_path / "cut.zip").stderr
    restored = elsewhere.run("restore", tmp_path / "all.zip")
    assert "Restored and verified" in restored.stdout, restored.stderr
    assert "is not empty" in elsewhere.run("restore", tmp_path / "all.zip").stderr

    rekeyed = Served(tmp_path / "data", CITEWELL_SECRET_KEY="another")
    assert "another secret key" in rekeyed.run("prepare").stderr

    (tmp_path / "new.txt").write_text("The bonus is paid in March.")
    script = f"""
from django.core.management import call_command
from assistant.endpoints import connection_of
from assistant.operations import doctor
from uuid import UUID
who = dict(workspace="{firm.slug}", email="{firm.owner.email}")
call_command("ingest", "{tmp_path}/new.txt", **who)
call_command("search", "bonus", mode="vector", **who)
print(connection_of(UUID("{firm.id}")).endpoint.key, doctor.policies(), doctor.files())
"""
    used = elsewhere.run("shell", "--no-imports", "-c", script)
    assert all(each in used.stdout for each in ("900 euros", "in March", "sk-7x")), used.stderr
    assert used.stdout.count("fix=''") == 2

    assert "to set again" in rekeyed.run("prepare", "--new-key").stdout
    used = rekeyed.run("shell", "--no-imports", "-c", script)
    assert ("900 euros" in used.stdout, "sk-7x" in used.stdout) == (True, False)
    assert used.returncode == 0, used.stderr


def test_a_restore_refuses_a_data_directory_in_use(database, tmp_path):
    with pytest.raises(CommandError, match="in use"):
        call_command("restore", tmp_path / "all.zip")


def test_a_workspace_is_exported_erased_and_imported_whole(firm, rival, tmp_path):
    rival.add("The rival's secret recipe.")
    set_language_model(firm.admin, url="https://llm.example/v1", model="m", key="sk-7x")
    signed_in(firm.teammate)
    api, before = Api(firm.teammate), ranked(firm.teammate)
    history = api.get(f"conversations/{firm.chat}/").json()
    call_command("workspace", "export", firm.slug, str(tmp_path / "one.zip"))
    with archive.opened(tmp_path / "one.zip", "export") as (zipped, _):
        everything = b"".join(map(zipped.read, zipped.namelist())).decode()
    assert not any(each in everything for each in (str(rival.id), "recipe", settings.SECRET_KEY))
    with pytest.raises(CommandError, match="cannot hold both"):
        call_command("workspace", "import", str(tmp_path / "one.zip"))

    storage.keep(firm.id, ContentFile(b"An upload that was cut short."))
    call_command("workspace", "erase", firm.slug, "--yes")
    assert firm.id not in all_workspaces()
    assert not any(
        each.is_file() for each in (settings.INSTALLATION.files_dir / str(firm.id)).rglob("*")
    )
    with archive.connect() as owner:
        for table in (
            model._meta.db_table for model in archive.models() if hasattr(model, "workspace")
        ):
            assert not owner.execute(
                f"SELECT FROM {table} WHERE workspace_id = %s", [firm.id]
            ).rowcount

    call_command("workspace", "import", str(tmp_path / "one.zip"))
    assert (ranked(firm.teammate), ranked(firm.outsider)) == (before, [])
    assert api.get(f"conversations/{firm.chat}/").json() == history
    assert api.get(f"documents/{firm.bonus.id}/file/").getvalue() == b"The bonus is 900 euros."
    assert connection_of(firm.id).endpoint.key == "sk-7x"
    assert firm.add("One more.").status == "ready"
    with pytest.raises(Conflict, match="already signed in"):
        invitations.invite(firm.admin, firm.teammate.id)


def test_the_doctor_finds_a_lifted_policy_and_a_lost_file_and_its_fix_works(firm, tmp_path):
    with archive.connect() as owner:
        owner.execute("DROP POLICY workspace ON assistant_tokenuse")
    assert "assistant_tokenuse" in doctor.policies().text
    call_command("prepare", repair=True)
    assert not any(
        check().fix for check in (doctor.policies, doctor.role, doctor.pgvector, doctor.files)
    )
    with as_worker(firm.id):
        default_storage.delete(Version.objects.exclude(file="").get().file)
    assert "1 uploaded files are missing" in doctor.files().text
    with pytest.raises(CommandError, match="without 1 uploaded files"):
        call_command("backup", tmp_path / "all.zip")
    assert (tmp_path / "all.zip").exists()
    call_command("workspace", "erase", firm.slug, "--yes")


def citewell(*arguments, **environment):
    command = [*MANAGE, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    "command", [("doctor",), ("worker",), ("scheduler",), ("web", "--port", free_port())]
)
def test_another_secret_key_is_refused_and_locks_nobody_out(database, command):
    refused = citewell(*command, CITEWELL_SECRET_KEY="another")
    assert (refused.returncode > 0, "another secret key" in refused.stderr) == (True, True)
    psycopg.connect(settings.INSTALLATION.database_url).close()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CITEWELL_PUBLIC_URL", "kb.example"),
        ("CITEWELL_PUBLIC_URL", "https://kb.example/kb"),
        ("CITEWELL_APP_DATABASE_URL", "postgres://app:a/p#w@127.0.0.1/cw"),
        ("CITEWELL_S3_URL", "http://127.0.0.1/files"),
        ("REDIS_URL", "127.0.0.1:6379"),
    ],
)
def test_a_malformed_address_is_refused_by_name(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(CannotStart, match=f"{name} must look like"):
        setting(name)


def test_a_host_with_another_file_store_is_refused(database):
    with serving(lambda _: Reply(b"", 403)) as bucket:
        address = f"{bucket.url.replace('//', '//key:secret@')}/files"
        assert "this file store" in citewell("workspace", "list", CITEWELL_S3_URL=address).stderr


def test_a_mistyped_data_directory_gives_no_empty_backup(tmp_path):
    refused = Served(tmp_path / "typo").run("backup", tmp_path / "all.zip")
    assert (refused.returncode, "nothing to back up" in refused.stderr) == (1, True)


def test_only_prepare_changes_a_database_of_another_release(firm, tmp_path):
    with archive.connect() as owner:
        [(stamp,)] = owner.execute("SELECT obj_description('accounts_workspace'::regclass)")
        owner.execute(f"COMMENT ON TABLE accounts_workspace IS '{stamp}older'")
    try:
        assert "`citewell prepare`" in citewell("backup", tmp_path / "all.zip").stderr
    finally:
        call_command("prepare")
    assert firm.slug in citewell("workspace", "list").stdout


def test_no_command_runs_on_a_role_that_policies_do_not_bind(database):
    with archive.connect() as owner:
        owner.execute("ALTER ROLE citewell_app BYPASSRLS")
    try:
        assert "can bypass row-level security" in citewell("workspace", "list").stderr
    finally:
        with archive.connect() as owner:
            owner.execute("ALTER ROLE citewell_app NOBYPASSRLS")


@pytest.mark.parametrize(
    ("file", "content", "advice"),
    [("format", "99", "Upgrade Citewell"), ("postgres/PG_VERSION", "17", "citewell backup")],
)
def test_a_data_directory_of_another_format_is_refused_with_the_way_forward(
    tmp_path, file, content, advice
):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text(content)
    assert advice in Served(tmp_path).run("doctor").stderr


def test_metrics_take_a_token_and_count_requests_by_route(firm):
    Api(firm.owner).get(f"documents/{firm.bonus.id}/")
    client = Client(headers={"Host": "10.0.0.5"})
    assert client.get("/metrics").status_code == 404
    text = client.get("/metrics", headers={"Authorization": "Bearer for-metrics"}).text
    assert (
        'citewell_request_seconds_count{route="api/v1/documents/<uuid:id>/",status="200"}' in text
    )
    assert "citewell_jobs " in text


def test_a_log_line_has_the_requests_id_and_none_of_the_errors_words(firm):
    response = Api(firm.owner).get("me/", headers={"X-Request-ID": "abcdef123"})
    try:
        execute("SELECT %s::int", ["the secret " + "words"])
    except Exception:  # noqa: BLE001
        record = logging.LogRecord(
            "django.request", logging.ERROR, "", 0, "/join/secret", (), sys.exc_info()
        )
    line = JsonLines().format(record)
    assert json.loads(line)["request"] == response["X-Request-ID"] == "abcdef123"
    assert json.loads(line)["error"] == "DataError"
    assert "secret" not in line


def test_overload_is_refused_and_not_queued(firm, monkeypatch):
    api = Api(firm.owner)
    monkeypatch.setattr(requests, "_others", threading.Semaphore(0))
    response = api.post("search/", {"query": "bonus"})
    assert (response.status_code, response["Retry-After"]) == (503, "1")
    assert api.post("ask/", {"question": QUESTION}).status_code == 200
    balancer = Client(headers={"Host": "10.0.0.5"})
    assert [balancer.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]


def test_a_bucket_that_refuses_is_named_as_the_cause(firm):
    with serving(lambda _: Reply(b"", 403)) as bucket:
        options = {"endpoint_url": bucket.url, "bucket_name": "files"}
        options |= {"access_key": "key", "secret_key": "secret", "region_name": "here"}
        store = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
        with override_settings(STORAGES=settings.STORAGES | {"default": store}):
            reply = Api(firm.owner).get(f"documents/{firm.bonus.id}/file/")
            finding = doctor.files()
    assert (reply.status_code, "file store" in reply.json()["detail"]) == (503, True)
    assert "CITEWELL_S3_URL" in finding.fix


def test_a_download_holds_no_database_connection(firm):
    download = Api(firm.owner).get(f"documents/{firm.bonus.id}/file/")
    assert (download.streaming, connection.connection) == (True, None)
    download.close()


def test_djangos_deployment_check_is_clean_behind_https():
    environment = os.environ | {"CITEWELL_PUBLIC_URL": "https://citewell.example"}
    del environment["DJANGO_ALLOW_ASYNC_UNSAFE"]  # The browser tests' own.
    command = [*MANAGE, "check", "--deploy", "--fail-level", "WARNING"]
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
