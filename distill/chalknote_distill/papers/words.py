"""Word vectors: read from a GloVe file, or trained on the corpus."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from chalknote.errors import ChalknoteError
from chalknote.model import Array
from chalknote_distill.rows import Row
from chalknote_distill.vocabulary import SPECIAL_TOKENS

_WORD = r"\w+|[^\w\s]"
_CONTEXT = 5


def whole_text(row: Row) -> str:
    return " ".join([row.text, *row.choices])


def words_of(row: Row) -> list[str]:
    return re.findall(_WORD, whole_text(row).lower())


class WordVectors(NamedTuple):
    words: list[str]
    vectors: Array

    def tokenizer(self) -> Tokenizer:
        ids = {word: index for index, word in enumerate([*SPECIAL_TOKENS, *self.words])}
        tokenizer = Tokenizer(models.WordLevel(ids, unk_token="[UNK]"))
        tokenizer.normalizer = normalizers.Lowercase()
        tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_WORD), "removed", invert=True)
        return tokenizer

    def table(self) -> Array:
        """A row for each of the tokenizer's ids. The special tokens get zeros."""
        return np.pad(self.vectors, ((len(SPECIAL_TOKENS), 0), (0, 0)))


def read_glove(path: Path, most: int) -> WordVectors:
    """The first words of a GloVe text file, which lists the commonest first."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            lines = [line.rstrip().split(" ") for line in islice(file, most) if line.strip()]
        width = len(lines[0]) - 1
        # Counted from the end, because a few of GloVe's words hold spaces.
        found = {" ".join(line[:-width]): np.array(line[-width:], np.float32) for line in lines}
        return WordVectors(list(found), np.stack(list(found.values())))
    except (OSError, ValueError, IndexError) as error:
        raise ChalknoteError(f"{path} is not a GloVe text file: a word and its numbers a line.") from error


def train_vectors(rows: Sequence[Row], width: int, most: int) -> WordVectors:
    """Factorise the positive pointwise mutual information of nearby words (Levy and Goldberg 2014)."""
    texts = [words_of(row) for row in rows]
    counts = Counter(word for text in texts for word in text)
    words = [word for word, count in counts.most_common(most) if count > 1]
    index = {word: at for at, word in enumerate(words)}
    # The gap keeps one text's words out of the next one's context.
    stream = np.array([index.get(word, -1) for text in texts for word in [*text, *[""] * _CONTEXT]])
    shape = (len(words), len(words))
    together = sparse.csr_array(shape, dtype=np.float32)
    for distance in range(1, _CONTEXT + 1):
        pairs = np.stack([stream[:-distance], stream[distance:]])
        pairs = pairs[:, (pairs >= 0).all(0)]
        together += sparse.coo_array((np.full(pairs.shape[1], 1 / distance, np.float32), tuple(pairs)), shape)
    mutual = (together + together.T).tocoo()
    totals = mutual.sum(1)
    # Flattening the contexts' counts keeps rare ones from dominating.
    contexts = totals**0.75 / (totals**0.75).sum()
    mutual.data = np.log(mutual.data / totals[mutual.row] / contexts[mutual.col]).clip(0)
    left, strengths, _ = randomized_svd(mutual.tocsr(), width, n_iter=3, random_state=0)
    vectors = left * np.sqrt(strengths)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
    # To about the spread of GloVe's numbers, so that one learning rate suits both.
    return WordVectors(words, (vectors * 0.4 / vectors.std()).astype(np.float32))
