"""Time a text through ``Annotator.annotate`` and through the stock alternatives, on one thread."""

import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import stock
from texts import timed_texts

from chalknote import Annotator
from chalknote_distill.card import markdown_table

ROUNDS = 5


def milliseconds(run: Callable[[str], object], texts: Sequence[str]) -> float:
    run(texts[0])
    start = time.perf_counter()
    for text in texts:
        run(text)
    return (time.perf_counter() - start) * 1000 / len(texts)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        contenders = {
            "Chalknote": Annotator().annotate,
            "MiniLM-L6 int8, `avx512_vnni`": stock.minilm_int8(Path(folder), "avx512_vnni"),
            "MiniLM-L6 int8, `avx2`": stock.minilm_int8(Path(folder), "avx2"),
            "BERT-base, PyTorch": stock.bert_base(),
        }
    rows = []
    for name, texts in timed_texts().items():
        # Taking turns spreads any change in the machine's load over all of them.
        rounds = [[milliseconds(run, texts) for run in contenders.values()] for _ in range(ROUNDS)]
        ours, *others = map(statistics.median, zip(*rounds, strict=True))
        rows.append([name, f"{ours:.2f} ms", *(f"{other / ours:.1f}×" for other in others)])
    print(markdown_table(["Text", *contenders], rows))


if __name__ == "__main__":
    main()
