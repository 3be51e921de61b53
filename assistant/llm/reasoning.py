"""Keeps a model's <think> text out of its answer."""

from assistant.events import Text

OPEN, CLOSE = "<think>", "</think>"


class ReasoningFilter:
    def __init__(self) -> None:
        self._held = ""
        self._thinking = False

    def feed(self, content: str) -> Text:
        *thoughts, rest = (self._held + content).split(CLOSE)
        text, restart = "", False
        for thought in thoughts:
            before, opened, _ = thought.partition(OPEN)
            if opened and not self._thinking:
                text += before
            elif not self._thinking:
                # The chat template sent the opening tag, so all so far was reasoning.
                text, restart = "", True
            self._thinking = False
        self._held = _partial_tag(rest)
        if not self._thinking:
            before, opened, _ = rest.removesuffix(self._held).partition(OPEN)
            text += before
            self._thinking = bool(opened)
        return Text(text, restart)

    def finish(self) -> Text:
        return Text("" if self._thinking else self._held)


def _partial_tag(text: str) -> str:
    tail = text[text.rfind("<") :] if "<" in text else ""
    return tail if tail != OPEN and (OPEN.startswith(tail) or CLOSE.startswith(tail)) else ""
