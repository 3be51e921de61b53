"""Pages and sharing in a large workspace: 50,000 documents, 5,000 members and 500 groups."""

from statistics import median
from typing import Any

import httpx

from benchmarks import harness


def main() -> None:
    asked = harness.options(__doc__, chunks=0, documents=50_000, members=5000, groups=500)
    with harness.installation(asked.keep), harness.web_server() as url:
        from benchmarks import corpus
        from search.evaluation import beir

        admin = corpus.of_folder(asked.folder, asked.chunks)
        queries = [each["text"] for each in beir.questions(asked.folder)][:100]
        people, groups = enlarge(admin, asked)
        pages(url, admin, groups[0], queries[0])
        sharing(url, admin, people, groups, queries)
        auditing(admin, queries)


def enlarge(admin: Any, asked: Any) -> tuple[list[Any], list[Any]]:
    """The added documents are rows with no text, which is all that a list shows."""
    from accounts.models import Group, GroupMember, Member
    from accounts.tenancy import as_worker
    from assistant.operations.archive import connect
    from search.actions.collections import create_collection
    from search.models import Document

    with as_worker(admin.workspace_id):
        if not Group.objects.exists():
            shelf = create_collection(admin, "Large")
            place = {"collection": shelf, "audience": shelf.default_audience, "status": "ready"}
            lacking = range(asked.documents - Document.objects.count())
            Document.objects.bulk_create(
                (Document(title=f"Paper {n}", **place) for n in lacking), 2000
            )
            people = Member.objects.bulk_create(
                Member(name=f"Person {n}", email=f"{n}@example.com") for n in range(asked.members)
            )
            groups = Group.objects.bulk_create(
                Group(name=f"Group {n}") for n in range(asked.groups)
            )
            GroupMember.objects.bulk_create(
                GroupMember(group=g, member=people[0]) for g in groups[1:]
            )
            GroupMember.objects.bulk_create(GroupMember(group=groups[0], member=p) for p in people)
        people = list(Member.objects.filter(name__startswith="Person").order_by("created_at"))
        groups = list(Group.objects.order_by("created_at"))
    with connect() as owner:
        owner.execute("ANALYZE")
    return people, groups


def pages(url: str, admin: Any, group: Any, query: str) -> None:
    from accounts.tenancy import as_worker
    from search.models import Collection, Document
    from tests.cast import signed_in

    with as_worker(admin.workspace_id):
        slug, shelf = admin.workspace.slug, Collection.objects.get(name="Large").id
        document = Document.objects.exclude(live_version=None).first().id
    cookies = {"sessionid": signed_in(admin).cookies["sessionid"].value}
    http = httpx.Client(base_url=f"{url}/w/{slug}/", cookies=cookies)
    for path in [
        *("", f"search/?q={query}", "library/", "suggestions/?q=son+49&groups=1"),
        *(
            f"library/{shelf}/{end}"
            for end in ("", "?order=title&page=90", "?q=per+77", "sharing/")
        ),
        *(f"documents/{document}/{end}" for end in ("", "manage/", "seen/")),
        *(f"admin/{end}" for end in ("", "people/", "groups/", "audit/", "models/")),
        *(f"admin/groups/{group.id}/", f"admin/people/{admin.id}/"),
    ]:
        times = harness.milliseconds(lambda each: http.get(each).raise_for_status(), [path] * 7)
        harness.show(f"/{path[:70]}", median(times))


def sharing(url: str, admin: Any, people: list[Any], groups: list[Any], queries: list[str]) -> None:
    from accounts.tenancy import as_worker
    from search.actions import sharing
    from search.grants import Grantees
    from search.models import Document, Tally

    client = harness.Client(url, admin)
    with as_worker(admin.workspace_id):
        largest = Tally.objects.order_by("-chunks").first().audience.collection_id
        real = Document.objects.exclude(live_version=None).order_by("created_at", "id")
        documents = list(real.values_list("id", flat=True)[:5000])

    def share(group: Any) -> None:
        client.call("PUT", f"collections/{largest}/access", groups=[str(group.id)])

    def join(group: Any) -> None:
        client.call("PUT", f"groups/{group.id}/members/{people[1].id}")

    harness.show("Sharing a collection", median(harness.milliseconds(share, groups[:20])))
    harness.show("Changing a group", median(harness.milliseconds(join, groups[1:21])))
    usual = median(harness.milliseconds(client.search, queries * 2))
    for number, group in enumerate(groups):
        part = documents[number :: len(groups)]
        sharing.restrict_documents(admin, part, Grantees(groups=[group.id]))
    wide = median(harness.milliseconds(harness.Client(url, people[0]).search, queries * 2))
    sharing.restrict_documents(admin, documents, None)
    harness.show(
        "Search", f"usually {usual:.1f}", f"through {len(groups)} groups' documents {wide:.1f}"
    )


def auditing(admin: Any, queries: list[str]) -> None:
    from search.retrieval.service import retrieve

    def search(via: str | None, query: str) -> float:
        return harness.milliseconds(lambda text: retrieve(admin, text, shown_via=via), [query])[0]

    extra = []
    for query in queries * 3:
        search(None, query)  # So that both find the same pages in memory.
        extra.append(search("search", query) - search(None, query))
    harness.show("Auditing adds", median(extra))


if __name__ == "__main__":
    main()
