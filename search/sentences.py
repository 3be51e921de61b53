"""Where sentences begin and end, in any script."""

import re

_CLOSERS = r"""["'”’»)\]」』）]*"""
_BREAK = re.compile(
    rf"""(?P<stop>(?<![.!?…])[.!?…]++{_CLOSERS}+(?:\[\d{{1,3}}\])*+)(?=\s)"""
    rf"|(?P<sure>[。！？؟۔।॥።]++{_CLOSERS}+)"
    r"|\n"
)
_NEXT_CHARACTER = re.compile(r"""\s*+["'“‘«(\[]*+(.)""")
_NEXT_WORD = re.compile(r"\s*(\w+)")
_LAST_WORD = re.compile(r"[\w.]+$")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]|[^\W\d]")
_LIST_NUMBER = re.compile(r"\s*(?:#+ )?\d{1,3}(?:\.\d{1,3})*")
_STARTS_A_BLOCK = re.compile(r"\s*(?:[-*+•◦▪–#]+\s|\(?\w{1,2}[.)]\s|```|[-=]{3}|[\w -]{1,25}: )")
_BEFORE_A_NAME = re.compile(
    "mr|mrs|ms|dr|prof|rev|hon|st|mt|ft|gen|col|lt|sgt|capt|gov|sen|rep|vs|v|cf|e\\.g|i\\.e|viz"
    "|approx|ca|incl|excl|bzw|vgl|ggf|evtl|inkl|z\\.b|d\\.h|hr|fr|mme|mlle|sra|mio|mrd"
)
_BEFORE_A_NUMBER = re.compile(
    "nos?|nr|figs?|eq|sec|art|abs|ch|vol|pp?|para|tel|ext|max|min|al|c|est"
    "|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
)
_AFTER_A_NAME = re.compile("inc|ltd|co|corp|bros|jr|sr|etc|al|dept|ave")
_SENTENCE_OPENER = re.compile("The|This|These|That|It|In|If|He|She|They|We|You|There|However|But")
_AFTER_AN_ORDINAL = re.compile(
    "Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember"
    "|Jahrhunderts?"
)
_WRAP_WIDTHS = range(55, 130)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the white space around it."""
    spans: list[tuple[int, int]] = []
    start = 0
    for mark in _BREAK.finditer(text):
        if mark["stop"]:
            if not _stop_ends_sentence(text, start, mark):
                continue
        elif not mark["sure"] and _is_hard_wrap(text, mark.start()):
            continue
        _add_trimmed(spans, text, start, mark.end())
        start = mark.end()
    _add_trimmed(spans, text, start, len(text))
    return spans


def _add_trimmed(spans: list[tuple[int, int]], text: str, start: int, end: int) -> None:
    sentence = text[start:end].lstrip()
    if sentence:
        start = end - len(sentence)
        spans.append((start, start + len(sentence.rstrip())))


def _stop_ends_sentence(text: str, start: int, mark: re.Match[str]) -> bool:
    following = _NEXT_CHARACTER.match(text, mark.end())
    if not following:
        return True
    if mark[0] != ".":
        return not following[1].islower()
    stop = mark.start()
    if _LIST_NUMBER.fullmatch(text, start, min(stop, start + 30)) and stop - start < 30:
        return False
    last_word = _LAST_WORD.search(text, max(start, stop - 12), stop)
    next_word = _NEXT_WORD.match(text, mark.end(), mark.end() + 30)
    return not last_word or not _is_abbreviation(
        last_word[0], following[1], next_word[1] if next_word else ""
    )


def _is_abbreviation(word: str, next_character: str, next_word: str) -> bool:
    lowered = word.lower()
    if word.isdigit():
        return len(word) <= 2 and bool(_AFTER_AN_ORDINAL.fullmatch(next_word))
    if _BEFORE_A_NAME.fullmatch(lowered) and not word.isupper():
        return True
    if _BEFORE_A_NUMBER.fullmatch(lowered) and next_character.isdigit():
        return True
    if _INITIALS.fullmatch(word):
        return not _SENTENCE_OPENER.fullmatch(next_word)
    return bool(_AFTER_A_NAME.fullmatch(lowered)) and not next_character.isupper()


def _is_hard_wrap(text: str, newline: int) -> bool:
    """Whether this line break only keeps a sentence within a fixed width."""
    reach = _WRAP_WIDTHS.stop + 1
    before = text[max(0, newline - reach) : newline].rpartition("\n")[2].strip()
    after = text[newline + 1 : newline + reach].partition("\n")[0].strip()
    if not before or not after or before[0] == "#" or _STARTS_A_BLOCK.match(after):
        return False
    if any(separator in line for separator in "|\t" for line in (before, after)):
        return False
    if after[0].islower():
        return len(before) >= 25 or before[-1] == ","
    return len(before) in _WRAP_WIDTHS and (before[-1].isalpha() or before[-1] in ",，、")
