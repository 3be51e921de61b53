import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import Count
from django.test.client import MULTIPART_CONTENT
from django.utils import timezone

from accounts import throttling
from accounts.errors import TooLarge
from accounts.tenancy import as_worker
from search.actions import collections, documents, indexes
from search.inference import ModelSpec
from search.ingestion import queue, reading, trash
from search.ingestion.intake import Submission
from search.models import Chunk, Document, Job, Posting, Version, VersionText
from search.retrieval.service import retrieve
from tests.cast import Api, found
from tests.installation import eventually
from tests.loopback import Reply, serving


def sections(*names):
    return "".join(f"# {name}\n\n{f'Rules on {name} apply to all. ' * 40}\n\n" for name in names)


def look(company, read):
    with as_worker(company.id):
        return read()


def hosted_embedder(company, answer):
    """Makes the workspace's only index one whose vectors come from `answer`."""
    company.allow(private_networks=["127.0.0.1"])
    indexes.build(company.admin, embedder=ModelSpec("openai", "hosted", url=answer.url))
    indexes.switch(company.admin)
    indexes.discard(company.admin)


def vectors_for(request):
    texts = request.json["input"]
    return Reply(
        {"data": [{"index": n, "embedding": [1, len(text)]} for n, text in enumerate(texts)]}
    )


@pytest.mark.parametrize(
    ("name", "content", "reason"), [("a.txt", b"", "is empty"), ("a.exe", b"MZ", "not supported")]
)
def test_a_file_that_cannot_be_read_is_refused_at_once(company, name, content, reason):
    body = {"collection": company.collection.id, "file": SimpleUploadedFile(name, content)}
    response = Api(company.owner).post("documents/", body, MULTIPART_CONTENT)
    assert (response.status_code, reason in response.json()["detail"]) == (400, True)


def test_an_oversized_upload_is_refused_before_it_is_read(company):
    response = Api(company.owner).post("documents/", {}, CONTENT_LENGTH=str(10**10))
    assert (response.status_code, "200 MB" in response.json()["detail"]) == (413, True)


def test_a_quota_refuses_new_documents_and_keeps_the_old(company):
    company.add("One.", external_id="one")
    company.allow(max_documents=1)
    with pytest.raises(TooLarge, match="may hold 1 documents"):
        company.add("Two.")
    assert company.add("One again.", external_id="one").status == "ready"


def test_a_new_document_is_found_by_keyword_before_it_is_embedded(company, worker):
    with worker.stopped():
        company.add("The vault opens at nine.", "Vault", wait=False)
        queue.work(company.id, Job.Stage.READ, reading.read)
        assert (found(company.owner, "vault"), found(company.owner, "vault", mode="vector")) == (
            ["Vault"],
            [],
        )
        throttling.connection().flushall()  # The job is in Postgres; only its message is lost.
    company.settle()
    assert found(company.owner, "vault", mode="vector") == ["Vault"]


def test_a_new_version_is_at_no_moment_beside_the_old_or_missing(company):
    company.add("Staff get 20 days of leave.", external_id="leave")
    seen, done = set(), threading.Event()

    def watch():
        while not done.wait(0.005):
            seen.add(tuple(hit.text for hit in retrieve(company.teammate, "leave").hits))

    with ThreadPoolExecutor() as pool:
        watching = pool.submit(watch)
        for days in (25, 20, 25):
            company.add(f"Staff get {days} days of leave.", external_id="leave")
        done.set()
        watching.result()
    assert seen <= {(f"Staff get {days} days of leave.",) for days in (20, 25)}
    assert "25" in retrieve(company.teammate, "leave").hits[0].text


def test_a_failed_replacement_leaves_the_old_version_and_one_can_roll_back(company):
    company.upload("a.txt", b"First words.", external_id="a")
    company.upload("a.txt", b"Second words.", external_id="a")
    document = company.upload("a.pdf", b"broken", external_id="a")
    assert (document.status, retrieve(company.owner, "words").hits[0].text) == (
        "failed",
        "Second words.",
    )
    documents.roll_back(company.owner, document.id, 1)
    company.settle()
    assert [hit.text for hit in retrieve(company.owner, "words").hits] == ["First words."]


