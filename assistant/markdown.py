"""Makes Markdown from models and documents inert, so that no renderer finds a link, an image or
HTML in it. Afterwards the only bare square brackets outside code are Citewell's own markers."""

import re

# A pipe would end a table cell, and with it the code span.
CODE_SPAN = r"`[^`|\n]+`"
FENCE = re.compile(r"[ \t]*(?:`{3,}|~{3,})[ \t]*([\w+#-]*)[^`]*")
_LABEL = r"\[((?:[^\[\]\n]|\[[^\[\]\n]{0,80}\]){0,400})\]"
_TARGET = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)"
_LINK = re.compile(rf"({CODE_SPAN})|!?{_LABEL}{_TARGET}")
_ADDRESS = (
    r"(?:\b[a-z][a-z0-9+.-]{0,20}://|www\.|mailto:|xmpp:|[\w.+-]{1,64}@(?=[\w-])"
    r"|(?:[a-z0-9-]{1,63}\.){1,6}[a-z]{2,12}[/?](?=\w))"
    r"[^\s`|<>\[\]\\]*(?<![.,;:!?)*_\"'])"
)
_LIVE = re.compile(
    rf"(?P<kept>{CODE_SPAN}|\\[!-/:-@\[-`{{-~])|(?P<address>{_ADDRESS})|[\[\]<`\\]|~(?=~~)", re.I
)
_DECORATION = re.compile(
    r"`([^`]+)`|\\([^\w\s])|\*{2,}|(?<![\w*])[*_](?=[^\s*_])|(?<=[^\s*_])[*_](?![\w*])|^(?:#+|>) "
    r"|</?(?:a|b|br|div|em|i|img|li|p|span|strong|sub|sup|u|ul)\b[^<>]{0,500}>|\{%[^%]{0,300}%\}"
)


def without_links(text: str) -> str:
    """Leave only the labels of links and images."""
    return _LINK.sub(lambda match: match[1] or match[2], text)


def inert(text: str) -> str:
    """Escape whatever could still open a link, a tag or code. Addresses are shown as code."""
    return _LIVE.sub(_defuse, text)


def plain(text: str) -> str:
    """The words of a piece of Markdown, for comparing them and for models to score."""
    words = without_links(" ".join(text.split()))
    return " ".join(_DECORATION.sub(lambda match: match[1] or match[2] or "", words).split())


def _defuse(match: re.Match[str]) -> str:
    if match["kept"]:
        return match[0]
    return f"`{match[0]}`" if match["address"] else f"\\{match[0]}"
