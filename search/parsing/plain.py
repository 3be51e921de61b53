"""Text that is kept as it was written, with any Markdown structure in it recognised."""

import re

from search.parsing.extraction import Block, Extraction, Kind

_SURROGATE = re.compile("[\ud800-\udfff]")
_RULE = r"[ |:]*+-[-| :]*+\r?$"
_MARKER = r"(?:[-*+•]|\d{1,3}[.)])[ \t]"
_CONTINUATION = rf"(?:\n[ \t]*+(?!\#{{1,6}}[ \t]|```|~~~|\||{_MARKER})\S.*+)*+"
_BLOCK = re.compile(
    rf"""(?=\S)(?:
      (?P<code>(?P<fence>```|~~~)[^`\n]*+\n(?s:.*?)(?:^[ \t]*+(?P=fence).*+|\Z))
    | (?P<heading>(?P<hashes>\#{{1,6}})[ \t].{{1,200}}+$
        | [^|\n]{{1,200}}+\n(?P<underline>={{3,}}+|-{{3,}}+)[ \r]*+$)
    | (?P<table>[^|\n]*+\|.*+\n{_RULE}(?:\n[^|\n]*+\|.*+)*+)
    | (?P<row>\|.*+)
    | (?P<item>{_MARKER}.*+{_CONTINUATION})
    | (?P<paragraph>.++{_CONTINUATION})
    )""",
    re.MULTILINE | re.VERBOSE,
)
_LINE = re.compile(r"\S(?:.*\S)?")
_SIMPLE_KINDS: dict[str | None, Kind] = {"code": "code", "row": "row", "item": "item"}


def storable(text: str) -> str:
    """The text without what Postgres and UTF-8 cannot hold."""
    text = text.replace("\0", "")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def parse_text(text: str) -> Extraction:
    text = storable(text)
    blocks: list[Block] = []
    for match in _BLOCK.finditer(text):
        start = match.start()
        end = start + len(match[0].rstrip())
        if match.lastgroup == "table":
            blocks += _table_rows(text, start, end)
        elif match.lastgroup == "heading":
            level = len(match["hashes"] or "") or (1 if "=" in match["underline"] else 2)
            blocks.append(Block("heading", start, end, None, level))
        else:
            blocks.append(Block(_SIMPLE_KINDS.get(match.lastgroup, "paragraph"), start, end))
    return Extraction("", text, blocks)


def _table_rows(text: str, start: int, end: int) -> list[Block]:
    names, rule, *rows = _LINE.finditer(text, start, end)
    header = Block("header_row", names.start(), rule.end())
    return [header, *(Block("row", *row.span()) for row in rows)]
