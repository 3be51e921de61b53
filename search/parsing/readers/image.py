"""Scans and photographs of text. A TIFF may hold several pages."""

from functools import partial
from io import BytesIO

from PIL import Image, ImageOps

from search.parsing.draft import Draft
from search.parsing.ocr import add_scan

_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP")
_SMALL_SIDE = 1500
_LONGEST_SIDE = 6000


def read(data: bytes, draft: Draft) -> None:
    image = Image.open(BytesIO(data), formats=_FORMATS)
    pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    draft.count_pages(pages)
    for index in range(pages):
        image.seek(index)
        draft.page = index + 1 if pages > 1 else None
        if not add_scan(partial(_prepared, image), draft):
            draft.report["unread_pages"].append(index + 1)


def _prepared(image: Image.Image) -> Image.Image:
    """Upright, on white, and large enough for the small type of a screenshot."""
    image = ImageOps.exif_transpose(image)
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    image = image.convert("L")
    if max(image.size) < _SMALL_SIDE:
        return ImageOps.scale(image, 2)
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE * 4))
    return image
