import csv
from datetime import timedelta
from io import StringIO

from django.test import override_settings
from django.utils import timezone

from accounts import audit
from accounts.actions import groups, workspaces
from accounts.models import ApiKey, AuditEvent
from accounts.tenancy import as_worker
from assistant import tasks
from tests.cast import Api, ask, found, signed_in


def test_a_key_does_only_what_its_scopes_allow(company):
    api = Api(company.admin, scopes=["read"])
    assert api.post("search/", {"query": "x"}).status_code == 200
    assert api.post("collections/", {"name": "x"}).status_code == 403
    assert api.get("audit/").status_code == 403
    wider = Api(company.admin, scopes=["admin"]).post("keys/", {"name": "x", "scopes": ["read"]})
    assert wider.status_code == 403


def test_an_admin_makes_no_key_for_another_person(company):
    assert (
        Api(company.admin).post("keys/", {"name": "x", "member": company.owner.id}).status_code
        == 403
    )


def test_a_key_notes_its_use_and_expires(company):
    api = Api(company.owner)
    assert api.get("keys/").json()["results"][0]["last_used_at"]
    with as_worker(company.id):
        ApiKey.objects.update(expires_at=timezone.now())
    assert api.get("me/").status_code == 401


@override_settings(REQUESTS_A_MINUTE=2)
def test_too_many_requests_are_told_how_long_to_wait(company):
    api = Api(company.owner)
    refused = [reply for _ in range(6) if (reply := api.get("me/")).status_code == 429]
    assert 0 < int(refused[0]["Retry-After"]) <= 60
    assert Api(company.owner).get("me/").status_code == 200


def test_sharing_is_recorded_with_old_and_new_readers(company):
    Api(company.admin).put(f"collections/{company.collection.id}/access/", {"everyone": True})
    last = Api(company.admin).get("audit/", {"action": "collection"}).json()["results"][0]
    assert (last["details"]["old"]["groups"], last["details"]["new"]["everyone"]) == (
        ["Team"],
        True,
    )


def test_the_log_says_who_has_seen_a_document(company):
    document = company.add("The bonus is 900 euros.")
    found(company.outsider, "bonus")
    ask(company.teammate, "What is the bonus?")
    Api(company.owner).get(f"documents/{document.id}/file/")
    seen = Api(company.admin).get(f"documents/{document.id}/seen-by/").json()["results"]
    assert [each["member"] for each in seen] == [str(company.owner.id), str(company.teammate.id)]


def test_the_export_is_whole_and_runs_no_formula(company):
    company.admin.name = "=cmd|' /C calc'!A0"
    groups.create_group(company.admin, "@SUM(1)")
    with as_worker(company.id):
        now = timezone.now()
        AuditEvent.objects.bulk_create(
            AuditEvent(action="x.y", created_at=now) for _ in range(2500)
        )
        total = AuditEvent.objects.count()
    export = signed_in(company.admin).get(f"/w/{company.slug}/admin/audit/?csv=1").getvalue()
    rows = list(csv.reader(StringIO(export.decode("utf-8-sig"))))
    assert len(rows) == total + 2  # The header, and the export itself.
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)


def test_entries_go_only_when_they_are_older_than_the_workspace_keeps(company):
    with as_worker(company.id):
        for days in (89, 91):
            event = audit.event(None, f"old.{days}", None)
            event.created_at = timezone.now() - timedelta(days)
            event.save()
    assert Api(company.admin).patch("workspace/", {"audit_days": 1}).status_code == 400
    workspaces.change_workspace(company.admin, audit_days=90)
    tasks.expire()
    left = Api(company.admin).get("audit/", {"action": "old"}).json()["results"]
    assert [each["action"] for each in left] == ["old.89"]


def test_a_key_makes_none_that_outlives_it(company):
    api = Api(company.admin, expires_at=timezone.now() + timedelta(days=7))
    assert api.post("keys/", {"name": "Next", "expires_at": None}).status_code == 403
    assert api.post("service-accounts/", {"name": "Robot"}).status_code == 201
    assert all(key["expires_at"] for key in api.get("keys/").json()["results"])
