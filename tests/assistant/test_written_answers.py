import json
import threading

import httpx
import pytest

from accounts.errors import Refused
from accounts.tenancy import as_worker
from assistant.actions import endpoints
from assistant.insights import insights
from assistant.models import LanguageModel
from tests.cast import Api, ask, key_of
from tests.fake_model import delta, event, model_of, saying
from tests.loopback import Reply

QUESTION = "How many days of annual leave do I get?"
TRUE = "Full-time employees get 27 days of paid annual leave a year."


def written(firm, text, question=QUESTION):
    with model_of(firm, text):
        return ask(firm.teammate, question)


@pytest.mark.parametrize(
    "marker", ["", " [1]", " [4]", " [99]", "【2†L3】", " [Source 3]", " [1, 2]"]
)
def test_a_missing_or_wrong_marker_is_repaired(firm, marker):
    done = written(firm, f"{TRUE[:-1]}{marker}.")
    assert (done.mode, done.answer, done.unsupported) == ("written", f"{TRUE} [1]", [])
    assert "27 days" in done.citations[0].quote


@pytest.mark.parametrize(
    "false",
    [
        "You can carry up to 8 unused days into the next year.",
        "You cannot carry unused days into the next year.",
        "Carried days expire on 31 December.",
        "Employees also get a company car.",
    ],
)
def test_a_false_sentence_is_never_dressed_with_a_citation(firm, false):
    done = written(firm, f"{TRUE} [1] {false} [1]")
    assert (done.answer, done.unsupported) == (f"{TRUE} [1] {false}", [false])


@pytest.mark.parametrize(
    ("sentence", "citations"),
    [
        ("In 2019, the firm opened its Leeds depot.", 1),
        ("The firm opened its Hull depot in 2019.", 0),
        ("The firm opened its Leeds depot in 2019, and a plan for a Hull depot was dropped.", 2),
    ],
)
def test_two_passages_support_two_clauses_but_not_a_blend(company, sentence, citations):
    company.add("In 2019, the firm opened its Leeds depot.")
    company.add("A plan of 2019 for the firm to open a Hull depot was dropped.")
    done = written(company, sentence, "Which depot did the firm open in 2019?")
    assert (len(done.citations), len(done.unsupported)) == (citations, not citations)


@pytest.mark.parametrize(("name", "is_cited"), [("HR", True), ("PR", False)])
def test_a_name_may_be_shortened_to_its_initials(company, name, is_cited):
    company.add("The Human Resources team approves unpaid leave.")
    done = written(company, f"The {name} team approves unpaid leave.", "Who approves unpaid leave?")
    assert done.answered == is_cited


def test_code_is_left_alone_and_reasoning_left_out(firm):
    done = written(firm, f"<think>It may be 99.</think>{TRUE}\n```\nitems[1]\n```")
    assert done.answer == f"{TRUE} [1]\n```\nitems[1]\n```"


@pytest.mark.parametrize(("opening", "mode"), [("", "quoted"), (f"{TRUE}\n", "written")])
def test_a_model_that_writes_out_its_passages_is_cut_off(firm, opening, mode):
    done = written(firm, f"{opening}<passage>\n[2] You can carry days over.\n</passage>")
    assert (done.mode, "27 days" in done.answer, "passage" in done.answer) == (mode, True, False)


def test_tags_that_a_weak_model_makes_up_are_left_out(firm):
    assert written(firm, f"<answer>\n{TRUE}\n</answer>").answer == f"{TRUE} [1]"
    assert written(firm, "<no answer>").mode == "declined"


@pytest.mark.parametrize("reply", ["NO_ANSWER", "No_answer", "I could not find that."])
def test_a_model_that_finds_no_answer_declines(firm, reply):
    assert written(firm, reply).mode == "declined"


@pytest.mark.parametrize("reply", ["Yes", "**Yes.**", "No. [1]"])
def test_a_plain_yes_or_no_gives_way_to_a_quotation(firm, reply):
    done = written(firm, reply, "Can I carry unused days of leave into the next year?")
    assert (done.mode, "carry" in done.citations[0].quote) == ("quoted", True)


@pytest.mark.parametrize(
    ("question", "reply", "source"),
    [
        ("How long is the notice period?", "30 days", "The notice period is 30 days."),
        ("When must invoices be paid?", "30 days", "Invoices must be paid within 30 days."),
        ("How long is the notice period?", "90 days", None),
        ("Who leads the audit team?", "Mara Quist", "It is led by Mara Quist."),
        ("Who leads the audit team?", "Jon Weller", None),
    ],
)
def test_a_bare_answer_is_cited_only_where_it_answers_the_question(
    company, question, reply, source
):
    company.add(
        "The notice period is 30 days. Invoices must be paid within 30 days. Probation lasts 90 "
        "days. The audit team sits in Leeds. It is led by Mara Quist. Jon Weller runs the canteen."
    )
    done = written(company, reply, question)
    assert [each.quote for each in done.citations] == [source] * bool(source)
    assert done.unsupported == [reply] * (not source)


def test_an_off_topic_question_never_reaches_the_model(firm):
    with model_of(firm, "Paris.") as model:
        assert not ask(firm.teammate, "What is the capital of France?").answered
    assert model.requests == []


