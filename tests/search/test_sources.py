from itertools import count
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from accounts.errors import Refused
from accounts.tenancy import as_worker
from search.actions import documents, sharing, sources
from search.grants import Grantees
from search.models import Document, Source
from search.retrieval.service import retrieve
from search.sources.syncing import sync
from tests.cast import found
from tests.installation import eventually
from tests.loopback import Reply, serving


@pytest.fixture
def firm(company, tmp_path):
    company.owner = company.hire("keeper", is_admin=True)
    company.allow(folders=[str(tmp_path)], private_networks=["127.0.0.1"])
    return company


def follow(firm, kind, location, **fields):
    """Returns a function that syncs once more, and gives each text by its name."""
    source = sources.add_source(firm.owner, firm.collection.id, kind, str(location), **fields)

    def stored():
        with as_worker(firm.id):
            return Source.objects.get(id=source.id)

    def again():
        before = stored().synced_at
        sources.sync_now(firm.owner, source.id)
        sync(firm.id, source.id)
        eventually(lambda: stored().synced_at != before)
        firm.settle()
        again.source = stored()
        return {
            hit.external_id: hit.text for hit in retrieve(firm.owner, "anything", limit=100).hits
        }

    eventually(lambda: stored().synced_at)  # The scheduler starts the first by itself.
    return again


def named(firm, name):
    with as_worker(firm.id):
        return Document.objects.get(external_id=name).id


