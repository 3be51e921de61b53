from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.actions import groups, keys, members
from search.actions import collections, sharing
from search.grants import Grantees
from tests.cast import ask, signed_in

MOST_QUERIES = 20


def test_no_page_makes_more_queries_as_the_workspace_grows(company):
    admin = members.change_member(company.admin, company.owner.id, is_admin=True)
    document = company.add("The bonus is 900 euros.", external_id="bonus")
    chat, client = ask(admin, "What is the bonus?").conversation, signed_in(admin)
    shelf = f"library/{company.collection.id}/"
    paths = [
        *("", f"conversations/{chat}/", "search/?q=bonus", "library/", shelf, f"{shelf}sharing/"),
        *(f"documents/{document.id}/{end}" for end in ("", "manage/", "seen/")),
        *(f"admin/{end}" for end in ("", "people/", "groups/", "service-accounts/", "audit/")),
        *(f"admin/people/{company.teammate.id}/", f"admin/groups/{company.team.id}/", "keys/"),
    ]

    def counts():
        for path in paths:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(f"/w/{company.slug}/{path}").status_code == 200
            yield path, sum(each["sql"].startswith("SELECT") for each in queries)

    def grow(number):
        group, person = groups.create_group(admin, f"G{number}"), company.hire(f"p{number}")
        groups.add_to_group(admin, company.team.id, person.id)
        groups.add_to_group(admin, group.id, company.teammate.id)
        other = collections.create_collection(admin, f"C{number}")
        sharing.set_readers(admin, other.id, Grantees(groups=[group.id]))
        keys.create_service_account(admin, f"S{number}")
        keys.create_key(admin, admin, f"K{number}")
        company.add_all({"bonus": f"The bonus is {number} euros.", str(number): "A bonus note."})
        ask(admin, "What is the bonus?", chat)

    grow(0)
    small = dict(counts())
    for number in range(1, 4):
        grow(number)
    assert dict(counts()) == small
    assert max(small.values()) <= MOST_QUERIES
