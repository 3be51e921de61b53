"""A spreadsheet cell as its number format displays it. Dates are always year first."""

import re
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^]-]*)[^]]*\]'
    r"|\[[^]]*\]|[_*].|(?P<digits>[#0?][#0?,.]*|\.[#0?]+)|(?P<other>.)"
)
_NOT_A_PLAIN_NUMBER = re.compile(r"general|@|[#0?]e[+-]|\?/|\[[<>=]", re.IGNORECASE)
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


class _Pattern(NamedTuple):
    """`literals` are the texts before, between and after the runs of digit placeholders."""

    literals: list[str]
    runs: list[str]
    is_percentage: bool


def displayed(value: object, number_format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, number_format)
        case datetime():
            shows_time = "h" in number_format.lower() and value.time() != time()
            return f"{value.date()} {_clock(value.time())}" if shows_time else str(value.date())
        case time():
            return _clock(value)
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
        case _:
            return str(value)


def _clock(value: time) -> str:
    return value.isoformat("seconds" if value.second else "minutes")


def _number(value: float, number_format: str) -> str:
    if _NOT_A_PLAIN_NUMBER.search(number_format.partition(";")[0]) or not number_format:
        return str(value) if isinstance(value, int) else f"{value:.15g}"
    sections = number_format.split(";")
    has_own_sign = value < 0 and len(sections) > 1
    pattern = _pattern(sections[has_own_sign])
    if not pattern.runs:
        return f"{value:.15g}"
    size = Decimal(f"{abs(value):.15g}") * (100 if pattern.is_percentage else 1)
    runs = [_digits(size, *pattern.runs)] if len(pattern.runs) == 1 else _grouped(size, pattern)
    text = "".join(map("".join, zip(pattern.literals, [*runs, ""], strict=True))).strip()
    # A format may mark negative numbers by colour alone, which text cannot show.
    return f"-{text}" if value < 0 and not re.search(r"^[^\d]*[-(−]|-$", text) else text


@lru_cache(maxsize=1024)
def _pattern(section: str) -> _Pattern:
    literals, runs, is_percentage = [""], [], False
    for token in _TOKEN.finditer(section):
        if token["digits"]:
            runs.append(token["digits"])
            literals.append("")
        elif token.lastgroup:
            literals[-1] += token[token.lastgroup]
            is_percentage |= token["other"] == "%"
    return _Pattern(literals, runs, is_percentage)


def _digits(size: Decimal, run: str) -> str:
    size /= 1000 ** (len(run) - len(run.rstrip(",")))
    whole, _, decimals = run.rstrip(",").partition(".")
    rounded = size.quantize(Decimal(1).scaleb(-len(decimals)), context=_ROUNDING)
    units, _, fraction = format(rounded, ",f" if "," in whole else "f").partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    return units.zfill(whole.count("0")) + (f".{fraction}" if fraction else "")


def _grouped(size: Decimal, pattern: _Pattern) -> list[str]:
    """Deal the digits out from the right, as for the telephone format (000) 000-0000."""
    if "." in pattern.runs[-1]:
        return [""] * (len(pattern.runs) - 1) + [_digits(size, pattern.runs[-1])]
    digits = f"{size:.0f}".zfill("".join(pattern.runs).count("0"))
    groups: list[str] = []
    for run in reversed(pattern.runs[1:]):
        digits, group = digits[: -len(run)], digits[-len(run) :]
        groups.insert(0, group)
    return [digits, *groups]
