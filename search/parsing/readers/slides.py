"""PowerPoint presentations, with speaker notes on their slides."""

from typing import Any

from office_oxide import Document

from search.parsing.draft import Draft
from search.parsing.spans import Cell, grid

Element = dict[str, Any]


def read(data: bytes, draft: Draft) -> None:
    slides = Document.from_bytes(data, "pptx" if data[:2] == b"PK" else "ppt").to_ir()["sections"]
    draft.count_pages(len(slides))
    for draft.page, slide in enumerate(slides, 1):
        _add(slide.get("elements") or [], draft)
        _add(slide.get("speaker_notes") or [], draft)
        if draft.page == 1:
            draft.title = draft.opening_heading()


def _add(elements: list[Element], draft: Draft) -> None:
    for element in elements:
        match element["type"]:
            case "heading":
                draft.add_heading(_text(element), 1)
            case "paragraph":
                draft.add("paragraph", _text(element))
            case "list":
                _add_list(element, draft)
            case "table":
                draft.add_table(grid(map(_cells, element["rows"])))
            case _:
                _add(element.get("content") or [], draft)


def _add_list(element: Element, draft: Draft) -> None:
    for number, item in enumerate(element["items"], 1):
        if text := _text(item).strip():
            draft.add("item", f"{number}. {text}" if element.get("ordered") else f"- {text}")
        if item.get("nested"):
            _add_list(item["nested"], draft)


def _cells(row: Element) -> list[Cell]:
    return [Cell(_text(cell), cell["col_span"], cell["row_span"]) for cell in row["cells"]]


def _text(element: Element) -> str:
    if element.get("type") == "text":
        return str(element["text"])
    inner = element.get("content") or element.get("items") or []
    return "".join(map(_text, inner)) + "\n"
