"""Inside the sandbox: draw a PDF page and mark a quotation on it."""

from base64 import b64encode
from collections.abc import Iterator
from io import BytesIO
from unicodedata import normalize

from PIL import Image, ImageChops, ImageDraw
from pypdfium2 import PdfDocument, PdfiumError, PdfTextPage, raw

from search.parsing.extraction import UnreadableFile

_LONGEST_SIDE = 1800
_MARKER_COLOUR = (255, 232, 130)
_MARGIN = 3
_ANCHOR_LETTERS = 24


def draw_page(path: str, number: int, quote: str) -> str:
    try:
        document = PdfDocument(path)
        document.init_forms()
        page = document[number - 1]
    except PdfiumError as error:
        raise UnreadableFile(f"Page {number} of this file cannot be shown.") from error
    bitmap = page.render(scale=_LONGEST_SIDE / max(page.get_size()))
    picture, to_pixels = bitmap.to_pil().convert("RGB"), bitmap.get_posconv(page).to_bitmap
    marks = Image.new("RGB", picture.size, "white")
    text = page.get_textpage()
    for first, count in _find(text, quote):
        for index in range(text.count_rects(first, count)):
            left, bottom, right, top = text.get_rect(index)
            # On a rotated page, either corner may come first.
            xs, ys = zip(to_pixels(left, top), to_pixels(right, bottom), strict=True)
            box = (min(xs) - _MARGIN, min(ys) - _MARGIN, max(xs) + _MARGIN, max(ys) + _MARGIN)
            ImageDraw.Draw(marks).rectangle(box, fill=_MARKER_COLOUR)
    png = BytesIO()
    ImageChops.multiply(picture, marks).save(png, "PNG", compress_level=3)
    return b64encode(png.getvalue()).decode()


def _find(text: PdfTextPage, quote: str) -> Iterator[tuple[int, int]]:
    """Runs of characters that make up the quotation, whatever the spacing and punctuation."""
    places = [
        (index, letter)
        for index in range(text.count_chars())
        for letter in _letters(chr(raw.FPDFText_GetUnicode(text, index)))
    ]
    page, wanted = "".join(letter for _, letter in places), _letters(quote)
    position = 0
    # Columns and footnotes can put a quotation's parts apart in the page's own order.
    while position < len(wanted):
        rest = wanted[position:]
        start = page.find(rest)
        if start < 0 and (start := page.find(rest[:_ANCHOR_LETTERS])) < 0:
            position += 1
            if len(rest) <= _ANCHOR_LETTERS:
                return
            continue
        pairs = zip(page[start:], rest, strict=False)
        length = next((n for n, (a, b) in enumerate(pairs) if a != b), None)
        length = length or min(len(rest), len(page) - start)
        first, last = places[start][0], places[start + length - 1][0]
        yield first, last - first + 1
        position += length


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, normalize("NFKD", text).casefold()))
