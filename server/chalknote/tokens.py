"""Text and choices as one run of tokens, and its overlapping windows. Training reads text this way too."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers import Encoding, Tokenizer

from chalknote.manifest import Windows

# Half an emoji, as a browser can send while someone deletes one, is not valid Unicode.
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(slots=True)
class Tokens:
    #: The text's tokens, then ``[SEP]`` and the tokens of each choice.
    ids: list[int]
    #: The text's tokens alone, with their offsets.
    encoding: Encoding

    def word_bounds(self, index: int) -> tuple[int, int]:
        """The characters of the whole word that a token of the text belongs to."""
        start, end = self.encoding.word_to_chars(self.encoding.token_to_word(index))
        return start, end


class Splitter:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._cls: int = tokenizer.token_to_id("[CLS]")
        self._sep: int = tokenizer.token_to_id("[SEP]")

    def split(self, text: str, choices: Sequence[str] = ()) -> Tokens:
        encoding = self._encode(text)
        ids = encoding.ids
        for choice in choices:
            if choice_ids := self._encode(choice).ids:
                ids += [self._sep, *choice_ids]
        return Tokens(ids, encoding)

    def frame(self, ids: Sequence[int]) -> list[int]:
        """One window as the graph takes it."""
        return [self._cls, *ids, self._sep]

    def _encode(self, text: str) -> Encoding:
        return self._tokenizer.encode(_SURROGATE.sub(" ", text), add_special_tokens=False)


def window_starts(length: int, windows: Windows) -> list[int]:
    """Where each window begins. The last is drawn back so that it too is full."""
    last = max(0, length - windows.size)
    return [*range(0, last, windows.stride), last]
