"""Tags and filters that the templates share."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django import template
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.template import Context
from django.urls import reverse
from django.utils import timezone
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString, mark_safe

from accounts.models import AuditEvent
from search.models import Document
from search.retrieval.hits import Hit
from search.retrieval.places import Span, address_of, place
from search.retrieval.snippets import flowing

register = template.Library()

LIST_NAMES = {
    "keyword": "Its words (BM25)",
    "ts_rank": "Every word, close together",
    "exact": "The exact phrase or identifier",
    "vector": "Its meaning",
    "sparse": "Related terms",
    "reranker": "The reranker",
}


@register.simple_tag(takes_context=True)
def here(context: Context, name: str, *arguments: object) -> str:
    """The address of a page in this workspace."""
    return reverse(name, args=[context["workspace"].slug, *arguments])


@register.simple_tag(takes_context=True)
def nav(context: Context, label: str, name: str, *pages_under_it: str) -> SafeString:
    is_current = context["request"].resolver_match.url_name in (name, *pages_under_it)
    current = mark_safe(' aria-current="page"' if is_current else "")
    return format_html('<a href="{}"{}>{}</a>', here(context, name), current, label)


@register.inclusion_tag("components/button.html")
def button(
    label: str, do: str, look: str = "bare", confirm: str = "", **values: object
) -> dict[str, Any]:
    return {"label": label, "do": do, "look": look, "confirm": confirm, "values": values}


@register.simple_tag(takes_context=True)
def passage_url(context: Context, span: Span | Hit) -> str:
    return address_of(context["workspace"], span)


register.filter(place)


@register.filter
def preview(span: Span) -> str:
    return flowing(span.quote[:400], span.title)


@register.filter
def marked(pieces: Iterable[tuple[str, bool]]) -> SafeString:
    return mark_safe(
        "".join(
            format_html("<mark>{}</mark>", text) if is_marked else conditional_escape(text)
            for text, is_marked in pieces
        )
    )


@register.filter
def when(moment: datetime | None) -> str:
    if moment is None:
        return ""
    is_recent = (timezone.now() - moment).days < 1
    return str(naturaltime(moment)) if is_recent else f"{moment.day} {moment:%b %Y}"


@register.filter
def list_name(name: str) -> str:
    return LIST_NAMES.get(name, name)


@register.filter
def spoken(action: str) -> str:
    return action.replace(".", " ").replace("_", " ").capitalize()


@register.filter
def detailed(value: object) -> str:
    """An audit event's details, without JSON's punctuation."""
    if isinstance(value, dict):
        return "; ".join(
            f"{name} ({detailed(inner)})"
            if isinstance(inner, dict)
            else f"{name}: {detailed(inner)}"
            for name, inner in value.items()
        )
    if isinstance(value, list):
        return ", ".join(map(detailed, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


@register.simple_tag
def with_documents(events: Iterable[AuditEvent]) -> list[tuple[AuditEvent, Document | None]]:
    """The log holds no titles. An admin is shown those of the documents that they may read."""
    events = list(events)
    documents = Document.objects.in_bulk({event.target for event in events if event.target})
    return [(event, documents.get(event.target)) for event in events]