def test_only_changed_passages_are_embedded_again(company):
    with serving(vectors_for) as service:
        hosted_embedder(company, service)
        company.add(sections("leave", "travel", "pay"), external_id="rules")
        service.requests.clear()
        assert (
            company.add(sections("leave", "travel", "pay"), external_id="rules").newest_number == 1
        )
        company.add(sections("leave", "parking", "pay"), external_id="rules")
    assert ["parking" in text for each in service.requests for text in each.json["input"]] == [True]


def test_a_rate_limit_midway_is_waited_out_and_never_marked_ready(company):
    statuses = []

    def limited(request):
        if len(service.requests) != 3:
            return vectors_for(request)
        statuses.append(look(company, lambda: Document.objects.get().status))
        return Reply({}, 429, {"Retry-After": "1"})

    with serving(limited) as service:
        hosted_embedder(company, service)
        document = company.add(sections(*(f"topic{n}" for n in range(110))))
    assert (statuses, document.status) == (["processing"], "ready")
    assert not look(company, Chunk.objects.filter(embedding=None).exists)


def test_killing_the_worker_midway_loses_and_repeats_nothing(company, worker):
    for number in range(5):
        company.upload(
            f"{number}.md", sections(*(f"part{n}" for n in range(6))).encode(), wait=False
        )
    eventually(lambda: look(company, Job.objects.exclude(lease=None).exists))
    worker.kill()
    look(
        company, lambda: Job.objects.update(due_at=timezone.now())
    )  # As if the leases had run out.
    worker.start()
    company.settle()
    counts = look(
        company, lambda: list(Chunk.objects.values_list("document__status").annotate(n=Count("id")))
    )
    assert counts == [("ready", 30)]


def test_a_file_that_keeps_killing_its_worker_fails_with_a_reason_and_can_be_retried(
    company, worker
):
    with worker.stopped():
        document = company.add("Words.", wait=False)
        look(company, lambda: Job.objects.update(attempts=queue.MAX_ATTEMPTS))
    company.settle()
    assert "worker stopped" in look(company, Document.objects.get).error
    documents.retry_documents(company.owner, [document.id])
    company.settle()
    assert look(company, Document.objects.get).status == "ready"


def test_an_upload_overtakes_its_own_and_another_workspaces_import(company, rival):
    many = [Submission.of_text(sections(f"topic{n}")) for n in range(500)]
    receipts = documents.upload_texts(rival.owner, rival.collection.id, many)
    own = rival.add("Urgent.", wait=False)
    assert company.add("One page.").status == "ready"
    eventually(lambda: look(rival, lambda: Document.objects.get(id=own.id).status) == "ready")
    assert look(rival, Job.objects.count) > 0
    ids = [receipt.document.id for receipt in receipts]
    documents.trash_documents(rival.owner, ids)
    documents.purge_documents(rival.owner, ids)


def test_a_document_deleted_while_it_is_indexed_is_never_found(company):
    document = company.add("The vault opens at nine.", "Vault", wait=False)
    documents.trash_documents(company.owner, [document.id])
    company.settle()
    assert found(company.owner, "vault") == []
    documents.restore_documents(company.owner, [document.id])
    assert found(company.owner, "vault", mode="vector") == ["Vault"]


def test_after_thirty_days_in_the_trash_everything_is_gone(company):
    document = company.upload("a.txt", b"The vault opens at nine.")
    file = look(company, Version.objects.get).file
    documents.trash_documents(company.owner, [document.id])
    for days, is_kept in [(29, True), (31, False)]:
        with as_worker(company.id):
            Document.objects.update(trashed_at=timezone.now() - timedelta(days))
        trash.purge_expired(company.id)
        assert default_storage.exists(file) == is_kept
    assert not any(look(company, model.objects.exists) for model in (Chunk, VersionText, Posting))


def test_uploading_a_copy_of_a_hidden_file_gives_no_sign_of_it(company):
    company.upload("plan.txt", b"The secret plan.", external_id="plan")
    own, api = collections.create_collection(company.outsider, "Policies"), Api(company.outsider)
    body = {
        "collection": own.id,
        "external_id": "plan",
        "file": SimpleUploadedFile("plan.txt", b"The secret plan."),
    }
    reply = api.post("documents/", body, MULTIPART_CONTENT).json()
    assert (reply["changed"], reply["status"]) == (True, "queued")
    assert api.get("documents/").json()["count"] == 1
