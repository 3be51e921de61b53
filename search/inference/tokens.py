"""Text to token ids."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from search.inference.interfaces import Input
from search.inference.store import TOKENIZER, Manifest
from search.recurring import for_each_word

_BEFORE_A_WORD = re.compile(r"(?<=\S)(?= \S)")


class Tokens:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        # A document that mentions "[SEP]" or "</s>" means those characters.
        self._tokenizer.encode_special_tokens = True
        self._count = for_each_word(lambda word: len(self._split([word])[0]))
        self._limit = manifest.token_limit

    def count(self, texts: Sequence[str]) -> list[int]:
        """Word by word, since words recur and no token spans a space."""
        return [sum(map(self._count, _BEFORE_A_WORD.split(text))) for text in texts]

    def room(self, *, pair: bool = False) -> int:
        """How many tokens fit beside the model's own markers."""
        return self._limit - int(self._tokenizer.num_special_tokens_to_add(pair))

    def arrays(self, item: Input, prompt: str = "") -> dict[str, NDArray[np.int64]]:
        """A network's inputs, for a batch of one."""
        encoding = self._encode(item, prompt)
        ids, mask, segments = np.array(
            [[encoding.ids], [encoding.attention_mask], [encoding.type_ids]], np.int64
        )
        return {"input_ids": ids, "attention_mask": mask, "token_type_ids": segments}

    def _encode(self, item: Input, prompt: str) -> Encoding:
        if isinstance(item, str):
            [text] = self._split([prompt + item])
            text.truncate(self.room())
            return self._tokenizer.post_process(text)
        first, second = self._split([prompt + item[0]]) + self._split([item[1]])
        room = self.room(pair=True)
        first.truncate(max(room - len(second), room // 2))
        second.truncate(room - len(first))
        return self._tokenizer.post_process(first, second)

    def _split(self, texts: Sequence[str]) -> list[Encoding]:
        return list(self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False))
