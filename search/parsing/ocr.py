"""Reading a picture of a page with Tesseract."""

import subprocess
from collections.abc import Callable
from io import BytesIO
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from PIL.Image import Image

from search.parsing.draft import Draft, Job
from search.parsing.limits import MAX_OCR_PAGES, MAX_OCR_SECONDS_A_PAGE
from search.parsing.lines import add_lines, join_words
from search.parsing.rules import without_grid

_LEAST_CONFIDENCE = 45
_MOSTLY_TABLE = 0.7
_MODELS = dict(
    pair.split(":")
    for pair in """
    ar:ara bg:bul bn:ben ca:cat cs:ces da:dan de:deu el:ell es:spa et:est eu:eus fa:fas fi:fin
    fr:fra ga:gle he:heb hi:hin hr:hrv hu:hun hy:hye id:ind it:ita ja:jpn ko:kor lt:lit lv:lav
    ms:msa nb:nor ne:nep nl:nld nn:nor no:nor pl:pol pt:por ro:ron ru:rus sk:slk sl:slv sr:srp
    sv:swe ta:tam th:tha tr:tur uk:ukr ur:urd vi:vie yi:yid zh:chi_sim+chi_tra
    """.split()
)


class _Word(NamedTuple):
    paragraph: tuple[str, ...]
    line: str
    confidence: float
    text: str


def add_scan(picture: Callable[[], Image], draft: Draft, *, to_beat: int = 0) -> bool:
    """Add the current page's text, if OCR finds more than `to_beat` characters of it."""
    draft.job.ocr_pages += 1
    if draft.job.ocr_pages > MAX_OCR_PAGES:
        draft.note(f"Only the first {MAX_OCR_PAGES:,} scanned pages are read. Split the file.")
        return False
    try:
        words = _recognise(picture(), draft.job)
    except FileNotFoundError:
        draft.note("Tesseract is not installed, so scanned pages cannot be read.")
        return False
    except subprocess.SubprocessError:
        draft.note("Tesseract failed on a scanned page.")
        return False
    found = sum(len(word.text) for word in words)
    if found <= to_beat or fmean(word.confidence for word in words) < _LEAST_CONFIDENCE:
        return False
    for _, paragraph in groupby(words, key=lambda word: word.paragraph):
        lines = groupby(paragraph, key=lambda word: word.line)
        add_lines([join_words(word.text for word in line) for _, line in lines], draft)
    draft.report["ocr_pages"].append(draft.page or 1)
    return True


def _recognise(picture: Image, job: Job) -> list[_Word]:
    model = _MODELS.get(job.language.lower()[:2])
    pixels = BytesIO()
    picture, ruled = without_grid(picture)
    picture.save(pixels, "PPM")
    # Mode 1 finds columns, and turns a sideways page upright. Mode 6 reads straight across.
    mode = "6" if ruled > _MOSTLY_TABLE else "1"
    options = ["-l", f"{model}+eng" if model else "eng", "--psm", mode, "tsv"]
    table = subprocess.run(
        [job.tesseract, "stdin", "stdout", *options],
        input=pixels.getvalue(),
        capture_output=True,
        timeout=MAX_OCR_SECONDS_A_PAGE,
        check=True,
    ).stdout.decode(errors="replace")
    rows = (line.split("\t") for line in table.split("\n")[1:] if line)
    return [
        _Word(tuple(row[2:4]), row[4], float(row[10]), row[11]) for row in rows if row[11].strip()
    ]
