from typing import Any, get_args

from django.core.management import CommandParser
from rich.console import Console
from rich.text import Text

from accounts.commands import MemberCommand
from accounts.errors import Refused
from search.access import live_index_of
from search.analysis import analyzer_for
from search.retrieval.places import whole_place
from search.retrieval.service import Mode, retrieve
from search.retrieval.snippets import flowing, snippet
from search.terminal import printable


class Command(MemberCommand):
    help = "Search the documents that a member may read."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("query", nargs="+")
        parser.add_argument("--limit", type=int, default=5, metavar="N", help="up to 100 (5)")
        parser.add_argument("--mode", choices=get_args(Mode), default="hybrid")
        super().add_arguments(parser)

    def handle(self, query: list[str], limit: int, mode: Mode, **options: Any) -> None:
        if not 1 <= limit <= 100:
            raise Refused("--limit must be from 1 to 100.")
        member, words = self.member(options), " ".join(query)
        index = live_index_of(member)
        found = retrieve(member, words, limit=limit, mode=mode, index=index)
        console = Console(file=self.stdout._out, highlight=False, markup=False, emoji=False)
        for notice in found.notices:
            self.stderr.write(printable(notice))
        for hit in found.hits:
            console.print(printable(whole_place(hit)), style="bold")
            pieces = snippet(
                flowing(hit.text, hit.title), words, analyzer_for(index.language)
            ).pieces()
            styled = ((printable(text), "yellow" if marked else "") for text, marked in pieces)
            console.print(Text.assemble(*styled), end="\n\n")
        if not found.hits:
            console.print("Nothing found.")
