"""Turns an answer's Markdown into HTML that is safe to put in a page, whoever wrote it."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from assistant.events import Citation

_MARKER = re.compile(r"\[(\d{1,4})\]")
# Noncharacters, which carry the extent of an unsupported sentence through the parser.
_FLAG_OPEN, _FLAG_CLOSE = "\ufdd0", "\ufdd1"
_MARK = '<mark class="unsupported" title="No source supports this sentence">'


def render_answer(
    answer: str, cited: Iterable[tuple[Citation, str]] = (), unsupported: Sequence[str] = ()
) -> str:
    """The only links are the addresses that come with the citations. Takes half an answer too."""
    links = {str(citation.number): _link(citation, address) for citation, address in cited}
    html: str = _PARSER.render(_flag(answer, unsupported), {"links": links})
    return html.replace(_FLAG_OPEN, _MARK).replace(_FLAG_CLOSE, "</mark>")


def _link(citation: Citation, address: str) -> str:
    return (
        f'<a class="citation" href="{escape(address)}" data-quote="{escape(citation.quote[:500])}" '
        f'aria-label="Source {citation.number}: {escape(citation.title)}">{citation.number}</a>'
    ).translate({ord(_FLAG_OPEN): None, ord(_FLAG_CLOSE): None})


def _flag(answer: str, unsupported: Sequence[str]) -> str:
    answer = answer.replace(_FLAG_OPEN, "").replace(_FLAG_CLOSE, "")
    # A table row is flagged cell by cell, since no element may span cells.
    for sentence in dict.fromkeys(unsupported):
        answer = answer.replace(sentence, re.sub(r"[^|\s](?:[^|]*[^|\s])?", _wrap, sentence))
    return answer


def _wrap(words: re.Match[str]) -> str:
    # The spaces keep emphasis at either end of the sentence working.
    return f"{_FLAG_OPEN} {words[0]} {_FLAG_CLOSE}"


def _marker(state: StateInline, silent: bool) -> bool:
    match = _MARKER.match(state.src, state.pos)
    if not match or match[1] not in state.env["links"]:
        return False
    if not silent:
        state.push("html_inline", "", 0).content = state.env["links"][match[1]]
    state.pos = match.end()
    return True


# Only what is named is parsed: no link, image, reference or HTML rule exists in this parser.
_RULES = "backticks blockquote emphasis escape fence heading hr list newline strikethrough table"
_PARSER = MarkdownIt("zero").enable(_RULES.split())
_PARSER.inline.ruler.push("marker", _marker)
