"""Text to token ids, and token ids to padded batches."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from search.inference.interfaces import Input
from search.inference.store import TOKENIZER, Manifest

# Larger batches fall out of the processor's cache, and smaller ones reread the weights too often.
BATCH_TOKENS = 1024


class Tokens:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        # A document that mentions "[SEP]" or "</s>" means those characters.
        self._tokenizer.encode_special_tokens = True
        self._limit = manifest.token_limit
        self._padding_id = manifest.padding_id

    def count(self, texts: Sequence[str]) -> list[int]:
        return [len(encoding) for encoding in self._split(texts)]

    def room(self, *, pair: bool = False) -> int:
        """How many tokens fit beside the model's own markers."""
        return self._limit - int(self._tokenizer.num_special_tokens_to_add(pair))

    def encode(self, item: Input, prompt: str = "") -> Encoding:
        if isinstance(item, str):
            [text] = self._split([prompt + item])
            text.truncate(self.room())
            return self._tokenizer.post_process(text)
        first, second = self._split([prompt + item[0]]) + self._split([item[1]])
        room = self.room(pair=True)
        first.truncate(max(room - len(second), room // 2))
        second.truncate(room - len(first))
        return self._tokenizer.post_process(first, second)

    def pad(self, encodings: Sequence[Encoding], step: int = 1) -> dict[str, NDArray[np.int64]]:
        longest = max(map(len, encodings))
        shape = len(encodings), min(longest + -longest % step, self._limit)
        ids = np.full(shape, self._padding_id, np.int64)
        mask, segments = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
        for row, encoding in enumerate(encodings):
            length = len(encoding)
            ids[row, :length] = encoding.ids
            mask[row, :length] = 1
            segments[row, :length] = encoding.type_ids
        return {"input_ids": ids, "attention_mask": mask, "token_type_ids": segments}

    def _split(self, texts: Sequence[str]) -> list[Encoding]:
        return list(self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False))


def batches(lengths: Sequence[int], budget: int = BATCH_TOKENS) -> Iterator[list[int]]:
    """Positions grouped by similar length, longest first, so that little work goes on padding."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    start = 0
    while start < len(order):
        size = max(1, budget // max(1, lengths[order[start]]))
        yield order[start : start + size]
        start += size
