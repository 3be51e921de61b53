import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from search.sentences import sentence_spans

WRAPPED = "Employees who have worked here for more than one year may ask for\nUnpaid leave."


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Roe met J. K. Doe in the U.S. on Jan. 5.", "They spent $3.50, e.g. on tea."],
        ["He moved to the U.S.", "The rest stayed."],
        ['"Why?" she asked.', '"Because."', "It was late!"],
        ["1. Open the valve.", "Wait."],
        ["The answer is no.", "See No. 5 and Fig. 2."],
        ["Er kam am 3. Oktober an.", "Es regnete."],
        ["a study of flow .", "the results agree ."],
        ["员工有年假。", "可以顺延吗？", "可以。"],
        ["هل هذا صحيح؟", "نعم."],
        [WRAPPED],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@pytest.mark.parametrize(
    "lines",
    [
        ["Leave", "Staff get 25 days"],
        ["- the first of several items, which has no stop", "- the second"],
        ["the northern and eastern region | 11", "south | 12"],
    ],
)
def test_a_line_break_ends_a_heading_an_item_or_a_row(lines):
    text = "\n".join(lines)
    assert [text[start:end] for start, end in sentence_spans(text)] == lines


@settings(derandomize=True, deadline=None)
@given(st.text(alphabet='aB1 .!?"\n\r。|-'))
def test_spans_are_trimmed_and_hold_every_character_once(text):
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())
