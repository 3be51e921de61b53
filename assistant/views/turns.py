"""A turn, made ready for its template."""

from dataclasses import dataclass
from typing import Any

from django.utils.safestring import mark_safe

from accounts.models import Workspace
from assistant.history import PastTurn
from assistant.rendering import render_answer
from search.retrieval.places import Span, address_of, place


@dataclass
class ShownTurn:
    past: PastTurn
    workspace: Workspace

    @property
    def html(self) -> str:
        answer = self.past.answer
        assert answer
        cited = ((each, address_of(self.workspace, each)) for each in self.past.citations)
        return mark_safe(render_answer(answer.text, cited, answer.unsupported))

    @property
    def cited(self) -> list[dict[str, Any]]:
        """One card for each place, with the numbers of all its citations."""
        cards: dict[object, dict[str, Any]] = {}
        for citation in self.past.citations:
            spot = citation.version, citation.page, citation.heading
            cards.setdefault(spot, {"first": citation, "numbers": []})["numbers"].append(
                citation.number
            )
        return list(cards.values())

    @property
    def uncited(self) -> list[Span]:
        def is_cited(source: Span) -> bool:
            return any(
                citation.version == source.version and source.start <= citation.start < source.end
                for citation in self.past.citations
            )

        return [source for source in self.past.sources if not is_cited(source)]

    @property
    def copy(self) -> str:
        """The answer with its sources, for the clipboard."""
        assert self.past.answer
        sources = (
            f"[{each.number}] {', '.join(filter(None, [each.title, place(each)]))}: “{each.quote}”"
            for each in self.past.citations
        )
        return "\n".join([self.past.answer.text, "", *sources])
