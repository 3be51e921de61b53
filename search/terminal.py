import regex

_CONTROL = regex.compile(r"[^\P{Cc}\n\t]")


def printable(text: str) -> str:
    """A terminal obeys control characters, and documents can hold any."""
    return _CONTROL.sub("", text)
