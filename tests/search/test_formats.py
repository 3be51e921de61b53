import base64
import datetime
import os
from email.message import EmailMessage
from io import BytesIO
from itertools import product

import pytest
from django.conf import settings
from PIL import Image, ImageDraw

from search.parsing import UnreadableFile, limits, parse_file
from tests.files import archive, docx, pdf, scan, xlsx

TABLE = "Ort,Betrag\nZürich,1200\nKöln,950\nMünchen,1400\n"


@pytest.fixture
def read(tmp_path, database):
    def parse(name, content):
        (tmp_path / "file").write_bytes(content)
        return parse_file(tmp_path / "file", name, language="en", tesseract=settings.TESSERACT)

    return parse


def mail():
    message = EmailMessage()
    message["Subject"] = "Plans"
    message.set_content("See the attachment.")
    message.add_attachment(
        docx("The vault opens at nine."), "application", "octet-stream", filename="a.docx"
    )
    return message.as_bytes()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "The vault opens at nine.".encode("utf-16")),
        ("a.MD", b"---\ntitle: T\n---\n# H\n\nThe **vault** opens at [nine](x)."),
        (
            "a.html",
            b"<nav>Skip me</nav><main><p>The vault opens at nine.</p><script>Skip me</script>",
        ),
        ("a.json", b'{"rules": [{"text": "The vault opens at nine."}]}'),
        ("a.rtf", rb"{\rtf1\ansi The vault opens at nine.\par}"),
        ("a.pdf", pdf(["The vault opens at nine."])),
        ("a.docx", docx("The vault opens at nine.")),
        ("renamed.doc", docx("The vault opens at nine.")),
        ("a.png", scan("The vault opens at nine.")),
        ("scanned.pdf", scan("The vault opens at nine.", "PDF")),
        ("a.eml", mail()),
        ("a.zip", archive({"in/a.txt": "The vault opens at nine.", "a.exe": "Skip me"})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_format_yields_its_words_and_nothing_else(read, name, content):
    text = read(name, content).text
    assert "The vault opens at nine." in text
    assert "Skip me" not in text


@pytest.mark.parametrize(
    "saved",
    [
        TABLE.encode("utf-8-sig"),
        TABLE.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        TABLE.replace(",", "\t").encode("utf-16"),
        f"Costs 2026,\n,\n{TABLE},\n".encode(),
        f"sep=,\n{TABLE}".encode(),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, saved):
    extraction = read("a.csv", saved)
    rows = [
        (b.kind, extraction.text[b.start : b.end]) for b in extraction.blocks if "row" in b.kind
    ]
    assert rows[:2] == [("header_row", "Ort | Betrag"), ("row", "Zürich | 1200")]


def test_cells_read_as_they_are_displayed(read):
    rows = [["Day", "Share", "Cost"], [datetime.date(2026, 3, 1), 0.125, 1200.5]]
    assert (
        "2026-03-01 | 12.5% | 1,200.50"
        in read("a.xlsx", xlsx(rows, ["yyyy-mm-dd", "0.0%", "#,##0.00"])).text
    )


def test_the_report_names_the_pages_read_by_ocr(read):
    report = read("a.pdf", scan("The vault opens at nine.", "PDF")).report
    assert (report["pages"], report["pages_read"], report["ocr_pages"]) == (1, 1, [1])


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.txt", bytes(range(256)) * 20, "binary|not text|readable"),
        ("a.txt", base64.encodebytes(os.urandom(6000)), "encoded|readable|base64"),
        ("a.docx", b"PK\3\4 cut short", "damaged"),
        ("a.pdf", pdf([""]), "no text|empty"),
        ("a.txt", b" \n", "empty"),
    ],
    ids=["binary", "base64", "damaged", "blank", "empty"],
)
def test_garbage_is_refused_with_its_reason(read, name, content, reason):
    with pytest.raises(UnreadableFile, match=reason):
        read(name, content)


def test_an_archive_that_claims_to_expand_past_the_limit_is_not_unpacked(read):
    bomb = bytearray(archive({"a.txt": "small"}))
    size = bomb.rindex(b"PK\1\2") + 24
    bomb[size : size + 4] = (limits.MAX_EXPANDED_BYTES + 1).to_bytes(4, "little")
    with pytest.raises(UnreadableFile, match="expands to more"):
        read("a.zip", bytes(bomb))


def test_a_reader_that_runs_out_of_memory_fails_alone(read, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MAX_MEMORY_BYTES", 1)
        with pytest.raises(UnreadableFile, match="memory"):
            read("a.txt", b"word " * 2_000_000)
    assert read("a.txt", b"Still working.").text == "Still working."


def test_a_scanned_table_is_read_row_by_row_through_its_lines(read):
    picture, file = Image.new("RGB", (1600, 700), "white"), BytesIO()
    draw = ImageDraw.Draw(picture)
    rows = [("City", "Hotel", "Meals"), ("Berlin", "140", "45"), ("London", "210", "60")]
    for (down, row), across in product(enumerate(rows), range(3)):
        left, top = 100 + 450 * across, 100 + 150 * down
        draw.rectangle((left, top, left + 450, top + 150), outline="black", width=2)
        draw.text((left + 20, top + 50), row[across], "black", font_size=40)
    picture.save(file, "PNG")
    assert "London | 210 | 60" in read("a.png", file.getvalue()).text
