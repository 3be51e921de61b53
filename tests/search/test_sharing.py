import pytest
from django.urls import reverse

from accounts.actions import groups
from accounts.errors import Forbidden, NotFound, Refused
from search.actions import collections, sharing
from search.grants import Grantees
from tests.cast import Api, found, signed_in

SALARIES = "The salary band for principal engineers ends at 190,000."


@pytest.fixture
def salaries(company):
    return company.add(SALARIES, external_id="salaries")


@pytest.mark.parametrize("mode", ["hybrid", "keyword", "ts_rank", "vector"])
def test_only_managers_and_readers_find_a_document(company, rival, salaries, mode):
    people = [company.owner, company.teammate, company.outsider, company.admin, rival.admin]
    seen = [found(member, "salary band", mode=mode) for member in people]
    assert seen == [["salaries"], ["salaries"], [], [], []]


def test_leaving_a_group_holds_from_the_next_search(company, salaries):
    assert found(company.teammate, "salary") == ["salaries"]
    groups.remove_from_group(company.admin, company.team.id, company.teammate.id)
    assert found(company.teammate, "salary") == []


def test_a_restriction_replaces_the_readers_until_it_is_lifted(company, salaries):
    def readers():
        people = [company.owner, company.teammate, company.outsider]
        return [member for member in people if found(member, "salary")]

    sharing.restrict_documents(
        company.owner, [salaries.id], Grantees(members=[company.outsider.id])
    )
    assert readers() == [company.owner, company.outsider]
    sharing.restrict_documents(company.owner, [salaries.id], None)
    assert readers() == [company.owner, company.teammate]


def test_a_restricted_document_keeps_its_readers_when_it_moves(company, salaries):
    public = collections.create_collection(company.owner, "Public")
    sharing.set_readers(company.owner, public.id, Grantees(everyone=True))
    sharing.restrict_documents(company.owner, [salaries.id], Grantees(groups=[company.team.id]))
    sharing.move_documents(company.owner, [salaries.id], public.id)
    assert found(company.teammate, "salary") == ["salaries"]
    assert found(company.outsider, "salary") == []


def test_an_admin_reads_only_after_granting_it_to_themselves(company, salaries):
    assert found(company.admin, "salary") == []
    sharing.set_readers(company.admin, company.collection.id, Grantees(members=[company.admin.id]))
    assert found(company.admin, "salary") == ["salaries"]


def test_a_reader_is_forbidden_and_an_outsider_learns_nothing(company, salaries):
    with pytest.raises(Forbidden):
        sharing.set_readers(company.teammate, company.collection.id, Grantees(everyone=True))
    with pytest.raises(NotFound):
        sharing.set_readers(company.outsider, company.collection.id, Grantees(everyone=True))
    assert Api(company.teammate).delete(f"documents/{salaries.id}/").status_code == 403
    assert Api(company.outsider).delete(f"documents/{salaries.id}/").status_code == 404


def test_a_collection_cannot_be_shared_with_another_workspace(company, rival):
    with pytest.raises(Refused, match="has no group"):
        sharing.set_readers(company.owner, company.collection.id, Grantees(groups=[rival.team.id]))


def test_restricting_documents_with_different_readers_starts_from_nobody(company):
    ids = [each.id for each in company.add_all({"a": "Open.", "b": "Secret."}).values()]
    sharing.restrict_documents(company.owner, ids[1:], Grantees())
    path = reverse("sharing", args=[company.slug, company.collection.id])
    page = signed_in(company.owner).get(path, {"documents": ids}).text
    assert "have different readers" in page
    assert str(company.team.id) not in page
