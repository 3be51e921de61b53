"""CSV and TSV, with whichever separator they were saved with."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from search.parsing.decoding import decode
from search.parsing.draft import Draft
from search.parsing.limits import MAX_CHARACTERS

# On a tie the earlier wins: commas turn up inside values more often than tabs or semicolons.
_SEPARATORS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


def read(data: bytes, draft: Draft) -> None:
    draft.add_table(rows_of(decode(data)))


def rows_of(text: str) -> Iterator[list[str]]:
    csv.field_size_limit(MAX_CHARACTERS)
    if hint := _EXCEL_HINT.match(text):
        text, separator = text[hint.end() :], hint[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(text[:100_000], candidate))
    return _rows(text, separator)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True)


def _regularity(sample: str, separator: str) -> int:
    """How many of the first rows this separator splits into the same number of cells."""
    widths = Counter(len(row) for row in islice(_rows(sample, separator), 200) if len(row) > 1)
    return max(widths.values(), default=0)
