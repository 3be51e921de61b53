"""OpenDocument spreadsheets and presentations, which store each cell as it is displayed."""

from collections.abc import Iterator
from io import BytesIO
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from search.parsing.draft import Draft
from search.parsing.extraction import UnreadableFile
from search.parsing.reading import LOCKED
from search.parsing.sheets import Sheet, add_sheets

_CELL_END = "\x1f"  # XML cannot hold it.
_MOST_REPEATS = 1024
_SPACES = ("s", "tab", "line-break")


def read(data: bytes, draft: Draft) -> None:
    package = ZipFile(BytesIO(data))
    if b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise UnreadableFile(LOCKED)
    content = _load(package)
    if tables := content.findall("body/spreadsheet/table"):
        styles = content.findall(".//style/table-properties[@display='false']/..")
        hidden = {style.get("name") for style in styles}
        sheets = [Sheet(t.get("name", ""), t.get("style-name") in hidden, _rows(t)) for t in tables]
        add_sheets(sheets, draft)
        return
    slides = content.findall("body/presentation/page")
    draft.count_pages(len(slides))
    for draft.page, slide in enumerate(slides, 1):
        _add(slide, draft)
        if draft.page == 1:
            draft.title = draft.opening_heading()


def _load(package: ZipFile) -> Element:
    """The tree without namespaces, each table row folded into one text to save memory."""
    element: Element
    for _, element in iterparse(package.open("content.xml")):
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
        if element.tag == "table-row":
            cells = (
                (_text(cell) + _CELL_END) * _repeats(cell, "number-columns-repeated")
                for cell in element
            )
            element.text = "".join(cells).rstrip(_CELL_END)
            del element[:]
    return element


def _rows(table: Element) -> Iterator[list[str]]:
    for row in table.iter("table-row"):
        if row.text:
            yield from [row.text.split(_CELL_END)] * _repeats(row, "number-rows-repeated")


def _repeats(element: Element, attribute: str) -> int:
    return min(int(element.get(attribute, 1)), _MOST_REPEATS)


def _add(element: Element, draft: Draft) -> None:
    if element.get("class") == "title":
        draft.add_heading(_text(element), 1)
    elif element.tag == "table":
        draft.add_table(_rows(element))
    elif element.tag in ("p", "h"):
        draft.add("paragraph", _text(element))
    elif element.get("class") != "page-number":
        for child in element:
            _add(child, draft)


def _text(element: Element) -> str:
    if element.tag in _SPACES:
        return " "
    if element.tag in ("annotation", "desc", "title"):
        return ""
    inner = "".join(_text(child) + (child.tail or "") for child in element)
    return (element.text or "") + inner + (" " if element.tag in ("p", "h") else "")
