import json
from pathlib import Path
from statistics import fmean
from typing import Any
from uuid import uuid4

from django.core.management import CommandParser
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from accounts import commands
from accounts.errors import Refused
from accounts.models import Member
from assistant.workspaces import create_workspace, erase_workspace
from search.actions import collections, documents
from search.actions.ranking import set_ranking
from search.evaluation import beir, learning, running
from search.evaluation.metrics import HEADLINE, ndcg
from search.evaluation.questions import Labelled
from search.ingestion.intake import Submission
from search.ingestion.waiting import jobs_left
from search.retrieval.ranking import Ranking

COLUMNS = (HEADLINE, "mrr", "recall@10", "p50_ms")


class Command(commands.Command):
    help = "Score search on a BEIR folder, in a workspace that is erased afterwards."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument("--split", default="test", help="the qrels to score (test)")
        parser.add_argument("--language", default="en", metavar="CODE", help="of the corpus (en)")
        parser.add_argument("--learn", metavar="SPLIT", help="also fit the fusion to these qrels")
        parser.add_argument("--no-rerank", action="store_true", help="skip the slowest row")
        parser.add_argument("--runs", type=Path, metavar="FOLDER", help="write TREC run files here")
        parser.add_argument("--json", action="store_true", help="print only JSON")

    def handle(self, folder: Path, split: str, learn: str | None, **options: Any) -> None:
        corpus = beir.documents(folder)
        splits = {name: beir.questions(folder, name) for name in filter(None, [split, learn])}
        if not corpus or not all(splits.values()):
            raise Refused(f"{folder} has no documents, or no query that its qrels judge.")
        admin = create_workspace(
            f"eval-{uuid4().hex}", "eval@example.com", language=options["language"]
        )
        try:
            with Progress(
                console=Console(stderr=True), transient=True, disable=options["json"]
            ) as bar:
                ids = _load(admin, corpus, bar)
                labelled = {name: _labelled(rows, ids) for name, rows in splits.items()}
                task = bar.add_task("Searching", total=None)
                runs = running.run(
                    admin, labelled[split], not options["no_rerank"], lambda: bar.advance(task)
                )
                systems = running.report(admin, labelled[split], runs)["systems"]
                if learn:
                    systems["learned"] = _learn(admin, labelled[learn], labelled[split])
        finally:
            erase_workspace(admin.workspace_id)
        if options["runs"]:
            _write_runs(
                options["runs"], runs, splits[split], {id: name for name, id in ids.items()}
            )
        self.stdout.write(json.dumps(systems)) if options["json"] else self._show(systems)

    def _show(self, systems: dict[str, Any]) -> None:
        table = Table("search", *COLUMNS, "against hybrid (95%)", box=None)
        for name, system in systems.items():
            gap = system.get("against_hybrid") or system["gain"]
            figures = (f"{system[column]:.3f}" if column in system else "" for column in COLUMNS)
            table.add_row(name, *figures, "{mean:+.3f} ({low:+.3f} to {high:+.3f})".format_map(gap))
        Console(file=self.stdout._out).print(table)
        if learned := systems.get("learned"):
            verdict = "recommended" if learned["recommended"] else "within the noise"
            self.stdout.write(
                f"\nThe learned gain is cross-validated, and {verdict}: {learned['ranking']}"
            )


def _load(admin: Member, corpus: list[dict[str, Any]], bar: Progress) -> dict[str, str]:
    """Returns document ids by external id."""
    collection = collections.create_collection(admin, "Corpus")
    ids: dict[str, str] = {}
    for start in range(0, len(corpus), 500):
        texts = [Submission.of_text(**document) for document in corpus[start : start + 500]]
        receipts = documents.upload_texts(admin, collection.id, texts)
        ids |= {str(each.document.external_id): str(each.document.id) for each in receipts}
    task = bar.add_task("Indexing", total=len(corpus))
    for left in jobs_left(admin.workspace_id):
        bar.update(task, completed=len(corpus) - left)
    return ids


def _labelled(rows: list[dict[str, Any]], ids: dict[str, str]) -> list[Labelled]:
    """A judged document that the corpus lacks still counts as missed."""
    return [
        Labelled(
            text=row["text"], grades={ids.get(name, name): g for name, g in row["grades"].items()}
        )
        for row in rows
    ]


def _learn(admin: Member, training: list[Labelled], test: list[Labelled]) -> dict[str, Any]:
    learned = learning.learn(admin, training, lambda: None)
    set_ranking(admin, Ranking(**learned["ranking"]), learned["by_kind"])
    rankings = running.run_one(admin, test, {}, lambda: None).rankings
    return learned | {
        HEADLINE: fmean(map(ndcg, rankings, (each["grades"] for each in test), strict=True))
    }


def _write_runs(
    folder: Path, runs: dict[str, running.Run], rows: list[dict[str, Any]], names: dict[str, str]
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for system, run in runs.items():
        lines = (
            f"{row['_id']} Q0 {names[document]} {rank} {1 / rank} {system}\n"
            for row, ranking in zip(rows, run.rankings, strict=True)
            for rank, document in enumerate(ranking, 1)
        )
        (folder / f"{system}.trec").write_text("".join(lines), "utf-8")
