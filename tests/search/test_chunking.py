import random
import re
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from search.chunking import chunk, searchable_text
from search.parsing import Block, Extraction, parse_text


def count_tokens(texts):
    return [len(re.findall(r"[a-zA-Z]{1,6}|\S", text)) for text in texts]


def passages_of(text, max_tokens=100):
    passages = chunk(parse_text(text), title="T", count_tokens=count_tokens, max_tokens=max_tokens)
    return [(passage, text[passage.start : passage.end]) for passage in passages]


def prose(sentences, seed=0):
    choices = random.Random(seed).choices
    words = ["leave", "policy", "staff", "travel", "budget", "office", "manager", "claims"]
    return " ".join(f"The {' '.join(choices(words, k=8))}." for _ in range(sentences))


fragments = st.sampled_from(
    [
        *["\n", "\n\n", "\r\n", " ", "\u2028", "\n# ", "\n### ", "\n- ", "\n```\n", "\n===\n"],
        *["\n|a|b|\n|-|-|\n", "|1|2|\n", "x" * 700, "年假" * 90, "word " * 70, prose(4), "Hi. "],
    ]
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(fragments | st.text(max_size=4), max_size=25), st.integers(40, 300))
def test_passages_fit_and_hold_every_character_once(parts, max_tokens):
    text = parse_text("".join(parts)).text
    found = passages_of(text, max_tokens)
    texts = [searchable_text("T", p.heading, p.table_header, body) for p, body in found]
    assert all(count <= max_tokens for count in count_tokens(texts))
    assert all(left.end <= right.start for (left, _), (right, _) in pairwise(found))
    assert all(body and body == body.strip() for _, body in found)
    assert "".join("".join(body for _, body in found).split()) == "".join(text.split())


def test_a_short_document_stays_whole():
    text = f"# One\n{prose(3)}\n# Two\n{prose(3)}"
    assert [body for _, body in passages_of(text)] == [text]


def test_passages_follow_headings_and_carry_their_path():
    text = f"# Leave\n## Sick\n{prose(7)}\n## Parental\n{prose(7)}\n# Travel\n{prose(7)}"
    headings = [passage.heading for passage, _ in passages_of(text)]
    assert headings == ["Leave › Sick", "Leave › Parental", "Travel"]


def test_long_prose_is_cut_between_sentences_without_scraps():
    bodies = [body for _, body in passages_of(prose(200))]
    assert all(body.startswith("The") and body.endswith(".") for body in bodies)
    assert min(map(len, bodies)) > max(map(len, bodies)) / 3


def test_a_continued_table_repeats_its_header_and_keeps_rows_whole():
    rows = [f"| Part {n}. Large | {n * 7} |" for n in range(200)]
    first, *rest = passages_of("\n".join(["| Name | Price |", "|---|---|", *rows]))
    assert first[0].table_header == ""
    assert {passage.table_header for passage, _ in rest} == {"| Name | Price |"}
    assert [line for _, body in [first, *rest] for line in body.split("\n")][2:] == rows


def test_a_passage_never_crosses_a_page():
    blocks = [Block("paragraph", 0, 4, 1), Block("paragraph", 6, 12, 3)]
    extraction = Extraction("", "One.\n\nThree.", blocks)
    passages = chunk(extraction, title="", count_tokens=count_tokens, max_tokens=100)
    assert [passage[:3] for passage in passages] == [(0, 4, 1), (6, 12, 3)]


def test_an_edit_changes_only_the_passages_near_it():
    before = {body for _, body in passages_of(prose(600))}
    after = {body for _, body in passages_of(f"{prose(2, seed=1)} {prose(600)}")}
    assert len(before) > 100
    assert len(after - before) <= 4


def test_the_title_is_not_said_twice():
    assert searchable_text("Leave", "Leave › Sick", "", "Call in.") == "Leave › Sick\nCall in."
    assert searchable_text("Leave", "Leave", "", "# Leave\nCall in.") == "# Leave\nCall in."
