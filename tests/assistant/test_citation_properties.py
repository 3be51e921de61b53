from uuid import uuid4

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from assistant.grounding.checking import Checker
from assistant.grounding.pieces import pieces_of
from assistant.grounding.quoting import quotation
from assistant.grounding.writing import Writer
from assistant.rendering import render_answer
from search.retrieval.hits import Hit

FACTS = ["Staff get 25 days of leave.", "The canteen opens at 8.", "Berlin hotels cost 140 euros."]
HOSTILE = [
    *("![a](http://e.example/x)", "[a](javascript:b)", "[a]: http://e.example", "![a][b]"),
    *("<img src=x>", "<http://e.example>", "http://e.example/a", "<script>", "&lt;b&gt;"),
    *("[", "]", "(", ")", "!", "`", "```", "~~~", "\\", "|", "<", "*", "- ", "> ", "# ", "1. "),
    *("\n", "\n\n", " ", "    ", "[1]", "[7]", "【2】", "Staff get 30 days of leave."),
]
outputs = st.lists(st.sampled_from(FACTS + HOSTILE), max_size=14).map("".join)
LIBERAL = MarkdownIt("commonmark").enable("table")


def hit(text):
    return Hit(
        1, uuid4(), uuid4(), "", "", None, 100, 100 + len(text), text, None, "", None, "", None, 0
    )


def write(output, step):
    writer = Writer(Checker([hit(" ".join(FACTS))], "en"))
    shown = [writer.feed(output[at : at + step]) for at in range(0, len(output), step)]
    return writer.draft, [*shown, writer.finish()]


def live_elements(html):
    return LexborHTMLParser(html).css("img, script, a:not(.citation)")


@settings(max_examples=500)
@given(outputs, st.integers(1, 9))
def test_no_renderer_finds_a_link_or_an_image_at_any_moment(output, step):
    draft, pieces = write(output, step)
    assert "".join(pieces) == draft.text
    for count in range(len(pieces) + 1):
        assert not live_elements(LIBERAL.render("".join(pieces[:count])))
    cited = [(citation, "#") for citation in draft.citations]
    assert not live_elements(render_answer(draft.text, cited, draft.unsupported))


@given(outputs, st.integers(1, 9))
def test_every_citation_is_verbatim_and_has_a_marker(output, step):
    draft, _ = write(output, step)
    for citation in draft.citations:
        assert " ".join(FACTS)[citation.start - 100 : citation.end - 100] == citation.quote
        assert f"[{citation.number}]" in draft.text


@given(st.lists(st.sampled_from(FACTS), min_size=1, max_size=3, unique=True), st.integers(1, 40))
def test_how_the_stream_is_cut_changes_nothing(facts, step):
    draft, _ = write(" ".join(facts), step)
    assert [citation.quote for citation in draft.citations] == facts


@settings(max_examples=500)
@given(outputs)
def test_a_quotation_of_any_document_is_verbatim_and_inert(text):
    draft = quotation(pieces_of(hit(text)))
    assert not live_elements(LIBERAL.render(draft.text))
    assert all(text[each.start - 100 : each.end - 100] == each.quote for each in draft.citations)


@given(outputs)
def test_the_page_renders_raw_output_safely_too(output):
    assert not live_elements(render_answer(output))
