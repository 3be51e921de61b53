from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from accounts.actions import groups, workspaces
from accounts.tenancy import as_worker
from assistant import tasks
from assistant.insights import insights
from assistant.models import Answer, Conversation
from search.actions import collections, documents
from search.retrieval.filters import Filters
from tests.cast import Api, ask, signed_in
from tests.fake_model import model_of

QUESTION = "What is the retention bonus?"
BONUS = "The retention bonus is 73,500 euros."


@pytest.fixture
def bonus(company):
    return company.add(BONUS, "Kestrel", "bonus")


def messages(member, conversation):
    return Api(member).get(f"conversations/{conversation}/").json()["messages"]


@pytest.mark.parametrize("how", ["deleted", "revoked"])
def test_a_lost_source_is_withheld_from_history_and_from_later_prompts(company, bonus, how):
    company.add("The referral bonus is 500 euros.")
    chat = ask(company.teammate, QUESTION).conversation
    assert "73,500" in messages(company.teammate, chat)[0]["answer"]
    if how == "deleted":
        documents.trash_documents(company.owner, [bonus.id])
    else:
        Api(company.owner).put(f"documents/{bonus.id}/access/", {})
    with model_of(company, "The referral bonus is 500 euros.") as model:
        assert ask(company.teammate, "And the referral bonus?", chat).answered
    assert "73,500" not in model.last_prompt() + str(messages(company.teammate, chat))
    assert [each["withheld"] for each in messages(company.teammate, chat)] == [True, False]


def test_an_answer_comes_back_with_its_source(company, bonus):
    chat = ask(company.teammate, QUESTION).conversation
    groups.remove_from_group(company.admin, company.team.id, company.teammate.id)
    groups.add_to_group(company.admin, company.team.id, company.teammate.id)
    assert "73,500" in messages(company.teammate, chat)[0]["answer"]


def test_erasing_a_document_erases_the_answers_drawn_from_it(company, bonus):
    ask(company.teammate, QUESTION)
    documents.trash_documents(company.owner, [bonus.id])
    documents.purge_documents(company.owner, [bonus.id])
    with as_worker(company.id):
        assert not Answer.objects.exists()


def test_an_answer_says_when_its_source_has_a_newer_version(company, bonus):
    chat = ask(company.teammate, QUESTION).conversation
    company.add(BONUS.replace("73,500", "81,000"), "Kestrel", "bonus")
    assert "81,000" in ask(company.teammate, QUESTION, chat).answer
    assert [each["outdated"] for each in messages(company.teammate, chat)] == [True, False]


def test_nothing_outside_the_scope_reaches_the_prompt_in_any_turn(company, bonus):
    other = collections.create_collection(company.owner, "Other")
    company.add("The referral bonus is 500 euros.", collection=other)
    with model_of(company, "The referral bonus is 500 euros.") as model:
        first = ask(company.owner, "What is the bonus?", scope=Filters(collections=[other.id]))
        ask(company.owner, "Which bonus documents exist?", first.conversation)
    assert "Kestrel" not in str([request.json for request in model.requests])
    assert model.requests


def test_conversations_are_listed_renamed_rated_and_deleted(company, bonus):
    api, done = Api(company.teammate), ask(company.teammate, QUESTION)
    api.put(f"conversations/{done.conversation}/", {"title": "Money"})
    api.put(f"turns/{done.turn}/feedback/", {"feedback": "down", "reason": "Too short"})
    assert [each["title"] for each in api.get("conversations/").json()["results"]] == ["Money"]
    assert messages(company.teammate, done.conversation)[0]["feedback"] == "down"
    api.delete(f"conversations/{done.conversation}/")
    assert api.get("conversations/").json()["count"] == 0


def test_old_conversations_go_when_the_workspace_says_so(company, bonus):
    old, new = (ask(company.teammate, QUESTION).conversation for _ in range(2))
    workspaces.change_workspace(company.admin, conversation_days=7)
    with as_worker(company.id):
        Conversation.objects.filter(id=old).update(updated_at=timezone.now() - timedelta(8))
    tasks.expire()
    with as_worker(company.id):
        assert [each.id for each in Conversation.objects.all()] == [new]


def test_insights_name_no_asker_and_no_unreadable_document(company, bonus):
    for question in [QUESTION, "Is there a gym?", "Who pays for the gym?", "Where do I park?"]:
        ask(company.teammate, question)
    seen = insights(company.admin)
    assert (seen.questions, seen.answered) == (4, 1)
    assert [(topic.name, len(topic.questions)) for topic in seen.unanswered] == [
        ("gym", 2),
        ("park", 1),
    ]
    told = Api(company.admin).get("insights/").text
    assert not any(word in told for word in ("Kestrel", "Teammate", str(company.teammate.id)))


def test_an_action_at_the_wrong_address_or_with_a_bad_value_is_refused(company):
    client, done = signed_in(company.teammate), ask(company.teammate, "Anything?")
    assert client.post(f"/w/{company.slug}/", {"do": "delete"}).status_code == 400
    rating = reverse("rating", args=[company.slug, done.turn])
    assert client.post(rating, {"do": "rate", "feedback": "x"}).status_code == 400
