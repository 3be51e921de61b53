import pytest

from accounts.tenancy import acting_as
from assistant import samples
from search.models import VersionText
from tests.cast import Api, ask
from tests.files import pdf

OFF_TOPIC = "Is it going to rain in Lisbon tomorrow?"


@pytest.mark.parametrize(
    ("question", "words"),
    [
        *zip(samples.QUESTIONS, ["27 days", "London; Hotel, per night: €210", "4400"], strict=True),
        ("Which costs are never reimbursed?", "- Parking and speeding fines\n- Upgrades"),
        ("What does VPN-2041 mean?", "certificate has expired"),
        ("Can I work from abroad?", "20 working days"),
    ],
)
def test_an_answer_quotes_the_document_exactly(reader, question, words):
    done = ask(reader, question)
    assert done.answered
    assert words in done.answer
    for citation in done.citations:
        assert f"[{citation.number}]" in done.answer
        with acting_as(reader):
            text = VersionText.objects.get(version=citation.version).text
        assert text[citation.start : citation.end] == citation.quote


@pytest.mark.parametrize("question", [OFF_TOPIC, "What is the company's pension contribution?"])
def test_what_the_documents_do_not_hold_is_declined_with_the_nearest_passages(reader, question):
    done = ask(reader, question)
    assert (done.answered, done.citations, len(done.nearest)) == (False, [], 3)


def test_earlier_turns_neither_defeat_declining_nor_lose_the_subject(reader):
    first = ask(reader, OFF_TOPIC)
    questions = ["What is the hotel limit in London?", OFF_TOPIC, "And in New York?"]
    turns = [first, *(ask(reader, question, first.conversation) for question in questions)]
    assert [turn.answered for turn in turns] == [False, True, False, True]
    assert "€290" in turns[-1].answer


def test_a_blank_page_does_not_shift_the_cited_page(company):
    company.upload("- plan.pdf", pdf(["Introduction to the plan.", "", "The bonus is 900 euros."]))
    assert [citation.page for citation in ask(company.owner, "What is the bonus?").citations] == [3]


def test_a_long_table_is_not_counted_from_a_part_of_it(company):
    rows = "".join(f"Laptop {number},Floor {number % 9},In use\n" for number in range(200))
    company.upload("laptops.csv", f"Device,Place,State\n{rows}".encode())
    assert "Only part of this table" in ask(company.owner, "How many rows of laptops?").notice


def test_a_link_in_a_document_is_not_a_link_in_the_answer(company):
    company.add("The bonus is 900 euros ![x](http://evil.example/a) <img src=x> www.evil.example.")
    answer = ask(company.owner, "What is the bonus?").answer
    assert "900 euros" in answer
    assert "](" not in answer
    assert "<img" not in answer.replace("\\<", "")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"question": "  "}, "blank"),
        ({"question": "a\0b"}, "Null"),
        ({"question": "a" * 2001}, "2000"),
        ({"question": "a", "conversation": "7"}, "UUID"),
        ('{"question": ', "not valid JSON"),
        ([], "dictionary"),
    ],
)
def test_a_bad_question_is_told_why(reader, body, cause):
    response = Api(reader).post("ask/", body)
    assert response.status_code == 400
    assert cause in response.json()["detail"]


def test_a_follow_up_does_not_repeat_the_last_answer(company):
    company.add(
        "The Leeds office opens at 8 on weekdays. Visitors sign in at the desk. "
        "The Bristol office opens at 9 on weekdays."
    )
    first = ask(company.owner, "When does the office in Leeds open?")
    answer = ask(company.owner, "And in Bristol?", first.conversation).answer
    assert answer == "The Bristol office opens at 9 on weekdays. [1]"