def test_the_model_reads_what_bears_on_each_part_of_the_question_and_no_more(firm):
    with model_of(firm, TRUE) as model:
        ask(firm.teammate, QUESTION)
        ask(firm.teammate, f"{QUESTION[:-1]}, and what is the hotel limit?")
    one, two = (request.json["messages"][-1]["content"].lower() for request in model.requests)
    assert ("27 days" in one, "hotel" in one) == (True, False)
    assert ("27 days" in two, "new york" in two) == (True, True)


def test_a_reply_with_no_supported_sentence_counts_as_unanswered(firm):
    assert written(firm, "You get 99 days.").unsupported
    seen = insights(firm.admin)
    assert (seen.answered, seen.unanswered[0].questions) == (0, [QUESTION])


def test_every_dialect_of_stream_is_read(firm):
    def dialects():
        yield event(choices=[])
        yield b": OPENROUTER PROCESSING\r\n\r\n"
        yield delta(reasoning_content="Hidden 99.")
        yield event(choices=[{"content_filter_results": {}}])
        yield delta(TRUE.replace(" a year", "\u2028a year"))
        yield delta(finish="stop").rstrip()

    assert written(firm, lambda _: Reply(dialects())).answer == f"{TRUE} [1]"


@pytest.mark.parametrize(
    "reply",
    [
        lambda _: Reply({"error": "no"}, 401),
        lambda _: Reply({"error": {"code": "insufficient_quota"}}, 429),
        lambda _: Reply(b"<html>"),
        lambda _: Reply(piece for piece in [delta("You get 99"), event(error={"message": "x"})]),
        lambda _: Reply(piece for piece in [delta("You get 99 days and")]),
    ],
)
def test_a_failing_endpoint_falls_back_to_quoting(firm, reply):
    done = written(firm, reply)
    assert done.mode == "quoted"
    assert "27 days" in done.answer
    assert "unavailable" in done.notice


def test_a_passing_failure_and_a_refused_field_are_tried_again(firm):
    replies = [
        Reply({}, 503, {"Retry-After": "0"}),
        Reply({"error": "Use max_completion_tokens"}, 400),
        Reply(saying(TRUE, finish="length")),
    ]
    with model_of(firm, lambda _: replies.pop(0)) as model:
        done = ask(firm.teammate, QUESTION)
    assert "max_completion_tokens" in model.requests[-1].json
    assert (done.mode, "cut short" in done.notice) == ("written", True)


def test_history_is_dropped_before_evidence(firm):
    with model_of(firm, f"{TRUE} " * 12, context_tokens=2048) as model:
        chat = ask(firm.teammate, QUESTION).conversation
        for _ in range(2):
            ask(firm.teammate, QUESTION, chat)
    first, last = (model.requests[n].json["messages"] for n in (0, -1))
    assert last[-1] == first[-1]
    assert len(last) < 6


def test_a_follow_up_that_finds_nothing_is_rewritten_by_the_model(firm):
    replies = [
        TRUE,
        "<think>Hmm.</think>When do carried days expire?",
        "Carried days expire on 31 March.",
    ]
    with model_of(firm, lambda _: Reply(saying(replies.pop(0)))):
        chat = ask(firm.teammate, QUESTION).conversation
        assert "31 March. [1]" in ask(firm.teammate, "Are those forfeited eventually?", chat).answer


def test_a_spent_budget_falls_back_to_quoting(firm):
    with model_of(firm, TRUE, monthly_tokens=100):
        first, second = ask(firm.teammate, QUESTION), ask(firm.teammate, QUESTION)
    assert (first.mode, second.mode) == ("written", "quoted")
    assert "budget" in second.notice


def test_the_key_is_sealed_never_shown_and_never_sent_elsewhere(company):
    with model_of(
        company, lambda r: Reply({"error": r.headers["Authorization"]}, 401), key="sk-7x"
    ):
        with pytest.raises(Refused, match="refused the key") as refusal:
            endpoints.test_language_model(company.admin)
        with as_worker(company.id):
            stored = str(LanguageModel.objects.values().get())
    assert (
        "sk-7x" not in stored + str(refusal.value) + Api(company.admin).get("language-model/").text
    )
    with model_of(company, "OK") as elsewhere:
        assert endpoints.test_language_model(company.admin) == "fake answered."
    assert "Authorization" not in elsewhere.requests[0].headers


def test_a_private_address_needs_the_operators_leave(company):
    with model_of(company, "OK") as model:
        company.allow(private_networks=[])
        with pytest.raises(Refused, match="private network"):
            endpoints.test_language_model(company.admin)
    assert model.requests == []


def test_events_arrive_as_they_happen_and_leaving_closes_the_models_call(firm, site):
    closed = threading.Event()

    def endless():
        try:
            yield delta(f"{TRUE} And ")
            while not closed.wait(0.02):
                yield b": busy\n\n"
        finally:
            closed.set()

    headers = {"Authorization": f"Bearer {key_of(firm.teammate)}"}
    body = {"question": QUESTION, "stream": True}
    with model_of(firm, lambda _: Reply(endless())):
        with httpx.stream(
            "POST", f"{site}/api/v1/ask/", json=body, headers=headers, timeout=120
        ) as r:
            lines = (line for line in r.iter_lines() if line.startswith("data:"))
            assert json.loads(next(lines)[5:])["sources"]
            assert "27 days" in next(line for line in lines if "27" in line)
        assert closed.wait(60)
