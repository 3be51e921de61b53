"""How often a turn finds a gold passage in its top 5, with and without the turns before it."""

from collections import defaultdict
from statistics import fmean

from benchmarks import harness


def main() -> None:
    asked = harness.options(__doc__)
    with harness.installation(asked.keep):
        from accounts.tenancy import acting_as
        from assistant.context import gather
        from assistant.grounding.followups import Exchange, readings
        from benchmarks import corpus
        from search.access import live_index
        from search.evaluation import beir
        from search.retrieval.filters import Filters

        admin, outcomes = corpus.of_folder(asked.folder), defaultdict(list)
        with acting_as(admin):
            index = live_index()
        turns = beir.questions(asked.folder)

        def finds(turn: dict, said: list[dict]) -> bool:
            history: list[Exchange] = []
            for earlier in (each["text"] for each in said if each["speaker"] == "user"):
                history.append(Exchange(earlier, "", next(iter(readings(earlier, history)))))
            hits = gather(admin, index, readings(turn["text"], history), Filters()).hits
            return any(hit.external_id in turn["grades"] for hit in hits[:5])

        # A change of subject is a first turn, put after another turn's history.
        histories = [turn["history"] for turn in turns if turn["history"]]
        for number, turn in enumerate(turns):
            alone = finds(turn, [])
            if turn["history"]:
                outcomes["Follow-up turns"].append((alone, finds(turn, turn["history"])))
            if not turn["history"] or alone:
                kind = "Turns that stand alone" if turn["history"] else "First turns"
                other = histories[(number + len(histories) // 2) % len(histories)]
                outcomes[f"{kind}, after another subject"].append((alone, finds(turn, other)))
        for kind, pairs in outcomes.items():
            without, with_history = (f"{fmean(column):.1%}" for column in zip(*pairs, strict=True))
            harness.show(kind, len(pairs), f"without history {without}", f"with {with_history}")


if __name__ == "__main__":
    main()
