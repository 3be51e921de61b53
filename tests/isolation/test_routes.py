"""Every route, and who may use it. A route or an action that is missing from the table fails."""

import re
from datetime import timedelta
from functools import cached_property

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.test.client import MULTIPART_CONTENT
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from accounts.actions import keys
from accounts.tenancy import as_worker
from search.actions import documents, sharing
from search.grants import Grantees
from search.models import QuestionSet
from tests.cast import Api, ask, signed_in
from tests.files import pdf

SECRET = "73,500"
# The cast who are let in. Everyone else in it must get 403 or 404.
LEVELS = {
    "members": {"admin", "owner", "teammate", "outsider"},
    "readers": {"owner", "teammate"},
    "viewers": {"owner", "teammate", "admin"},
    "sharers": {"owner", "admin"},
    "managers": {"owner"},
    "admins": {"admin"},
    "keepers": {"keeper"},  # An admin who also manages the collection.
    "its owner": {"teammate"},
    "holder": {"teammate", "admin"},
    "oneself": {"outsider", "admin"},
}
PUBLIC = {
    *("", "sign-in/", "sign-out/", "forgotten/", "sign-on/", "sign-on/done/"),
    *("join/<slug>/<secret>/", "reset/<id>/<token>/", "set-up/<token>/"),
    *("api/", "api/v1/schema/"),
}
# "level" holds for every method or action but those named after it.
API = {
    "search/": "members",
    "ask/": "members",
    "ranking/": "admins; get: members",
    "collections/": "members",
    "collections/<id>/": "sharers; get: viewers; delete: managers",
    "collections/<id>/access/": "sharers",
    "collections/<id>/managers/": "sharers",
    "documents/": "managers; get: members",
    "documents/bulk/": "managers",
    "documents/<id>/": "managers; get: readers",
    "documents/<id>/text/": "readers",
    "documents/<id>/file/": "readers",
    "documents/<id>/retry/": "managers",
    "documents/<id>/versions/": "managers; get: readers",
    "documents/<id>/versions/<number>/restore/": "managers",
    "documents/<id>/access/": "managers",
    "documents/<id>/seen-by/": "sharers",
    "trash/<id>/": "managers",
    "conversations/": "members",
    "conversations/<id>/": "its owner",
    "turns/<id>/feedback/": "its owner",
    "language-model/": "admins",
    "language-model/test/": "admins",
    "insights/": "admins",
    "me/": "members",
    "members/": "admins; get: members",
    "members/<id>/": "admins; get: members",
    "members/<id>/access/": "oneself",
    "members/<id>/invitation/": "admins",
    "groups/": "admins; get: members",
    "groups/<id>/": "admins",
    "groups/<id>/members/": "members",
    "groups/<id>/members/<member>/": "admins",
    "service-accounts/": "admins",
    "keys/": "members",
    "keys/<id>/": "holder",
    "workspace/": "admins; get: members",
    "sign-on/": "admins",
    "audit/": "admins",
    "collections/<id>/sources/": "keepers",
    "sources/<id>/": "keepers",
    "diagnosis/": "readers",
    **dict.fromkeys(
        [
            *("ranking/undo/", "indexes/", "indexes/switch/", "indexes/resume/", "reranker/"),
            *("question-sets/", "question-sets/<id>/", "evaluations/<id>/"),
        ],
        "admins",
    ),
}
PAGES = {
    "": "members; sample: admins",
    "conversations/<id>/": "its owner",
    "turns/<id>/": "its owner",
    "search/": "members",
    "library/": "members",
    "library/<id>/": "managers; get: viewers; describe: sharers",
    "library/<id>/upload/": "managers",
    "library/<id>/sharing/": "sharers",
    "library/<id>/managers/": "sharers",
    "library/<id>/sources/": "keepers",
    "documents/<id>/": "readers",
    "documents/<id>/download/": "readers",
    "documents/<id>/pages/<page>/": "readers",
    "documents/<id>/manage/": "managers",
    "documents/<id>/seen/": "sharers",
    "account/": "members",
    "keys/": "members; revoke: holder",
    "suggestions/": "members",
    **dict.fromkeys(
        [
            *("admin/", "admin/people/", "admin/people/<id>/", "admin/groups/"),
            *("admin/groups/<id>/", "admin/service-accounts/", "admin/sign-on/", "admin/audit/"),
            *("admin/workspace/", "admin/ranking/", "admin/language-model/"),
            *("admin/models/", "admin/quality/", "admin/evaluations/<id>/"),
        ],
        "admins",
    ),
}
TABLE = {
    **{f"api/v1/{route}": rule for route, rule in API.items()},
    **{f"w/<workspace>/{route}": rule for route, rule in PAGES.items()},
    "v1/models": "members",
    "v1/chat/completions": "members",
    "^mcp/?$": "members",
    "scim/v2/<path>": "admins",
}


