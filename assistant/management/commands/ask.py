from typing import Any

from django.core.management import CommandParser

from accounts.commands import MemberCommand
from assistant import answering
from assistant.events import Done, Error, Text
from search.retrieval.places import whole_place
from search.terminal import printable


class Command(MemberCommand):
    help = "Ask a question of the documents that a member may read."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("question", nargs="+")
        super().add_arguments(parser)

    def handle(self, question: list[str], **options: Any) -> None:
        asked = answering.Question(" ".join(question), history=[])
        for event in answering.ask(self.member(options), asked):
            match event:
                case Text(text, restart):
                    self.stdout.write(printable("\n\n" * restart + text), ending="")
                    self.stdout.flush()
                case Done():
                    self.stdout.write(printable("\n".join(["\n", *_notes(event)])))
                case Error():
                    raise event.refusal()


def _notes(done: Done) -> list[str]:
    labelled = [(f"[{each.number}]", each) for each in done.citations]
    sources = [
        f"{label} {whole_place(span)}"
        for label, span in [*labelled, *(("Nearest:", each) for each in done.nearest)]
    ]
    warnings = [f"No source supports: {sentence}" for sentence in done.unsupported]
    return [*sources, *warnings, *filter(None, [done.notice])]
