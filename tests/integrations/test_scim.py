import httpx2
import pytest
from scim2_client.engines.httpx2 import SyncSCIMClient
from scim2_tester import Status, check_server

from accounts.models import Member
from accounts.tenancy import as_worker
from tests.cast import Api, found, key_of, signed_in

USER = "urn:ietf:params:scim:schemas:core:2.0:User"


@pytest.fixture
def directory(company):
    return Api(company.admin)


def patch(directory, path, *operations):
    body = {"schemas": ["urn:ietf:params:scim:api:messages:2.0:PatchOp"], "Operations": operations}
    response = directory.patch(f"/scim/v2/{path}", body, "application/scim+json")
    assert response.status_code == 200, response.text
    return response.json()


def test_an_independent_compliance_tester_finds_no_fault(site, company):
    headers = {"Authorization": f"Bearer {key_of(company.admin)}"}
    with httpx2.Client(base_url=f"{site}/scim/v2", headers=headers, timeout=60) as http:
        results = check_server(SyncSCIMClient(http), seed=0)
    faults = [each for each in results if each.status in (Status.ERROR, Status.CRITICAL)]
    assert [(each.title, each.reason) for each in faults] == []
    assert len(results) > 50


@pytest.mark.parametrize(
    "operation",
    [
        {"op": "Replace", "path": "active", "value": "False"},  # Entra ID
        {"op": "replace", "value": {"active": False}},  # Okta
    ],
)
def test_deactivating_ends_keys_from_the_next_request(company, directory, operation):
    api = Api(company.teammate)
    assert patch(directory, f"Users/{company.teammate.id}", operation)["active"] is False
    assert api.get("me/").status_code == 401


@pytest.mark.parametrize("style", ["value", "filter"])
def test_removing_one_member_leaves_the_others(company, directory, style):
    company.add("The bonus is 900 euros.", "Bonus")
    group, leaver = f"Groups/{company.team.id}", str(company.teammate.id)
    patch(
        directory,
        group,
        {"op": "Add", "path": "members", "value": [{"value": str(company.outsider.id)}]},
    )
    removals = {
        "value": {"op": "Remove", "path": "members", "value": [{"$ref": None, "value": leaver}]},
        "filter": {"op": "remove", "path": f'members[value eq "{leaver}"]'},
    }
    patch(directory, group, removals[style])
    assert (found(company.teammate, "bonus"), found(company.outsider, "bonus")) == ([], ["Bonus"])


def test_okta_renames_a_group_by_sending_its_id_along(company, directory):
    value = {"id": str(company.team.id), "displayName": "Crew"}
    renamed = patch(directory, f"Groups/{company.team.id}", {"op": "replace", "value": value})
    assert (renamed["displayName"], len(renamed["members"])) == ("Crew", 1)


def test_a_user_is_found_by_name_made_once_and_keeps_no_password(company, directory):
    user = {"schemas": [USER], "userName": "Ada@example.com", "password": "hunter2", "unknown": 1}
    made = directory.post("/scim/v2/Users", user).json()
    assert directory.post("/scim/v2/Users", user).status_code == 409
    operation = {"op": "Add", "path": 'emails[type eq "work"].value', "value": "ada@example.org"}
    patch(directory, f"Users/{made['id']}", operation)
    for name, id in [("ada@EXAMPLE.com", made["id"]), (company.owner.email, company.owner.id)]:
        listed = directory.get("/scim/v2/Users", {"filter": f'userName eq "{name}"'}).json()
        assert [each["id"] for each in listed["Resources"]] == [str(id)]
    with as_worker(company.id):
        stored = Member.objects.values().get(id=made["id"])
    assert stored["email"] == "ada@example.org"
    assert "hunter2" not in str(stored)


def test_a_directory_cannot_reach_another_workspace(directory, rival):
    assert directory.delete(f"/scim/v2/Users/{rival.owner.id}").status_code == 404


def test_the_next_holder_of_a_deleted_users_address_inherits_nothing(company, directory):
    company.add("The bonus is 900 euros.", "Bonus")
    leaver, session = company.owner, signed_in(company.owner)
    assert directory.delete(f"/scim/v2/Users/{leaver.id}").status_code == 204
    made = directory.post("/scim/v2/Users", {"schemas": [USER], "userName": leaver.email}).json()
    with as_worker(company.id):
        newcomer = Member.objects.get(id=made["id"])
    assert (newcomer.has_signed_in, found(newcomer, "bonus")) == (False, [])
    assert session.get(f"/w/{company.slug}/").status_code == 302