ACTS_ON = {
    ("keys", "revoke"): "keys",
    ("sources", "sync"): "sources",
    ("sources", "remove"): "sources",
    ("quality", "run"): "sets",
    ("quality", "delete"): "sets",
}
# What these act on does not exist in a new workspace.
FINDS_NOTHING = re.compile(
    r"sign-on/ get|indexes/\S* (delete|post)|models/ (switch|resume|discard)"
)


def routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + re.sub(r"<\w+:", "<", str(each.pattern))
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, route)
        else:
            yield route, getattr(each.callback, "view_class", None)


def calls():
    for route, view in routes(get_resolver().url_patterns):
        if route not in PUBLIC:
            actions = [name.removeprefix("do_") for name in dir(view) if name.startswith("do_")]
            methods = ["get", "post", "put", "patch", "delete"]
            if route.startswith("w/") and "post" not in vars(view):
                methods.remove("post")
            yield from ((route, name, False) for name in methods if hasattr(view, name))
            yield from ((route, name, True) for name in actions)


class World:
    def __init__(self, company):
        self.company = company
        self.document = company.upload("bonus.pdf", pdf([f"The bonus is {SECRET} euros."]))
        self.turn = ask(company.teammate, "What is the bonus?")
        self.key = keys.create_key(company.teammate, company.teammate, "Test")[0]

    @cached_property
    def trashed(self):
        document = self.company.add("Old news.")
        documents.trash_documents(self.company.owner, [document.id])
        return document

    @cached_property
    def keeper(self):
        keeper = self.company.hire("keeper", is_admin=True)
        managers = Grantees(members=[keeper.id, self.company.owner.id])
        sharing.set_managers(self.company.owner, self.company.collection.id, managers)
        return keeper

    @cached_property
    def source(self):
        with as_worker(self.company.id):
            never = timezone.now() + timedelta(days=1)
            return self.company.collection.sources.create(kind="folder", location="/", due_at=never)

    @cached_property
    def evaluation(self):
        with as_worker(self.company.id):
            questions = QuestionSet.objects.create(member=self.company.admin, questions=[])
            return questions.evaluations.create(status="failed", error="Not run.")

    def member(self, role):
        return self.keeper if role == "keeper" else getattr(self.company, role)

    def id_for(self, noun):
        company = self.company
        ids = {
            "collections": company.collection.id,
            "library": company.collection.id,
            "documents": self.document.id,
            "conversations": self.turn.conversation,
            "turns": self.turn.turn,
            "members": company.outsider.id,
            "people": company.outsider.id,
            "groups": company.team.id,
            "keys": self.key.id,
        }
        made_on_demand = {
            "trash": lambda: self.trashed.id,
            "sources": lambda: self.source.id,
            "sets": lambda: self.evaluation.question_set_id,
            "evaluations": lambda: self.evaluation.id,
        }
        return ids.get(noun) or made_on_demand[noun]()

    def path(self, route):
        path = re.sub(r"(\w+)/<id>", lambda m: f"{m[1]}/{self.id_for(m[1])}", route)
        blanks = {
            "workspace": self.company.slug,
            "member": self.company.outsider.id,
            "path": "Users",
        }
        return "/" + re.sub(r"<(\w+)>", lambda m: str(blanks.get(m[1], 1)), path).strip("^?$")

    def body(self, route, name):
        """One that every route accepts, so that no refusal comes from a missing field."""
        company, is_page = self.company, route.startswith("w/")
        documents = [self.trashed.id if name in ("restore", "purge") else self.document.id]
        return {
            **dict.fromkeys(["name", "title", "client_id", "query", "question"], "bonus"),
            "collection": company.collection.id,
            "target": company.collection.id,
            "documents": documents if is_page else [{"text": "More."}],
            "members": [company.owner.id],
            "id": self.id_for(
                ACTS_ON.get((route.split("/")[-2 if is_page else 0], name), "members")
            ),
            "document": self.document.id,
            "kind": "folder",
            "location": "/",
            "every_minutes": 60,
            "email": "new@example.com",
            "issuer": "https://id.example.com",
            "feedback": "up",
            "number": 1,
            "model": "citewell",
            "messages": [{"role": "user", "content": "bonus"}],
        }

    def call(self, client, route, name, is_action):
        path, body = self.path(route), self.body(route, name)
        if name == "get" and not is_action:
            return client.get(path, {"q": "bonus"})
        is_upload = name == "post" and route.endswith(
            ("documents/", "versions/", "upload/", "sets/")
        )
        if is_action or is_upload:
            body |= {"do": name, "file": SimpleUploadedFile("new.txt", b"New text.")}
            del body["messages"]
            return client.post(path, body, content_type=MULTIPART_CONTENT)
        return getattr(client, name)(path, body, content_type="application/json")


