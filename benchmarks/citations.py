"""How well sentences are checked, on a SQuAD-style folder. With --model, a real endpoint's too."""

import random
from collections import Counter, defaultdict
from statistics import fmean
from typing import Any
from uuid import uuid4

from benchmarks import harness


def main() -> None:
    asked = harness.options(__doc__, each=60, seed=1, url="", model="", questions=50)
    with harness.installation(asked.keep):
        from search.evaluation import beir

        texts = {each["external_id"]: each["text"] for each in beir.documents(asked.folder)}
        questions = [each | {"gold": min(each["grades"])} for each in beir.questions(asked.folder)]
        if asked.url:
            through_a_model(asked, random.Random(asked.seed).sample(questions, asked.questions))
        else:
            made_up_sentences(texts, questions, asked.each, asked.seed)


def made_up_sentences(texts: dict[str, str], questions: list[Any], each: int, seed: int) -> None:
    from django.conf import settings

    from assistant.grounding.checking import Checker
    from benchmarks.claims import BARE_KINDS, FALSE_KINDS, TRUE_KINDS, build_claims
    from search.inference import default_entailment, load_classifier
    from search.retrieval.hits import Hit

    def passage(name: str, number: int) -> Hit:
        text, title = texts[name], name.partition("#")[0].replace("_", " ")
        return Hit(
            number,
            uuid4(),
            uuid4(),
            "",
            "",
            None,
            0,
            len(text),
            text,
            name,
            title,
            None,
            "",
            None,
            0,
        )

    model, flagged = (
        load_classifier(default_entailment("en"), settings.MODELS_DIR),
        defaultdict(list),
    )
    for claim in build_claims(texts, questions, each, seed):
        given = [passage(name, n) for n, name in enumerate(claim.given)]
        checker = Checker(given, "en", model, claim.question)
        flagged[claim.kind].append(not checker.support(claim.sentence))
    rows = {kind: [kind] for kind in TRUE_KINDS + FALSE_KINDS + BARE_KINDS}
    rows |= {"all true sentences": TRUE_KINDS, "all false sentences": FALSE_KINDS}
    for name, kinds in rows.items():
        outcomes = [outcome for kind in kinds for outcome in flagged[kind]]
        harness.show(name, len(outcomes), f"{fmean(outcomes):.1%} flagged")


def through_a_model(asked: Any, questions: list[Any]) -> None:
    """The model's own markers are read from its raw text, and set beside the checked citations."""
    from unittest import mock

    from django.test import override_settings

    from assistant import answering, prompts
    from assistant.grounding.markers import take_markers
    from assistant.grounding.writing import Writer
    from benchmarks import corpus

    admin, before, after, seen = corpus.of_folder(asked.folder), [], [], {}
    outcomes: Counter[str] = Counter()
    make_prompt, feed = prompts.answer_prompt, Writer.feed

    def prompt(*arguments: Any) -> Any:
        seen["prompt"] = make_prompt(*arguments)
        return seen["prompt"]

    def overhear(writer: Writer, raw: str) -> str:
        seen["raw"] += raw
        return feed(writer, raw)

    with (
        override_settings(LLM_URL=asked.url, LLM_MODEL=asked.model),
        mock.patch.object(prompts, "answer_prompt", prompt),
        mock.patch.object(Writer, "feed", overhear),
    ):
        for count, question in enumerate(questions, 1):
            seen["raw"] = ""
            done = answering.final(
                answering.ask(admin, answering.Question(question["text"], history=[]))
            )
            if seen["raw"] and done.mode != "quoted":
                given = dict(enumerate((hit.external_id for hit in seen["prompt"].passages), 1))
                before += [
                    given.get(number) == question["gold"] for number in take_markers(seen["raw"])[1]
                ]
                after += [citation.external_id == question["gold"] for citation in done.citations]
            cites_gold = any(each.external_id == question["gold"] for each in done.citations)
            kind = "the gold passage" if cites_gold else "others" if done.citations else "nothing"
            outcomes[f"{done.mode}, citing {kind}"] += 1
            harness.show(
                count,
                done.mode,
                f"before {sum(before)}/{len(before)}",
                f"after {sum(after)}/{len(after)}",
                repr(done.answer[:100]),
            )
    for outcome, count in outcomes.most_common():
        harness.show(outcome, count)


if __name__ == "__main__":
    main()
