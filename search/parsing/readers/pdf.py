"""PDF: the layout that LiteParse finds, checked page by page against PDFium's plain lines."""

import re
from contextlib import closing
from functools import partial

from liteparse import LiteParse
from liteparse.types import FormField, ParsedPage
from PIL.Image import Image
from pypdfium2 import PdfDocument, PdfPage, raw

from search.parsing.draft import Draft, one_line
from search.parsing.legibility import is_garbled
from search.parsing.lines import add_lines
from search.parsing.ocr import add_scan
from search.parsing.pdf_layout import Layout

_BATCH_PAGES = 100
_OCR_SCALE = 300 / 72
_LONGEST_SIDE = 5000
# A scan often carries a little real text: a stamp, a page number, the scanner's name.
_STAMP_CHARACTERS = 200
_SCAN_COVERAGE = 0.4
_OUTLINED_LETTERS = 50
_LINE_BREAK = re.compile("[\r\n]+")


def read(data: bytes, draft: Draft) -> None:
    document = PdfDocument(data)
    draft.count_pages(len(document))
    parser = LiteParse(
        ocr_enabled=False,
        max_pages=len(document),
        continue_on_page_error=True,
        extract_blocks=True,
        extract_form_fields=True,
        extract_links=False,
        quiet=True,
    )
    for batch in parser.parse_batches(data, _BATCH_PAGES):
        parsed = {page.page_num: page for page in batch.result.pages}
        for draft.page in range(batch.start_page, batch.end_page + 1):
            with closing(document[draft.page - 1]) as page:
                _add_page(page, parsed.get(draft.page), draft)
    draft.title = _title(document)


def _add_page(page: PdfPage, parsed: ParsedPage | None, draft: Draft) -> None:
    text = _plain_text(page)
    garbled = is_garbled(text) and (not parsed or is_garbled(parsed.text))
    legible = 0 if garbled else len(text.strip())
    if garbled or (legible < _STAMP_CHARACTERS and _looks_scanned(page, has_text=legible > 0)):
        if add_scan(partial(_picture, page), draft, to_beat=legible):
            return
        if not legible:
            draft.report["unread_pages"].append(draft.page)
            return
    lines = [line for line in map(one_line, _LINE_BREAK.split(text)) if line]
    layout = Layout((parsed and parsed.blocks) or [])
    if layout.is_faithful_to(lines):
        layout.add_to(draft)
    else:
        add_lines(lines, draft, layout.headings())
    for field in (parsed and parsed.form_fields) or []:
        draft.add("item", _filled_in(field))


def _plain_text(page: PdfPage) -> str:
    with closing(page.get_textpage()) as text:
        return str(text.get_text_range())


def _looks_scanned(page: PdfPage, *, has_text: bool) -> bool:
    objects = list(page.get_objects())
    pictures = [item for item in objects if item.type == raw.FPDF_PAGEOBJ_IMAGE]
    if not has_text:
        return bool(pictures) or len(objects) > _OUTLINED_LETTERS
    boxes = (picture.get_bounds() for picture in pictures)
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > page.get_width() * page.get_height() * _SCAN_COVERAGE)


def _picture(page: PdfPage) -> Image:
    scale = min(_OCR_SCALE, _LONGEST_SIDE / max(page.get_size()))
    picture: Image = page.render(scale=scale, grayscale=True).to_pil()
    return picture


def _filled_in(field: FormField) -> str:
    value = field.value or ", ".join(field.selected_options)
    if field.type in ("checkbox", "radio"):
        value = (field.export_value or "Yes") if field.checked else ""
    return one_line(f"{field.alternate_name or field.name}: {value}") if value else ""


def _title(document: PdfDocument) -> str:
    """The title property, if the first page bears it out: it is often left from a template."""
    title = one_line(document.get_metadata_value("Title"))
    is_printed = title.casefold() in one_line(_plain_text(document[0])).casefold()
    return title if is_printed and len(title) > 3 else ""
