"""Small files in real formats."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile


def pdf(pages):
    """Each page is lines of plain ASCII text."""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for page in pages:
        escaped = page.replace("\\", "").replace("(", r"\(").replace(")", r"\)")
        lines = "".join(f"({line}) Tj T* " for line in escaped.splitlines())
        drawing = f"BT /F 11 Tf 14 TL 60 760 Td {lines}ET"
        objects.append(f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    file, table = BytesIO(), ["0000000000 65535 f \n"]
    file.write(b"%PDF-1.4\n")
    for number, body in enumerate(objects, 1):
        table.append(f"{file.tell():010} 00000 n \n")
        file.write(f"{number} 0 obj\n{body}\nendobj\n".encode("ascii", "ignore"))
    trailer = f"trailer<</Size {len(table)}/Root 1 0 R>>\nstartxref\n{file.tell()}\n%%EOF"
    return file.getvalue() + f"xref\n0 {len(table)}\n{''.join(table)}{trailer}".encode()


def archive(files):
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return file.getvalue()


def docx(*paragraphs):
    base = "http://schemas.openxmlformats.org"
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in paragraphs)
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    return archive(
        {
            "[Content_Types].xml": f'<Types xmlns="{base}/package/2006/content-types">'
            f'<Override PartName="/word/document.xml" ContentType="{kind}"/></Types>',
            "_rels/.rels": f'<Relationships xmlns="{base}/package/2006/relationships">'
            f'<Relationship Id="a" Target="word/document.xml" '
            f'Type="{base}/officeDocument/2006/relationships/officeDocument"/></Relationships>',
            "word/document.xml": f'<w:document xmlns:w="{base}/wordprocessingml/2006/main">'
            f"<w:body>{body}</w:body></w:document>",
        }
    )


def xlsx(rows, formats=()):
    """`formats` are the columns' number formats."""
    from openpyxl import Workbook

    book, file = Workbook(), BytesIO()
    for row in rows:
        book.active.append(row)
    for column, number_format in zip(book.active.columns, formats, strict=False):
        for cell in column:
            cell.number_format = number_format
    book.save(file)
    return file.getvalue()


def scan(text, kind="PNG"):
    from PIL import Image, ImageDraw

    picture, file = Image.new("RGB", (1654, 2339), "white"), BytesIO()
    ImageDraw.Draw(picture).text((50, 100), text, "black", font_size=48)
    picture.save(file, kind, resolution=200)
    return file.getvalue()
