"""What each option of a search costs, over HTTP."""

from functools import partial
from typing import Any

from benchmarks import harness

SHARES = (1, 0.5, 0.1, 0.01)


def main() -> None:
    asked = harness.options(__doc__, chunks=0, questions=50)
    with harness.installation(asked.keep):
        from benchmarks import corpus
        from search.evaluation import beir

        admin = corpus.of_folder(asked.folder, asked.chunks)
        queries = [each["text"] for each in beir.questions(asked.folder)][: asked.questions]
        cases = {
            "None": {},
            "Snippets, by document": {"snippets": True, "group_by_document": True},
            "Reranked": {"rerank": True},
            **date_filters(admin),
        }
        harness.show("Options", "p50 ms", "p95 ms")
        with harness.web_server() as url:
            client = harness.Client(url, admin)
            for name, options in cases.items():
                times = harness.milliseconds(partial(client.search, **options), queries * 2)
                harness.show(name, *harness.p50_p95(times[len(queries) :]))


def date_filters(admin: Any) -> dict[str, dict[str, Any]]:
    from accounts.tenancy import as_worker
    from search.models import Document

    with as_worker(admin.workspace_id):
        dates = list(Document.objects.order_by("-updated_at").values_list("updated_at", flat=True))
    return {
        f"A date that {share:.0%} of documents pass": {
            "filters": {"updated_after": dates[round(share * (len(dates) - 1))]}
        }
        for share in SHARES
    }


if __name__ == "__main__":
    main()
