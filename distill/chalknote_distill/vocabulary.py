"""The run's tokenizer: the student encoder's WordPiece vocabulary, pruned to what earns its bytes."""

from collections import Counter
from collections.abc import Iterable, Sequence

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers
from transformers import AutoTokenizer

SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")


def _tokenizer(tokens: Iterable[str]) -> Tokenizer:
    # No token is registered as special, so a typed "[SEP]" stays text.
    tokenizer = Tokenizer(models.WordPiece({token: i for i, token in enumerate(tokens)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=True)
    # BERT's own splitting leaves an emoji stuck to its word, and the word then unreadable.
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(r"[\p{L}\p{N}]+|\S"), "removed", invert=True)
    return tokenizer


def prune_vocabulary(encoder: str, texts: Sequence[str], size: int) -> Tokenizer:
    """Keep ``size`` tokens. Short pieces always stay, so that any word can be spelt."""
    ranks: dict[str, int] = AutoTokenizer.from_pretrained(encoder).get_vocab()
    tokens = [token for token in sorted(ranks, key=ranks.__getitem__) if len(token) == 1 or token[0] != "["]
    full = _tokenizer([*SPECIAL_TOKENS, *tokens])
    counts = Counter(token for text in texts for token in full.encode(text).tokens)

    def worth(token: str) -> float:
        piece = token.removeprefix("##")
        if piece.isascii() and len(piece) <= 2:
            return float("inf")
        # BERT lists its tokens commonest first, which stands in for the text that the corpus lacks.
        return counts[token] + (min(2.0, 5000 / (ranks[token] + 1)) if piece.isascii() else 0)

    kept = set(sorted(tokens, key=worth, reverse=True)[: size - len(SPECIAL_TOKENS)])
    return _tokenizer([*SPECIAL_TOKENS, *(token for token in tokens if token in kept)])
