"""Hands out what was uploaded, in a way that no browser will run."""

from io import BytesIO
from uuid import UUID

from django.core.files.storage import default_storage
from django.http import FileResponse

from accounts import audit
from accounts.access import find
from accounts.errors import NotFound
from accounts.models import Member
from search import access
from search.models import Version, VersionText


def readable_version(document_id: UUID, number: int | None = None) -> Version:
    """The live one by default. Postgres shows the others to managers alone."""
    document = find(access.documents(), document_id)
    versions = document.versions.all()
    if number is None and document.live_version_id:
        version = versions.filter(id=document.live_version_id).first()
    else:
        version = versions.filter(number=number or document.newest_number).first()
    if version is None:
        raise NotFound("version")
    return version


def download(member: Member, document_id: UUID, number: int | None = None) -> FileResponse:
    version = readable_version(document_id, number)
    audit.record(member, "document.downloaded", document_id, version=version.number)
    audit.record_exposure(member, "download", [version.id])
    name = version.filename or f"{version.title or 'document'}.txt"
    response = FileResponse(
        default_storage.open(version.file)
        if version.file
        else BytesIO(VersionText.objects.get(version=version).text.encode()),
        as_attachment=True,
        filename=" ".join(name.split()),
        content_type="application/octet-stream",
    )
    response["Content-Security-Policy"] = "sandbox; default-src 'none'"
    return response
