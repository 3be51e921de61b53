"""HTML elements to blocks, for web pages, e-mail and rendered Markdown."""

from itertools import count

from selectolax.lexbor import LexborHTMLParser, LexborNode

from search.parsing.draft import Draft, one_line
from search.parsing.spans import Cell, grid

_UNSEEN = (
    "script, style, template, svg, iframe, select, del, rt, [hidden]:not([id]), "
    "[style*='display:none' i]:not([id]), [style*='display: none' i]:not([id]), noscript"
)
_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption
    figure footer form header hr legend li main nav p section summary table tbody td tfoot th thead
    tr ul ol pre h1 h2 h3 h4 h5 h6""".split()
)
_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}


def add_html(html: str, draft: Draft) -> None:
    if body := LexborHTMLParser(html).body:
        add_element(body, draft)


def add_element(root: LexborNode, draft: Draft) -> None:
    # A hidden element with an id is kept: it is usually a tab or panel that a click opens.
    for element in reversed(root.css(_UNSEEN)):
        if element != root:
            element.decompose()
    writer = _Writer(draft)
    writer.visit(root)
    writer.end_block()


class _Writer:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.inline: list[str] = []
        self.marker = ""

    def visit(self, node: LexborNode) -> None:
        tag = node.tag
        if node.is_text_node:
            self.inline.append((node.text_content or "").replace("\n", " "))
        elif tag == "br":
            self.inline.append("\n")
        elif tag in _BLOCKS:
            self.end_block()
            self._visit_block(node)
            self.end_block()
        else:
            self.inline.append(_raised_mark(node))
            self._visit_children(node)

    def end_block(self) -> None:
        lines = map(one_line, "".join(self.inline).split("\n"))
        self.inline.clear()
        if text := "\n".join(filter(None, lines)):
            self.draft.add("item" if self.marker else "paragraph", self.marker + text)
            self.marker = ""

    def _visit_block(self, node: LexborNode) -> None:
        if node.tag in _HEADING_LEVELS:
            self.draft.add_heading(self.marker + _text(node), _HEADING_LEVELS[node.tag])
            self.marker = ""
        elif node.tag == "pre":
            self.draft.add("code", _text(node))
        elif node.tag in ("ul", "ol"):
            self._visit_list(node)
        elif node.tag == "table" and not _is_layout(node):
            for caption in node.css("caption"):
                self.draft.add("paragraph", one_line(_text(caption)))
            self.draft.add_table(grid(map(_cells, _rows(node))))
        else:
            self._visit_children(node)

    def _visit_list(self, node: LexborNode) -> None:
        numbers = count(_number(node, "start"))
        for child in node.iter(include_text=True):
            if child.tag == "li":
                self.end_block()
                self.marker = f"{next(numbers)}. " if node.tag == "ol" else "- "
            self.visit(child)
        self.marker = ""

    def _visit_children(self, node: LexborNode) -> None:
        for child in node.iter(include_text=True):
            self.visit(child)


def _text(node: LexborNode) -> str:
    if node.is_text_node:
        return node.text_content or ""
    inner = "".join([_text(child) for child in node.iter(include_text=True)])
    return f"{inner}\n" if node.tag in _BLOCKS or node.tag == "br" else _raised_mark(node) + inner


def _raised_mark(node: LexborNode) -> str:
    """Keeps 10 with a raised 2 from reading as 102."""
    return "^" if node.tag == "sup" and node.text().isdigit() else ""


def _is_layout(table: LexborNode) -> bool:
    if table.attributes.get("role") == "presentation" or not table.css_first("tr > * + *"):
        return True
    holds_structure = table.css_first("td :is(table, h1, h2, h3)")
    return bool(holds_structure) and not any(row.css_first("tr > th") for row in _rows(table)[:1])


def _rows(table: LexborNode) -> list[LexborNode]:
    return [row for section in table.iter() for row in section.iter() if row.tag == "tr"]


def _cells(row: LexborNode) -> list[Cell]:
    return [Cell(_text(c), _number(c, "colspan"), _number(c, "rowspan")) for c in row.iter()]


def _number(node: LexborNode, attribute: str) -> int:
    value = node.attributes.get(attribute) or ""
    return int(value) if value.isdecimal() else 1
