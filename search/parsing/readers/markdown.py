"""Markdown, as a static site or a code host would show it."""

import re

from markdown_it import MarkdownIt

from search.parsing.decoding import decode
from search.parsing.draft import Draft
from search.parsing.markup import add_html

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\n((?:#.*\n)*[\w-]+ *[:=](?s:.*?))\n(?:\1|\.\.\.) *$", re.M
)
_TITLE = re.compile(r"""^title *[:=] *(?:[>|]-?)?\s*(["']?)(.+(?:\n +.+)*?)\1 *$(?!\n +\S)""", re.M)
_TEMPLATE = re.compile(
    r"""(?P<code>^[ ]*(?P<fence>```|~~~)(?s:.*?)(?:^[ ]*(?P=fence)|\Z) | `[^`\n]+`)
    | \{%-?\s*comment\s*-?%\}(?s:.*?)(?:\{%-?\s*endcomment\s*-?%\}|\Z)
    | (?<=\]\()\{[%{][^{}]*[%}]\}
    | \{%-?\s*\w+\s+"(?P<label>[^"/.{}]+)"\s*-?%\}
    | \{%[^{}]*%\} | \{\{[^{}]*\}\} | \{(?::|[#.][a-zA-Z])[^{}\n]*\}""",
    re.MULTILINE | re.VERBOSE,
)
_RENDERER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
# A footnote, `[^1]: Text`, would pass for a link's address and vanish.
_FOOTNOTE = re.compile(r"\[\^([\w-]+)\]")


def read(data: bytes, draft: Draft) -> None:
    source = decode(data)
    if front_matter := _FRONT_MATTER.match(source):
        source = source[front_matter.end() :]
        if title := _TITLE.search(front_matter[2]):
            draft.title = title[2]
    add_markdown(_TEMPLATE.sub(lambda tag: tag["code"] or tag["label"] or "", source), draft)


def add_markdown(source: str, draft: Draft) -> None:
    add_html(_RENDERER.render(_FOOTNOTE.sub(r"&#91;\1]", source)), draft)
    draft.title = draft.title or draft.opening_heading()
