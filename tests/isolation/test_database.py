"""What Postgres itself lets the application's role do, whatever the Python says."""

import os
import subprocess

import pytest
from django.apps import apps
from django.conf import settings
from django.db import IntegrityError, ProgrammingError
from django.db.migrations.autodetector import MigrationAutodetector
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState

from accounts.database import execute
from accounts.models import AuditEvent, GroupMember, TenantModel
from accounts.tenancy import acting_as, as_worker
from tests.cast import ask
from tests.installation import MANAGE

TENANT_TABLES = [m._meta.db_table for m in apps.get_models() if issubclass(m, TenantModel)]


def everything_visible():
    return " ".join(
        row for table in TENANT_TABLES for (row,) in execute(f"SELECT t::text FROM {table} t")
    )


def test_every_table_that_the_application_can_touch_has_a_policy(database):
    tables = execute(
        """SELECT relname, relrowsecurity,
                  ARRAY(SELECT polname::text FROM pg_policy WHERE polrelid = c.oid)
           FROM pg_class c WHERE relnamespace = 'public'::regnamespace
           AND relkind IN ('r', 'v', 'p')
           AND has_table_privilege(oid, 'SELECT, INSERT, UPDATE, DELETE')"""
    )
    assert {name for name, _, _ in tables} == {
        *TENANT_TABLES,
        "accounts_workspace",
        "accounts_user",
        "django_session",
    }
    for name, is_secured, policies in tables:
        assert is_secured, name
        assert "workspace" in policies if name in TENANT_TABLES else policies, name


def test_select_star_returns_only_what_the_member_may_read(company, rival):
    company.add("The zanzibar bonus is 73,500 euros.", "Zanzibar plan", "zanzibar")
    assert ask(company.teammate, "What is the zanzibar bonus?").answered
    for member, may_read in [
        (company.teammate, True),
        (company.outsider, False),
        (company.admin, False),
        (rival.admin, False),
    ]:
        with acting_as(member):
            assert ("zanzibar" in everything_visible().lower()) == may_read, member
    with as_worker(rival.id):
        assert str(company.id) not in everything_visible()


def test_with_nobody_in_context_there_are_no_rows(company):
    company.add("Anything at all.")
    with acting_as(company.owner):
        assert everything_visible()
    assert everything_visible() == ""


def test_a_member_cannot_let_themselves_in_by_sql(company):
    with pytest.raises(ProgrammingError, match="row-level"), acting_as(company.outsider):
        GroupMember.objects.create(group=company.team, member=company.outsider)
    with acting_as(company.outsider):
        assert execute("UPDATE accounts_member SET is_admin = true RETURNING id") == []
        assert execute("UPDATE search_audience SET everyone = true RETURNING id") == []


def test_a_row_cannot_point_into_another_workspace(company, rival):
    with pytest.raises(IntegrityError), as_worker(company.id):
        GroupMember.objects.create(group=company.team, member=rival.owner)


@pytest.mark.parametrize("change", [lambda log: log.delete(), lambda log: log.update(action="")])
def test_the_audit_log_can_only_be_added_to(company, change):
    with pytest.raises(ProgrammingError, match="permission denied"), as_worker(company.id):
        change(AuditEvent.objects.all())


def test_a_role_that_bypasses_row_level_security_is_refused(database):
    owner = {"CITEWELL_APP_DATABASE_URL": settings.INSTALLATION.owner_database_url}
    run = subprocess.run(
        [*MANAGE, "prepare"], env=os.environ | owner, capture_output=True, text=True
    )
    assert run.returncode
    assert "can bypass row-level security" in run.stderr


def test_the_migrations_match_the_models():
    loader = MigrationLoader(None)
    detector = MigrationAutodetector(loader.project_state(), ProjectState.from_apps(apps))
    assert detector.changes(loader.graph) == {}
