"""The parts of a sentence that a paraphrase may not change: figures, names and negation."""

import regex

from search.analysis import fold

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_NUMBER_WORDS = (
    {word: value for value, word in enumerate(_UNITS)}
    | {word: 10 * value for value, word in enumerate(_TENS, 2)}
    | {word: value for value, word in enumerate(_ORDINALS, 1)}
    | {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
)
# More often a figure of speech than a count: they may back a figure, and need no backing.
_IDIOMATIC = {"one", "first", "second"}
_FIGURE = regex.compile(
    r"(?P<grouped>\d{1,3}(?:[,.'’ ]\d{3})+(?!\d))(?P<cents>[.,]\d+)?|\d+(?:[.,]\d+)*"
    rf"|\b(?P<tens>{'|'.join(_TENS)})[- ](?P<unit>{'|'.join(_UNITS[1:10])})\b"
    rf"|\b(?P<word>{'|'.join(_NUMBER_WORDS)})\b"
)
_CAPITALISED = regex.compile(r"(?<=[^\s.:;!?\"“(|]\s{0,2}\b)\p{Lu}\p{L}+|\b\p{L}+\p{Lu}\p{L}*")
_GERMAN_NAME = regex.compile(
    r"\b\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)+(?<=\w \w+ \w+)|\b\p{L}+\p{Lu}\p{L}*"
)
_LONG_NAME = regex.compile(r"\b\p{Lu}\p{Ll}+(?: (?:of |and )?\p{Lu}\p{Ll}+){1,5}")
_REFERS_BACK = regex.compile(
    r"\b(?:he|she|his|her|er|sie|ihre?|seine?|il|elle|él|ella)\b"
    r"|^(?:\w+ ){0,5}?(?:it|its|they|their|this|these|you|your|we|our|es)\b",
    regex.IGNORECASE,
)
_NEGATION = regex.compile(
    r"n['’]t\b|\b(?:not(?! only| just)|no(?![,.])|never|cannot|neither|nor|none|nobody|nothing"
    r"|nicht(?! nur)|kein\w{0,2}|niemals|nie|pas|jamais|aucune?|nunca|não|non(?!-)|niet|geen|inte"
    r"|ikke|не|нет|لا|لم|لن|ليس)\b|不(?![仅同久过少断])|没|未(?!来)|无法|ない|ません|않"
)


def figures(text: str, *, idioms: bool = True) -> set[str]:
    """Numbers in one spelling: 1,500.50, 1.500,5 and 1 500.5 agree, as do 12 and twelve."""
    found = set()
    for match in _FIGURE.finditer(fold(text)):
        if match["tens"]:
            found.add(str(_NUMBER_WORDS[match["tens"]] + _NUMBER_WORDS[match["unit"]]))
        elif match["word"]:
            if idioms or match["word"] not in _IDIOMATIC:
                found.add(str(_NUMBER_WORDS[match["word"]]))
        else:
            found.add(_in_digits(match))
    return found


def _in_digits(match: regex.Match[str]) -> str:
    written = match[0]
    if match["grouped"]:
        written = regex.sub(r"\D", "", match["grouped"]) + (match["cents"] or "")
    written = regex.sub(r"\d", lambda digit: str(int(digit[0])), written).replace(",", ".")
    if written.count(".") == 1:
        written = written.rstrip("0").rstrip(".")
    return written.lstrip("0") or "0"


def names(sentence: str, language: str) -> list[str]:
    """Words that capitals mark as names, months or codes. German gives every noun a capital."""
    return (_GERMAN_NAME if language == "de" else _CAPITALISED).findall(sentence)


def abbreviations(text: str) -> list[str]:
    """What its longer names are also called: Human Resources is HR."""
    names = _LONG_NAME.findall(text, overlapped=True)
    return ["".join(filter(str.isupper, name)) for name in names]


def negated(text: str) -> list[str]:
    """What follows each negation, up to the end of its clause."""
    lowered = text.lower()
    return [
        regex.split(r"[,;:.，。；(]", lowered[match.end() : match.end() + 60])[0]
        for match in _NEGATION.finditer(lowered)
    ]


def refers_back(sentence: str) -> bool:
    return bool(_REFERS_BACK.search(sentence))


def is_bare(sentence: str) -> bool:
    """A name or a figure by itself, such as "25 days", which says nothing without its question."""
    words = sentence.split()
    is_paired = "|" in sentence or ": " in sentence
    is_short = len(words) <= 5 and len(regex.findall(r"\p{Lo}", sentence)) <= 6
    return is_short and not is_paired and sum(word.islower() for word in words[1:]) <= 1
