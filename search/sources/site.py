"""A website: the pages that a sitemap names, or those linked under one address."""

import hashlib
import mimetypes
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.robotparser import RobotFileParser
from uuid import uuid4

import httpx
from django.core.files import File
from selectolax.lexbor import LexborHTMLParser

from accounts.errors import Refused
from search.parsing import SUPPORTED_SUFFIXES
from search.sources.connector import Listing, get

MAX_PAGES = 5000
_GONE = (404, 410)


class Site:
    """Only fetching a page shows whether it has changed, so listing keeps each in `scratch`."""

    def __init__(
        self,
        location: str,
        known: Collection[str],
        client: httpx.Client,
        scratch: Path,
        heartbeat: Callable[[], None],
    ) -> None:
        self._known = known
        self._start = httpx.URL(location).copy_with(fragment=None)
        self._client, self._scratch, self._heartbeat = client, scratch, heartbeat
        self._kept: dict[str, tuple[Path, str]] = {}

    def list(self) -> Listing:
        listing, robots = Listing(), self._robots()
        waiting, seen = deque([(self._start, True)]), {self._start}
        while waiting:
            url, follows_links = waiting.popleft()
            self._heartbeat()
            try:
                found = list(self._visit(url, follows_links, listing))
            except Refused as refusal:
                listing.faults.append(f"{url}: {refusal}")
                continue
            for link, follows in found:
                if link not in seen and robots.can_fetch("Citewell", str(link)):
                    if len(seen) == MAX_PAGES:
                        listing.faults = [f"Only the first {MAX_PAGES:,} pages are read."]
                        break
                    seen.add(link)
                    waiting.append((link, follows))
        if listing.faults and listing.stamps:
            unlisted = (name for name in self._known if name not in listing.stamps)
            allowed = {httpx.URL(name) for name in unlisted if robots.can_fetch("Citewell", name)}
            self._look_for_gone(allowed - seen, listing)
        return listing

    def _look_for_gone(self, unvisited: set[httpx.URL], listing: Listing) -> None:
        """Or one broken link would keep every removed page searchable for good."""
        for url in unvisited:
            self._heartbeat()
            with suppress(Refused):
                if get(self._client, url).status_code in _GONE:
                    listing.gone.add(str(url))

    def fetch(self, name: str) -> File[Any]:
        path, filename = self._kept[name]
        return File(path.open("rb"), filename)

    def _robots(self) -> RobotFileParser:
        reply = get(self._client, self._start.join("/robots.txt"))
        robots = RobotFileParser()
        robots.parse(reply.text.splitlines() if reply.is_success else [])
        return robots

    def _visit(
        self, url: httpx.URL, follows_links: bool, listing: Listing
    ) -> Iterator[tuple[httpx.URL, bool]]:
        reply = get(self._client, url)
        kind = reply.headers.get("Content-Type", "").partition(";")[0].strip()
        if url == self._start:
            is_moved = _place(reply.url) != _place(url) and str(reply.url) not in self._known
            if is_moved and self._known and kind == "text/html":  # A sign-in page, most likely.
                raise Refused(f"It now leads to {reply.url}. If it has moved, add it again.")
            self._start = reply.url
        elif reply.status_code in _GONE:
            listing.gone.add(str(url))
            return
        if not reply.is_success or reply.url.host != self._start.host:
            raise Refused(f"It answered {reply.status_code} from {reply.url.host}.")
        if kind in ("application/xml", "text/xml"):
            named = (node.text().strip() for node in LexborHTMLParser(reply.text).css("loc"))
            yield from ((link, False) for link in self._on_site(reply.url, named, "/"))
            return
        self._keep(reply, kind, listing)
        if follows_links and kind == "text/html":
            links = (
                node.attributes["href"] or ""
                for node in LexborHTMLParser(reply.text).css("a[href]")
            )
            under = self._start.path.rpartition("/")[0] + "/"
            yield from ((link, True) for link in self._on_site(reply.url, links, under))

    def _on_site(self, base: httpx.URL, links: Iterator[str], under: str) -> Iterator[httpx.URL]:
        for link in links:
            with suppress(httpx.InvalidURL, ValueError):
                url = base.join(link).copy_with(fragment=None)
                if url.netloc == self._start.netloc and url.path.startswith(under):
                    yield url

    def _keep(self, reply: httpx.Response, kind: str, listing: Listing) -> None:
        named = PurePosixPath(reply.url.path)
        is_vague = kind in ("", "application/octet-stream", "text/plain") and named.suffix
        suffix = named.suffix.lower() if is_vague else mimetypes.guess_extension(kind)
        if suffix in SUPPORTED_SUFFIXES and not kind.startswith("image/"):
            name, stamp = str(reply.url), hashlib.sha256(_substance(reply, kind)).hexdigest()
            (copy := self._scratch / uuid4().hex).write_bytes(reply.content)
            self._kept[name] = copy, f"{named.stem or reply.url.host}{suffix}"
            listing.stamps[name] = stamp


def _substance(reply: httpx.Response, kind: str) -> bytes:
    """Many pages carry a token that is new on every visit, and is no reason for a new version."""
    if kind != "text/html":
        return reply.content
    page = LexborHTMLParser(reply.content.decode("latin-1"))  # Any change of a byte shows.
    page.strip_tags(["script", "style"])
    described = (node.attributes["alt"] or "" for node in page.css("img[alt]"))
    return " ".join([page.text(separator=" "), *described]).encode()


def _place(url: httpx.URL) -> str:
    """What stays the same when a page moves to https, or gains a slash or a www."""
    return url.host.removeprefix("www.") + url.path.rstrip("/")
