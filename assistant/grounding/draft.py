"""An answer in the making."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from assistant.events import Citation
from search.retrieval.places import Span


@dataclass
class Draft:
    text: str = ""
    unsupported: list[str] = field(default_factory=list)
    _numbers: dict[Span, int] = field(default_factory=dict)

    @property
    def citations(self) -> list[Citation]:
        return [Citation(number=number, **vars(span)) for span, number in self._numbers.items()]

    def cite(self, spans: Iterable[Span]) -> None:
        """Add markers to the text. Spans are numbered in the order of their first use."""
        numbers = [self._numbers.setdefault(span, len(self._numbers) + 1) for span in spans]
        self.text += " " + "".join(f"[{number}]" for number in numbers)
