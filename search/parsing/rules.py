"""The ruled lines of a scanned table, which make Tesseract skip the cells between them."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_INK = 200
_THICKEST = 5
_SHORTEST = 90  # Pixels: longer than any stroke of ordinary type.
_Mask = NDArray[np.bool_]


def without_grid(picture: Image.Image) -> tuple[Image.Image, float]:
    """The picture in grey without a table's lines, and the share of its height that they span."""
    pixels = np.array(picture.convert("L"))
    ink = pixels < _INK
    across, down = _thin_runs(ink), _thin_runs(ink.T).T
    # A frame around a page has two upright lines. A table has more.
    ruled_rows = np.flatnonzero((down[:, 1:] & ~down[:, :-1]).sum(axis=1) > 2)
    if not across.any() or not len(ruled_rows):
        return Image.fromarray(pixels), 0
    pixels[across | down] = 255
    return Image.fromarray(pixels), len(ruled_rows) / ink.any(axis=1).sum()


def _thin_runs(ink: _Mask) -> _Mask:
    """Long horizontal runs of ink with none just above or below, unlike a filled band."""
    height, width = ink.shape
    if width < _SHORTEST:
        return np.zeros_like(ink)
    starts = _sums(ink) == _SHORTEST
    runs = _sums(np.pad(starts, ((0, 0), (_SHORTEST - 1, _SHORTEST - 1)))) > 0
    padded = np.pad(runs, ((_THICKEST, _THICKEST), (0, 0)))
    thin: _Mask = runs & ~padded[:height] & ~padded[2 * _THICKEST :]
    return thin


def _sums(mask: _Mask) -> NDArray[np.uint16]:
    """Of each window of `_SHORTEST` pixels along a row."""
    totals: NDArray[np.uint16] = np.pad(mask, ((0, 0), (1, 0))).cumsum(axis=1, dtype=np.uint16)
    return totals[:, _SHORTEST:] - totals[:, :-_SHORTEST]
