"""An S3-compatible bucket. botocore signs each request, and the guarded client sends it."""

from typing import Any
from urllib.parse import quote, urlencode
from xml.etree import ElementTree

import httpx
from django.core.files import File
from django.core.files.base import ContentFile

from accounts.errors import Refused
from accounts.sealing import unseal
from search.models import Source
from search.sources.connector import MAX_ITEMS, Listing, get
from search.sources.folder import is_clutter


class Bucket:
    """Its location is https://HOST/BUCKET, with a folder after it if only a part is wanted."""

    def __init__(self, source: Source, client: httpx.Client) -> None:
        url = httpx.URL(source.location)
        bucket, _, folder = url.path.strip("/").partition("/")
        self._prefix = folder and f"{folder}/"  # Or hr would take in hr-confidential.
        if not bucket:
            raise Refused("A bucket's address looks like https://HOST/BUCKET/FOLDER.")
        self._url = f"{url.scheme}://{url.netloc.decode()}/{quote(bucket)}"
        self._source, self._client = source, client

    def list(self) -> Listing:
        listing, asked = Listing(), {"list-type": "2", "prefix": self._prefix}
        for _ in range(MAX_ITEMS // 100):
            try:
                page = ElementTree.fromstring(self._get(f"?{urlencode(asked, quote_via=quote)}"))
            except ElementTree.ParseError:
                raise Refused("That address did not answer as a bucket does.") from None
            for entry in page.iterfind("{*}Contents"):
                key = entry.findtext("{*}Key", "")
                if not key.endswith("/") and not any(map(is_clutter, key.split("/"))):
                    listing.stamps[key] = entry.findtext("{*}ETag", "")
            if page.findtext("{*}IsTruncated") != "true":
                return listing
            asked["continuation-token"] = page.findtext("{*}NextContinuationToken", "")
        raise Refused("The bucket's listing does not end.")

    def fetch(self, name: str) -> File[Any]:
        return ContentFile(self._get(f"/{quote(name)}"), name)

    def _get(self, path: str) -> bytes:
        from botocore.auth import S3SigV4Auth
        from botocore.awsrequest import AWSRequest
        from botocore.credentials import Credentials

        request, source = AWSRequest("GET", self._url + path), self._source
        if source.access_key:
            credentials = Credentials(source.access_key, unseal(source.sealed_secret))
            S3SigV4Auth(credentials, "s3", source.region or "us-east-1").add_auth(request)
        reply = get(
            self._client, request.url, headers=dict(request.headers), follow_redirects=False
        )
        if not reply.is_success:
            raise Refused(f"The bucket answered {reply.status_code}. Check its keys and region.")
        return reply.content