def test_a_folders_adds_edits_renames_and_deletions_are_followed(firm, tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(f"Text {name}.")
    again = follow(firm, "folder", tmp_path)
    sharing.restrict_documents(firm.owner, [named(firm, "b.txt")], Grantees())
    (tmp_path / "sub").mkdir()
    (tmp_path / "a.txt").write_text("Edited text.")
    (tmp_path / "b.txt").rename(tmp_path / "sub" / "renamed.txt")
    (tmp_path / "c.txt").unlink()
    (tmp_path / "d.txt").write_text("Text d.")
    assert again() == {"a.txt": "Edited text.", "sub/renamed.txt": "Text b.", "d.txt": "Text d."}
    assert sorted(found(firm.teammate, "text")) == ["a.txt", "d.txt"]
    again()
    assert again.source.outcome == "no changes"


def test_a_file_that_returns_keeps_its_readers_and_a_managers_deletion_stands(firm, tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(f"Text {name}.")
    again = follow(firm, "folder", tmp_path)
    sharing.restrict_documents(firm.owner, [named(firm, "a.txt")], Grantees())
    documents.trash_documents(firm.owner, [named(firm, "b.txt")])
    (tmp_path / "a.txt").unlink()
    assert again().keys() == {"c.txt"}
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("New text.")
    assert again() == {"a.txt": "New text.", "c.txt": "Text c."}
    assert found(firm.teammate, "text") == ["c.txt"]


def test_an_empty_or_failed_listing_deletes_nothing(firm, tmp_path):
    (folder := tmp_path / "mount").mkdir()
    (folder / "a.txt").write_text("Text.")
    again = follow(firm, "folder", folder)
    for lose in (folder / "a.txt").unlink, folder.rmdir:
        lose()
        assert again() == {"a.txt": "Text."}
        assert "Nothing was deleted" in again.source.faults[0]


def test_only_the_folders_that_the_operator_opened_can_be_read(firm, tmp_path):
    (inside := tmp_path / "in").mkdir()
    (tmp_path / "secret.txt").write_text("Secret.")
    (inside / "link.txt").symlink_to(tmp_path / "secret.txt")
    (inside / "own.txt").write_text("Own.")
    firm.allow(folders=[str(inside)])
    with pytest.raises(Refused, match="has not opened"):
        follow(firm, "folder", inside / "..")
    assert follow(firm, "folder", inside)() == {"own.txt": "Own."}


def test_a_site_is_crawled_under_its_address_and_a_passing_error_deletes_nothing(firm):
    links = (
        '<nav><a href="a#top"></a><a href="b"></a><a href="private"></a><a href="/shop"></a></nav>'
    )
    pages = {"/docs/": f"{links}<p>Home.</p>", "/docs/a": "<p>A.</p>", "/docs/b": "<p>B.</p>"}
    statuses = {}

    def answer(request):
        if request.path == "/robots.txt":
            return Reply(b"User-agent: *\nDisallow: /docs/private")
        html = pages.get(request.path, "<p>Not wanted.</p>").encode()
        return Reply(html, statuses.get(request.path, 200), {"Content-Type": "text/html"})

    with serving(answer) as site:
        again = follow(firm, "site", f"{site.url}/docs/")
        for status, texts in [(503, ["A.", "B.", "Home."]), (404, ["A.", "Home."])]:
            statuses["/docs/b"] = status
            assert sorted(again().values()) == texts


def test_a_sitemap_names_the_pages_and_a_closed_address_is_never_reached(firm):
    def answer(request):
        if request.path == "/sitemap.xml":
            entries = "".join(f"<url><loc>{site.url}/{name}</loc></url>" for name in ("a", "away"))
            return Reply(
                f"<urlset>{entries}</urlset>".encode(), headers={"Content-Type": "text/xml"}
            )
        if request.path == "/away":
            return Reply(b"", 302, {"Location": closed.url})
        return Reply(b"<p>Page.</p>", headers={"Content-Type": "text/html"})

    with serving(answer) as site, serving(answer, "127.0.0.2") as closed:
        again = follow(firm, "site", f"{site.url}/sitemap.xml")
        assert again() == {f"{site.url}/a": "Page."}
    assert "private network" in again.source.faults[0]
    assert closed.requests == []


def test_a_bucket_is_listed_page_by_page_and_only_changes_are_fetched(firm):
    objects = {"hr/a b.txt": "One.", "hr/c.txt": "Two."}

    def answer(request):
        assert request.headers["Authorization"].startswith("AWS4-HMAC-SHA256 Credential=key/")
        url = urlsplit(request.path)
        if not url.query:
            return Reply(objects[unquote(url.path).removeprefix("/files/")].encode())
        assert parse_qs(url.query)["prefix"] == ["hr/"]
        number = int(parse_qs(url.query).get("continuation-token", [0])[0])
        key, text = sorted(objects.items())[number]
        return Reply(
            f'<Result xmlns="s3"><Contents><Key>{key}</Key><ETag>{text}</ETag></Contents>'
            f"<IsTruncated>{str(number + 1 < len(objects)).lower()}</IsTruncated>"
            f"<NextContinuationToken>{number + 1}</NextContinuationToken></Result>".encode()
        )

    with serving(answer) as store:
        again = follow(firm, "bucket", f"{store.url}/files/hr", access_key="key", secret="secret")
        objects["hr/c.txt"] = "Three."
        store.requests.clear()
        assert again() == objects
    assert [each.path for each in store.requests if "?" not in each.path] == ["/files/hr/c.txt"]


def test_no_rename_or_copy_publishes_a_restricted_file(firm, tmp_path):
    for name, text in {"a": "Twin secret.", "b": "Twin secret.", "pay": "Pay secret."}.items():
        (tmp_path / f"{name}.txt").write_text(text)
    again = follow(firm, "folder", tmp_path)
    secrets = [named(firm, f"{name}.txt") for name in ("a", "b", "pay")]
    sharing.restrict_documents(firm.owner, secrets, Grantees())
    for name in "a", "b", "pay":
        (tmp_path / f"{name}.txt").rename(tmp_path / f"{name}-old.txt")
    (tmp_path / "pay.txt").write_text("Newer secret.")
    assert again().keys() == {"a-old.txt", "b-old.txt", "pay-old.txt", "pay.txt"}
    assert found(firm.teammate, "secret") == []


def test_two_sources_do_not_overwrite_each_others_files(firm, tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "README.md").write_text(f"From {name}.")
        again = follow(firm, "folder", tmp_path / name)
    assert again() == {"README.md": "From a."}
    assert "Another source" in again.source.faults[0]


def test_a_site_that_now_asks_to_sign_in_loses_no_page(firm):
    closed = []

    def answer(request):
        if closed and request.path != "/sign-in":
            return Reply(b"", 302, {"Location": "/sign-in"})
        return Reply(f"<p>At {request.path}</p>".encode(), headers={"Content-Type": "text/html"})

    with serving(answer) as site:
        again = follow(firm, "site", f"{site.url}/docs/")
        closed.append(True)
        assert list(again().values()) == ["At /docs/"]
    assert "now leads to" in " ".join(again.source.faults)


def test_a_managers_deletion_outlasts_the_trash_and_a_rename(firm, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(f"Text {name}.")
    again = follow(firm, "folder", tmp_path)
    erased = [named(firm, "a.txt")]
    documents.trash_documents(firm.owner, erased)
    documents.purge_documents(firm.owner, erased)
    (tmp_path / "a.txt").write_text("Newer text.")
    assert again().keys() == {"b.txt"}
    (tmp_path / "a.txt").rename(tmp_path / "c.txt")
    assert again().keys() == {"b.txt"}


def test_a_broken_link_keeps_no_removed_page_and_a_new_token_makes_no_version(firm):
    linked, tokens = ["kept", "removed", "closed"], count()

    def answer(request):
        name = request.path.removeprefix("/")
        links = "".join(f'<a href="{each}"></a>' for each in linked)
        html = f"<script>token = {next(tokens)}</script>{links}<p>At {name}.</p>"
        status = 403 if name == "closed" else 200 if name in ["", *linked] else 404
        return Reply(html.encode(), status, {"Content-Type": "text/html"})

    with serving(answer) as site:
        again = follow(firm, "site", f"{site.url}/")
        linked.remove("removed")
        assert sorted(again().values()) == ["At .", "At kept."]
    assert again.source.outcome == "1 deleted"
