"""Passes a model's words on as they come, made inert, and cites each sentence when it ends."""

import re
from collections.abc import Iterator

from assistant.grounding.checking import Checker
from assistant.grounding.draft import Draft
from assistant.grounding.markers import take_markers
from assistant.markdown import FENCE, inert, plain, without_links
from search.sentences import sentence_spans

NO_ANSWER = "NO_ANSWER"
LONGEST_WORD = 2500
_WORD_END = re.compile(r"(?=\s)|(?<=[。！？，、])(?=.)")
_UNFINISHED = re.compile(
    r"[\[【［][^\]】］]{0,400}\Z|\]\([^)]*\Z|\((?i:source|passage)s?[ \d,]*\Z|<no\Z"
)
_LINE_PREFIX = re.compile(r"[-*+>]|\d{1,3}[.)]|#{1,6}")
_TAG = re.compile(r"</?passage>")
_PUNCTUATION = re.compile(r"[.,;:!?)*。！？，、]*")


class Writer:
    """Output only ever grows, and every prefix of it is safe to render."""

    def __init__(self, checker: Checker) -> None:
        self.draft = Draft()
        self.is_copying = False  # A weak model goes on to write out its passages, all of them.
        self._checker = checker
        self._unread = ""
        self._in_code = False
        self._line_is_blank = True
        self._in_heading = False
        self._gap = ""
        self._sentence = ""
        self._hints: set[int] = set()

    def feed(self, raw: str) -> str:
        self._unread, *copied = _TAG.split(self._unread + raw.replace("\r", ""))
        self.is_copying |= bool(copied)
        before = len(self.draft.text)
        while "\n" in self._unread:
            line, self._unread = self._unread.split("\n", 1)
            self._end_line(line)
        if not self._needs_whole_line(self._unread):
            self._take_words()
        return self.draft.text[before:]

    def finish(self) -> str:
        return self.feed("\n") + (self.feed("```\n") if self._in_code else "")

    def _needs_whole_line(self, line: str) -> bool:
        opening = line.lstrip()[:3]
        may_be_fence = "```".startswith(opening) or "~~~".startswith(opening)
        return self._in_code or (self._line_is_blank and (may_be_fence or opening[0] == "|"))

    def _end_line(self, line: str) -> None:
        if self._line_is_blank and (fence := FENCE.fullmatch(line)):
            # At the margin no list can end the block early and bring its content to life.
            self._write("```" if self._in_code else f"```{fence[1]}")
            self._in_code = not self._in_code
        elif self._in_code:
            self._write(line)
        elif self._line_is_blank and line.lstrip().startswith("|"):
            self._take_row(line.strip())
        else:
            rest, self._unread = self._unread, line
            self._take_words()
            self._take_word(self._unread)
            self._unread = rest
            self._end_sentence()
        self._gap = self._gap.rstrip(" \t") + "\n"
        self._line_is_blank, self._in_heading = True, False

    def _take_words(self) -> None:
        for word in self._whole_words():
            self._take_word(word)

    def _whole_words(self) -> Iterator[str]:
        """A link, marker or code span counts as one word, so that none is seen in halves."""
        position = 0
        while end := _WORD_END.search(self._unread, position + 1):
            word, position = self._unread[: end.start()], end.start()
            is_open = word.count("`") % 2 or _UNFINISHED.search(word)
            if word.strip() and (not is_open or len(word) > LONGEST_WORD):
                self._unread, position = self._unread[position:], 0
                yield word

    def _take_word(self, raw: str) -> None:
        word, hints = _clean(raw)
        self._hints |= hints
        if not word:
            return
        if not (hints and self._sentence and _PUNCTUATION.fullmatch(word)):
            indent = len(raw) - len(raw.lstrip())
            self._gap += " " * (indent if self._line_is_blank else min(indent, 1))
        self._line_is_blank = False
        if not self._sentence and _LINE_PREFIX.fullmatch(word):
            self._in_heading |= word[0] == "#"
            self._write(word)
            return
        if self._starts_sentence(word):
            self._end_sentence()
            self._hints = hints
        self._sentence += self._gap + word if self._sentence else word
        self._write(word)

    def _starts_sentence(self, word: str) -> bool:
        so_far = plain(self._sentence[-200:])
        spans = sentence_spans(so_far + self._gap + plain(word))
        return len(spans) > 1 and any(end == len(so_far) for _, end in spans[:-1])

    def _take_row(self, raw: str) -> None:
        """The marker goes inside the last cell: renderers drop whatever follows it."""
        row, self._hints = _clean(raw)
        is_first = not self.draft.text.endswith("|")
        self._write(row.removesuffix("|").rstrip())
        self._sentence, self._in_heading = row.strip("| "), is_first
        self._end_sentence()
        self.draft.text += " |"

    def _end_sentence(self) -> None:
        words = plain(self._sentence)
        if self._checker.states_a_fact(words, is_heading=self._in_heading):
            support = self._checker.support(words, self._hints)
            if support:
                self.draft.cite(support)
                self._gap = self._gap or " "  # `[1](...)` would be a link.
            else:
                self.draft.unsupported.append(self._sentence)
        self._sentence, self._hints = "", set()

    def _write(self, text: str) -> None:
        self.draft.text += (self._gap if self.draft.text else "") + text
        self._gap = ""


def _clean(raw: str) -> tuple[str, set[int]]:
    text, hints = take_markers(raw)
    text = re.sub(rf"\**(?i:{NO_ANSWER})[*.:]*|</?(?:no[ _])?answer>", "", without_links(text))
    return inert(text.strip()), hints
