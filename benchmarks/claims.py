"""True and false sentences built by rule from a SQuAD-style folder, for citations.py."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from search.sentences import sentence_spans

TRUE_KINDS = ("true", "paraphrased")
FALSE_KINDS = ("figure changed", "name swapped", "negated", "from another passage")
BARE_KINDS = ("bare answer, right", "bare answer, wrong")

_NUMBER = re.compile(r"(?<![\w,.])\d+(?![\w]|[,.]\d)")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*")
_AUXILIARY = re.compile(r"\b(is|was|are|were|can|could|will|would|must)( not)?\b")
_ASKS_FOR_SUBJECT = re.compile(
    r"(?:Who|What) (?=(?:is|was|are|were|\w+ed) (?!.* (?:as|to|for|of|by|in|on|called)\?))"
)
_ASKS_LAST = re.compile(r"(?<=\w )(?:what|whom?|which)(?: \w+)?(?=\?)")


class Claim(NamedTuple):
    kind: str
    sentence: str
    question: str
    given: list[str]


def build_claims(
    texts: dict[str, str], questions: list[dict[str, Any]], each: int, seed: int
) -> list[Claim]:
    """`each` claims of every kind. Half of the false ones start from a paraphrase."""
    chance = random.Random(seed)
    ids = list(texts)
    found: dict[str, list[Claim]] = defaultdict(list)
    for question in chance.sample(questions, len(questions)):
        asked, gold, answer = question["text"].strip(), question["gold"], question["answers"][0]
        paraphrase = _as_statement(asked, answer)
        sentences = [texts[gold][start:end] for start, end in sentence_spans(texts[gold])]
        original = next((sentence for sentence in sentences if answer in sentence), "")
        if not paraphrase or not original:
            continue
        # Neighbours in the corpus are on the same subject, which makes them hard to tell apart.
        others = [ids[(ids.index(gold) + step) % len(ids)] for step in (-1, 1, 2, -2)]
        given = chance.sample([gold, *others[:3]], 4)
        base = chance.choice([original, paraphrase])
        made = [("true", original), ("paraphrased", paraphrase)]
        made += _falsified(base, f"{texts[gold]} {texts[others[0]]}", chance)
        made += _bare(answer, asked, " ".join(texts[each] for each in given))
        for kind, sentence in made:
            found[kind].append(Claim(kind, sentence, asked, given))
        found[FALSE_KINDS[-1]].append(Claim(FALSE_KINDS[-1], base, asked, others))
    return [claim for claims in found.values() for claim in claims[:each]]


def _as_statement(question: str, answer: str) -> str:
    """People wrote the questions in their own words, so putting the answer in paraphrases."""
    match = _ASKS_FOR_SUBJECT.match(question) or _ASKS_LAST.search(question)
    if not match or not question.endswith("?"):
        return ""
    statement = f"{question[: match.start()]}{answer.rstrip('.')} {question[match.end() : -1]}"
    return f"{statement[0].upper()}{statement[1:].rstrip()}."


def _falsified(sentence: str, nearby: str, chance: random.Random) -> Iterator[tuple[str, str]]:
    """Figures and names are swapped for others that the passages do hold, where there are any."""
    for kind, pattern in (("figure changed", _NUMBER), ("name swapped", _NAME)):
        if matches := list(pattern.finditer(sentence)):
            old = chance.choice(matches)
            options = [new for new in pattern.findall(nearby) if _is_new(new, sentence)]
            options += [str(int(old[0]) + 3)] if old[0].isdigit() else []
            if options:
                yield kind, sentence[: old.start()] + chance.choice(options) + sentence[old.end() :]
    if _AUXILIARY.search(sentence):
        yield "negated", _AUXILIARY.sub(lambda m: m[1] if m[2] else f"{m[1]} not", sentence, 1)


def _bare(answer: str, question: str, given: str) -> Iterator[tuple[str, str]]:
    """An answer that is only a figure or a name, and the first other one that the passages hold."""
    for pattern in (_NUMBER, _NAME):
        if pattern.fullmatch(f"a {answer}", 2):
            others = (new for new in pattern.findall(given) if _is_new(new, question + answer))
            yield from zip(BARE_KINDS, [answer, *others], strict=False)


def _is_new(words: str, sentence: str) -> bool:
    return not any(word in sentence for word in words.split())