def test_every_route_is_in_the_table():
    assert {route for route, _ in routes(get_resolver().url_patterns)} - PUBLIC == TABLE.keys()


@pytest.fixture(scope="module")
def worlds(new_company):
    """An untouched one is kept until a call has changed it."""
    return {"rival": new_company()}


# These make no sense at that address, or change nothing by themselves.
UNREACHABLE = {
    ("w/<workspace>/library/<id>/", "share"),
    ("w/<workspace>/library/<id>/sharing/", "lift"),
    *(("scim/v2/<path>", method) for method in ("put", "patch", "delete")),
}


@pytest.mark.parametrize(
    ("route", "name", "is_action"), [call for call in calls() if call[:2] not in UNREACHABLE]
)
def test_only_those_in_the_table_are_let_in(worlds, new_company, route, name, is_action):
    world = worlds.pop("world", None) or World(new_company())
    level, *exceptions = TABLE[route].split("; ")
    let_in = LEVELS[dict(each.split(": ") for each in exceptions).get(name, level)]
    client_of = signed_in if route.startswith("w/") else Api

    nobody = world.call(Client(headers={"Host": "localhost"}), route, name, is_action)
    assert nobody.status_code == 401 or nobody["Location"].startswith("/sign-in/")
    refused = [getattr(world.company, role) for role in sorted(LEVELS["members"] - let_in)]
    if "<id>" in route or route.startswith("w/"):
        refused.append(worlds["rival"].admin)
    for member in refused:
        response = world.call(client_of(member), route, name, is_action)
        assert response.status_code in (403, 404), (member, response.content[-300:])
        assert SECRET not in response.text

    for role in sorted(let_in)[: None if name == "get" else 1]:
        response = world.call(client_of(world.member(role)), route, name, is_action)
        assert response.status_code not in (401, 403, 500), role
        assert response.status_code != 404 or FINDS_NOTHING.search(f"{route} {name}"), role
        assert role in LEVELS["readers"] or SECRET.encode() not in response.getvalue()
    if name == "get":
        worlds["world"] = world
