"""The people and things that most tests start with."""

import time
from functools import cached_property

from django.core.files.base import ContentFile
from django.test import Client

from accounts.actions import groups, keys
from accounts.models import Allowance, Member, User
from accounts.tenancy import as_worker
from assistant import answering
from assistant.workspaces import create_workspace
from search.actions import collections, documents, sharing
from search.grants import Grantees
from search.ingestion.intake import Submission
from search.models import Document, Job
from search.retrieval.service import retrieve
from tests.installation import eventually


class Company:
    """`owner` manages `collection`, which `teammate` reads through the group `team`.

    Neither `outsider` nor `admin` may read it.
    """

    def __init__(self, slug, language="en"):
        self.slug = slug
        self.admin = create_workspace(slug, f"admin@{slug}.example", language=language)
        self.id = self.admin.workspace_id
        self.owner, self.teammate, self.outsider = map(self.hire, ["owner", "teammate", "outsider"])
        self.team = groups.create_group(self.admin, "Team")
        groups.add_to_group(self.admin, self.team.id, self.teammate.id)

    @cached_property
    def collection(self):
        collection = collections.create_collection(self.owner, "Policies")
        sharing.set_readers(self.owner, collection.id, Grantees(groups=[self.team.id]))
        return collection

    def hire(self, name, **fields):
        with as_worker(self.id):
            email = f"{name}@{self.slug}.example"
            fields = {"name": name.title(), "email": email} | fields
            return Member.objects.create(workspace=self.admin.workspace, **fields)

    def add(self, text, title="", external_id=None, collection=None, metadata=None, wait=True):
        """One text document, as it stands once the worker has finished."""
        submission = Submission.of_text(text, title, external_id, metadata)
        target = collection or self.collection
        [receipt] = documents.upload_texts(self.owner, target.id, [submission])
        return self._settled(receipt.document) if wait else receipt.document

    def add_all(self, texts, collection=None):
        """Texts by their external ids."""
        submissions = [Submission.of_text(text, "", id) for id, text in texts.items()]
        receipts = documents.upload_texts(
            self.owner, (collection or self.collection).id, submissions
        )
        self.settle()
        return {receipt.document.external_id: receipt.document for receipt in receipts}

    def upload(self, name, content, collection=None, wait=True, **options):
        target = collection or self.collection
        receipt = documents.upload_file(
            self.owner, target.id, ContentFile(content, name), **options
        )
        return self._settled(receipt.document) if wait else receipt.document

    def allow(self, **fields):
        """As the operator would, such as `private_networks=["127.0.0.1"]`."""
        with as_worker(self.id):
            Allowance.objects.update_or_create(defaults=fields)

    def settle(self):
        def is_idle():
            with as_worker(self.id):
                return not Job.objects.exists()

        eventually(is_idle)

    def _settled(self, document):
        self.settle()
        with as_worker(self.id):
            return Document.objects.get(id=document.id)


def found(member, query, **options):
    """The external ids, or else the titles, of what a search finds."""
    return [hit.external_id or hit.title for hit in retrieve(member, query, **options).hits]


def ask(member, question, conversation=None, **options):
    return answering.final(
        answering.ask(member, answering.Question(question, conversation, **options))
    )


def key_of(member, **options):
    return keys.create_key(member, member, "Test", **options)[1]


class Api(Client):
    """Calls /api/v1/ in this process with a member's key: `Api(member).post("search/", {...})`."""

    def __init__(self, member, **options):
        headers = {"Authorization": f"Bearer {key_of(member, **options)}", "Host": "localhost"}
        super().__init__(headers=headers)

    def generic(self, method, path, *args, **kwargs):
        path = path if path.startswith("/") else f"/api/v1/{path}"
        return super().generic(method, path, *args, **kwargs)

    def post(self, path, data=None, content_type="application/json", **options):
        return super().post(path, data, content_type, **options)

    def put(self, path, data="", content_type="application/json", **options):
        return super().put(path, data, content_type, **options)

    def patch(self, path, data="", content_type="application/json", **options):
        return super().patch(path, data, content_type, **options)


def signed_in(member):
    """A client for pages in this process. A browser can borrow its `sessionid` cookie."""
    if member.user_id is None:
        member.user = User.objects.create(email=member.email)
        with as_worker(member.workspace_id):
            member.save(update_fields=["user"])
    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.get(id=member.user_id))
    session = client.session
    session["since"] = time.time()
    session.save()
    return client
