"""Misspelling a word as a child or a hurried typist would."""

from importlib.resources import files
from random import Random

_KNOWN = {
    word: variants
    for line in (files("chalknote_corpus") / "misspellings.txt").read_text(encoding="utf-8").splitlines()
    for word, *variants in [line.split()]
}
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SOUNDS = [
    tuple(pair.split(">"))
    for pair in "ight>ite tion>shun ph>f ck>k ee>ea ea>ee ie>ei ei>ie ou>ow wh>w th>f c>k c>s s>z er>a er>ur "
    "ing>in ll>l tt>t ss>s y>ey y>ie ai>ay oo>u ed>d le>el a>e e>i i>e o>u u>o wr>r kn>n ay>ey".split()
]


def _slip(word: str, random: Random) -> str:
    at = random.randrange(1, len(word))
    sounds = [(right, wrong) for right, wrong in _SOUNDS if right in word]
    slip = random.random()
    if slip < 0.4 and sounds:
        right, wrong = random.choice(sounds)
        return word.replace(right, wrong, 1)
    if slip < 0.65:
        return word[:at] + word[at + 1 :]
    if slip < 0.8:
        return word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :]
    if slip < 0.9:
        return word[:at] + word[at] + word[at:]
    keys = next(row for row in _KEY_ROWS if word[at].lower() in row)
    key = keys.index(word[at].lower())
    return word[:at] + random.choice(keys[max(0, key - 1) : key + 2]) + word[at + 1 :]


def misspell(word: str, random: Random) -> str:
    variants = _KNOWN.get(word.lower())
    if variants and random.random() < 0.65:
        return random.choice(variants)
    return _slip(word, random) if len(word) > 2 else word
